/* Describes a collective: a kernel whose result has another shape than its grid. It is a reduction, a
 * scatter, or one of the ready-made scans, compactions, counts and sorts of weft_primitive. */
#ifndef WEFT_IR_COLLECTIVE_H
#define WEFT_IR_COLLECTIVE_H

#include <math.h>

#include "weft.h"

typedef enum weft_collective_kind {
    WEFT_NO_COLLECTIVE,
    WEFT_REDUCING,
    WEFT_SCATTERING,
    WEFT_PRIMITIVE /* The kind is this plus a weft_primitive. Such a kernel has no code of its own. */
} weft_collective_kind;

/* The number type in which a device keeps running sums, partial results and bins. Each backend states one. */
typedef enum weft_accumulator {
    WEFT_NO_ACCUMULATOR, /* The device refuses collectives. */
    WEFT_FLOAT64_ACCUMULATOR,
    /* The device emulates float64. A running sum of float32s is a pair of them, and all else is a float64. */
    WEFT_PAIR_ACCUMULATOR
} weft_accumulator;

typedef struct weft_accumulator_format {
    weft_element element;     /* the element type of the scratch buffers between a collective's launches */
    weft_precision precision; /* the precision in which the helper kernels compute */
} weft_accumulator_format;

static inline weft_accumulator_format weft_format_of_accumulator(weft_accumulator accumulator) {
    static const weft_accumulator_format formats[] = {
        [WEFT_FLOAT64_ACCUMULATOR] = {WEFT_FLOAT64, WEFT_PRECISION_DOUBLE},
        [WEFT_PAIR_ACCUMULATOR] = {WEFT_FLOAT64, WEFT_PRECISION_DOUBLE}};
    return formats[accumulator];
}

/* One launch's part in a collective. It has no padding, because it is compared as bytes. */
typedef struct weft_collective {
    uint8_t kind;   /* a weft_collective_kind */
    uint8_t fold;   /* the operator, a weft_fold */
    uint8_t rank;   /* the rank of the user's grid */
    uint8_t axis;   /* the axis that this launch reduces */
    bool is_of_all; /* whether later launches reduce the other axes too */
    /* Whether the cells are partial results of an earlier launch. For an argmin those are a value and an
     * index. */
    bool is_of_partials;
    /* Whether each run of WEFT_REDUCTION_LANES cells along x goes to that many different partial results. */
    bool is_interleaved;
    bool has_combine_stage; /* whether the launch writes partial results or bins, for a later one */
    uint8_t final_element, final_form; /* the element type and the form of the user's result */
    uint8_t accumulator;               /* a weft_accumulator; it is 0 until a device is chosen */
    /* Whether a scatter has so many more bins than cells that they are not cleared. A row then starts with a
     * bit for each bin, its mark, which is set once the bin has a value. A byte for each group of bins
     * follows, its flag, which is set with any of its marks. */
    bool is_sparse;
    uint8_t spare[4];
} weft_collective;

enum {
    WEFT_REDUCTION_LANES = 32, /* This is one warp, and a few vectors of any CPU. */
    WEFT_GROUP_SHIFT = 9,      /* The marks of a group of 512 bins fill a cache line. */
    WEFT_GROUP_WORDS = 8,      /* They take the room of this many bins. */
    WEFT_SPARE_BINS = 16 /* These follow each row of bins: one for each lane that has nothing to scatter. */
};

/* The params of a collective, which follow all the others. Reductions and scatters reuse the same numbers. */
enum {
    WEFT_COLLECTIVE_PARAM_GRID = 0, /* the sizes of the user's grid along x, y and z */

    WEFT_COLLECTIVE_PARAM_STEPS = 3,  /* how many of the user's cells each cell of a reduction accumulates */
    WEFT_COLLECTIVE_PARAM_CHUNKS = 4, /* how many such chunks cover the reduced axis */

    WEFT_COLLECTIVE_PARAM_BINS = 3,        /* how many bins a scatter has */
    WEFT_COLLECTIVE_PARAM_COPIES = 4,      /* how many rows of bins share a GPU's atomics: a power of two */
    WEFT_COLLECTIVE_PARAM_LANE_COPIES = 5, /* how many rows of bins the lanes of one CPU thread share */

    WEFT_COLLECTIVE_PARAM_COUNT = 6
};

/* Returns how many groups cover the bins of a sparse scatter's row, with the spare ones. */
static inline size_t weft_group_count(size_t bin_count) {
    return ((bin_count + WEFT_SPARE_BINS) >> WEFT_GROUP_SHIFT) + 1;
}

/* Returns the room that the marks and the flags of a sparse scatter's row take, counted in bins. */
static inline size_t weft_room_of_marks(size_t bin_count) {
    return weft_group_count(bin_count) * WEFT_GROUP_WORDS + weft_group_count(bin_count) / sizeof(double) + 1;
}

/* Returns which primitive the collective is. Its kind must be at least WEFT_PRIMITIVE. */
static inline weft_primitive weft_primitive_of(weft_collective collective) {
    return (weft_primitive)(collective.kind - WEFT_PRIMITIVE);
}

/* Returns whether the collective is a sort or an argsort. */
static inline bool weft_is_sorting(weft_collective collective) {
    return collective.kind == WEFT_PRIMITIVE + WEFT_SORT || collective.kind == WEFT_PRIMITIVE + WEFT_ARGSORT;
}

/* Returns whether the operator gives the index of a cell, and not its value. */
static inline bool weft_folds_to_index(weft_fold fold) {
    return fold == WEFT_FOLD_ARGMIN || fold == WEFT_FOLD_ARGMAX;
}

/* Returns the operator's identity, which is its result over no values. */
static inline double weft_fold_identity(weft_fold fold) {
    return fold == WEFT_FOLD_SUM                               ? 0
           : fold == WEFT_FOLD_MIN || fold == WEFT_FOLD_ARGMIN ? INFINITY
                                                               : -INFINITY;
}

#endif
