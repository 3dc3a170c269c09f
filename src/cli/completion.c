#include "cli/completion.h"

#include <stdio.h>
#include <string.h>

static void offer(const char *word, const char *begun) {
    if (strncmp(word, begun, strlen(begun)) == 0)
        puts(word);
}

static void offer_commands(const program *whole, const char *begun) {
    for (const command *const *listed = whole->commands; *listed; listed++)
        offer((*listed)->name, begun);
    if (*begun == '-') {
        offer("--help", begun);
        offer("--version", begun);
    }
}

static void offer_flags(const arguments *declared, const char *begun) {
    for (int index = 0; index < declared->flag_count; index++) {
        char word[FLAG_NAME_SIZE + 2];
        snprintf(word, sizeof word, "--%s", dashed(declared->flags[index].name).text);
        offer(word, begun);
    }
}

static void offer_values(const flag *wanting, const char *begun) {
    const char *const *choices = wanting->declared ? wanting->declared->choices : NULL;
    for (; choices && *choices; choices++)
        offer(*choices, begun);
    for (int index = 0; wanting->suggest && wanting->suggest(index); index++)
        offer(wanting->suggest(index), begun);
}

/* The flag that `word` names, if it takes a value. */
static const flag *flag_wanting_value(const arguments *declared, const char *word) {
    for (const flag *at = declared->flags; at < declared->flags + declared->flag_count; at++) {
        bool is_long = strncmp(word, "--", 2) == 0 && strcmp(word + 2, dashed(at->name).text) == 0;
        bool is_short = at->letter && strcmp(word, (char[]){'-', at->letter, '\0'}) == 0;
        if (at->value && (is_long || is_short))
            return at;
    }
    return NULL;
}

static void offer_arguments(const command *chosen, int count, char **words) {
    for (int index = 0; index < count - 1; index++)
        if (strcmp(words[index], "--") == 0)
            return;
    arguments declared = {0};
    add_command_flags(&declared, chosen);
    const char *begun = words[count - 1];
    const flag *wanting = flag_wanting_value(&declared, words[count - 2]);
    if (wanting)
        offer_values(wanting, begun);
    else if (*begun == '-' || chosen->most_operands == 0)
        offer_flags(&declared, begun);
}

void print_completions(const program *whole, int count, char **words) {
    if (count == 1)
        offer_commands(whole, words[0]);
    for (const command *const *listed = whole->commands; count > 1 && *listed; listed++)
        if (strcmp((*listed)->name, words[0]) == 0)
            offer_arguments(*listed, count, words);
}
