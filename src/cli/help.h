/* The commands and their flags, as --help and the manual page show them. */
#ifndef LPCP_CLI_HELP_H
#define LPCP_CLI_HELP_H

#include "cli/program.h"

#include <stdio.h>

void print_overview(const program *whole, FILE *stream);
void print_command_help(const command *chosen, const arguments *given);

/* The COMMANDS section of the manual page, in roff. */
void print_manual_section(const program *whole);

/* Lists a choice's names, as "index|earliest". */
typedef struct {
    char text[256];
} choice_list;
choice_list list_choices(const parameter *declared);

#endif
