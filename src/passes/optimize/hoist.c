/* Loop-invariant code motion: it moves what a loop computes alike on every trip to before the loop.
 *
 *   loop { %5 = load array0 x; ... }   becomes   %5 = load array0 x; loop { ... }
 *
 * A read is taken from under the tests around it. That is safe while it has its whole guard, as it has before
 * fold_by_ranges.c runs. Later it suits only a target where a read outside an array does no harm. */
#include "ir/rewrite.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

/* What is hoisted. A read takes along what it needs. */
typedef enum hoisted { CERTAIN_READS, ALL_READS, EVERYTHING } hoisted;

typedef struct hoister {
    weft_rewriter r;
    hoisted takes;
    const weft_inst **invariant_in; /* the last loop in which each value was found invariant, by old id */
    bool *is_hoisted;               /* whether each value has been hoisted, by old id */
    weft_insts found;               /* the invariants of the loop in hand, in order */
} hoister;

/* Returns a loop's test if the first trip is sure to pass it, and otherwise NULL. */
static const weft_inst *passed_test(const weft_inst *loop) {
    weft_trip_count match = weft_match_trip_count(loop);
    return match.test && weft_count_trips(&match, weft_incoming(match.counter, 0), match.bound) > 0
               ? match.test
               : NULL;
}

static void find_invariants(hoister *h, const weft_region *region, const weft_inst *loop) {
    WEFT_EACH_INST (inst, region) {
        if (h->takes == CERTAIN_READS && weft_is(inst, WEFT_CONSTRUCT) && inst != passed_test(loop))
            return;
        for (uint32_t i = 0;
             h->takes != CERTAIN_READS && weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            find_invariants(h, &inst->detail.construct->regions[i], loop);
        bool can_move = weft_is(inst, WEFT_PURE) && !h->is_hoisted[inst->id];
        for (uint32_t i = 0; can_move && i < inst->operand_count; i++) {
            const weft_inst *operand = inst->operands[i];
            can_move = h->is_hoisted[operand->id] || h->invariant_in[operand->id] == loop ||
                       weft_is_outside(operand, loop);
        }
        if (can_move) {
            h->invariant_in[inst->id] = loop;
            WEFT_PUSH(h->r.build.job, h->found, inst);
        }
    }
}

static void hoist_from(hoister *h, const weft_inst *loop) {
    h->found.count = 0;
    find_invariants(h, &loop->detail.construct->regions[0], loop);
    for (uint32_t at = h->found.count; at-- > 0;) {
        const weft_inst *inst = h->found.items[at];
        h->is_hoisted[inst->id] |= h->takes == EVERYTHING || inst->op == WEFT_OP_LOAD;
        for (uint32_t i = 0; h->is_hoisted[inst->id] && i < inst->operand_count; i++)
            h->is_hoisted[inst->operands[i]->id] |= h->invariant_in[inst->operands[i]->id] == loop;
    }
    for (uint32_t at = 0; at < h->found.count; at++)
        if (h->is_hoisted[h->found.items[at]->id])
            h->r.map[h->found.items[at]->id] = weft_rewrite_copy(&h->r, h->found.items[at]);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    hoister *h = (hoister *)r;
    if (h->is_hoisted[old->id])
        return r->map[old->id];
    if (old->op == WEFT_OP_LOOP)
        hoist_from(h, old);
    return weft_rewrite_copy(r, old);
}

static weft_func *hoist(weft_job *job, const weft_func *fn, hoisted takes) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    hoister h = {.takes = takes,
                 .invariant_in = WEFT_NEW_ARRAY(job, const weft_inst *, fn->insts.count),
                 .is_hoisted = WEFT_NEW_ARRAY(job, bool, fn->insts.count)};
    return weft_rewrite(job, fn, &h.r, &hooks);
}

/* Reads are hoisted here because no later compiler can move one that runs under a mask, or that chooses
 * between a load and a gather at run time. */
weft_func *weft_hoist_reads(weft_job *job, weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_LOAD && weft_loop_around(fn->insts.items[id]))
            return hoist(job, fn, ALL_READS);
    return fn;
}

weft_func *weft_hoist_invariants(weft_job *job, const weft_func *fn) {
    return hoist(job, fn, EVERYTHING);
}

weft_func *weft_hoist_certain_reads(weft_job *job, const weft_func *fn) {
    return hoist(job, fn, CERTAIN_READS);
}
