/* LIR, the low-level IR that lies between the code generators and a machine's own code.
 *
 * Where the IR describes one cell, LIR describes what a thread does: explicit vectors, masks, addresses and
 * loops over tiles. Its control flow is WebAssembly's. A value is defined once and is visible in the rest of
 * its region; what has to leave a region, or go round a loop, is kept in a variable:
 *
 *   loop @4 {
 *     %5:f32x8 = get $0
 *     %7:f32x8 = load %6
 *     %8:f32x8 = add %5, %7
 *     set $0 %8
 *     branch_if @4 %12
 *   }
 *
 * A module and all that it holds live in a job's arena. lir/builder.h makes one. */
#ifndef WEFT_LIR_LIR_H
#define WEFT_LIR_LIR_H

#include "base/map.h"
#include "ir/ops.h"
#include "lir/ops.h"

/* A type is an element type and a number of lanes. Each of these constants is also the scalar type. */
typedef uint16_t weft_lir_type;
enum {
    WEFT_LIR_VOID,
    WEFT_LIR_BOOL,
    WEFT_LIR_I8,
    WEFT_LIR_I16,
    WEFT_LIR_I32,
    WEFT_LIR_I64,
    WEFT_LIR_F32,
    WEFT_LIR_F64,
    WEFT_LIR_PTR
};

enum { WEFT_LIR_MAX_LANES = 64 };

static inline weft_lir_type weft_lir_element(weft_lir_type type) {
    return type & UINT8_MAX;
}

static inline uint32_t weft_lir_lanes(weft_lir_type type) {
    return (type >> 8) + 1U;
}

static inline bool weft_lir_is_vector(weft_lir_type type) {
    return weft_lir_lanes(type) > 1;
}

/* Returns the type with that element and that many lanes. A vector of one lane is a scalar. */
static inline weft_lir_type weft_lir_vector(weft_lir_type element, uint32_t lanes) {
    return (weft_lir_type)(weft_lir_element(element) | (lanes - 1) << 8);
}

static inline bool weft_lir_is_float(weft_lir_type type) {
    return weft_lir_element(type) == WEFT_LIR_F32 || weft_lir_element(type) == WEFT_LIR_F64;
}

static inline bool weft_lir_is_integer(weft_lir_type type) {
    return weft_lir_element(type) >= WEFT_LIR_BOOL && weft_lir_element(type) <= WEFT_LIR_I64;
}

/* Returns the size in memory of a number or a vector of numbers. */
uint32_t weft_lir_bytes(weft_lir_type type);

/* The math library that a LIBRARY op calls. */
typedef enum weft_math_library {
    WEFT_NO_MATH_LIBRARY,
    WEFT_LIBM,         /* the C library, a lane at a time */
    WEFT_FLOAT64_LIBM, /* the same, for float64 alone */
    WEFT_LIBDEVICE
} weft_math_library;

/* What the machine that will run a module can do, as far as that changes the LIR that suits it. */
typedef struct weft_lir_target {
    weft_lir_type index; /* The integer type that is as wide as an address. */
    weft_math_library library;
    bool has_fma;
    bool has_64_bits;      /* It computes with i64 and f64. */
    bool keeps_subnormals; /* It cannot be made to take a subnormal float32 for zero. */
    bool may_regroup;      /* Its compiler may simplify `x + c - c` to `x`, as those of shaders do. */
    bool lacks_optimizer;  /* The builder has to hoist from loops and regroup addresses itself. */
    bool keeps_order; /* Its compiler keeps instructions in their order, even if it runs out of registers. */
    bool lacks_stack; /* It has no STACK op. */
    bool prefers_library;   /* The library serves even where Weft has code of its own. */
    bool prefers_less_code; /* The kernel is huge, so an op that takes many instructions becomes a call. */
} weft_lir_target;

typedef struct weft_lir_value weft_lir_value;
typedef struct weft_lir_function weft_lir_function;

typedef struct weft_lir_region {
    weft_lir_value *first; /* weft_lir_finish links the live instructions. */
    weft_lir_value *owner; /* The construct that holds the region, or NULL at the top of a function. */
    uint32_t loop_depth;   /* How many loops are around it. */
    uint32_t hoist_limit;  /* The least loop depth to which what is computed here may be hoisted. */
    bool is_open;          /* The builder is inside it, so its values are visible. */
} weft_lir_region;

/* A mutable variable. It holds zeros when its function is entered. */
typedef struct weft_lir_variable {
    weft_lir_type type;
    uint32_t index;
} weft_lir_variable;

/* An array of constants. */
typedef struct weft_lir_data {
    weft_lir_type element;
    uint32_t index, length;
    const double *numbers; /* It is NULL if they are all 0. */
} weft_lir_data;

typedef enum weft_gpu_index { WEFT_THREAD_IN_BLOCK, WEFT_BLOCK_SIZE, WEFT_BLOCK_IN_GRID } weft_gpu_index;

/* What an instruction has besides its operands. */
typedef union weft_lir_detail {
    int64_t integer; /* An integer CONST is sign-extended, so `true` is -1. */
    double real;     /* A float CONST is held exactly. */
    struct {
        int32_t first, step;
    } ramp;
    struct {
        weft_gpu_index kind;
        uint32_t axis;
    } gpu;
    struct {
        weft_lir_type type;
        uint32_t count;
    } stack;
    uint32_t index;       /* Which parameter an ARGUMENT is, or the lane of an EXTRACT or an INSERT. */
    uint32_t scale;       /* The bytes from one index to the next in an OFFSET, a GATHER or a SCATTER. */
    uint32_t alignment;   /* The bytes that the address of a LOAD or a STORE is a multiple of. */
    uint32_t bytes;       /* How much a CLEAR fills. */
    weft_op function;     /* What a LIBRARY op computes, with the meaning of C's function. REM is `fmod`. */
    const uint8_t *lanes; /* The list of a SHUFFLE, in which the second operand's lanes follow the first's. */
    const weft_lir_data *data;
    const weft_lir_variable *variable;
    const weft_lir_function *callee;
    weft_lir_region *regions;     /* A construct has one, and an IF has a second for its `else`. */
    const weft_lir_value *target; /* The construct that a branch names. */
} weft_lir_detail;

/* Promises and hints on an instruction. A target that ignores them all still computes the same results. */
enum {
    WEFT_LIR_NO_WRAP = 1 << 0, /* Signed arithmetic does not overflow, or an OFFSET stays in bounds. */
    WEFT_LIR_NO_UNSIGNED_WRAP = 1 << 1, /* An ADD does not overflow as unsigned. */
    WEFT_LIR_READ_ONLY = 1 << 2,        /* Nothing writes the memory, so equal LOADs may be shared. */
    WEFT_LIR_VOLATILE = 1 << 3,         /* The LOAD must really read memory. */
    WEFT_LIR_ATOMIC = 1 << 4,           /* Other threads may use the memory of this STORE at the same time. */
    WEFT_LIR_STREAMING = 1 << 5,        /* The STORE should bypass the caches. A FENCE must follow. */
    WEFT_LIR_LIKELY = 1 << 6            /* An IF nearly always takes its first region. */
};

/* An instruction, which is also the value that it gives. */
struct weft_lir_value {
    weft_lir_op op;
    weft_lir_type type;
    uint8_t flags;
    bool is_live;            /* Some effect depends on it. weft_lir_finish sets this. */
    uint16_t unrolled_trips; /* This hints how many trips of a LOOP to unroll, or is 0. */
    uint32_t id, operand_count;
    weft_lir_detail detail;
    weft_lir_function *function;
    weft_lir_region *region; /* It is NULL for a leaf. */
    weft_lir_value *next;
    weft_lir_value *operands[];
};

typedef struct weft_lir_module {
    weft_job *job;
    weft_lir_target target;
    WEFT_VECTOR(weft_lir_function *) functions;
    WEFT_VECTOR(weft_lir_data *) data;
} weft_lir_module;

typedef enum weft_lir_linkage {
    WEFT_LIR_ENTRY, /* The host calls it. No pointer argument overlaps one through which memory is written. */
    WEFT_LIR_INTERNAL, /* Only the module calls it. */
    WEFT_LIR_PURE      /* Only the module calls it, and its result depends on its arguments alone. */
} weft_lir_linkage;

struct weft_lir_function {
    weft_lir_module *module;
    const char *name;
    uint32_t index;
    weft_lir_linkage linkage;
    weft_lir_type result;
    WEFT_VECTOR(weft_lir_value *) arguments, values; /* `values` has every instruction, by id. */
    WEFT_VECTOR(weft_lir_variable *) variables;
    weft_lir_region prologue, body; /* The prologue runs first, and its values are visible in the body. */

    /* The rest is the builder's state. */
    weft_lir_region *current;
    WEFT_VECTOR(weft_lir_value *) open_loops; /* From the outermost. */
    weft_map shared, lane_lists; /* The pure values by what they compute, and the lists of shuffles. */
    WEFT_VECTOR(const weft_lir_variable *) spare_variables;
    WEFT_VECTOR(const weft_lir_value *)
    last_sets; /* By variable, the latest SET of it in the text, or NULL. */
    uint32_t inlined_math_count;
};

#define WEFT_LIR_EACH(value, region) \
    for (const weft_lir_value *(value) = (region)->first; value; (value) = (value)->next)

static inline bool weft_lir_has(const weft_lir_value *value, unsigned properties) {
    return weft_lir_ops[value->op].properties & properties;
}

/* Returns how many loops are around the place where a value is computed. */
static inline uint32_t weft_lir_loop_depth(const weft_lir_value *value) {
    return value->region ? value->region->loop_depth : 0;
}

static inline uint32_t weft_lir_region_count(const weft_lir_value *value) {
    return value->op == WEFT_LIR_IF ? 2 : weft_lir_has(value, WEFT_LIR_IS_CONSTRUCT);
}

/* Returns the mask of a memory access, or NULL if all its lanes take part. */
static inline weft_lir_value *weft_lir_mask_of(const weft_lir_value *access) {
    uint32_t unmasked = (uint32_t)weft_lir_ops[access->op].operand_count;
    return access->operand_count > unmasked ? access->operands[unmasked] : NULL;
}

static inline const weft_lir_target *weft_lir_target_of(const weft_lir_value *value) {
    return &value->function->module->target;
}

/* Returns a type's name, such as "f32x8". */
const char *weft_lir_type_name(weft_job *job, weft_lir_type type);

#endif
