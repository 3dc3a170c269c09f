/* A preview's walk through one workflow, shared by its two halves: which tasks would run and when
 * (preview.c), and where, with what crossing (preview_place.c). */
#ifndef LPCP_FLOW_PREVIEW_WALK_H
#define LPCP_FLOW_PREVIEW_WALK_H

#include "flow/preview.h"

/* The outputs of one run of a task. */
typedef struct {
    const char *id;
    int site;
    bool is_part;
    file_list outputs;
} output_source;

typedef struct supply {
    const output_source *source;
    double bytes; /* of all its outputs, as an edge gives it; or NaN */
    struct supply *next;
} supply;

/* A task runs if `decision` takes one of the `cases`, which are bits. */
typedef struct {
    run_chance runs;
    int decision; /* -1 if there is none to ask */
    unsigned long long cases;
} run_condition;

typedef struct {
    const workflow_task *written;
    const task_snapshot *kept;
    workflow_task filled; /* as far as that can be done before the run */
    bool needs_the_run;   /* so some texts are still as they were written */
    const char *id;
    const char *outer_site; /* as in task_ties */
    bool runs_at_each;
    run_condition condition;
    const char *chosen_case; /* NULL if it is not known */
    supply *inputs, *outputs;
    int unsettled;
    double ready, end;
    double settled; /* when it has ended or been skipped, if nothing fails */
} walked_task;

typedef struct {
    job_store *store;
    const site_list *sites;
    job_preview *preview;
    double **free_at; /* for each site, when each of its slots is next free, rising */
} site_timetable;

bool timetable_open(site_timetable *table, lpcp_error *error);

/* Places tasks that are ready at one moment, and sets their `end` and `outputs`. */
bool timetable_place(site_timetable *table, walked_task *const *tasks, int count,
                     lpcp_error *error);

bool preview_add_task(job_preview *preview, previewed_task task, lpcp_error *error);

#endif
