/* The state of the vectoriser while it generates one entry, and what its files offer each other. */
#ifndef WEFT_BACKEND_SIMD_VECTORIZER_H
#define WEFT_BACKEND_SIMD_VECTORIZER_H

#include "backend/simd/bins.h"
#include "backend/simd/load_kinds.h"
#include "backend/simd/tile.h"
#include "lir/builder.h"
#include "math/operators.h"

/* A part is one of the tile's vectors. */
typedef struct weft_part {
    uint32_t row, column;
} weft_part;

/* The lanes that are running in each part. They are all NULL when every lane is known to be. At least one
 * lane of the tile always is. */
typedef struct weft_mask {
    weft_lir_value *parts[WEFT_MAX_PARTS];
} weft_mask;

typedef struct weft_vectorizer {
    weft_job *job;
    const weft_func *fn;
    weft_lir_function *code;
    const weft_isa *isa;
    unsigned disabled; /* As in weft_host. */
    weft_tile tile;
    weft_axes precomputed_axes;
    bool has_precomputation, is_precomputing, is_border;
    bool updates_atomically; /* As in weft_codegen_plan. */
    weft_bin_format bin_format;
    weft_load_kinds *load_kinds; /* By read, or NULL. */
    weft_lir_type index;         /* The type of offsets and of places in the grid. */

    weft_lir_value *params, *report, *scratch, *keeps_results_cached;
    weft_lir_value *origin[WEFT_AXIS_COUNT]; /* The first cell of the tile. */
    weft_lir_value *first_fresh[2];          /* The same along x and y, before the tile was moved back. */
    weft_lir_value **arrays, **results, **locals; /* Their addresses, by index. */
    weft_lir_value *direct_data, *direct_length;  /* As in weft_direct_result. */
    size_t *scratch_bytes;                        /* How much of the scratch memory has been given out. */
    bool *needs_joined_rows;                      /* As in weft_vectorized. */
    size_t precomputed_bytes;
    const weft_lir_variable *precomputed_cursor;

    /* These are by id. A value has a copy for each row if it differs by row. If it is varying, it has that
     * for each column too, and each copy is a vector; otherwise a copy is the scalar of the row's first lane.
     */
    weft_lir_value ***values;
    const weft_lir_variable ***merge_variables; /* Jumps set these, one for each copy of a merge. */
    struct weft_jump_target **jump_targets;     /* Each construct has one. */
    const weft_inst *outputs[WEFT_MAX_RESULTS][WEFT_MAX_COMPONENTS];

    weft_mask mask;
    const weft_lir_value *idle; /* The block to leave when no lane is left running. */
} weft_vectorizer;

static inline bool weft_prefers_less_code(const weft_vectorizer *g) {
    return g->code->module->target.prefers_less_code;
}

/* Returns the width of a grid that is sure to fill just so many lanes of one vector, and otherwise 0. */
static inline uint32_t weft_fixed_lane_count(const weft_vectorizer *g) {
    weft_range width = weft_grid_of(g->fn->interface)[0].range;
    return g->tile.is_masked && weft_range_is_single(width) && width.low < g->tile.width ? (uint32_t)width.low
                                                                                         : 0;
}

/* ---- parts.c ---- */

uint32_t weft_copy_count(const weft_vectorizer *g, const weft_inst *value);
weft_part weft_part_of_copy(const weft_vectorizer *g, const weft_inst *value, uint32_t copy);
uint32_t weft_part_count(const weft_vectorizer *g);
weft_part weft_part_at(const weft_vectorizer *g, uint32_t index);
uint32_t weft_part_index(const weft_vectorizer *g, weft_part part);
bool weft_is_varying(const weft_vectorizer *g, const weft_inst *value);
bool weft_is_uniform(const weft_vectorizer *g, const weft_inst *value);

/* Returns the type that has one such element for each lane of a part. */
weft_lir_type weft_part_type(const weft_vectorizer *g, weft_lir_type element);

/* Returns the i32 `first + lane * step` in each lane of a part. */
weft_lir_value *weft_lane_numbers(const weft_vectorizer *g, int64_t first, int64_t step);

/* Makes room for the copies of a value, and returns them. */
weft_lir_value **weft_new_copies(const weft_vectorizer *g, const weft_inst *value);

/* Returns what a value that is not varying holds in the first lane of the part's row. */
weft_lir_value *weft_scalar_of(const weft_vectorizer *g, const weft_inst *value, weft_part part);

/* Returns what any value holds in each lane of a part. */
weft_lir_value *weft_vector_of(const weft_vectorizer *g, const weft_inst *value, weft_part part);

/* Returns a param as a scalar. It is a constant if it was compiled in, and is otherwise loaded in the
 * prologue. */
weft_lir_value *weft_generate_param(const weft_vectorizer *g, uint32_t index, weft_lir_type type);

/* Returns the address of memory for `count` values, which the thread has to itself during the call. */
weft_lir_value *weft_take_scratch(const weft_vectorizer *g, weft_lir_type type, uint32_t count);

/* Returns the same on the stack, where an optimiser can keep the values in registers, if the target has one.
 */
weft_lir_value *weft_take_stack(const weft_vectorizer *g, weft_lir_type type, uint32_t count);

/* ---- addresses.c ---- */

/* Returns an i32 that is not varying, for the first lane of the part's row, at the width of an address. */
weft_lir_value *weft_wide_index(const weft_vectorizer *g, const weft_inst *index, weft_part part);

/* ---- across_lanes.c ---- */

weft_lir_value *weft_generate_across_lanes(const weft_vectorizer *g, const weft_inst *inst, weft_part part);

/* ---- gather.c ---- */

/* Reads an element at `base + offset * scale` in the lanes of `mask`, which may be NULL, and gives 0 in the
 * rest. There must be an element at `base`. */
weft_lir_value *weft_gather(const weft_vectorizer *g, weft_lir_type element, weft_lir_value *base,
                            weft_lir_value *offsets, uint32_t scale, weft_lir_value *mask);

/* Does the same for memory that nothing writes. */
weft_lir_value *weft_gather_from_array(const weft_vectorizer *g, weft_lir_type element, weft_lir_value *base,
                                       weft_lir_value *offsets, uint32_t scale, weft_lir_value *mask);

/* ---- loads.c ---- */

/* Sets the copies of a LOAD. The first LOAD of a cell's components sets those of the others too. */
void weft_generate_load(weft_vectorizer *g, const weft_inst *first);

/* ---- in_place.c ---- */

/* Generates a FETCH, a STORE or an UPDATE. */
void weft_generate_in_place(const weft_vectorizer *g, const weft_inst *inst);
void weft_generate_log(const weft_vectorizer *g, const weft_inst *log);

/* ---- locals.c ---- */

void weft_allocate_locals(weft_vectorizer *g);
void weft_clear_locals(const weft_vectorizer *g);
weft_lir_value *weft_generate_get(const weft_vectorizer *g, const weft_inst *get, weft_part part);
void weft_generate_set(const weft_vectorizer *g, const weft_inst *set);

/* Returns what a GET with uniform operands gives in one lane of the first part. */
weft_lir_value *weft_generate_get_in_lane(const weft_vectorizer *g, const weft_inst *get,
                                          weft_lir_value *lane);

/* ---- precomputed.c ---- */

void weft_rewind_precomputed(weft_vectorizer *g, weft_lir_value *start);
void weft_generate_save(weft_vectorizer *g, const weft_inst *save);
void weft_generate_reload(weft_vectorizer *g, const weft_inst *reload);

/* ---- scatter.c ---- */

/* Loads what the entry needs of its weft_direct_result, if it has one. */
void weft_find_direct_result(weft_vectorizer *g);
void weft_generate_scatter(const weft_vectorizer *g, const weft_inst *scatter);

/* ---- stores.c ---- */

void weft_store_results(const weft_vectorizer *g);

/* Returns whether the results bypass the caches. Other threads then see them only after a fence. */
bool weft_streams_results(const weft_vectorizer *g);

/* ---- control.c ---- */

void weft_generate_region(weft_vectorizer *g, const weft_region *region);

#endif
