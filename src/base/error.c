#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_append(lpcp_error *error, const char *format, ...) {
    size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_set(lpcp_error *error, lpcp_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->code = code;
}

void error_set_errno(lpcp_error *error, lpcp_code code, const char *format, ...) {
    char description[128];
    const char *cause = strerror_r(errno, description, sizeof description);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", cause);
    error->code = code;
}

void error_prefix(lpcp_error *error, const char *format, ...) {
    lpcp_error inner = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", inner.message);
}

void error_drop_folder(lpcp_error *error, const char *folder) {
    size_t length = strlen(folder);
    for (char *at = error->message; length > 0 && (at = strstr(at, folder));) {
        if (at[length] == '/')
            memmove(at, at + length + 1, strlen(at + length));
        else
            at += length;
    }
}
