/* Plays the job through in predicted time, placing tasks as they become ready. */
#include "flow/preview_walk.h"
#include "flow/store/constants.h"
#include "workflow/substitution.h"
#include "workflow/task_fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    site_timetable *table;
    const snapshot *taken;
    const char *owner;
    walked_task *outer; /* the task that this workflow is; the job has one too */
    walked_task *tasks;
    walked_task **waiting; /* those whose edges are settled, the last being ready first */
    int waiting_count;
    walked_task *current;
    bool needs_the_run; /* the last text did */
} workflow_walk;

static bool walk_workflow(site_timetable *table, const snapshot *taken, const char *owner,
                          walked_task *outer, lpcp_error *error);

static memory_pool *pool_of(const workflow_walk *walk) {
    return &walk->table->preview->pool;
}

static bool look_up(void *context, const value_reference *wanted, const char **value,
                    lpcp_error *error) {
    workflow_walk *walk = context;
    if (wanted->kind == REFERENCE_DATA) {
        *value = "DATA"; /* its place depends on the site, and decides nothing here */
        return true;
    }
    job_constants constants = {&walk->taken->flow, walk->taken->parameters, walk->taken->folder,
                               walk->owner};
    walk->needs_the_run = !constants_look_up(&constants, wanted, pool_of(walk), value);
    return !walk->needs_the_run || fail_input(error, "it is not known before the run");
}

/* A text that needs the run is left as it is written, but such a site is left open. */
static bool fill_in(void *context, const task_field *field, const char **text, lpcp_error *error) {
    workflow_walk *walk = context;
    expression_scope scope = {look_up, walk, false, pool_of(walk)};
    const char *filled;
    walk->needs_the_run = false;
    if (text_substitute(*text, &scope, &filled, error))
        *text = filled;
    else if (!walk->needs_the_run)
        return fail_within(error, "%s", field->key);
    else if (strcmp(field->key, "site") == 0)
        *text = NULL;
    walk->current->needs_the_run |= walk->needs_the_run;
    return true;
}

static bool decide(workflow_walk *walk, walked_task *task, lpcp_error *error) {
    expression_scope scope = {look_up, walk, false, pool_of(walk)};
    walk->needs_the_run = false;
    if (task_decide(task->written, &scope, &task->chosen_case, error))
        return true;
    task->chosen_case = NULL;
    return walk->needs_the_run;
}

/* The decision's cases with that name, or with any if it is NULL. The default comes last. */
static unsigned long long case_bits(const workflow_task *decision, const char *name) {
    unsigned long long bits = 0;
    for (int at = 0; at <= decision->cases.count; at++) {
        const char *own =
            at < decision->cases.count ? decision->cases.items[at].name : decision->default_case;
        if (!name || strcmp(name, own) == 0)
            bits |= 1ULL << at;
    }
    return bits;
}

static run_condition edge_condition(const workflow_walk *walk, const workflow_edge *edge) {
    const walked_task *first = &walk->tasks[edge->task];
    run_chance runs = first->condition.runs;
    if (edge->kind == EDGE_OK || runs == RUNS_NEVER)
        return first->condition;
    if (edge->kind == EDGE_ERROR)
        return (run_condition){RUNS_ON_ERROR, -1, 0};
    if (first->chosen_case)
        return strcmp(first->chosen_case, edge->case_name) == 0
                   ? first->condition
                   : (run_condition){RUNS_NEVER, -1, 0};
    return (run_condition){runs < RUNS_MAYBE ? runs : RUNS_MAYBE, edge->task,
                           case_bits(first->written, edge->case_name)};
}

/* Where all the arms of a decision meet, a task is as sure to run as the decision was. */
static run_condition either(const workflow_walk *walk, run_condition one, run_condition other) {
    if (one.decision < 0 || one.decision != other.decision || one.runs != other.runs)
        return other.runs > one.runs ? other : one;
    const walked_task *decision = &walk->tasks[one.decision];
    one.cases |= other.cases;
    return one.cases == case_bits(decision->written, NULL) ? decision->condition : one;
}

static bool pass_on(workflow_walk *walk, const supply *from, double bytes, supply **to,
                    lpcp_error *error) {
    int count = 0;
    for (const supply *each = from; each; each = each->next)
        count++;
    for (; from; from = from->next) {
        supply **link = to;
        while (*link && (*link)->source != from->source)
            link = &(*link)->next;
        if (*link || from->source->outputs.count == 0)
            continue;
        if (!POOL_ARRAY(pool_of(walk), *link, 1, error))
            return false;
        **link = (supply){from->source, isnan(bytes) ? from->bytes : bytes / count, NULL};
    }
    return true;
}

/* Works out, from its edges, whether and when the task is ready and what it is given. */
static bool settle(workflow_walk *walk, walked_task *task, lpcp_error *error) {
    const workflow_task *written = task->written;
    task->ready = walk->outer->ready;
    task->condition =
        (run_condition){written->after_count ? RUNS_NEVER : walk->outer->condition.runs, -1, 0};
    task->inputs = written->after_count ? NULL : walk->outer->inputs;
    for (int at = 0; at < written->after_count; at++)
        task->condition = either(walk, task->condition, edge_condition(walk, &written->after[at]));
    for (const workflow_edge *edge = written->after; edge < written->after + written->after_count;
         edge++) {
        const walked_task *first = &walk->tasks[edge->task];
        run_chance runs = edge_condition(walk, edge).runs;
        /* The time of an error route is left out. */
        bool is_aside =
            first->condition.runs == RUNS_ON_ERROR && task->condition.runs > RUNS_ON_ERROR;
        task->ready = fmax(task->ready, is_aside ? first->settled : first->end);
        task->settled = fmax(task->settled, first->settled);
        if (runs != RUNS_NEVER && !is_aside && edge->kind != EDGE_ERROR &&
            !pass_on(walk, first->outputs, edge->bytes, &task->inputs, error))
            return false;
    }
    task->end = task->ready;
    int place = walk->waiting_count++;
    for (; place > 0 && walk->waiting[place - 1]->ready < task->ready; place--)
        walk->waiting[place] = walk->waiting[place - 1];
    walk->waiting[place] = task;
    return true;
}

static bool finish(workflow_walk *walk, walked_task *task, lpcp_error *error) {
    const workflow_task *written = task->written;
    if (task->condition.runs > RUNS_ON_ERROR) {
        task->settled = task->end;
        walk->outer->end = fmax(walk->outer->end, task->end);
    }
    if (written->successor_count == 0 && walk->outer->id &&
        !pass_on(walk, task->outputs, NAN, &walk->outer->outputs, error))
        return false;
    for (int at = 0; at < written->successor_count; at++) {
        walked_task *next = &walk->tasks[written->successors[at].task];
        if (--next->unsettled == 0 && !settle(walk, next, error))
            return false;
    }
    return true;
}

static bool needs_a_site(const walked_task *task) {
    return task->condition.runs != RUNS_NEVER && task->written->type < TASK_WORKFLOW;
}

static bool open_inner(workflow_walk *walk, walked_task *task, lpcp_error *error) {
    task->filled.site = task->written->site;
    return (!task->filled.site ||
            fill_in(walk, &(task_field){.key = "site"}, &task->filled.site, error)) &&
           walk_workflow(walk->table, task->kept->inner, walk->owner, task, error);
}

static bool prepare(workflow_walk *walk, walked_task *task, lpcp_error *error) {
    const workflow_task *written = task->written;
    walk->current = task;
    if (needs_a_site(task))
        return task_copy(written, pool_of(walk), &task->filled, error) &&
               task_visit_texts(&task->filled, fill_in, walk, error);
    if (task->condition.runs == RUNS_NEVER)
        return task_type_is_control(written->type) ||
               preview_add_task(walk->table->preview, (previewed_task){.id = task->id}, error);
    if (written->type == TASK_WORKFLOW)
        return open_inner(walk, task, error);
    task->outputs = task->inputs;
    return written->type != TASK_DECISION || decide(walk, task, error);
}

static int by_place(const void *first, const void *second) {
    const walked_task *one = *(walked_task *const *)first, *other = *(walked_task *const *)second;
    return (one > other) - (one < other);
}

/* Takes all the tasks that are ready at the next moment. `batch` has room for every task. */
static bool step(workflow_walk *walk, walked_task **batch, lpcp_error *error) {
    double now = walk->waiting[walk->waiting_count - 1]->ready;
    int count = 0;
    while (walk->waiting_count > 0 && walk->waiting[walk->waiting_count - 1]->ready <= now) {
        walked_task *task = walk->waiting[--walk->waiting_count];
        if (!prepare(walk, task, error))
            return fail_within(error, "task \"%s\"", task->id);
        if (needs_a_site(task))
            batch[count++] = task;
        else if (!finish(walk, task, error))
            return false;
    }
    qsort(batch, (size_t)count, sizeof(walked_task *), by_place);
    bool ok = timetable_place(walk->table, batch, count, error);
    for (int at = 0; ok && at < count; at++)
        ok = finish(walk, batch[at], error);
    return ok;
}

static bool walk_workflow(site_timetable *table, const snapshot *taken, const char *owner,
                          walked_task *outer, lpcp_error *error) {
    workflow_walk walk = {.table = table, .taken = taken, .owner = owner, .outer = outer};
    memory_pool *pool = pool_of(&walk);
    int count = taken->flow.task_count;
    walked_task **batch = pool_take(pool, (size_t)count, sizeof(walked_task *), error);
    walk.waiting = pool_take(pool, (size_t)count, sizeof(walked_task *), error);
    bool ok = batch && walk.waiting && POOL_ARRAY(pool, walk.tasks, count, error);
    for (int at = 0; ok && at < count; at++) {
        const workflow_task *written = &taken->flow.tasks[at];
        walked_task *task = &walk.tasks[at];
        *task =
            (walked_task){.written = written,
                          .kept = &taken->tasks[at],
                          .id = written->id,
                          .outer_site = outer->filled.site ? outer->filled.site : outer->outer_site,
                          .unsettled = written->after_count};
        if (outer->id)
            ok = (task->id = pool_format(pool, error, "%s/%s", outer->id, written->id)) != NULL;
        ok = ok && (task->unsettled > 0 || settle(&walk, task, error));
    }
    while (ok && walk.waiting_count > 0)
        ok = step(&walk, batch, error);
    return ok;
}

bool preview_make(job_store *store, const job_submission *submission, job_preview *preview,
                  lpcp_error *error) {
    *preview = (job_preview){0};
    job_submission trial = *submission;
    trial.is_trial = true;
    site_timetable table = {.store = store, .sites = submission->sites, .preview = preview};
    walked_task job = {.condition = {RUNS_SURELY, -1, 0}};
    bool ok = snapshot_take(store, &trial, &preview->submitted, error) &&
              timetable_open(&table, error) &&
              walk_workflow(&table, &preview->submitted, submission->owner, &job, error);
    preview->delay = job.end;
    return ok;
}

void preview_free(job_preview *preview) {
    free(preview->tasks);
    free(preview->crossings);
    snapshot_free(&preview->submitted);
    pool_free(&preview->pool);
    *preview = (job_preview){0};
}
