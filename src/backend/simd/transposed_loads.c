/* Reads in which each lane walks along a row of its own, as in `a[this.thread.x][i]`.
 *
 * A vector is loaded from each lane's row and the square is transposed, which gives the next so many reads at
 * once. They wait in a buffer. Each read tests that all lanes have come equally far from where the square
 * began, so a wrong guess about the walk costs only time. */
#include <stdio.h>

#include "backend/simd/reading.h"

enum { BUFFER, BASE, EXTENT, OFFSETS, PARAMETER_COUNT };

static LLVMTypeRef vector_type(const weft_reading *r) {
    return LLVMVectorType(r->unit, r->g->tile.width);
}

static LLVMValueRef buffered(const weft_reading *r, LLVMValueRef buffer, LLVMValueRef index) {
    return weft_offset_pointer(r->g, vector_type(r), buffer, index);
}

/* Swaps the blocks of `side` lanes that lie off the diagonal, in each square of twice that side. */
static void swap_blocks(const weft_vectorizer *g, LLVMValueRef *rows, uint32_t side) {
    uint32_t width = g->tile.width;
    LLVMValueRef low[WEFT_MAX_LANES], high[WEFT_MAX_LANES];
    for (uint32_t lane = 0; lane < width; lane++) {
        low[lane] = weft_constant(g, WEFT_I32, lane & side ? width + lane - side : lane);
        high[lane] = weft_constant(g, WEFT_I32, lane & side ? width + lane : lane + side);
    }
    for (uint32_t row = 0; row < width; row++) {
        if (row & side)
            continue;
        LLVMValueRef a = rows[row], b = rows[row + side];
        rows[row] = LLVMBuildShuffleVector(g->emit.builder, a, b, LLVMConstVector(low, width), "");
        rows[row + side] = LLVMBuildShuffleVector(g->emit.builder, a, b, LLVMConstVector(high, width), "");
    }
}

static void buffer_square(const weft_reading *r, const LLVMValueRef *given, LLVMValueRef starts,
                          bool is_backward) {
    const weft_vectorizer *g = r->g;
    uint32_t width = g->tile.width;
    LLVMValueRef rows[WEFT_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < width; lane++) {
        LLVMValueRef start =
            LLVMBuildExtractElement(g->emit.builder, starts, weft_constant(g, WEFT_I32, lane), "");
        rows[lane] = weft_load_units(r, weft_offset_pointer(g, r->unit, given[BASE], start), 0, NULL);
    }
    for (uint32_t side = width / 2; side > 0; side /= 2)
        swap_blocks(g, rows, side);
    for (uint32_t i = 0; i < width; i++)
        LLVMBuildStore(g->emit.builder, rows[is_backward ? width - 1 - i : i],
                       buffered(r, given[BUFFER], weft_constant(g, WEFT_I64, i)));
}

/* Gives how many reads it has buffered. A lane whose vector lies wholly outside the array will want none of
 * it. If one lies across an end, just the read in hand is gathered. */
static LLVMValueRef refill(const weft_reading *r, const LLVMValueRef *given, bool is_backward) {
    weft_vectorizer *g = r->g;
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    double last = g->tile.width - 1;
    LLVMValueRef extent = weft_llvm_splat(e, given[EXTENT], g->tile.width);
    LLVMValueRef starts = LLVMBuildSub(b, given[OFFSETS], weft_llvm_like(extent, is_backward ? last : 0), "");
    LLVMValueRef ends = LLVMBuildAdd(b, starts, weft_llvm_like(extent, last), "");
    LLVMValueRef has_start = LLVMBuildICmp(b, LLVMIntULT, starts, extent, "");
    LLVMValueRef has_end = LLVMBuildICmp(b, LLVMIntULT, ends, extent, "");
    LLVMValueRef is_whole = weft_llvm_all(e, LLVMBuildICmp(b, LLVMIntEQ, has_start, has_end, ""));
    LLVMValueRef is_long = LLVMBuildICmp(b, LLVMIntUGT, given[EXTENT], weft_constant(g, WEFT_I32, last), "");

    weft_fork fork = weft_llvm_fork(e, LLVMBuildAnd(b, is_whole, is_long, ""));
    buffer_square(r, given, LLVMBuildSelect(b, has_start, starts, weft_llvm_like(starts, 0), ""),
                  is_backward);
    weft_llvm_turn(e, &fork, weft_constant(g, WEFT_I32, g->tile.width));
    LLVMValueRef is_inside = LLVMBuildICmp(b, LLVMIntULT, given[OFFSETS], extent, "");
    LLVMBuildStore(b, weft_gather(g, r->unit, given[BASE], given[OFFSETS], is_inside), given[BUFFER]);
    return weft_llvm_join(e, &fork, weft_constant(g, WEFT_I32, 1));
}

/* One function serves all the walks of a module that have the same element and direction. */
static LLVMValueRef call_refill(const weft_reading *r, LLVMValueRef *arguments, bool is_backward) {
    const weft_emitter *e = &r->g->emit;
    LLVMTypeRef types[PARAMETER_COUNT];
    for (int i = 0; i < PARAMETER_COUNT; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef signature = LLVMFunctionType(weft_llvm_type(e, WEFT_I32), types, PARAMETER_COUNT, false);
    char symbol[32];
    (void)snprintf(symbol, sizeof symbol, "transpose.%d.%d", r->array->element, is_backward);
    LLVMValueRef function = LLVMGetNamedFunction(e->module, symbol);
    if (!function) {
        LLVMBasicBlockRef here = LLVMGetInsertBlock(e->builder);
        function = weft_llvm_begin_function(e, symbol, signature);
        LLVMValueRef given[PARAMETER_COUNT];
        LLVMGetParams(function, given);
        LLVMBuildRet(e->builder, refill(r, given, is_backward));
        LLVMPositionBuilderAtEnd(e->builder, here);
    }
    return LLVMBuildCall2(e->builder, signature, function, arguments, PARAMETER_COUNT, "");
}

static LLVMValueRef read_slot(const weft_vectorizer *g, LLVMValueRef slot) {
    return LLVMBuildLoad2(g->emit.builder, LLVMGetAllocatedType(slot), slot, "");
}

weft_units weft_load_walking(const weft_reading *r, bool is_backward) {
    weft_vectorizer *g = r->g;
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    weft_note_load_kind(r, WEFT_LOAD_TRANSPOSED);
    LLVMValueRef zero = weft_constant(g, WEFT_I32, 0);
    LLVMValueRef offsets = weft_lane_offsets(r, WEFT_UNIFORM);
    LLVMValueRef buffer = weft_stack_slot(g, LLVMArrayType2(vector_type(r), g->tile.width));
    LLVMValueRef origin = weft_lasting_slot(g, LLVMConstNull(LLVMTypeOf(offsets)));
    LLVMValueRef count = weft_lasting_slot(g, zero);

    LLVMValueRef from = read_slot(g, origin);
    LLVMValueRef distances = LLVMBuildSub(b, is_backward ? from : offsets, is_backward ? offsets : from, "");
    LLVMValueRef distance = LLVMBuildExtractElement(b, distances, zero, "");
    LLVMValueRef is_even =
        weft_llvm_all(e, LLVMBuildICmp(b, LLVMIntEQ, distances,
                                       weft_llvm_pick(e, distances, NULL, 0, 0, g->tile.width), ""));
    weft_fork fork = weft_llvm_fork(
        e, LLVMBuildAnd(b, is_even, LLVMBuildICmp(b, LLVMIntULT, distance, read_slot(g, count), ""), ""));
    weft_llvm_turn(e, &fork, distance);
    LLVMValueRef arguments[] = {[BUFFER] = buffer,
                                [BASE] = g->arrays[r->load->detail.index],
                                [EXTENT] = weft_llvm_convert(e, weft_array_extent(r), LLVMTypeOf(zero), true),
                                [OFFSETS] = offsets};
    LLVMBuildStore(b, call_refill(r, arguments, is_backward), count);
    LLVMBuildStore(b, offsets, origin);
    LLVMValueRef address = buffered(r, buffer, weft_llvm_join(e, &fork, zero));
    return (weft_units){{LLVMBuildLoad2(b, vector_type(r), address, "")}};
}
