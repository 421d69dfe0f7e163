/* Chooses the code for each read from an array, by how the addresses of its lanes are related:
 *
 *   a[y]           one scalar load, broadcast        a[Math.min(x + 1, n)]   a test, and then a vector load
 *   a[x + 1]       one vector load                   a[x][i]                 a transposed load
 *   a[2 * x]       vector loads and shuffles         a[b[x]]                 a gather
 *
 * An index is known to be valid only in lanes that are running and whose guard is true. Memory is touched for
 * another lane only after a test that it lies between the array's first element and its last. */
#include <stdlib.h>

#include "backend/simd/reading.h"
#include "passes/analysis/induction_stride.h"
#include "passes/analysis/stride_speculation.h"

/* Two LOADs of one cell are read together if they are at most this many instructions apart. */
enum { MAX_SIBLING_DISTANCE = 16 };

static bool reads_own_separate_row(const weft_reading *r) {
    return weft_has_separate_rows(r) && !weft_reading_lanes(r) &&
           weft_suits_grouping(r->g->fn, r->g->tile.lanes, r->load);
}

/* Reads an element of each lane's own row, where those lie apart and so have no common base to gather from.
 */
static weft_units load_lane_by_lane(const weft_reading *r) {
    weft_lir_value *vector = weft_lir_constant(r->g->code, weft_part_type(r->g, r->element), 0);
    for (uint32_t lane = 0; lane < r->g->tile.width; lane++)
        vector = weft_lir_insert(vector, lane,
                                 weft_lir_load(r->element, weft_lane_address(r, lane),
                                               (weft_lir_access){.flags = WEFT_LIR_READ_ONLY}));
    return (weft_units){{vector}};
}

static weft_units gather(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    weft_note_load_kind(r, WEFT_LOAD_GATHERED);
    if (reads_own_separate_row(r))
        return load_lane_by_lane(r);
    weft_lir_value *lanes = weft_reading_lanes(r), *cells = weft_lane_offsets(r, WEFT_UNIFORM);
    weft_units units = {0};
    for (uint32_t i = 0; i < r->count; i++)
        units.items[i] = weft_gather_from_array(g, r->unit, weft_array_start(r),
                                                weft_lir_with(WEFT_LIR_ADD, cells, r->places[i]),
                                                weft_lir_bytes(r->element), lanes);
    return units;
}

/* Ends a fast path that gave `fast`, with a gather as the slow path. */
static weft_units or_else_gather(const weft_reading *r, weft_lir_paths *paths, weft_units fast) {
    weft_lir_begin_slow_path(paths, fast.items, r->count);
    weft_units units = gather(r);
    weft_lir_join_paths(paths, units.items);
    return units;
}

/* Sets the lanes outside the mask to 0. The mask may be NULL. */
static weft_units keep_lanes(const weft_reading *r, weft_units units, weft_lir_value *lanes) {
    for (uint32_t i = 0; lanes && i < r->count; i++)
        units.items[i] = weft_lir_select(lanes, units.items[i], weft_lir_like(units.items[i], 0));
    return units;
}

static weft_lir_value *advance(weft_lir_value *offset, int64_t elements) {
    return weft_lir_with(WEFT_LIR_ADD, offset, (double)elements);
}

static weft_lir_value *uniform_guard(const weft_reading *r) {
    return weft_is_constant(r->load->operands[0], 1) ? NULL
                                                     : weft_scalar_of(r->g, r->load->operands[0], r->part);
}

/* Returns whether a lane of the part's row is running, or NULL if that is certain. Some lane of the tile
 * always is, but it may be another row's. */
static weft_lir_value *is_row_running(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    if (!g->mask.parts[0] || !g->tile.lanes[r->load->id].differs_by_row)
        return NULL;
    weft_lir_value *lanes = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t column = 1; column < g->tile.vectors; column++)
        lanes = weft_lir_or(lanes, g->mask.parts[weft_part_index(g, (weft_part){r->part.row, column})]);
    return weft_lir_any(lanes);
}

static weft_units load_cell(const weft_reading *r, weft_lir_value *offset, weft_lir_value *is_valid) {
    weft_lir_value *cell = weft_address_if(r, weft_element_address(r, offset), is_valid);
    weft_units units = {0};
    for (uint32_t i = 0; i < r->count; i++)
        units.items[i] =
            weft_lir_load(r->unit, weft_lir_advance(cell, (int64_t)r->places[i] * weft_lir_bytes(r->unit)),
                          (weft_lir_access){weft_lir_bytes(r->element), WEFT_LIR_READ_ONLY, NULL});
    return units;
}

static weft_units broadcast(const weft_reading *r, weft_lir_value *offset) {
    weft_note_load_kind(r, WEFT_LOAD_BROADCAST);
    if (!weft_is_varying(r->g, r->load))
        return load_cell(r, offset, weft_lir_and(is_row_running(r), uniform_guard(r)));
    weft_lir_value *lanes = weft_reading_lanes(r);
    weft_units units = load_cell(r, offset, lanes ? weft_lir_any(lanes) : NULL);
    for (uint32_t i = 0; i < r->count; i++)
        units.items[i] = weft_lir_splat(units.items[i], r->g->tile.width);
    return keep_lanes(r, units, lanes);
}

static weft_lir_value *is_span_inside(const weft_reading *r, weft_lir_value *lowest, int32_t stride) {
    int64_t span = (int64_t)weft_strided_span(r, stride) * r->unit_elements;
    weft_lir_value *has_start = weft_lir_binary(WEFT_LIR_LE, weft_lir_like(lowest, 0), lowest);
    return weft_lir_and(has_start,
                        weft_lir_binary(WEFT_LIR_LE, lowest, advance(weft_array_extent(r), -span)));
}

/* The stride is in elements. A longer one takes so many loads and shuffles that a gather is as quick. */
static bool is_short_stride(const weft_reading *r, int64_t stride) {
    if (r->g->disabled & WEFT_WITHOUT_SHUFFLES)
        return stride == 0 || stride == r->unit_elements;
    int64_t longest =
        r->g->tile.width < WEFT_MAX_SHUFFLED_STRIDE ? WEFT_MAX_VECTOR : WEFT_MAX_SHUFFLED_STRIDE;
    return stride % r->unit_elements == 0 && llabs(stride / r->unit_elements) <= longest;
}

/* Reads cells that are `stride` units apart from the offset `lowest` on, where some lanes may not read. */
static weft_units load_some_lanes(const weft_reading *r, weft_lir_value *lowest, int32_t stride) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *lanes = weft_reading_lanes(r);
    bool is_contiguous = stride == 1 && r->unit_elements == r->array->components;
    if (is_contiguous && weft_can_mask_loads(r)) {
        weft_note_load_kind(r, WEFT_LOAD_CONTIGUOUS);
        weft_lir_value *address = weft_element_address(r, lowest);
        /* A masked load from a page that is not mapped takes hundreds of cycles, even with no lane set. */
        if (!weft_is_constant(r->load->operands[0], 1))
            address = weft_address_if(r, address, weft_lir_any(lanes));
        return (weft_units){{weft_load_units(r, address, 0, lanes)}};
    }
    if (!is_contiguous && weft_prefers_less_code(g))
        return gather(r);
    weft_lir_paths paths = weft_lir_begin_fast_path(is_span_inside(r, lowest, stride));
    return or_else_gather(r, &paths, keep_lanes(r, weft_load_span(r, lowest, stride, NULL), lanes));
}

/* Reads cells that are a short stride apart. The first lane's is at the offset `first`. Away from the border
 * a guard nearly always holds, and scalars can often show that sooner than a mask can be made. */
static weft_units load_evenly_spaced(const weft_reading *r, weft_lir_value *first, int64_t stride_elements) {
    const weft_vectorizer *g = r->g;
    if (stride_elements == 0)
        return broadcast(r, first);
    int32_t stride = (int32_t)(stride_elements / r->unit_elements);
    weft_lir_value *lowest = stride < 0 ? advance(first, stride_elements * (g->tile.width - 1)) : first;
    if (!g->mask.parts[0] && weft_is_uniform(g, r->load->operands[0]))
        return weft_load_span(r, lowest, stride, uniform_guard(r));
    bool may_test =
        !g->mask.parts[0] && !g->is_border && !g->isa->has_mask_registers && !weft_prefers_less_code(g);
    weft_lir_value *do_all_pass = may_test ? weft_all_lanes_pass(r, r->load->operands[0]) : NULL;
    if (!do_all_pass)
        return load_some_lanes(r, lowest, stride);
    weft_lir_paths paths = weft_lir_begin_fast_path(do_all_pass);
    weft_units units = weft_load_span(r, lowest, stride, NULL);
    if (!weft_can_mask_loads(r) || stride != 1 || r->unit_elements != r->array->components)
        return or_else_gather(r, &paths, units);
    weft_lir_begin_slow_path(&paths, units.items, r->count);
    units = load_some_lanes(r, lowest, stride);
    weft_lir_join_paths(&paths, units.items);
    return units;
}

/* A clamped or wrapped index has its stride everywhere but at the edges, and testing for that beats a gather.
 */
static weft_units load_if_strided(const weft_reading *r, int64_t stride) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *offsets = weft_lane_offsets(r, WEFT_LINEAR);
    weft_lir_value *expected =
        weft_lir_add(weft_lir_slice(offsets, offsets, 0, 0, g->tile.width), weft_lane_numbers(g, 0, stride));
    weft_lir_paths paths =
        weft_lir_begin_fast_path(weft_lir_all(weft_lir_binary(WEFT_LIR_EQ, offsets, expected)));
    weft_lir_value *first = weft_lir_convert(weft_lir_extract(offsets, 0), g->index);
    return or_else_gather(
        r, &paths, load_evenly_spaced(r, weft_lir_add(weft_first_offset(r, WEFT_UNIFORM), first), stride));
}

static weft_units load_if_near(const weft_reading *r) {
    weft_lir_value *lanes = weft_reading_lanes(r);
    weft_window window = weft_place_window(r, lanes);
    if (!window.has_all)
        return keep_lanes(r, weft_load_window(r, &window), lanes);
    weft_lir_paths paths = weft_lir_begin_fast_path(window.has_all);
    return or_else_gather(r, &paths, keep_lanes(r, weft_load_window(r, &window), lanes));
}

/* Outside loops, a lane moves along its row only if the tiles follow each other down the grid. Inside one,
 * WebAssembly loads its four lanes sooner than it can test and refill a buffer. */
static bool can_transpose(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    return !reads_own_separate_row(r) && !weft_prefers_less_code(g) &&
           !(g->disabled & WEFT_WITHOUT_TRANSPOSES) &&
           (weft_loop_around(r->load) ? !g->isa->is_webassembly : g->tile.transposes_down) &&
           weft_suits_transposition(g->fn, g->tile.lanes, r->load);
}

static weft_units transpose_or_gather(const weft_reading *r) {
    if (!can_transpose(r))
        return gather(r);
    weft_units units = weft_load_transposed(r, weft_load_induction_stride(r->g->tile.lanes, r->load) < 0);
    return keep_lanes(r, units, weft_reading_lanes(r));
}

static bool has_wide_cells(const weft_vectorizer *g, const weft_inst *load) {
    return g->fn->interface->arrays[load->detail.index].components > WEFT_MAX_VECTOR;
}

static weft_units read_units(const weft_reading *r) {
    const weft_vectorizer *g = r->g;
    int64_t stride = 0;
    bool is_strided = weft_load_stride(g->fn, g->tile.lanes, r->load, &stride);
    if (has_wide_cells(g, r->load) && (!is_strided || stride != 0))
        return gather(r);
    if (is_strided) {
        if (!is_short_stride(r, stride) || (llabs(stride) > WEFT_MAX_VECTOR && can_transpose(r)))
            return transpose_or_gather(r);
        int64_t lanes_before = (int64_t)r->part.column * g->tile.width;
        return load_evenly_spaced(r, advance(weft_first_offset(r, WEFT_LINEAR), lanes_before * stride),
                                  stride);
    }
    if (weft_prefers_less_code(g) || g->disabled & WEFT_WITHOUT_SHUFFLES)
        return transpose_or_gather(r);
    weft_stride_guess guess = weft_guess_load_stride(g->fn, g->tile.lanes, r->load);
    if (weft_can_use_window(r) && (guess.is_near || weft_is_array_within_window(r)))
        return load_if_near(r);
    return guess.is_steady && is_short_stride(r, guess.stride) ? load_if_strided(r, guess.stride)
                                                               : transpose_or_gather(r);
}

/* Returns the next LOAD of another component of the same cell that runs under the same mask, or NULL. */
static const weft_inst *next_sibling(const weft_vectorizer *g, const weft_inst *load) {
    const weft_inst *at = load;
    for (int distance = 0; distance < MAX_SIBLING_DISTANCE && !has_wide_cells(g, load); distance++) {
        at = at->next;
        if (!at || weft_is(at, WEFT_CONSTRUCT))
            return NULL;
        bool is_sibling = at->op == WEFT_OP_LOAD && at->detail.index == load->detail.index;
        for (uint32_t i = 0; is_sibling && i < load->operand_count; i++)
            is_sibling = at->operands[i] == load->operands[i];
        if (is_sibling)
            return at;
    }
    return NULL;
}

static bool has_earlier_sibling(const weft_vectorizer *g, const weft_inst *load) {
    for (uint32_t back = 1; back <= MAX_SIBLING_DISTANCE && back <= load->id; back++) {
        const weft_inst *earlier = g->fn->insts.items[load->id - back];
        if (earlier->op == WEFT_OP_LOAD && next_sibling(g, earlier) == load)
            return true;
    }
    return false;
}

/* Returns which of the wanted units holds a LOAD's component, or their count if none does. */
static uint32_t place_index(const weft_reading *r, const weft_inst *load) {
    uint32_t index = 0;
    while (index < r->count && r->places[index] != load->detail.component / r->unit_elements)
        index++;
    return index;
}

static weft_reading plan_reading(const weft_vectorizer *g, const weft_inst *first) {
    const weft_array_info *array = &g->fn->interface->arrays[first->detail.index];
    weft_lir_type element = weft_lower_element(array->element);
    weft_reading r = {
        .g = g, .load = first, .array = array, .element = element, .unit = element, .unit_elements = 1};
    uint32_t cell_bytes = weft_lir_bytes(element) * array->components;
    if (array->components > 1 && (cell_bytes == 2 || cell_bytes == 4) && weft_is_varying(g, first)) {
        r.unit = cell_bytes == 2 ? WEFT_LIR_I16 : WEFT_LIR_I32;
        r.unit_elements = array->components;
    }
    for (const weft_inst *load = first; load; load = next_sibling(g, load))
        if (place_index(&r, load) == r.count)
            r.places[r.count++] = load->detail.component / r.unit_elements;
    return r;
}

static weft_lir_value *take_component(const weft_reading *r, const weft_units *units, const weft_inst *load) {
    weft_lir_value *value = units->items[place_index(r, load)];
    bool is_signed = weft_element_range(r->array->element).low < 0;
    if (r->unit_elements > 1) {
        /* Shifts keep the lanes as wide as they are. The processor is little-endian. */
        uint32_t bits = 8 * weft_lir_bytes(r->element);
        value = weft_lir_with(WEFT_LIR_SHL, value, bits * (r->unit_elements - 1 - load->detail.component));
        value = weft_lir_with(is_signed ? WEFT_LIR_SHR : WEFT_LIR_USHR, value, bits * (r->unit_elements - 1));
        is_signed =
            true; /* Either conversion is right for the shifted value, and the signed one is quicker. */
    }
    return weft_lir_cast(is_signed ? WEFT_LIR_CONVERT : WEFT_LIR_UCONVERT, value,
                         weft_lower_type(load->type));
}

void weft_generate_load(weft_vectorizer *g, const weft_inst *first) {
    if (has_earlier_sibling(g, first))
        return;
    weft_reading r = plan_reading(g, first);
    for (const weft_inst *load = first; load; load = next_sibling(g, load))
        weft_new_copies(g, load);
    weft_load_group group;
    bool is_grouped = weft_find_load_group(g, first, &group);
    for (uint32_t copy = 0; copy < weft_copy_count(g, first); copy++) {
        r.part = weft_part_of_copy(g, first, copy);
        weft_units units = is_grouped ? weft_load_grouped(&r, &group) : read_units(&r);
        for (const weft_inst *load = first; load; load = next_sibling(g, load))
            g->values[load->id][copy] = take_component(&r, &units, load);
    }
    for (const weft_inst *load = first; g->load_kinds && load; load = next_sibling(g, load))
        g->load_kinds[load->detail.read] |= g->load_kinds[first->detail.read];
}
