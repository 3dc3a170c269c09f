#compdef lpcp lpcp-flow
# The programs list the candidates themselves.

local -a before=("${(@Q)words[2,CURRENT-1]}") candidates
compset -P 1 '--*=' && before+=("${IPREFIX%=}")
candidates=(${(f)"$(${(Q)~words[1]} --complete "${before[@]}" "$PREFIX" 2>/dev/null)"})
compadd -a candidates || _files
