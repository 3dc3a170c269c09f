#include "workflow/oozie/oozie.h"

#include "base/file.h"
#include "console/api/handlers.h"
#include "console/drawing/expansion.h"
#include "console/scratch.h"
#include "console/workspace.h"
#include "workflow/values.h"

#include <string.h>

enum { MAX_XML_BYTES = 16000000 };

static bool reply_imported(request *asked, const char *path, const char *folder) {
    cJSON *whole = cJSON_CreateObject();
    workflow_origin origin = {
        .source = path, .is_a_file = true, .notes = cJSON_AddArrayToObject(whole, "notes")};
    byte_buffer text = {0};
    workflow flow = {0};
    bool ok = (origin.notes || fail_memory(&asked->error)) &&
              file_read(path, MAX_XML_BYTES, &text, &asked->error) &&
              workflow_from_text(text.data, text.size, origin, &flow, &asked->error) &&
              ((json_put(whole, "workflow", workflow_to_json(&flow)) &&
                put_given_text(whole, "folder", folder)) ||
               fail_memory(&asked->error));
    workflow_free(&flow);
    buffer_free(&text);
    return (whole = whole_or_null(whole, ok)) && reply_json(asked, whole);
}

static bool import_from_workspace(request *asked, const char *path) {
    static const char *const READ_BESIDE[] = {"job.properties", "config-default.xml", "lib"};
    const char *slash = strrchr(path, '/');
    int length = slash ? (int)(slash - path) : 0;
    const char *folder = request_format(asked, "%.*s", length, path);
    path_text place;
    for (int at = 0; at < COUNT_OF(READ_BESIDE); at++) {
        const char *beside =
            request_format(asked, "%.*s%s", length + (slash != NULL), path, READ_BESIDE[at]);
        if (!folder || !beside || !workspace_locate(asked, beside, &place))
            return false;
    }
    return workspace_locate(asked, path, &place) && reply_imported(asked, place.text, folder);
}

static bool import_texts(request *asked, const char *xml, const char *properties) {
    path_text folder;
    if (!scratch_make(asked, &folder))
        return false;
    path_text path = path_join(folder.text, "workflow.xml");
    bool ok = scratch_write(asked, path.text, xml) &&
              (!properties ||
               scratch_write(asked, path_join(folder.text, "job.properties").text, properties)) &&
              reply_imported(asked, path.text, "");
    if (!ok)
        error_drop_folder(&asked->error, folder.text);
    tree_remove(folder.text, &(lpcp_error){0});
    return ok;
}

bool oozie_read(request *asked) {
    const char *xml, *properties, *path;
    if (!body_takes(asked, "xml", "properties", "path") ||
        !body_text(asked, "xml", false, MAX_XML_BYTES, &xml) ||
        !body_text(asked, "properties", false, MAX_XML_BYTES, &properties) ||
        !body_text(asked, "path", false, MAX_WORKSPACE_PATH, &path))
        return false;
    if (!xml == !path || (path && properties))
        return refuse_input(asked, "expected either \"xml\", with any \"properties\", or \"path\"");
    return path ? import_from_workspace(asked, path) : import_texts(asked, xml, properties);
}

static bool note_components(const workflow *flow, cJSON *notes, request *asked) {
    for (const workflow_task *task = flow->tasks; task < flow->tasks + flow->task_count; task++) {
        if (!task->component)
            continue;
        bool is_study = task->type == TASK_LPCP;
        const char *text =
            is_study
                ? request_format(asked,
                                 "a study's values are not exported; put a job file "
                                 "beside the workflow, as %s",
                                 task->program)
                : request_format(asked, "put the files of the component %s beside the workflow",
                                 task->component);
        cJSON *note = cJSON_CreateObject();
        if (!json_push(notes, note) || !text || !put_given_text(note, "text", text) ||
            !put_given_text(note, "task", task->id) ||
            !cJSON_AddBoolToObject(note, "will_not_run", is_study))
            return fail_memory(&asked->error);
    }
    return true;
}

static bool put_buffer(request *asked, cJSON *object, const char *key, byte_buffer *text) {
    return buffer_append(text, "", 1, &asked->error) &&
           (put_given_text(object, key, text->data) || fail_memory(&asked->error));
}

bool oozie_write(request *asked) {
    if (!body_takes(asked, "workflow"))
        return false;
    expansion work = expansion_for_caller(asked, TO_EXPORT);
    cJSON *whole = cJSON_CreateObject(), *notes = cJSON_AddArrayToObject(whole, "notes");
    byte_buffer xml = {0}, properties = {0};
    bool ok = (notes || fail_memory(&asked->error)) &&
              expansion_make(&work, json_get(asked->body, "workflow")) &&
              oozie_export(&work.flow, &xml, &properties, notes, &asked->error) &&
              note_components(&work.flow, notes, asked) && put_buffer(asked, whole, "xml", &xml) &&
              put_buffer(asked, whole, "properties", &properties);
    buffer_free(&xml);
    buffer_free(&properties);
    expansion_free(&work);
    return (whole = whole_or_null(whole, ok)) && reply_json(asked, whole);
}
