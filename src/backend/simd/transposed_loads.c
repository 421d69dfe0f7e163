/* Reads in which each lane steps along a row of its own, as in `a[this.thread.x][i]`.
 *
 * A vector is loaded from each lane's row, and that square is transposed into a buffer, which then serves the
 * next so many reads. Each read tests that all lanes have come equally far from where the square began, so a
 * wrong guess about the steps costs only time. */
#include "backend/simd/reading.h"

/* The arguments of the function that refills a buffer. */
enum { BUFFER, BASE, EXTENT, OFFSETS, ARGUMENT_COUNT };

typedef struct transposition {
    const weft_reading *r;
    bool is_backward;
} transposition;

/* Swaps the blocks of `side` lanes that lie off the diagonal, in each square of twice that side. */
static void swap_blocks(weft_lir_value **rows, uint32_t width, uint32_t side) {
    uint8_t low[WEFT_MAX_LANES] = {0}, high[WEFT_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < width; lane++) {
        low[lane] = (uint8_t)(lane & side ? width + lane - side : lane);
        high[lane] = (uint8_t)(lane & side ? width + lane : lane + side);
    }
    for (uint32_t row = 0; row < width; row++) {
        if (row & side)
            continue;
        weft_lir_value *a = rows[row], *b = rows[row + side];
        rows[row] = weft_lir_shuffle(a, b, low, width);
        rows[row + side] = weft_lir_shuffle(a, b, high, width);
    }
}

static void buffer_square(const transposition *t, weft_lir_value *const *given, weft_lir_value *starts) {
    uint32_t width = t->r->g->tile.width, unit_bytes = weft_lir_bytes(t->r->unit);
    weft_lir_value *rows[WEFT_MAX_LANES] = {0};
    for (uint32_t lane = 0; lane < width; lane++)
        rows[lane] = weft_load_units(
            t->r, weft_lir_offset(given[BASE], weft_lir_extract(starts, lane), unit_bytes, 0), 0, NULL);
    for (uint32_t side = width / 2; side > 0; side /= 2)
        swap_blocks(rows, width, side);
    for (uint32_t i = 0; i < width; i++)
        weft_lir_store(weft_lir_advance(given[BUFFER], (int64_t)i * width * unit_bytes),
                       rows[t->is_backward ? width - 1 - i : i], (weft_lir_access){0});
}

/* Builds the function that refills a buffer, and gives the number of reads that it has buffered. A lane whose
 * vector lies wholly outside the array will want none of it. If a vector lies across an end of the array,
 * just the read in hand is gathered. */
static weft_lir_value *build_refill(weft_lir_value *const *given, const void *context) {
    const transposition *t = context;
    const weft_vectorizer *g = t->r->g;
    double last = g->tile.width - 1;
    weft_lir_value *extent = weft_lir_splat(given[EXTENT], g->tile.width);
    weft_lir_value *starts = weft_lir_with(WEFT_LIR_SUB, given[OFFSETS], t->is_backward ? last : 0);
    weft_lir_value *has_start = weft_lir_binary(WEFT_LIR_ULT, starts, extent);
    weft_lir_value *has_end =
        weft_lir_binary(WEFT_LIR_ULT, weft_lir_with(WEFT_LIR_ADD, starts, last), extent);
    weft_lir_value *is_whole = weft_lir_all(weft_lir_binary(WEFT_LIR_EQ, has_start, has_end));
    weft_lir_value *is_long =
        weft_lir_binary(WEFT_LIR_ULT, weft_lir_like(given[EXTENT], last), given[EXTENT]);

    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_and(is_whole, is_long));
    buffer_square(t, given, weft_lir_select(has_start, starts, weft_lir_like(starts, 0)));
    weft_lir_value *count = weft_lir_like(given[EXTENT], g->tile.width);
    weft_lir_begin_slow_path(&paths, &count, 1);
    weft_lir_value *is_inside = weft_lir_binary(WEFT_LIR_ULT, given[OFFSETS], extent);
    weft_lir_store(
        given[BUFFER],
        weft_gather(g, t->r->unit, given[BASE], given[OFFSETS], weft_lir_bytes(t->r->unit), is_inside),
        (weft_lir_access){0});
    count = weft_lir_like(count, 1);
    weft_lir_join_paths(&paths, &count);
    return count;
}

/* One function serves all the reads of a module that have the same element and direction. */
static weft_lir_value *call_refill(const weft_reading *r, bool is_backward, weft_lir_value *buffer,
                                   weft_lir_value *offsets) {
    const weft_vectorizer *g = r->g;
    weft_lir_value *arguments[] = {[BUFFER] = buffer,
                                   [BASE] = g->arrays[r->load->detail.index],
                                   [EXTENT] = weft_lir_convert(weft_array_extent(r), WEFT_LIR_I32),
                                   [OFFSETS] = offsets};
    const char *name = weft_job_format(g->job, "transpose.%s.%s", weft_lir_type_name(g->job, r->unit),
                                       is_backward ? "backward" : "forward");
    return weft_lir_outline(name, WEFT_LIR_INTERNAL, arguments, ARGUMENT_COUNT, build_refill,
                            &(transposition){r, is_backward});
}

weft_units weft_load_transposed(const weft_reading *r, bool is_backward) {
    const weft_vectorizer *g = r->g;
    weft_note_load_kind(r, WEFT_LOAD_TRANSPOSED);
    *g->needs_joined_rows |= weft_has_separate_rows(r);
    weft_lir_type type = weft_part_type(g, r->unit);
    weft_lir_value *offsets = weft_lane_offsets(r, WEFT_UNIFORM),
                   *buffer = weft_take_stack(g, type, g->tile.width);
    /* These two keep their values from tile to tile. */
    const weft_lir_variable *square_offsets = weft_lir_new_variable(g->code, offsets->type);
    const weft_lir_variable *buffered_count = weft_lir_new_variable(g->code, WEFT_LIR_I32);

    weft_lir_value *from = weft_lir_get(g->code, square_offsets);
    weft_lir_value *distances = is_backward ? weft_lir_sub(from, offsets) : weft_lir_sub(offsets, from);
    weft_lir_value *distance = weft_lir_extract(distances, 0);
    weft_lir_value *is_even = weft_lir_all(
        weft_lir_binary(WEFT_LIR_EQ, distances, weft_lir_slice(distances, distances, 0, 0, g->tile.width)));
    weft_lir_value *is_buffered =
        weft_lir_binary(WEFT_LIR_ULT, distance, weft_lir_get(g->code, buffered_count));
    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_and(is_even, is_buffered));
    weft_lir_begin_slow_path(&paths, &distance, 1);
    weft_lir_set(buffered_count, call_refill(r, is_backward, buffer, offsets));
    weft_lir_set(square_offsets, offsets);
    distance = weft_lir_like(distance, 0);
    weft_lir_join_paths(&paths, &distance);
    return (weft_units){{weft_lir_load(type, weft_lir_offset(buffer, distance, weft_lir_bytes(type), 0),
                                       (weft_lir_access){0})}};
}
