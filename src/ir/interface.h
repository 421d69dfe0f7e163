/* What a compiled function takes from the runtime and gives back. It is shared by every version of a function
 * that the passes make, and holds no pointers into them. */
#ifndef WEFT_IR_INTERFACE_H
#define WEFT_IR_INTERFACE_H

#include "base/limits.h"
#include "ir/collective.h"
#include "ir/range.h"
#include "weft.h"

enum { WEFT_AXIS_COUNT = 3 };

/* The components of a pixel, a texel or one of gpu.js's vectors. Wider cells have no special code. */
enum { WEFT_MAX_VECTOR = 4 };
enum { WEFT_ARRAY_PACKINGS = WEFT_ARRAY_AS_BYTES | WEFT_ARRAY_FOUR_TO_A_TEXEL };
/* Of a float64 array that the engine has made: it has no element for which a call would compute in float64.
 */
enum { WEFT_ARRAY_FITS_FLOAT32 = 128 };

#define WEFT_ARRAY_PROMISES WEFT_ARRAY_WHOLES(0xff)

/* Every scalar that reaches a kernel is a param: arguments, constants, sizes and strides alike. These come
 * first. */
enum {
    WEFT_PARAM_GRID_SIZE = 0,  /* x, y, z */
    WEFT_PARAM_RESULT_GAP = 3, /* the elements skipped after each row, and after each plane */
    WEFT_PARAM_RANDOM_KEY = 5, /* two int32 halves */
    WEFT_PARAM_LOOP_LIMIT = 7,
    WEFT_FIXED_PARAM_COUNT = 8
};

/* The params of an array, counted from its first. */
enum {
    WEFT_ARRAY_PARAM_SIZE = 0,
    WEFT_ARRAY_PARAM_STRIDE = 3,
    /* The largest magnitude of a float32 element if all are promised to be whole, and otherwise a fraction.
     * No code reads it, but as a param it selects a variant only where the elements' wholeness matters. */
    WEFT_ARRAY_PARAM_BOUND = 5,
    WEFT_ARRAY_PARAM_COUNT = 6
};

typedef struct weft_param {
    weft_range range;     /* the values that the code must serve; a single one is compiled in */
    double value;         /* at the call that is being compiled */
    bool is_whole;        /* likewise */
    bool is_argument;     /* expected to change, so `range` is kept only if it reaches an exact use */
    bool needs_wholeness; /* set by the compiler: the code is right only for this `is_whole` */
} weft_param;

typedef struct weft_array_info {
    weft_element element;
    uint8_t rank, components;
    bool is_column; /* has several axes, and x has size 1 */
    bool is_image;  /* see WEFT_ARRAY_IMAGE; only lowering needs to know */
    uint8_t form;   /* see weft_form_of */
    uint32_t first_param;
    bool needs_columnness; /* set by the compiler: the code is right only for this `is_column` */
    bool is_read_flat;     /* set by the compiler: x may run past its row, so rows must have no gaps */
    bool is_row_measured;  /* set by the compiler: the length of a row or a plane is asked for */
    bool has_exact_use;    /* set by the compiler: whole elements would be kept exact */
} weft_array_info;

typedef struct weft_interface {
    weft_param *params;
    weft_array_info *arrays;
    uint32_t param_count, array_count;
    uint32_t grid_param; /* WEFT_PARAM_GRID_SIZE, unless passes/grid/reshape.h has made another grid */
    weft_element result_element; /* of every result; OUTPUT's operand is an i32 if it is an integer type */
    uint8_t result_form;         /* likewise; as an array's `form` */
    bool lacks_float64;          /* the device does, so it emulates what must be exact, at great cost */
    bool prefers_float32;        /* it also was asked for by name, so only the cheaper emulations are made */
    bool has_wide_data;          /* some input or local array is float64, or a number needs to be */
    bool tests_kinds; /* set by the compiler: the kernel may tell 0 or 1 from a boolean or a missing value */
    bool has_fast_math;  /* see WEFT_FAST_MATH */
    bool may_specialize; /* the kernel has few variants so far, so this one may serve fewer values than it was
                     asked to */
    uint32_t most_repeats; /* of any loop, as in weft_device */
    uint32_t trip_limit;   /* as in weft_device */
    weft_collective collective;
    uint32_t collective_param; /* the first of those in ir/collective.h, if it folds */
    uint32_t result_count;     /* set by the compiler. Only the first result may have gaps */
    uint8_t result_components[WEFT_MAX_RESULTS]; /* set by the compiler */
} weft_interface;

/* The sizes of the grid that THREAD runs over, by axis. */
static inline const weft_param *weft_grid_of(const weft_interface *interface) {
    return &interface->params[interface->grid_param];
}

/* Whether the values that the user's cells give keep whole numbers exact. */
static inline bool weft_has_exact_results(const weft_interface *interface) {
    return interface->result_element == WEFT_FLOAT64 || interface->collective.kind;
}

/* Of the user's result, which that of a launch with a sequel is not. */
static inline int weft_final_components(const weft_interface *interface, uint32_t result) {
    return weft_folds_to_index(interface->collective.fold) ? 1 : interface->result_components[result];
}

/* Whether the code may take a param to be a whole number. */
static inline bool weft_is_whole_param(const weft_param *param) {
    return param->needs_wholeness && param->is_whole;
}

static inline weft_param *weft_bound_of(const weft_interface *interface, uint32_t array) {
    return &interface->params[interface->arrays[array].first_param + WEFT_ARRAY_PARAM_BOUND];
}

/* The values that a read of an array may give. */
weft_range weft_array_range(const weft_interface *interface, uint32_t array);

size_t weft_element_bytes(weft_element element);
bool weft_element_is_integer(weft_element element);
weft_range weft_element_range(weft_element element);
double weft_element_at(const void *data, weft_element element, int64_t at);

#endif
