/* Makes cells that walk a tree with a stack do so in packets. Each trip elects a leader among the lanes whose
 * stacks are deepest, and only the lanes that are at its node go on. The rest wait, until the packet comes
 * back to their depth. So a read of the node is one scalar load, and a push is one vector store. Each lane
 * makes its own trips in their own order, so no result changes.
 *
 *   while (n > 0) { node = stack[--n]; visit(node) }
 *   becomes   while (n > 0) if (n and stack[n - 1] are the leader's) { the same, with the leader's values }
 */
#include "ir/rewrite.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/trip_count.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

enum { MAX_KEYS = 4 };

/* A loop whose trips begin with pure instructions and tests that leave it, which are its head. */
typedef struct walk {
    const weft_inst *depth; /* the carried value that indexes the stack */
    const weft_inst *body;  /* the first instruction after the head */
    /* These say which node a lane is at. Each is a carried value, or a read of the stack that comes before
     * any branch or effect. */
    const weft_inst *keys[MAX_KEYS];
    uint32_t key_count;
} walk;

typedef struct former {
    weft_rewriter r;
    const weft_func *fn;
    const weft_lanes *lanes;
    walk *walks;         /* by the id of a loop */
    weft_inst **leaders; /* what the leader holds of a key that is a read, by the key's id */

    /* These describe the loop that is being matched. The arrays are by id. */
    const weft_inst *loop;
    const weft_local *stack;
    bool *indexes_stack, *indexes_array;
} former;

/* ---- Matching ---- */

/* Marks a value, and all in the loop that it is computed from. */
static void mark_sources(const former *f, bool *marks, const weft_inst *value) {
    if (marks[value->id] || weft_is_outside(value, f->loop))
        return;
    marks[value->id] = true;
    for (uint32_t i = 0; weft_is(value, WEFT_PURE) && i < value->operand_count; i++)
        mark_sources(f, marks, value->operands[i]);
}

static bool varies(const former *f, const weft_inst *value) {
    return f->lanes[value->id].variation == WEFT_VARYING;
}

/* Returns false for a read of what was precomputed, which a waiting lane would still step through. */
static bool mark_indices(former *f, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        if (inst->op == WEFT_OP_RELOAD)
            return false;
        if (inst->op == WEFT_OP_GET && !inst->detail.local->table && varies(f, inst->operands[1]) &&
            (!f->stack || f->stack == inst->detail.local)) {
            f->stack = inst->detail.local;
            mark_sources(f, f->indexes_stack, inst->operands[1]);
        }
        for (uint32_t i = 1; inst->op == WEFT_OP_LOAD && i < inst->operand_count; i++)
            mark_sources(f, f->indexes_array, inst->operands[i]);
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            if (!mark_indices(f, &inst->detail.construct->regions[i]))
                return false;
    }
    return true;
}

/* Cells that begin at nodes of their own would seldom meet. */
static bool has_one_root(const former *f) {
    bool is_pushed = false;
    for (uint32_t id = 0; id < f->fn->insts.count; id++) {
        const weft_inst *set = f->fn->insts.items[id];
        if (set->op != WEFT_OP_SET || set->detail.local != f->stack)
            continue;
        is_pushed |= weft_is_within(set, f->loop);
        if (id < f->loop->id && f->lanes[set->operands[2]->id].variation != WEFT_UNIFORM)
            return false;
    }
    return is_pushed;
}

static void add_popped_keys(const former *f, walk *w) {
    for (const weft_inst *at = w->body; at && w->key_count < MAX_KEYS;) {
        if (at->op == WEFT_OP_GET && at->detail.local == f->stack && at->type != WEFT_BOOL &&
            f->indexes_array[at->id] && weft_is_known_at_top(at->operands[0], f->loop) &&
            weft_is_known_at_top(at->operands[1], f->loop))
            w->keys[w->key_count++] = at;
        bool is_passive = weft_is(at, WEFT_PURE) || at->op == WEFT_OP_GET || at->op == WEFT_OP_LOAD;
        at = at->op == WEFT_OP_BLOCK ? at->detail.construct->regions[0].first : is_passive ? at->next : NULL;
    }
}

static walk match_walk(former *f, weft_job *job, const weft_inst *loop) {
    const weft_construct *parts = loop->detail.construct;
    f->loop = loop;
    f->stack = NULL;
    f->indexes_stack = WEFT_NEW_ARRAY(job, bool, f->fn->insts.count);
    f->indexes_array = WEFT_NEW_ARRAY(job, bool, f->fn->insts.count);
    if (!parts->repeat || !mark_indices(f, &parts->regions[0]) || !f->stack || !has_one_root(f))
        return (walk){0};
    walk w = {.body = parts->regions[0].first};
    while (weft_is(w.body, WEFT_PURE) || (w.body->op == WEFT_OP_IF && weft_only_leaves(w.body, loop)))
        w.body = w.body->next;
    for (uint32_t i = 0; i < parts->carried.count; i++) {
        const weft_inst *carried = parts->carried.items[i];
        bool starts_alike = f->lanes[loop->operands[i]->id].variation == WEFT_UNIFORM;
        if (carried->type == WEFT_BOOL)
            continue;
        if (f->indexes_stack[carried->id] && starts_alike && varies(f, carried) && !w.depth)
            w.depth = carried;
        else if (!f->indexes_array[carried->id])
            continue;
        else if (!starts_alike || !varies(f, carried) || w.key_count == MAX_KEYS)
            return (walk){0}; /* Lanes that step through an array together must stay in step. */
        else
            w.keys[w.key_count++] = carried;
    }
    add_popped_keys(f, &w);
    return w.depth && w.key_count ? w : (walk){0};
}

/* ---- Building ---- */

static weft_inst *build_across(weft_builder *b, weft_op op, weft_type type, weft_inst *x, weft_inst *y) {
    return weft_build_verbatim(b, op, type, (weft_detail){0}, (weft_inst *[4]){x, y});
}

/* Makes the leader's values stand for the depth and the keys, and returns whether a lane has the same. */
static weft_inst *follow_leader(former *f, const weft_inst *old, const walk *w) {
    weft_rewriter *r = &f->r;
    weft_builder *b = &r->build;
    weft_inst *depth = weft_build_cast(b, weft_is_float(w->depth->type) ? WEFT_OP_TO_INDEX : WEFT_OP_CONVERT,
                                       WEFT_I32, r->map[w->depth->id]);
    weft_inst *leader = build_across(b, WEFT_OP_ELECT, WEFT_I32, depth, NULL);
    weft_inst *follows = weft_build_constant(b, WEFT_BOOL, 1);
    for (uint32_t i = 0; i <= w->key_count; i++) {
        const weft_inst *key = i ? w->keys[i - 1] : w->depth;
        weft_inst *own = weft_rewrite_again(r, key, old);
        weft_inst *led = build_across(b, WEFT_OP_LANE, own->type, own, leader);
        r->map[key->id] = f->leaders[key->id] = led;
        follows = weft_build_binary(b, WEFT_OP_AND, follows,
                                    build_across(b, WEFT_OP_IDENTICAL, WEFT_BOOL, own, led));
    }
    return follows;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old);

static void build_packet_loop(former *f, const weft_inst *old, const walk *w) {
    weft_rewriter *r = &f->r;
    weft_builder *b = &r->build;
    const weft_construct *parts = old->detail.construct;
    uint32_t count = old->operand_count;
    weft_inst **initial = WEFT_NEW_ARRAY(b->job, weft_inst *, count);
    for (uint32_t i = 0; i < count; i++)
        initial[i] = weft_new_operand(r, old, i);
    weft_inst *loop = r->map[old->id] = weft_build_open(b, WEFT_OP_LOOP, initial, count);
    weft_inst **own = loop->detail.construct->carried.items;
    for (uint32_t i = 0; i < count; i++)
        r->map[parts->carried.items[i]->id] = own[i];
    for (const weft_inst *inst = parts->regions[0].first; inst != w->body; inst = inst->next)
        r->map[inst->id] = rewrite(r, inst);

    weft_inst *waits = weft_build_unary(b, WEFT_OP_NOT, follow_leader(f, old, w));
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &waits, 1);
    weft_build_exit(b, branch, own, count);
    weft_build_else(b, branch);
    for (const weft_inst *inst = parts->regions[0].first; inst != w->body; inst = inst->next)
        if (weft_is(inst, WEFT_PURE))
            r->map[inst->id] = weft_rewrite_copy(r, inst);
    weft_rewrite_contents(r, &(weft_region){.first = (weft_inst *)w->body});
    weft_rewrite_exit(r, branch, &(weft_insts){.items = parts->repeat->operands, .count = count});
    weft_build_close(b, branch);
    weft_build_repeat(b, branch->detail.construct->results.items, count);
    weft_build_close(b, loop);
    weft_rewrite_results(r, loop, &parts->results);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    former *f = (former *)r;
    if (!f->walks[old->id].depth)
        return f->leaders[old->id] ? f->leaders[old->id] : weft_rewrite_copy(r, old);
    build_packet_loop(f, old, &f->walks[old->id]);
    return NULL;
}

const weft_func *weft_form_packets(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (fn->locals.count == 0 || !weft_has_loop(fn))
        return fn;
    former f = {.fn = fn,
                .lanes = weft_classify_lanes(job, fn, weft_find_ranges(job, fn), false),
                .walks = WEFT_NEW_ARRAY(job, walk, fn->insts.count),
                .leaders = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        if (fn->insts.items[id]->op == WEFT_OP_LOOP && f.lanes[id].is_divergent)
            f.walks[id] = match_walk(&f, job, fn->insts.items[id]);
        has_work |= f.walks[id].depth != NULL;
    }
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &f.r, &hooks)) : fn;
}
