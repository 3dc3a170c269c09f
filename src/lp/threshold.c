#include "lp/threshold.h"

#include "base/sort.h"
#include "lp/certificate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_CUTOFF (-1.0)
#define UNMEASURED (-1.0)

enum { HOPEFUL_PROBES = 2 };

/* Made on first use; NULL if memory runs out. */
static void *search_workspace(threshold_search *search, engine_id engine, lpcp_error *error) {
    if (!search->workspaces[engine])
        search->workspaces[engine] = ENGINES[engine]->create(&search->settings);
    if (!search->workspaces[engine])
        error_set(error, LPCP_NO_MEMORY, "out of memory");
    return search->workspaces[engine];
}

void search_free(threshold_search *search) {
    for (int engine = 0; engine < ENGINE_COUNT; engine++)
        if (search->workspaces[engine])
            ENGINES[engine]->destroy(search->workspaces[engine]);
    relaxation_free(&search->first);
    relaxation_free(&search->enough);
    relaxation_free(&search->too_low);
    relaxation_free(&search->scratch);
    free(search->candidates);
    *search = (threshold_search){0};
}

void search_start(threshold_search *search, const lpcp_matrix *matrix) {
    search->matrix = matrix;
    search->known = (bracket){0, INFINITY};
    search->settled = search->can_start_warm = false;
    search->effort = (search_effort){0};
    search->first.cutoff = search->enough.cutoff = search->too_low.cutoff = NO_CUTOFF;
    search->shortest.largest = UNMEASURED;
}

static bool relax_with(threshold_search *search, engine_id engine, bool warm, relaxation *solution,
                       lpcp_error *error) {
    void *workspace = search_workspace(search, engine, error);
    solution->engine = engine;
    return workspace && ENGINES[engine]->relax(workspace, search->matrix, warm, solution, error);
}

static bool relax(threshold_search *search, double cutoff, bool warm, relaxation *solution,
                  lpcp_error *error) {
    if (!relaxation_reserve(solution, search->matrix, error))
        return false;
    solution->cutoff = cutoff;
    search->effort.probes++;
    if (relax_with(search, search->engine, warm, solution, error)) {
        search->can_start_warm = ENGINES[search->engine]->starts_warm;
        return true;
    }
    if (search->engine == ENGINE_GLPK || error->code == LPCP_NO_MEMORY)
        return false;
    search->effort.fallbacks++;
    return relax_with(search, ENGINE_GLPK, false, solution, error);
}

static bool measure_jobs(threshold_search *search, lpcp_error *error) {
    if (search->shortest.largest != UNMEASURED)
        return true;
    if (!relaxation_reserve(&search->scratch, search->matrix, error))
        return false;
    for (int machine = 0; machine < search->matrix->stride; machine++)
        search->scratch.prices[machine] = 1;
    search->shortest =
        total_offers(search->settings.kernels, search->matrix, search->scratch.prices, INFINITY);
    return true;
}

static bool solve_first(threshold_search *search, lpcp_error *error) {
    void *workspace = search_workspace(search, search->engine, error);
    double cutoff;
    return workspace && measure_jobs(search, error) &&
           ENGINES[search->engine]->begin(workspace, search->matrix, search->shortest, &cutoff,
                                          error) &&
           relax(search, cutoff, false, &search->first, error);
}

/* A search that was begun on another rank lacks what the first probe leaves behind. */
static bool catch_up(threshold_search *search, lpcp_error *error) {
    if (ENGINES[search->engine]->builds_on_first && search->first.cutoff == NO_CUTOFF)
        return solve_first(search, error);
    return measure_jobs(search, error);
}

void bracket_narrow(bracket *known, bracket learnt) {
    known->low = greater(known->low, learnt.low);
    known->high = lesser(known->high, learnt.high);
}

/* f never rises with t, so one value of f speaks for many targets. */
static bracket verdict(const relaxation *probe) {
    double value = probe->value * (1 - SAME_VALUE);
    if (value <= probe->reach)
        return (bracket){value, greater(value, probe->longest)};
    return (bracket){nextafter(probe->cutoff, INFINITY), value};
}

bool search_probe(threshold_search *search, double target, lpcp_error *error) {
    bool warm = search->can_start_warm;
    if (!catch_up(search, error) || !relax(search, target, warm, &search->scratch, error))
        return false;
    bracket learnt = verdict(&search->scratch);
    bracket_narrow(&search->known, learnt);
    if (!warm) {
        relaxation *slot = learnt.low > target ? &search->too_low : &search->enough, old = *slot;
        *slot = search->scratch;
        search->scratch = old;
    }
    return true;
}

/* Whole numbers are common, and 99.99999999999999 would be a poor way to print one. */
static double without_noise(double value) {
    double whole = nearbyint(value);
    return fabs(value - whole) <= 1e-14 * value ? whole : value;
}

static bool settle(threshold_search *search, double value, const relaxation *proof,
                   const relaxation *point, lpcp_error *error) {
    search->answer = (threshold){
        .value = value,
        .prices = proof->prices,
        .point = point,
        .engine = proof->engine == ENGINE_GLPK ? ENGINE_GLPK : point->engine,
    };
    if (point->longest > value || point->value > value * (1 + CHECK_TOLERANCE / 2))
        return fail(error, LPCP_REJECTED, "the LP's point does not fit within T* = %.12g", value);
    /* Settling the relaxation has often been that very check. */
    bool proved = value <= proof->reach && proof->value >= value * (1 - CHECK_TOLERANCE);
    search->settled = proved || certificate_check(search->settings.kernels, search->matrix,
                                                  proof->prices, value, error);
    return search->settled;
}

/* A point that fits within its own value has found T*, if the edges that were left out below that
 * value do not spoil its certificate. */
static bool try_to_settle(threshold_search *search, lpcp_error *error) {
    const relaxation *first = &search->first;
    double floor = search->shortest.largest;
    if (first->longest == floor && first->value * (1 - SAME_VALUE) <= floor)
        return settle(search, floor, first, first, error);
    if (first->value < first->longest * (1 - SAME_VALUE))
        return true;
    double value = greater(without_noise(first->value), first->longest);
    return value > first->reach || settle(search, value, first, first, error);
}

bool search_first_probe(threshold_search *search, lpcp_error *error) {
    if (!solve_first(search, error) || !try_to_settle(search, error))
        return false;
    search->known.low = search->shortest.largest;
    bracket_narrow(&search->known, verdict(&search->first));
    return true;
}

static void keep_distinct_candidates(threshold_search *search) {
    size_t kept = 0;
    sort_rising(search->candidates, search->candidate_count);
    for (size_t index = 0; index < search->candidate_count; index++)
        if (kept == 0 || search->candidates[index] != search->candidates[kept - 1])
            search->candidates[kept++] = search->candidates[index];
    search->candidate_count = kept;
}

bool search_list_candidates(threshold_search *search, lpcp_error *error) {
    const lpcp_matrix *matrix = search->matrix;
    bracket known = search->known;
    search->candidate_count = 0;
    for (int job = 0; job < matrix->jobs; job++) {
        size_t count = search->candidate_count;
        if (!array_reserve(&search->candidates, &search->candidate_capacity,
                           count + matrix->machines, sizeof(double), error))
            return false;
        const double *times = matrix_row(matrix, job);
        for (int machine = 0; machine < matrix->machines; machine++) {
            search->candidates[count] = times[machine];
            count += (times[machine] >= known.low) & (times[machine] < known.high);
        }
        search->candidate_count = count;
    }
    keep_distinct_candidates(search);
    return true;
}

void candidates_narrow(const double *candidates, bracket known, size_t *first, size_t *end) {
    while (*first < *end && candidates[*first] < known.low)
        ++*first;
    while (*first < *end && candidates[*end - 1] >= known.high)
        --*end;
}

/* T* tends to lie near the last LP's value, which is the end of the bracket that it moved. So that
 * end is tried, a few times, before the middle. */
static bool bisect(threshold_search *search, lpcp_error *error) {
    if (!search_list_candidates(search, error))
        return false;
    size_t first = 0, end = search->candidate_count;
    bool too_low = search->first.value > search->first.cutoff;
    for (int probes = 0; first < end; probes++) {
        size_t next = probes >= HOPEFUL_PROBES ? first + (end - first) / 2
                      : too_low                ? end - 1
                                               : first;
        double target = search->candidates[next];
        if (!search_probe(search, target, error))
            return false;
        too_low = search->known.low > target;
        candidates_narrow(search->candidates, search->known, &first, &end);
    }
    return true;
}

/* The matrix's values on either side of `boundary`. */
static bracket values_around(const lpcp_matrix *matrix, double boundary) {
    bracket values = {-INFINITY, INFINITY};
    size_t cells = (size_t)matrix->jobs * matrix->stride;
    for (size_t cell = 0; cell < cells; cell++) {
        double time = matrix->times[cell];
        if (time < boundary && time > values.low)
            values.low = time;
        if (time < values.high && time >= boundary)
            values.high = time;
    }
    return values;
}

static bool solve_cold(threshold_search *search, double cutoff, relaxation *slot,
                       lpcp_error *error) {
    return slot->cutoff == cutoff || relax(search, cutoff, false, slot, error);
}

bool search_finish(threshold_search *search, lpcp_error *error) {
    if (search->settled)
        return true;
    if (!catch_up(search, error) || !bisect(search, error))
        return false;
    bracket values = values_around(search->matrix, search->known.low);
    relaxation *below = &search->too_low, *above = &search->enough;
    bool at_floor = values.low < search->shortest.largest;
    if (!at_floor) {
        if (!solve_cold(search, values.low, below, error))
            return false;
        if (below->value < values.high * (1 - SAME_VALUE))
            return settle(search, greater(without_noise(below->value), values.low), below, below,
                          error);
    }
    return solve_cold(search, values.high, above, error) &&
           settle(search, values.high, at_floor ? above : below, above, error);
}
