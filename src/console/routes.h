/* Every route, with who may take it. */
#ifndef LPCP_CONSOLE_ROUTES_H
#define LPCP_CONSOLE_ROUTES_H

#include "console/http/request.h"

typedef enum { TAKES_NOTHING, TAKES_FORM, TAKES_DOCUMENT, TAKES_FILE } body_kind;

/* What the caller must be to the thing that the path names. rights.c has the rules. */
typedef enum {
    ANY_SUBJECT,
    OWN_JOB,
    OVERSEEN_JOB,
    VISIBLE_WORKFLOW,
    OWN_WORKFLOW,
    OVERSEEN_WORKFLOW,
    VISIBLE_COMPONENT,
    OWN_COMPONENT,
    OVERSEEN_COMPONENT,
    OWN_TOKEN,
    ANY_USER
} subject_rule;

typedef struct {
    const char *method, *path;
    user_role role;
    subject_rule subject;
    body_kind takes;
    request_handler *handle;
} route;

/* Sets the request's `key`, `id` and `rest`. NULL, and an error, if there is none. */
const route *route_find(request *asked, const char *method, const char *url);

#endif
