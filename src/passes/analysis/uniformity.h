/* Classifies each value by how it differs between the cells of a tile, which run together as SIMD lanes.
 *
 *   this.thread.y       uniform   one scalar serves every lane of a row
 *   this.thread.x + 3   linear    an index like this is one vector load
 *   a[this.thread.x]    varying   an index like this needs a gather
 *
 * Changes no instruction. Varying is always a safe answer. An answer holds among the lanes that are running:
 * a loop's counter is uniform even if lanes leave the loop at different times, but what they leave with is
 * not. */
#ifndef WEFT_PASSES_ANALYSIS_UNIFORMITY_H
#define WEFT_PASSES_ANALYSIS_UNIFORMITY_H

#include "passes/analysis/ranges.h"

typedef enum weft_variation { WEFT_UNSEEN, WEFT_UNIFORM, WEFT_LINEAR, WEFT_VARYING } weft_variation;

/* How the lanes are likely to be related; see passes/analysis/stride_speculation.h. */
typedef struct weft_stride_guess {
    bool is_guessed, is_steady, is_near;
    int32_t stride; /* if steady */
} weft_stride_guess;

typedef struct weft_lanes {
    weft_variation spread; /* along x */
    int32_t stride;        /* LINEAR: from one lane to the next */
    bool differs_by_row;
    bool never_wraps; /* a sum, difference or product of i32s that is the same in more bits */
    weft_stride_guess stride_guess;
    double induction_stride; /* see passes/analysis/induction_stride.h */

    /* Of a construct: */
    bool is_divergent; /* lanes may reach its end apart, so it gathers them with masks */
    bool is_leaky;     /* some lanes may leave it for an outer construct while the rest go on */
} weft_lanes;

/* By id. With `has_rows`, a tile is several rows high. */
const weft_lanes *weft_classify_lanes(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                      bool has_rows);

/* Whether the distance in elements between what neighbouring lanes of a LOAD read is a constant, and which.
 */
bool weft_load_stride(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load, int64_t *stride);

#endif
