#include "workflow/quoting.h"

#include "support/test.h"

#include <stdlib.h>
#include <string.h>

bool read_quoted(const char *text, workflow *flow, lpcp_error *error) {
    char *copy = strdup(text);
    REQUIRE(copy);
    for (char *at = copy; *at; at++)
        *at = *at == '\'' ? '"' : *at == '`' ? '\'' : *at;
    bool ok = workflow_from_text(copy, strlen(copy), (workflow_origin){.source = "w"}, flow, error);
    free(copy);
    return ok;
}

const char *refusal_of(const char *text) {
    static lpcp_error error;
    workflow flow;
    bool ok = read_quoted(text, &flow, &error);
    workflow_free(&flow);
    return ok ? "it was accepted" : error.message;
}
