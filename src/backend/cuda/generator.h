/* Generates the LLVM function that one thread runs. */
#ifndef WEFT_BACKEND_CUDA_GENERATOR_H
#define WEFT_BACKEND_CUDA_GENERATOR_H

#include "backend/cuda/ptx.h"
#include "backend/llvm/emitter.h"
#include "base/map.h"

enum { WEFT_GLOBAL_SPACE = 1 }; /* NVPTX's address space for the card's memory */

/* The cells of the tile are numbered along its rows. */
typedef struct weft_ptx_generator {
    weft_emitter emit;
    weft_job *job;
    const weft_func *fn;
    weft_ptx *ptx;

    weft_map arguments; /* by weft_slot */
    LLVMValueRef setup_end, *locals;
    LLVMValueRef **values, **slots;   /* by id, and then by cell; the second are the stack slots of merges */
    LLVMBasicBlockRef (*landings)[2]; /* by id: a construct's end, and a loop's head */
    uint32_t first_cell, end_cell;    /* that code is being generated for: all, or one */
    const weft_inst *outputs[WEFT_MAX_RESULTS][WEFT_MAX_COMPONENTS];
} weft_ptx_generator;

/* entry.c. The generator's first four members must be set, and the tile. It fills in the slots. */
void weft_generate_ptx_entry(weft_ptx_generator *g);
LLVMValueRef weft_ptx_argument(const weft_ptx_generator *g, weft_slot slot);
LLVMValueRef weft_ptx_param(const weft_ptx_generator *g, uint32_t index, weft_type type);
LLVMValueRef weft_ptx_register(const weft_ptx_generator *g, const char *name, uint32_t axis);

/* body.c */
void weft_generate_ptx_region(weft_ptx_generator *g, const weft_region *region);
LLVMValueRef weft_ptx_stack_slot(const weft_ptx_generator *g, LLVMTypeRef type);

/* Cells that cannot differ in a value share one place for it. */
LLVMValueRef *weft_ptx_value(const weft_ptx_generator *g, const weft_inst *value, uint32_t cell);

/* memory.c */
void weft_allocate_ptx_locals(weft_ptx_generator *g);

/* A LOAD, GET or SET, given its operands. */
LLVMValueRef weft_generate_ptx_access(weft_ptx_generator *g, const weft_inst *access, LLVMValueRef *operands);

/* Of an element, from i32 indices and strides. The first stride is the number of components. */
LLVMValueRef weft_ptx_offset(const weft_ptx_generator *g, const LLVMValueRef *indices,
                             const LLVMValueRef *strides, uint32_t component);

/* scatter.c. The tile is one cell. */
void weft_generate_ptx_scatter(weft_ptx_generator *g, const weft_inst *scatter);

/* libdevice.c. The second links in what the first has called, if anything. */
LLVMValueRef weft_call_libdevice(weft_emitter *e, weft_op op, LLVMValueRef *operands);
weft_status weft_link_libdevice(LLVMModuleRef module, weft_error *error);

static inline LLVMValueRef weft_ptx_constant(const weft_ptx_generator *g, weft_type type, double number) {
    return weft_llvm_like(LLVMConstNull(weft_llvm_type(&g->emit, type)), number);
}

#endif
