/* Holds the derivative of each operation. At a kink or a tie it is the one that JAX gives. */
#include <math.h>

#include "passes/gradient/partials.h"

/* One instruction while its derivatives are built. Its operands and result are in the type of gradients. */
typedef struct point {
    weft_reverser *v;
    weft_builder *b;
    weft_inst *x, *y, *result;
} point;

static weft_inst *number(const point *p, double value) {
    return weft_build_constant(p->b, p->v->type, value);
}

static weft_inst *of(const point *p, weft_op op, weft_inst *a) {
    return weft_build_unary(p->b, op, a);
}

static weft_inst *times(const point *p, weft_inst *a, weft_inst *b) {
    return weft_build_binary(p->b, WEFT_OP_MUL, a, b);
}

static weft_inst *plus(const point *p, weft_inst *a, double b) {
    return weft_build_with(p->b, WEFT_OP_ADD, a, b);
}

static weft_inst *over(const point *p, double a, weft_inst *b) {
    return weft_build_binary(p->b, WEFT_OP_DIV, number(p, a), b);
}

/* Returns 1 - a², in the form that is accurate where that is small. */
static weft_inst *one_less_square(const point *p, weft_inst *a) {
    return times(p, weft_build_binary(p->b, WEFT_OP_SUB, number(p, 1), a), plus(p, a, 1));
}

static weft_inst *where_zero(const point *p, weft_inst *tested, double then, weft_inst *otherwise) {
    return weft_build_select(p->b, weft_build_with(p->b, WEFT_OP_EQ, tested, 0), number(p, then), otherwise);
}

static weft_inst *derivative_of_unary(const point *p, weft_op op) {
    weft_inst *x = p->x, *result = p->result;
    switch (op) {
    case WEFT_OP_ABS:
        return weft_build_select(p->b, weft_build_binary(p->b, WEFT_OP_LE, number(p, 0), x), number(p, 1),
                                 number(p, -1));
    case WEFT_OP_SQRT: return over(p, 0.5, result);
    case WEFT_OP_CBRT: return over(p, 1.0 / 3, times(p, result, result));
    case WEFT_OP_EXP: return result;
    case WEFT_OP_EXPM1: return of(p, WEFT_OP_EXP, x);
    case WEFT_OP_LOG: return NULL;
    case WEFT_OP_LOG2: return over(p, M_LOG2E, x);
    case WEFT_OP_LOG10: return over(p, M_LOG10E, x);
    case WEFT_OP_LOG1P: return over(p, 1, plus(p, x, 1));
    case WEFT_OP_SIN: return of(p, WEFT_OP_COS, x);
    case WEFT_OP_COS: return of(p, WEFT_OP_NEG, of(p, WEFT_OP_SIN, x));
    case WEFT_OP_TAN: return plus(p, times(p, result, result), 1);
    case WEFT_OP_SINH: return of(p, WEFT_OP_COSH, x);
    case WEFT_OP_COSH: return of(p, WEFT_OP_SINH, x);
    case WEFT_OP_TANH: return one_less_square(p, result);
    case WEFT_OP_ASIN: return over(p, 1, of(p, WEFT_OP_SQRT, one_less_square(p, x)));
    case WEFT_OP_ACOS: return over(p, -1, of(p, WEFT_OP_SQRT, one_less_square(p, x)));
    case WEFT_OP_ATAN: return over(p, 1, plus(p, times(p, x, x), 1));
    case WEFT_OP_ASINH: return over(p, 1, weft_build_binary(p->b, WEFT_OP_HYPOT, x, number(p, 1)));
    case WEFT_OP_ACOSH:
        return over(p, 1, times(p, of(p, WEFT_OP_SQRT, plus(p, x, -1)), of(p, WEFT_OP_SQRT, plus(p, x, 1))));
    case WEFT_OP_ATANH: return over(p, 1, one_less_square(p, x));
    default:
        weft_job_fail(p->b->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                      "A fault in Weft, please report it: `%s` has no derivative", weft_ops[op].text);
    }
}

/* Returns the derivative by operand `which`, or NULL for 1. For a divisor and for the operand of a logarithm,
 * it is yet to be divided by that operand. */
static weft_inst *derivative_of(const point *p, weft_op op, uint32_t which) {
    weft_builder *b = p->b;
    weft_inst *own = which ? p->y : p->x, *other = which ? p->x : p->y;
    switch (op) {
    case WEFT_OP_ADD:
    case WEFT_OP_SELECT:
    case WEFT_OP_CONVERT:
    case WEFT_OP_FROUND: return NULL;
    case WEFT_OP_NEG: return number(p, -1);
    case WEFT_OP_SUB: return which ? number(p, -1) : NULL;
    case WEFT_OP_MUL:
    case WEFT_OP_FMA: return which < 2 ? other : NULL;
    case WEFT_OP_DIV: return which ? of(p, WEFT_OP_NEG, p->result) : over(p, 1, p->y);
    case WEFT_OP_REM:
        return which ? of(p, WEFT_OP_ROUND,
                          weft_build_binary(b, WEFT_OP_DIV,
                                            weft_build_binary(b, WEFT_OP_SUB, p->result, p->x), p->y))
                     : NULL;
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        return weft_build_select(b, weft_build_binary(b, WEFT_OP_EQ, own, other), number(p, 0.5),
                                 number(p, 1));
    case WEFT_OP_HYPOT:
        return where_zero(p, p->result, 0.5, weft_build_binary(b, WEFT_OP_DIV, own, p->result));
    case WEFT_OP_ATAN2: {
        weft_inst *inverse = over(p, 1, weft_build_binary(b, WEFT_OP_HYPOT, p->x, p->y));
        return times(p, times(p, which ? of(p, WEFT_OP_NEG, other) : other, inverse), inverse);
    }
    case WEFT_OP_POW:
        if (which)
            return times(p, where_zero(p, p->x, 0, of(p, WEFT_OP_LOG, p->x)), p->result);
        return where_zero(p, p->y, 0,
                          times(p, p->y, weft_build_binary(b, WEFT_OP_POW, p->x, plus(p, p->y, -1))));
    default: return derivative_of_unary(p, op);
    }
}

/* A divisor is searched for exponentials through this many sums and products. */
enum { DIVISOR_DEPTH = 4 };

/* Returns whether a value grows exponentially, and so overflows for arguments of an ordinary size. */
static bool is_exponential(const weft_inst *value, int depth) {
    weft_op op = value->op;
    if (op == WEFT_OP_EXP || op == WEFT_OP_EXPM1 || op == WEFT_OP_POW || op == WEFT_OP_SINH ||
        op == WEFT_OP_COSH)
        return true;
    bool passes_on = op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_NEG || op == WEFT_OP_MUL ||
                     op == WEFT_OP_FMA || op == WEFT_OP_SQRT || op == WEFT_OP_CONVERT;
    for (uint32_t i = 0; passes_on && depth > 0 && i < value->operand_count; i++)
        if (is_exponential(value->operands[i], depth - 1))
            return true;
    return false;
}

/* Returns the condition under which an operand has any part in the result, or NULL. `x ** 1.5` has become
 * `x * sqrt(x)`, so a root that is multiplied by 0 must not count. Nor must a divisor that has
 * overflowed, as that of `1 / (1 + Math.exp(-x))` does where the function is flat. */
static weft_inst *takes_part(weft_reverser *v, const weft_inst *old, uint32_t which, weft_inst *cotangent) {
    weft_builder *b = &v->r.build;
    switch (old->op) {
    case WEFT_OP_SELECT: {
        weft_inst *condition = weft_new_operand(&v->r, old, 0);
        return which == 1 ? condition : weft_build_unary(b, WEFT_OP_NOT, condition);
    }
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        return weft_build_binary(b, WEFT_OP_EQ, weft_new_operand(&v->r, old, which), v->r.map[old->id]);
    case WEFT_OP_SQRT: return weft_build_with(b, WEFT_OP_NE, cotangent, 0);
    case WEFT_OP_DIV:
        if (which == 0 || !is_exponential(old->operands[1], DIVISOR_DEPTH))
            return NULL;
        return weft_build_with(b, WEFT_OP_NE,
                               weft_build_unary(b, WEFT_OP_ABS, weft_new_operand(&v->r, old, 1)), INFINITY);
    default: return NULL;
    }
}

static weft_inst *scale(const point *p, weft_inst *value, weft_inst *factor) {
    if (!factor)
        return value;
    if (weft_is_constant(factor, -1))
        return value->op == WEFT_OP_NEG ? value->operands[0] : of(p, WEFT_OP_NEG, value);
    return times(p, value, factor);
}

static weft_inst *as_gradient_type(weft_reverser *v, const weft_inst *old) {
    return weft_is_float(old->type) ? weft_build_convert(&v->r.build, v->type, v->r.map[old->id]) : NULL;
}

/* A cotangent over the result passes through a product, a root or an exponential with no factor, as a
 * logarithm would. So `m / (q * sqrt(q))` gives `q` its gradient with one division. */
static bool passes_logarithm(const point *p, const weft_inst *old, weft_cotangent cotangent) {
    if (cotangent.divisor != p->result ||
        (old->op != WEFT_OP_MUL && old->op != WEFT_OP_SQRT && old->op != WEFT_OP_EXP))
        return false;
    if (old->op == WEFT_OP_SQRT)
        cotangent.value = times(p, cotangent.value, number(p, 0.5));
    for (uint32_t i = 0; i < old->operand_count; i++) {
        cotangent.divisor = old->op == WEFT_OP_EXP ? NULL : i ? p->y : p->x;
        weft_give(p->v, old->operands[i], cotangent);
    }
    return true;
}

void weft_apply_chain_rule(weft_reverser *v, const weft_inst *old, weft_cotangent cotangent) {
    if (!cotangent.value)
        return;
    point p = {v, &v->r.build, as_gradient_type(v, old->operands[0]),
               old->operand_count > 1 ? as_gradient_type(v, old->operands[1]) : NULL,
               as_gradient_type(v, old)};
    if (passes_logarithm(&p, old, cotangent))
        return;
    cotangent = weft_divide_out(v, cotangent);
    bool is_square =
        (old->op == WEFT_OP_MUL || old->op == WEFT_OP_FMA) && old->operands[0] == old->operands[1];
    for (uint32_t i = is_square; i < old->operand_count; i++) {
        if (!v->activity.is_active[old->operands[i]->id] || !weft_is_float(old->operands[i]->type))
            continue;
        weft_inst *value = is_square && i == 1 ? times(&p, cotangent.value, number(&p, 2)) : cotangent.value;
        weft_inst *divisor = old->op == WEFT_OP_LOG ? p.x : old->op == WEFT_OP_DIV && i ? p.y : NULL;
        weft_give(v, old->operands[i],
                  (weft_cotangent){scale(&p, value, derivative_of(&p, old->op, i)),
                                   weft_both(p.b, cotangent.is_live, takes_part(v, old, i, cotangent.value)),
                                   divisor});
    }
}
