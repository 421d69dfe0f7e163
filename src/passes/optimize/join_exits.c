/* Joins a long run of divergent exits, such as the cases of a `switch`, into a few. Each such exit needs
 * masks and a test of them, which cost more than a cheap branch does, to run and above all to compile.
 *
 *   if %a { exit @1 (%p) }; if %b { exit @1 (%q) }   becomes   if (or %a, %b) { exit @1 (select %a, %p, %q) }
 *
 * The groups start small and grow, so a cell that leaves early does at most twice the work. As in
 * if_conversion.c, a read keeps in its guard the conditions under which it really runs. */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Costs are in the units of passes/analysis/cost.h. */
enum { EXITS_LEFT_ALONE = 8, MAX_EXIT_COST = 32, MAX_GROUP_COST = 256, NEVER = MAX_GROUP_COST + 1 };

typedef struct joiner {
    weft_rewriter r;
    const weft_lanes *lanes;
    const weft_inst **group_end;  /* the last IF of each group, by the id of its first */
    bool *is_done;                /* whether each instruction was rewritten with its group, by id */
    weft_insts conditions, exits; /* the new conditions and the old exits of the group in hand */
} joiner;

static uint32_t speculation_cost(const weft_inst *inst) {
    return weft_is(inst, WEFT_PURE) || inst->op == WEFT_OP_GET ? weft_cost_of(inst) : NEVER;
}

/* Returns the jump of a divergent IF that either leaves an outer construct or does nothing, or else NULL. */
static const weft_inst *exit_of(const joiner *j, const weft_inst *inst) {
    if (inst->op != WEFT_OP_IF || !j->lanes[inst->id].is_divergent)
        return NULL;
    const weft_construct *parts = inst->detail.construct;
    if (parts->exits.count != 1 || parts->results.count || parts->exits.items[0] != parts->regions[1].first)
        return NULL;
    return parts->regions[0].last->op == WEFT_OP_EXIT ? parts->regions[0].last : NULL;
}

static uint32_t cost_of_taking(const weft_inst *exit) {
    uint32_t cost = 1 + exit->operand_count;
    for (const weft_inst *inst = exit->region->first; inst != exit && cost < NEVER; inst = inst->next)
        cost += speculation_cost(inst);
    return cost;
}

/* Finds the groups of exits in a region, and returns whether it has any. */
static bool find_groups(joiner *j, const weft_region *region) {
    const weft_inst *first = NULL;
    uint32_t exit_count = 0, between = 0, group_cost = 0, earlier_cost = 0;
    bool has_any = false;
    WEFT_EACH_INST (inst, region) {
        const weft_inst *exit = exit_of(j, inst);
        if (!exit) {
            between += speculation_cost(inst);
            continue;
        }
        uint32_t own = cost_of_taking(exit), cost = between + own;
        if (++exit_count > EXITS_LEFT_ALONE && first && cost <= MAX_EXIT_COST &&
            exit_of(j, first)->detail.target == exit->detail.target && group_cost + cost <= earlier_cost &&
            group_cost + cost <= MAX_GROUP_COST) {
            j->group_end[first->id] = inst;
            group_cost += cost;
            has_any = true;
        } else {
            first = own <= MAX_EXIT_COST ? inst : NULL;
            earlier_cost += group_cost;
            group_cost = own;
        }
        between = 0;
    }
    return has_any;
}

/* Rewrites an instruction to run speculatively. It really runs under `condition`, unless an earlier exit of
 * the group `is_taken`. */
static void speculate(joiner *j, const weft_inst *old, weft_inst *is_taken, weft_inst *condition) {
    weft_builder *b = &j->r.build;
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++)
        operands[i] = weft_new_operand(&j->r, old, i);
    if (old->op == WEFT_OP_LOAD || old->op == WEFT_OP_GET) {
        weft_inst *path =
            weft_build_binary(b, WEFT_OP_AND, weft_build_unary(b, WEFT_OP_NOT, is_taken), condition);
        operands[0] = weft_build_binary(b, WEFT_OP_AND, path, operands[0]);
    }
    j->r.map[old->id] = weft_build(b, old->op, old->type, old->detail, operands);
}

static void take_first_exit(joiner *j, weft_inst *is_taken) {
    weft_rewriter *r = &j->r;
    const weft_inst *last = j->exits.items[j->exits.count - 1];
    r->passed.count = 0;
    for (uint32_t i = 0; i < last->operand_count; i++) {
        weft_inst *value = weft_new_operand(r, last, i);
        for (uint32_t k = j->exits.count - 1; k-- > 0;)
            value = weft_build_select(&r->build, j->conditions.items[k],
                                      weft_new_operand(r, j->exits.items[k], i), value);
        WEFT_PUSH(r->build.job, r->passed, value);
    }
    weft_inst *branch = weft_build_open(&r->build, WEFT_OP_IF, &is_taken, 1);
    weft_build_exit(&r->build, r->map[last->detail.target->id], r->passed.items, r->passed.count);
    weft_build_close(&r->build, branch);
}

static void rewrite_group(joiner *j, const weft_inst *first) {
    weft_builder *b = &j->r.build;
    weft_inst *is_taken = weft_build_constant(b, WEFT_BOOL, 0);
    j->conditions.count = j->exits.count = 0;
    for (const weft_inst *inst = first; inst != j->group_end[first->id]->next; inst = inst->next) {
        j->is_done[inst->id] = true;
        if (inst->op != WEFT_OP_IF) {
            speculate(j, inst, is_taken, weft_build_constant(b, WEFT_BOOL, 1));
            continue;
        }
        const weft_region *arm = &inst->detail.construct->regions[0];
        weft_inst *condition = weft_new_operand(&j->r, inst, 0);
        for (const weft_inst *inner = arm->first; inner != arm->last; inner = inner->next)
            speculate(j, inner, is_taken, condition);
        WEFT_PUSH(b->job, j->conditions, condition);
        WEFT_PUSH(b->job, j->exits, arm->last);
        is_taken = weft_build_binary(b, WEFT_OP_OR, is_taken, condition);
    }
    take_first_exit(j, is_taken);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    joiner *j = (joiner *)r;
    if (j->group_end[old->id])
        rewrite_group(j, old);
    return j->is_done[old->id] ? r->map[old->id] : weft_rewrite_copy(r, old);
}

const weft_func *weft_join_exits(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    uint32_t count = fn->insts.count, branch_count = 0;
    for (uint32_t id = 0; id < count; id++)
        branch_count += fn->insts.items[id]->op == WEFT_OP_IF;
    if (branch_count <= EXITS_LEFT_ALONE)
        return fn;
    joiner j = {.lanes = weft_classify_lanes(job, fn, weft_find_ranges(job, fn), false),
                .group_end = WEFT_NEW_ARRAY(job, const weft_inst *, count),
                .is_done = WEFT_NEW_ARRAY(job, bool, count)};
    bool has_work = false;
    for (uint32_t id = 0; id < count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            has_work |= find_groups(&j, &inst->detail.construct->regions[i]);
    }
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &j.r, &hooks)) : fn;
}
