/* Describes the kernels that are derived from another to find its gradient. Each is one sweep over a grid of
 * its own, and has one result. passes/gradient/gradient.h shows how they fit together. */
#ifndef WEFT_IR_DERIVATIVE_H
#define WEFT_IR_DERIVATIVE_H

#include "ir/interface.h"

typedef enum weft_sweep_kind {
    WEFT_SWEEP_TIES,    /* It counts the values that equal each minimum or maximum. It is a scatter. */
    WEFT_SWEEP_SAVE,    /* It saves, for each of the kernel's cells, values that would be slow to repeat. */
    WEFT_SWEEP_SCATTER, /* It adds up the reads whose indices depend on data. */
    WEFT_SWEEP_SUM,     /* It adds up reads over the cells and trips that their indices do not depend on. */
    WEFT_SWEEP_GATHER   /* It gives the gradient of one array or number. */
} weft_sweep_kind;

/* A bit mask has room for so many arguments, and for so many sweeps that are not gathers. */
enum { WEFT_MAX_DERIVED_ARGUMENTS = 64, WEFT_MAX_EARLY_SWEEPS = 64 };

typedef struct weft_sweep {
    weft_sweep_kind kind;
    weft_grid grid; /* the grid of its result. A gather has that of its target instead */
    int components;
    uint32_t target;         /* a gather's position among the arrays and numbers that have gradients */
    uint64_t earlier_sweeps; /* a bit for each earlier sweep whose result it takes */
    uint64_t read_arguments; /* a bit for each of the kernel's arguments whose elements it reads */
} weft_sweep;

/* The sweeps that give a kernel's gradient, in the order in which they run. A target that has no gather has
 * the gradient 0. */
typedef struct weft_adjoint {
    weft_sweep *sweeps;
    uint32_t sweep_count;
    uint64_t signature; /* It is a hash of how the work is divided, which may depend on the device. */
    bool is_single;
} weft_adjoint;

/* A derived kernel takes these arguments, then the results of its earlier sweeps, and then the kernel's own
 * arguments. An array that it does without is `undefined`. */
enum {
    WEFT_DERIVED_NUMBERS, /* the kernel's collective params, or else its grid's sizes in the place of theirs
                           */
    WEFT_DERIVED_SEED = WEFT_COLLECTIVE_PARAM_COUNT, /* the gradient of the kernel's result */
    WEFT_DERIVED_RESULT,                             /* that result, if it is a minimum or a maximum */
    WEFT_DERIVED_TIES,                               /* how many values equal each of those */
    WEFT_DERIVED_PRIOR,                              /* what a gather adds to */
    WEFT_DERIVED_ARGUMENT_COUNT
};

/* A `sweep` of this asks only for the weft_adjoint. The sweeps are numbered from the next. */
enum { WEFT_DESCRIBES_ADJOINT = 1, WEFT_FIRST_SWEEP };

/* The setting that makes a kernel a derived one. It has no padding, because it is compared as bytes. */
typedef struct weft_derivative {
    uint64_t targets;  /* a bit for each argument whose numbers and float arrays are targets */
    uint64_t restless; /* a bit for each argument that has too many values to be compiled in */
    uint64_t signature, earlier_sweeps; /* as in weft_adjoint and weft_sweep */
    uint32_t sweep;                     /* It is 0 for a kernel that is not derived. */
    weft_collective collective;         /* the kernel's own */
    uint8_t rank, result_element, result_form, has_wide_data;
    bool has_cut_seed; /* whether a 0 in the seed may stand for a value that nothing used */
    uint8_t spare[7];
} weft_derivative;

/* An array or a number that has a gradient. */
typedef struct weft_gradient_target {
    bool is_array;
    uint32_t index; /* the index of its array or its param */
} weft_gradient_target;

/* What the compiler is told of a derived kernel's call, beside the interface of the kernel itself. */
typedef struct weft_derivation {
    weft_derivative setting;
    weft_interface *own; /* the interface of the sweep, with the same params and arrays */
    /* These are the indices of those arrays. `prior` may be UINT32_MAX. */
    uint32_t seed, result, ties, prior, first_early;
    const weft_gradient_target *targets;
    uint32_t target_count;
    const uint64_t *argument_bits; /* the bit of the argument that each array is part of, or 0 */
    const bool *is_restless;       /* by param */
    bool has_fma;
    weft_adjoint adjoint; /* The compiler sets this. */
} weft_derivation;

#endif
