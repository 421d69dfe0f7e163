/* Generates `this.scatter` for a GPU thread, as an atomic update of a float64 bin. Blocks take turns over
 * several rows of bins, so that fewer updates wait for the same line of the cache. */
#include "backend/cuda/generator.h"

/* The card's own min and max do not keep NaN, so this is a compare-and-swap loop. Few values change a bin, so
 * most leave it before the swap. */
static void update_by_exchange(const weft_ptx_generator *g, weft_lir_value *bin, weft_lir_value *value,
                               const weft_lir_value *done) {
    const weft_lir_variable *latest = weft_lir_new_variable(g->code, WEFT_LIR_I64);
    weft_lir_set(latest, weft_lir_load(WEFT_LIR_I64, bin, (weft_lir_access){.flags = WEFT_LIR_VOLATILE}));
    const weft_lir_value *loop = weft_lir_begin_loop(g->code);
    weft_lir_value *expected = weft_lir_get(g->code, latest);
    weft_lir_value *wanted = weft_lower_fold(g->fn->interface->collective.fold,
                                             weft_lir_cast(WEFT_LIR_BITCAST, expected, WEFT_LIR_F64), value);
    wanted = weft_lir_cast(WEFT_LIR_BITCAST, wanted, WEFT_LIR_I64);
    weft_lir_branch_if(done, weft_lir_binary(WEFT_LIR_EQ, wanted, expected));
    weft_lir_value *found =
        weft_lir_build(g->code, WEFT_LIR_COMPARE_EXCHANGE, WEFT_LIR_I64, 0, (weft_lir_detail){0},
                       (weft_lir_value *[]){bin, expected, wanted}, 3);
    weft_lir_set(latest, found);
    weft_lir_branch_if(loop, weft_lir_binary(WEFT_LIR_NE, found, expected));
    weft_lir_end(loop);
}

static weft_lir_value *find_bin(const weft_ptx_generator *g, weft_lir_value *index) {
    uint32_t first = g->fn->interface->collective_param;
    weft_lir_value *copies = weft_ptx_param(g, first + WEFT_COLLECTIVE_PARAM_COPIES, WEFT_I32);
    weft_lir_value *bins = weft_ptx_param(g, first + WEFT_COLLECTIVE_PARAM_BINS, WEFT_I32);
    weft_lir_value *block =
        weft_lir_add(weft_ptx_index(g, WEFT_BLOCK_IN_GRID, 0), weft_ptx_index(g, WEFT_BLOCK_IN_GRID, 1));
    weft_lir_value *row = weft_lir_and(block, weft_lir_with(WEFT_LIR_SUB, copies, 1));
    weft_lir_value *offset =
        weft_lir_add(weft_lir_mul(row, weft_lir_with(WEFT_LIR_ADD, bins, WEFT_SPARE_BINS)), index);
    return weft_lir_offset(weft_ptx_argument(g, (weft_slot){WEFT_SLOT_RESULT, 0, WEFT_VOID}), offset,
                           sizeof(double), WEFT_LIR_NO_WRAP);
}

void weft_generate_ptx_scatter(const weft_ptx_generator *g, weft_lir_value *const *operands) {
    const weft_lir_value *construct = weft_lir_begin_if(operands[0], 0);
    weft_lir_value *bin = find_bin(g, operands[1]), *value = weft_lir_convert(operands[2], WEFT_LIR_F64);
    if (g->fn->interface->collective.fold == WEFT_FOLD_SUM)
        weft_lir_build(g->code, WEFT_LIR_ATOMIC_ADD, WEFT_LIR_F64, 0, (weft_lir_detail){0},
                       (weft_lir_value *[]){bin, value}, 2);
    else
        update_by_exchange(g, bin, value, construct);
    weft_lir_end(construct);
}
