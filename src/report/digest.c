#include "report/digest.h"

#include "base/text.h"
#include "report/naming.h"
#include "report/phrases.h"
#include "report/rows.h"
#include "report/terms.h"
#include "report/text_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 16384, MOST_POINTS_SHOWN = 200 };

typedef struct {
    int64_t count;
    double sum, worst;
} ratio_sum;

typedef struct {
    ratio_sum to_bound, to_greedy;
    tally makespans;
    int64_t failed;
} algorithm_sums;

typedef struct {
    results_reader *reader;
    const results_layout *layout;
    study_terms terms;
    int greedy; /* its group, or 0 */
    algorithm_sums sums[1 + RESULTS_MAX_ALGORITHMS];
    double bounds[WINDOW], greedy_makespans[WINDOW], values[WINDOW];
    double jobs, machines; /* of the point's file; NaN if it has none, or none was read */
    bool failed[WINDOW], pending[WINDOW], fell_back[WINDOW];
} digest;

static void add_ratios(ratio_sum *sum, const double *above, const double *below, int64_t count) {
    for (int64_t row = 0; row < count; row++) {
        double ratio = ratio_of(above[row], below[row]);
        if (isnan(ratio))
            continue;
        sum->count++;
        sum->sum += ratio;
        sum->worst = ratio > sum->worst ? ratio : sum->worst;
    }
}

static bool add_group(digest *state, row_span span, lpcp_error *error) {
    algorithm_sums *sums = &state->sums[span.group];
    bool is_case = span.group == GROUP_CASE;
    if (!rows_read(state->reader, span, "status", state->values, error))
        return false;
    for (int64_t row = 0; row < span.count; row++) {
        bool failed = state->values[row] > ROW_PENDING;
        state->failed[row] |= failed;
        state->pending[row] |= state->values[row] == ROW_PENDING;
        sums->failed += failed;
    }
    if (!rows_read(state->reader, span, is_case ? "bound_fallbacks" : "fallbacks", state->values,
                   error))
        return false;
    for (int64_t row = 0; row < span.count; row++)
        state->fell_back[row] |= state->values[row] > 0;
    if (is_case)
        return rows_read(state->reader, span, "lower_bound", state->bounds, error);
    if (!rows_read(state->reader, span, "makespan", state->values, error))
        return false;
    for (int64_t row = 0; state->terms.unit[0] && row < span.count; row++)
        if (isfinite(state->values[row] + state->bounds[row]))
            tally_add(&sums->makespans, state->values[row]);
    add_ratios(&sums->to_bound, state->values, state->bounds, span.count);
    if (state->greedy && span.group != state->greedy)
        add_ratios(&sums->to_greedy, state->values, state->greedy_makespans, span.count);
    return true;
}

static bool add_window(digest *state, row_span span, digest_totals *totals, lpcp_error *error) {
    memset(state->failed, 0, (size_t)span.count);
    memset(state->pending, 0, (size_t)span.count);
    memset(state->fell_back, 0, (size_t)span.count);
    span.group = state->greedy;
    if (state->greedy &&
        !rows_read(state->reader, span, "makespan", state->greedy_makespans, error))
        return false;
    for (span.group = 0; span.group <= state->layout->algorithm_count; span.group++)
        if (!add_group(state, span, error))
            return false;
    totals->cases += span.count;
    for (int64_t row = 0; row < span.count; row++) {
        totals->failed += state->failed[row];
        totals->pending += state->pending[row];
        totals->fell_back += state->fell_back[row];
    }
    return true;
}

static bool read_file_size(digest *state, int point, lpcp_error *error) {
    const layout_point *at = &state->layout->points[point];
    row_span first = {point, GROUP_CASE, 0, 1};
    state->jobs = state->machines = NAN;
    return at->rows == 0 || !json_get(at->parameters, "file") ||
           (rows_read(state->reader, first, "jobs", &state->jobs, error) &&
            rows_read(state->reader, first, "machines", &state->machines, error));
}

static bool add_point(digest *state, int point, digest_totals *totals, lpcp_error *error) {
    memset(state->sums, 0, sizeof state->sums);
    int64_t rows = state->layout->points[point].rows;
    for (int64_t first = 0; first < rows; first += WINDOW) {
        row_span span = {point, GROUP_CASE, first, rows - first < WINDOW ? rows - first : WINDOW};
        if (!add_window(state, span, totals, error))
            return false;
    }
    return true;
}

static void ratio_cell(text_table *table, int64_t count, double ratio) {
    if (count > 0)
        text_table_add(table, "%.4f", ratio);
    else
        text_table_add(table, "-");
}

static void add_lines(const digest *state, int point, text_table *table) {
    const results_layout *layout = state->layout;
    const layout_point *at = &layout->points[point];
    for (int index = 0; index < layout->algorithm_count; index++) {
        const algorithm_sums *sums = &state->sums[1 + index];
        text_table_add(table, "%s", index ? "" : layout->sweeps[at->sweep].name);
        if (index == 0 && state->jobs > 0)
            text_table_add(table, "%s (jobs=%.0f machines=%.0f)",
                           point_title_of(layout, point).text, state->jobs, state->machines);
        else
            text_table_add(table, "%s", index ? "" : point_title_of(layout, point).text);
        text_table_add(table, "%s", layout->algorithms[index].label);
        text_table_add(table, "%s", number_grouped(sums->to_bound.count).text);
        if (state->terms.unit[0])
            text_table_add(table, "%s", phrase_number(tally_mean(&sums->makespans)).text);
        ratio_cell(table, sums->to_bound.count, sums->to_bound.sum / (double)sums->to_bound.count);
        ratio_cell(table, sums->to_bound.count, sums->to_bound.worst);
        ratio_cell(table, sums->to_greedy.count,
                   sums->to_greedy.sum / (double)sums->to_greedy.count);
        if (sums->failed > 0 || state->sums[GROUP_CASE].failed > 0)
            text_table_add(table, "%s failed",
                           number_grouped(at->rows - sums->to_bound.count).text);
        else
            text_table_add(table, "%s", "");
    }
}

/* The makespans themselves are shown where they have a unit. */
static text_table start_table(const study_terms *terms) {
    text_table table = {.alignment = terms->unit[0] ? "lllrrrrrl" : "lllrrrrl"};
    text_table_add_each(&table, "sweep", "point", "algorithm", "cases");
    if (terms->unit[0])
        text_table_add(&table, "%s%s", terms->measure, terms->unit);
    text_table_add(&table, "mean / %s", terms->short_bound);
    text_table_add(&table, "worst / %s", terms->short_bound);
    text_table_add_each(&table, "mean / Greedy", "");
    return table;
}

bool digest_write(results_reader *reader, FILE *stream, digest_totals *totals, lpcp_error *error) {
    digest *state = calloc(1, sizeof *state);
    if (!state)
        return fail_memory(error);
    const results_layout *layout = state->layout = reader_layout(reader);
    state->reader = reader;
    state->greedy = group_of_algorithm(layout, "greedy");
    *totals = (digest_totals){0};
    study_terms terms = state->terms = terms_of(layout);
    text_table table = start_table(&terms);
    bool ok = true;
    int listed = 0;
    for (int point = 0; ok && point < layout->point_count; point++) {
        ok = add_point(state, point, totals, error) &&
             (listed >= MOST_POINTS_SHOWN || read_file_size(state, point, error));
        if (ok && layout->points[point].rows > 0 && listed++ < MOST_POINTS_SHOWN)
            add_lines(state, point, &table);
    }
    free(state);
    if (!text_table_write(&table, stream, error) || !ok)
        return false;
    if (listed > MOST_POINTS_SHOWN)
        fprintf(stream, "... and %s more points\n",
                number_grouped(listed - MOST_POINTS_SHOWN).text);
    fprintf(stream, "\ncases: %s   failed: %s", number_grouped(totals->cases).text,
            number_grouped(totals->failed).text);
    if (terms.has_engines)
        fprintf(stream, "   fell back to GLPK: %s", number_grouped(totals->fell_back).text);
    if (totals->pending > 0)
        fprintf(stream, "   pending: %s", number_grouped(totals->pending).text);
    fputc('\n', stream);
    return true;
}
