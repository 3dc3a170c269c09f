/* A workflow as an hPDL document: its names, its head and its tail. */
#include "workflow/oozie/writing.h"

#include <string.h>

/* The most nodes that are written for a task, and beside the tasks. */
enum { NODES_FOR_A_TASK = 5, OTHER_NODES = 2 };

static bool is_the_end(const exporter *work, const workflow_task *task) {
    return task_is_passage(task) && task->successor_count == 0 && strcmp(task->id, work->end) == 0;
}

static void choose_names(exporter *work) {
    const workflow *flow = work->flow;
    const cJSON *unreached = oozie_kept(flow->foreign, "unreached"), *node;
    const char *end = cJSON_GetStringValue(oozie_kept(flow->foreign, "end"));
    size_t most = OTHER_NODES + (size_t)cJSON_GetArraySize(unreached);
    for (int at = 0; at < flow->task_count; at++)
        most += NODES_FOR_A_TASK + (size_t)flow->tasks[at].cases.count;
    if (!CONVERSION_ARRAY(&work->job, work->names, flow->task_count) ||
        !conversion_need(&work->job, name_table_reset(&work->used, most, &(lpcp_error){0})))
        return;
    cJSON_ArrayForEach(node, unreached) {
        writing_name(work, node->string ? node->string : "");
    }
    work->end = end ? end : "end";
    for (int at = 0; at < flow->task_count; at++) {
        const workflow_task *task = &flow->tasks[at];
        work->job.task = task->id;
        work->names[at] = writing_name(work, is_the_end(work, task) ? "last-join" : task->id);
        if (!task_is_passage(task) && strcmp(work->names[at], task->id) != 0)
            conversion_note(&work->job, false, "in Oozie it is named %s", work->names[at]);
    }
    work->job.task = NULL;
    work->end = writing_name(work, work->end);
}

/* Schema 0.5 holds all that the earlier ones do, and both Oozie 4 and 5 read it. */
static void declare_namespaces(exporter *work) {
    const char *earlier = cJSON_GetStringValue(oozie_kept(work->flow->foreign, "namespace"));
    const char *own = earlier && strcmp(earlier, WORKFLOW_NAMESPACE "1.0") == 0 ? earlier
                                                                                : WORKFLOW_NAMESPACE
                          "0.5";
    xmlSetNs(work->root, xmlNewNs(work->root, BAD_CAST own, NULL));
    const cJSON *prefix;
    cJSON_ArrayForEach(prefix, oozie_kept(work->flow->foreign, "prefixes")) {
        const char *space = cJSON_GetStringValue(prefix);
        if (!space || !prefix->string || xmlValidateNCName(BAD_CAST prefix->string, 0) != 0)
            conversion_refuse(&work->job, NULL, "foreign: \"prefixes\" is not as imported");
        else
            xmlNewNs(work->root, BAD_CAST(has_prefix(space, WORKFLOW_NAMESPACE) ? own : space),
                     BAD_CAST prefix->string);
    }
}

static void write_parameters(exporter *work) {
    const workflow *flow = work->flow;
    if (oozie_kept(flow->foreign, "namespace")) {
        writing_kept(work, work->root, oozie_kept(flow->foreign, "parameters"));
        return;
    }
    xmlNode *list =
        flow->parameter_count ? writing_element(work, work->root, "parameters", NULL) : NULL;
    for (int at = 0; at < flow->parameter_count; at++) {
        const workflow_parameter *declared = &flow->parameters[at];
        xmlNode *property = writing_element(work, list, "property", NULL);
        writing_element(work, property, "name", declared->name);
        if (declared->preset)
            writing_element(work, property, "value", declared->preset);
        if (declared->description)
            writing_element(work, property, "description", declared->description);
    }
}

static void write_document(exporter *work) {
    const cJSON *foreign = work->flow->foreign, *node;
    declare_namespaces(work);
    writing_attribute(work, work->root, "name", work->flow->name);
    write_parameters(work);
    writing_kept(work, work->root, oozie_kept(foreign, "global"));
    writing_kept(work, work->root, oozie_kept(foreign, "credentials"));
    work->start = writing_element(work, work->root, "start", NULL);
    choose_names(work);
    if (work->job.failed)
        return;
    const char *first = export_as_drawn(work);
    writing_attribute(work, work->start, "to", first ? first : export_nested(work));
    work->job.task = NULL;
    cJSON_ArrayForEach(node, oozie_kept(foreign, "unreached")) {
        writing_kept(work, work->root, node);
    }
    if (work->give_up) {
        xmlNode *kill = writing_element(work, work->root, "kill", NULL);
        writing_attribute(work, kill, "name", work->give_up);
        writing_element(work, kill, "message",
                        "${wf:lastErrorNode()} failed: ${wf:errorMessage(wf:lastErrorNode())}");
    }
    writing_attribute(work, writing_element(work, work->root, "end", NULL), "name", work->end);
    writing_kept(work, work->root, oozie_kept(foreign, "info"));
}

bool oozie_export(const workflow *flow, byte_buffer *xml, byte_buffer *properties, cJSON *notes,
                  lpcp_error *error) {
    if (flow->task_count > OOZIE_MAX_ELEMENTS)
        return fail_input(error, "%d tasks are past the limit of %d for Oozie", flow->task_count,
                          OOZIE_MAX_ELEMENTS);
    exporter work = {.job = {.error = error, .notes = notes}, .flow = flow};
    xmlDoc *document = xmlNewDoc(BAD_CAST "1.0");
    work.root = document ? xmlNewDocNode(document, NULL, BAD_CAST "workflow-app", NULL) : NULL;
    if (conversion_need(&work.job, work.root)) {
        xmlDocSetRootElement(document, work.root);
        write_document(&work);
        settings_export(&work.job, flow, work.root, properties);
    }
    xmlChar *text = NULL;
    int size = 0;
    if (!work.job.failed)
        xmlDocDumpFormatMemoryEnc(document, &text, &size, "UTF-8", 1);
    if (conversion_need(&work.job, text))
        conversion_append(&work.job, xml, (const char *)text, (size_t)size);
    xmlFree(text);
    xmlFreeDoc(document);
    name_table_free(&work.used);
    pool_free(&work.job.pool);
    return !work.job.failed;
}
