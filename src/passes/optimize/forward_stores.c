/* Store-to-load forwarding round a loop: what one trip writes to a local array and the next reads back, as in
 * a row of a dynamic programme, becomes a carried value. The trips then do not wait for memory.
 *
 *   for (j...) row[j] = f(row[j - 1])   becomes   for (j..., last = row[j - 1]) last = row[j] = f(last) */
#include "ir/rewrite.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

/* The index `counter + offset`. */
typedef struct place {
    const weft_inst *counter; /* NULL for any other index */
    int64_t offset;
} place;

typedef struct forwarder {
    weft_rewriter r;
    weft_insts *sets;          /* the SETs that each loop forwards, by its id */
    const weft_inst **sources; /* the SET that serves each GET, by the GET's id */
    weft_inst **last_values;   /* the carried value for each forwarded SET, by its id */
} forwarder;

static place place_of(const weft_inst *access) {
    const weft_inst *index = access->operands[1];
    bool is_sum = index->op == WEFT_OP_ADD && index->operands[1]->op == WEFT_OP_CONST;
    const weft_inst *counter = is_sum ? index->operands[0] : index;
    return (place){weft_step_of(counter) ? counter : NULL,
                   is_sum ? index->operands[1]->detail.constant.integer : 0};
}

/* Returns whether every trip that repeats writes the next element, if there is one. */
static bool walks_along(const weft_inst *set) {
    const weft_inst *counter = place_of(set).counter, *guard = set->operands[0];
    return counter && counter->detail.target == weft_parent(set) &&
           (weft_is_constant(guard, 1) ||
            (guard->op == WEFT_OP_INSIDE && guard->operands[0] == set->operands[1] &&
             weft_is_constant(guard->operands[1], set->detail.local->length)));
}

/* Marks the GETs that read what the SET wrote on the trip before, and returns whether there are any. */
static bool find_readers(const forwarder *f, const weft_func *fn, const weft_inst *set) {
    const weft_inst *loop = weft_parent(set);
    uint32_t end = loop->detail.construct->repeat->id;
    for (uint32_t id = loop->id; id < end; id++)
        if (fn->insts.items[id]->op == WEFT_OP_SET &&
            fn->insts.items[id]->detail.local == set->detail.local && id != set->id)
            return false;
    place written = place_of(set);
    bool has_any = false;
    for (uint32_t id = loop->id; id < end; id++) {
        const weft_inst *get = fn->insts.items[id];
        if (get->op != WEFT_OP_GET || get->detail.local != set->detail.local ||
            place_of(get).counter != written.counter ||
            place_of(get).offset != written.offset - weft_step_of(written.counter))
            continue;
        f->sources[id] = set;
        has_any = true;
    }
    return has_any;
}

static weft_inst *read_before_loop(weft_rewriter *r, const weft_inst *set) {
    weft_builder *b = &r->build;
    place written = place_of(set);
    weft_inst *index = weft_build_with(b, WEFT_OP_ADD, r->map[weft_incoming(written.counter, 0)->id],
                                       (double)(written.offset - weft_step_of(written.counter)));
    return weft_build_get(b, set->detail.local,
                          weft_build_with(b, WEFT_OP_INSIDE, index, set->detail.local->length), index);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(r->build.job, *values, weft_new_operand(r, old, i));
    if (old->op == WEFT_OP_EXIT)
        return;
    const weft_insts *sets =
        &((forwarder *)r)->sets[old->op == WEFT_OP_LOOP ? old->id : old->detail.target->id];
    for (uint32_t i = 0; i < sets->count; i++)
        WEFT_PUSH(r->build.job, *values,
                  old->op == WEFT_OP_LOOP ? read_before_loop(r, sets->items[i])
                                          : weft_new_operand(r, sets->items[i], 2));
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    const forwarder *f = (forwarder *)r;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = values[i];
    for (uint32_t i = 0; merges == &old->detail.construct->carried && i < f->sets[old->id].count; i++)
        f->last_values[f->sets[old->id].items[i]->id] = values[merges->count + i];
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const forwarder *f = (forwarder *)r;
    const weft_inst *set = f->sources[old->id];
    if (!set)
        return weft_rewrite_copy(r, old);
    return weft_build_select(&r->build, weft_new_operand(r, old, 0), f->last_values[set->id],
                             weft_build_constant(&r->build, old->type, 0));
}

weft_func *weft_forward_stores(weft_job *job, weft_func *fn) {
    enum { MAX_SIZE = 1500 }; /* This bounds the time to search each loop for each SET. */
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, NULL};
    uint32_t count = fn->insts.count;
    if (fn->locals.count == 0 || count > MAX_SIZE)
        return fn;
    forwarder f = {.sets = WEFT_NEW_ARRAY(job, weft_insts, count),
                   .sources = WEFT_NEW_ARRAY(job, const weft_inst *, count),
                   .last_values = WEFT_NEW_ARRAY(job, weft_inst *, count)};
    bool has_work = false;
    for (uint32_t id = 0; id < count; id++) {
        weft_inst *set = fn->insts.items[id];
        if (set->op != WEFT_OP_SET || !walks_along(set) || !find_readers(&f, fn, set))
            continue;
        WEFT_PUSH(job, f.sets[weft_parent(set)->id], set);
        has_work = true;
    }
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &f.r, &hooks)) : fn;
}
