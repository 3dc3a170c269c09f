/* A workflow in any format. One that is accepted must be in order, and come back the same from
 * JSON. Its export to Oozie, unless that is refused, must read too. */
#include "base/json.h"
#include "fuzz/fuzz.h"
#include "workflow/formats/java_properties.h"
#include "workflow/oozie/oozie.h"

#include <stdlib.h>
#include <string.h>

static bool read_text(const char *text, size_t size, workflow *flow, lpcp_error *error) {
    cJSON *notes = cJSON_CreateArray();
    bool ok = workflow_from_text(text, size, (workflow_origin){.source = "w", .notes = notes}, flow,
                                 error);
    cJSON_Delete(notes);
    return ok;
}

static void expect_in_order(const workflow *flow) {
    bool *placed = calloc((size_t)flow->task_count + 1, sizeof *placed);
    EXPECT(placed);
    for (int at = 0; at < flow->task_count; at++) {
        const workflow_task *task = &flow->tasks[flow->order[at]];
        for (int edge = 0; edge < task->after_count; edge++)
            EXPECT(placed[task->after[edge].task]);
        EXPECT(!placed[flow->order[at]]);
        placed[flow->order[at]] = true;
    }
    free(placed);
}

static char *as_json(const workflow *flow) {
    cJSON *document = workflow_to_json(flow);
    char *text = json_print(document, false);
    cJSON_Delete(document);
    EXPECT(text);
    return text;
}

static void expect_survives_json(const workflow *flow) {
    char *text = as_json(flow);
    workflow again;
    lpcp_error error;
    EXPECT_OK(read_text(text, strlen(text), &again, &error), &error);
    char *text_again = as_json(&again);
    EXPECT(strcmp(text, text_again) == 0);
    workflow_free(&again);
    free(text_again);
    free(text);
}

static void expect_export_reads(const workflow *flow) {
    byte_buffer xml = {0}, properties = {0};
    cJSON *notes = cJSON_CreateArray();
    lpcp_error error = {0};
    if (fuzz_verdict(oozie_export(flow, &xml, &properties, notes, &error), &error)) {
        workflow again;
        EXPECT_OK(read_text(fuzz_terminate(&xml), xml.size, &again, &error), &error);
        EXPECT_OK(
            java_properties_read(fuzz_terminate(&properties), &again.pool, &(text_map){0}, &error),
            &error);
        workflow_free(&again);
    }
    cJSON_Delete(notes);
    buffer_free(&xml);
    buffer_free(&properties);
}

static bool run(const char *bytes, size_t size) {
    workflow flow;
    lpcp_error error = {0};
    bool ok = read_text(bytes, size, &flow, &error);
    if (ok) {
        expect_in_order(&flow);
        expect_survives_json(&flow);
        expect_export_reads(&flow);
    }
    workflow_free(&flow);
    return fuzz_verdict(ok, &error);
}

static void list_seeds(seed_taker *take) {
    fuzz_take_files(
        "{inputs/{log-analysis,mosaic,nightly},examples/{task-types/*,*/workflow}}.json", take);
    fuzz_take_files("tests/fuzz/seeds/workflow-*", take);
}

const fuzz_target WORKFLOW_TARGET = {"workflow", run, list_seeds};
