/* A job file. What is accepted must open as a study, and as the layout of its results. */
#include "fuzz/fuzz.h"
#include "results/layout.h"
#include "study/study.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define INPUTS "../inputs/"

static void make_folders(void) {
    if (mkdir(fuzz_scratch_path("jobs"), 0777) != 0)
        return;
    char *inputs = realpath("inputs", NULL);
    EXPECT(inputs && symlink(inputs, fuzz_scratch_path("inputs")) == 0);
    free(inputs);
}

/* A job reads the files that it names, so it is left no way to name any but the examples. */
static void confine(char *text, size_t size) {
    for (size_t at = 0; at < size; at++)
        if (strncmp(text + at, INPUTS, strlen(INPUTS)) == 0)
            at += strlen(INPUTS) - 1;
        else if (text[at] == '/' || text[at] == '\\')
            text[at] = '_';
}

static void expect_opens(cJSON *manifest) {
    study plan;
    results_layout layout;
    lpcp_error error;
    EXPECT_OK(study_open(&plan, manifest, &error), &error);
    study_free(&plan);
    EXPECT_OK(layout_open(&layout, manifest, &error), &error);
    layout_free(&layout);
}

static bool run(const char *bytes, size_t size) {
    byte_buffer text = {0};
    lpcp_error error = {0};
    EXPECT(buffer_append(&text, bytes, size + 1, &error));
    confine(text.data, size);
    make_folders();
    const char *path = fuzz_scratch_path("jobs/job.json");
    fuzz_write(path, text.data, size);
    buffer_free(&text);
    cJSON *manifest = job_read(path, (job_overrides){.shards = 1}, &error);
    if (manifest)
        expect_opens(manifest);
    return fuzz_verdict(manifest != NULL, &error);
}

static void list_seeds(seed_taker *take) {
    fuzz_take_files("{jobs/*.json,tests/fuzz/seeds/{job-*,journal-matrices}.json}", take);
}

const fuzz_target JOB_TARGET = {"job", run, list_seeds};
