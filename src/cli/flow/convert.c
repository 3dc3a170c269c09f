#include "base/file.h"
#include "cli/flow/commands.h"
#include "workflow/oozie/oozie.h"

#include <string.h>

static const flag FLAGS[] = {
    {.name = "output",
     .value = "OUT",
     .help = "a .json file; or a .xml one for Oozie, with job.properties beside it",
     .letter = 'o'},
    OVERWRITE_FLAG,
    {0},
};

static bool write_bytes(const char *path, const byte_buffer *bytes, lpcp_error *error) {
    output_file output;
    if (!output_open(&output, path, true, error))
        return false;
    fwrite(bytes->data, 1, bytes->size, output.stream);
    return output_close(&output, true, error);
}

static bool write_oozie(const workflow *flow, const char *path, bool overwrite, cJSON *notes,
                        lpcp_error *error) {
    const char *slash = strrchr(path, '/');
    path_text beside;
    snprintf(beside.text, sizeof beside.text, "%.*sjob.properties",
             slash ? (int)(slash + 1 - path) : 0, path);
    byte_buffer xml = {0}, properties = {0};
    bool ok = output_try(path, overwrite, error) && output_try(beside.text, overwrite, error) &&
              oozie_export(flow, &xml, &properties, notes, error) &&
              write_bytes(beside.text, &properties, error) && write_bytes(path, &xml, error);
    buffer_free(&xml);
    buffer_free(&properties);
    return ok;
}

static bool write_json(const workflow *flow, const char *path, bool overwrite, lpcp_error *error) {
    output_file output;
    return output_open(&output, path, overwrite, error) &&
           output_close(&output,
                        json_write_and_delete(workflow_to_json(flow), output.stream, error), error);
}

static void print_notes(const cJSON *notes) {
    const cJSON *note;
    cJSON_ArrayForEach(note, notes) {
        const char *task = cJSON_GetStringValue(json_get(note, "task"));
        lpcp_error line;
        error_set(&line, LPCP_BAD_INPUT, "%s", cJSON_GetStringValue(json_get(note, "text")));
        if (task)
            error_prefix(&line, "\"%s\"%s", task,
                         cJSON_IsTrue(json_get(note, "will_not_run")) ? " will not run" : "");
        complain(line.message);
    }
}

static bool convert(const char *from, const char *to, bool overwrite, cJSON *notes,
                    lpcp_error *error) {
    if (!to || !(path_has_extension(to, ".json") || path_has_extension(to, ".xml")))
        return fail_input(error, "say what to write, with -o FILE.json or -o FILE.xml");
    workflow_origin origin = {.source = from, .is_a_file = true, .notes = notes};
    byte_buffer text = {0};
    workflow flow = {0};
    bool ok = file_read(from, WORKFLOW_MAX_BYTES, &text, error) &&
              workflow_from_text(text.data, text.size, origin, &flow, error) &&
              (path_has_extension(to, ".xml") ? write_oozie(&flow, to, overwrite, notes, error)
                                              : write_json(&flow, to, overwrite, error));
    if (ok && flow.warning)
        complain(flow.warning);
    workflow_free(&flow);
    buffer_free(&text);
    return ok;
}

static int run(const arguments *given) {
    lpcp_error error;
    cJSON *notes = cJSON_CreateArray();
    bool ok =
        (notes || fail_memory(&error)) && convert(given->operands[0], flag_value(given, "output"),
                                                  flag_value(given, "overwrite"), notes, &error);
    if (ok)
        print_notes(notes);
    cJSON_Delete(notes);
    return ok ? EXIT_DONE : report_failure(&error);
}

const command FLOW_CONVERT_COMMAND = {
    .name = "convert",
    .operands = "IN",
    .summary = "Convert a workflow to or from Oozie's XML",
    .least_operands = 1,
    .most_operands = 1,
    .flags = FLAGS,
    .run = run,
};
