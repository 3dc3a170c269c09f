/* A plan as JSON, by module ids and node names. docs/planning.md has the format. */
#ifndef LPCP_PLAN_PLAN_JSON_H
#define LPCP_PLAN_PLAN_JSON_H

#include "plan/plan.h"

/* It reads back as a plan with the same timeline. NULL if memory runs out. */
cJSON *plan_to_json(const workflow_plan *plan, const module_graph *graph);

/* Every module is placed once; whether it fits is for plan_evaluate. */
bool plan_read(const char *path, const module_graph *graph, workflow_plan *plan, lpcp_error *error);

#endif
