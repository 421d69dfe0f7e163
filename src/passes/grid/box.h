/* Finds the interior of a launch's grid: a box of cells in which some assumptions about integers hold. It
 * uses interval arithmetic on that launch's params, and needs nothing of the function that the assumptions
 * came from. */
#ifndef WEFT_PASSES_GRID_BOX_H
#define WEFT_PASSES_GRID_BOX_H

#include "ir/interface.h"
#include "ir/ops.h"

enum { WEFT_MAX_TERMS = 512 };

typedef struct weft_interval {
    int64_t low, high;
} weft_interval;

/* A node of an expression over i32s, whose operands are earlier terms. Its op is CONST for any value within
 * `bounds`, PARAM or THREAD with `left` for the index, CARRIED for a counter that runs from `left` to
 * `right`, or an arithmetic op. */
typedef struct weft_term {
    weft_op op;
    uint32_t left, right;
    weft_interval bounds;
} weft_term;

/* The assumption that the term `low`, plus `gap`, is at most the term `high`. */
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

/* Returns the box that leaves out a quarter at each end of each axis. */
weft_box weft_middle_box(const double *sizes);

/* Returns the interval of a term within a box. `known` has the intervals of the terms before it. */
weft_interval weft_bound_term(const weft_term *term, const weft_interval *known, const double *params,
                              const weft_box *box);

/* Finds a box in which the assumptions hold, or returns false if they do not hold even in the middle box. The
 * box is at most twice as far from each edge as it need be. */
bool weft_find_box(const weft_assumptions *assumptions, const double *params, const double *sizes,
                   weft_box *box);

#endif
