/* What the scripts in cli/shells/ ask for when Tab is pressed. */
#ifndef LPCP_CLI_COMPLETION_H
#define LPCP_CLI_COMPLETION_H

#include "cli/program.h"

/* Prints a line for each way to finish the last of `words`, which follow the program's name. Where
 * it prints none, the shell offers files. */
void print_completions(const program *whole, int count, char **words);

#endif
