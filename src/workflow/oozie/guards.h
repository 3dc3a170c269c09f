/* When a graph is nested afresh, control passes every task in turn. One that might be skipped then
 * needs a guard: a condition on which nodes have run. Outcomes leave markers for guards to see. */
#ifndef LPCP_WORKFLOW_OOZIE_GUARDS_H
#define LPCP_WORKFLOW_OOZIE_GUARDS_H

#include "workflow/oozie/writing.h"

typedef struct {
    bool is_certain;  /* it runs, unless the job ends first */
    bool is_bypassed; /* a kill that failures go straight to, and nothing else */
    int kill;         /* where its failure goes straight to, or -1 */
    const char *failure_marker, **case_markers;
    const char *guard; /* NULL if it is certain */
} task_guard;

/* One for each task, or NULL. */
task_guard *guards_find(exporter *work);

/* Writes the task with its guard and markers, all leading to `next`. Returns the first name. */
const char *guards_write_task(exporter *work, const task_guard *guards, int task, const char *next);

#endif
