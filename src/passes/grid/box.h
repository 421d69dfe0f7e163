/* Finds a box of cells in which some assumptions about integers hold, by interval arithmetic on the params of
 * one run. It needs nothing of the function that they were taken from. */
#ifndef WEFT_PASSES_GRID_BOX_H
#define WEFT_PASSES_GRID_BOX_H

#include "ir/interface.h"
#include "ir/ops.h"

enum { WEFT_MAX_TERMS = 512 };

typedef struct weft_interval {
    int64_t low, high;
} weft_interval;

/* Bounds an i32 from earlier terms. Its op is CONST for any value within `bounds`, PARAM or THREAD with
 * `left` for the index, CARRIED for a counter from `left` to `right`, or one that computes. */
typedef struct weft_term {
    weft_op op;
    uint32_t left, right;
    weft_interval bounds;
} weft_term;

/* That the term `low`, plus `gap`, is at most the term `high`. */
typedef struct weft_order_of_terms {
    uint32_t low, high;
    int32_t gap;
} weft_order_of_terms;

typedef struct weft_assumptions {
    weft_term *terms;
    weft_order_of_terms *orders;
    uint32_t term_count, order_count;
} weft_assumptions;

/* The first and last cell along each axis. */
typedef struct weft_box {
    weft_interval axes[WEFT_AXIS_COUNT];
} weft_box;

/* All but a quarter at each end of each axis. */
weft_box weft_middle_box(const double *sizes);

/* `known` has the intervals of the terms before it. */
weft_interval weft_bound_term(const weft_term *term, const weft_interval *known, const double *params,
                              const weft_box *box);

/* Fails unless they hold in the middle box. The box that it gives is at most twice as far from each edge as
 * it need be. */
bool weft_find_box(const weft_assumptions *assumptions, const double *params, const double *sizes,
                   weft_box *box);

#endif
