/* The IR: one function for one cell, with everything inlined.
 *
 * Control flow is structured. A region is a list of instructions that ends with a jump, or with a construct
 * that nothing exits; only the function's body just ends. A value is defined once and is visible in the rest
 * of its region, so it leaves a construct only as one of its results:
 *
 *   %9 = loop (%4 = 0, %5 = 0) {        carried values, with those of the first trip
 *     if %6 { exit loop (%5) } else { exit if }
 *     repeat (%7, %8)
 *   }
 */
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
    weft_inst *owner; /* the construct; NULL for the function's body */
    uint32_t depth;
    bool is_open;  /* the builder is inside it */
    bool is_ended; /* control cannot reach its end */
} weft_region;

/* An array of each cell's own. Lowering keeps every variable in one, and most are promoted to values. */
typedef struct weft_local {
    weft_type type;
    uint32_t index; /* among the function's locals */
    uint32_t length;
    const weft_region *scope; /* until promotion: no value lasts from one entry of this region to the next */
    bool is_initialized;      /* every element is set before any is read; else the cell starts with zeros */
    const double *table;      /* the elements, if they are constants that nothing sets */
} weft_local;

typedef struct weft_construct {
    weft_region regions[2]; /* an IF has two */
    weft_insts results, carried;
    weft_insts exits;
    weft_inst *repeat; /* NULL if the end of the body cannot be reached */
} weft_construct;

/* What an EXPECT claims: that its operand, a tag, is a missing value or one of `tag`'s shape. */
typedef struct weft_claim {
    int32_t tag;
    weft_span span;
    const char *name; /* of the variable, for the message */
    /* If there is a fault, the claim is instead that the tag is none of these, each a bit. Where that cannot
     * be proved, the kernel checks it as it runs. */
    const char *fault;
    unsigned forbidden;
} weft_claim;

/* A set of the grid's axes. */
typedef uint8_t weft_axes;
enum { WEFT_ALONG_X = 1, WEFT_ALONG_Y = 2, WEFT_ALONG_Z = 4, WEFT_ALONG_ALL = 7 };

/* A value that goes on a tape. */
typedef struct weft_precomputed {
    uint32_t origin; /* its id in the function that was split */
    weft_axes axes;  /* that it depends on */
    weft_range range;
    double most_runs; /* for one cell */
} weft_precomputed;

/* What an instruction has besides its operands. */
typedef union weft_detail {
    weft_scalar constant; /* CONST */
    struct {
        /* PARAM; THREAD: the axis; LOAD: the array; OUTPUT: the result; REPORT, COUNTED: the report;
         * NATIVE: which of the function's; PASS, RECEIVE: which number */
        uint32_t index;
        uint32_t component : 7; /* LOAD, OUTPUT */
        uint32_t read : 25;     /* LOAD: which of the function's. Two that differ only in this are equal */
    };
    weft_local *local;                   /* GET, SET */
    const weft_claim *claim;             /* EXPECT */
    const weft_precomputed *precomputed; /* RECORD, REPLAY */
    weft_construct *construct;           /* BLOCK, IF, LOOP */
    weft_inst *target;                   /* EXIT, REPEAT, RESULT, CARRIED: the construct */
} weft_detail;

struct weft_inst {
    weft_op op;
    weft_type type;
    uint32_t id;
    uint32_t operand_count;
    uint32_t position; /* of a RESULT or CARRIED, among the operands of the jumps that set it */
    weft_detail detail;
    weft_region *region; /* where it is visible */
    weft_inst *next;
    weft_inst *operands[];
};

typedef WEFT_VECTOR(weft_notice) weft_notices;

/* A place where the source reads an array, once for each time that it is inlined. */
typedef struct weft_read {
    weft_span span;
    uint32_t twin; /* the read whose LOAD took the place of this one's; at first, itself */
} weft_read;
typedef WEFT_VECTOR(weft_read) weft_reads;

typedef struct weft_func {
    weft_interface *interface;
    weft_region body;
    weft_insts insts; /* all of them, by id; after any pass, in the order of the text */
    WEFT_VECTOR(weft_local *) locals;
    weft_notices reports; /* what each REPORT says */
    weft_reads *reads;    /* shared by its versions; NULL if it is not one kernel's */
    WEFT_VECTOR(weft_native) natives;
    weft_native_code native_code;
    bool is_typed;  /* precision has been assigned; until then every number is an f64 */
    bool is_single; /* the arithmetic type is f32 */
} weft_func;

/* The run-time kind of a JavaScript value. Objects of one shape share a tag, from WEFT_TAG_OBJECT up. */
enum {
    /* What a read outside an array gives: `undefined` to a test, but 0 as a number, and all that is read from
     * it is outside too. It comes first so that storage which is all zeros holds it. */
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

/* For a sum, a min or a max. */
static inline weft_op weft_fold_op(weft_fold fold) {
    return fold == WEFT_FOLD_SUM ? WEFT_OP_ADD : fold == WEFT_FOLD_MIN ? WEFT_OP_MIN : WEFT_OP_MAX;
}

static inline uint32_t weft_region_count(const weft_inst *construct) {
    return construct->op == WEFT_OP_IF ? 2 : 1;
}

/* The construct that most closely holds `inst`, or NULL. */
static inline weft_inst *weft_parent(const weft_inst *inst) {
    return inst->region->owner;
}

/* The LOOP that most closely holds `inst`, or NULL. */
static inline const weft_inst *weft_loop_around(const weft_inst *inst) {
    do
        inst = weft_parent(inst);
    while (inst && inst->op != WEFT_OP_LOOP);
    return inst;
}

/* Whether `value`, which is visible somewhere inside `construct`, is defined outside it. */
static inline bool weft_is_outside(const weft_inst *value, const weft_inst *construct) {
    return value->region->depth <= construct->region->depth;
}

double weft_scalar_number(weft_scalar scalar, weft_type type);
weft_scalar weft_scalar_from(double number, weft_type type);

/* The number that a CONST holds. */
double weft_constant_number(const weft_inst *constant);

/* Whether `inst` is this constant; 0 and -0 are different ones. */
bool weft_is_constant(const weft_inst *inst, double number);

/* The values that a RESULT or CARRIED may take: those of its exits, or the first and the next. */
uint32_t weft_incoming_count(const weft_inst *merge);
weft_inst *weft_incoming(const weft_inst *merge, uint32_t which);

/* The RESULTs or CARRIEDs that the operands of an EXIT, a LOOP or a REPEAT set. */
const weft_insts *weft_merges_set_by(const weft_inst *inst);

const char *weft_type_name(weft_type type);

/* The function as text. It is the same for the same function, wherever that lies in memory. */
const char *weft_print(weft_job *job, const weft_func *fn);

/* Fails with WEFT_ERROR_INTERNAL, naming `stage`, unless the function keeps the rules above. */
void weft_verify(weft_job *job, const weft_func *fn, const char *stage);

#endif
