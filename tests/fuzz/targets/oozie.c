/* The workflow target, started from Oozie's XML: that reader is large enough for a corpus of its
 * own. */
#include "workflow/oozie/oozie.h"

#include "fuzz/fuzz.h"

static seed_taker *take_export;

static bool run(const char *bytes, size_t size) {
    return is_xml(bytes, size) && WORKFLOW_TARGET.run(bytes, size);
}

static void export_seed(const char *bytes, size_t size) {
    byte_buffer xml = {0}, properties = {0};
    cJSON *notes = cJSON_CreateArray();
    workflow flow;
    lpcp_error error;
    EXPECT(workflow_from_text(bytes, size, (workflow_origin){.source = "w"}, &flow, &error));
    if (oozie_export(&flow, &xml, &properties, notes, &error))
        take_export(fuzz_terminate(&xml), xml.size);
    workflow_free(&flow);
    cJSON_Delete(notes);
    buffer_free(&xml);
    buffer_free(&properties);
}

static void list_seeds(seed_taker *take) {
    take_export = take;
    WORKFLOW_TARGET.list_seeds(export_seed);
    fuzz_take_files("tests/fuzz/seeds/oozie-*", take);
}

const fuzz_target OOZIE_TARGET = {"oozie", run, list_seeds};
