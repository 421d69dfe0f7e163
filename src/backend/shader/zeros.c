/* Keeps the driver's compiler from seeing that a float is zero. Its rules for a zero constant disregard NaN,
 * the infinities and the sign of the zero, even under `invariant`:
 *
 *   a + 0 to a      0 - a to -a      a * 0 to 0      0 / a to 0      c ? -1 : 0 to -float(c)
 *
 * Mesa's last rule is written for -0, but it matches constants with ==, whatever their type in the source.
 * So a zero is made from a uniform, and that is also ored into any value that the compiler might
 * work out to be zero, as it does when it unrolls a loop. */
#include "backend/shader/zeros.h"

#include <math.h>

enum { MOST_STEPS = 32, BITS_OF_ONE = 0x3f800000 };

static const char *unknown_zero(weft_glsl *w) {
    w->has_unknown_zero = true;
    return "zero";
}

const char *weft_glsl_apart(weft_glsl *w, const char *text) {
    return weft_glsl_call(w, "weft_apart", WEFT_GLSL(w, "%s, %s", text, unknown_zero(w)));
}

static bool has_word_of_one(uint64_t bits) {
    return (bits & INT32_MAX) == BITS_OF_ONE || (bits >> 32 & INT32_MAX) == BITS_OF_ONE;
}

const char *weft_glsl_safe_constant(weft_glsl *w, weft_scalar value, weft_type type) {
    if (type == WEFT_F32 && value.f32 == 0)
        return WEFT_GLSL(w, "uintBitsToFloat(%s%s)", unknown_zero(w),
                         signbit(value.f32) ? " | 0x80000000u" : "");
    const char *text = weft_glsl_constant(w, value, type);
    if (type == WEFT_F32 && !isfinite(value.f32)) /* Mesa takes a sum with such a constant to be no NaN */
        return weft_glsl_apart(w, text);
    /* A choice between 0 and a word with the bits of 1.0 or -1.0 is taken for one between floats. */
    if (type == WEFT_F32 || !has_word_of_one((uint64_t)value.integer))
        return text;
    return WEFT_GLSL(w, "(%s | %s(%s))", text, weft_glsl_type(type), unknown_zero(w));
}

static bool may_be_zero(const weft_glsl *w, const weft_inst *value) {
    return value->op == WEFT_OP_CONST ? weft_constant_number(value) == 0
                                      : weft_range_has(weft_range_of_value(w->ranges, value), 0);
}

static bool may_be_folded(const weft_glsl *w, const weft_inst *inst, int *steps);

/* Whether the compiler may know a float where it is used. A choice is not hidden, but what it chooses from
 * is. */
static bool may_be_known(const weft_glsl *w, const weft_inst *value, int *steps) {
    if (--*steps < 0)
        return true;
    if (value->op == WEFT_OP_SELECT)
        return may_be_known(w, value->operands[1], steps) || may_be_known(w, value->operands[2], steps);
    if (value->op != WEFT_OP_CARRIED && value->op != WEFT_OP_RESULT)
        return !may_be_zero(w, value) && may_be_folded(w, value, steps);
    for (uint32_t i = 0; i < weft_incoming_count(value); i++)
        if (may_be_known(w, weft_incoming(value, i), steps))
            return true;
    return false;
}

/* Whether the compiler may work out the result of an instruction. Any integer or boolean may be known. */
static bool may_be_folded(const weft_glsl *w, const weft_inst *inst, int *steps) {
    if (inst->op == WEFT_OP_PARAM || inst->op == WEFT_OP_THREAD || inst->op == WEFT_OP_LOAD)
        return false;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i]->type == WEFT_F32 && !may_be_known(w, inst->operands[i], steps))
            return false;
    return true;
}

void weft_glsl_hide_zero(weft_glsl *w, const weft_inst *inst) {
    int steps = MOST_STEPS;
    if (inst->type != WEFT_F32 || inst->op == WEFT_OP_SELECT || !may_be_zero(w, inst) ||
        !may_be_folded(w, inst, &steps))
        return;
    const char *name = weft_glsl_value(w, inst);
    WEFT_GLSL_LINE(w, "%s = %s;", name, weft_glsl_apart(w, name));
}
