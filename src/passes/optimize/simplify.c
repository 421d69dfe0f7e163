/* Removes dead code, and merges (phi nodes) that can take only one value.
 *
 *   %r = loop (%a = %k, %i = 0) { ... exit (%a) ... repeat (%a, %j) }    %a and %r become %k
 *
 * A construct is removed once nothing in it is live, even a loop that might not have ended. */
#include "ir/rewrite.h"
#include "passes/passes.h"

/* Each round disproves at least one guess, but a chain of variables can need a round apiece. */
enum { MAX_ROUNDS = 8 };

typedef struct simplifier {
    weft_rewriter r;
    weft_job *job;
    weft_inst **same;   /* the value that each merge always is, or the instruction itself, by id */
    bool *does_vary;    /* whether each carried value is known to change, by id */
    bool *is_live;      /* whether each instruction is needed, by id */
    weft_insts *stores; /* each local's SETs, which a live GET makes live */
    bool *is_read;      /* whether each local has a live GET */
    weft_insts work;
} simplifier;

static weft_inst *only_result(const simplifier *s, weft_inst *result) {
    weft_inst *only = s->same[weft_incoming(result, 0)->id];
    for (uint32_t i = 1; i < weft_incoming_count(result); i++)
        if (s->same[weft_incoming(result, i)->id] != only)
            return result;
    return weft_is_outside(only, result->detail.target) ? only : result;
}

/* Guesses that each carried value keeps its first value, and returns whether every guess held. */
static bool guess_merges(simplifier *s, const weft_func *fn, bool is_hopeful) {
    bool has_held = true;
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        weft_inst *inst = s->same[i] = fn->insts.items[i];
        if (inst->op == WEFT_OP_RESULT)
            s->same[i] = only_result(s, inst);
        else if (inst->op == WEFT_OP_CARRIED && is_hopeful && !s->does_vary[i])
            s->same[i] = s->same[weft_incoming(inst, 0)->id];
        for (uint32_t k = 0; inst->op == WEFT_OP_REPEAT && k < inst->operand_count; k++) {
            const weft_inst *carried = weft_merges_set_by(inst)->items[k];
            if (s->same[carried->id] != carried && s->same[carried->id] != s->same[inst->operands[k]->id]) {
                s->does_vary[carried->id] = true;
                has_held = false;
            }
        }
    }
    return has_held;
}

static void keep(simplifier *s, const weft_inst *inst) {
    if (!inst)
        return;
    weft_inst *kept = s->same[inst->id];
    if (!s->is_live[kept->id]) {
        s->is_live[kept->id] = true;
        WEFT_PUSH(s->job, s->work, kept);
    }
}

static void keep_all(simplifier *s, const weft_insts *insts) {
    for (uint32_t i = 0; i < insts->count; i++)
        keep(s, insts->items[i]);
}

static void keep_needs(simplifier *s, const weft_inst *inst) {
    keep(s, weft_parent(inst));
    if (weft_is(inst, WEFT_MERGES)) {
        keep(s, inst->detail.target);
        for (uint32_t i = 0; i < weft_incoming_count(inst); i++)
            keep(s, weft_incoming(inst, i));
    } else if (inst->op != WEFT_OP_LOOP && !weft_is(inst, WEFT_JUMPS)) {
        for (uint32_t i = 0; i < inst->operand_count; i++)
            keep(s, inst->operands[i]);
    }
    if (weft_is(inst, WEFT_CONSTRUCT)) {
        keep_all(s, &inst->detail.construct->exits);
        for (uint32_t i = 0; i < weft_region_count(inst); i++)
            keep(s, inst->detail.construct->regions[i].last);
    } else if (weft_is(inst, WEFT_JUMPS)) {
        keep(s, inst->detail.target);
    } else if (inst->op == WEFT_OP_GET && !s->is_read[inst->detail.local->index]) {
        s->is_read[inst->detail.local->index] = true;
        keep_all(s, &s->stores[inst->detail.local->index]);
    }
}

/* Range analysis may have removed an exit that lies past the device's limit on repeats. That is right only
 * while the loop is there to meet that limit, so the loop stays. */
static bool may_meet_device_limit(const weft_func *fn, const weft_inst *inst) {
    return inst->op == WEFT_OP_LOOP && fn->is_typed && fn->interface->most_repeats;
}

static void find_live(simplifier *s, const weft_func *fn) {
    for (uint32_t i = 0; i < fn->insts.count; i++) {
        weft_inst *inst = fn->insts.items[i];
        if (inst->op == WEFT_OP_SET)
            WEFT_PUSH(s->job, s->stores[inst->detail.local->index], inst);
        else if (weft_is(inst, WEFT_EFFECT) || may_meet_device_limit(fn, inst))
            keep(s, inst);
    }
    if (fn->body.is_ended)
        keep(s, fn->body.last);
    while (s->work.count)
        keep_needs(s, s->work.items[--s->work.count]);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const simplifier *s = (simplifier *)r;
    if (s->is_live[old->id])
        return weft_rewrite_copy(r, old);
    const weft_insts *results = weft_is(old, WEFT_CONSTRUCT) ? &old->detail.construct->results : NULL;
    for (uint32_t i = 0; results && i < results->count; i++)
        r->map[results->items[i]->id] = r->map[s->same[results->items[i]->id]->id];
    return NULL;
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    const simplifier *s = (simplifier *)r;
    for (uint32_t i = 0; i < old->operand_count; i++)
        if (s->is_live[weft_merges_set_by(old)->items[i]->id])
            WEFT_PUSH(s->job, *values, weft_new_operand(r, old, i));
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    const simplifier *s = (simplifier *)r;
    for (uint32_t i = 0; i < merges->count; i++) {
        uint32_t id = merges->items[i]->id;
        r->map[id] = s->is_live[id] ? *values++ : r->map[s->same[id]->id];
    }
}

static void drop_unread_locals(const simplifier *s, weft_func *fn) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        if (s->is_read[i]) {
            fn->locals.items[count] = fn->locals.items[i];
            fn->locals.items[count]->index = count;
            count++;
        }
    }
    fn->locals.count = count;
}

weft_func *weft_simplify(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, NULL};
    simplifier s = {.job = job,
                    .same = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count),
                    .does_vary = WEFT_NEW_ARRAY(job, bool, fn->insts.count),
                    .is_live = WEFT_NEW_ARRAY(job, bool, fn->insts.count),
                    .stores = WEFT_NEW_ARRAY(job, weft_insts, fn->locals.count),
                    .is_read = WEFT_NEW_ARRAY(job, bool, fn->locals.count)};
    int round = 1;
    while (!guess_merges(&s, fn, round < MAX_ROUNDS))
        round++;
    find_live(&s, fn);
    weft_func *simpler = weft_rewrite(job, fn, &s.r, &hooks);
    drop_unread_locals(&s, simpler);
    return simpler;
}
