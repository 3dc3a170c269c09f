/* Filling in an lpcp_error. Messages read "file:line: cause", in lower case, with no full stop. */
#ifndef LPCP_BASE_ERROR_H
#define LPCP_BASE_ERROR_H

#include "lpcp/error.h"

#include <stdbool.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

void error_set(lpcp_error *error, lpcp_code code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Sets the message, then ": " and the description of errno. */
void error_set_errno(lpcp_error *error, lpcp_code code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Puts a place, then ": ", in front of the message that is already there. */
void error_prefix(lpcp_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds to the end of the message. */
void error_append(lpcp_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Makes the paths in the message relative to the folder. */
void error_drop_folder(lpcp_error *error, const char *folder);

/* Each of these is false, for `return fail(...)`. As macros, they let analysers see that too. */
#define fail(...) (error_set(__VA_ARGS__), false)
#define fail_input(error, ...) fail(error, LPCP_BAD_INPUT, __VA_ARGS__)
#define fail_errno(...) (error_set_errno(__VA_ARGS__), false)
#define fail_memory(error) fail(error, LPCP_NO_MEMORY, "out of memory")
#define fail_within(...) (error_prefix(__VA_ARGS__), false)

#endif
