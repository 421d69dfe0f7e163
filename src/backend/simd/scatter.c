/* Vectorises `this.scatter`. A thread has rows of bins to itself, and updates them one lane at a
 * time, since two lanes may name one bin. A lane that has nothing to give updates a spare bin, so there is no
 * branch. */
#include "backend/simd/vectorizer.h"

_Static_assert(WEFT_SPARE_BINS - WEFT_MAX_LANES >= 0, "each lane has a spare bin");

/* Returns the lanes whose cells no other tile has done, or NULL for all. A tile that was moved back to end
 * with its rectangle begins with cells that the one before it has. */
static weft_lir_value *fresh_lanes(const weft_vectorizer *g, weft_part part) {
    weft_lir_value *lanes = NULL;
    for (uint32_t axis = 0; axis < 2; axis++) {
        if (g->first_fresh[axis] == g->origin[axis])
            continue;
        weft_lir_value *done =
            weft_lir_convert(weft_lir_sub(g->first_fresh[axis], g->origin[axis]), WEFT_LIR_I32);
        weft_lir_value *places =
            weft_lane_numbers(g, axis ? part.row : part.column * g->tile.width, axis == 0);
        lanes =
            weft_lir_and(lanes, weft_lir_binary(WEFT_LIR_LE, weft_lir_splat(done, g->tile.width), places));
    }
    return lanes;
}

/* A vector whose lanes are wanted one by one. Reading a lane back from memory is quicker than extracting it,
 * and the load is volatile so that no optimiser undoes that. */
typedef struct lane_source {
    weft_lir_value *vector;
    weft_lir_value *spilled; /* Its address on the stack, or NULL if all its lanes are the same. */
} lane_source;

static lane_source spill(const weft_vectorizer *g, weft_lir_value *vector, bool is_uniform) {
    lane_source source = {vector, is_uniform ? NULL : weft_take_stack(g, vector->type, 1)};
    if (source.spilled)
        weft_lir_store(source.spilled, vector, (weft_lir_access){0});
    return source;
}

static weft_lir_value *take_lane(lane_source source, uint32_t lane) {
    weft_lir_type type = weft_lir_element(source.vector->type);
    return source.spilled
               ? weft_lir_load(type, weft_lir_advance(source.spilled, (int64_t)lane * weft_lir_bytes(type)),
                               (weft_lir_access){.flags = WEFT_LIR_VOLATILE})
               : weft_lir_extract(source.vector, 0);
}

static weft_lir_value *collective_param(const weft_vectorizer *g, uint32_t index) {
    return weft_lir_splat(weft_generate_param(g, g->fn->interface->collective_param + index, WEFT_LIR_I32),
                          g->tile.width);
}

/* Returns the offset of each lane's bin. Neighbouring lanes use different rows, so that their updates can
 * overlap. */
static weft_lir_value *find_bins(const weft_vectorizer *g, const weft_inst *scatter, weft_part part) {
    weft_lir_value *gives = weft_lir_and(g->mask.parts[weft_part_index(g, part)], fresh_lanes(g, part));
    gives = weft_lir_and(gives, weft_vector_of(g, scatter->operands[0], part));
    weft_lir_value *lanes = weft_lane_numbers(g, 0, 1),
                   *count = collective_param(g, WEFT_COLLECTIVE_PARAM_BINS);
    weft_lir_value *spare = weft_lir_add(count, lanes);
    weft_lir_value *indices = weft_lir_select(gives, weft_vector_of(g, scatter->operands[1], part), spare);
    weft_lir_value *rows = weft_lir_and(
        lanes, weft_lir_with(WEFT_LIR_SUB, collective_param(g, WEFT_COLLECTIVE_PARAM_LANE_COPIES), 1));
    return weft_lir_add(indices, weft_lir_mul(rows, weft_lir_with(WEFT_LIR_ADD, count, WEFT_SPARE_BINS)));
}

static void store_folded(const weft_vectorizer *g, weft_lir_value *bin, weft_lir_value *so_far,
                         weft_lir_value *value) {
    weft_lir_store(bin, weft_lower_fold(g->fn->interface->collective.fold, so_far, value),
                   (weft_lir_access){0});
}

/* A bin's first update sets its mark, and does not wait to read the bin. The row is laid out as
 * weft_room_of_marks says. */
static void update_marked_bin(const weft_vectorizer *g, weft_lir_value *index, weft_lir_value *value) {
    const weft_interface *interface = g->fn->interface;
    weft_lir_value *count =
        weft_generate_param(g, interface->collective_param + WEFT_COLLECTIVE_PARAM_BINS, WEFT_LIR_I32);
    weft_lir_value *groups = weft_lir_with(
        WEFT_LIR_SHR, weft_lir_with(WEFT_LIR_ADD, count, WEFT_SPARE_BINS + (1 << WEFT_GROUP_SHIFT)),
        WEFT_GROUP_SHIFT);
    weft_lir_value *words = weft_lir_with(WEFT_LIR_MUL, groups, WEFT_GROUP_WORDS);
    weft_lir_value *flags = weft_lir_offset(g->results[0], words, sizeof(double), 0);
    weft_lir_value *room =
        weft_lir_add(words, weft_lir_with(WEFT_LIR_ADD, weft_lir_with(WEFT_LIR_SHR, groups, 3), 1));
    weft_lir_value *bin = weft_lir_offset(g->results[0], weft_lir_add(room, index), sizeof(double), 0);
    weft_lir_value *word =
        weft_lir_offset(g->results[0], weft_lir_with(WEFT_LIR_SHR, index, 5), sizeof(uint32_t), 0);
    weft_lir_value *marks = weft_lir_load(WEFT_LIR_I32, word, (weft_lir_access){0});
    weft_lir_value *mark =
        weft_lir_binary(WEFT_LIR_SHL, weft_lir_like(index, 1), weft_lir_with(WEFT_LIR_AND, index, 31));
    const weft_lir_value *construct =
        weft_lir_begin_if(weft_lir_with(WEFT_LIR_EQ, weft_lir_binary(WEFT_LIR_AND, marks, mark), 0), 0);
    weft_lir_store(word, weft_lir_binary(WEFT_LIR_OR, marks, mark), (weft_lir_access){0});
    weft_lir_store(weft_lir_offset(flags, weft_lir_with(WEFT_LIR_SHR, index, WEFT_GROUP_SHIFT), 1, 0),
                   weft_lir_integer(g->code, WEFT_LIR_I8, 1), (weft_lir_access){0});
    store_folded(g, bin,
                 weft_lir_constant(g->code, WEFT_LIR_F64, weft_fold_identity(interface->collective.fold)),
                 value);
    weft_lir_begin_else(construct);
    store_folded(g, bin, weft_lir_load(WEFT_LIR_F64, bin, (weft_lir_access){0}), value);
    weft_lir_end(construct);
}

void weft_find_direct_result(weft_vectorizer *g) {
    if (g->bin_format != WEFT_OVERFLOW_BINS)
        return;
    weft_lir_access access = {.flags = WEFT_LIR_READ_ONLY};
    g->direct_data = weft_lir_load(
        WEFT_LIR_PTR, weft_lir_advance(g->results[1], offsetof(weft_direct_result, data)), access);
    g->direct_length = weft_lir_load(
        WEFT_LIR_I32, weft_lir_advance(g->results[1], offsetof(weft_direct_result, length)), access);
}

/* Writes a value to the result itself, and leaves the block `done`, if its place still holds the identity. */
static void try_direct_write(const weft_vectorizer *g, weft_lir_value *index, weft_lir_value *value,
                             const weft_lir_value *done) {
    weft_lir_type type = value->type;
    weft_lir_value *identity = weft_lir_like(value, weft_fold_identity(g->fn->interface->collective.fold));
    const weft_lir_value *inside =
        weft_lir_begin_if(weft_lir_binary(WEFT_LIR_ULT, index, g->direct_length), WEFT_LIR_LIKELY);
    weft_lir_value *place = weft_lir_offset(g->direct_data, index, weft_lir_bytes(type), 0);
    weft_lir_type bits = weft_lir_bytes(type) == sizeof(double) ? WEFT_LIR_I64 : WEFT_LIR_I32;
    const weft_lir_value *untouched =
        weft_lir_begin_if(weft_lir_binary(WEFT_LIR_EQ, weft_lir_load(bits, place, (weft_lir_access){0}),
                                          weft_lir_cast(WEFT_LIR_BITCAST, identity, bits)),
                          WEFT_LIR_LIKELY);
    weft_lir_store(place, value, (weft_lir_access){0});
    weft_lir_branch(done, 0);
    weft_lir_end(untouched);
    weft_lir_end(inside);
}

/* Returns values in the form in which update_bin takes them. A sum that starts at 0 is never -0. */
static weft_lir_value *prepare_values(const weft_vectorizer *g, weft_lir_value *values) {
    weft_collective collective = g->fn->interface->collective;
    if (g->bin_format != WEFT_OVERFLOW_BINS)
        return weft_lir_convert(values, g->bin_format == WEFT_INTEGER_BINS ? WEFT_LIR_I32 : WEFT_LIR_F64);
    values = weft_lir_convert(values, weft_lower_element(collective.final_element));
    return collective.fold == WEFT_FOLD_SUM ? weft_lir_with(WEFT_LIR_ADD, values, 0) : values;
}

static void update_bin(const weft_vectorizer *g, weft_lir_value *index, weft_lir_value *value) {
    if (g->fn->interface->collective.is_sparse) {
        const weft_lir_value *done = weft_lir_begin_block(g->code);
        if (g->bin_format == WEFT_OVERFLOW_BINS)
            try_direct_write(g, index, value, done);
        update_marked_bin(g, index, weft_lir_convert(value, WEFT_LIR_F64));
        weft_lir_end(done);
        return;
    }
    weft_lir_value *bin = weft_lir_offset(g->results[0], index, sizeof(double), 0);
    if (g->bin_format == WEFT_INTEGER_BINS)
        weft_lir_store(bin,
                       weft_lir_add(weft_lir_load(WEFT_LIR_I64, bin, (weft_lir_access){0}),
                                    weft_lir_convert(value, WEFT_LIR_I64)),
                       (weft_lir_access){0});
    else
        store_folded(g, bin, weft_lir_load(WEFT_LIR_F64, bin, (weft_lir_access){0}), value);
}

/* Returns a scatter's value as it was before it was widened to a float64. */
static const weft_inst *narrow_value_of(const weft_inst *scatter) {
    const weft_inst *value = scatter->operands[2];
    bool is_widened = value->op == WEFT_OP_CONVERT && value->type == WEFT_F64 &&
                      (value->operands[0]->type == WEFT_F32 || value->operands[0]->type == WEFT_I32);
    return is_widened ? value->operands[0] : value;
}

static void scatter_part(const weft_vectorizer *g, const weft_inst *scatter, weft_part part) {
    lane_source indices = spill(g, find_bins(g, scatter, part), false);
    const weft_inst *value = narrow_value_of(scatter);
    lane_source values =
        spill(g, prepare_values(g, weft_vector_of(g, value, part)), weft_is_uniform(g, value));
    for (uint32_t lane = 0; lane < g->tile.width; lane++) {
        weft_lir_value *index = take_lane(indices, lane);
        update_bin(g, index, take_lane(values, lane));
    }
}

static void scatter_cell(const weft_vectorizer *g, const weft_inst *scatter) {
    weft_part part = {0};
    const weft_lir_value *construct =
        weft_lir_begin_if(weft_scalar_of(g, scatter->operands[0], part), WEFT_LIR_LIKELY);
    update_bin(g, weft_scalar_of(g, scatter->operands[1], part),
               prepare_values(g, weft_scalar_of(g, narrow_value_of(scatter), part)));
    weft_lir_end(construct);
}

void weft_generate_scatter(const weft_vectorizer *g, const weft_inst *scatter) {
    if (g->tile.width == 1) {
        scatter_cell(g, scatter);
        return;
    }
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        scatter_part(g, scatter, weft_part_at(g, i));
}
