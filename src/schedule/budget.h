/* How long a search may run: in units of work, which repeat, or else by the clock. */
#ifndef LPCP_SCHEDULE_BUDGET_H
#define LPCP_SCHEDULE_BUDGET_H

#include "base/clock.h"
#include "schedule/algorithm.h"

/* A search's options. */
enum { BUDGET_EFFORT, BUDGET_TIME_LIMIT, BUDGET_SEED };

#define MOST_EFFORT 1e12

#define BUDGET_OPTIONS(usual_effort)                                                            \
    [BUDGET_EFFORT] = {"effort",     PARAMETER_REAL,                                            \
                       usual_effort, 0,                                                         \
                       MOST_EFFORT,  "the search's budget of work; 1000 is about a second",     \
                       NULL},                                                                   \
    [BUDGET_TIME_LIMIT] =                                                                       \
        {"time_limit",                                                                          \
         PARAMETER_REAL,                                                                        \
         0,                                                                                     \
         0,                                                                                     \
         1e9,                                                                                   \
         "seconds to search, in place of the effort; not repeatable; 0 is no limit",            \
         NULL},                                                                                 \
    [BUDGET_SEED] = {"seed", PARAMETER_WHOLE, 0, 0, 1e15, "varies the search's random choices", \
                     NULL}

/* A unit of work is about that of reading one edge in a search. */
#define WORK_PER_EFFORT 250e3

typedef struct {
    double spent, most;
    double deadline; /* on clock_seconds, or infinite */
} work_budget;

/* `used` is the time that already counts against the limit. */
static inline work_budget budget_open(const double *options, double used) {
    double seconds = options[BUDGET_TIME_LIMIT];
    return seconds > 0 ? (work_budget){0, INFINITY, clock_seconds() + seconds - used}
                       : (work_budget){0, options[BUDGET_EFFORT] * WORK_PER_EFFORT, INFINITY};
}

static inline random_stream budget_stream(const double *options, random_address address) {
    address.seed ^= (uint64_t)options[BUDGET_SEED] * 0x9E3779B97F4A7C15;
    return random_open(address);
}

static inline bool budget_is_spent(const work_budget *budget) {
    return budget->spent >= budget->most ||
           (isfinite(budget->deadline) && clock_seconds() >= budget->deadline);
}

#endif
