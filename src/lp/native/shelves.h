/* The leaves, on shelves of bounded size that each belong to one machine.
 *
 * A leaf at home on i ties with k when y[i] / y[k] reaches p[k] / p[i], which no price changes. So
 * each shelf keeps the least of those ratios for every k, and a step reads shelves, not jobs. A
 * leaf that goes leaves its ratios behind: they are lower bounds, to be put right when met. */
#ifndef LPCP_LP_NATIVE_SHELVES_H
#define LPCP_LP_NATIVE_SHELVES_H

#include "lp/engine.h"
#include "lp/native/columns.h"

enum { NONE = -1 };

typedef struct {
    weighted_row *leaves; /* a job's times, weighted by 1 / its time at home */
    double *ratios;
    column_list reached; /* where a ratio is finite */
    int count, machine;
    int next; /* the machine's next shelf, which is full; or the next free one */
} shelf;

typedef struct {
    const kernel_set *kernels;
    const lpcp_matrix *matrix;
    double cutoff;

    shelf *all;
    int *first; /* by machine: its one shelf that may have room, or NONE */
    int size, capacity, used, free;
    weighted_row *leaf_memory;
    double *ratio_memory;
    column_value *column_memory;
} shelving;

/* Needs the first two members. */
void shelves_lay_out(shelving *shelves, arena *space);

/* Stocking shelves a range of jobs at their homes, and adds their times to `loads`. It leaves out
 * a TIED_JOB, and those that take no time and so never move. The ratios are whole once it ends. */
void shelves_clear(shelving *shelves);
void shelves_stock(shelving *shelves, const int *homes, int first, int end, double *loads);
void shelves_end_stocking(shelving *shelves);

void shelves_add(shelving *shelves, const double *times, int machine);

/* Another leaf of the machine takes the place, and may lower the shelf's ratios. Returns the shelf
 * that was emptied and freed, or NULL. */
const shelf *shelves_remove(shelving *shelves, shelf *from, int place);

static inline shelf *shelf_of_ratios(const shelving *shelves, const double *ratios) {
    return &shelves->all[(unsigned)(ratios - shelves->ratio_memory) /
                         (unsigned)shelves->matrix->stride];
}

#endif
