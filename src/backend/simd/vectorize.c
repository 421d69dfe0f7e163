/* Generates each entry around the kernel's body: its arguments, and the loops over rows of tiles and over
 * tiles. */
#include "backend/simd/vectorize.h"

#include "backend/simd/vectorizer.h"

const char *const weft_entry_names[] = {
    "kernel", "kernel.precompute", "interior", "interior.precompute", "scalar", NULL};

/* The arguments of a weft_entry. */
enum {
    PARAMS,
    ARRAYS,
    RESULT,
    RESULTS,
    REPORT,
    SCRATCH,
    PRECOMPUTED,
    X_START,
    X_END,
    Y_START,
    Y_END,
    Z,
    KEEPS_RESULTS_CACHED,
    ARGUMENT_COUNT
};

static weft_lir_value **load_addresses(const weft_vectorizer *g, weft_lir_value *table, uint32_t count) {
    weft_lir_value **addresses = WEFT_NEW_ARRAY(g->job, weft_lir_value *, count);
    for (uint32_t i = 0; i < count; i++)
        addresses[i] =
            weft_lir_load(WEFT_LIR_PTR, weft_lir_advance(table, (int64_t)i * weft_lir_bytes(g->index)),
                          (weft_lir_access){.flags = WEFT_LIR_READ_ONLY});
    return addresses;
}

/* A loop over the tiles along one axis. It makes at least one trip. */
typedef struct tile_loop {
    const weft_lir_variable *counter;
    weft_lir_value *construct, *position, *end;
    uint32_t step;
} tile_loop;

/* Sets the tile's origin along the axis. That is the loop's position, or less where the tile would overhang.
 * No tile overhangs if cells may run only once: it is masked, or is given whole tiles. */
static tile_loop begin_tile_loop(weft_vectorizer *g, uint32_t axis, weft_lir_value *first,
                                 weft_lir_value *end, uint32_t step) {
    tile_loop loop = {weft_lir_new_variable(g->code, g->index), .end = end, .step = step};
    weft_lir_set(loop.counter, first);
    loop.construct = weft_lir_begin_loop(g->code);
    g->origin[axis] = g->first_fresh[axis] = loop.position = weft_lir_get(g->code, loop.counter);
    if (step > 1 && !(axis == 0 && g->tile.is_masked) && !weft_runs_cells_once(g->fn->interface))
        g->origin[axis] =
            weft_lir_binary(WEFT_LIR_MIN, loop.position, weft_lir_with(WEFT_LIR_SUB, end, step));
    return loop;
}

/* The position after the last tile may pass INT32_MAX, so a 32-bit one is compared as unsigned. */
static void end_tile_loop(tile_loop loop) {
    bool is_narrow = loop.end->type == WEFT_LIR_I32;
    weft_lir_value *next =
        weft_lir_flagged(WEFT_LIR_ADD, is_narrow ? WEFT_LIR_NO_UNSIGNED_WRAP : WEFT_LIR_NO_WRAP,
                         loop.position, weft_lir_like(loop.end, loop.step));
    weft_lir_set(loop.counter, next);
    weft_lir_branch_if(loop.construct,
                       weft_lir_binary(is_narrow ? WEFT_LIR_ULT : WEFT_LIR_LT, next, loop.end));
    weft_lir_end(loop.construct);
}

static weft_lir_value *generate_leaf(const weft_vectorizer *g, const weft_inst *leaf, uint32_t row) {
    if (leaf->op == WEFT_OP_PARAM)
        return weft_generate_param(g, leaf->detail.index, weft_lower_type(leaf->type));
    if (leaf->op == WEFT_OP_CONST)
        return weft_lower_constant(g->code, leaf);
    return weft_lir_with(WEFT_LIR_ADD, weft_lir_convert(g->origin[leaf->detail.index], WEFT_LIR_I32), row);
}

static void begin_tile(weft_vectorizer *g, weft_lir_value *x_end) {
    for (uint32_t id = 0; id < g->fn->insts.count; id++) {
        const weft_inst *leaf = g->fn->insts.items[id];
        if (!weft_is(leaf, WEFT_LEAF))
            continue;
        weft_lir_value **copies = weft_new_copies(g, leaf);
        for (uint32_t row = 0; row < weft_copy_count(g, leaf); row++)
            copies[row] = generate_leaf(g, leaf, row);
    }
    if (g->tile.is_masked) {
        weft_lir_value *left = weft_lir_convert(weft_lir_sub(x_end, g->origin[0]), WEFT_LIR_I32);
        for (uint32_t i = 0; i < weft_part_count(g); i++)
            g->mask.parts[i] =
                weft_lir_binary(WEFT_LIR_LT, weft_lane_numbers(g, 0, 1), weft_lir_splat(left, g->tile.width));
    }
    weft_clear_locals(g);
}

static void generate_entry(weft_vectorizer *g) {
    const weft_interface *interface = g->fn->interface;
    uint32_t count = g->fn->insts.count;
    g->values = WEFT_NEW_ARRAY(g->job, weft_lir_value **, count);
    g->merge_variables = WEFT_NEW_ARRAY(g->job, const weft_lir_variable **, count);
    g->jump_targets = WEFT_NEW_ARRAY(g->job, struct weft_jump_target *, count);

    weft_lir_value *given[ARGUMENT_COUNT];
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        given[i] = weft_lir_new_argument(g->code, i < X_START ? WEFT_LIR_PTR : g->index);
    g->params = given[PARAMS];
    g->report = given[REPORT];
    g->scratch = given[SCRATCH];
    g->keeps_results_cached = given[KEEPS_RESULTS_CACHED];
    g->origin[2] = given[Z];
    g->arrays = load_addresses(g, given[ARRAYS], interface->array_count);
    g->results =
        load_addresses(g, given[RESULTS], interface->result_count + (g->bin_format == WEFT_OVERFLOW_BINS));
    g->results[0] = given[RESULT];
    weft_find_direct_result(g);
    weft_allocate_locals(g);

    if (weft_fixed_lane_count(g)) {
        given[X_START] = weft_lir_integer(g->code, g->index, 0);
        given[X_END] = weft_lir_integer(g->code, g->index, weft_fixed_lane_count(g));
    }
    tile_loop rows = begin_tile_loop(g, 1, given[Y_START], given[Y_END], g->tile.rows);
    tile_loop columns = begin_tile_loop(g, 0, given[X_START], given[X_END], g->tile.vectors * g->tile.width);
    begin_tile(g, given[X_END]);
    weft_rewind_precomputed(g, given[PRECOMPUTED]);
    weft_generate_region(g, &g->fn->body);
    weft_store_results(g);
    end_tile_loop(columns);
    end_tile_loop(rows);
    if (weft_streams_results(g))
        weft_lir_build(g->code, WEFT_LIR_FENCE, WEFT_LIR_VOID, 0, (weft_lir_detail){0}, NULL, 0);
    weft_lir_finish(g->code);
}

weft_vectorized weft_vectorize(weft_lir_module *module, const weft_codegen_plan *plan, const weft_host *host,
                               const weft_reads *reads) {
    weft_vectorized made = {0};
    for (int partition = WEFT_PARTITION_COUNT; partition-- > 0;) {
        made.load_kinds[partition] =
            reads ? WEFT_NEW_ARRAY(module->job, weft_load_kinds, reads->count) : NULL;
        for (int stage = WEFT_STAGE_COUNT; stage-- > 0;) {
            const weft_tiled_func *tiled = &plan->functions[partition][stage];
            if (!tiled->fn)
                continue;
            const char *name = weft_entry_names[partition * WEFT_STAGE_COUNT + stage];
            size_t scratch_bytes = 0;
            weft_vectorizer g = {
                .job = module->job,
                .fn = tiled->fn,
                .code = weft_lir_new_function(module, name, WEFT_LIR_ENTRY),
                .isa = host->isa,
                .disabled = host->disabled,
                .tile = tiled->tile,
                .precomputed_axes = tiled->precomputed_axes,
                .has_precomputation = plan->functions[partition][WEFT_PRECOMPUTE_STAGE].fn != NULL,
                .is_precomputing = stage == WEFT_PRECOMPUTE_STAGE,
                .updates_atomically = plan->updates_atomically,
                .bin_format = plan->bin_format,
                .load_kinds = made.load_kinds[partition],
                .index = module->target.index,
                .is_border = partition == WEFT_GENERAL && plan->functions[WEFT_INTERIOR][WEFT_MAIN_STAGE].fn,
                .scratch_bytes = &scratch_bytes,
                .needs_joined_rows = &made.needs_joined_rows};
            generate_entry(&g);
            made.scratch_bytes = scratch_bytes > made.scratch_bytes ? scratch_bytes : made.scratch_bytes;
            made.precomputed_bytes[partition] = g.precomputed_bytes;
        }
    }
    return made;
}
