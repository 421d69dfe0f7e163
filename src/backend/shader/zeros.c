/* Keeps the driver's compiler from seeing that a float is zero. Its rewrite rules for a zero constant
 * disregard NaN, the infinities and the sign of the zero, even under `invariant`:
 *
 *   a + 0 to a      0 - a to -a      a * 0 to 0      0 / a to 0      c ? -1 : 0 to -float(c)
 *
 * Mesa's last rule is written for -0, but it matches constants with ==, whatever their type in the source. So
 * a zero constant is computed from a uniform. That zero is also ored into any value that the compiler might
 * fold to zero, as it can when it unrolls a loop.
 *
 * A compiler with fast math, such as Metal's, also assumes that no float is NaN or infinite:
 *
 *   a != a to false      !(a < b) to a >= b      a < Infinity to true      c ? NaN : a to a
 *
 * So those constants come from the uniform too, and a comparison first tests its operands' bits for NaN. */
#include "backend/shader/zeros.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 32, BITS_OF_ONE = 0x3f800000 };

const char *weft_shader_unknown_zero(weft_writer *w) {
    weft_shader_use_paragraph(&w->library, "weft_zero");
    return "weft_zero";
}

const char *weft_shader_opaque(weft_writer *w, const char *text) {
    return weft_shader_call(w, "weft_apart", text);
}

const char *weft_shader_opaque_twin(weft_writer *w, const char *text) {
    return weft_shader_call(w, "weft_hidden", WEFT_SHADER(w, "floatBitsToUint(%s)", text));
}

static bool has_word_of_one(uint64_t bits) {
    return (bits & INT32_MAX) == BITS_OF_ONE || (bits >> 32 & INT32_MAX) == BITS_OF_ONE;
}

const char *weft_shader_safe_constant(weft_writer *w, weft_scalar value, weft_type type) {
    /* A comparison with the largest float is a test for infinity. */
    if (type == WEFT_F32 && (value.f32 == 0 || !(fabsf(value.f32) < FLT_MAX))) {
        uint32_t bits = 0;
        memcpy(&bits, &value.f32, sizeof bits);
        return weft_shader_call(w, "weft_hidden",
                                WEFT_SHADER(w, "0x%" PRIx32 "u /* %g */", bits, (double)value.f32));
    }
    const char *text = weft_shader_constant(w, value, type);
    /* Mesa mistakes a select between 0 and an integer with the bits of 1.0 or -1.0 for a select of floats. */
    if (type == WEFT_F32 || !has_word_of_one((uint64_t)value.integer))
        return text;
    return WEFT_SHADER(w, "(%s | %s(%s))", text, weft_shader_type(type), weft_shader_unknown_zero(w));
}

const char *weft_shader_safe_comparison(weft_writer *w, const char *comparison, bool is_true_of_nan,
                                        const char *a, const char *b) {
    if (w->can->keeps_grouping || (!a && !b))
        return comparison;
    const char *has_nan = a && b
                              ? weft_shader_call(w, "weft_are_unordered_f32", WEFT_SHADER(w, "%s, %s", a, b))
                              : weft_shader_call(w, "weft_is_nan_f32", a ? a : b);
    return WEFT_SHADER(w, is_true_of_nan ? "weft_or(%s, %s)" : "weft_and(!%s, %s)", has_nan, comparison);
}

static bool may_be_zero(const weft_writer *w, const weft_inst *value) {
    return value->op == WEFT_OP_CONST ? weft_constant_number(value) == 0
                                      : weft_range_has(weft_range_of_value(w->ranges, value), 0);
}

static bool may_be_folded(const weft_writer *w, const weft_inst *inst, int *steps);

/* Returns whether the compiler may know the value of a float where it is used. A select is never made opaque
 * itself, but its operands are. */
static bool may_be_known(const weft_writer *w, const weft_inst *value, int *steps) {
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

/* Returns whether the compiler may constant-fold the instruction. This assumes that it may know any integer
 * or boolean. */
static bool may_be_folded(const weft_writer *w, const weft_inst *inst, int *steps) {
    if (inst->op == WEFT_OP_PARAM || inst->op == WEFT_OP_THREAD || inst->op == WEFT_OP_LOAD)
        return false;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i]->type == WEFT_F32 && !may_be_known(w, inst->operands[i], steps))
            return false;
    return true;
}

void weft_shader_hide_zero(weft_writer *w, const weft_inst *inst, const char *name) {
    int steps = MOST_STEPS;
    if (inst->type != WEFT_F32 || inst->op == WEFT_OP_SELECT || !may_be_zero(w, inst) ||
        !may_be_folded(w, inst, &steps))
        return;
    WEFT_SHADER_LINE(w, "%s = %s;", name, weft_shader_opaque(w, name));
}
