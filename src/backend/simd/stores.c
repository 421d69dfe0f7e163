/* Stores the results of a tile, interleaving the components of each cell. */
#include "backend/simd/vectorizer.h"

/* Joins `count` vectors into one, which has the first lane of each, then the second of each, and so on. */
static weft_lir_value *interleave(const weft_vectorizer *g, weft_lir_value *const *vectors, uint32_t count) {
    uint32_t width = g->tile.width;
    if (count == 1)
        return vectors[0];
    uint8_t order[WEFT_MAX_VECTOR * WEFT_MAX_LANES] = {0};
    for (uint32_t i = 0; i < count * width; i++)
        order[i] = (uint8_t)(i % count * width + i / count);
    weft_lir_value *low = weft_lir_slice(vectors[0], vectors[1], 0, 1, 2 * width);
    weft_lir_value *high = count > 2 ? weft_lir_slice(vectors[2], vectors[count - 1], 0, 1, 2 * width) : low;
    return weft_lir_shuffle(low, high, order, count * width);
}

/* Returns the elements from one cell of a result to the next along an axis. Only the first result may have
 * gaps. */
static weft_lir_value *result_stride(const weft_vectorizer *g, uint32_t result, uint32_t axis) {
    if (axis == 0)
        return weft_lir_integer(g->code, g->index, g->fn->interface->result_components[result]);
    weft_lir_value *size = weft_generate_param(g, g->fn->interface->grid_param + axis - 1, g->index);
    weft_lir_value *filled = weft_lir_mul(size, result_stride(g, result, axis - 1));
    return result > 0
               ? filled
               : weft_lir_add(filled, weft_generate_param(g, WEFT_PARAM_RESULT_GAP + axis - 1, g->index));
}

static weft_lir_value *first_cell_of(const weft_vectorizer *g, uint32_t result, weft_part part,
                                     uint32_t element_bytes) {
    weft_lir_value *address = g->results[result];
    double within_tile[] = {part.column * g->tile.width, part.row, 0};
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        if (weft_grid_of(g->fn->interface)[axis].range.high == 1)
            continue;
        weft_lir_value *index = weft_lir_with(WEFT_LIR_ADD, g->origin[axis], within_tile[axis]);
        address =
            weft_lir_offset(address, weft_lir_mul(index, result_stride(g, result, axis)), element_bytes, 0);
    }
    return address;
}

/* `lanes` may be NULL. */
static void store(weft_lir_value *address, weft_lir_value *elements, weft_lir_value *lanes) {
    weft_lir_store(address, elements,
                   (weft_lir_access){weft_lir_bytes(weft_lir_element(elements->type)), 0, lanes});
}

/* A result that no cache can hold is written past the caches, which saves reading the lines that it replaces.
 * That needs whole lines to be written, one after another. */
bool weft_streams_results(const weft_vectorizer *g) {
    enum { LEAST_BYTES = 48 << 20 };
    const weft_interface *interface = g->fn->interface;
    const weft_param *grid = weft_grid_of(interface);
    return interface->result_count == 1 && interface->result_components[0] == 1 && g->outputs[0][0] &&
           interface->result_element == WEFT_FLOAT32 && !g->tile.strip_tiles && g->tile.rows == 1 &&
           g->tile.width > 1 &&
           grid[0].range.low * grid[1].range.low * grid[2].range.low * sizeof(float) >= LEAST_BYTES;
}

static void stream_if_aligned(const weft_vectorizer *g, weft_lir_value *address, weft_lir_value *elements) {
    weft_lir_value *excess = weft_lir_with(WEFT_LIR_AND, weft_lir_cast(WEFT_LIR_BITCAST, address, g->index),
                                           g->isa->vector_bytes - 1);
    const weft_lir_value *construct = weft_lir_begin_if(
        weft_lir_with(WEFT_LIR_EQ, weft_lir_or(excess, g->keeps_results_cached), 0), WEFT_LIR_LIKELY);
    weft_lir_store(address, elements, (weft_lir_access){.flags = WEFT_LIR_STREAMING});
    weft_lir_begin_else(construct);
    store(address, elements, NULL);
    weft_lir_end(construct);
}

/* A cell of more than four components is stored four at a time, lane by lane. */
static void store_part(const weft_vectorizer *g, uint32_t result, weft_part part) {
    uint32_t total = g->fn->interface->result_components[result];
    weft_lir_type element = weft_lower_element(g->fn->interface->result_element);
    weft_lir_value *mask = g->mask.parts[weft_part_index(g, part)];
    weft_lir_value *address = first_cell_of(g, result, part, weft_lir_bytes(element));
    for (uint32_t i = 0; g->tile.width == 1 && i < total; i++)
        store(weft_lir_advance(address, (int64_t)i * weft_lir_bytes(element)),
              weft_lir_convert(weft_scalar_of(g, g->outputs[result][i], part), element), NULL);
    for (uint32_t first = 0; g->tile.width > 1 && first < total; first += WEFT_MAX_VECTOR) {
        uint32_t count = total - first < WEFT_MAX_VECTOR ? total - first : WEFT_MAX_VECTOR;
        weft_lir_value *components[WEFT_MAX_VECTOR] = {0};
        for (uint32_t i = 0; i < count; i++)
            components[i] = weft_lir_convert(weft_vector_of(g, g->outputs[result][first + i], part), element);
        weft_lir_value *cells = interleave(g, components, count);
        if (!mask && weft_streams_results(g))
            stream_if_aligned(g, address, cells);
        else if (count == total && weft_fixed_lane_count(g) && g->isa->has_masked_loads &&
                 !g->isa->has_mask_registers)
            /* A masked store takes some of these processors dozens of cycles. */
            store(address, weft_lir_slice(cells, cells, 0, 1, weft_fixed_lane_count(g) * count), NULL);
        else if (count == total)
            store(address, cells,
                  mask ? interleave(g, (weft_lir_value *[]){mask, mask, mask, mask}, count) : NULL);
        for (uint32_t lane = 0; count < total && lane < g->tile.width; lane++) {
            weft_lir_value *cell =
                weft_lir_advance(address, (int64_t)(lane * total + first) * weft_lir_bytes(element));
            weft_lir_value *own = weft_lir_slice(cells, cells, lane * count, 1, count);
            store(cell, own, mask ? weft_lir_slice(mask, mask, lane, 0, count) : NULL);
        }
    }
}

void weft_store_results(const weft_vectorizer *g) {
    for (uint32_t result = 0; result < g->fn->interface->result_count; result++)
        for (uint32_t i = 0; g->outputs[result][0] && i < weft_part_count(g); i++)
            store_part(g, result, weft_part_at(g, i));
}
