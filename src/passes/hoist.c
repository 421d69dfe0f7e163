/* Moves what a loop computes alike on every trip to before it, for a target whose own compiler does not.
 *
 *   loop { %5 = load array0 x; ... }   becomes   %5 = load array0 x; loop { ... }
 *
 * It takes reads from under the tests that let ranges drop their guards, so it suits only a target where a
 * read outside an array does no harm. */
#include "ir/rewrite.h"
#include "passes/passes.h"

typedef struct hoister {
    weft_rewriter r;
    bool *is_hoisted; /* by old id */
} hoister;

static void hoist_from(hoister *h, const weft_region *region, const weft_inst *loop) {
    WEFT_EACH_INST (inst, region) {
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            hoist_from(h, &inst->detail.construct->regions[i], loop);
        bool can_move = weft_is(inst, WEFT_PURE) && !h->is_hoisted[inst->id];
        for (uint32_t i = 0; can_move && i < inst->operand_count; i++)
            can_move = h->is_hoisted[inst->operands[i]->id] || weft_is_outside(inst->operands[i], loop);
        if (can_move) {
            h->r.map[inst->id] = weft_rewrite_copy(&h->r, inst);
            h->is_hoisted[inst->id] = true;
        }
    }
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    hoister *h = (hoister *)r;
    if (h->is_hoisted[old->id])
        return r->map[old->id];
    if (old->op == WEFT_OP_LOOP)
        hoist_from(h, &old->detail.construct->regions[0], old);
    return weft_rewrite_copy(r, old);
}

weft_func *weft_hoist_invariants(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    hoister h = {.is_hoisted = WEFT_NEW_ARRAY(job, bool, fn->insts.count)};
    return weft_rewrite(job, fn, &h.r, &hooks);
}
