/* Reads from arrays, and local arrays. A read whose guard is false is made at the first element, and then
 * dropped, so that there is no branch to keep loads from overlapping. A function with local arrays has a tile
 * of one cell. */
#include "backend/cuda/generator.h"

static size_t bytes_of(const weft_local *local) {
    return (local->type == WEFT_F64 || local->type == WEFT_I64 ? 8 : 4) * (size_t)local->length;
}

size_t weft_ptx_local_bytes(const weft_func *fn) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < fn->locals.count; i++)
        bytes += fn->locals.items[i]->table ? 0 : bytes_of(fn->locals.items[i]);
    return bytes;
}

void weft_allocate_ptx_locals(weft_ptx_generator *g) {
    g->locals = WEFT_NEW_ARRAY(g->job, LLVMValueRef, g->fn->locals.count);
    for (uint32_t i = 0; i < g->fn->locals.count; i++) {
        const weft_local *local = g->fn->locals.items[i];
        LLVMTypeRef type = LLVMArrayType2(weft_llvm_type(&g->emit, local->type), local->length);
        g->locals[i] = local->table ? weft_llvm_table(&g->emit, g->job, local, WEFT_GLOBAL_SPACE)
                                    : weft_ptx_stack_slot(g, type);
        if (!local->table && !local->is_initialized)
            LLVMBuildMemSet(g->emit.builder, g->locals[i],
                            LLVMConstNull(LLVMInt8TypeInContext(g->emit.context)), LLVMSizeOf(type),
                            LLVMGetAlignment(g->locals[i]));
    }
}

LLVMValueRef weft_ptx_offset(const weft_ptx_generator *g, const LLVMValueRef *indices,
                             const LLVMValueRef *strides, uint32_t component) {
    const weft_emitter *e = &g->emit;
    LLVMValueRef offset = weft_ptx_constant(g, WEFT_I64, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        LLVMValueRef index = weft_llvm_convert(e, indices[axis], LLVMTypeOf(offset), true);
        LLVMValueRef stride = weft_llvm_convert(e, strides[axis], LLVMTypeOf(offset), true);
        offset = LLVMBuildAdd(e->builder, offset, LLVMBuildMul(e->builder, index, stride, ""), "");
    }
    return LLVMBuildAdd(e->builder, offset, weft_llvm_like(offset, component), "");
}

static LLVMValueRef read_if(const weft_ptx_generator *g, LLVMValueRef guard, LLVMTypeRef type,
                            LLVMValueRef base, LLVMValueRef offset) {
    LLVMBuilderRef b = g->emit.builder;
    offset = LLVMBuildSelect(b, guard, offset, weft_llvm_like(offset, 0), "");
    LLVMValueRef value = LLVMBuildLoad2(b, type, LLVMBuildInBoundsGEP2(b, type, base, &offset, 1, ""), "");
    return LLVMBuildSelect(b, guard, value, LLVMConstNull(type), "");
}

static LLVMValueRef generate_load(const weft_ptx_generator *g, const weft_inst *load,
                                  const LLVMValueRef *operands) {
    const weft_array_info *array = &g->fn->interface->arrays[load->detail.index];
    uint32_t first_stride = array->first_param + WEFT_ARRAY_PARAM_STRIDE;
    LLVMValueRef strides[] = {weft_ptx_constant(g, WEFT_I64, array->components),
                              weft_ptx_param(g, first_stride, WEFT_I64),
                              weft_ptx_param(g, first_stride + 1, WEFT_I64)};
    LLVMValueRef value =
        read_if(g, operands[0], weft_llvm_element_type(&g->emit, array->element),
                weft_ptx_argument(g, (weft_slot){WEFT_SLOT_ARRAY, load->detail.index, WEFT_VOID}),
                weft_ptx_offset(g, operands + 1, strides, load->detail.component));
    return weft_llvm_convert(&g->emit, value, weft_llvm_type(&g->emit, load->type),
                             weft_element_range(array->element).low < 0);
}

LLVMValueRef weft_generate_ptx_access(weft_ptx_generator *g, const weft_inst *access,
                                      LLVMValueRef *operands) {
    if (access->op == WEFT_OP_LOAD)
        return generate_load(g, access, operands);
    LLVMBuilderRef b = g->emit.builder;
    LLVMTypeRef type = weft_llvm_type(&g->emit, access->detail.local->type);
    LLVMValueRef local = g->locals[access->detail.local->index];
    if (access->op == WEFT_OP_GET)
        return read_if(g, operands[0], type, local, operands[1]);
    LLVMBasicBlockRef set = weft_llvm_new_block(&g->emit, "set"),
                      after = weft_llvm_new_block(&g->emit, "after");
    LLVMBuildCondBr(b, operands[0], set, after);
    LLVMPositionBuilderAtEnd(b, set);
    LLVMBuildStore(b, operands[2], LLVMBuildInBoundsGEP2(b, type, local, &operands[1], 1, ""));
    LLVMBuildBr(b, after);
    LLVMPositionBuilderAtEnd(b, after);
    return NULL;
}
