/* Moves the work that a cell does on its way out of a loop to after that loop. SIMD lanes leave on different
 * trips, so inside the loop that work would run once for each of those, and for few lanes each time.
 *
 *   loop %t {                                     %u = block @1 {
 *     %p = mul %d, %t                               loop %t { ... if %hit { exit @1 (%t) } ... }
 *     if %hit { exit @2 (shade %p) }   becomes      exit to where the loop ended
 *     ...                                         }
 *   }                                             exit @2 (shade (mul %d, %u))
 *
 * Each value that leaves the loop costs a blend on every trip, so arithmetic is done again instead. */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* Costs are in the units of passes/analysis/cost.h. */
enum { MAX_SIZE = 1500, MAX_TAILS = 4, LEAST_COST = 16, COST_FOR_EACH_VALUE = 8 };

/* A tail is a branch inside a loop from which a cell never returns to that loop. */
typedef struct tail {
    const weft_region *region;
    weft_insts passed, repeated; /* the values of the loop that it uses, each after its operands */
    weft_inst *block;            /* the new construct after which it runs */
    struct tail *next;           /* the loop's next tail */
} tail;

typedef struct sinker {
    weft_rewriter r;
    weft_job *job;
    tail **tails;           /* by the id of a loop, and by that of the IF that each is a branch of */
    const tail **needed_by; /* the last tail that was found to use each value, by id */
} sinker;

static bool is_inside(const weft_inst *inst, const weft_region *region) {
    while (inst && inst->region != region)
        inst = weft_parent(inst);
    return inst;
}

/* Returns the innermost construct outside the tail that an exit in `region` leaves, or `so_far`. */
static const weft_inst *nearest_target(const weft_region *region, const weft_region *whole,
                                       const weft_inst *so_far) {
    WEFT_EACH_INST (inst, region) {
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            so_far = nearest_target(&inst->detail.construct->regions[i], whole, so_far);
        const weft_inst *target = inst->op == WEFT_OP_EXIT ? inst->detail.target : NULL;
        if (target && target->region->depth < whole->depth &&
            (!so_far || target->region->depth > so_far->region->depth))
            so_far = target;
    }
    return so_far;
}

/* Returns the outermost loop that every path through a branch leaves, or NULL. */
static const weft_inst *loop_left_by(const weft_region *region) {
    const weft_inst *target = nearest_target(region, region, NULL), *loop = NULL;
    for (const weft_inst *at = region->owner; target && at != weft_parent(target); at = weft_parent(at))
        loop = at->op == WEFT_OP_LOOP ? at : loop;
    return loop;
}

static void need(sinker *s, tail *t, const weft_inst *loop, weft_inst *value) {
    if (s->needed_by[value->id] == t || weft_is_outside(value, loop) || is_inside(value, t->region))
        return;
    s->needed_by[value->id] = t;
    if (!weft_is(value, WEFT_PURE) || value->op == WEFT_OP_LOAD) {
        WEFT_PUSH(s->job, t->passed, value);
        return;
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        need(s, t, loop, value->operands[i]);
    WEFT_PUSH(s->job, t->repeated, value);
}

/* Lists the values of the loop that a region of the tail uses, and returns the region's cost. */
static uint32_t survey(sinker *s, tail *t, const weft_inst *loop, const weft_region *region) {
    uint32_t cost = 0;
    WEFT_EACH_INST (inst, region) {
        cost += inst->op == WEFT_OP_LOOP ? LEAST_COST : weft_cost_of(inst);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            need(s, t, loop, inst->operands[i]);
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            cost += survey(s, t, loop, &inst->detail.construct->regions[i]);
    }
    return cost;
}

static bool adopt(sinker *s, const weft_region *region) {
    const weft_inst *loop = loop_left_by(region);
    uint32_t count = 0;
    for (const tail *other = loop ? s->tails[loop->id] : NULL; other; other = other->next)
        count++;
    if (!loop || count == MAX_TAILS || s->tails[region->owner->id])
        return false;
    tail *t = WEFT_NEW(s->job, tail);
    *t = (tail){region, .next = s->tails[loop->id]};
    if (survey(s, t, loop, region) < LEAST_COST + COST_FOR_EACH_VALUE * t->passed.count)
        return false;
    s->tails[loop->id] = s->tails[region->owner->id] = t;
    return true;
}

/* A branch inside a tail moves with that tail. */
static bool find_tails(sinker *s, const weft_lanes *lanes, const weft_region *region) {
    bool has_any = false;
    WEFT_EACH_INST (inst, region) {
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++) {
            const weft_region *inner = &inst->detail.construct->regions[i];
            has_any |= (inst->op == WEFT_OP_IF && lanes[inst->id].is_divergent && adopt(s, inner)) ||
                       find_tails(s, lanes, inner);
        }
    }
    return has_any;
}

/* Builds the loop inside a block for each tail, and each tail after its block. */
static void surround(weft_rewriter *r, const weft_inst *loop, tail *t, weft_inst *end) {
    if (!t) {
        weft_rewrite_copy(r, loop);
        weft_rewrite_exit(r, end, &loop->detail.construct->results);
        r->map[loop->id] = end;
        return;
    }
    t->block = weft_build_open(&r->build, WEFT_OP_BLOCK, NULL, 0);
    surround(r, loop, t->next, end);
    weft_build_close(&r->build, t->block);
    weft_rewrite_results(r, t->block, &t->passed);
    for (uint32_t i = 0; weft_is_reachable(&r->build) && i < t->repeated.count; i++)
        r->map[t->repeated.items[i]->id] = weft_rewrite_copy(r, t->repeated.items[i]);
    weft_rewrite_rest(r, t->region->first);
}

static void enter_branch(weft_rewriter *r, const weft_inst *old, uint32_t which) {
    const tail *t = ((sinker *)r)->tails[old->id];
    if (t && t->region == &old->detail.construct->regions[which])
        weft_rewrite_exit(r, t->block, &t->passed);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    tail *first = ((sinker *)r)->tails[old->id];
    if (old->op != WEFT_OP_LOOP || !first)
        return weft_rewrite_copy(r, old);
    weft_inst *end = weft_build_open(&r->build, WEFT_OP_BLOCK, NULL, 0);
    surround(r, old, first, end);
    weft_build_close(&r->build, end);
    weft_rewrite_results(r, end, &old->detail.construct->results);
    return end;
}

const weft_func *weft_sink_exits(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite, .enter_branch = enter_branch};
    if (fn->insts.count > MAX_SIZE || !weft_has_loop(fn))
        return fn;
    sinker s = {.job = job,
                .tails = WEFT_NEW_ARRAY(job, tail *, fn->insts.count),
                .needed_by = WEFT_NEW_ARRAY(job, const tail *, fn->insts.count)};
    return find_tails(&s, weft_classify_lanes(job, fn, weft_find_ranges(job, fn), false), &fn->body)
               ? weft_prune(job, weft_rewrite(job, fn, &s.r, &hooks))
               : fn;
}
