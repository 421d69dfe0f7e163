/* Holds a nest of loops to one limit on trips. It also replaces each COUNTED, which stands at the end of a
 * loop's body, with a test of whether that trip brought the loop nearer its end (see loop_counters.h).
 *
 * Lowering has given each loop a count of its own idle trips, those that are not counted. That count stays
 * apart, since it is usually the same in all SIMD lanes. This pass has each loop also add up the trips of the
 * loops inside it, and test the total once for each of its own:
 *
 *   loop (%idle) { ... loop { ... } ... repeat (%idle + 1) }   becomes
 *   loop (%idle, %inner = 0) { ... %n = loop { ... } ...  if (%limit < %idle + %inner + %n) report;
 *                              repeat (%idle + 1, %inner + %n) }
 *
 * Counted trips are free, unless they are made within an idle trip. There they count for a fraction, or an
 * endless loop around a long counted one would take hours to reach the limit. Where ranges show that all the
 * trips are counted, or few, nothing of this is left. */
#include "base/limits.h"
#include "passes/analysis/loop_counters.h"
#include "passes/passes.h"

/* 16 counted trips count as one idle trip, or 4 on a GPU, where one thread is slow. A share is then below
 * 2^30, so that adding it to a tally does not overflow. */
enum { COUNTED_TRIP_SHIFT = 4, COUNTED_TRIP_SHIFT_ON_GPU = 2 };

/* Two numbers of trips, as i32s. The first stops at just over the highest limit. The second may wrap, which
 * only puts off the failure. */
typedef struct tally {
    weft_inst *idle, *counted;
} tally;

/* A loop that the rewriter is inside. */
typedef struct nest {
    struct nest *outer;
    const weft_inst *loop;
    const weft_inst *own_idle; /* lowering's count, in the old function; NULL if the loop has no COUNTED */
    tally before;              /* the tally of the outer loop's trip when this loop was entered */
    /* the tallies that it carries, without `own_idle`: of its earlier trips, and with this trip */
    tally earlier, next;
} nest;

typedef struct limiter {
    weft_rewriter r;
    const weft_func *fn;
    bool *has_loop;            /* whether each construct is a loop or holds one, by id */
    const weft_inst **counted; /* each loop's COUNTED, by id */
    nest *nest;                /* the innermost loop */
    tally trip;                /* the tally of the loops that have ended in that loop's present trip */
    tally at_branch;           /* `trip` on entry to the innermost construct */
} limiter;

static tally no_trips(limiter *m) {
    weft_inst *zero = weft_build_constant(&m->r.build, WEFT_I32, 0);
    return (tally){zero, zero};
}

static weft_inst *add(limiter *m, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&m->r.build, WEFT_OP_ADD, left, right);
}

static weft_inst *add_idle(limiter *m, weft_inst *left, weft_inst *right) {
    weft_inst *sum = add(m, left, right);
    return sum->op == WEFT_OP_CONST ? sum
                                    : weft_build_with(&m->r.build, WEFT_OP_MIN, sum, WEFT_MAX_TRIP_LIMIT + 1);
}

static tally add_tallies(limiter *m, tally left, tally right) {
    return (tally){add_idle(m, left.idle, right.idle), add(m, left.counted, right.counted)};
}

static weft_inst *end_trip(limiter *m, const weft_inst *old) {
    weft_builder *b = &m->r.build;
    nest *n = m->nest;
    weft_inst *is_counted = weft_build_is_counted(&m->r, m->fn, n->loop);
    weft_inst *zero = no_trips(m).idle;
    int shift = m->fn->interface->trip_limit ? COUNTED_TRIP_SHIFT_ON_GPU : COUNTED_TRIP_SHIFT;
    weft_inst *share = weft_build_with(b, WEFT_OP_USHR, m->trip.counted, shift);
    weft_inst *idle = add_idle(m, m->trip.idle, weft_build_select(b, is_counted, zero, share));
    weft_inst *counted =
        weft_build_select(b, is_counted, weft_build_with(b, WEFT_OP_ADD, m->trip.counted, 1), zero);
    n->next = (tally){add(m, n->earlier.idle, idle), add(m, n->earlier.counted, counted)};
    if (idle != zero) {
        weft_inst *total = add(m, weft_new_operand(&m->r, old, 0), n->next.idle);
        weft_inst *is_over = weft_build_binary(b, WEFT_OP_LT, weft_new_operand(&m->r, old, 1), total);
        weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_over, 1);
        weft_build(b, WEFT_OP_REPORT, WEFT_VOID, old->detail, NULL);
        weft_build_close(b, branch);
    }
    return is_counted;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    limiter *m = (limiter *)r;
    if (old->op == WEFT_OP_COUNTED)
        return end_trip(m, old);
    if (!weft_is(old, WEFT_CONSTRUCT))
        return weft_rewrite_copy(r, old);
    nest *outer = m->nest;
    tally at_outer_branch = m->at_branch;
    m->at_branch = m->trip;
    weft_inst *copy = weft_rewrite_copy(r, old);
    m->nest = outer;
    m->at_branch = at_outer_branch;
    return copy;
}

static void enter_branch(weft_rewriter *r, const weft_inst *old, uint32_t which) {
    (void)old, (void)which;
    ((limiter *)r)->trip = ((limiter *)r)->at_branch;
}

/* Returns the trips so far, as the loop around `target` sees them. */
static tally tally_on_exit(limiter *m, const weft_inst *target) {
    tally sum = m->trip;
    for (const nest *n = m->nest; n && n->loop->id >= target->id; n = n->outer) {
        tally earlier = n->earlier;
        earlier.idle = n->own_idle ? add(m, earlier.idle, m->r.map[n->own_idle->id]) : earlier.idle;
        sum = add_tallies(m, n->before, add_tallies(m, earlier, sum));
    }
    return sum;
}

static bool has_tally_as_result(const limiter *m, const weft_inst *construct) {
    return m->has_loop[construct->id] && weft_loop_around(construct);
}

/* A loop that is not the user's has no COUNTED, and only hands on the trips of the loops inside it. */
static tally tally_on_repeat(limiter *m) {
    return m->nest->own_idle ? m->nest->next : add_tallies(m, m->nest->earlier, m->trip);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    limiter *m = (limiter *)r;
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(r->build.job, *values, weft_new_operand(r, old, i));
    if (old->op == WEFT_OP_EXIT && !has_tally_as_result(m, old->detail.target))
        return;
    tally passed = old->op == WEFT_OP_EXIT     ? tally_on_exit(m, old->detail.target)
                   : old->op == WEFT_OP_REPEAT ? tally_on_repeat(m)
                                               : no_trips(m);
    WEFT_PUSH(r->build.job, *values, passed.idle);
    WEFT_PUSH(r->build.job, *values, passed.counted);
}

static void enter_loop(limiter *m, const weft_inst *loop, tally carried) {
    nest *n = WEFT_NEW(m->r.build.job, nest);
    const weft_inst *counted = m->counted[loop->id];
    *n = (nest){m->nest, loop, counted ? counted->operands[0] : NULL, m->trip, carried, carried};
    m->nest = n;
    m->trip = no_trips(m);
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    limiter *m = (limiter *)r;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = values[i];
    if (merges == &old->detail.construct->carried)
        enter_loop(m, old, (tally){values[merges->count], values[merges->count + 1]});
    else if (has_tally_as_result(m, old))
        m->trip = (tally){values[merges->count], values[merges->count + 1]};
    else
        m->trip = m->at_branch;
}

weft_func *weft_bound_loops(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, enter_branch};
    limiter m = {.fn = fn,
                 .has_loop = WEFT_NEW_ARRAY(job, bool, fn->insts.count),
                 .counted = WEFT_NEW_ARRAY(job, const weft_inst *, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = fn->insts.count; id-- > 0;) {
        const weft_inst *inst = fn->insts.items[id];
        m.has_loop[id] |= inst->op == WEFT_OP_LOOP;
        if (m.has_loop[id] && weft_parent(inst))
            m.has_loop[weft_parent(inst)->id] = true;
        if (inst->op == WEFT_OP_COUNTED)
            m.counted[weft_parent(inst)->id] = inst;
        has_work |= inst->op == WEFT_OP_COUNTED;
    }
    if (!has_work)
        return fn;
    weft_builder b = weft_builder_start(job, fn);
    m.trip.idle = m.trip.counted = weft_build_constant(&b, WEFT_I32, 0);
    weft_rewrite_into(&b, fn, &m.r, &hooks);
    return b.fn;
}
