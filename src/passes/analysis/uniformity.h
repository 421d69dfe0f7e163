/* Uniformity analysis classifies each value by how it differs between the cells of a tile, which run together
 * as SIMD lanes.
 *
 *   this.thread.y       uniform   one scalar serves every lane of a row
 *   this.thread.x + 3   linear    an index like this is one vector load
 *   a[this.thread.x]    varying   an index like this needs a gather
 *
 * It changes no instruction. Varying is always a safe answer. An answer holds among the lanes that are
 * running: a loop's counter is uniform even if lanes leave the loop at different times, but what they leave
 * with is not. */
#ifndef WEFT_PASSES_ANALYSIS_UNIFORMITY_H
#define WEFT_PASSES_ANALYSIS_UNIFORMITY_H

#include "passes/analysis/ranges.h"

typedef enum weft_variation { WEFT_UNSEEN, WEFT_UNIFORM, WEFT_LINEAR, WEFT_VARYING } weft_variation;

/* How the lanes of a value are likely to be related; see passes/analysis/stride_speculation.h. */
typedef struct weft_stride_guess {
    bool is_guessed, is_steady, is_near;
    int32_t stride; /* the likely step from one lane to the next, if the guess is steady */
} weft_stride_guess;

typedef struct weft_lanes {
    weft_variation spread; /* how the value differs along x */
    int32_t stride;        /* the step of a LINEAR value from one lane to the next */
    bool differs_by_row;
    bool never_wraps; /* whether it is an i32 sum, difference or product that is the same in more bits */
    weft_stride_guess stride_guess;
    double induction_stride; /* its step from trip to trip; see passes/analysis/induction_stride.h */

    /* The remaining fields describe a construct. */
    bool is_divergent; /* whether lanes may reach its end apart, so that it needs masks */
    bool is_leaky;     /* whether some lanes may leave it for an outer construct while the rest go on */
} weft_lanes;

/* Returns what is known of each instruction's lanes, by id. With `has_rows`, a tile is several rows high. */
const weft_lanes *weft_classify_lanes(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                      bool has_rows);

/* Returns whether neighbouring lanes of a LOAD read a constant number of elements apart, and gives that
 * `stride`. */
bool weft_load_stride(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load, int64_t *stride);

#endif
