# Completion for lpcp and lpcp-flow, which list the candidates themselves.
# shellcheck shell=bash

_lpcp() {
    local word words=()
    # Bash splits --engine=glpk into three words.
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        [[ $word == = ]] || words+=("$word")
    done
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${words[@]}" "$2" 2>/dev/null)
}

complete -o default -F _lpcp lpcp lpcp-flow
