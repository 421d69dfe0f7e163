/* Computes wholeness over a data-flow graph. Each property is seeded at the values that have it by
 * themselves, and is propagated along the graph: forwards for what a number is, and backwards for what is
 * asked of it. */
#include "passes/analysis/wholeness.h"

#include <math.h>

#include "passes/analysis/divisibility.h"

typedef WEFT_VECTOR(uint32_t) ids;

struct weft_number_graph {
    const weft_func *fn;
    uint32_t count;
    ids *sources; /* what each number is made from, by a step that makes no fraction of its own accord */
    ids *users;   /* the reverse of `sources` */
    ids *compared_with; /* what each number is compared with */
};

typedef struct analysis {
    weft_job *job;
    const weft_number_graph *graph;
    unsigned assumptions;
    weft_wholeness is;
    /* on a device without float64, whether a number's exactness is not worth emulating */
    const bool *is_costly;
    const bool *is_from_elements;
    const bool *is_large; /* whether it is made from something that float32 may not hold */
    /* whether it is a choice or a local array that may hold a large whole beside fractions */
    const bool *holds_large_whole;
    ids work;
} analysis;

typedef bool value_test(const analysis *a, const weft_inst *inst);

static bool is_rounding(weft_op op) {
    return op == WEFT_OP_FLOOR || op == WEFT_OP_CEIL || op == WEFT_OP_TRUNC || op == WEFT_OP_ROUND;
}

/* POW may give a fraction, but `2 ** k` is nearly always meant whole, and being exact does no harm. */
static bool keeps_whole(const weft_func *fn, const weft_inst *inst) {
    weft_op op = inst->op;
    if (op == WEFT_OP_DIV)
        return fn->interface->prefers_float32 ? weft_divides_without_remainder(inst)
                                              : weft_divides_evenly(inst);
    return op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL || op == WEFT_OP_REM ||
           op == WEFT_OP_POW || op == WEFT_OP_NEG || op == WEFT_OP_ABS || op == WEFT_OP_MIN ||
           op == WEFT_OP_MAX || op == WEFT_OP_SELECT;
}

/* The channel of a pixel is a byte divided by 255, but to the kernel it is a fraction like any other. */
static bool is_channel(const weft_func *fn, const weft_inst *quotient) {
    const weft_inst *dividend = quotient->operands[0];
    return dividend->op == WEFT_OP_LOAD && fn->interface->arrays[dividend->detail.index].is_image;
}

/* Returns whether this is a step by which programs count things in a whole number, as in
 * `Math.floor(Math.log10(n))`. */
static bool measures(const weft_func *fn, const weft_inst *inst) {
    weft_op op = inst->op;
    if (op == WEFT_OP_DIV)
        return !is_channel(fn, inst);
    return !fn->interface->prefers_float32 &&
           (op == WEFT_OP_SQRT || op == WEFT_OP_CBRT || op == WEFT_OP_LOG || op == WEFT_OP_LOG2 ||
            op == WEFT_OP_LOG10);
}

/* ---- The graph ---- */

static void connect(weft_job *job, weft_number_graph *graph, uint32_t source, uint32_t user) {
    WEFT_PUSH(job, graph->sources[user], source);
    WEFT_PUSH(job, graph->users[source], user);
}

static void link_sources(weft_job *job, weft_number_graph *graph, const weft_inst *inst) {
    const weft_func *fn = graph->fn;
    if (inst->op == WEFT_OP_SET && inst->operands[2]->type == WEFT_F64)
        connect(job, graph, inst->operands[2]->id, weft_local_id(fn, inst->detail.local));
    for (uint32_t i = 0; weft_is(inst, WEFT_COMPARES) && inst->operand_count == 2 && i < 2; i++)
        WEFT_PUSH(job, graph->compared_with[inst->operands[i]->id], inst->operands[1 - i]->id);
    if (inst->type != WEFT_F64)
        return;
    if (inst->op == WEFT_OP_GET)
        connect(job, graph, weft_local_id(fn, inst->detail.local), inst->id);
    for (uint32_t i = 0; weft_is(inst, WEFT_MERGES) && i < weft_incoming_count(inst); i++)
        connect(job, graph, weft_incoming(inst, i)->id, inst->id);
    if (keeps_whole(fn, inst) || measures(fn, inst))
        for (uint32_t i = inst->op == WEFT_OP_SELECT; i < inst->operand_count; i++)
            connect(job, graph, inst->operands[i]->id, inst->id);
}

const weft_number_graph *weft_link_numbers(weft_job *job, const weft_func *fn) {
    weft_number_graph *graph = WEFT_NEW(job, weft_number_graph);
    uint32_t count = fn->insts.count + fn->locals.count;
    *graph = (weft_number_graph){fn, count, WEFT_NEW_ARRAY(job, ids, count), WEFT_NEW_ARRAY(job, ids, count),
                                 WEFT_NEW_ARRAY(job, ids, count)};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        link_sources(job, graph, fn->insts.items[id]);
    return graph;
}

/* ---- What each number is ---- */

static void mark(analysis *a, bool *marks, uint32_t id) {
    if (!marks[id]) {
        marks[id] = true;
        WEFT_PUSH(a->job, a->work, id);
    }
}

typedef bool user_test(const weft_func *fn, uint32_t id);

/* Extends `marks` from the numbers in the worklist to those users that pass the test, or to all without one.
 */
static void mark_users(analysis *a, bool *marks, user_test *test) {
    while (a->work.count) {
        const ids *users = &a->graph->users[a->work.items[--a->work.count]];
        for (uint32_t i = 0; i < users->count; i++)
            if (!test || test(a->graph->fn, users->items[i]))
                mark(a, marks, users->items[i]);
    }
}

/* Gives a mark to each number that passes the test, and to all that are made from one. A table passes if one
 * of its elements would as a literal. */
static bool *propagate_forwards(analysis *a, value_test *test) {
    const weft_func *fn = a->graph->fn;
    bool *marks = WEFT_NEW_ARRAY(a->job, bool, a->graph->count);
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->type == WEFT_F64 && test(a, fn->insts.items[id]))
            mark(a, marks, id);
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        const weft_local *local = fn->locals.items[i];
        for (uint32_t k = 0; local->table && k < local->length; k++)
            if (test(a, &(weft_inst){WEFT_OP_CONST, WEFT_F64, .detail.constant.f64 = local->table[k]}))
                mark(a, marks, weft_local_id(fn, local));
    }
    mark_users(a, marks, NULL);
    return marks;
}

static bool *free_of(analysis *a, value_test *test) {
    bool *marks = propagate_forwards(a, test);
    for (uint32_t id = 0; id < a->graph->count; id++)
        marks[id] = !marks[id];
    return marks;
}

static bool gives_element(const weft_inst *inst) {
    return inst->op == WEFT_OP_LOAD || weft_reads_written(inst);
}

static weft_element element_read(const analysis *a, const weft_inst *load) {
    return a->graph->fn->interface->arrays[load->detail.index].element;
}

static bool reads_plain_wholes(const analysis *a, const weft_inst *inst) {
    return inst->op == WEFT_OP_LOAD && element_read(a, inst) == WEFT_FLOAT32 &&
           (a->assumptions & WEFT_ASSUME_WHOLE_ELEMENTS ||
            weft_is_whole_param(weft_bound_of(a->graph->fn->interface, inst->detail.index)));
}

/* Float32 has no room for any fraction in a number so large. */
static bool is_large_literal(const weft_inst *inst) {
    return inst->op == WEFT_OP_CONST && isfinite((float)weft_constant_number(inst)) &&
           fabs(weft_constant_number(inst)) >= 0x1p23;
}

static bool brings_fraction(const analysis *a, const weft_inst *inst) {
    const weft_func *fn = a->graph->fn;
    switch (inst->op) {
    case WEFT_OP_CONST: return !weft_is_whole(weft_constant_number(inst)) && !is_large_literal(inst);
    case WEFT_OP_PARAM:
        return !(a->assumptions & WEFT_ASSUME_WHOLE_PARAMS) &&
               !weft_is_whole_param(&fn->interface->params[inst->detail.index]);
    case WEFT_OP_FETCH:
    case WEFT_OP_UPDATE:
    case WEFT_OP_LOAD: return !weft_element_is_integer(element_read(a, inst)) && !reads_plain_wholes(a, inst);
    case WEFT_OP_CONVERT:
    case WEFT_OP_UNSIGNED:
    case WEFT_OP_GET: return false;
    default:
        return !keeps_whole(fn, inst) && !measures(fn, inst) && !is_rounding(inst->op) &&
               !weft_is(inst, WEFT_MERGES);
    }
}

static bool makes_fraction(const analysis *a, const weft_inst *inst) {
    if (inst->op == WEFT_OP_CONST)
        return !weft_is_whole(weft_constant_number(inst));
    return brings_fraction(a, inst) || (measures(a->graph->fn, inst) && !keeps_whole(a->graph->fn, inst));
}

static bool are_operands_whole(const analysis *a, const weft_inst *inst) {
    assert(inst->operand_count > 0 && inst->operands[0] && inst->operands[inst->operand_count - 1]);
    return a->is.is_whole[inst->operands[0]->id] &&
           a->is.is_whole[inst->operands[inst->operand_count - 1]->id];
}

static bool is_quotient_of_wholes(const analysis *a, const weft_inst *value) {
    return value->op == WEFT_OP_DIV && are_operands_whole(a, value);
}

/* Returns whether exactness after this step costs too much on a device without float64. Ranges bound what
 * follows from these steps loosely or not at all, so `Math.floor(u) + 57 * Math.floor(v)`, which shaders are
 * full of, would have to be emulated in 64 bits. A rounded fraction that is large enough to need that has
 * already lost its last digits to float32. The other steps are spared only on a device that was asked for by
 * name. */
static bool is_costly_step(const analysis *a, const weft_inst *inst) {
    if (is_rounding(inst->op))
        return !a->is.is_whole[inst->operands[0]->id] && !is_quotient_of_wholes(a, inst->operands[0]);
    return a->graph->fn->interface->prefers_float32 &&
           (reads_plain_wholes(a, inst) || inst->op == WEFT_OP_POW ||
            (inst->op == WEFT_OP_DIV && !keeps_whole(a->graph->fn, inst)));
}

static bool is_load(const analysis *a, const weft_inst *inst) {
    (void)a;
    return gives_element(inst);
}

/* Without float64, a total of rounded fractions is worth emulating, but not one of a float32 array's
 * elements, as in a matrix product. */
static bool is_large_total(const analysis *a, const weft_inst *carried) {
    uint32_t id = carried->id;
    if (a->is_costly && a->is_costly[id])
        return !a->is_from_elements[id];
    return !a->graph->fn->interface->prefers_float32 && a->is.is_whole[id] && a->is_from_elements[id];
}

/* Returns whether a loop multiplies a number by one whole and divides it by another, as `r = r * (n - i) / (i
 * + 1)` does for a binomial coefficient. Each step is then likely to be whole. */
static bool is_running_ratio(const analysis *a, const weft_inst *quotient) {
    const weft_inst *product = quotient->operands[0];
    if (product->op != WEFT_OP_MUL || !a->is.is_whole[quotient->operands[1]->id] ||
        quotient->operands[1]->op == WEFT_OP_CONST)
        return false;
    for (int i = 0; i < 2; i++)
        if (product->operands[i]->op == WEFT_OP_CARRIED && !a->is.is_whole[product->operands[i]->id] &&
            a->is.is_whole[product->operands[1 - i]->id])
            return true;
    return false;
}

static bool brings_large_number(const analysis *a, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_CONST: return weft_needs_float64(weft_constant_number(inst));
    case WEFT_OP_PARAM: return a->graph->fn->interface->has_wide_data;
    case WEFT_OP_FETCH:
    case WEFT_OP_UPDATE:
    case WEFT_OP_LOAD: return element_read(a, inst) == WEFT_INT32 || element_read(a, inst) == WEFT_UINT32;
    case WEFT_OP_CARRIED: return is_large_total(a, inst);
    case WEFT_OP_DIV: return is_running_ratio(a, inst);
    default: return false;
    }
}

static bool passes_on(const weft_func *fn, uint32_t id) {
    const weft_inst *inst = id < fn->insts.count ? fn->insts.items[id] : NULL;
    return !inst || inst->op == WEFT_OP_SELECT || inst->op == WEFT_OP_GET || inst->op == WEFT_OP_MIN ||
           inst->op == WEFT_OP_MAX || weft_is(inst, WEFT_MERGES);
}

static bool *find_holders(analysis *a) {
    bool *marks = WEFT_NEW_ARRAY(a->job, bool, a->graph->count);
    for (uint32_t id = 0; id < a->graph->count; id++)
        if (a->is_large[id] && a->is.is_whole[id])
            mark(a, marks, id);
    mark_users(a, marks, passes_on);
    return marks;
}

/* ---- What is asked of each number ---- */

static bool is_worth_its_cost(const analysis *a, const weft_inst *value) {
    return !a->is_costly || !a->is_costly[value->id] || a->is_large[value->id];
}

static void demand_whole(analysis *a, const weft_inst *value) {
    if (value->type == WEFT_F64 && a->is.is_whole[value->id])
        mark(a, a->is.is_exact, value->id);
}

/* Asks for a value that is about to lose its fraction to be exact, since an error in its last bit could
 * change a whole number. */
static void demand_rounded(analysis *a, const weft_inst *value) {
    demand_whole(a, value);
    if (value->type == WEFT_F64 && a->is.is_from_wholes[value->id] &&
        (is_quotient_of_wholes(a, value) || is_worth_its_cost(a, value)))
        mark(a, a->is.is_exact, value->id);
}

/* Returns the value that an instruction hands out of the kernel with all its digits, or NULL. */
static const weft_inst *value_kept_exact(const analysis *a, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_OUTPUT: return weft_has_exact_results(a->graph->fn->interface) ? inst->operands[0] : NULL;
    case WEFT_OP_PRINT: return inst->operands[1];
    case WEFT_OP_STORE:
    case WEFT_OP_UPDATE: return element_read(a, inst) == WEFT_FLOAT32 ? NULL : inst->operands[2];
    case WEFT_OP_SCATTER: return inst->operands[2];
    default: return NULL;
    }
}

static void demand_for_discrete_use(analysis *a, const weft_inst *inst) {
    weft_op op = inst->op;
    weft_inst *const *operands = inst->operands;
    if (op == WEFT_OP_TO_INT32 || op == WEFT_OP_TO_INDEX || op == WEFT_OP_INSIDE)
        demand_rounded(a, operands[0]);
    if (is_rounding(op) && a->is.is_from_wholes[operands[0]->id] && !a->is.is_whole[operands[0]->id])
        demand_whole(a, inst);
    if (op == WEFT_OP_REM && a->is.is_from_wholes[inst->id])
        mark(a, a->is.is_exact, operands[0]->id);
    const weft_inst *value = value_kept_exact(a, inst);
    if (value) {
        if (a->is_large[value->id] && !a->graph->fn->interface->prefers_float32)
            demand_rounded(a, value);
        else
            demand_whole(a, value);
    }
    if (op == WEFT_OP_REM || op == WEFT_OP_INSIDE ||
        (weft_is(inst, WEFT_COMPARES) && are_operands_whole(a, inst)))
        for (uint32_t i = 0; i < inst->operand_count; i++)
            demand_whole(a, operands[i]);
}

/* Asks for exact sums, differences and products. The other whole operations never round, so they need to be
 * exact only for the sake of a later one. A quotient wants all the digits of a computed total, as a mean
 * does. */
static void demand_for_arithmetic(analysis *a, const weft_inst *inst) {
    bool may_round = inst->op == WEFT_OP_ADD || inst->op == WEFT_OP_SUB || inst->op == WEFT_OP_MUL;
    if (may_round && is_worth_its_cost(a, inst))
        demand_whole(a, inst);
    /* What is large may need all its digits after a division too, as in `(start + end) / 2 - start`. */
    for (uint32_t i = 0; (may_round || weft_is(inst, WEFT_COMPARES)) && i < inst->operand_count; i++) {
        const weft_inst *operand = inst->operands[i];
        if (a->is_large[operand->id] && !a->is.is_whole[operand->id] &&
            a->is.is_from_wholes[inst->operands[inst->operand_count - 1 - i]->id])
            demand_rounded(a, may_round ? inst : operand);
    }
    /* Two timestamps keep their digits though one has been kept in a place that may also hold a fraction. */
    if (inst->op == WEFT_OP_SUB && inst->type == WEFT_F64 && !a->is.is_whole[inst->id] &&
        a->holds_large_whole[inst->operands[0]->id] && a->holds_large_whole[inst->operands[1]->id] &&
        !a->graph->fn->interface->prefers_float32)
        mark(a, a->is.is_exact, inst->id);
    if (inst->op != WEFT_OP_DIV || a->graph->fn->interface->lacks_float64)
        return;
    const weft_inst *dividend = inst->operands[0];
    if (!weft_is(dividend, WEFT_LEAF) && !gives_element(dividend))
        demand_whole(a, dividend);
}

static void propagate_demands(analysis *a) {
    const weft_number_graph *graph = a->graph;
    while (a->work.count) {
        uint32_t id = a->work.items[--a->work.count];
        if (id < graph->fn->insts.count && is_rounding(graph->fn->insts.items[id]->op))
            demand_rounded(a, graph->fn->insts.items[id]->operands[0]);
        for (uint32_t i = 0; i < graph->sources[id].count; i++)
            mark(a, a->is.is_exact, graph->sources[id].items[i]);
        /* An exact quotient would differ from an equal one that has been rounded. */
        for (uint32_t i = 0; !a->is.is_whole[id] && i < graph->compared_with[id].count; i++)
            if (a->is.is_from_wholes[graph->compared_with[id].items[i]])
                mark(a, a->is.is_exact, graph->compared_with[id].items[i]);
    }
}

weft_wholeness weft_find_wholeness(weft_job *job, const weft_number_graph *graph, unsigned assumptions) {
    const weft_func *fn = graph->fn;
    analysis a = {job, graph, assumptions, .is.is_exact = WEFT_NEW_ARRAY(job, bool, graph->count)};
    a.is.is_whole = free_of(&a, makes_fraction);
    a.is.is_from_wholes = free_of(&a, brings_fraction);
    a.is_costly = fn->interface->lacks_float64 ? propagate_forwards(&a, is_costly_step) : NULL;
    a.is_from_elements = propagate_forwards(&a, is_load);
    a.is_large = propagate_forwards(&a, brings_large_number);
    a.holds_large_whole = find_holders(&a);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        demand_for_discrete_use(&a, fn->insts.items[id]);
        if (!(assumptions & WEFT_ONLY_DISCRETE_USES))
            demand_for_arithmetic(&a, fn->insts.items[id]);
    }
    propagate_demands(&a);
    return a.is;
}
