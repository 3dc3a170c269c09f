/* Reading results: the HDF5 file, with the journal of an unfinished run laid over it. */
#ifndef LPCP_RESULTS_READER_H
#define LPCP_RESULTS_READER_H

#include "results/record.h"

/* A table, without table.h and so without HDF5's headers. */
typedef struct results_table results_reader;

/* A snapshot. It takes no lock and changes nothing beside `path`, so a run may be in progress. */
results_reader *reader_open(const char *path, lpcp_error *error);
void reader_close(results_reader *reader);

const results_layout *reader_layout(const results_reader *reader);

/* Whether no row is pending. */
bool reader_is_complete(const results_reader *reader);

/* A list of what store_describe_run was told, one entry for each run that added results,
 * with the member "run_id" added. */
const cJSON *reader_runs(const results_reader *reader);

/* Reasons for rows that stand as failed, the first 1,000 of them: a list of {"sweep", "key",
 * "replicate", "label" (null for the case itself), "message", "point" (its position)}. */
const cJSON *reader_failures(const results_reader *reader);

/* One column of the span's rows, which may run on into later points of the same sweep. */
bool reader_column(results_reader *reader, row_span span, int column, double *values,
                   lpcp_error *error);

#endif
