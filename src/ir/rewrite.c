/* Copies a function through a pass's hooks, and simplifies its control flow on the way. */
#include "ir/rewrite.h"

static void rewrite_inst(weft_rewriter *r, const weft_inst *old) {
    r->map[old->id] = (r->hooks->rewrite ? r->hooks->rewrite : weft_rewrite_copy)(r, old);
}

static void pass_values(weft_rewriter *r, const weft_inst *old) {
    r->passed.count = 0;
    if (r->hooks->pass_values) {
        r->hooks->pass_values(r, old, &r->passed);
        return;
    }
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(r->build.job, r->passed, weft_new_operand(r, old, i));
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    if (r->hooks->take_values) {
        r->hooks->take_values(r, old, merges, values);
        return;
    }
    assert(values || merges->count == 0);
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = values[i];
}

static void rewrite_until_jump(weft_rewriter *r, const weft_inst *inst) {
    for (; inst && !weft_is(inst, WEFT_JUMPS) && weft_is_reachable(&r->build); inst = inst->next)
        rewrite_inst(r, inst);
}

void weft_rewrite_contents(weft_rewriter *r, const weft_region *old) {
    rewrite_until_jump(r, old->first);
}

void weft_rewrite_around(weft_rewriter *r, const weft_inst *skipped, const weft_inst *end) {
    const weft_inst *inst = skipped->region->first;
    for (; inst != end && weft_is_reachable(&r->build); inst = inst->next)
        if (inst != skipped)
            rewrite_inst(r, inst);
}

void weft_rewrite_rest(weft_rewriter *r, const weft_inst *first) {
    rewrite_until_jump(r, first);
    if (!weft_is_reachable(&r->build))
        return;
    const weft_inst *jump = first->region->last;
    pass_values(r, jump);
    if (jump->op == WEFT_OP_REPEAT)
        weft_build_repeat(&r->build, r->passed.items, r->passed.count);
    else
        weft_build_exit(&r->build, r->map[jump->detail.target->id], r->passed.items, r->passed.count);
}

void weft_rewrite_exit(weft_rewriter *r, weft_inst *construct, const weft_insts *old_values) {
    r->passed.count = 0;
    for (uint32_t i = 0; weft_is_reachable(&r->build) && i < old_values->count; i++)
        WEFT_PUSH(r->build.job, r->passed, r->map[old_values->items[i]->id]);
    weft_build_exit(&r->build, construct, r->passed.items, r->passed.count);
}

void weft_rewrite_results(weft_rewriter *r, const weft_inst *construct, const weft_insts *old_values) {
    for (uint32_t i = 0; weft_is_reachable(&r->build) && i < old_values->count; i++)
        r->map[old_values->items[i]->id] = construct->detail.construct->results.items[i];
}

static bool is_left_only_at_ends(const weft_inst *construct) {
    const weft_insts *exits = &construct->detail.construct->exits;
    for (uint32_t i = 0; i < exits->count; i++)
        if (weft_parent(exits->items[i]) != construct)
            return false;
    return true;
}

/* Rewrites a region of `old` in the place of that construct, which disappears. */
static void inline_region(weft_rewriter *r, const weft_inst *old, const weft_region *region) {
    const weft_inst *last = region->last;
    if (last->op != WEFT_OP_EXIT || last->detail.target != old) {
        weft_rewrite_rest(r, region->first);
        return;
    }
    weft_rewrite_contents(r, region);
    if (weft_is_reachable(&r->build)) {
        pass_values(r, last);
        take_values(r, old, &old->detail.construct->results, r->passed.items);
    }
}

static weft_inst *open_like(weft_rewriter *r, const weft_inst *old, weft_op op) {
    if (op == WEFT_OP_BLOCK)
        return weft_build_open(&r->build, op, NULL, 0);
    if (op == WEFT_OP_IF)
        return weft_build_open(&r->build, op, &r->map[old->operands[0]->id], 1);
    pass_values(r, old);
    weft_inst *loop = weft_build_open(&r->build, op, r->passed.items, r->passed.count);
    take_values(r, old, &old->detail.construct->carried, loop->detail.construct->carried.items);
    return loop;
}

static weft_inst *copy_construct(weft_rewriter *r, const weft_inst *old) {
    const weft_construct *parts = old->detail.construct;
    const weft_region *region = &parts->regions[0];
    weft_op op = old->op;
    if (op == WEFT_OP_IF && weft_new_operand(r, old, 0)->op == WEFT_OP_CONST) {
        op = WEFT_OP_BLOCK;
        region += weft_is_constant(weft_new_operand(r, old, 0), 0);
    } else if (op == WEFT_OP_LOOP && !parts->repeat) {
        op = WEFT_OP_BLOCK;
        pass_values(r, old);
        take_values(r, old, &parts->carried, r->passed.items);
    }
    if (op == WEFT_OP_BLOCK && is_left_only_at_ends(old)) {
        inline_region(r, old, region);
        return NULL;
    }

    weft_inst *copy = r->map[old->id] = open_like(r, old, op);
    for (uint32_t i = 0; i < weft_region_count(copy); i++) {
        if (i > 0)
            weft_build_else(&r->build, copy);
        if (op == WEFT_OP_IF && r->hooks->enter_branch)
            r->hooks->enter_branch(r, old, i);
        weft_rewrite_rest(r, region[i].first);
    }
    weft_build_close(&r->build, copy);
    if (weft_is_reachable(&r->build))
        take_values(r, old, &parts->results, copy->detail.construct->results.items);
    return copy;
}

weft_inst *weft_rewrite_as(weft_rewriter *r, const weft_inst *old, weft_detail detail) {
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++)
        operands[i] = weft_new_operand(r, old, i);
    return weft_build(&r->build, old->op, old->type, detail, operands);
}

weft_inst *weft_rewrite_copy(weft_rewriter *r, const weft_inst *old) {
    return weft_is(old, WEFT_CONSTRUCT) ? copy_construct(r, old) : weft_rewrite_as(r, old, old->detail);
}

void weft_rewrite_into(weft_builder *b, const weft_func *fn, weft_rewriter *r,
                       const weft_rewrite_hooks *hooks) {
    *r = (weft_rewriter){.build = *b, .hooks = hooks};
    r->map = WEFT_NEW_ARRAY(b->job, weft_inst *, fn->insts.count);
    for (uint32_t i = 0; i < fn->insts.count; i++)
        if (weft_is(fn->insts.items[i], WEFT_LEAF))
            rewrite_inst(r, fn->insts.items[i]);
    weft_rewrite_contents(r, &fn->body);
    *b = r->build;
}

weft_func *weft_rewrite(weft_job *job, const weft_func *fn, weft_rewriter *r,
                        const weft_rewrite_hooks *hooks) {
    weft_builder b = weft_builder_start(job, fn);
    weft_rewrite_into(&b, fn, r, hooks);
    return b.fn;
}

weft_inst *weft_rewrite_again(weft_rewriter *r, const weft_inst *old, const weft_inst *loop) {
    if (old->op == WEFT_OP_CARRIED || weft_is_outside(old, loop))
        return r->map[old->id];
    for (uint32_t i = 0; i < old->operand_count; i++)
        weft_rewrite_again(r, old->operands[i], loop);
    return r->map[old->id] = weft_rewrite_copy(r, old);
}
