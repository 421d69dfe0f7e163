/* Scatters. A thread has rows of float64 bins to itself, and updates them a lane at a time, since two lanes
 * may name one bin. A lane that has nothing to give updates a spare bin, so there is no branch. */
#include "backend/simd/vectorizer.h"

_Static_assert(WEFT_SPARE_BINS - WEFT_MAX_LANES >= 0, "each lane has a spare bin");

/* A tile that was moved back to end with its rectangle begins with cells that another has done. NULL for all.
 */
static LLVMValueRef fresh_lanes(weft_vectorizer *g, weft_part part) {
    const weft_emitter *e = &g->emit;
    LLVMValueRef lanes = NULL;
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (g->first_fresh[axis] == g->origin[axis])
            continue;
        LLVMValueRef done = LLVMBuildSub(e->builder, g->first_fresh[axis], g->origin[axis], "");
        done =
            weft_llvm_splat(e, weft_llvm_convert(e, done, weft_llvm_type(e, WEFT_I32), true), g->tile.width);
        LLVMValueRef places =
            weft_lane_numbers(g, WEFT_I32, axis ? part.row : part.column * g->tile.width, axis == 0);
        lanes = weft_both(g, lanes, LLVMBuildICmp(e->builder, LLVMIntSGE, places, done, ""));
    }
    return lanes;
}

/* Reading a lane back from memory is quicker than extracting it. Volatile keeps LLVM from undoing that. */
typedef struct lane_source {
    LLVMValueRef vector, slot; /* no slot if all lanes are the same */
} lane_source;

static lane_source spill(const weft_vectorizer *g, LLVMValueRef vector, bool is_uniform) {
    lane_source source = {vector, is_uniform ? NULL : weft_stack_slot(g, LLVMTypeOf(vector))};
    if (source.slot)
        LLVMBuildStore(g->emit.builder, vector, source.slot);
    return source;
}

static LLVMValueRef take_lane(const weft_vectorizer *g, lane_source source, uint32_t lane) {
    LLVMBuilderRef b = g->emit.builder;
    if (!source.slot)
        return LLVMBuildExtractElement(b, source.vector, weft_constant(g, WEFT_I32, 0), "");
    LLVMTypeRef type = weft_llvm_lane_type(source.vector);
    LLVMValueRef value = LLVMBuildLoad2(
        b, type, weft_offset_pointer(g, type, source.slot, weft_constant(g, WEFT_I64, lane)), "");
    LLVMSetVolatile(value, true);
    return value;
}

static LLVMValueRef collective_param(weft_vectorizer *g, uint32_t index) {
    return weft_llvm_splat(&g->emit,
                           weft_generate_param(g, g->fn->interface->collective_param + index, WEFT_I32),
                           g->tile.width);
}

static LLVMValueRef find_bins(weft_vectorizer *g, const weft_inst *scatter, weft_part part) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef gives =
        weft_both(g, weft_both(g, g->mask.parts[weft_part_index(g, part)], fresh_lanes(g, part)),
                  weft_vector_of(g, scatter->operands[0], part));
    LLVMValueRef lanes = weft_lane_numbers(g, WEFT_I32, 0, 1),
                 count = collective_param(g, WEFT_COLLECTIVE_PARAM_BINS);
    LLVMValueRef indices = LLVMBuildSelect(b, gives, weft_vector_of(g, scatter->operands[1], part),
                                           LLVMBuildAdd(b, count, lanes, ""), "");
    LLVMValueRef last_row =
        LLVMBuildSub(b, collective_param(g, WEFT_COLLECTIVE_PARAM_LANE_COPIES), weft_llvm_like(lanes, 1), "");
    LLVMValueRef stride = LLVMBuildAdd(b, count, weft_llvm_like(lanes, WEFT_SPARE_BINS), "");
    return LLVMBuildAdd(b, indices, LLVMBuildMul(b, LLVMBuildAnd(b, lanes, last_row, ""), stride, ""), "");
}

static void scatter_part(weft_vectorizer *g, const weft_inst *scatter, weft_part part) {
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    LLVMTypeRef f64 = weft_llvm_type(e, WEFT_F64);
    lane_source indices = spill(g, find_bins(g, scatter, part), false);
    lane_source values =
        spill(g, weft_llvm_convert(e, weft_vector_of(g, scatter->operands[2], part), f64, true),
              weft_is_uniform(g, scatter->operands[2]));
    for (uint32_t lane = 0; lane < g->tile.width; lane++) {
        LLVMValueRef bin = weft_offset_pointer(g, f64, g->results[0], take_lane(g, indices, lane));
        LLVMValueRef value = take_lane(g, values, lane);
        LLVMBuildStore(
            b, weft_llvm_fold(e, g->fn->interface->collective.fold, LLVMBuildLoad2(b, f64, bin, ""), value),
            bin);
    }
}

void weft_generate_scatter(weft_vectorizer *g, const weft_inst *scatter) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        scatter_part(g, scatter, weft_part_at(g, i));
}
