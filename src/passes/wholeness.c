#include "passes/wholeness.h"

typedef WEFT_VECTOR(uint32_t) ids;

typedef struct analysis {
    weft_job *job;
    const weft_func *fn;
    weft_wholeness is;
    ids *sources; /* by id: what it is made from, by an op that keeps wholes whole */
    ids *users;   /* the reverse */
    ids work;
} analysis;

static bool is_rounding(weft_op op) {
    return op == WEFT_OP_FLOOR || op == WEFT_OP_CEIL || op == WEFT_OP_TRUNC || op == WEFT_OP_ROUND;
}

/* POW may give a fraction, but `2 ** k` is nearly always meant whole, and being exact does no harm. */
static bool keeps_whole(const weft_inst *inst) {
    weft_op op = inst->op;
    return weft_divides_evenly(inst) || op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL ||
           op == WEFT_OP_REM || op == WEFT_OP_POW || op == WEFT_OP_NEG || op == WEFT_OP_ABS ||
           op == WEFT_OP_MIN || op == WEFT_OP_MAX || op == WEFT_OP_SELECT;
}

static bool makes_fractions(const weft_func *fn, const weft_inst *inst, weft_assumption assumption) {
    const weft_interface *interface = fn->interface;
    switch (inst->op) {
    case WEFT_OP_CONST: return !weft_is_whole(weft_constant_number(inst));
    case WEFT_OP_PARAM: {
        const weft_param *param = &interface->params[inst->detail.index];
        return assumption != WEFT_ASSUME_WHOLE_PARAMS && !(param->needs_wholeness && param->is_whole);
    }
    case WEFT_OP_LOAD:
        return assumption != WEFT_ASSUME_WHOLE_ELEMENTS &&
               !weft_element_is_integer(interface->arrays[inst->detail.index].element);
    case WEFT_OP_CONVERT:
    case WEFT_OP_UNSIGNED:
    case WEFT_OP_GET: return false;
    default: return !keeps_whole(inst) && !is_rounding(inst->op) && !weft_is(inst, WEFT_MERGES);
    }
}

static void connect(analysis *a, uint32_t source, uint32_t user) {
    WEFT_PUSH(a->job, a->sources[user], source);
    WEFT_PUSH(a->job, a->users[source], user);
}

static void link_sources(analysis *a, const weft_inst *inst) {
    if (inst->op == WEFT_OP_SET && inst->operands[2]->type == WEFT_F64)
        connect(a, inst->operands[2]->id, weft_local_id(a->fn, inst->detail.local));
    if (inst->type != WEFT_F64)
        return;
    if (inst->op == WEFT_OP_GET)
        connect(a, weft_local_id(a->fn, inst->detail.local), inst->id);
    for (uint32_t i = 0; weft_is(inst, WEFT_MERGES) && i < weft_incoming_count(inst); i++)
        connect(a, weft_incoming(inst, i)->id, inst->id);
    for (uint32_t i = inst->op == WEFT_OP_SELECT; keeps_whole(inst) && i < inst->operand_count; i++)
        connect(a, inst->operands[i]->id, inst->id);
}

static void mark(analysis *a, bool *marks, uint32_t id, bool value) {
    if (marks[id] != value) {
        marks[id] = value;
        WEFT_PUSH(a->job, a->work, id);
    }
}

static void find_wholes(analysis *a, weft_assumption assumption) {
    const weft_func *fn = a->fn;
    for (uint32_t id = 0; id < fn->insts.count + fn->locals.count; id++)
        a->is.is_whole[id] = true;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->type == WEFT_F64 && makes_fractions(fn, fn->insts.items[id], assumption))
            mark(a, a->is.is_whole, id, false);
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        const weft_local *local = fn->locals.items[i];
        for (uint32_t k = 0; local->table && k < local->length; k++)
            if (!weft_is_whole(local->table[k]))
                mark(a, a->is.is_whole, weft_local_id(fn, local), false);
    }
    while (a->work.count) {
        const ids *users = &a->users[a->work.items[--a->work.count]];
        for (uint32_t i = 0; i < users->count; i++)
            mark(a, a->is.is_whole, users->items[i], false);
    }
}

static bool are_operands_whole(const analysis *a, const weft_inst *inst) {
    return a->is.is_whole[inst->operands[0]->id] &&
           a->is.is_whole[inst->operands[inst->operand_count - 1]->id];
}

static bool is_quotient_of_wholes(const analysis *a, const weft_inst *value) {
    return value->op == WEFT_OP_DIV && are_operands_whole(a, value);
}

static void demand(analysis *a, const weft_inst *value) {
    if (value->type == WEFT_F64 && a->is.is_whole[value->id])
        mark(a, a->is.is_exact, value->id, true);
}

/* `value` is about to lose its fraction, which makes `i / n` a whole operation. */
static void demand_rounded(analysis *a, const weft_inst *value) {
    demand(a, value);
    if (is_quotient_of_wholes(a, value)) {
        a->is.is_exact[value->id] = true;
        demand(a, value->operands[0]);
        demand(a, value->operands[1]);
    }
}

static void demand_operands(analysis *a, const weft_inst *inst) {
    if (inst->op == WEFT_OP_TO_INT32 || inst->op == WEFT_OP_TO_INDEX || inst->op == WEFT_OP_INSIDE)
        demand_rounded(a, inst->operands[0]);
    if (is_rounding(inst->op) && is_quotient_of_wholes(a, inst->operands[0]))
        demand(a, inst);
    if (inst->op == WEFT_OP_SCATTER ||
        (inst->op == WEFT_OP_OUTPUT && weft_has_exact_results(a->fn->interface)))
        demand(a, inst->operands[inst->operand_count - 1]);
    if (inst->op == WEFT_OP_REM || inst->op == WEFT_OP_INSIDE ||
        (weft_is(inst, WEFT_COMPARES) && are_operands_whole(a, inst)))
        for (uint32_t i = 0; i < inst->operand_count; i++)
            demand(a, inst->operands[i]);
}

static void find_exact(analysis *a) {
    const weft_func *fn = a->fn;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        demand_operands(a, fn->insts.items[id]);
    while (a->work.count) {
        uint32_t id = a->work.items[--a->work.count];
        if (id < fn->insts.count && is_rounding(fn->insts.items[id]->op))
            demand_rounded(a, fn->insts.items[id]->operands[0]);
        for (uint32_t i = 0; i < a->sources[id].count; i++)
            mark(a, a->is.is_exact, a->sources[id].items[i], true);
    }
}

weft_wholeness weft_find_wholeness(weft_job *job, const weft_func *fn, weft_assumption assumption) {
    uint32_t count = fn->insts.count + fn->locals.count;
    analysis a = {.job = job,
                  .fn = fn,
                  .is = {WEFT_NEW_ARRAY(job, bool, count), WEFT_NEW_ARRAY(job, bool, count)},
                  .sources = WEFT_NEW_ARRAY(job, ids, count),
                  .users = WEFT_NEW_ARRAY(job, ids, count)};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        link_sources(&a, fn->insts.items[id]);
    find_wholes(&a, assumption);
    find_exact(&a);
    return a.is;
}
