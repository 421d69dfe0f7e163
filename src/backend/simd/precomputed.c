/* Writing and reading a tape (passes/grid/precompute.h). An entry has a scalar for the tile or for each of
 * its rows, or else the tile's vectors. */
#include <llvm-c/Target.h>

#include "backend/simd/vectorizer.h"

void weft_rewind_tape(weft_vectorizer *g, LLVMValueRef start) {
    g->tape_place = weft_stack_slot(g, LLVMTypeOf(start));
    LLVMBuildStore(g->emit.builder, start, g->tape_place);
}

static uint32_t item_count(const weft_vectorizer *g, const weft_precomputed *precomputed) {
    return precomputed->axes & WEFT_ALONG_X   ? g->tile.vectors
           : precomputed->axes & WEFT_ALONG_Y ? g->tile.rows
                                              : 1;
}

static LLVMTypeRef item_type(const weft_vectorizer *g, const weft_precomputed *precomputed, weft_type type) {
    LLVMTypeRef scalar = weft_llvm_type(&g->emit, type == WEFT_BOOL ? WEFT_I32 : type);
    return precomputed->axes & WEFT_ALONG_X ? LLVMVectorType(scalar, g->tile.width) : scalar;
}

/* Gives the place of the next entry, and moves past it. Vectors stay aligned. */
static LLVMValueRef take_entry(weft_vectorizer *g, const weft_precomputed *precomputed, LLVMTypeRef item) {
    LLVMBuilderRef b = g->emit.builder;
    size_t bytes =
        item_count(g, precomputed) * LLVMABISizeOfType(LLVMGetModuleDataLayout(g->emit.module), item);
    if (g->precomputed_axes & WEFT_ALONG_X && bytes < g->isa->vector_bytes)
        bytes = g->isa->vector_bytes;
    g->precomputed_bytes += bytes * (size_t)precomputed->most_runs;
    LLVMValueRef place = LLVMBuildLoad2(b, LLVMGetAllocatedType(g->tape_place), g->tape_place, "");
    LLVMBuildStore(b,
                   weft_offset_pointer(g, LLVMInt8TypeInContext(g->emit.context), place,
                                       weft_constant(g, WEFT_I64, (double)bytes)),
                   g->tape_place);
    return place;
}

static LLVMValueRef item_of(const weft_vectorizer *g, const weft_inst *record, uint32_t index) {
    const weft_inst *value = record->operands[0];
    if (record->detail.precomputed->axes & WEFT_ALONG_X)
        return weft_vector_of(g, value, (weft_part){0, index});
    if (!weft_is_varying(g, value))
        return weft_scalar_of(g, value, (weft_part){index, 0});
    /* What comes from a local array has lanes, even if they are all equal. */
    return LLVMBuildExtractElement(g->emit.builder, weft_vector_of(g, value, (weft_part){index, 0}),
                                   weft_constant(g, WEFT_I32, 0), "");
}

void weft_generate_record(weft_vectorizer *g, const weft_inst *record) {
    LLVMBuilderRef b = g->emit.builder;
    const weft_precomputed *precomputed = record->detail.precomputed;
    LLVMTypeRef type = item_type(g, precomputed, record->operands[0]->type);
    LLVMValueRef entry = take_entry(g, precomputed, type);
    for (uint32_t i = 0; i < item_count(g, precomputed); i++)
        LLVMSetAlignment(LLVMBuildStore(b, LLVMBuildSExtOrBitCast(b, item_of(g, record, i), type, ""),
                                        weft_offset_pointer(g, type, entry, weft_constant(g, WEFT_I64, i))),
                         sizeof(float));
}

void weft_generate_replay(weft_vectorizer *g, const weft_inst *replay) {
    LLVMBuilderRef b = g->emit.builder;
    const weft_precomputed *precomputed = replay->detail.precomputed;
    LLVMTypeRef type = item_type(g, precomputed, replay->type);
    LLVMValueRef entry = take_entry(g, precomputed, type);
    g->values[replay->id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, item_count(g, precomputed));
    for (uint32_t i = 0; i < item_count(g, precomputed); i++) {
        LLVMValueRef item =
            LLVMBuildLoad2(b, type, weft_offset_pointer(g, type, entry, weft_constant(g, WEFT_I64, i)), "");
        LLVMSetAlignment(item, sizeof(float));
        g->values[replay->id][i] = replay->type == WEFT_BOOL
                                       ? LLVMBuildICmp(b, LLVMIntSLT, item, weft_llvm_like(item, 0), "")
                                       : item;
    }
}
