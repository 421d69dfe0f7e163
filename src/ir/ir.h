/* Defines the IR, in which a kernel is one SSA function that computes one cell, with every call inlined.
 *
 * Control flow is structured. A construct is a BLOCK, an IF or a LOOP, and holds regions. A region is a list
 * of instructions that ends with a jump, or with a construct that nothing exits; only the function's body
 * just ends. A value is defined once and is visible in the rest of its region, so it leaves a construct only
 * as one of that construct's results:
 *
 *   %9 = loop (%4 = 0, %5 = 0) {        loop-carried values, each with its initial value
 *     if %6 { exit loop (%5) } else { exit if }
 *     repeat (%7, %8)
 *   }
 *
 * A RESULT such as %9 and a CARRIED such as %4 are this IR's phi nodes, and are together called merges. A
 * trip is one iteration of a loop. */
#ifndef WEFT_IR_IR_H
#define WEFT_IR_IR_H

#include <assert.h>

#include "base/job.h"
#include "ir/interface.h"
#include "ir/native.h"
#include "ir/ops.h"

typedef enum weft_type { WEFT_VOID, WEFT_BOOL, WEFT_I32, WEFT_I64, WEFT_F32, WEFT_F64 } weft_type;

/* A value of any type. Booleans and i32 are held sign-extended in `integer`. */
typedef union weft_scalar {
    int64_t integer;
    float f32;
    double f64;
} weft_scalar;

typedef struct weft_inst weft_inst;
typedef WEFT_VECTOR(weft_inst *) weft_insts;

typedef struct weft_region {
    weft_inst *first, *last;
    weft_inst *owner; /* the construct that holds it, or NULL for the function's body */
    uint32_t depth;
    bool is_open;  /* whether the builder is inside it */
    bool is_ended; /* whether control cannot reach its end */
} weft_region;

/* An array that is private to each cell. Lowering keeps every variable in one, and most are promoted to SSA
 * values. */
typedef struct weft_local {
    weft_type type;
    uint32_t index; /* its position among the function's locals */
    uint32_t length;
    const weft_region *scope; /* Until promotion, no value lasts from one entry of this region to the next. */
    bool is_initialized; /* whether every element is set before any is read; if not, it starts as zeros */
    const double *table; /* the elements, if they are constants that nothing sets */
} weft_local;

typedef struct weft_construct {
    weft_region regions[2]; /* one region, or two for an IF */
    weft_insts results, carried;
    weft_insts exits;
    weft_inst *repeat; /* a loop's back edge, or NULL if the end of its body cannot be reached */
} weft_construct;

/* What an EXPECT asserts about its operand, which is a type tag: that it is a missing value, or has the same
 * shape as `tag`. */
typedef struct weft_assertion {
    int32_t tag;
    weft_span span;
    const char *name; /* the variable's name, for the error message */
    /* If `failure` is set, the assertion is instead that the tag's bit is not in `forbidden`. Where that
     * cannot be proved, the kernel checks it at run time and fails with this message. */
    const char *failure;
    unsigned forbidden;
} weft_assertion;

/* A set of the grid's axes. */
typedef uint8_t weft_axes;
enum { WEFT_ALONG_X = 1, WEFT_ALONG_Y = 2, WEFT_ALONG_Z = 4, WEFT_ALONG_ALL = 7 };

/* Describes a value that the precompute stage saves for the main stage; see passes/grid/precompute.h. */
typedef struct weft_precomputed {
    uint32_t origin; /* its id in the function that was split */
    weft_axes axes;  /* the axes that it depends on */
    weft_range range;
    double most_runs; /* the most times that one cell computes it */
} weft_precomputed;

/* The immediate data of an instruction. Each comment names the ops that use the member. */
typedef union weft_detail {
    weft_scalar constant; /* CONST */
    struct {
        /* This is the number of a PARAM's param, a THREAD's axis, the array of a LOAD or of another access,
         * an OUTPUT's result, a REPORT's or a COUNTED's report, a PRINT's text, a NATIVE's function, or the
         * scalar that a PASS or a RECEIVE moves. */
        uint32_t index;
        uint32_t component : 7; /* LOAD, ELEMENT, OUTPUT; and an UPDATE's weft_update */
        uint32_t read : 25;     /* an access's entry in `reads`; LOADs are compared without it */
    };
    weft_local *local;                   /* GET, SET */
    const weft_assertion *assertion;     /* EXPECT */
    const weft_precomputed *precomputed; /* SAVE, RELOAD */
    weft_construct *construct;           /* BLOCK, IF, LOOP */
    weft_inst *target;                   /* EXIT, REPEAT, RESULT, CARRIED: the construct */
} weft_detail;

struct weft_inst {
    weft_op op;
    weft_type type;
    uint32_t id;
    uint32_t operand_count;
    uint32_t position; /* a merge's position among the operands of the jumps that set it */
    weft_detail detail;
    weft_region *region; /* the region in which it is visible */
    weft_inst *next;
    weft_inst *operands[];
};

typedef WEFT_VECTOR(weft_notice) weft_notices;

/* A place where the source reads or writes an array. There is one for each time that the place is inlined. */
typedef struct weft_read {
    weft_span span;
    uint32_t
        replaced_by; /* the read whose LOAD replaced this one's as a common subexpression, or its own index */
} weft_read;
typedef WEFT_VECTOR(weft_read) weft_reads;

typedef struct weft_func {
    weft_interface *interface;
    weft_region body;
    weft_insts insts; /* every instruction, by id; after any pass, ids follow the order of the text */
    WEFT_VECTOR(weft_local *) locals;
    weft_notices reports; /* the message of each REPORT, and the text of each PRINT */
    weft_reads *reads; /* the reads, shared by every version of the function; NULL once kernels are fused */
    WEFT_VECTOR(weft_native) natives;
    weft_native_code native_code;
    bool is_typed;           /* whether precision has been assigned; until then every number is an f64 */
    bool is_single;          /* whether the arithmetic type is f32 */
    bool has_coalesced_runs; /* whether coalesce_runs.c has changed it; only `explain()` asks */
} weft_func;

/* A tag is the run-time type of a JavaScript value. Objects of one shape share a tag, from WEFT_TAG_OBJECT
 * up. */
enum {
    /* A read outside an array gives this tag. The value is `undefined` to a test but 0 as a number, and
     * whatever is read from it has this tag too. It comes first so that zeroed storage holds it. */
    WEFT_TAG_OUTSIDE,
    WEFT_TAG_UNDEFINED,
    WEFT_TAG_NULL,
    WEFT_TAG_BOOLEAN,
    WEFT_TAG_NUMBER,
    WEFT_TAG_OBJECT
};

#define WEFT_EACH_INST(inst, region) for (weft_inst * (inst) = (region)->first; inst; (inst) = (inst)->next)

static inline bool weft_is(const weft_inst *inst, unsigned flags) {
    assert(inst);
    return weft_ops[inst->op].flags & flags;
}

static inline bool weft_is_float(weft_type type) {
    return type == WEFT_F32 || type == WEFT_F64;
}

static inline bool weft_is_integer(weft_type type) {
    return type == WEFT_I32 || type == WEFT_I64;
}

/* Returns whether the instruction gives an element of an array that the kernel writes. That may change from
 * one run of the instruction to the next. */
static inline bool weft_reads_written(const weft_inst *inst) {
    return inst->op == WEFT_OP_FETCH || inst->op == WEFT_OP_UPDATE;
}

/* Returns whether the instruction is a FETCH, a STORE or an UPDATE. */
static inline bool weft_is_in_place(const weft_inst *inst) {
    return weft_reads_written(inst) || inst->op == WEFT_OP_STORE;
}

/* Returns the op that an ADD, an AND, an OR or an XOR among the updates applies. */
static inline weft_op weft_updating_op(weft_update update) {
    static const weft_op ops[] = {WEFT_OP_ADD, WEFT_OP_AND, WEFT_OP_OR, WEFT_OP_XOR};
    return ops[update];
}

/* Returns the type that holds an element as it is stored. */
static inline weft_type weft_type_of_element(weft_element element) {
    return element == WEFT_FLOAT64 ? WEFT_F64 : element == WEFT_FLOAT32 ? WEFT_F32 : WEFT_I32;
}

/* Returns the op that combines two values of a sum, a min or a max. */
static inline weft_op weft_combining_op(weft_fold fold) {
    return fold == WEFT_FOLD_SUM ? WEFT_OP_ADD : fold == WEFT_FOLD_MIN ? WEFT_OP_MIN : WEFT_OP_MAX;
}

static inline uint32_t weft_region_count(const weft_inst *construct) {
    return construct->op == WEFT_OP_IF ? 2 : 1;
}

/* Returns the innermost construct that holds `inst`, or NULL. */
static inline weft_inst *weft_parent(const weft_inst *inst) {
    return inst->region->owner;
}

/* Returns the innermost LOOP that holds `inst`, or NULL. */
static inline const weft_inst *weft_loop_around(const weft_inst *inst) {
    do
        inst = weft_parent(inst);
    while (inst && inst->op != WEFT_OP_LOOP);
    return inst;
}

/* Returns whether `value`, which must be visible somewhere inside `construct`, is defined outside it. */
static inline bool weft_is_outside(const weft_inst *value, const weft_inst *construct) {
    return value->region->depth <= construct->region->depth;
}

/* Returns whether an instruction is the construct, or lies anywhere in it. */
static inline bool weft_is_within(const weft_inst *inst, const weft_inst *construct) {
    while (inst && inst != construct)
        inst = weft_parent(inst);
    return inst;
}

double weft_scalar_number(weft_scalar scalar, weft_type type);
weft_scalar weft_scalar_from(double number, weft_type type);

/* Returns the number that a CONST holds. */
double weft_constant_number(const weft_inst *constant);

/* Returns whether `inst` is this constant. It tells 0 from -0. */
bool weft_is_constant(const weft_inst *inst, double number);

/* These list the incoming values of a merge. A RESULT has one for each exit. A CARRIED has its initial value
 * and then, if the loop repeats, its next value. */
uint32_t weft_incoming_count(const weft_inst *merge);
weft_inst *weft_incoming(const weft_inst *merge, uint32_t which);

/* Returns the merges that the operands of an EXIT, a LOOP or a REPEAT set. */
const weft_insts *weft_merges_set_by(const weft_inst *inst);

const char *weft_type_name(weft_type type);

/* Returns the function as text. The text has no addresses, so equal functions print alike. */
const char *weft_print(weft_job *job, const weft_func *fn);

/* Fails with WEFT_ERROR_INTERNAL, naming `stage`, unless the function keeps the rules above. */
void weft_verify(weft_job *job, const weft_func *fn, const char *stage);

#endif
