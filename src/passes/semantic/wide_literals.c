/* Decides whether a kernel's literals need float64 arithmetic, because they lie outside float32's range.
 *
 *   Math.log(p + 1e-300)                                   does: in float32 the literal would be 0
 *   let best = 1e300; ... best = Math.min(best, d)         does not: Infinity serves as well
 *
 * A huge literal may stand as Infinity while it is only copied, chosen, compared and stored as a float32. */
#include <math.h>

#include "passes/analysis/wholeness.h"
#include "passes/passes.h"

typedef struct tracer {
    const weft_func *fn;
    /* 0 for each value or local that holds no huge literal, and otherwise 1 plus the number of square roots
     * taken of it */
    uint8_t *roots;
    double huge; /* the magnitude of the huge literals, or 0 if there are none */
    bool has_grown;
} tracer;

enum { MAX_ROOTS = 4 };

static bool is_huge(double number) {
    return isfinite(number) && isinf((float)number);
}

/* Notes a literal, and returns whether it needs float64 however it is used. A tiny one does, and so does a
 * second huge one, which would become equal to the first. */
static bool note_literal(tracer *t, uint32_t id, double number, double *literal) {
    bool is_tiny = fabs(number) < FLT_MIN && weft_needs_float64(number);
    if (!is_tiny && !is_huge(number))
        return false;
    bool is_second = t->huge && t->huge != fabs(number);
    *literal = number;
    t->huge = fabs(number);
    t->roots[id] = 1;
    return is_tiny || is_second;
}

static void flow(tracer *t, uint32_t from, uint32_t to, bool takes_root) {
    uint8_t roots = t->roots[from] ? t->roots[from] + takes_root : 0;
    if (roots > t->roots[to] && roots <= MAX_ROOTS) {
        t->roots[to] = roots;
        t->has_grown = true;
    }
}

static bool passes_on(weft_op op) {
    return op == WEFT_OP_SELECT || op == WEFT_OP_MIN || op == WEFT_OP_MAX || op == WEFT_OP_NEG ||
           op == WEFT_OP_ABS || op == WEFT_OP_SQRT;
}

static void trace(tracer *t, const weft_inst *inst) {
    if (inst->op == WEFT_OP_SET)
        flow(t, inst->operands[2]->id, weft_local_id(t->fn, inst->detail.local), false);
    if (inst->op == WEFT_OP_GET)
        flow(t, weft_local_id(t->fn, inst->detail.local), inst->id, false);
    for (uint32_t i = 0; weft_is(inst, WEFT_MERGES) && i < weft_incoming_count(inst); i++)
        flow(t, weft_incoming(inst, i)->id, inst->id, false);
    for (uint32_t i = 0; passes_on(inst->op) && i < inst->operand_count; i++)
        flow(t, inst->operands[i]->id, inst->id, inst->op == WEFT_OP_SQRT);
}

/* `x < 1e300` is `x < Infinity` for every float32, but `x <= 1e300` is false for an infinite one. */
static bool compares_alike(const tracer *t, const weft_inst *compare, uint32_t side) {
    const weft_inst *held = compare->operands[side],
                    *other = compare->operands[compare->operand_count - 1 - side];
    if (t->roots[other->id])
        return t->roots[other->id] == t->roots[held->id];
    if (other->op == WEFT_OP_CONST)
        return !isinf(weft_constant_number(other));
    if (held->op != WEFT_OP_CONST)
        return true;
    bool is_beyond = (weft_constant_number(held) > 0) == (side == 1);
    return compare->op == (is_beyond ? WEFT_OP_LT : WEFT_OP_LE);
}

static bool treats_as_infinity(const tracer *t, const weft_inst *user, uint32_t which) {
    int roots = t->roots[user->operands[which]->id];
    if (user->op == WEFT_OP_SQRT)
        return roots < MAX_ROOTS && is_huge(pow(t->huge, ldexp(1, -roots)));
    if (user->op == WEFT_OP_OUTPUT)
        return !weft_has_exact_results(t->fn->interface);
    if (weft_is(user, WEFT_COMPARES))
        return compares_alike(t, user, which);
    return passes_on(user->op) || user->op == WEFT_OP_SET || weft_is(user, WEFT_JUMPS | WEFT_CONSTRUCT);
}

static bool note_literals(tracer *t, double *literal) {
    const weft_func *fn = t->fn;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_CONST && note_literal(t, id, weft_constant_number(inst), literal))
            return true;
    }
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        const weft_local *local = fn->locals.items[i];
        for (uint32_t k = 0; local->table && k < local->length; k++)
            if (note_literal(t, weft_local_id(fn, local), local->table[k], literal))
                return true;
    }
    return false;
}

bool weft_has_wide_literal(weft_job *job, const weft_func *fn, double *literal) {
    enum { MAX_ROUNDS = 32 }; /* Past this many rounds, float64 is the safe answer. */
    tracer t = {fn, WEFT_NEW_ARRAY(job, uint8_t, fn->insts.count + fn->locals.count), .has_grown = true};
    if (note_literals(&t, literal))
        return true;
    if (!t.huge)
        return false;
    for (int round = 0; t.has_grown && round < MAX_ROUNDS; round++) {
        t.has_grown = false;
        for (uint32_t id = 0; id < fn->insts.count; id++)
            trace(&t, fn->insts.items[id]);
    }
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        for (uint32_t i = 0; i < inst->operand_count; i++)
            if (t.roots[inst->operands[i]->id] && !treats_as_infinity(&t, inst, i))
                return true;
    }
    return t.has_grown;
}
