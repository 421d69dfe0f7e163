/* How a launch's cells are folded into a result of another shape. See "Folds" in docs/architecture.md. */
#ifndef WEFT_IR_COLLECTIVE_H
#define WEFT_IR_COLLECTIVE_H

#include <math.h>

#include "weft.h"

typedef enum weft_collective_kind {
    WEFT_NO_COLLECTIVE,
    WEFT_REDUCING,
    WEFT_SCATTERING,
    WEFT_PRIMITIVE /* and up, plus a weft_primitive: the kernel has no code of its own */
} weft_collective_kind;

/* It has no padding, since it is compared as bytes. */
typedef struct weft_collective {
    uint8_t kind, fold;
    uint8_t rank;   /* of the user's grid */
    uint8_t axis;   /* that this launch folds */
    bool is_of_all; /* the other axes are folded too, by later launches */
    bool
        is_of_partials; /* the cells are an earlier launch's results, so those of an argmin have two values */
    bool is_interleaved; /* each run of WEFT_REDUCTION_LANES cells along x goes to as many partial results */
    bool has_combine_stage;            /* what the launch writes is not yet the user's result */
    uint8_t final_element, final_form; /* of that */
    uint8_t spare[6];
} weft_collective;

enum {
    WEFT_REDUCTION_LANES = 32, /* a warp, and a few vectors of any CPU */
    WEFT_SPARE_BINS = 16       /* after each row of bins, one for each lane that has nothing to scatter */
};

/* The params of a folding call, which follow all the others. */
enum {
    WEFT_COLLECTIVE_PARAM_GRID = 0,   /* x, y, z: the user's */
    WEFT_COLLECTIVE_PARAM_STEPS = 3,  /* of a reduction: how many cells each of the launch's folds */
    WEFT_COLLECTIVE_PARAM_CHUNKS = 4, /* and how many times it takes that to cover the axis */
    WEFT_COLLECTIVE_PARAM_BINS = 3,   /* of a scatter: how many there are */
    WEFT_COLLECTIVE_PARAM_COPIES =
        4, /* and how many rows of them a GPU spreads its atomics over: a power of two */
    WEFT_COLLECTIVE_PARAM_LANE_COPIES = 5, /* likewise, of a CPU thread over its lanes */
    WEFT_COLLECTIVE_PARAM_COUNT = 6
};

static inline bool weft_folds_to_index(weft_fold fold) {
    return fold == WEFT_FOLD_ARGMIN || fold == WEFT_FOLD_ARGMAX;
}

/* What a fold of no values holds. */
static inline double weft_fold_identity(weft_fold fold) {
    return fold == WEFT_FOLD_SUM                               ? 0
           : fold == WEFT_FOLD_MIN || fold == WEFT_FOLD_ARGMIN ? INFINITY
                                                               : -INFINITY;
}

#endif
