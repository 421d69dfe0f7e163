/* Reverses regions, branches and the accesses to arrays. */
#include "passes/gradient/reverse.h"

static weft_inst *zero(weft_reverser *v) {
    return weft_build_constant(&v->r.build, v->type, 0);
}

static bool is_test_for_zero(const weft_inst *test, const weft_inst *number) {
    return test->op == WEFT_OP_NE && test->operands[0] == number && weft_is_constant(test->operands[1], 0);
}

weft_cotangent weft_unless_zero(weft_reverser *v, weft_inst *number) {
    return (weft_cotangent){number, weft_build_with(&v->r.build, WEFT_OP_NE, number, 0)};
}

/* Where the test is of one factor of a product, only the other is masked, so that it can still be fused. */
weft_inst *weft_settle(weft_reverser *v, weft_cotangent cotangent) {
    weft_builder *b = &v->r.build;
    weft_inst *value = cotangent.value, *is_live = cotangent.is_live;
    if (!value || !is_live || is_test_for_zero(is_live, value))
        return value ? value : zero(v);
    if (value->op == WEFT_OP_NEG)
        return weft_build_unary(b, WEFT_OP_NEG,
                                weft_settle(v, (weft_cotangent){value->operands[0], is_live}));
    for (int i = 0; value->op == WEFT_OP_MUL && i < 2; i++) {
        weft_inst *other = value->operands[1 - i];
        if (!is_test_for_zero(is_live, value->operands[i]))
            continue;
        bool is_finite = other->op == WEFT_OP_CONST && isfinite(weft_constant_number(other));
        return is_finite ? value
                         : weft_build_binary(b, WEFT_OP_MUL, value->operands[i],
                                             weft_build_select(b, is_live, other, zero(v)));
    }
    return weft_build_select(b, is_live, value, zero(v));
}

static weft_cotangent add(weft_reverser *v, weft_cotangent left, weft_cotangent right) {
    weft_builder *b = &v->r.build;
    if (!left.value)
        return right;
    if (left.is_live == right.is_live)
        return (weft_cotangent){weft_add_on(b, v->d, left.value, right.value), left.is_live};
    weft_inst *first = weft_settle(v, left);
    weft_inst *sum = weft_add_on(b, v->d, first, weft_settle(v, right));
    return left.is_live && right.is_live ? weft_unless_zero(v, sum) : (weft_cotangent){sum, NULL};
}

void weft_give(weft_reverser *v, const weft_inst *old, weft_cotangent cotangent) {
    weft_builder *b = &v->r.build;
    if (!cotangent.value || !v->activity.is_active[old->id])
        return;
    if (old->region == v->region) {
        v->direct[old->id] = add(v, v->direct[old->id], cotangent);
        return;
    }
    weft_local **held = &v->held[old->id];
    if (!*held) {
        *held = weft_new_variable(b, v->type);
        (*held)->scope = v->homes[old->region->depth];
    }
    weft_inst *so_far = weft_value_in(b, *held);
    weft_put_in(b, *held, weft_add_on(b, v->d, so_far, weft_settle(v, cotangent)));
}

weft_cotangent weft_take(weft_reverser *v, const weft_inst *old) {
    weft_local *held = v->held[old->id];
    return held ? add(v, v->direct[old->id], weft_unless_zero(v, weft_value_in(&v->r.build, held)))
                : v->direct[old->id];
}

/* ---- Local arrays ---- */

bool weft_accesses(const weft_reverser *v, const weft_inst *construct, weft_op op, const weft_local *local) {
    for (uint32_t id = construct->id, end = weft_end_of(construct); id < end; id++)
        if (v->activity.fn->insts.items[id]->op == op &&
            v->activity.fn->insts.items[id]->detail.local == local)
            return true;
    return false;
}

void weft_copy_elements(weft_builder *b, weft_local *to, weft_inst *to_start, weft_local *from,
                        weft_inst *from_start, uint32_t length) {
    weft_inst *index = NULL, *loop = weft_open_trips(b, weft_i32_of(b, length), &index);
    weft_inst *value =
        weft_build_get(b, from, weft_true(b), weft_build_binary(b, WEFT_OP_ADD, from_start, index));
    weft_build_set(b, to, weft_true(b), weft_build_binary(b, WEFT_OP_ADD, to_start, index), value);
    weft_close_trips(b, loop);
}

/* Copies the locals that a construct reads, if they may have changed by the time that it is reversed. The
 * result is by the index of a local. */
static weft_local **take_snapshots(weft_reverser *v, const weft_inst *construct) {
    weft_builder *b = &v->r.build;
    const weft_func *fn = v->activity.fn;
    weft_local **snapshots = WEFT_NEW_ARRAY(b->job, weft_local *, fn->locals.count);
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        weft_local *local = fn->locals.items[i];
        const weft_inst *parent = weft_parent(construct);
        if (v->last_sets[i] < construct->id || !weft_accesses(v, construct, WEFT_OP_GET, local) ||
            (parent && !weft_accesses(v, parent, WEFT_OP_SET, local)))
            continue;
        snapshots[i] = weft_build_local(b, local->type, local->length);
        snapshots[i]->is_initialized = true;
        weft_copy_elements(b, snapshots[i], weft_i32_of(b, 0), local, weft_i32_of(b, 0), local->length);
    }
    return snapshots;
}

static void restore_snapshots(weft_reverser *v, weft_local *const *snapshots) {
    weft_builder *b = &v->r.build;
    const weft_func *fn = v->activity.fn;
    for (uint32_t i = 0; snapshots && i < fn->locals.count; i++)
        if (snapshots[i])
            weft_copy_elements(b, fn->locals.items[i], weft_i32_of(b, 0), snapshots[i], weft_i32_of(b, 0),
                               snapshots[i]->length);
}

static void reverse_local_access(weft_reverser *v, const weft_inst *old) {
    weft_builder *b = &v->r.build;
    weft_local *shadow = v->shadows[old->detail.local->index];
    weft_inst *guard = weft_new_operand(&v->r, old, 0), *index = weft_new_operand(&v->r, old, 1);
    weft_inst *so_far = weft_build_get(b, shadow, guard, index);
    if (old->op == WEFT_OP_SET)
        weft_give(v, old->operands[2], weft_unless_zero(v, so_far));
    weft_build_set(b, shadow, guard, index,
                   old->op == WEFT_OP_SET ? zero(v)
                                          : weft_add_on(b, v->d, so_far, weft_settle(v, weft_take(v, old))));
}

/* ---- Regions ---- */

static void add_site(weft_reverser *v, const weft_inst *old) {
    weft_builder *b = &v->r.build;
    weft_cotangent cotangent = weft_take(v, old);
    if (!cotangent.value)
        return;
    weft_inst *none = weft_i32_of(b, 0), *place[] = {weft_true(b), none, none, none, none};
    for (uint32_t i = 0; i < old->operand_count; i++)
        place[i] = weft_new_operand(&v->r, old, i);
    weft_detail detail = {.index = (uint32_t)weft_target_of(v->d, old), .component = old->detail.component};
    weft_inst *element = weft_build(b, WEFT_OP_ELEMENT, WEFT_I32, detail, place + 1);
    detail.component = WEFT_UPDATE_ADD;
    weft_build(b, WEFT_OP_UPDATE, WEFT_VOID, detail,
               (weft_inst *[]){place[0], element, weft_settle(v, cotangent), none});
}

static void reverse_if(weft_reverser *v, const weft_inst *old) {
    weft_builder *b = &v->r.build;
    const weft_construct *parts = old->detail.construct;
    weft_cotangent *passed = WEFT_NEW_ARRAY(b->job, weft_cotangent, parts->results.count);
    for (uint32_t i = 0; i < parts->results.count; i++)
        passed[i] = weft_take(v, parts->results.items[i]);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &v->r.map[old->operands[0]->id], 1);
    weft_reverse_region(v, parts->regions[0].first, passed);
    weft_build_else(b, branch);
    weft_reverse_region(v, parts->regions[1].first, passed);
    weft_build_close(b, branch);
}

static void reverse_inst(weft_reverser *v, const weft_inst *old) {
    switch (old->op) {
    case WEFT_OP_IF: reverse_if(v, old); break;
    case WEFT_OP_BLOCK:
    case WEFT_OP_LOOP: weft_reverse_loop(v, old); break;
    case WEFT_OP_LOAD: add_site(v, old); break;
    case WEFT_OP_GET:
    case WEFT_OP_SET: reverse_local_access(v, old); break;
    case WEFT_OP_OUTPUT:
    case WEFT_OP_SCATTER: weft_give(v, old->operands[old->operand_count - 1], weft_seed_of(v, old)); break;
    default: weft_apply_chain_rule(v, old, weft_take(v, old));
    }
}

/* An instruction that is to be reversed, with the snapshots from before it. */
typedef struct pending {
    const weft_inst *inst;
    weft_local **snapshots;
} pending;

/* A construct that ends its region is not computed here, since nothing after it needs its results. */
void weft_reverse_region(weft_reverser *v, const weft_inst *first, const weft_cotangent *passed) {
    const weft_region *outer = v->region, *region = v->region = first->region;
    WEFT_VECTOR(pending) stack = {0};
    v->homes[region->depth] = v->r.build.region;
    bool is_computed = first != region->first;
    WEFT_EACH_INST (inst, region) {
        is_computed &= inst != first;
        bool is_construct = weft_is(inst, WEFT_CONSTRUCT);
        bool is_last = is_construct && (!inst->next || weft_is(inst->next, WEFT_JUMPS));
        if (is_construct ? !is_computed && weft_holds_activity(&v->activity, inst)
                         : v->activity.is_active[inst->id])
            WEFT_PUSH(v->r.build.job, stack,
                      (pending){inst, is_construct && !is_last ? take_snapshots(v, inst) : NULL});
        if (!is_computed && !is_last && !weft_is(inst, WEFT_JUMPS))
            v->r.map[inst->id] = v->r.hooks->rewrite(&v->r, inst);
    }
    for (uint32_t i = 0; passed && weft_is(region->last, WEFT_JUMPS) && i < region->last->operand_count; i++)
        weft_give(v, region->last->operands[i], passed[i]);
    while (stack.count && weft_is_reachable(&v->r.build)) {
        pending next = stack.items[--stack.count];
        restore_snapshots(v, next.snapshots);
        reverse_inst(v, next.inst);
    }
    v->region = outer;
}

static weft_inst *compute_again(weft_rewriter *r, const weft_inst *old) {
    return weft_is(old, WEFT_EFFECT) ? NULL : weft_rewrite_copy(r, old);
}

weft_func *weft_reverse(weft_job *job, const weft_func *fn, const weft_derivation *d) {
    static const weft_rewrite_hooks hooks = {.rewrite = compute_again};
    uint32_t count = fn->insts.count;
    weft_reverser v = {
        .r = {weft_start_with_variables(job, fn), &hooks, WEFT_NEW_ARRAY(job, weft_inst *, count)},
        .d = d,
        .activity = weft_find_activity(job, fn, d),
        .type = weft_arithmetic_type(fn),
        .homes = WEFT_NEW_ARRAY(job, weft_region *, count + 1),
        .direct = WEFT_NEW_ARRAY(job, weft_cotangent, count),
        .held = WEFT_NEW_ARRAY(job, weft_local *, count),
        .shadows = WEFT_NEW_ARRAY(job, weft_local *, fn->locals.count),
        .last_sets = WEFT_NEW_ARRAY(job, uint32_t, fn->locals.count)};
    for (uint32_t i = 0; i < fn->locals.count; i++)
        if (weft_is_active_local(&v.activity, fn->locals.items[i]))
            v.shadows[i] = weft_build_local(&v.r.build, v.type, fn->locals.items[i]->length);
    for (uint32_t id = 0; id < count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (weft_is(inst, WEFT_LEAF))
            v.r.map[id] = weft_rewrite_copy(&v.r, inst);
        if (inst->op == WEFT_OP_SET)
            v.last_sets[inst->detail.local->index] = id;
    }
    if (fn->body.first)
        weft_reverse_region(&v, fn->body.first, NULL);
    for (uint32_t id = 0; id < count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_PARAM && v.activity.is_active[id])
            add_site(&v, fn->insts.items[id]);
    return weft_finish_with_variables(&v.r.build);
}
