/* Follows a value back through selects, merges, conversions and local arrays, to the constants it may be. */
#include "ir/choices.h"

#include <math.h>

typedef WEFT_VECTOR(const weft_inst *) values;

struct weft_choices {
    weft_job *job;
    values *stored; /* the values that are set in each local */
    values work;
    uint32_t *seen, *seen_locals; /* the number of the last search that came to each */
    uint32_t search;
};

weft_choices *weft_find_choices(weft_job *job, const weft_func *fn) {
    weft_choices *c = WEFT_NEW(job, weft_choices);
    *c = (weft_choices){.job = job,
                        .stored = WEFT_NEW_ARRAY(job, values, fn->locals.count),
                        .seen = WEFT_NEW_ARRAY(job, uint32_t, fn->insts.count),
                        .seen_locals = WEFT_NEW_ARRAY(job, uint32_t, fn->locals.count)};
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_SET)
            WEFT_PUSH(job, c->stored[inst->detail.local->index], inst->operands[2]);
    }
    return c;
}

/* What a search has found among the constants that it came to. */
typedef struct findings {
    double wanted;
    bool has_wanted;
    bool has_fragile;    /* whether there is one that a conversion might change */
    bool has_conversion; /* whether it has passed one */
} findings;

static void note(findings *found, double number) {
    found->has_wanted |= number == found->wanted;
    found->has_fragile |= number != trunc(number) || fabs(number) > 0x1p24;
}

/* An element that was never set is 0, and so is one that is read under a false guard. */
static void visit_local(weft_choices *c, const weft_local *local, findings *found) {
    if (c->seen_locals[local->index] == c->search)
        return;
    c->seen_locals[local->index] = c->search;
    note(found, 0);
    for (uint32_t i = 0; local->table && i < local->length; i++)
        note(found, local->table[i]);
    for (uint32_t i = 0; i < c->stored[local->index].count; i++)
        WEFT_PUSH(c->job, c->work, c->stored[local->index].items[i]);
}

static void visit(weft_choices *c, const weft_inst *value, findings *found) {
    if (value->op == WEFT_OP_CONST) {
        note(found, weft_constant_number(value));
    } else if (value->op == WEFT_OP_GET) {
        visit_local(c, value->detail.local, found);
    } else if (value->type == WEFT_BOOL) {
        note(found, 0);
        note(found, 1);
    } else if (value->op == WEFT_OP_CONVERT) {
        found->has_conversion = true;
        WEFT_PUSH(c->job, c->work, value->operands[0]);
    } else if (value->op == WEFT_OP_SELECT) {
        WEFT_PUSH(c->job, c->work, value->operands[1]);
        WEFT_PUSH(c->job, c->work, value->operands[2]);
    } else if (weft_is(value, WEFT_MERGES)) {
        for (uint32_t i = 0; i < weft_incoming_count(value); i++)
            WEFT_PUSH(c->job, c->work, weft_incoming(value, i));
    } else {
        found->has_wanted = true;
    }
}

static bool may_be(weft_choices *c, const weft_inst *start, double number) {
    findings found = {.wanted = number};
    c->search++;
    c->work.count = 0;
    WEFT_PUSH(c->job, c->work, start);
    while (c->work.count && !found.has_wanted) {
        const weft_inst *value = c->work.items[--c->work.count];
        if (c->seen[value->id] != c->search) {
            c->seen[value->id] = c->search;
            visit(c, value, &found);
        }
    }
    return found.has_wanted || (found.has_fragile && found.has_conversion);
}

/* The work is limited, since a guard may be a long chain, or have one part many times over. */
static bool may_hold(weft_choices *c, const weft_inst *guard, int *budget) {
    if (--*budget < 0)
        return true;
    if (guard->op == WEFT_OP_AND)
        return may_hold(c, guard->operands[0], budget) && may_hold(c, guard->operands[1], budget);
    return guard->op != WEFT_OP_EQ || guard->operands[1]->op != WEFT_OP_CONST ||
           may_be(c, guard->operands[0], weft_constant_number(guard->operands[1]));
}

bool weft_may_hold(weft_choices *choices, const weft_inst *guard) {
    enum { MAX_PARTS = 256 };
    int budget = MAX_PARTS;
    return may_hold(choices, guard, &budget);
}
