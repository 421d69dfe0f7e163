/* Makes a loop over a window count from 0, if the window's place differs from cell to cell and its length
 * does not. All cells then plainly make the same trips, so the loop needs no masks, and it can be unrolled.
 *
 *   for (i = x - 2; i <= x + 2; i++) use(i)     becomes     for (k = 0; k <= 4; k++) use(x - 2 + k) */
#include "ir/rewrite.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/ranges.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

/* Two numbers within this magnitude have a difference that fits an i32. */
enum { MAX_END = (1 << 30) - 1 };

/* A comparison of a counter with the end of its window. */
typedef struct window_test {
    uint32_t side; /* the counter's place among the operands */
    weft_affine length;
} window_test;

typedef struct rebaser {
    weft_rewriter r;
    window_test **tests; /* by the id of a comparison */
    bool *is_rebased;    /* by the id of a counter */
    weft_inst **counts;  /* the new counter, by the old one's id */
} rebaser;

static bool has_shared_length(const weft_inst *test, uint32_t side, weft_affine *length) {
    const weft_inst *counter = test->operands[side];
    if (!weft_step_of(counter))
        return false;
    const weft_inst *first = weft_incoming(counter, 0);
    bool is_so = first->op != WEFT_OP_CONST && weft_subtract_affine(test->operands[!side], first, length);
    for (uint32_t i = 0; is_so && i < length->count; i++)
        is_so = length->values[i]->op == WEFT_OP_PARAM;
    return is_so;
}

static bool stays_small(const weft_ranges *ranges, const weft_inst *test, uint32_t side) {
    weft_range first = weft_range_of_value(ranges, weft_incoming(test->operands[side], 0));
    weft_range both =
        weft_range_join(weft_range_of_operand(ranges, test, 0), weft_range_of_operand(ranges, test, 1));
    return weft_range_is_whole_within(weft_range_join(first, both), -MAX_END, MAX_END);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const rebaser *e = (rebaser *)r;
    const window_test *test = e->tests[old->id];
    if (!test)
        return weft_rewrite_copy(r, old);
    weft_builder *b = &r->build;
    weft_inst *length = weft_build_constant(b, WEFT_I32, (int32_t)test->length.constant);
    for (uint32_t i = 0; i < test->length.count; i++)
        length = weft_build_binary(b, WEFT_OP_ADD, length,
                                   weft_build_with(b, WEFT_OP_MUL, r->map[test->length.values[i]->id],
                                                   (int32_t)test->length.factors[i]));
    weft_inst *count = e->counts[old->operands[test->side]->id];
    return weft_build_binary(b, old->op, test->side ? length : count, test->side ? count : length);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    const rebaser *e = (rebaser *)r;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        const weft_inst *merge = weft_merges_set_by(old)->items[i];
        weft_inst *value =
            !e->is_rebased[merge->id] ? weft_new_operand(r, old, i)
            : old->op == WEFT_OP_LOOP
                ? weft_build_constant(&r->build, WEFT_I32, 0)
                : weft_build_with(&r->build, WEFT_OP_ADD, e->counts[merge->id], weft_step_of(merge));
        WEFT_PUSH(r->build.job, *values, value);
    }
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    const rebaser *e = (rebaser *)r;
    for (uint32_t i = 0; i < merges->count; i++) {
        uint32_t id = merges->items[i]->id;
        r->map[id] = e->counts[id] = values[i];
        if (e->is_rebased[id])
            r->map[id] = weft_build_binary(&r->build, WEFT_OP_ADD, weft_new_operand(r, old, i), values[i]);
    }
}

weft_func *weft_rebase_counters(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, NULL};
    uint32_t count = fn->insts.count;
    const weft_ranges *ranges = NULL;
    rebaser e = {0};
    for (uint32_t id = 0; id < count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        window_test test = {0};
        for (; test.side < 2 && (inst->op == WEFT_OP_LT || inst->op == WEFT_OP_LE); test.side++) {
            if (!has_shared_length(inst, test.side, &test.length))
                continue;
            ranges = ranges ? ranges : weft_find_ranges(job, fn);
            if (!stays_small(ranges, inst, test.side))
                continue;
            if (!e.tests)
                e = (rebaser){.tests = WEFT_NEW_ARRAY(job, window_test *, count),
                              .is_rebased = WEFT_NEW_ARRAY(job, bool, count),
                              .counts = WEFT_NEW_ARRAY(job, weft_inst *, count)};
            e.tests[id] = WEFT_COPY(job, &test, 1);
            e.is_rebased[inst->operands[test.side]->id] = true;
        }
    }
    return e.tests ? weft_rewrite(job, fn, &e.r, &hooks) : fn;
}
