/* Makes a loop fail at once when it has stalled, which is when a trip has left all that decides its exits as
 * it was. It would otherwise go on to the limit, and with a slow body that could take minutes.
 *
 *   loop (%v) { ... repeat (%w) }   becomes   loop (%v) { ... if (%v is %w) report; repeat (%w) }
 *
 * So `while (v !== 1) { v = v * v; sum += Math.sin(v); }` fails soon after `v` has reached 0. The values are
 * compared on one trip in 64. The pass changes no result. */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/limit_check.h"
#include "passes/passes.h"

enum { SAMPLED_TRIPS = 63 }; /* a mask on the number of the trip */

typedef struct detector {
    weft_rewriter r;
    weft_job *job;
    const weft_func *fn;
    uint32_t least_cost;
    const weft_inst *loop;     /* the loop in hand */
    const weft_inst **decides; /* the last loop whose exits were found to depend on each value, by id */
    weft_insts work;
} detector;

static void need(detector *d, const weft_inst *inst) {
    if (inst->id > d->loop->id && !weft_is(inst, WEFT_LEAF) && d->decides[inst->id] != d->loop) {
        d->decides[inst->id] = d->loop;
        WEFT_PUSH(d->job, d->work, (weft_inst *)inst);
    }
}

/* Marks the branches that decide the loop's exits, and returns whether a trip is slow enough to be worth the
 * test. Any jump but that at the end of a branch is taken to matter. */
static bool need_jumps(detector *d) {
    uint64_t cost = 0;
    for (uint32_t id = d->loop->id + 1; id < d->loop->detail.construct->repeat->id; id++) {
        const weft_inst *inst = d->fn->insts.items[id];
        cost += inst->op == WEFT_OP_LOOP ? d->least_cost : weft_cost_of(inst);
        if (inst->op == WEFT_OP_EXIT && inst->detail.target != weft_parent(inst) &&
            !weft_is_limit_check(weft_parent(inst)))
            need(d, weft_parent(inst));
    }
    return cost >= d->least_cost;
}

/* Marks all that those branches depend on. Returns false if that includes state that is not carried, such as
 * a local array. */
static bool need_sources(detector *d) {
    while (d->work.count) {
        const weft_inst *inst = d->work.items[--d->work.count];
        if (inst->op == WEFT_OP_RECEIVE || weft_reads_written(inst) ||
            (inst->op == WEFT_OP_GET && !inst->detail.local->table))
            return false;
        for (uint32_t i = 0; inst->op != WEFT_OP_LOOP && i < inst->operand_count; i++)
            need(d, inst->operands[i]);
        for (uint32_t i = 0; weft_is(inst, WEFT_MERGES) && i < weft_incoming_count(inst); i++)
            need(d, weft_incoming(inst, i));
        need(d, weft_is(inst, WEFT_MERGES) ? inst->detail.target : weft_parent(inst));
    }
    return true;
}

/* Builds a test of identity, in which NaN is the same as NaN, and 0 is not the same as -0. */
static weft_inst *is_same(weft_builder *b, weft_inst *left, weft_inst *right) {
    if (left->type == WEFT_BOOL)
        return weft_build_unary(b, WEFT_OP_NOT, weft_build_binary(b, WEFT_OP_XOR, left, right));
    weft_inst *is_equal = weft_build_binary(b, WEFT_OP_EQ, left, right);
    if (!weft_is_float(left->type))
        return is_equal;
    weft_inst *inverses[2], *are_nan[2];
    for (int i = 0; i < 2; i++) {
        weft_inst *value = i ? right : left;
        inverses[i] = weft_build_binary(b, WEFT_OP_DIV, weft_build_constant(b, WEFT_F32, 1),
                                        weft_build_convert(b, WEFT_F32, value));
        are_nan[i] = weft_build_binary(b, WEFT_OP_NE, value, value);
    }
    is_equal = weft_build_binary(b, WEFT_OP_AND, is_equal,
                                 weft_build_binary(b, WEFT_OP_EQ, inverses[0], inverses[1]));
    return weft_build_binary(b, WEFT_OP_OR, is_equal,
                             weft_build_binary(b, WEFT_OP_AND, are_nan[0], are_nan[1]));
}

static void test_for_stall(detector *d, const weft_inst *check, const weft_inst *repeat) {
    weft_builder *b = &d->r.build;
    weft_inst *trip = weft_build_with(b, WEFT_OP_AND, d->r.map[weft_checked_count(check)->id], SAMPLED_TRIPS);
    weft_inst *is_sampled = weft_build_with(b, WEFT_OP_EQ, trip, SAMPLED_TRIPS);
    weft_inst *sample = weft_build_open(b, WEFT_OP_IF, &is_sampled, 1);
    weft_inst *has_stalled = weft_build_constant(b, WEFT_BOOL, 1);
    for (uint32_t i = 0; i < repeat->operand_count; i++) {
        const weft_inst *carried = weft_merges_set_by(repeat)->items[i];
        if (d->decides[carried->id] == d->loop)
            has_stalled =
                weft_build_binary(b, WEFT_OP_AND, has_stalled,
                                  is_same(b, d->r.map[carried->id], weft_new_operand(&d->r, repeat, i)));
    }
    weft_inst *stall = weft_build_open(b, WEFT_OP_IF, &has_stalled, 1);
    weft_rewrite_copy(&d->r, weft_checked_report(check));
    weft_build_close(b, stall);
    weft_build_close(b, sample);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    detector *d = (detector *)r;
    const weft_inst *check = old->op == WEFT_OP_REPEAT ? weft_limit_check_of(old->detail.target) : NULL;
    if (check) {
        d->loop = old->detail.target;
        d->work.count = 0;
        if (need_jumps(d) && need_sources(d))
            test_for_stall(d, check, old);
    }
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(d->job, *values, weft_new_operand(r, old, i));
}

weft_func *weft_detect_stalls(weft_job *job, weft_func *fn, uint32_t least_cost) {
    static const weft_rewrite_hooks hooks = {.pass_values = pass_values};
    uint32_t id = 0;
    while (id < fn->insts.count && !weft_is_limit_check(fn->insts.items[id]))
        id++;
    if (id == fn->insts.count)
        return fn;
    detector d = {.job = job,
                  .fn = fn,
                  .least_cost = least_cost,
                  .decides = WEFT_NEW_ARRAY(job, const weft_inst *, fn->insts.count)};
    return weft_prune(job, weft_rewrite(job, fn, &d.r, &hooks));
}
