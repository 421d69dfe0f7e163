/* Answers each COUNTED, which stands at the end of a loop's body: did this trip bring the loop nearer its
 * end?
 *
 * It did if a test made on every trip compares a counter with an unchanging, finite bound, and the counter
 * has just moved towards it. A counter is a carried value that gains the same unchanging amount on every
 * path. All this is read from values, so `for`, `while` and minified spellings come out alike.
 *
 *   loop (%i) { if (not (lt %i, %n)) exit; %j = add %i, %s; counted }   gives   %i < %j && abs(%n) < Infinity
 *
 * Ranges usually prove the answer true. A loop with no counter is never making its way, unless it is one that
 * gpu.js leaves uncapped; such a loop only has to keep its counter, if it has one, from standing still. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/facts.h"
#include "passes/passes.h"

enum { MAX_STEPS = 400 }; /* of each question about a value, which keeps the pass linear */

typedef struct bounder {
    weft_rewriter r;
    const weft_func *fn;
    const weft_inst *loop;
    weft_loop_trust trust;
    weft_inst *answer; /* NULL until a counter is found */
    int steps;
} bounder;

static bool is_unchanging(bounder *b, const weft_inst *value);

static bool is_set_in_loop(const bounder *b, const weft_local *local) {
    for (uint32_t id = b->loop->id; id < b->loop->detail.construct->repeat->id; id++)
        if (b->fn->insts.items[id]->op == WEFT_OP_SET && b->fn->insts.items[id]->detail.local == local)
            return true;
    return false;
}

/* Whether a construct in the loop, such as an inlined helper, works from unchanging values alone. */
static bool is_unchanging_result(bounder *b, const weft_inst *result) {
    const weft_inst *construct = result->detail.target;
    for (uint32_t id = construct->id; id < result->id; id++) {
        const weft_inst *inst = b->fn->insts.items[id];
        if (++b->steps > MAX_STEPS || inst->op == WEFT_OP_GET)
            return false;
        for (uint32_t i = 0; i < inst->operand_count; i++)
            if (inst->operands[i]->id < construct->id && !is_unchanging(b, inst->operands[i]))
                return false;
    }
    return true;
}

static bool is_unchanging(bounder *b, const weft_inst *value) {
    if (weft_is_outside(value, b->loop))
        return true;
    if (++b->steps > MAX_STEPS)
        return false;
    if (value->op == WEFT_OP_RESULT)
        return weft_parent(value) == b->loop && is_unchanging_result(b, value);
    if (value->op == WEFT_OP_GET ? is_set_in_loop(b, value->detail.local) : !weft_is(value, WEFT_PURE))
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_unchanging(b, value->operands[i]))
            return false;
    return true;
}

/* A value written as a carried value, plus or minus one unchanging value, plus a constant. */
typedef struct offset {
    const weft_inst *carried, *amount;
    bool is_subtracted;
    double constant;
} offset;

static bool find_offset(bounder *b, const weft_inst *value, offset *found);

static bool add_to_offset(bounder *b, const weft_inst *base, const weft_inst *amount, bool is_subtracted,
                          offset *found) {
    if (!is_unchanging(b, amount) || !find_offset(b, base, found))
        return false;
    if (amount->op == WEFT_OP_CONST) {
        found->constant += is_subtracted ? -weft_constant_number(amount) : weft_constant_number(amount);
        return true;
    }
    bool is_first = !found->amount;
    found->amount = amount;
    found->is_subtracted = is_subtracted;
    return is_first;
}

static bool find_common_offset(bounder *b, const weft_inst *merge, offset *found) {
    bool is_select = merge->op == WEFT_OP_SELECT;
    for (uint32_t i = 0; i < (is_select ? 2 : weft_incoming_count(merge)); i++) {
        offset other = {0};
        if (!find_offset(b, is_select ? merge->operands[1 + i] : weft_incoming(merge, i), &other))
            return false;
        if (i > 0 && (other.carried != found->carried || other.amount != found->amount ||
                      other.is_subtracted != found->is_subtracted || other.constant != found->constant))
            return false;
        *found = other;
    }
    return true;
}

static bool find_offset(bounder *b, const weft_inst *value, offset *found) {
    if (++b->steps > MAX_STEPS || weft_is_outside(value, b->loop))
        return false;
    switch (value->op) {
    case WEFT_OP_CARRIED: *found = (offset){.carried = value}; return value->detail.target == b->loop;
    case WEFT_OP_ADD:
        return add_to_offset(b, value->operands[0], value->operands[1], false, found) ||
               add_to_offset(b, value->operands[1], value->operands[0], false, found);
    case WEFT_OP_SUB: return add_to_offset(b, value->operands[0], value->operands[1], true, found);
    case WEFT_OP_SELECT:
    case WEFT_OP_RESULT: return find_common_offset(b, value, found);
    default: return false;
    }
}

/* An old value as seen from the end of the body, made again if it lies in an inner region; or NULL. */
static weft_inst *bring(bounder *b, const weft_inst *old) {
    if (weft_is_outside(old, b->loop) || weft_parent(old) == b->loop)
        return b->r.map[old->id];
    if (!weft_is(old, WEFT_PURE) && old->op != WEFT_OP_GET)
        return NULL;
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++) {
        operands[i] = bring(b, old->operands[i]);
        if (!operands[i])
            return NULL;
    }
    return weft_build(&b->r.build, old->op, old->type, old->detail, operands);
}

static weft_inst *both(bounder *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r.build, WEFT_OP_AND, left, right);
}

static weft_inst *either(bounder *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r.build, WEFT_OP_OR, left, right);
}

static weft_inst *less(bounder *b, weft_inst *left, weft_inst *right) {
    return weft_build_binary(&b->r.build, WEFT_OP_LT, left, right);
}

typedef enum staying { WHILE_BELOW, WHILE_ABOVE, WHILE_DIFFERENT } staying;

/* `old_bound` is NULL for zero. */
static void try_counter(bounder *b, const weft_inst *old_tested, const weft_inst *old_bound, staying stays) {
    offset tested = {0};
    offset step = {0};
    b->steps = 0;
    if (!find_offset(b, old_tested, &tested) || (old_bound && !is_unchanging(b, old_bound)))
        return;
    assert(tested.carried);
    const weft_inst *old_next = weft_incoming(tested.carried, 1);
    if (!find_offset(b, old_next, &step) || step.carried != tested.carried)
        return;
    weft_builder *build = &b->r.build;
    weft_inst *counter = b->r.map[tested.carried->id];
    weft_inst *next = bring(b, old_next);
    weft_inst *value = bring(b, old_tested);
    weft_inst *bound = old_bound ? bring(b, old_bound) : weft_build_constant(build, old_tested->type, 0);
    if (!next || !value || !bound)
        return;

    weft_inst *rises = less(b, counter, next);
    weft_inst *falls = less(b, next, counter);
    weft_inst *advances = stays == WHILE_BELOW ? rises : falls;
    if (stays == WHILE_DIFFERENT)
        advances = either(b, both(b, rises, less(b, value, bound)), both(b, falls, less(b, bound, value)));
    if (weft_is_float(bound->type))
        advances =
            both(b, advances,
                 weft_build_with(build, WEFT_OP_LT, weft_build_unary(build, WEFT_OP_ABS, bound), INFINITY));
    if (b->trust == WEFT_LOOP_TRUSTED)
        advances = either(b, rises, falls);
    b->answer = b->answer ? either(b, b->answer, advances) : advances;
}

/* `condition` has this truth on every trip that goes on. */
static void try_test(void *context, const weft_inst *condition, bool truth) {
    bounder *b = context;
    weft_inst *const *sides = condition->operands;
    if (!weft_is(condition, WEFT_COMPARES) || sides[0]->type != WEFT_F64)
        return;
    if (condition->op == WEFT_OP_LT || condition->op == WEFT_OP_LE) {
        try_counter(b, sides[0], sides[1], truth ? WHILE_BELOW : WHILE_ABOVE);
        try_counter(b, sides[1], sides[0], truth ? WHILE_ABOVE : WHILE_BELOW);
    } else if (condition->op == (truth ? WEFT_OP_NE : WEFT_OP_EQ)) {
        try_counter(b, sides[0], sides[1], WHILE_DIFFERENT);
        try_counter(b, sides[1], sides[0], WHILE_DIFFERENT);
    } else if (condition->op == WEFT_OP_TRUTHY && truth) {
        try_counter(b, sides[0], NULL, WHILE_DIFFERENT);
    }
}

/* Looks at the exits in `region` that come before the id `end`, where a `continue` may first skip them. */
static void try_exits(bounder *b, const weft_region *region, uint32_t end) {
    WEFT_EACH_INST (inst, region) {
        if (inst->op == WEFT_OP_BLOCK) {
            const weft_construct *block = inst->detail.construct;
            uint32_t first_exit = block->exits.count ? block->exits.items[0]->id : end;
            try_exits(b, &block->regions[0], first_exit < end ? first_exit : end);
        }
        for (uint32_t i = 0; inst->op == WEFT_OP_IF && i < 2; i++) {
            const weft_inst *last = inst->detail.construct->regions[i].last;
            if (last->op == WEFT_OP_EXIT && last->id < end && weft_is_outside(last->detail.target, b->loop))
                weft_visit_facts(inst->operands[0], i == 1, try_test, b);
        }
    }
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    if (old->op != WEFT_OP_COUNTED)
        return weft_rewrite_copy(r, old);
    bounder *b = (bounder *)r;
    b->loop = weft_parent(old);
    b->trust = (weft_loop_trust)old->detail.index;
    b->answer = NULL;
    try_exits(b, old->region, UINT32_MAX);
    return b->answer ? b->answer : weft_build_constant(&r->build, WEFT_BOOL, b->trust == WEFT_LOOP_TRUSTED);
}

weft_func *weft_bound_loops(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    bounder b = {.fn = fn};
    return weft_rewrite(job, fn, &b.r, &hooks);
}
