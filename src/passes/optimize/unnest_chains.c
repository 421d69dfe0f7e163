/* Turns a long chain of `else if` or `?:` into a run of exits from one block, so that the depth of the code,
 * and the number of lane masks that are alive in it, do not grow with the chain.
 *
 *   %r = if %a { exit (1) } else {              %r = block {
 *     %s = if %b { exit (2) } else { ... }        if %a { exit block (1) }
 *     exit (%s)                                   if %b { exit block (2) }
 *   }                                             ... }
 */
#include "ir/rewrite.h"
#include "passes/passes.h"

/* A shorter chain is left as it was written, which suits GPUs and JavaScript. */
enum { MIN_LINKS = 24 };

typedef struct link {
    uint32_t length;       /* the length of the chain from this IF on, or 0 if it can be in none */
    const weft_inst *next; /* the IF that ends one of its regions, or NULL */
} link;

typedef struct unnester {
    weft_rewriter r;
    link *links; /* the link of each IF, by id */
} unnester;

typedef struct chain {
    weft_inst *block;
    const weft_inst *at;       /* the link in hand */
    const weft_inst **results; /* the old values that the first link gives, if control has come to this one */
    uint32_t count;
} chain;

static bool exits_from(const weft_inst *jump, const weft_inst *construct) {
    return jump->op == WEFT_OP_EXIT && jump->detail.target == construct;
}

/* Returns the last instruction of an IF's region, apart from an exit from that IF. */
static const weft_inst *last_work_of(const weft_region *region) {
    const weft_inst *last = NULL;
    WEFT_EACH_INST (inst, region)
        last = exits_from(inst, region->owner) ? last : inst;
    return last;
}

static link find_link(const unnester *u, const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    link found = {.length = 1};
    for (uint32_t i = 0; i < parts->exits.count; i++)
        if (weft_parent(parts->exits.items[i]) != branch)
            return (link){0};
    for (uint32_t i = 0; i < 2; i++) {
        const weft_inst *next = last_work_of(&parts->regions[i]);
        if (next && u->links[next->id].length >= found.length)
            found = (link){u->links[next->id].length + 1, next};
    }
    return found;
}

/* Returns what one of the chain's results is, once `exit` has left the link in hand. */
static const weft_inst *result_after(const chain *c, uint32_t which, const weft_inst *exit) {
    const weft_inst *value = c->results[which];
    bool is_set = value->op == WEFT_OP_RESULT && value->detail.target == c->at;
    return is_set ? exit->operands[value->position] : value;
}

static void rewrite_arm(weft_rewriter *r, const chain *c, const weft_region *arm) {
    weft_rewrite_contents(r, arm);
    if (!weft_is_reachable(&r->build))
        return;
    const weft_inst *exit = arm->last;
    bool ends_chain = exits_from(exit, c->at);
    r->passed.count = 0;
    for (uint32_t i = 0; i < (ends_chain ? c->count : exit->operand_count); i++)
        WEFT_PUSH(r->build.job, r->passed,
                  r->map[(ends_chain ? result_after(c, i, exit) : exit->operands[i])->id]);
    weft_build_exit(&r->build, ends_chain ? c->block : r->map[exit->detail.target->id], r->passed.items,
                    r->passed.count);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old);

/* Writes the link in hand and goes on to the next, which is NULL after the last. */
static void rewrite_link(unnester *u, chain *c) {
    weft_rewriter *r = &u->r;
    const weft_region *regions = c->at->detail.construct->regions;
    const weft_inst *next = u->links[c->at->id].next;
    const weft_region *rest = next ? next->region : &regions[1];
    weft_inst *condition = weft_new_operand(r, c->at, 0);
    if (rest == &regions[0])
        condition = weft_build_unary(&r->build, WEFT_OP_NOT, condition);
    weft_inst *branch = weft_build_open(&r->build, WEFT_OP_IF, &condition, 1);
    rewrite_arm(r, c, &regions[rest == &regions[0]]);
    weft_build_close(&r->build, branch);
    if (!next)
        rewrite_arm(r, c, rest);
    for (const weft_inst *inst = rest->first; next && inst != next; inst = inst->next)
        r->map[inst->id] = rewrite(r, inst);
    for (uint32_t i = 0; exits_from(rest->last, c->at) && i < c->count; i++)
        c->results[i] = result_after(c, i, rest->last);
    c->at = next;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    unnester *u = (unnester *)r;
    if (u->links[old->id].length < MIN_LINKS)
        return weft_rewrite_copy(r, old);
    const weft_insts *results = &old->detail.construct->results;
    chain c = {weft_build_open(&r->build, WEFT_OP_BLOCK, NULL, 0), old,
               WEFT_NEW_ARRAY(r->build.job, const weft_inst *, results->count), results->count};
    for (uint32_t i = 0; i < c.count; i++)
        c.results[i] = results->items[i];
    while (c.at && weft_is_reachable(&r->build))
        rewrite_link(u, &c);
    weft_build_close(&r->build, c.block);
    weft_rewrite_results(r, c.block, results);
    return NULL;
}

weft_func *weft_unnest_chains(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    unnester u = {.links = WEFT_NEW_ARRAY(job, link, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = fn->insts.count; id-- > 0;) {
        if (fn->insts.items[id]->op == WEFT_OP_IF)
            u.links[id] = find_link(&u, fn->insts.items[id]);
        has_work |= u.links[id].length >= MIN_LINKS;
    }
    return has_work ? weft_rewrite(job, fn, &u.r, &hooks) : fn;
}
