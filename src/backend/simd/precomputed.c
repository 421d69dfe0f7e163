/* Writes and reads the buffer of precomputed values (see passes/grid/precompute.h).
 *
 * The precompute stage appends an entry for each SAVE, and the main stage's RELOADs read the entries back in
 * the same order. An entry has the tile's vectors if the value differs along x, and otherwise a scalar for
 * each row or one for the tile. */
#include "backend/simd/vectorizer.h"

static const weft_lir_access UNALIGNED = {.alignment = sizeof(float)};
static const weft_lir_access RELOADED = {.alignment = sizeof(float), .flags = WEFT_LIR_READ_ONLY};

void weft_rewind_precomputed(weft_vectorizer *g, weft_lir_value *start) {
    if (g->has_precomputation) {
        g->precomputed_cursor = weft_lir_new_variable(g->code, WEFT_LIR_PTR);
        weft_lir_set(g->precomputed_cursor, start);
    }
}

static uint32_t item_count(const weft_vectorizer *g, const weft_precomputed *saved) {
    return saved->axes & WEFT_ALONG_X ? g->tile.vectors : saved->axes & WEFT_ALONG_Y ? g->tile.rows : 1;
}

/* A boolean is kept as an i32 of all ones or all zeros. */
static weft_lir_type item_type(const weft_vectorizer *g, const weft_precomputed *saved, weft_type type) {
    return weft_lir_vector(type == WEFT_BOOL ? WEFT_LIR_I32 : weft_lower_type(type),
                           saved->axes & WEFT_ALONG_X ? g->tile.width : 1);
}

/* Returns the address of the next entry, and moves the cursor past it. Vectors stay aligned. */
static weft_lir_value *take_entry(weft_vectorizer *g, const weft_precomputed *saved, weft_lir_type item) {
    uint32_t bytes = item_count(g, saved) * weft_lir_bytes(item);
    if (g->precomputed_axes & WEFT_ALONG_X && bytes < g->isa->vector_bytes)
        bytes = g->isa->vector_bytes;
    g->precomputed_bytes += bytes * (size_t)saved->most_runs;
    weft_lir_value *entry = weft_lir_get(g->code, g->precomputed_cursor);
    weft_lir_set(g->precomputed_cursor, weft_lir_advance(entry, bytes));
    return entry;
}

static weft_lir_value *item_of(const weft_vectorizer *g, const weft_inst *save, uint32_t index) {
    const weft_inst *value = save->operands[0];
    if (save->detail.precomputed->axes & WEFT_ALONG_X)
        return weft_vector_of(g, value, (weft_part){0, index});
    if (!weft_is_varying(g, value))
        return weft_scalar_of(g, value, (weft_part){index, 0});
    /* What comes from a local array has lanes, even if they are all equal. */
    return weft_lir_extract(weft_vector_of(g, value, (weft_part){index, 0}), 0);
}

void weft_generate_save(weft_vectorizer *g, const weft_inst *save) {
    const weft_precomputed *saved = save->detail.precomputed;
    weft_lir_type type = item_type(g, saved, save->operands[0]->type);
    weft_lir_value *entry = take_entry(g, saved, type);
    for (uint32_t i = 0; i < item_count(g, saved); i++)
        weft_lir_store(weft_lir_advance(entry, (int64_t)i * weft_lir_bytes(type)),
                       weft_lir_convert(item_of(g, save, i), type), UNALIGNED);
}

void weft_generate_reload(weft_vectorizer *g, const weft_inst *reload) {
    const weft_precomputed *saved = reload->detail.precomputed;
    weft_lir_type type = item_type(g, saved, reload->type);
    weft_lir_value *entry = take_entry(g, saved, type);
    g->values[reload->id] = WEFT_NEW_ARRAY(g->job, weft_lir_value *, item_count(g, saved));
    for (uint32_t i = 0; i < item_count(g, saved); i++) {
        weft_lir_value *item =
            weft_lir_load(type, weft_lir_advance(entry, (int64_t)i * weft_lir_bytes(type)), RELOADED);
        g->values[reload->id][i] = reload->type == WEFT_BOOL ? weft_lir_with(WEFT_LIR_LT, item, 0) : item;
    }
}
