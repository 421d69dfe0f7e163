/* Describes how a value differs between SIMD lanes. Uniformity analysis and the two stride analyses each fill
 * in a part of this. */
#ifndef WEFT_PASSES_ANALYSIS_LANES_H
#define WEFT_PASSES_ANALYSIS_LANES_H

#include "passes/analysis/ranges.h"

typedef enum weft_variation { WEFT_UNSEEN, WEFT_UNIFORM, WEFT_LINEAR, WEFT_VARYING } weft_variation;

/* How the lanes of a value are likely to be related; see passes/analysis/stride_speculation.h. */
typedef struct weft_stride_guess {
    bool is_guessed, is_steady, is_near;
    int32_t stride; /* the likely step from one lane to the next, if the guess is steady */
} weft_stride_guess;

typedef struct weft_lanes {
    weft_variation variation; /* how the value differs along x */
    int32_t stride;           /* the step of a LINEAR value from one lane to the next */
    bool differs_by_row;
    bool never_wraps; /* whether it is an i32 sum, difference or product that is the same in more bits */
    weft_stride_guess stride_guess;
    double induction_stride; /* its step from trip to trip; see passes/analysis/induction_stride.h */

    /* The remaining fields describe a construct. */
    bool is_divergent;     /* whether lanes may reach its end apart, so that it needs masks */
    bool has_partial_exit; /* whether some lanes may leave it for an outer construct while the rest go on */
} weft_lanes;

#endif
