/* The state of the CUDA generator, which turns the function for one cell into the LIR that one GPU thread
 * runs. */
#ifndef WEFT_BACKEND_CUDA_GENERATOR_H
#define WEFT_BACKEND_CUDA_GENERATOR_H

#include "backend/cuda/shape.h"
#include "lir/builder.h"
#include "math/operators.h"

/* The cells of a thread's tile are numbered along its rows. */
typedef struct weft_ptx_generator {
    weft_job *job;
    const weft_func *fn;
    weft_lir_function *code;
    weft_ptx *ptx;

    weft_map arguments; /* By weft_slot. */
    weft_lir_value **locals;
    const weft_lir_variable *spent;             /* The work that the thread has done, if it is metered. */
    weft_lir_value ***values;                   /* By id, and then by cell. */
    const weft_lir_variable ***merge_variables; /* By id, and then by cell from `first_cell`. */
    struct weft_ptx_jump_target *jump_targets;  /* By id. */
    uint32_t first_cell, end_cell; /* The cells that code is being generated for: all, or just one. */
    const weft_inst *outputs[WEFT_MAX_RESULTS][WEFT_MAX_COMPONENTS];
} weft_ptx_generator;

/* ---- inputs.c ---- */

/* Gives the function an argument for each array, result and param that it needs, and lists them as the slots.
 */
void weft_declare_ptx_arguments(weft_ptx_generator *g);

/* Returns NULL if the function has no such argument. */
weft_lir_value *weft_ptx_argument(const weft_ptx_generator *g, weft_slot slot);

/* Returns a param, which is a constant if it was compiled in. */
weft_lir_value *weft_ptx_param(const weft_ptx_generator *g, uint32_t index, weft_type type);

weft_lir_value *weft_ptx_index(const weft_ptx_generator *g, weft_gpu_index kind, uint32_t axis);

static inline bool weft_has_one_cell_along(const weft_ptx_generator *g, uint32_t axis) {
    return weft_grid_of(g->fn->interface)[axis].range.high == 1;
}

/* ---- memory.c ---- */

void weft_allocate_ptx_locals(weft_ptx_generator *g);

/* Generates an access to an array or a local, given its operands for one cell. */
weft_lir_value *weft_generate_ptx_access(const weft_ptx_generator *g, const weft_inst *access,
                                         weft_lir_value *const *operands);

/* Returns the offset of an element as an i64. The first of the strides is the number of components. */
weft_lir_value *weft_ptx_offset(weft_lir_value *const *indices, weft_lir_value *const *strides,
                                uint32_t component);

/* ---- scatter.c ---- */

/* Generates a SCATTER, given its operands. */
void weft_generate_ptx_scatter(const weft_ptx_generator *g, weft_lir_value *const *operands);

/* ---- body.c ---- */

/* Returns where a cell's copy of a value is kept. Cells that cannot differ in the value share one place. */
weft_lir_value **weft_ptx_value(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell);

void weft_generate_ptx_body(weft_ptx_generator *g);

/* ---- entry.c ---- */

/* Adds the kernel's entry to the module. `ptx` must have its tile, and is given its slots. */
void weft_generate_ptx_entry(weft_lir_module *module, const weft_func *fn, weft_ptx *ptx);

#endif
