/* How a value is laid out over the parts of a tile. */
#include "backend/simd/vectorizer.h"

bool weft_is_varying(const weft_vectorizer *g, const weft_inst *value) {
    return g->tile.lanes[value->id].spread == WEFT_VARYING;
}

bool weft_is_uniform(const weft_vectorizer *g, const weft_inst *value) {
    return g->tile.lanes[value->id].spread == WEFT_UNIFORM;
}

static uint32_t column_count(const weft_vectorizer *g, const weft_inst *value) {
    return weft_is_varying(g, value) ? g->tile.vectors : 1;
}

uint32_t weft_copy_count(const weft_vectorizer *g, const weft_inst *value) {
    return column_count(g, value) * (g->tile.lanes[value->id].differs_by_row ? g->tile.rows : 1);
}

weft_part weft_part_of_copy(const weft_vectorizer *g, const weft_inst *value, uint32_t copy) {
    return (weft_part){copy / column_count(g, value), copy % column_count(g, value)};
}

uint32_t weft_part_count(const weft_vectorizer *g) {
    return g->tile.rows * g->tile.vectors;
}

weft_part weft_part_at(const weft_vectorizer *g, uint32_t index) {
    return (weft_part){index / g->tile.vectors, index % g->tile.vectors};
}

uint32_t weft_part_index(const weft_vectorizer *g, weft_part part) {
    return part.row * g->tile.vectors + part.column;
}

LLVMValueRef weft_constant(const weft_vectorizer *g, weft_type type, double number) {
    return weft_llvm_like(LLVMConstNull(weft_llvm_type(&g->emit, type)), number);
}

LLVMValueRef weft_lane_numbers(const weft_vectorizer *g, weft_type type, int64_t first, int64_t step) {
    LLVMValueRef numbers[64];
    for (uint32_t i = 0; i < g->tile.width; i++)
        numbers[i] = weft_constant(g, type, (double)(first + i * step));
    return LLVMConstVector(numbers, g->tile.width);
}

/* Of a value that is not varying: its value in the tile's first lane of that row. */
LLVMValueRef weft_scalar_of(const weft_vectorizer *g, const weft_inst *value, weft_part part) {
    return g->values[value->id][g->tile.lanes[value->id].differs_by_row ? part.row : 0];
}

/* LLVM compares each constant vector with all the earlier ones in its function, which takes seconds where
 * there are thousands. It does not see one that is loaded like this. */
static LLVMValueRef load_constant(const weft_vectorizer *g, LLVMValueRef constant) {
    LLVMValueRef place = LLVMAddGlobal(g->emit.module, LLVMTypeOf(constant), "");
    LLVMSetInitializer(place, constant);
    LLVMSetGlobalConstant(place, true);
    LLVMSetLinkage(place, LLVMPrivateLinkage);
    LLVMValueRef loaded = LLVMBuildLoad2(g->emit.builder, LLVMTypeOf(constant), place, "");
    LLVMSetVolatile(loaded, true);
    return loaded;
}

LLVMValueRef weft_vector_of(const weft_vectorizer *g, const weft_inst *value, weft_part part) {
    weft_lanes lanes = g->tile.lanes[value->id];
    if (lanes.spread == WEFT_VARYING)
        return g->values[value->id][(lanes.differs_by_row ? part.row * g->tile.vectors : 0) + part.column];
    LLVMValueRef scalar = weft_scalar_of(g, value, part);
    if (g->loads_constants && value->op == WEFT_OP_CONST && value->type != WEFT_BOOL)
        scalar = load_constant(g, scalar);
    LLVMValueRef first = weft_llvm_splat(&g->emit, scalar, g->tile.width);
    if (lanes.spread == WEFT_UNIFORM)
        return first;
    int64_t lanes_before = (int64_t)part.column * g->tile.width;
    return LLVMBuildAdd(g->emit.builder, first,
                        weft_lane_numbers(g, value->type, lanes_before * lanes.stride, lanes.stride), "");
}

LLVMValueRef weft_stack_slot(const weft_vectorizer *g, LLVMTypeRef type) {
    return weft_llvm_stack_slot(&g->emit, g->setup_end, type);
}

LLVMValueRef weft_lasting_slot(const weft_vectorizer *g, LLVMValueRef first) {
    LLVMValueRef slot = weft_stack_slot(g, LLVMTypeOf(first));
    LLVMBasicBlockRef here = LLVMGetInsertBlock(g->emit.builder);
    LLVMPositionBuilderBefore(g->emit.builder, g->setup_end);
    LLVMBuildStore(g->emit.builder, first, slot);
    LLVMPositionBuilderAtEnd(g->emit.builder, here);
    return slot;
}

LLVMValueRef weft_both(const weft_vectorizer *g, LLVMValueRef a, LLVMValueRef b) {
    return a && b ? LLVMBuildAnd(g->emit.builder, a, b, "") : a ? a : b;
}
