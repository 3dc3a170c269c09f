/* Choosing sites for ready tasks. */
#include "flow/engine/core.h"
#include "flow/placement.h"

#include <math.h>
#include <string.h>

typedef struct {
    engine_core *engine;
    live_job *job;
    const site_list *sites;
    double not_before;

    /* Of the task in hand. */
    int task;
    task_output *inputs;
    int input_count;
    bool *allowed;
    placement_option *options;

    /* Of the tasks that run at one site. */
    queued_work *batch;
    double *seconds;
    int batch_size;
} placing;

static bool list_ties(const placing *work, task_ties *ties, lpcp_error *error) {
    *ties = (task_ties){.outer_site = work->job->site};
    if (!POOL_ARRAY(&work->engine->scratch, ties->inputs, work->input_count, error))
        return false;
    for (int at = 0; at < work->input_count; at++) {
        const task_output *input = &work->inputs[at];
        const flow_site *site = input->stays_at ? sites_find(work->sites, input->stays_at) : NULL;
        if (site)
            ties->inputs[ties->input_count++] =
                (staying_input){input->file.path, site, *input->part != '\0'};
    }
    return true;
}

static bool allow_sites(placing *work, bool *at_each, lpcp_error *error) {
    workflow_task task = work->job->definition.flow.tasks[work->task];
    task_context context = {work->engine, work->job, work->task, NULL};
    expression_scope scope = task_scope(&context);
    task_ties ties;
    if (task.site && !text_substitute(task.site, &scope, &task.site, error))
        return fail_within(error, "site");
    work->input_count = work->sites->site_count == 1
                            ? 0
                            : task_inputs(work->engine, work->job, work->task, &work->inputs);
    return list_ties(work, &ties, error) &&
           placement_allow_tied(work->sites, &task, ties, work->allowed, at_each, error);
}

/* Leaves out the sites that were lately down, unless that leaves none. True if the task could be
 * moved should its site be found down too. */
static bool avoid_outages(placing *work) {
    int allowed = 0, sound = 0;
    double now = time_now();
    for (int pass = 0; pass < 2; pass++)
        for (int site = 0; site < work->sites->site_count; site++) {
            const station *at = work->allowed[site]
                                    ? station_of(work->engine, work->job, &work->sites->sites[site])
                                    : NULL;
            bool is_sound = at && !at->is_down && at->avoid_until <= now;
            if (pass == 0) {
                allowed += work->allowed[site];
                sound += is_sound;
            } else if (sound > 0) {
                work->allowed[site] = is_sound;
            }
        }
    return allowed > 1 && sound > 0;
}

static double transfer_mb(const placing *work, const flow_site *site) {
    const text_list *data = &work->job->definition.flow.tasks[work->task].data;
    double total = 0;
    for (int at = 0; at < work->input_count; at++) {
        const task_output *input = &work->inputs[at];
        if (!input->stays_at && (!input->made_at || strcmp(input->made_at, site->name) != 0))
            total += 1e-6 * (double)input->file.size;
    }
    for (int at = 0; at < data->count; at++) {
        double size_mb = sites_find_data(work->sites, data->items[at])->size_mb;
        if (!site_data_path(site, data->items[at]) && !isnan(size_mb))
            total += size_mb;
    }
    return total;
}

static void predict(placing *work, double *seconds) {
    blob_checksum program = task_program(work->engine, work->job, work->task);
    for (int index = 0; index < work->sites->site_count; index++) {
        const flow_site *site = &work->sites->sites[index];
        const station *at = station_of(work->engine, work->job, site);
        work->options[index] = (placement_option){
            work->allowed[index],
            sql_real(work->engine->store,
                     "SELECT total_s / runs FROM history WHERE program = ? AND site = ?",
                     WITH(TEXT(program.text), WHOLE(at ? at->id : 0))),
            transfer_mb(work, site)};
    }
    placement_predict(work->sites, &work->job->definition.flow.tasks[work->task], work->options,
                      seconds);
}

/* A rerun has the parts that finished before. */
static void queue_parts(placing *work, queued_work part, const double *seconds) {
    for (int site = 0; site < work->sites->site_count; site++) {
        part.part = part.target = work->sites->sites[site].name;
        part.predicted_s = seconds[site];
        if (work->allowed[site] &&
            !sql_whole(work->engine->store,
                       "SELECT 1 FROM attempts WHERE job = ? AND task = ? AND part = ? AND reused",
                       WITH(WHOLE(part.job), WHOLE(part.task), TEXT(part.part))))
            queue_add(work->engine, work->job, part);
    }
    task_conclude(work->engine, work->job, work->task);
}

static void consider(placing *work) {
    const workflow_task *task = &work->job->definition.flow.tasks[work->task];
    double *seconds = work->seconds + (size_t)work->batch_size * (size_t)work->sites->site_count;
    queued_work entry = {.job = work->job->id,
                         .task = work->task,
                         .part = "",
                         .target = "",
                         .not_before = work->not_before};
    bool at_each;
    lpcp_error error;
    task_move(work->engine, work->job, work->task, (task_standing){.state = STEP_READY}, NULL);
    if (task->type == TASK_WORKFLOW) {
        queue_add(work->engine, work->job, entry);
    } else if (!allow_sites(work, &at_each, &error)) {
        task_fail(work->engine, work->job, work->task, error.message);
    } else if (at_each) {
        predict(work, seconds);
        queue_parts(work, entry, seconds);
    } else {
        entry.has_choice = avoid_outages(work);
        predict(work, seconds);
        work->batch[work->batch_size++] = entry;
    }
}

static bool place_batch(placing *work, lpcp_error *error) {
    memory_pool *pool = &work->engine->scratch;
    size_t site_count = (size_t)work->sites->site_count;
    double *backlogs;
    int *chosen;
    if (!POOL_ARRAY(pool, backlogs, site_count, error) ||
        !POOL_ARRAY(pool, chosen, work->batch_size, error))
        return false;
    for (size_t site = 0; site < site_count; site++)
        backlogs[site] =
            work->job->stations[site] ? fmax(0, work->job->stations[site]->backlog_s) : 0;
    if (site_count > 1 &&
        !placement_choose(work->sites, backlogs, work->batch_size, work->seconds, chosen, error))
        return false;
    for (int at = 0; at < work->batch_size; at++) {
        work->batch[at].target = work->sites->sites[chosen[at]].name;
        work->batch[at].predicted_s = work->seconds[(size_t)at * site_count + (size_t)chosen[at]];
        queue_add(work->engine, work->job, work->batch[at]);
    }
    return true;
}

void tasks_place(engine_core *engine, live_job *job, const int *tasks, int count,
                 double not_before) {
    placing work = {engine, job, &job->definition.sites, not_before, .task = 0};
    memory_pool *pool = &engine->scratch;
    size_t site_count = (size_t)work.sites->site_count;
    lpcp_error error;
    if (!POOL_ARRAY(pool, work.allowed, site_count, &error) ||
        !POOL_ARRAY(pool, work.options, site_count, &error) ||
        !POOL_ARRAY(pool, work.batch, count, &error) ||
        !POOL_ARRAY(pool, work.seconds, (size_t)count * site_count, &error)) {
        sql_fail(engine->store, &error);
        return;
    }
    for (int at = 0; at < count; at++) {
        work.task = tasks[at];
        consider(&work);
    }
    if (work.batch_size > 0 && !place_batch(&work, &error))
        for (int at = 0; at < work.batch_size; at++)
            task_fail(engine, job, work.batch[at].task, error.message);
}
