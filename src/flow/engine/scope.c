/* What ${...} means in a running job. */
#include "flow/engine/core.h"
#include "flow/store/constants.h"
#include "workflow/oozie/oozie.h"

#include <string.h>

static bool find_task(const task_context *context, const char *id, int *task, lpcp_error *error) {
    *task = workflow_find_task(&context->job->definition.flow, id);
    return *task >= 0 || fail_input(error, "unknown task \"%.200s\"", id);
}

/* One part's value is asked for as KEY@SITE. */
static bool look_up_returned(const task_context *context, const char *id, const char *key,
                             const char **value, lpcp_error *error) {
    engine_core *engine = context->engine;
    int task;
    if (!find_task(context, id, &task, error))
        return false;
    const sql_value *wanted =
        WITH(WHOLE(context->job->id), WHOLE(task), WHOLE(ATTEMPT_SUCCEEDED), TEXT(key));
    *value = sql_text(engine->store, &engine->scratch,
                      "SELECT r.value FROM attempts a, json_each(returned) r WHERE job = ?1 AND"
                      " task = ?2 AND outcome = ?3 AND part != '' AND r.key || '@' || part = ?4",
                      wanted);
    if (*value)
        return true;
    const char **values;
    int count =
        sql_rows(engine->store, &engine->scratch, &TEXT_ROW, &values,
                 "SELECT DISTINCT (SELECT value FROM json_each(returned) r WHERE r.key = ?4)"
                 " FROM attempts WHERE job = ?1 AND task = ?2 AND outcome = ?3"
                 " AND fetches IS NULL",
                 wanted);
    *value = count ? values[0] : NULL;
    return count <= 1 || fail_input(error,
                                    "the parts of \"%s\" returned different values of \"%.80s\"; "
                                    "ask for one, as '%.80s@SITE'",
                                    id, key, key);
}

static const char *data_place(const task_context *context, const char *name) {
    const site_list *sites = &context->job->definition.sites;
    const char *path = context->site ? site_data_path(context->site, name) : NULL;
    if (context->site)
        return path ? path : ENGINE_TEXT(context->engine, "data/%s", name);
    for (int at = 0; !path && at < sites->site_count; at++)
        path = site_data_path(&sites->sites[at], name);
    return path;
}

static bool describe_failure(const task_context *context, const value_reference *wanted,
                             const char **value, lpcp_error *error) {
    engine_core *engine = context->engine;
    int task = workflow_find_task(&context->job->definition.flow, wanted->parts[0]);
    *value = "";
    if (!*wanted->parts[0])
        return true;
    if (task < 0)
        return find_task(context, wanted->parts[0], &task, error);
    if (context->job->graph.standings[task].state != STEP_FAILED)
        return true;
    *value = sql_text(engine->store, &engine->scratch,
                      is_call(wanted, "wf:errorMessage", 1)
                          ? "SELECT reason FROM tasks WHERE job = ? AND task = ?"
                          : "SELECT coalesce(max(exit_status), 'ERROR') FROM attempts"
                            " WHERE job = ? AND task = ? AND exit_status > 0 AND NOT retried",
                      WITH(WHOLE(context->job->id), WHOLE(task)));
    return true;
}

/* Where Oozie would say that the node led: nowhere unless it has run. */
static const char *transition_of(const task_context *context, const char *id) {
    const workflow *flow = &context->job->definition.flow;
    int index = workflow_find_task(flow, id);
    const task_standing *standing = index < 0 ? NULL : &context->job->graph.standings[index];
    if (!standing || (standing->state != STEP_SUCCEEDED && standing->state != STEP_FAILED))
        return "";
    const workflow_task *task = &flow->tasks[index];
    for (int at = 0; at < task->successor_count; at++) {
        const workflow_task *next = &flow->tasks[task->successors[at].task];
        /* An Oozie name has no ".", so what follows one was added by the import. */
        if (rules_is_taken(&context->job->graph, &next->after[task->successors[at].edge]))
            return ENGINE_TEXT(context->engine, "%.*s", (int)strcspn(next->id, "."), next->id);
    }
    const char *end = cJSON_GetStringValue(oozie_kept(flow->foreign, "end"));
    return end ? end : "end";
}

static bool call(const task_context *context, const value_reference *wanted, const char **value,
                 lpcp_error *error) {
    engine_core *engine = context->engine;
    if (is_call(wanted, "wf:actionData", 2))
        return look_up_returned(context, wanted->parts[0], wanted->parts[1], value, error);
    if (is_call(wanted, "wf:errorMessage", 1) || is_call(wanted, "wf:errorCode", 1))
        return describe_failure(context, wanted, value, error);
    if (is_call(wanted, "wf:id", 0))
        *value = ENGINE_TEXT(engine, "%lld", context->job->id);
    else if (is_call(wanted, "wf:transition", 1))
        *value = transition_of(context, wanted->parts[0]);
    else if (is_call(wanted, "wf:lastErrorNode", 0))
        *value = sql_text(engine->store, &engine->scratch,
                          "SELECT coalesce((SELECT id FROM tasks WHERE job = ? AND state = ?"
                          " ORDER BY ended_at DESC), '')",
                          WITH(WHOLE(context->job->id), WHOLE(STEP_FAILED)));
    else
        return fail_input(error, "the function %.200s cannot be run with these arguments",
                          wanted->name);
    return true;
}

static bool look_up(void *opaque, const value_reference *wanted, const char **value,
                    lpcp_error *error) {
    const task_context *context = opaque;
    const job_definition *definition = &context->job->definition;
    job_constants constants = {&definition->flow, definition->parameters, definition->folder,
                               context->job->owner};
    if (constants_look_up(&constants, wanted, &context->engine->scratch, value))
        return true;
    if (wanted->kind == REFERENCE_RETURNED)
        return look_up_returned(context, wanted->name, wanted->parts[0], value, error);
    if (wanted->kind != REFERENCE_DATA)
        return call(context, wanted, value, error);
    const text_list *data = &definition->flow.tasks[context->task].data;
    for (int at = 0; at < data->count; at++)
        if (strcmp(data->items[at], wanted->name) == 0)
            *value = data_place(context, wanted->name);
    return true;
}

expression_scope task_scope(task_context *context) {
    return (expression_scope){look_up, context, false, &context->engine->scratch};
}
