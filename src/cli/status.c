#include "cli/status.h"

#include "report/text_table.h"

void complain(const char *message) {
    text_table line = {.alignment = "l"};
    lpcp_error error;
    text_table_add(&line, "%s: %s", PROGRAM_NAME, message);
    if (!text_table_write(&line, stderr, &error))
        fprintf(stderr, "%s: out of memory\n", PROGRAM_NAME);
}

int report_failure(const lpcp_error *error) {
    complain(error->message);
    return error->code == LPCP_BAD_INPUT ? EXIT_BAD_INPUT
           : error->code == LPCP_STOPPED ? EXIT_STOPPED
                                         : EXIT_FAILED;
}
