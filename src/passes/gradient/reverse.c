/* Reverses regions, branches and the accesses to arrays. */
#include "passes/gradient/reverse.h"

#include "passes/gradient/partials.h"
#include "passes/gradient/reverse_loops.h"
#include "passes/gradient/seeds.h"

/* ---- Local arrays ---- */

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
                   old->op == WEFT_OP_SET ? weft_build_constant(b, v->type, 0)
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
    v->reverse_region(v, parts->regions[0].first, passed);
    weft_build_else(b, branch);
    v->reverse_region(v, parts->regions[1].first, passed);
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
    default: weft_apply_chain_rule(v, old, v->held[old->id] ? weft_take(v, old) : v->direct[old->id]);
    }
}

/* An instruction that is to be reversed, with the snapshots from before it. */
typedef struct pending {
    const weft_inst *inst;
    weft_local **snapshots;
} pending;

/* A construct that ends its region is not computed here, since nothing after it needs its results. */
static void reverse_region(weft_reverser *v, const weft_inst *first, const weft_cotangent *passed) {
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
        .r = {weft_start_with_variables(job, fn), &hooks, .map = WEFT_NEW_ARRAY(job, weft_inst *, count)},
        .d = d,
        .reverse_region = reverse_region,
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
        reverse_region(&v, fn->body.first, NULL);
    for (uint32_t id = 0; id < count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_PARAM && v.activity.is_active[id])
            add_site(&v, fn->insts.items[id]);
    return weft_finish_with_variables(&v.r.build);
}
