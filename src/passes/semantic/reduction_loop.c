/* Turns the kernel of a reduction into an ordinary kernel, each of whose cells accumulates several of the
 * user's cells in a loop. It needs typed IR. Every later pass and every backend then handles the reduction
 * with no special code, and the order of a sum is fixed here.
 *
 *   output (load a thread.x)   becomes   %s = loop (%i = 0, %sum = 0) {
 *                                          %x = thread.y * 32 * steps + %i * 32 + thread.x
 *                                          repeat %i + 1, inside %x size ? %sum + (load a %x) : %sum
 *                                        }
 *                                        output %s */
#include "ir/result_conversion.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

typedef struct reducer {
    weft_rewriter r;
    weft_collective collective;
    weft_inst *cell[WEFT_AXIS_COUNT]; /* the coordinates of the user's cell */
    weft_inst *values[WEFT_MAX_COMPONENTS];
    uint32_t pair_count; /* the components that are summed in pairs of float32s: all, or none */
} reducer;

static weft_inst *param(weft_builder *b, uint32_t index) {
    return weft_build_leaf(b, WEFT_OP_PARAM, WEFT_I32, b->fn->interface->collective_param + index);
}

static weft_inst *thread(weft_builder *b, uint32_t axis) {
    return weft_build_leaf(b, WEFT_OP_THREAD, WEFT_I32, axis);
}

static weft_inst *times_plus(weft_builder *b, weft_inst *left, weft_inst *right, weft_inst *more) {
    return weft_build_binary(b, WEFT_OP_ADD, weft_build_binary(b, WEFT_OP_MUL, left, right), more);
}

/* Finds the user's cell for this step of the loop, on the grid that runtime/call/collective_grid.c lays out.
 * Neighbouring cells of the launch get neighbouring cells of the user's, so that reads are contiguous. */
static void find_cell(weft_builder *b, reducer *re, weft_inst *step) {
    weft_collective collective = re->collective;
    weft_inst *chunks = param(b, WEFT_COLLECTIVE_PARAM_CHUNKS);
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        re->cell[axis] = thread(b, axis - (!collective.has_combine_stage && axis > collective.axis));
    if (!collective.is_interleaved) {
        re->cell[collective.axis] =
            collective.has_combine_stage ? times_plus(b, step, chunks, thread(b, collective.axis)) : step;
        return;
    }
    weft_inst *chunk = thread(b, 1);
    if (collective.rank > 1) {
        re->cell[1] = weft_build_binary(b, WEFT_OP_DIV, chunk, chunks);
        chunk = weft_build_binary(b, WEFT_OP_REM, chunk, chunks);
    }
    re->cell[0] = times_plus(b, times_plus(b, chunk, param(b, WEFT_COLLECTIVE_PARAM_STEPS), step),
                             weft_build_constant(b, WEFT_I32, WEFT_REDUCTION_LANES), thread(b, 0));
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    reducer *re = (reducer *)r;
    if (old->op == WEFT_OP_THREAD)
        return re->cell[old->detail.index];
    if (old->op != WEFT_OP_OUTPUT)
        return weft_rewrite_copy(r, old);
    re->values[old->detail.component] = weft_new_operand(r, old, 0);
    return NULL;
}

/* Zeroes the local arrays, so that each of the user's cells starts as it would in an ordinary grid. */
static void clear_locals(weft_builder *b) {
    for (uint32_t i = 0; i < b->fn->locals.count; i++) {
        weft_local *local = b->fn->locals.items[i];
        if (local->table || local->is_initialized)
            continue;
        weft_inst *index = weft_build_constant(b, WEFT_I32, 0);
        weft_inst *loop =
            weft_build_open_counted(b, &index, 1, weft_build_constant(b, WEFT_I32, local->length));
        weft_build_set(b, local, weft_build_constant(b, WEFT_BOOL, 1),
                       loop->detail.construct->carried.items[0], weft_build_constant(b, local->type, 0));
        weft_build_close_counted(b, loop, &index, 1);
        local->is_initialized = true;
    }
}

/* Returns the index that an argmin or an argmax gives for this cell, or -1 if the cell returned no value. */
static weft_inst *index_of_cell(weft_builder *b, const reducer *re) {
    weft_inst *given = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, re->values[1]);
    if (re->collective.is_of_partials)
        return given;
    weft_inst *index =
        re->collective.is_of_all ? weft_build_constant(b, WEFT_I32, 0) : re->cell[re->collective.axis];
    for (uint32_t axis = re->collective.rank; re->collective.is_of_all && axis-- > 0;)
        index = times_plus(b, index, param(b, WEFT_COLLECTIVE_PARAM_GRID + axis), re->cell[axis]);
    return weft_build_binary(b, WEFT_OP_OR, index, given);
}

/* Builds the test that `value` is strictly better than `other` for an argmin or an argmax. NaN is
 * the best. */
static weft_inst *beats(weft_builder *b, weft_fold fold, weft_inst *value, weft_inst *other) {
    weft_inst *is_no_better = fold == WEFT_FOLD_ARGMIN ? weft_build_binary(b, WEFT_OP_LE, other, value)
                                                       : weft_build_binary(b, WEFT_OP_LE, value, other);
    return weft_build_binary(b, WEFT_OP_AND, weft_build_unary(b, WEFT_OP_NOT, is_no_better),
                             weft_build_binary(b, WEFT_OP_EQ, other, other));
}

/* Updates the best value and its index. The user's cells come in index order, so a tie keeps the one seen
 * first. Partial results come in another order, so their ties compare indices. Until a cell has taken part,
 * the index is -1 and the value is the identity. */
static void accumulate_extremum(weft_builder *b, const reducer *re, weft_inst **accumulated) {
    weft_fold fold = re->collective.fold;
    weft_inst *value = weft_build_convert(b, accumulated[0]->type, re->values[0]),
              *index = index_of_cell(b, re);
    weft_inst *wins = beats(b, fold, value, accumulated[0]);
    if (re->collective.is_of_partials) {
        weft_inst *holds = weft_build_unary(b, WEFT_OP_NOT, beats(b, fold, accumulated[0], value));
        weft_inst *is_earlier = weft_build_binary(b, WEFT_OP_LT, index, accumulated[1]);
        is_earlier = weft_build_binary(b, WEFT_OP_AND, is_earlier, weft_build_with(b, WEFT_OP_NE, index, -1));
        wins = weft_build_binary(b, WEFT_OP_OR, wins, weft_build_binary(b, WEFT_OP_AND, holds, is_earlier));
    }
    wins = weft_build_binary(b, WEFT_OP_OR, wins, weft_build_with(b, WEFT_OP_LT, accumulated[1], 0));
    accumulated[0] = weft_build_select(b, wins, value, accumulated[0]);
    accumulated[1] = weft_build_select(b, wins, index, accumulated[1]);
}

/* Adds a value to a sum that is a float64 plus a pair of float32s. The pair has
 * 48 bits, so it adds whole numbers below 2^30 exactly. A larger value, an infinity or NaN goes to the
 * float64. */
static void accumulate_in_pair(weft_builder *b, weft_inst *value, weft_inst **sum, weft_inst **pair) {
    weft_inst *is_small = weft_build_with(b, WEFT_OP_LT, weft_build_unary(b, WEFT_OP_ABS, value), 0x1p30);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_small, 1);
    weft_build_exit(b, branch, (weft_inst *[]){*sum, value}, 2);
    weft_build_else(b, branch);
    weft_inst *larger = weft_build_binary(b, WEFT_OP_ADD, *sum, weft_build_convert(b, WEFT_F64, value));
    weft_build_exit(b, branch, (weft_inst *[]){larger, weft_build_constant(b, WEFT_F32, 0)}, 2);
    weft_build_close(b, branch);
    *sum = branch->detail.construct->results.items[0];
    weft_inst *term = branch->detail.construct->results.items[1];

    /* This is Knuth's two-sum, and then Dekker's, which moves what it can back to the high part. */
    weft_inst *rough = weft_build_binary(b, WEFT_OP_ADD, pair[0], term);
    weft_inst *added = weft_build_binary(b, WEFT_OP_SUB, rough, pair[0]);
    weft_inst *lost = weft_build_binary(
        b, WEFT_OP_ADD,
        weft_build_binary(b, WEFT_OP_SUB, pair[0], weft_build_binary(b, WEFT_OP_SUB, rough, added)),
        weft_build_binary(b, WEFT_OP_SUB, term, added));
    weft_inst *low = weft_build_binary(b, WEFT_OP_ADD, pair[1], lost);
    pair[0] = weft_build_binary(b, WEFT_OP_ADD, rough, low);
    pair[1] = weft_build_binary(b, WEFT_OP_SUB, low, weft_build_binary(b, WEFT_OP_SUB, pair[0], rough));
}

/* The pairs follow the float64s among the accumulated values. */
static weft_inst *total_of(weft_builder *b, const reducer *re, weft_inst *const *accumulated,
                           uint32_t index) {
    weft_inst *total = weft_build_convert(b, WEFT_F64, accumulated[index]);
    for (uint32_t i = 0; re->pair_count && i < 2; i++)
        total =
            weft_build_binary(b, WEFT_OP_ADD, total,
                              weft_build_convert(b, WEFT_F64, accumulated[re->pair_count + 2 * index + i]));
    return total;
}

static void accumulate_cell(weft_builder *b, const reducer *re, weft_inst **accumulated, uint32_t count) {
    weft_fold fold = re->collective.fold;
    if (weft_folds_to_index(fold)) {
        accumulate_extremum(b, re, accumulated);
        return;
    }
    for (uint32_t i = 0; i < re->pair_count; i++)
        accumulate_in_pair(b, weft_build_convert(b, WEFT_F32, re->values[i]), &accumulated[i],
                           &accumulated[re->pair_count + 2 * i]);
    for (uint32_t i = 0; !re->pair_count && i < count; i++)
        accumulated[i] = weft_build_binary(b, weft_combining_op(fold), accumulated[i],
                                           weft_build_convert(b, accumulated[i]->type, re->values[i]));
}

static uint32_t count_pairs(const weft_func *fn) {
    weft_collective collective = fn->interface->collective;
    bool has_pairs = collective.accumulator == WEFT_PAIR_ACCUMULATOR && collective.fold == WEFT_FOLD_SUM;
    WEFT_EACH_INST (inst, &fn->body)
        has_pairs &= inst->op != WEFT_OP_OUTPUT || inst->operands[0]->type == WEFT_F32;
    return has_pairs ? fn->interface->result_components[0] : 0;
}

/* Writes the loop's initial values, and returns how many there are. A sum is a float64, perhaps with a pair.
 * A minimum or a maximum keeps the type of the cells, since it needs no more bits. */
static uint32_t initial_values(weft_builder *b, const reducer *re, const weft_func *fn, weft_inst **first) {
    weft_fold fold = fn->interface->collective.fold;
    uint32_t count = fn->interface->result_components[0];
    for (uint32_t i = 0; i < count; i++)
        first[i] = weft_build_constant(b, WEFT_F64, weft_fold_identity(fold));
    WEFT_EACH_INST (inst, &fn->body)
        if (inst->op == WEFT_OP_OUTPUT && fold != WEFT_FOLD_SUM)
            first[inst->detail.component] =
                weft_build_constant(b, inst->operands[0]->type, weft_fold_identity(fold));
    for (uint32_t i = 0; i < 2 * re->pair_count; i++)
        first[count++] = weft_build_constant(b, WEFT_F32, 0);
    if (!weft_folds_to_index(fold))
        return count;
    first[1] = weft_build_constant(b, WEFT_I32, -1);
    return 2;
}

static void build_outputs(weft_builder *b, const reducer *re, weft_inst *const *accumulated, uint32_t count) {
    weft_interface *interface = b->fn->interface;
    bool drops_value =
        weft_folds_to_index(interface->collective.fold) && !interface->collective.has_combine_stage;
    interface->result_components[0] = (uint8_t)(count - 2 * re->pair_count - drops_value);
    for (uint32_t i = 0; i < interface->result_components[0]; i++) {
        weft_inst *stored =
            weft_build_stored(b, b->fn->interface->result_element, b->fn->interface->result_form,
                              total_of(b, re, accumulated, i + drops_value));
        weft_build(b, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){.component = i}, &stored);
    }
}

weft_func *weft_reduce_cells(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    reducer re = {.collective = fn->interface->collective, .pair_count = count_pairs(fn)};
    weft_builder b = weft_builder_start(job, fn);
    weft_inst *carried[1 + 3 * WEFT_MAX_COMPONENTS] = {weft_build_constant(&b, WEFT_I32, 0)},
                               **accumulated = carried + 1;
    uint32_t count = initial_values(&b, &re, fn, accumulated);
    weft_inst *loop = weft_build_open_counted(&b, carried, 1 + count, param(&b, WEFT_COLLECTIVE_PARAM_STEPS));
    weft_inst *const *before = loop->detail.construct->carried.items + 1;
    find_cell(&b, &re, before[-1]);
    weft_inst *exists = re.collective.has_combine_stage
                            ? weft_build_binary(&b, WEFT_OP_INSIDE, re.cell[re.collective.axis],
                                                param(&b, WEFT_COLLECTIVE_PARAM_GRID + re.collective.axis))
                            : weft_build_constant(&b, WEFT_BOOL, 1);
    weft_inst *branch = weft_build_open(&b, WEFT_OP_IF, &exists, 1);
    clear_locals(&b);
    weft_rewrite_into(&b, fn, &re.r, &hooks);
    for (uint32_t i = 0; i < count; i++)
        accumulated[i] = before[i];
    if (weft_is_reachable(&b))
        accumulate_cell(&b, &re, accumulated, count);
    weft_build_exit(&b, branch, accumulated, count);
    weft_build_else(&b, branch);
    weft_build_exit(&b, branch, before, count);
    weft_build_close(&b, branch);
    for (uint32_t i = 0; i < count; i++)
        accumulated[i] = branch->detail.construct->results.items[i];
    weft_build_close_counted(&b, loop, carried, 1 + count);
    build_outputs(&b, &re, loop->detail.construct->results.items, count);
    return b.fn;
}
