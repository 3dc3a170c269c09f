#include "console/drawing/values.h"

#include "console/drawing/studies.h"
#include "console/workspace.h"
#include "flow/store/constants.h"
#include "flow/task_types.h"
#include "workflow/values.h"

#include <string.h>

typedef enum { KNOWN_NOW, KNOWN_ON_SUBMISSION, KNOWN_IN_THE_RUN } value_timing;

typedef struct {
    expansion *work;
    const component_argument *argument;
    const char *text; /* filled in if it is KNOWN_NOW, and otherwise as it was written */
    value_timing timing;
} argument_value;

static bool look_up(void *context, const value_reference *wanted, const char **text,
                    lpcp_error *error) {
    argument_value *value = context;
    expansion *work = value->work;
    job_constants constants = {&work->flow, work->parameters, "", work->asked->caller.name};
    if (wanted->kind == REFERENCE_PARAMETER && work->purpose != TO_RUN)
        value->timing = KNOWN_ON_SUBMISSION;
    else if (wanted->kind != REFERENCE_PARAMETER ||
             !constants_look_up(&constants, wanted, &work->asked->pool, text))
        value->timing = KNOWN_IN_THE_RUN;
    return value->timing == KNOWN_NOW || fail_input(error, "it is not known yet");
}

static bool is_free_text(const component_argument *argument, task_type type) {
    return argument->declared.type == VALUE_TEXT && !argument->declared.choices.count &&
           !argument->is_data && type != TASK_LPCP;
}

static bool work_out(argument_value *value, const workflow_task *task) {
    request *asked = value->work->asked;
    const workflow_parameter *declared = &value->argument->declared;
    const char *written = text_map_find(&task->component_values, declared->name);
    expression_scope scope = {look_up, value, false, &asked->pool};
    value->text = "";
    if (written && !text_substitute(written, &scope, &value->text, &asked->error)) {
        value->text = written;
        if (value->timing == KNOWN_IN_THE_RUN && !is_free_text(value->argument, task->type))
            return refuse_input(asked, "only free text can depend on the run");
        return value->timing != KNOWN_NOW;
    }
    if (!*value->text && declared->preset)
        value->text = declared->preset;
    if (!*value->text)
        return value->argument->is_optional || declared->type == VALUE_FLAG ||
               refuse_input(asked, "\"%s\" needs a value", declared->name);
    return workflow_check_value(declared, value->text, &asked->error);
}

/* Whether `earlier` is just before the task, looking through control nodes. */
static bool check_follows(request *asked, const workflow *flow, const workflow_task *task,
                          const char *earlier) {
    memory_pool scratch = {0};
    int *queue, count = 0, wanted = workflow_find_task(flow, earlier);
    bool *seen, found = false;
    bool ok = POOL_ARRAY(&scratch, seen, flow->task_count, &asked->error) &&
              POOL_ARRAY(&scratch, queue, flow->task_count, &asked->error);
    for (int next = 0; ok && task && !found;
         task = next < count ? &flow->tasks[queue[next++]] : NULL)
        for (int at = 0; at < task->after_count; at++) {
            int first = task->after[at].task;
            if (!task_type_is_control(flow->tasks[first].type))
                found |= first == wanted;
            else if (!seen[first])
                queue[count++] = first;
            seen[first] = true;
        }
    pool_free(&scratch);
    return ok && (found ||
                  refuse_input(asked, "\"%.200s\" does not come just before this task", earlier));
}

/* Tasks are expanded in order, so the earlier one has its outputs, unless it had a fault. */
static bool check_is_written(request *asked, const workflow_task *earlier, const char *output) {
    bool is_declared = !*output || !earlier->program || earlier->type >= TASK_LPCP;
    for (int at = 0; at < earlier->outputs.count; at++) {
        const char *path = earlier->outputs.items[at].path;
        is_declared |=
            path_is_within(output, path) || path_is_within(path, output) || strstr(path, "${");
    }
    return is_declared ||
           refuse_input(asked, "\"%s\" has no output \"%.200s\"", earlier->id, output);
}

static const char *name_earlier_output(expansion *work, const workflow_task *task,
                                       const char *path) {
    request *asked = work->asked;
    const workflow *flow = &work->flow;
    size_t length = strcspn(path, "/");
    const char *id = pool_text(&asked->pool, path, length, &asked->error);
    bool ok =
        id && check_file(&(task_file){.path = path}, true, &asked->error) &&
        (!work->has_edges || (check_follows(asked, flow, task, id) &&
                              check_is_written(asked, &flow->tasks[workflow_find_task(flow, id)],
                                               path + length + (path[length] == '/'))));
    return ok ? request_format(asked, "inputs/%s", path) : NULL;
}

static const char *add_input(argument_value *value, workflow_task *task) {
    expansion *work = value->work;
    request *asked = work->asked;
    path_text place;
    if (!workspace_locate(asked, value->text, &place))
        return NULL;
    if (work->purpose != TO_RUN)
        return value->text;
    if (!path_exists(place.text)) {
        (void)refuse_input(asked, "there is no file \"%.200s\" in your workspace", value->text);
        return NULL;
    }
    const char *name = request_format(asked, GIVEN_FOLDER "/%s%s", value->argument->declared.name,
                                      strrchr(place.text, '/'));
    task_file *file = &task->inputs.items[task->inputs.count++];
    return name && (file->path = expansion_quote(work, place.text)) &&
                   (file->as = expansion_quote(work, name))
               ? name
               : NULL;
}

static const char *add_data_set(argument_value *value, workflow_task *task) {
    request *asked = value->work->asked;
    if (!sites_find_data(asked->server->options.sites, value->text) ||
        strpbrk(value->text, "'\\")) {
        (void)refuse_input(asked, "no site holds a data set \"%.200s\"", value->text);
        return NULL;
    }
    bool is_listed = false;
    for (int at = 0; at < task->data.count; at++)
        is_listed |= strcmp(task->data.items[at], value->text) == 0;
    if (!is_listed)
        task->data.items[task->data.count++] = value->text;
    return request_format(asked, "${data['%s']}", value->text);
}

static const char *make_word(argument_value *value, workflow_task *task) {
    const char *text = value->text;
    value_type type = value->argument->declared.type;
    if (value->timing != KNOWN_NOW)
        return text;
    if (!*text)
        return type == VALUE_FLAG ? "false" : "";
    if (value->argument->is_data)
        return add_data_set(value, task);
    if (type == VALUE_FILE)
        text = strncmp(text, EARLIER_OUTPUT, strlen(EARLIER_OUTPUT)) == 0
                   ? name_earlier_output(value->work, task, text + strlen(EARLIER_OUTPUT))
                   : add_input(value, task);
    return text ? expansion_quote(value->work, text) : NULL;
}

static bool add_word(argument_value *value, workflow_task *task) {
    const component_argument *argument = value->argument;
    const char *word = make_word(value, task), *option = argument->option;
    text_list *words = &task->arguments;
    if (!word || (option && !(option = expansion_quote(value->work, option))))
        return false;
    if (task->type == TASK_PIG) {
        task->properties.items[task->properties.count++] =
            (named_text){argument->declared.name, word};
        return true;
    }
    bool is_switch = option && argument->declared.type == VALUE_FLAG;
    if (option && (!*word || (is_switch && strcmp(word, "false") == 0)))
        return true;
    if (is_switch && value->timing != KNOWN_NOW && value->work->purpose == TO_EXPORT)
        return refuse_input(
            value->work->asked,
            "Oozie cannot leave out an argument; choose true or false to export it");
    if (option)
        words->items[words->count++] = option;
    if (!is_switch)
        words->items[words->count++] = word;
    return true;
}

static bool blame(request *asked, const char *name) {
    asked->faulty_key = pool_format(&asked->pool, &(lpcp_error){0}, "component_values.%s", name);
    return false;
}

static bool check_all_declared(request *asked, const component_definition *definition,
                               const workflow_task *task) {
    for (int given = 0; given < task->component_values.count; given++) {
        const char *name = task->component_values.items[given].name;
        bool declared = false;
        for (int at = 0; at < definition->argument_count; at++)
            declared |= strcmp(definition->arguments[at].declared.name, name) == 0;
        if (!declared)
            return refuse_input(asked, "\"%s\" has no argument \"%.200s\"", task->component,
                                name) ||
                   blame(asked, name);
    }
    return true;
}

bool values_pass(expansion *work, const component_definition *definition, workflow_task *task) {
    request *asked = work->asked;
    int count = definition->argument_count;
    text_map known = {0};
    if (!check_all_declared(asked, definition, task) ||
        !POOL_ARRAY(&asked->pool, known.items, count, &asked->error) ||
        !POOL_ARRAY(&asked->pool, task->arguments.items, 2 * count, &asked->error) ||
        !POOL_ARRAY(&asked->pool, task->properties.items, count, &asked->error) ||
        !POOL_ARRAY(&asked->pool, task->inputs.items, count, &asked->error) ||
        !POOL_ARRAY(&asked->pool, task->data.items, count, &asked->error))
        return false;
    for (int at = 0; at < count; at++) {
        argument_value value = {.work = work, .argument = &definition->arguments[at]};
        const char *name = value.argument->declared.name;
        if (!work_out(&value, task) ||
            !(task->type != TASK_LPCP
                  ? add_word(&value, task)
                  : value.timing != KNOWN_NOW ||
                        studies_check_value(asked, &value.argument->declared, value.text)))
            return blame(asked, name);
        known.items[known.count++] = (named_text){name, value.text};
    }
    asked->faulty_key = NULL;
    return task->type != TASK_LPCP || studies_choose_job(work, &known, task);
}
