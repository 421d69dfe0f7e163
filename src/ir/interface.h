/* Describes a compiled function's interface to the runtime: its scalar params, its arrays and its results.
 * Every version of a function that the passes make shares one interface, which holds no pointers into
 * them. */
#ifndef WEFT_IR_INTERFACE_H
#define WEFT_IR_INTERFACE_H

#include "base/limits.h"
#include "ir/collective.h"
#include "ir/range.h"
#include "weft.h"

enum { WEFT_AXIS_COUNT = 3 };

/* The number of components in a pixel, a texel or one of gpu.js's vectors. Wider cells get no special
 * code. */
enum { WEFT_MAX_VECTOR = 4 };
enum { WEFT_ARRAY_PACKINGS = WEFT_ARRAY_AS_BYTES | WEFT_ARRAY_FOUR_TO_A_TEXEL };
/* The engine sets this flag on a float64 array of its own making that has no element for which a call would
 * compute in float64. */
enum { WEFT_ARRAY_FITS_FLOAT32 = 128 };

#define WEFT_ARRAY_PROMISES WEFT_ARRAY_WHOLES(0xff)

/* Every scalar that reaches a kernel is a param: arguments, constants, sizes and strides alike. These fixed
 * params come first. */
enum {
    WEFT_PARAM_GRID_SIZE = 0,  /* the grid's sizes along x, y and z */
    WEFT_PARAM_RESULT_GAP = 3, /* the elements skipped after each row, and after each plane */
    WEFT_PARAM_RANDOM_KEY = 5, /* the key of Math.random, as two int32 halves */
    WEFT_PARAM_LOOP_LIMIT = 7,
    WEFT_FIXED_PARAM_COUNT = 8
};

/* The params of an array, numbered from its `first_param`. */
enum {
    WEFT_ARRAY_PARAM_SIZE = 0,
    WEFT_ARRAY_PARAM_STRIDE = 3,
    /* This is the largest magnitude of a float32 element if all are promised to be whole, and otherwise a
     * fraction. No code reads it, but as a param it selects a variant only where the elements' wholeness
     * matters, or their class. */
    WEFT_ARRAY_PARAM_BOUND = 5,
    WEFT_ARRAY_PARAM_COUNT = 6
};

/* These are the fractions that WEFT_ARRAY_PARAM_BOUND has for a typed array, and for a plain one. */
#define WEFT_BOUND_OF_TYPED 0.25
#define WEFT_BOUND_OF_PLAIN 0.5

typedef struct weft_param {
    weft_range range; /* the values that the code must serve; a single one is compiled in */
    double value;     /* its value in the call that is being compiled */
    bool is_whole;    /* whether it is a whole number in that call */
    bool is_argument; /* whether it is expected to change, so that `range` is kept only for an exact use */
    bool needs_wholeness; /* The compiler sets this if the code is right only for this `is_whole`. */
} weft_param;

typedef struct weft_array_info {
    weft_element element;
    uint8_t rank, components;
    bool is_column; /* whether it has several axes, of which x has size 1 */
    bool is_image;  /* whether it has WEFT_ARRAY_IMAGE; only lowering needs to know */
    uint8_t form;   /* how it is stored; see weft_form_of */
    /* In an exported kernel `element` stands for many types. The copies that the kernel makes of the array
     * take the type of the sample instead. */
    bool has_sample;
    weft_element sample_element;
    uint32_t first_param;
    /* The compiler sets this and the following flags. This one says that the code is right only for this
     * `is_column`. */
    bool depends_on_is_column;
    bool is_read_flat;    /* whether x may run past its row, so that rows must have no gaps */
    bool is_row_measured; /* whether the kernel asks for the length of a row or a plane */
    bool has_exact_use;   /* whether whole elements would be kept exact */
    bool is_assigned;     /* whether the source assigns to it, even in code that never runs */
    bool is_written;      /* whether the kernel writes it, and so reads it with FETCH and not with LOAD */
    bool is_class_used;   /* whether a copy of it has taken its class, as in `map` */
    bool has_class;       /* whether that class was a typed array's */
    bool lacks_kinds;     /* whether it is written, but was given as all booleans */
} weft_array_info;

typedef struct weft_interface {
    weft_param *params;
    weft_array_info *arrays;
    uint32_t param_count, array_count;
    uint32_t grid_param; /* WEFT_PARAM_GRID_SIZE, unless passes/grid/reshape.h has made another grid */
    /* the element type of every result. OUTPUT's operand is an i32 if this is an integer type */
    weft_element result_element;
    uint8_t result_form; /* the form of every result, like an array's `form` */
    bool lacks_float64;  /* whether the device has no float64, and emulates exact numbers at great cost */
    bool has_fallback;   /* whether the CPU takes a call that this device refuses or fails */
    /* whether float64 data is rounded and only the cheaper emulations are made, as gpu.js programs expect of
     * GL */
    bool prefers_float32;
    bool has_wide_data; /* whether some input or local array is float64, or some number needs to be */
    /* The compiler sets this if the kernel may tell 0 or 1 from a boolean or a missing value. */
    bool tests_kinds;
    /* The compiler sets these three. Cells share an update if several may make it to one element. */
    bool writes_in_place, has_shared_updates, logs;
    bool emulates_float64; /* whether WEFT_EMULATE_FLOAT64 is set */
    bool has_fast_math;    /* whether WEFT_FAST_MATH is set */
    /* This is set while the kernel has few variants, so that this one may serve fewer values than it was
     * asked to. */
    bool may_specialize;
    uint32_t most_repeats; /* the device's limit on the repeats of any loop, as in weft_device */
    uint32_t trip_limit;   /* the device's limit on uncounted trips, as in weft_device */
    weft_collective collective;
    uint32_t collective_param; /* the first of the params in ir/collective.h, for a reduction or a scatter */
    /* the number of results, which the compiler sets. Only the first result may have gaps */
    uint32_t result_count;
    /* each result's components, which the compiler sets. The first is 0 if the kernel returns nothing */
    uint8_t result_components[WEFT_MAX_RESULTS];
    /* the field that each result holds, which the compiler sets; NULL unless the kernel returns a record */
    const char **result_names;
} weft_interface;

/* Returns the sizes of the grid that THREAD runs over, by axis. */
static inline const weft_param *weft_grid_of(const weft_interface *interface) {
    return &interface->params[interface->grid_param];
}

/* Returns whether it would show if a cell ran twice. */
static inline bool weft_runs_cells_once(const weft_interface *interface) {
    return interface->writes_in_place || interface->logs;
}

/* Returns whether whole numbers that a cell returns must stay exact, rather than be rounded to float32. */
static inline bool weft_has_exact_results(const weft_interface *interface) {
    return interface->result_element == WEFT_FLOAT64 || interface->collective.kind;
}

/* Returns the components in a cell of the final result: 1 for an argmin, whose partial results hold 2. */
static inline int weft_final_components(const weft_interface *interface, uint32_t result) {
    return weft_folds_to_index(interface->collective.fold) ? 1 : interface->result_components[result];
}

/* Returns whether the code may assume that a param is a whole number. */
static inline bool weft_is_whole_param(const weft_param *param) {
    return param->needs_wholeness && param->is_whole;
}

static inline weft_param *weft_bound_of(const weft_interface *interface, uint32_t array) {
    return &interface->params[interface->arrays[array].first_param + WEFT_ARRAY_PARAM_BOUND];
}

/* Returns the range of the values that a read of an array may give. */
weft_range weft_array_range(const weft_interface *interface, uint32_t array);

size_t weft_element_bytes(weft_element element);
bool weft_element_is_integer(weft_element element);
weft_range weft_element_range(weft_element element);
double weft_element_at(const void *data, weft_element element, int64_t at);

#endif
