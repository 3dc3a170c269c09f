/* How a command complains, and how it ends. */
#ifndef LPCP_CLI_STATUS_H
#define LPCP_CLI_STATUS_H

#include "base/error.h"

/* Each program defines it. */
extern const char PROGRAM_NAME[];

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_STOPPED = 75 };

/* Prints the program's name and the message on standard error, with control characters made
 * harmless. */
void complain(const char *message);

/* Prints the error, and returns its exit status. */
int report_failure(const lpcp_error *error);

#endif
