/* One task as an Oozie action. An imported one goes back as it came, unless it has been changed. */
#include "base/file.h"
#include "base/text.h"
#include "workflow/oozie/writing.h"

#include <math.h>
#include <string.h>

typedef struct {
    exporter *work;
    const workflow_task *task;
    xmlNode *action, *body;
    xmlNode *earlier; /* the body that it was imported with, or NULL */
} action_writer;

static void open_body(action_writer *writer, const char *name, const char *space) {
    writer->body = writing_element(writer->work, writer->action, name, NULL);
    if (space && writer->body)
        xmlSetNs(writer->body, xmlNewNs(writer->body, BAD_CAST space, NULL));
}

/* These take this project's text, and write nothing for NULL. */
static void put(const action_writer *writer, const char *name, const char *text) {
    if (!text)
        return;
    if (*text && (strchr(" \t\r\n", *text) || strchr(" \t\r\n", text[strlen(text) - 1])))
        conversion_note(&writer->work->job, false, "Oozie drops the space around \"%.80s\"", text);
    writing_element(writer->work, writer->body, name, writing_text(writer->work, text));
}

static void put_needed(const action_writer *writer, const char *name, const char *text) {
    if (!text || !text[strspn(text, " \t\r\n")])
        conversion_refuse(&writer->work->job, NULL, "its <%s> would be empty", name);
    put(writer, name, text);
}

static void put_each(const action_writer *writer, const char *name, const text_list *texts) {
    for (int at = 0; at < texts->count; at++)
        put(writer, name, texts->items[at]);
}

static void put_pairs(const action_writer *writer, const char *name, const char *prefix,
                      const text_map *pairs) {
    for (int at = 0; at < pairs->count; at++)
        put(writer, name,
            conversion_spell(&writer->work->job, "%s%s=%s", prefix, pairs->items[at].name,
                             pairs->items[at].value));
}

static void put_configuration(const action_writer *writer) {
    const text_map *properties = &writer->task->properties;
    action_writer inner = *writer;
    xmlNode *list = properties->count
                        ? writing_element(writer->work, writer->body, "configuration", NULL)
                        : NULL;
    for (int at = 0; at < properties->count; at++) {
        inner.body = writing_element(writer->work, list, "property", NULL);
        put(&inner, "name", properties->items[at].name);
        put(&inner, "value", properties->items[at].value);
    }
}

static void copy_element(const action_writer *writer, xmlNode *parent, const xmlNode *element) {
    bool is_leaf = !xmlFirstElementChild((xmlNode *)element);
    xmlNode *copy = writing_element(writer->work, parent, (const char *)element->name,
                                    is_leaf ? element_text(&writer->work->job, element) : NULL);
    for (const xmlNode *child = element->children; child; child = child->next)
        if (child->type == XML_ELEMENT_NODE)
            copy_element(writer, copy, child);
}

static void put_places(const action_writer *writer, xmlNode *prepare, const char *name,
                       const text_list *places) {
    for (int at = 0; at < places->count; at++) {
        const char *place = places->items[at];
        if (has_prefix(place, "hadoop:"))
            place += strlen("hadoop:");
        else if (!strstr(place, "://"))
            conversion_note(&writer->work->job, false, "Oozie looks for %.200s in HDFS", place);
        writing_attribute(writer->work, writing_element(writer->work, prepare, name, NULL), "path",
                          writing_text(writer->work, place));
    }
}

/* What every launched action starts with. Its settings, which no key holds, stay as they were. */
static void put_cluster(const action_writer *writer, bool keeps_settings) {
    conversion *job = &writer->work->job;
    const workflow_task *task = writer->task;
    const char *manager = element_text(job, element_in(writer->earlier, "resource-manager"));
    const char *tracker = element_text(job, element_in(writer->earlier, "job-tracker"));
    const char *name_node = element_text(job, element_in(writer->earlier, "name-node"));
    if (!writer->earlier || !oozie_kept(writer->work->flow->foreign, "global")) {
        tracker = tracker || manager ? tracker : "${jobTracker}";
        name_node = name_node ? name_node : "${nameNode}";
    }
    if (tracker || manager)
        writing_element(writer->work, writer->body, "job-tracker", tracker ? tracker : manager);
    if (name_node)
        writing_element(writer->work, writer->body, "name-node", name_node);
    if (task->delete_first.count || task->create_first.count) {
        xmlNode *prepare = writing_element(writer->work, writer->body, "prepare", NULL);
        put_places(writer, prepare, "delete", &task->delete_first);
        put_places(writer, prepare, "mkdir", &task->create_first);
    }
    if (element_in(writer->earlier, "launcher"))
        conversion_note(job, false, "it was changed, and its <launcher> is left out");
    for (xmlNode *child = xmlFirstElementChild(writer->earlier); keeps_settings && child;
         child = xmlNextElementSibling(child))
        if (xml_is(child, "job-xml") || xml_is(child, "configuration"))
            copy_element(writer, writer->body, child);
}

static bool is_sent(const char *path) {
    return path && *path != '/' && !strstr(path, "://");
}

static bool is_among_files(const workflow_task *task, const char *path) {
    for (int at = 0; at < task->files.count; at++)
        if (strcmp(task->files.items[at].path, path) == 0)
            return true;
    return false;
}

/* Oozie has no way to escape the marks that part one file from the next, and from its new name. */
static const char *one_file(conversion *job, const char *name) {
    const char *rest = name;
    if (!name[strspn(name, "./ \t\r\n")])
        conversion_refuse(job, NULL, "\"%.200s\" names no file", name);
    split_off(job, &rest, ",#");
    if (rest)
        conversion_refuse(job, NULL, "Oozie would split \"%.200s\" at its \"%c\"; rename the file",
                          name, rest[-1]);
    return name;
}

static void put_file(const action_writer *writer, task_file file) {
    conversion *job = &writer->work->job;
    const char *path = one_file(job, file.path);
    put(writer, file.unpack ? "archive" : "file",
        file.as ? conversion_spell(job, "%s#%s", path, one_file(job, file.as)) : path);
}

static void put_file_list(const action_writer *writer, const file_list *files, bool unpack) {
    for (const task_file *file = files->items; file && file < files->items + files->count; file++)
        if (file->unpack == unpack)
            put_file(writer, *file);
}

/* Oozie takes what is in lib by itself. */
static void put_program_file(const action_writer *writer, const char *path) {
    if (is_sent(path) && !has_prefix(path, "lib/") && !is_among_files(writer->task, path))
        put_file(writer, (task_file){.path = path});
}

static void put_files(const action_writer *writer) {
    const workflow_task *task = writer->task;
    if (task->type != TASK_PIG)
        put_program_file(writer, task->program);
    for (int at = 0; at < task->libraries.count; at++)
        put_program_file(writer, task->libraries.items[at]);
    for (int unpack = 0; unpack < 2; unpack++) {
        put_file_list(writer, &task->files, unpack);
        put_file_list(writer, &task->inputs, unpack);
    }
}

static void put_capture(const action_writer *writer) {
    if (writer->task->returns_from)
        writing_element(writer->work, writer->body, "capture-output", NULL);
}

static const char *program_there(const workflow_task *task) {
    return is_sent(task->program) ? last_part_of(task->program) : task->program;
}

static void write_shell(action_writer *writer) {
    const workflow_task *task = writer->task;
    static const char *const TOOLS[] = {
        [TASK_JAVA] = "java", [TASK_MAPREDUCE] = "hadoop", [TASK_LPCP] = "lpcp"};
    static const char *const VERBS[] = {
        [TASK_JAVA] = "-jar", [TASK_MAPREDUCE] = "jar", [TASK_LPCP] = "run"};
    open_body(writer, "shell", "uri:oozie:shell-action:0.3");
    put_cluster(writer, true);
    put_needed(writer, "exec",
               task->type == TASK_COMMAND ? program_there(task) : TOOLS[task->type]);
    if (task->type != TASK_COMMAND && task->type != TASK_JAVA) {
        put(writer, "argument", VERBS[task->type]);
        put(writer, "argument", program_there(task));
    }
    put_pairs(writer, "argument", "-D", &task->properties);
    put_each(writer, "argument", &task->options);
    if (task->type == TASK_JAVA) {
        put(writer, "argument", VERBS[task->type]);
        put(writer, "argument", program_there(task));
    }
    put_each(writer, "argument", &task->arguments);
    put_pairs(writer, "env-var", "", &task->environment);
    put_files(writer);
    put_capture(writer);
}

/* A MapReduce program's own main class submits its job, so Oozie runs that as Java. */
static void write_java(action_writer *writer) {
    const workflow_task *task = writer->task;
    const char *kind = task->type == TASK_JAVA ? "java-opt" : "arg";
    open_body(writer, "java", NULL);
    put_cluster(writer, true);
    put_needed(writer, "main-class", task->main_class);
    for (int at = 0; at < task->properties.count; at++)
        if (!has_prefix(task->properties.items[at].name, "oozie.action."))
            put_pairs(writer, kind, "-D", &(text_map){&task->properties.items[at], 1});
    put_each(writer, kind, &task->options);
    put_each(writer, "arg", &task->arguments);
    put_files(writer);
    put_capture(writer);
    if (!is_sent(task->program))
        conversion_note(&writer->work->job, false, "copy its jar into lib");
}

static void write_map_reduce(action_writer *writer) {
    open_body(writer, "map-reduce", NULL);
    put_cluster(writer, false);
    const text_list *options = &writer->task->options;
    for (int at = 0; at < options->count; at += 2)
        if (strcmp(options->items[at], "-conf") == 0 && at + 1 < options->count)
            put_needed(writer, "job-xml", options->items[at + 1]);
        else
            conversion_note(&writer->work->job, false, "its option %.80s is left out",
                            options->items[at]);
    put_configuration(writer);
    put_files(writer);
}

static const char *spark_option(const workflow_task *task, const char *name) {
    for (int at = 0; at + 1 < task->options.count; at++)
        if (strcmp(task->options.items[at], name) == 0)
            return task->options.items[at + 1];
    return NULL;
}

static const char *with_word(conversion *job, const char *words, const char *word) {
    const char *quote = strpbrk(word, " \t\r\n") ? "\"" : "";
    return conversion_spell(job, "%s%s%s%s%s", words ? words : "", words ? " " : "", quote, word,
                            quote);
}

static void write_spark(action_writer *writer) {
    static const char *const OWN_ELEMENTS[] = {"--master", "--deploy-mode", "--name", NULL};
    conversion *job = &writer->work->job;
    const workflow_task *task = writer->task;
    const char *master = spark_option(task, "--master"), *name = spark_option(task, "--name");
    const char *words = NULL, *jars = NULL;
    for (int at = 0; at < task->options.count; at++)
        if (name_index(OWN_ELEMENTS, task->options.items[at]) >= 0)
            at++;
        else
            words = with_word(job, words, task->options.items[at]);
    for (int at = 0; at < task->properties.count; at++)
        words = with_word(job, with_word(job, words, "--conf"),
                          conversion_spell(job, "%s=%s", task->properties.items[at].name,
                                           task->properties.items[at].value));
    for (int at = 0; at < task->libraries.count; at++)
        if (!is_sent(task->libraries.items[at]))
            jars = conversion_spell(job, "%s%s%s", jars ? jars : "", jars ? "," : "",
                                    task->libraries.items[at]);
    open_body(writer, "spark", "uri:oozie:spark-action:0.2");
    put_cluster(writer, true);
    put(writer, "master", master ? master : "${sparkMaster}");
    put(writer, "mode", spark_option(task, "--deploy-mode"));
    put(writer, "name", name ? name : task->id);
    put(writer, "class", task->main_class);
    put_needed(writer, "jar", program_there(task));
    put(writer, "spark-opts", jars ? with_word(job, with_word(job, words, "--jars"), jars) : words);
    put_each(writer, "arg", &task->arguments);
    put_files(writer);
}

static void write_pig(action_writer *writer) {
    open_body(writer, "pig", NULL);
    put_cluster(writer, false);
    put_needed(writer, "script", writer->task->program);
    put_each(writer, "argument", &writer->task->options);
    for (int at = 0; at < writer->task->properties.count; at++) {
        put(writer, "argument", "-param");
        put_pairs(writer, "argument", "", &(text_map){&writer->task->properties.items[at], 1});
    }
    put_files(writer);
}

static void write_sub_workflow(action_writer *writer) {
    conversion *job = &writer->work->job;
    const char *path = writer->task->program;
    if (path_has_extension(path, ".json")) {
        const char *source = path;
        path = conversion_spell(job, "%.*s.xml", (int)(strlen(path) - strlen(".json")), path);
        conversion_note(job, false, "convert %.200s to %.200s as well", source, path);
    }
    open_body(writer, "sub-workflow", NULL);
    put_needed(writer, "app-path",
               is_sent(path) && !has_prefix(path, "${")
                   ? conversion_spell(job, BESIDE_THE_WORKFLOW "%s", path)
                   : path);
    put_configuration(writer);
}

static void write_body(action_writer *writer) {
    conversion *job = &writer->work->job;
    const workflow_task *task = writer->task;
    bool has_main = task->main_class && task->type != TASK_SPARK;
    if (task->type == TASK_FOREIGN) {
        conversion_refuse(job, NULL, "it is \"foreign\", and holds no Oozie action as imported");
    } else if (has_main) {
        write_java(writer);
    } else if (!task->program && task->type == TASK_MAPREDUCE && task->properties.count) {
        write_map_reduce(writer);
    } else if (!task->program) {
        open_body(writer, "fs", NULL);
        conversion_note(job, false, "it has no program, so its action does nothing");
    } else if (task->type == TASK_SPARK) {
        write_spark(writer);
    } else if (task->type == TASK_PIG) {
        write_pig(writer);
    } else if (task->type == TASK_WORKFLOW) {
        write_sub_workflow(writer);
    } else {
        write_shell(writer);
    }
}

static void note_what_is_lost(const action_writer *writer, bool is_as_imported) {
    const workflow_task *task = writer->task;
    const struct {
        const char *key;
        bool is_lost;
    } keys[] = {
        {"outputs", task->outputs.count > 0},
        {"data", task->data.count > 0},
        {"site", task->site && !is_as_imported},
        {"environment", task->environment.count && writer->body && !xml_is(writer->body, "shell")},
        {"partition", task->partition},
        {"cores", task->cores > 0},
        {"memory_mb", task->memory_mb > 0},
        {"timeout_s", task->timeout_s > 0}};
    const char *lost = NULL;
    for (int at = 0; at < COUNT_OF(keys); at++)
        if (keys[at].is_lost)
            lost = conversion_spell(&writer->work->job, "%s%s%s", lost ? lost : "",
                                    lost ? ", " : "", keys[at].key);
    if (lost)
        conversion_note(&writer->work->job, false, "Oozie has no place for its %s", lost);
}

static void note_if_forgiven(const action_writer *writer) {
    for (int at = 0; at < writer->task->successor_count; at++) {
        const workflow_task *next = &writer->work->flow->tasks[writer->task->successors[at].task];
        if (next->join_any && next->after_count > 1)
            conversion_note(&writer->work->job, false,
                            "in Oozie its failure ends the job, though \"%s\" joins on any",
                            next->id);
    }
}

static void write_retries(const action_writer *writer) {
    const workflow_task *task = writer->task;
    conversion *job = &writer->work->job;
    const char *earlier = xml_attribute(writer->action, "retry-max");
    if (task->retries == 0 && (!earlier || strstr(earlier, "${")))
        return;
    writing_attribute(writer->work, writer->action, "retry-max",
                      conversion_spell(job, "%d", task->retries));
    writing_attribute(writer->work, writer->action, "retry-interval",
                      conversion_spell(job, "%.0f", ceil(task->retry_interval_s / 60)));
}

/* Just after `before`, since an SLA may follow. */
static xmlNode *set_transition(const action_writer *writer, xmlNode *before, const char *name,
                               const char *target) {
    xmlNode *element = element_in(writer->action, name);
    if (!element)
        element = writing_element(writer->work, writer->action, name, NULL);
    writing_attribute(writer->work, element, "to", target);
    xmlAddNextSibling(before, element);
    return element;
}

void action_export(exporter *work, int task, const char *on_ok, const char *on_error) {
    action_writer writer = {work, &work->flow->tasks[task], .action = NULL};
    const cJSON *foreign = writer.task->foreign;
    const char *fingerprint = cJSON_GetStringValue(oozie_kept(foreign, "fingerprint"));
    writer.action = writing_kept(work, work->root, oozie_kept(foreign, "action"));
    if (!writer.action)
        writer.action = writing_element(work, work->root, "action", NULL);
    if (work->job.failed)
        return;
    xmlAddNextSibling(work->start, writer.action);
    writing_attribute(work, writer.action, "name", work->names[task]);
    write_retries(&writer);
    writer.body = writer.earlier = xmlFirstElementChild(writer.action);
    bool is_as_imported = writer.earlier && fingerprint &&
                          strcmp(fingerprint, conversion_fingerprint(&work->job, writer.task)) == 0;
    if (!is_as_imported)
        write_body(&writer);
    if (writer.earlier && writer.body && writer.body != writer.earlier)
        xmlFreeNode(xmlReplaceNode(writer.earlier, writer.body));
    note_what_is_lost(&writer, is_as_imported);
    if (!on_error)
        note_if_forgiven(&writer);
    set_transition(&writer, set_transition(&writer, writer.body, "ok", on_ok), "error",
                   on_error ? on_error : writing_give_up(work));
}
