/* Reads that load whole vectors and then move each cell to its lane: by constant shuffles where the cells are
 * a short stride apart, and by a permute where they are only near each other. */
#include <limits.h>
#include <stdlib.h>

#include "backend/simd/reading.h"

uint32_t weft_strided_span(const weft_reading *r, int32_t stride) {
    return (uint32_t)abs(stride) * (r->g->tile.width - 1) + r->array->components / r->unit_elements;
}

/* Returns `so_far`, with each lane replaced whose unit at `place` is in `loaded`. That vector starts `start`
 * units into the span. */
static weft_lir_value *take_lanes(const weft_reading *r, weft_lir_value *so_far, weft_lir_value *loaded,
                                  uint32_t start, uint32_t place, int32_t stride) {
    uint32_t width = r->g->tile.width;
    uint8_t order[WEFT_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < width; lane++) {
        uint32_t at = (stride < 0 ? width - 1 - lane : lane) * (uint32_t)abs(stride) + place;
        order[lane] = (uint8_t)(at >= start && at < start + width ? width + at - start : lane);
    }
    return weft_lir_shuffle(so_far, loaded, order, width);
}

/* The last vector overlaps the one before, so as to end where the span does. */
static weft_units load_and_shuffle(const weft_reading *r, weft_lir_value *lowest, int32_t stride) {
    uint32_t width = r->g->tile.width;
    uint32_t span = weft_strided_span(r, stride);
    weft_note_load_kind(r, stride == 1 ? WEFT_LOAD_CONTIGUOUS : WEFT_LOAD_SHUFFLED);
    weft_units units = {0};
    for (uint32_t done = 0; done < span; done += width) {
        uint32_t start = done + width < span ? done : span - width;
        weft_lir_value *loaded = weft_load_units(r, lowest, start, NULL);
        for (uint32_t i = 0; i < r->count; i++)
            units.items[i] =
                take_lanes(r, done ? units.items[i] : loaded, loaded, start, r->places[i], stride);
    }
    return units;
}

/* Returns whether each lane wants one element of a 32-bit word of its own, as in a flat array of pixels.
 * Wider vectors have shuffles of bytes that do as well. */
static bool suits_words(const weft_reading *r, int32_t stride) {
    const weft_param *length = &r->g->fn->interface->params[r->array->first_param + WEFT_ARRAY_PARAM_SIZE];
    return r->g->tile.width <= WEFT_MAX_VECTOR && r->array->components == 1 && stride > 1 &&
           stride * weft_lir_bytes(r->element) == sizeof(int32_t) &&
           length->range.low >= stride * r->g->tile.width;
}

/* The words start with the elements, unless the last would then run past the array's end. */
static weft_units load_words(const weft_reading *r, weft_lir_value *lowest, int32_t stride,
                             weft_lir_value *is_valid) {
    uint32_t width = r->g->tile.width, bytes = weft_lir_bytes(r->element);
    weft_note_load_kind(r, WEFT_LOAD_SHUFFLED);
    weft_lir_value *start = weft_lir_binary(
        WEFT_LIR_MIN, lowest, weft_lir_with(WEFT_LIR_SUB, weft_array_extent(r), stride * width));
    weft_lir_value *words = weft_lir_load(weft_part_type(r->g, WEFT_LIR_I32),
                                          weft_address_if(r, weft_element_address(r, start), is_valid),
                                          (weft_lir_access){bytes, WEFT_LIR_READ_ONLY, NULL});
    weft_lir_value *bits = weft_lir_with(
        WEFT_LIR_MUL, weft_lir_convert(weft_lir_sub(lowest, start), WEFT_LIR_I32), CHAR_BIT * bytes);
    words =
        weft_lir_binary(WEFT_LIR_USHR, words, weft_lir_splat(weft_lir_with(WEFT_LIR_AND, bits, 31), width));
    return (weft_units){{weft_lir_convert(words, r->element)}};
}

weft_units weft_load_span(const weft_reading *r, weft_lir_value *lowest, int32_t stride,
                          weft_lir_value *is_valid) {
    return suits_words(r, stride)
               ? load_words(r, lowest, stride, is_valid)
               : load_and_shuffle(r, weft_address_if(r, weft_element_address(r, lowest), is_valid), stride);
}

static uint32_t window_elements(const weft_reading *r) {
    return 2 * r->g->tile.width * r->unit_elements;
}

/* Returns the array's extent if that was compiled in, and otherwise -1. */
static int64_t fixed_extent(const weft_reading *r) {
    const weft_lir_value *extent = weft_array_extent(r);
    return extent->op == WEFT_LIR_CONST ? extent->detail.integer : -1;
}

static bool may_overhang(const weft_reading *r) {
    return fixed_extent(r) < window_elements(r);
}

bool weft_can_use_window(const weft_reading *r) {
    return r->g->isa->permute && r->unit_elements == r->array->components &&
           weft_lir_bytes(r->element) <= sizeof(float) && (weft_can_mask_loads(r) || !may_overhang(r));
}

bool weft_is_array_within_window(const weft_reading *r) {
    int64_t extent = fixed_extent(r);
    return r->unit_elements == 1 && extent > 0 && extent <= window_elements(r);
}

weft_window weft_place_window(const weft_reading *r, weft_lir_value *lanes) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *offsets = weft_lane_offsets(r, WEFT_UNIFORM);
    if (weft_is_array_within_window(r))
        return (weft_window){weft_lir_integer(g->code, g->index, 0), offsets, NULL};

    weft_lir_value *first = weft_lir_convert(weft_lir_extract(offsets, 0), g->index);
    weft_lir_value *start = weft_lir_with(WEFT_LIR_SUB, first, g->tile.width * r->unit_elements);
    start = weft_lir_binary(WEFT_LIR_MIN, start,
                            weft_lir_with(WEFT_LIR_SUB, weft_array_extent(r), window_elements(r)));
    start = weft_lir_with(WEFT_LIR_MAX, start, 0);
    weft_lir_value *deltas =
        weft_lir_sub(offsets, weft_lir_splat(weft_lir_convert(start, WEFT_LIR_I32), g->tile.width));

    /* A cell is missed if it lies outside the window, or is in another row and out of step with the window's
     * units. */
    int64_t stray_bits = ~(int64_t)(window_elements(r) - r->unit_elements);
    weft_lir_value *is_missed =
        weft_lir_with(WEFT_LIR_NE, weft_lir_with(WEFT_LIR_AND, deltas, (double)stray_bits), 0);
    return (weft_window){start, deltas, weft_lir_not(weft_lir_any(weft_lir_and(lanes, is_missed)))};
}

/* Loads one of the window's two vectors, with each unit in an i32. Only an array that is shorter than the
 * window needs a mask, and the window then starts at 0. */
static weft_lir_value *load_half(const weft_reading *r, const weft_window *window, uint32_t half) {
    const weft_vectorizer *g = r->g;
    uint32_t skipped = half * g->tile.width;
    weft_lir_value *present = NULL;
    if (may_overhang(r)) {
        weft_lir_value *ends =
            weft_lane_numbers(g, (int64_t)(skipped + 1) * r->unit_elements, r->unit_elements);
        weft_lir_value *extent = weft_lir_convert(weft_array_extent(r), WEFT_LIR_I32);
        present = weft_lir_binary(WEFT_LIR_LE, ends, weft_lir_splat(extent, g->tile.width));
    }
    weft_lir_value *units = weft_load_units(r, weft_element_address(r, window->start), skipped, present);
    return weft_lir_cast(weft_lir_is_float(r->unit) ? WEFT_LIR_BITCAST : WEFT_LIR_UCONVERT, units,
                         WEFT_LIR_I32);
}

weft_units weft_load_window(const weft_reading *r, const weft_window *window) {
    weft_note_load_kind(r, WEFT_LOAD_SHUFFLED);
    weft_lir_value *places = weft_lir_with(WEFT_LIR_USHR, window->deltas, __builtin_ctz(r->unit_elements));
    weft_lir_value *halves[2];
    for (uint32_t half = 0; half < 2; half++)
        halves[half] = weft_lir_binary(WEFT_LIR_PERMUTE, load_half(r, window, half), places);
    weft_lir_value *words =
        weft_lir_select(weft_lir_with(WEFT_LIR_LT, places, r->g->tile.width), halves[0], halves[1]);
    return (weft_units){
        {weft_lir_cast(weft_lir_is_float(r->unit) ? WEFT_LIR_BITCAST : WEFT_LIR_CONVERT, words, r->unit)}};
}
