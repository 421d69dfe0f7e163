/* Undoes if-conversion inside a loop where all lanes share the condition, so that a tile skips the work that
 * none of its cells needs. Each tile of a row takes the same branches, so they are well predicted.
 *
 *   %r = select (and %uniform, %p), (work), %b   becomes   %r = if %uniform { exit (select %p, (work), %b) }
 *                                                               else { exit (%b) } */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/passes.h"

/* The cost is that of the vector work that is skipped, in the units of passes/analysis/cost.h. */
enum { LEAST_COST = 5, MAX_DEPTH = 8, MAX_BRANCHES = 8 };

typedef struct brancher {
    weft_rewriter r;
    const weft_lanes *lanes;
    uint32_t *use_counts;    /* by id */
    const weft_inst **tests; /* the uniform value on which each SELECT is to branch, by id */
    bool *is_moved;          /* whether each instruction goes into such a branch, by id */
} brancher;

/* Returns whether an operand is vector work that nothing else needs. */
static bool is_own_work(const brancher *b, const weft_inst *user, uint32_t which) {
    const weft_inst *operand = user->operands[which];
    return b->use_counts[operand->id] == 1 && operand->region == user->region &&
           weft_is(operand, WEFT_PURE) && !weft_is(operand, WEFT_LEAF) &&
           b->lanes[operand->id].variation == WEFT_VARYING;
}

/* Returns the cost of an operand's own work, and with `moves` marks that work. */
static uint32_t visit_operand(const brancher *b, const weft_inst *user, uint32_t which, int depth,
                              bool moves) {
    const weft_inst *operand = user->operands[which];
    if (depth == MAX_DEPTH || !is_own_work(b, user, which) || b->tests[operand->id])
        return 0;
    b->is_moved[operand->id] |= moves;
    uint32_t cost = weft_cost_of(operand);
    for (uint32_t i = 0; i < operand->operand_count; i++)
        cost += visit_operand(b, operand, i, depth + 1, moves);
    return cost;
}

/* Returns a uniform value without which a condition is false, or NULL. */
static const weft_inst *uniform_part(const brancher *b, const weft_inst *condition) {
    for (uint32_t i = 0;
         condition->op == WEFT_OP_AND && b->lanes[condition->id].variation != WEFT_UNIFORM && i < 2; i++)
        if (b->lanes[condition->operands[i]->id].variation == WEFT_UNIFORM)
            return condition->operands[i];
    return b->lanes[condition->id].variation == WEFT_UNIFORM ? condition : NULL;
}

static weft_inst *copy_with_moved(brancher *b, const weft_inst *old) {
    for (uint32_t i = 0; i < old->operand_count; i++)
        if (b->is_moved[old->operands[i]->id])
            b->r.map[old->operands[i]->id] = copy_with_moved(b, old->operands[i]);
    return weft_rewrite_copy(&b->r, old);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    brancher *b = (brancher *)r;
    if (!b->tests[old->id])
        return b->is_moved[old->id] ? NULL : weft_rewrite_copy(r, old);
    weft_inst *branch = weft_build_open(&r->build, WEFT_OP_IF, &r->map[b->tests[old->id]->id], 1);
    weft_inst **test = &r->map[b->tests[old->id]->id], *outside = *test;
    *test = weft_build_constant(&r->build, WEFT_BOOL, true);
    weft_build_exit(&r->build, branch, (weft_inst *[]){copy_with_moved(b, old)}, 1);
    *test = outside;
    weft_build_else(&r->build, branch);
    weft_build_exit(&r->build, branch, &r->map[old->operands[2]->id], 1);
    weft_build_close(&r->build, branch);
    return branch->detail.construct->results.items[0];
}

const weft_func *weft_branch_on_uniforms(weft_job *job, const weft_func *fn, const weft_lanes *lanes) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    uint32_t count = fn->insts.count, branch_count = 0;
    brancher b = {.lanes = lanes,
                  .use_counts = WEFT_NEW_ARRAY(job, uint32_t, count),
                  .tests = WEFT_NEW_ARRAY(job, const weft_inst *, count),
                  .is_moved = WEFT_NEW_ARRAY(job, bool, count)};
    for (uint32_t id = 0; id < count; id++)
        for (uint32_t i = 0; i < fn->insts.items[id]->operand_count; i++)
            b.use_counts[fn->insts.items[id]->operands[i]->id]++;
    for (uint32_t id = 0; id < count && branch_count < MAX_BRANCHES; id++) {
        const weft_inst *inst = fn->insts.items[id];
        const weft_inst *test =
            inst->op == WEFT_OP_SELECT && weft_loop_around(inst) ? uniform_part(&b, inst->operands[0]) : NULL;
        if (!test || weft_is_outside(test, weft_loop_around(inst)) ||
            visit_operand(&b, inst, 0, 0, false) + visit_operand(&b, inst, 1, 0, false) < LEAST_COST)
            continue;
        visit_operand(&b, inst, 0, 0, true);
        visit_operand(&b, inst, 1, 0, true);
        b.tests[id] = test;
        branch_count++;
    }
    return branch_count ? weft_prune(job, weft_rewrite(job, fn, &b.r, &hooks)) : fn;
}
