/* Scatters. A thread has a row of float64 bins to itself, and updates them a lane at a time, since two lanes
 * may name one bin. A lane that has nothing to give updates a spare bin, so there is no branch. */
#include "backend/cpu/generator.h"

_Static_assert((int)WEFT_MAX_LANES <= (int)WEFT_SPARE_BINS, "each lane has a spare bin");

/* A tile that was moved back to end with its rectangle begins with cells that another has done. NULL for all.
 */
static LLVMValueRef fresh_lanes(weft_generator *g, weft_part part) {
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

static void scatter_part(weft_generator *g, const weft_inst *scatter, weft_part part) {
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    const weft_interface *interface = g->fn->interface;
    LLVMTypeRef f64 = weft_llvm_type(e, WEFT_F64);
    LLVMValueRef lanes =
        weft_both(g, weft_both(g, g->mask.parts[weft_part_index(g, part)], fresh_lanes(g, part)),
                  weft_vector_of(g, scatter->operands[0], part));
    LLVMValueRef count = weft_generate_param(g, interface->fold_param + WEFT_FOLD_PARAM_BINS, WEFT_I32);
    LLVMValueRef spares =
        LLVMBuildAdd(b, weft_llvm_splat(e, count, g->tile.width), weft_lane_numbers(g, WEFT_I32, 0, 1), "");
    LLVMValueRef indices =
        LLVMBuildSelect(b, lanes, weft_vector_of(g, scatter->operands[1], part), spares, "");
    LLVMValueRef values = weft_llvm_convert(e, weft_vector_of(g, scatter->operands[2], part), f64, true);
    for (uint32_t i = 0; i < g->tile.width; i++) {
        LLVMValueRef lane = weft_constant(g, WEFT_I32, i);
        LLVMValueRef index =
            LLVMBuildZExt(b, LLVMBuildExtractElement(b, indices, lane, ""), weft_llvm_type(e, WEFT_I64), "");
        LLVMValueRef bin = weft_offset_pointer(g, f64, g->results[0], index);
        LLVMBuildStore(b,
                       weft_llvm_fold(e, interface->folding.fold, LLVMBuildLoad2(b, f64, bin, ""),
                                      LLVMBuildExtractElement(b, values, lane, "")),
                       bin);
    }
}

void weft_generate_scatter(weft_generator *g, const weft_inst *scatter) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        scatter_part(g, scatter, weft_part_at(g, i));
}
