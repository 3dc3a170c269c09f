/* The table that ends a run: one quick pass over the results. */
#ifndef LPCP_REPORT_DIGEST_H
#define LPCP_REPORT_DIGEST_H

#include "results/reader.h"

#include <stdio.h>

typedef struct {
    int64_t cases;
    int64_t failed;    /* cases in which the bound or any algorithm failed */
    int64_t pending;   /* cases in which one of them has yet to be computed */
    int64_t fell_back; /* cases in which a native answer went to GLPK */
} digest_totals;

/* Writes, for each point and algorithm, the mean and worst ratio to the bound and the mean ratio
 * to Greedy on the same cases; then the totals. */
bool digest_write(results_reader *reader, FILE *stream, digest_totals *totals, lpcp_error *error);

#endif
