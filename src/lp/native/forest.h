/* The native engine's basis: a forest of tight edges. docs/method.md has the mathematics.
 *
 * Each job hangs from a machine, its home, where its offer y p is least. Each machine but a root
 * hangs from a job, its link, which is tight there as well. A job that links machines is split,
 * and the others are leaves. A tree is a level, infinitely dearer than the levels after it: its
 * jobs have no edge to their machines, but for jobs whose money is negligible. */
#ifndef LPCP_LP_NATIVE_FOREST_H
#define LPCP_LP_NATIVE_FOREST_H

#include "lp/native/shelves.h"

/* A price below this share of its level's dearest adds nothing to g that a double can hold. */
#define NEGLIGIBLE_PRICE 1e-60

typedef enum { SIDE_APART, SIDE_RAISED, SIDE_STILL } machine_side;

typedef struct {
    int link; /* a position among the split jobs, or NONE */
    int level;
    machine_side side;

    /* From forest_measure. */
    int parent, unmeasured_children;
    double subtree_price, subtree_money;
    double inflow; /* the money that its link sends to it */
} machine_node;

typedef struct {
    const double *times;
    int home;
    column_list edges;
    int links; /* the machines that hang from it */

    /* From forest_measure. */
    double money, drawn; /* its offer at home, and what flows to those machines */
    double scale;        /* the size of the sums behind `drawn` */
} split_job;

typedef struct {
    const kernel_set *kernels;
    const lpcp_matrix *matrix;
    double cutoff;

    double *prices, *leaf_loads; /* by machine, padded */
    machine_node *machines;
    int *homes; /* by job; true of leaves only */
    shelving shelves;
    split_job *splits;
    int split_count;
    column_value *column_memory;

    int level_count;
    int negligible;      /* a machine whose price the last step left so, or NONE */
    double *level_loads; /* g, the load of every machine in a level; from forest_measure */
    int *bottom_up;      /* the machines, each before its parent; from forest_measure */
} price_forest;

static inline int forest_job_of(const price_forest *forest, const double *times) {
    return (int)((unsigned)(times - forest->matrix->times) / (unsigned)forest->matrix->stride);
}

/* Needs the first two members. */
void forest_lay_out(price_forest *forest, arena *space);

/* Hangs every job from its cheapest machine at the present prices, and links nothing. */
void forest_plant(price_forest *forest, double expected_load);

void forest_make_root(price_forest *forest, int machine);

/* For a job that is on no shelf. */
void forest_hang_leaf(price_forest *forest, const double *times, int home);

/* Makes such a job a split one, with no link as yet. Returns its position. */
int forest_split(price_forest *forest, const double *times, int home);

/* Adds the edge from a split job to a machine of another tree. */
void forest_join(price_forest *forest, int split, int machine);

/* Removes an edge of a split job, and marks the machine's side as raised, the job's as still and
 * other levels as apart. The forest must be as it was last measured. */
void forest_cut(price_forest *forest, int split, int machine);

/* Works out each level's load and the flow on each edge. */
void forest_measure(price_forest *forest);

#endif
