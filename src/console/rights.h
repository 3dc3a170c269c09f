/* Who a request is from, and whether they may make it. No handler decides this. */
#ifndef LPCP_CONSOLE_RIGHTS_H
#define LPCP_CONSOLE_RIGHTS_H

#include "console/routes.h"

/* Sets the request's caller. */
bool rights_check(request *asked, const route *chosen);

/* For a subject that is named in a body, and not in the path. */
bool rights_check_subject(request *asked, subject_rule rule, long long id);

#endif
