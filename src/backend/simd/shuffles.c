/* Reads that load whole vectors and then move each cell to its lane. */
#include <stdlib.h>

#include "backend/simd/reading.h"

uint32_t weft_strided_span(const weft_reading *r, int32_t stride) {
    return (uint32_t)abs(stride) * (r->g->tile.width - 1) + r->array->components / r->unit_elements;
}

/* `so_far`, with the lanes whose unit at `place` is in `loaded`, which starts `start` units into the span. */
static LLVMValueRef take_lanes(const weft_reading *r, LLVMValueRef so_far, LLVMValueRef loaded,
                               uint32_t start, uint32_t place, int32_t stride) {
    uint32_t width = r->g->tile.width;
    LLVMValueRef order[WEFT_MAX_LANES];
    for (uint32_t lane = 0; lane < width; lane++) {
        uint32_t at = (stride < 0 ? width - 1 - lane : lane) * (uint32_t)abs(stride) + place;
        order[lane] =
            weft_constant(r->g, WEFT_I32, at >= start && at < start + width ? width + at - start : lane);
    }
    return LLVMBuildShuffleVector(r->g->emit.builder, so_far, loaded, LLVMConstVector(order, width), "");
}

/* The last vector overlaps the one before, so as to end where the span does. */
weft_units weft_load_strided(const weft_reading *r, LLVMValueRef lowest, int32_t stride) {
    uint32_t width = r->g->tile.width;
    uint32_t span = weft_strided_span(r, stride);
    weft_note_load_kind(r, stride == 1 ? WEFT_LOAD_CONTIGUOUS : WEFT_LOAD_SHUFFLED);
    weft_units units = {0};
    for (uint32_t done = 0; done < span; done += width) {
        uint32_t start = done + width < span ? done : span - width;
        LLVMValueRef loaded = weft_load_units(r, lowest, start, NULL);
        for (uint32_t i = 0; i < r->count; i++)
            units.items[i] = take_lanes(r, done ? units.items[i] : LLVMGetPoison(LLVMTypeOf(loaded)), loaded,
                                        start, r->places[i], stride);
    }
    return units;
}

static uint32_t window_elements(const weft_reading *r) {
    return 2 * r->g->tile.width * r->unit_elements;
}

/* The array's extent if that is known, and otherwise -1. */
static int64_t fixed_extent(const weft_reading *r) {
    LLVMValueRef extent = weft_array_extent(r);
    return LLVMIsAConstantInt(extent) ? LLVMConstIntGetSExtValue(extent) : -1;
}

static bool may_overhang(const weft_reading *r) {
    return fixed_extent(r) < window_elements(r);
}

bool weft_can_use_window(const weft_reading *r) {
    return r->g->isa->permute && r->unit_elements == r->array->components &&
           weft_element_bytes(r->array->element) <= sizeof(float) &&
           (weft_can_mask_loads(r) || !may_overhang(r));
}

bool weft_is_array_within_window(const weft_reading *r) {
    int64_t extent = fixed_extent(r);
    return r->unit_elements == 1 && extent > 0 && extent <= window_elements(r);
}

weft_window weft_place_window(const weft_reading *r, LLVMValueRef lanes) {
    const weft_vectorizer *g = r->g;
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    LLVMValueRef offsets = weft_lane_offsets(r, WEFT_UNIFORM);
    LLVMValueRef zero = weft_constant(g, WEFT_I64, 0);
    if (weft_is_array_within_window(r))
        return (weft_window){zero, offsets, NULL};

    LLVMValueRef first =
        weft_llvm_convert(e, LLVMBuildExtractElement(b, offsets, zero, ""), LLVMTypeOf(zero), true);
    LLVMValueRef start = LLVMBuildSub(b, first, weft_llvm_like(zero, g->tile.width * r->unit_elements), "");
    LLVMValueRef last_start =
        LLVMBuildSub(b, weft_array_extent(r), weft_llvm_like(zero, window_elements(r)), "");
    start =
        weft_llvm_call(e, "llvm.smax", weft_llvm_call(e, "llvm.smin", start, last_start, NULL), zero, NULL);
    LLVMValueRef starts =
        weft_llvm_splat(e, weft_llvm_convert(e, start, weft_llvm_lane_type(offsets), true), g->tile.width);
    LLVMValueRef deltas = LLVMBuildSub(b, offsets, starts, "");

    /* A cell of another row may also be out of step with the window's units. */
    int64_t stray_bits = ~(int64_t)(window_elements(r) - r->unit_elements);
    LLVMValueRef strays =
        LLVMBuildICmp(b, LLVMIntNE, LLVMBuildAnd(b, deltas, weft_llvm_like(deltas, (double)stray_bits), ""),
                      weft_llvm_like(deltas, 0), "");
    return (weft_window){start, deltas, LLVMBuildNot(b, weft_llvm_any(e, weft_both(g, lanes, strays)), "")};
}

/* As i32s. Only an array that is shorter than the window needs a mask, and the window then starts at 0. */
static LLVMValueRef load_half(const weft_reading *r, const weft_window *window, uint32_t half) {
    const weft_vectorizer *g = r->g;
    const weft_emitter *e = &g->emit;
    uint32_t skipped = half * g->tile.width;
    LLVMValueRef present = NULL;
    if (may_overhang(r)) {
        LLVMValueRef ends =
            weft_lane_numbers(g, WEFT_I32, (int64_t)(skipped + 1) * r->unit_elements, r->unit_elements);
        LLVMValueRef extent = weft_llvm_convert(e, weft_array_extent(r), weft_llvm_lane_type(ends), true);
        present = LLVMBuildICmp(e->builder, LLVMIntULE, ends, weft_llvm_splat(e, extent, g->tile.width), "");
    }
    LLVMValueRef units = weft_load_units(r, weft_element_address(r, window->start), skipped, present);
    return LLVMBuildZExtOrBitCast(e->builder, units, LLVMTypeOf(window->deltas), "");
}

/* A permute looks only at the low bits of each index. */
weft_units weft_load_window(const weft_reading *r, const weft_window *window) {
    const weft_vectorizer *g = r->g;
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef places =
        LLVMBuildUDiv(b, window->deltas, weft_llvm_like(window->deltas, r->unit_elements), "");
    weft_note_load_kind(r, WEFT_LOAD_SHUFFLED);
    LLVMValueRef halves[2];
    for (uint32_t half = 0; half < 2; half++)
        halves[half] = weft_llvm_intrinsic(&g->emit, g->isa->permute, NULL, 0,
                                           (LLVMValueRef[]){load_half(r, window, half), places}, 2);
    LLVMValueRef is_low = LLVMBuildICmp(b, LLVMIntSLT, places, weft_llvm_like(places, g->tile.width), "");
    LLVMValueRef words = LLVMBuildSelect(b, is_low, halves[0], halves[1], "");
    return (weft_units){{LLVMBuildTruncOrBitCast(b, words, LLVMVectorType(r->unit, g->tile.width), "")}};
}
