/* One matrix's answer: a checked schedule beside its certified bound. */
#ifndef LPCP_SCHEDULE_SOLUTION_H
#define LPCP_SCHEDULE_SOLUTION_H

#include "schedule/solver.h"

/* The arrays belong to the solver. */
typedef struct {
    const lpcp_matrix *matrix;
    algorithm_choice choice;
    engine_id engine; /* the one that answered */
    double makespan, lower_bound;
    double best_bound; /* T*, or more if the algorithm proved more */
    bool optimal;
    const int *assignment; /* NULL if the target cannot be met */
    const double *loads, *prices;
    double target; /* NaN if there is none */
    double seconds;
    search_effort effort;
} matrix_solution;

/* Solves the solver's matrix. Given a target below T*, the answer is the certificate alone. */
bool solution_find(matrix_solver *solver, const algorithm_choice *choice, double target,
                   matrix_solution *solution, lpcp_error *error);

/* Checks and takes another assignment, which has been put in the solver's. */
bool solution_recheck(matrix_solver *solver, matrix_solution *solution, lpcp_error *error);

cJSON *solution_to_json(const matrix_solution *solution);

/* What solution_verify found to be true; NaN for what the document does not claim. */
typedef struct {
    double makespan, lower_bound;
    bool optimal;
    bool rests_on_search; /* it claims more than the prices prove, and that is not checked */
} verified_claims;

/* Tests every claim in a document like solution_to_json's, solving nothing. A false claim is
 * LPCP_REJECTED, and a malformed document LPCP_BAD_INPUT. */
bool solution_verify(const lpcp_matrix *matrix, const cJSON *document, verified_claims *claims,
                     lpcp_error *error);

#endif
