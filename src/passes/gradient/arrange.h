/* How the sites of a backward function are divided among the sweeps. */
#ifndef WEFT_PASSES_GRADIENT_ARRANGE_H
#define WEFT_PASSES_GRADIENT_ARRANGE_H

#include "passes/gradient/slices.h"

/* How a sum sweep divides a digit: its value is `low + (chunk * steps + step) * lanes + lane`. The chunk and
 * the lane are parts of the sweep's grid, and the step is the trip of a loop. */
typedef struct weft_division {
    double lanes, steps, chunks;
} weft_division;

/* One part of an axis of a sum sweep's grid. The parts of each axis are listed from the one that varies
 * fastest. */
typedef struct weft_grid_part {
    uint32_t axis, digit;
    bool is_lane;
    double extent;
} weft_grid_part;

/* Pieces that are evaluated together, since they have the same loops and the same domain. */
typedef struct weft_batch {
    weft_pieces pieces;
    uint32_t indexed; /* a bit for each digit that the indices depend on */
    bool is_summed;   /* whether it has a sum sweep, with a component for each piece */

    /* These are for a sum sweep. */
    uint32_t sweep;
    weft_division divisions[WEFT_MAX_DIGITS];
    weft_grid_part parts[WEFT_MAX_DIGITS + 1];
    uint32_t part_count;
} weft_batch;

typedef struct weft_arrangement {
    weft_job *job;
    weft_derivation *d;
    const weft_func *forward, *backward;
    weft_slicer slicer;
    const bool *is_uniform;
    WEFT_VECTOR(weft_batch) batches;

    weft_insts saved;   /* the values that the save sweeps hold, WEFT_MAX_COMPONENTS to each */
    uint32_t *saved_at; /* 1 plus each value's position among those, by id; or 0 */
    uint32_t first_save_sweep;

    bool *is_scattered; /* whether each site is, by id */
    double *first_bins; /* where each target's elements start in the scatter sweep's bins, or -1 */
    uint32_t scatter_sweep;
} weft_arrangement;

/* Sets the sweeps of the derivation's `adjoint`, but for what they read. */
weft_arrangement weft_arrange(weft_job *job, const weft_func *forward, const weft_func *backward,
                              weft_derivation *d);

/* Returns the size of a target along an axis, and compiles it in. A number is one cell. */
double weft_target_size(const weft_arrangement *a, uint32_t target, uint32_t axis);
uint32_t weft_target_components(const weft_arrangement *a, uint32_t target);

/* Returns the digits that an index depends on and that are not among `known`, as bits. Without an index,
 * that is all which have several values. */
uint32_t weft_open_digits(const weft_domain *domain, const weft_linear *index, uint32_t known);

/* Returns the largest set of those whose values follow from the index, as the digits of a number do. */
uint32_t weft_solvable_digits(const weft_domain *domain, const weft_linear *index, uint32_t open);

/* Lists some digits by the magnitude of their factors, the least first, and returns how many they are. */
uint32_t weft_sort_digits(const weft_linear *index, uint32_t digits, uint32_t *sorted);

/* Lists all the digits in the order in which the kernel nests them, outermost first. */
void weft_order_digits(const weft_domain *domain, uint32_t *order);

/* Builds a sweep, and notes which earlier sweeps it takes. */
weft_func *weft_build_sweep(weft_arrangement *a, uint32_t index);

#endif
