/* The built-in components, whose program is a job file. */
#ifndef LPCP_CONSOLE_DRAWING_STUDIES_H
#define LPCP_CONSOLE_DRAWING_STUDIES_H

#include "console/drawing/expansion.h"

/* For one of their arguments, as soon as its value is known. */
bool studies_check_value(request *asked, const workflow_parameter *declared, const char *value);

/* Writes a job file from the values, or checks the one that they name. */
bool studies_choose_job(expansion *work, const text_map *values, workflow_task *task);

#endif
