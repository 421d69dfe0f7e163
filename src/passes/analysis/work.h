/* Finds how much work a cell does, as a formula in the params, so that each launch can know its own cost.
 *
 *   for (let i = 0; i < n; i++) sum += a[i];     costs about 9 * (n + 1), whatever range `n` was compiled for
 *
 * A loop is regular if the params alone bound its trips. Any other has only the bound of range analysis,
 * which may be billions. A GPU meters such a function: each trip is charged its cost, and a cell that
 * overspends is stopped. All costs are in the units of cost.h. */
#ifndef WEFT_PASSES_ANALYSIS_WORK_H
#define WEFT_PASSES_ANALYSIS_WORK_H

#include "passes/analysis/ranges.h"

/* One operation in the computing of a loop's trips. Its operands are the indices of earlier terms. */
typedef struct weft_work_term {
    weft_op op;
    uint32_t operands[2]; /* For a PARAM, the first is the param's index. */
    double constant;
} weft_work_term;

typedef struct weft_loop_work {
    double trip_cost;   /* without the loops inside it */
    double most_trips;  /* for any params */
    uint32_t trips;     /* 1 plus the index of the term that bounds its repeats, or 0 if it is not regular */
    uint32_t end;       /* the index of the next loop that is not inside it */
    bool may_end_early; /* whether it has an exit besides the one that bounds it */
} weft_loop_work;

typedef struct weft_work_formula {
    double cost;                       /* of what is in no loop */
    WEFT_VECTOR(weft_loop_work) loops; /* in the order of the text */
    WEFT_VECTOR(weft_work_term) terms;
    bool is_guess;       /* whether the data may make a cell's work far from the likely one */
    bool needs_metering; /* whether a loop that is not regular may make a cell long */
} weft_work_formula;

typedef struct weft_cell_work {
    double likely, most;
} weft_cell_work;

/* `ranges` may be NULL for a function with no loop. */
weft_work_formula weft_find_work_formula(weft_job *job, const weft_func *fn, const weft_ranges *ranges);
weft_work_formula weft_copy_work_formula(weft_job *job, weft_work_formula formula);

weft_cell_work weft_evaluate_work(const weft_work_formula *formula, const double *params);

/* Returns the bound on the repeats of the formula's loop with this index, or INFINITY if it is not regular.
 * If `params` is NULL, a bound that depends on one is NaN. */
double weft_evaluate_repeats(const weft_work_formula *formula, uint32_t index, const double *params);

/* Returns what a meter charges for a trip of the loop, or 0 if the loop is so brief that the loop around it
 * is charged in its place. */
uint32_t weft_trip_charge(const weft_inst *loop, const weft_ranges *ranges);

#endif
