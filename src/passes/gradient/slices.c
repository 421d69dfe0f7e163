/* Finds slices by following data and control dependences backwards, and copies them without the loops around
 * their sites. */
#include "passes/gradient/slices.h"

static bool is_slow(const weft_inst *inst, const bool *slow) {
    bool is_so = weft_is(inst, WEFT_INEXACT) || (inst->op == WEFT_OP_GET && !inst->detail.local->table);
    if (inst->op == WEFT_OP_RESULT) {
        const weft_inst *construct = inst->detail.target;
        is_so = construct->op == WEFT_OP_LOOP || slow[construct->id];
        for (uint32_t i = 0; i < weft_incoming_count(inst); i++)
            is_so |= slow[weft_incoming(inst, i)->id];
    }
    for (uint32_t i = 0; i < inst->operand_count; i++)
        is_so |= slow[inst->operands[i]->id];
    return is_so;
}

weft_slicer weft_new_slicer(weft_job *job, const weft_func *fn, const bool *is_uniform) {
    bool *slow = WEFT_NEW_ARRAY(job, bool, fn->insts.count),
         *is_savable = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        slow[id] = !is_uniform[id] && is_slow(inst, slow);
        is_savable[id] = slow[id] && !weft_loop_around(inst) &&
                         (inst->type == weft_arithmetic_type(fn) ||
                          (inst->type == WEFT_BOOL && inst->op == WEFT_OP_RESULT));
    }
    return (weft_slicer){job, fn, is_savable, .marks = WEFT_NEW_ARRAY(job, uint32_t, fn->insts.count)};
}

void weft_begin_slice(weft_slicer *s, const weft_inst *site) {
    s->mark++;
    s->cuts.count = s->work.count = 0;
    s->loop_count = weft_list_nest(site, s->loops);
}

static int depth_in_nest(const weft_slicer *s, const weft_inst *loop) {
    for (uint32_t depth = 0; depth < s->loop_count; depth++)
        if (s->loops[depth] == loop)
            return (int)depth;
    return -1;
}

static void need(weft_slicer *s, const weft_inst *inst) {
    if (!inst || s->marks[inst->id] == s->mark)
        return;
    s->marks[inst->id] = s->mark;
    WEFT_PUSH(s->job, *(s->is_savable && s->is_savable[inst->id] ? &s->cuts : &s->work), (weft_inst *)inst);
}

/* A loop that lies outside the innermost of the site's would be run again for each trip of that. */
static bool follow_loop(weft_slicer *s, const weft_inst *loop) {
    if (depth_in_nest(s, loop) >= 0)
        return true;
    const weft_insts *exits = &loop->detail.construct->exits;
    for (uint32_t i = 0; i < exits->count; i++)
        need(s, weft_parent(exits->items[i]));
    return s->loop_count == 0 || depth_in_nest(s, weft_loop_around(loop)) == (int)s->loop_count - 1 ||
           (weft_loop_around(loop) && depth_in_nest(s, weft_loop_around(loop)) < 0);
}

static bool follow(weft_slicer *s, const weft_inst *inst) {
    need(s, weft_parent(inst));
    if (inst->op == WEFT_OP_LOOP)
        return follow_loop(s, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        need(s, inst->operands[i]);
    if (!weft_is(inst, WEFT_MERGES))
        return inst->op != WEFT_OP_GET || inst->detail.local->table;
    bool is_of_nest = depth_in_nest(s, inst->detail.target) >= 0;
    need(s, inst->detail.target);
    for (uint32_t i = 0; i < (is_of_nest ? 1 : weft_incoming_count(inst)); i++)
        need(s, weft_incoming(inst, i));
    return !is_of_nest || (inst->op == WEFT_OP_CARRIED && !isnan(weft_counter_step(inst)));
}

bool weft_add_to_slice(weft_slicer *s, const weft_inst *site) {
    if (s->loop_count > WEFT_MAX_NEST)
        return false;
    need(s, site);
    while (s->work.count)
        if (!follow(s, s->work.items[--s->work.count]))
            return false;
    return true;
}

/* ---- Evaluating ---- */

typedef struct evaluator {
    weft_rewriter r;
    const weft_slicer *s;
    const weft_derivation *d;
    const weft_point *at;
} evaluator;

static bool is_computed(const evaluator *e, const weft_inst *inst) {
    return e->s->marks[inst->id] == e->s->mark && !(e->s->is_savable && e->s->is_savable[inst->id]);
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    const evaluator *e = (evaluator *)r;
    for (uint32_t i = 0; i < merges->count; i++) {
        weft_inst *known = e->at->known[merges->items[i]->id];
        r->map[merges->items[i]->id] = known || !values ? known : values[i];
    }
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(r->build.job, *values,
                  is_computed((evaluator *)r, weft_merges_set_by(old)->items[i])
                      ? weft_new_operand(r, old, i)
                      : weft_build_constant(&r->build, old->operands[i]->type, 0));
}

static void make_one_trip(evaluator *e, const weft_inst *loop, weft_inst *trip) {
    const weft_construct *parts = loop->detail.construct;
    take_values(&e->r, loop, &parts->carried, NULL);
    for (uint32_t i = 0; i < parts->carried.count; i++) {
        const weft_inst *carried = parts->carried.items[i];
        if (is_computed(e, carried) && !e->r.map[carried->id])
            e->r.map[carried->id] = weft_counter_at(&e->r, carried, trip);
    }
    weft_rewrite_contents(&e->r, &parts->regions[0]);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    evaluator *e = (evaluator *)r;
    weft_builder *b = &r->build;
    if (old->op == WEFT_OP_THREAD)
        return weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, e->at->sources[old->detail.index]);
    if (e->at->known[old->id])
        return e->at->known[old->id];
    int depth = depth_in_nest(e->s, old);
    if (depth >= 0)
        make_one_trip(e, old, e->at->sources[WEFT_AXIS_COUNT + depth]);
    if (weft_is(old, WEFT_CONSTRUCT) && (depth >= 0 || !is_computed(e, old)))
        take_values(r, old, &old->detail.construct->results, NULL);
    if (depth >= 0 || !is_computed(e, old))
        return NULL;
    if (old->op != WEFT_OP_UPDATE)
        return weft_rewrite_copy(r, old);
    weft_local *total = e->at->totals[old->id];
    weft_inst *so_far = weft_value_in(b, total);
    weft_build_set(b, total, weft_new_operand(r, old, 0), weft_i32_of(b, 0),
                   weft_add_on(b, e->d, so_far, weft_new_operand(r, old, 2)));
    return NULL;
}

void weft_evaluate_slice(weft_builder *b, const weft_slicer *s, const weft_derivation *d,
                         const weft_point *at) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, NULL};
    evaluator e = {.s = s, .d = d, .at = at};
    weft_rewrite_into(b, s->fn, &e.r, &hooks);
}
