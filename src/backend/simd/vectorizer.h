/* Generates the LLVM function that computes a rectangle of the grid, a tile at a time. */
#ifndef WEFT_BACKEND_SIMD_VECTORIZER_H
#define WEFT_BACKEND_SIMD_VECTORIZER_H

#include "backend/llvm/emitter.h"
#include "backend/simd/plan.h"

/* Computes the cells [x, x_end) by [y, y_end) of plane z. The last tiles are moved back to end there, if need
 * be to before x or y. `scratch` and `tape` are this thread's own. `result` repeats the first of `results`,
 * since only an argument can tell LLVM that it overlaps nothing. */
typedef void weft_entry(const double *params, const void *const *arrays, void *result, void *const *results,
                        void *report, void *scratch, void *tape, int64_t x, int64_t x_end, int64_t y,
                        int64_t y_end, int64_t z);

/* One of the tile's vectors. */
typedef struct weft_part {
    uint32_t row, column;
} weft_part;

/* The lanes that are running, for each part; all NULL when every lane is known to be. At least one always is.
 */
typedef struct weft_mask {
    LLVMValueRef parts[WEFT_MAX_PARTS];
} weft_mask;

/* How an array is read, for explain.c. A read may be several of these, as when a test picks one. */
typedef uint8_t weft_load_kinds;
enum {
    WEFT_LOAD_BROADCAST = 1,
    WEFT_LOAD_CONTIGUOUS = 2,
    WEFT_LOAD_SHUFFLED = 4,
    WEFT_LOAD_TRANSPOSED = 8,
    WEFT_LOAD_GATHERED = 16,
    WEFT_LOAD_PRECOMPUTED = 32
};

typedef struct weft_vectorizer {
    weft_emitter emit;
    weft_job *job;
    const weft_func *fn;
    const weft_isa *isa;
    weft_tile tile;
    weft_axes precomputed_axes;
    bool is_precomputing;
    weft_load_kinds *load_kinds; /* by read, to add to; NULL if the function has no list of reads */
    unsigned disabled;           /* as in weft_host */

    LLVMValueRef params, report, scratch;
    LLVMValueRef origin[WEFT_AXIS_COUNT];    /* i64s: the first cell of the tile */
    LLVMValueRef first_fresh[2];             /* likewise, along x and y, before it was moved back */
    LLVMValueRef *arrays, *results, *locals; /* pointers, by index */
    LLVMValueRef setup_end;                  /* the last instruction of the entry block */
    size_t scratch_bytes, precomputed_bytes;
    LLVMValueRef tape_place; /* a stack slot */

    /* By id. A value has a row of copies if it differs by row, each a column of vectors if it is varying and
     * one scalar, lane 0's, if not. */
    LLVMValueRef **values;
    LLVMValueRef **slots;           /* likewise, of a merge: the stack slots that jumps store to */
    struct weft_landing **landings; /* by id, of a construct */
    const weft_inst *outputs[WEFT_MAX_RESULTS][WEFT_MAX_COMPONENTS];

    WEFT_VECTOR(LLVMValueRef) spare_slots; /* of constructs that have ended */
    uint32_t generated_count;
    bool loads_constants; /* see parts.c */

    weft_mask mask;
    LLVMBasicBlockRef idle; /* where to go when no lane is left running */
} weft_vectorizer;

/* entry.c. The generator's members up to `disabled` must be set. */
void weft_generate_entry(weft_vectorizer *g, const char *name);
LLVMValueRef weft_generate_param(weft_vectorizer *g, uint32_t index, weft_type type);

/* parts.c */
uint32_t weft_copy_count(const weft_vectorizer *g, const weft_inst *value);
weft_part weft_part_of_copy(const weft_vectorizer *g, const weft_inst *value, uint32_t copy);
uint32_t weft_part_count(const weft_vectorizer *g);
weft_part weft_part_at(const weft_vectorizer *g, uint32_t index);
uint32_t weft_part_index(const weft_vectorizer *g, weft_part part);
bool weft_is_varying(const weft_vectorizer *g, const weft_inst *value);
bool weft_is_uniform(const weft_vectorizer *g, const weft_inst *value);
LLVMValueRef weft_constant(const weft_vectorizer *g, weft_type type, double number);
LLVMValueRef weft_lane_numbers(const weft_vectorizer *g, weft_type type, int64_t first, int64_t step);
LLVMValueRef weft_scalar_of(const weft_vectorizer *g, const weft_inst *value, weft_part part);
LLVMValueRef weft_vector_of(const weft_vectorizer *g, const weft_inst *value, weft_part part);
LLVMValueRef weft_stack_slot(const weft_vectorizer *g, LLVMTypeRef type);

/* A slot that keeps its value from tile to tile, and starts with the constant `first`. */
LLVMValueRef weft_lasting_slot(const weft_vectorizer *g, LLVMValueRef first);

/* `a && b`, where NULL stands for true. */
LLVMValueRef weft_both(const weft_vectorizer *g, LLVMValueRef a, LLVMValueRef b);

/* control.c */
void weft_generate_region(weft_vectorizer *g, const weft_region *region);

/* addresses.c */
LLVMValueRef weft_offset_pointer(const weft_vectorizer *g, LLVMTypeRef element, LLVMValueRef base,
                                 LLVMValueRef offset);

/* loads.c */

/* Sets the LOAD's `values`. The first of a cell's components sets those of the others too. */
void weft_generate_load(weft_vectorizer *g, const weft_inst *first);

/* Reads `base[offsets]` in the lanes of `mask`, which may be NULL, and gives 0 in the rest. `base[0]` must
 * exist. */
LLVMValueRef weft_gather(weft_vectorizer *g, LLVMTypeRef element, LLVMValueRef base, LLVMValueRef offsets,
                         LLVMValueRef mask);

/* scatter.c */
void weft_generate_scatter(weft_vectorizer *g, const weft_inst *scatter);

/* stores.c */
void weft_store_results(weft_vectorizer *g);

/* If so, other threads see them only after a fence. */
bool weft_streams_results(const weft_vectorizer *g);

/* locals.c */
void weft_allocate_locals(weft_vectorizer *g);
void weft_clear_locals(weft_vectorizer *g);
LLVMValueRef weft_generate_get(weft_vectorizer *g, const weft_inst *get, weft_part part);
void weft_generate_set(weft_vectorizer *g, const weft_inst *set);

/* taping.c */
void weft_rewind_tape(weft_vectorizer *g, LLVMValueRef start);
void weft_generate_record(weft_vectorizer *g, const weft_inst *record);
void weft_generate_replay(weft_vectorizer *g, const weft_inst *replay);

/* math.c */
#define WEFT_SLEEF_LIBRARY "libsleef.so.3"
LLVMValueRef weft_call_sleef(weft_emitter *e, weft_op op, LLVMValueRef *operands);

#endif
