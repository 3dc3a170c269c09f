#include "cli/help.h"

#include <string.h>

choice_list list_choices(const parameter *declared) {
    choice_list list = {""};
    for (const char *const *choice = declared->choices; *choice; choice++) {
        size_t used = strlen(list.text);
        snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? "|" : "", *choice);
    }
    return list;
}

static choice_list name_value(const flag *shown) {
    if (shown->declared && shown->declared->choices)
        return list_choices(shown->declared);
    choice_list name;
    snprintf(name.text, sizeof name.text, "%s", shown->value);
    return name;
}

void print_overview(const program *whole, FILE *stream) {
    fprintf(stream, "usage: %s COMMAND [ARGUMENTS]\n%s\n\n", PROGRAM_NAME, whole->summary);
    for (const command *const *listed = whole->commands; *listed; listed++)
        fprintf(stream, "  %-10s%s\n", (*listed)->name, (*listed)->summary);
    fprintf(stream,
            "\n`%s COMMAND --help` lists a command's options; `%s --version` shows the version.\n",
            PROGRAM_NAME, PROGRAM_NAME);
}

void print_command_help(const command *chosen, const arguments *given) {
    enum { HELP_COLUMN = 26 };
    printf("usage: %s %s %s%s[OPTIONS]\n%s\n\n", PROGRAM_NAME, chosen->name, chosen->operands,
           *chosen->operands ? " " : "", chosen->summary);
    for (const flag *at = given->flags; at < given->flags + given->flag_count; at++) {
        int used = at->letter ? printf("  -%c, ", at->letter) : printf("      ");
        used += printf("--%s", dashed(at->name).text);
        if (at->value)
            used += printf(" %s", name_value(at).text);
        if (used >= HELP_COLUMN - 1) {
            putchar('\n');
            used = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - used, "", at->help);
    }
}

/* Writes `markup` as it is, then `text` escaped, with what it has in backquotes in bold. */
static void put_roff(const char *markup, const char *text) {
    fputs(markup, stdout);
    for (bool bold = false; *text; text++) {
        if (*text == '`') {
            bold = !bold;
            fputs(bold ? "\\fB" : "\\fR", stdout);
        } else if (*text == '-' || *text == '\\') {
            fputs(*text == '-' ? "\\-" : "\\e", stdout);
        } else {
            putchar(*text);
        }
    }
}

static void put_manual_flag(const flag *shown) {
    fputs(".TP\n", stdout);
    if (shown->letter)
        printf("\\fB\\-%c\\fR, ", shown->letter);
    put_roff("\\fB\\-\\-", dashed(shown->name).text);
    if (shown->value)
        put_roff(" \\fI", name_value(shown).text);
    put_roff("\\fR\n\\&", shown->help);
    putchar('\n');
}

static void put_manual_command(const command *shown) {
    put_roff(".SS ", PROGRAM_NAME);
    put_roff(" ", shown->name);
    put_roff(" ", shown->operands);
    put_roff("\n\\&", shown->summary);
    puts(".");
    arguments declared = {0};
    add_command_flags(&declared, shown);
    for (int index = 0; index < declared.flag_count; index++)
        if (strcmp(declared.flags[index].name, "help") != 0)
            put_manual_flag(&declared.flags[index]);
}

void print_manual_section(const program *whole) {
    puts(".SH COMMANDS");
    for (const command *const *listed = whole->commands; *listed; listed++)
        put_manual_command(*listed);
}
