/* Stops the driver's compiler from reassociating float arithmetic. GLSL ES 3.00 allows that, and `invariant`
 * prevents it only on Mesa outside a browser. SwiftShader, for one, makes all of these rewrites:
 *
 *   a + 1 + 1 to a + 2      a - b + b to a      a * a / a to a      a * b + a * c to a * (b + c)
 *   a / 3 to a * 0.33333334      -(a - 1) to 1 - a, which differs in the sign of a zero
 *
 * A compiler with fast math also rewrites a * b + a to a * (b + 1), a - a to 0, and a / a to 1.
 *
 * So wherever such a rule could match, the operand is made opaque: its bits are ored with a zero that comes
 * from a uniform. That is not done between a product and a sum, which may be contracted into an FMA. */
#include <math.h>

#include "backend/shader/zeros.h"

typedef enum origin { SUM = 1, PRODUCT = 2, EITHER = SUM | PRODUCT } origin;

enum { MOST_STEPS = 32 };

/* Returns the kinds of operation that may have produced the value, as seen by a compiler that looks through
 * merges and local arrays. */
static unsigned find_origins(const weft_inst *value, int *steps) {
    unsigned found = 0;
    if (--*steps < 0)
        return EITHER;
    switch (value->op) {
    case WEFT_OP_ADD:
    case WEFT_OP_SUB: return SUM;
    case WEFT_OP_MUL:
    case WEFT_OP_DIV: return PRODUCT;
    case WEFT_OP_NEG:
    case WEFT_OP_ABS:
    case WEFT_OP_FROUND: return find_origins(value->operands[0], steps);
    case WEFT_OP_SELECT:
        return find_origins(value->operands[1], steps) | find_origins(value->operands[2], steps);
    case WEFT_OP_CARRIED:
    case WEFT_OP_RESULT:
        for (uint32_t i = 0; i < weft_incoming_count(value) && found != EITHER; i++)
            found |= find_origins(weft_incoming(value, i), steps);
        return found;
    case WEFT_OP_GET:
    case WEFT_OP_NATIVE:
    case WEFT_OP_RECEIVE: return EITHER;
    default: return weft_is(value, WEFT_INEXACT) ? EITHER : 0;
    }
}

static bool may_be(const weft_inst *value, origin wanted) {
    int steps = MOST_STEPS;
    return find_origins(value, &steps) & wanted;
}

static bool is_product(const weft_inst *value) {
    return value->op == WEFT_OP_MUL || value->op == WEFT_OP_DIV;
}

static bool has_factor(const weft_inst *value, const weft_inst *factor) {
    return is_product(value) && (value->operands[0] == factor || value->operands[1] == factor);
}

static bool may_share_a_factor(const weft_inst *a, const weft_inst *b) {
    if (!is_product(a) || !is_product(b))
        return may_be(a, PRODUCT) && may_be(b, PRODUCT);
    return has_factor(a, b->operands[0]) || has_factor(a, b->operands[1]);
}

static bool has_exact_reciprocal(const weft_inst *value) {
    int exponent = 0;
    return value->op == WEFT_OP_CONST && fabs(frexp(weft_constant_number(value), &exponent)) == 0.5 &&
           exponent < 127;
}

static bool may_be_regrouped(const weft_inst *inst, uint32_t which) {
    const weft_inst *value = inst->operands[which];
    const weft_inst *other = inst->operands[inst->operand_count - 1 - which];
    if (inst->op == WEFT_OP_DIV && which == 1)
        return !has_exact_reciprocal(value);
    if (is_product(inst))
        return may_be(value, other->op == WEFT_OP_CONST ? EITHER : PRODUCT);
    if (inst->op == WEFT_OP_ADD || inst->op == WEFT_OP_SUB)
        return may_be(value, SUM) || has_factor(other, value) ||
               (which == 1 && may_share_a_factor(value, other));
    if (weft_is(inst, WEFT_COMPARES) || inst->op == WEFT_OP_NEG)
        return may_be(value, SUM);
    return weft_is(inst, WEFT_INEXACT) && may_be(value, EITHER);
}

/* Returns whether the compiler must not identify the operand with any other value. It would fold a - a, and
 * where a == 0 holds it would put either zero in place of the other. */
static bool needs_twin(const weft_writer *w, const weft_inst *inst, uint32_t which) {
    if (inst->op == WEFT_OP_SUB || inst->op == WEFT_OP_DIV)
        return which == 1 && inst->operands[0] == inst->operands[1];
    if (inst->op != WEFT_OP_EQ && inst->op != WEFT_OP_NE)
        return false;
    weft_range a = weft_range_of_operand(w->ranges, inst, 0), b = weft_range_of_operand(w->ranges, inst, 1);
    return (a.flags | b.flags) & WEFT_MAY_BE_NEGATIVE_ZERO && weft_range_has(a, 0) && weft_range_has(b, 0);
}

const char *weft_shader_operand(weft_writer *w, const weft_inst *inst, uint32_t which) {
    const char *text = weft_shader_value(w, inst->operands[which]);
    if (w->can->keeps_grouping || inst->operands[which]->type != WEFT_F32)
        return text;
    if (needs_twin(w, inst, which))
        return weft_shader_opaque_twin(w, text);
    return may_be_regrouped(inst, which) ? weft_shader_opaque(w, text) : text;
}
