/* One policy on every node, with the mapping of modules to nodes held fixed. */
#ifndef LPCP_PLAN_PLANNERS_POLICY_H
#define LPCP_PLAN_PLANNERS_POLICY_H

#include "plan/planner.h"

/* The first option of every planner but `best`. */
enum { POLICY_OPTION };
extern const char *const POLICY_CHOICES[];
#define POLICY_PARAMETER                                                                       \
    {                                                                                          \
        "policy", PARAMETER_CHOICE, 0, 0, 0,                                                   \
            "keep each module's node, give it a container of its own, and set this policy on " \
            "every node",                                                                      \
            POLICY_CHOICES                                                                     \
    }

/* Applies POLICY_OPTION to the call's finished plan. */
void impose_policy(const planner_call *call);

#endif
