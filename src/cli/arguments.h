/* A command is one file that defines a `command`, and a row in main.c. Its flags are declared once,
 * for parsing, --help, the manual page and completion. */
#ifndef LPCP_CLI_ARGUMENTS_H
#define LPCP_CLI_ARGUMENTS_H

#include "base/parameter.h"
#include "cli/status.h"

struct farm;

enum { MAX_FLAGS = 48, MAX_REPEATS = 64, FLAG_NAME_SIZE = 40 };

typedef struct {
    const char *name;  /* on the command line, "_" is "-" */
    const char *value; /* what --help calls its value; NULL for a switch */
    const char *help;
    char letter;
    const parameter *declared;         /* if it was made from one */
    const char *(*suggest)(int index); /* values for completion, until NULL; may be NULL */
} flag;

typedef struct {
    flag flags[MAX_FLAGS];
    const char *values[MAX_FLAGS][MAX_REPEATS + 1]; /* as given, NULL-terminated; "" for a switch */
    int flag_count;
    char **operands;
    int operand_count;
    struct farm *ranks; /* if the command joins the farm */
} arguments;

typedef struct {
    const char *name, *operands, *summary;
    int least_operands, most_operands;
    const flag *flags;                    /* ends with a zeroed one */
    void (*more_flags)(arguments *given); /* may be NULL */

    /* Returns the exit status. Under a launcher only the master parses and runs the command, and
     * the others call `follow`. So does the master if it ends before `run`. */
    int (*run)(const arguments *given);
    void (*follow)(struct farm *ranks); /* NULL if the command has no use for other ranks */
} command;

#define OVERWRITE_FLAG \
    { .name = "overwrite", .help = "replace the output if it exists" }

void add_flag(arguments *given, flag added);
void add_parameter_flag(arguments *given, const parameter *declared);

/* Adds all that the command takes. */
void add_command_flags(arguments *given, const command *chosen);

/* A flag's name as it is typed, without the leading "--". */
typedef struct {
    char text[FLAG_NAME_SIZE];
} dashed_name;
dashed_name dashed(const char *name);

/* `argv[0]` is the command's name. */
bool arguments_parse(const command *chosen, int argc, char **argv, arguments *given,
                     lpcp_error *error);

/* Every value given to the flag, NULL-terminated. */
const char *const *flag_values(const arguments *given, const char *name);

/* The last value given, or NULL. */
const char *flag_value(const arguments *given, const char *name);

/* The value of the flag with the parameter's name, or its default. */
bool flag_parameter(const arguments *given, const parameter *declared, double *value,
                    lpcp_error *error);

#endif
