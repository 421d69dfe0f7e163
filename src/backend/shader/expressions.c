/* Translates each instruction to an expression. Where the library has a function for an op and a type,
 * such as weft_min_f32, that is the instruction; the language's own operators serve for the rest. */
#include <inttypes.h>
#include <math.h>

#include "backend/shader/zeros.h"

static const char *operand_list(weft_writer *w, const weft_inst *inst) {
    return inst->operand_count == 1
               ? weft_shader_operand(w, inst, 0)
               : WEFT_SHADER(w, "%s, %s", weft_shader_operand(w, inst, 0), weft_shader_operand(w, inst, 1));
}

static const char *built_in(weft_writer *w, const weft_inst *inst, const char *name) {
    return WEFT_SHADER(w, "%s(%s)", name, operand_list(w, inst));
}

static const char *infix(weft_writer *w, const weft_inst *inst, const char *sign) {
    return WEFT_SHADER(w, "%s %s %s", weft_shader_operand(w, inst, 0), sign, weft_shader_operand(w, inst, 1));
}

static const char *connective(weft_writer *w, const weft_inst *inst, const char *name) {
    return WEFT_SHADER(w, "%s(%s, %s)", name, weft_shader_operand(w, inst, 0),
                       weft_shader_operand(w, inst, 1));
}

static const char *from_library(weft_writer *w, const weft_inst *inst, const char *kind) {
    const char *name = WEFT_SHADER(w, "weft_%s%s_%s", kind, weft_ops[inst->op].text,
                                   weft_type_name(inst->operands[0]->type));
    return weft_shader_call(w, name, operand_list(w, inst));
}

static weft_range range_of(const weft_writer *w, const weft_inst *inst, uint32_t which) {
    return weft_range_of_operand(w->ranges, inst, which);
}

/* The driver's own version of these serves a user who has asked for speed over accuracy. */
static bool has_fast_built_in(weft_op op) {
    return op == WEFT_OP_COS || op == WEFT_OP_EXP || op == WEFT_OP_LOG || op == WEFT_OP_LOG2 ||
           op == WEFT_OP_SIN || op == WEFT_OP_TAN;
}

static const char *math_call(weft_writer *w, const weft_inst *inst) {
    bool is_built_in = w->fn->interface->has_fast_math && has_fast_built_in(inst->op);
    return built_in(w, inst, is_built_in ? weft_ops[inst->op].text : weft_shader_math_function(w, inst->op));
}

static bool is_plain_number(weft_range range) {
    return !(range.flags & (WEFT_MAY_BE_NAN | WEFT_MAY_BE_NEGATIVE_ZERO));
}

/* Returns something cheaper than the library's function, where that would do no better; or NULL. */
static const char *shortcut(weft_writer *w, const weft_inst *inst) {
    bool is_f32 = inst->operands[0]->type == WEFT_F32;
    if ((inst->op == WEFT_OP_MIN || inst->op == WEFT_OP_MAX) && is_f32) {
        if (is_plain_number(range_of(w, inst, 0)) && is_plain_number(range_of(w, inst, 1)))
            return built_in(w, inst, weft_ops[inst->op].text);
        return w->can->min_favours_one_side ? from_library(w, inst, "two_way_") : NULL;
    }
    if ((inst->op == WEFT_OP_DIV || inst->op == WEFT_OP_REM) && inst->type == WEFT_I32 &&
        range_of(w, inst, 0).low >= 0 && range_of(w, inst, 1).low >= 1)
        return WEFT_SHADER(w, "int(uint(%s) %c uint(%s))", weft_shader_operand(w, inst, 0),
                           inst->op == WEFT_OP_DIV ? '/' : '%', weft_shader_operand(w, inst, 1));
    if ((inst->op != WEFT_OP_DIV && inst->op != WEFT_OP_SQRT) || !is_f32 || w->can->rounds_correctly)
        return NULL;
    const char *corrected = from_library(w, inst, "exact_");
    if (!w->can->is_told_of_rounding)
        return corrected;
    const char *plain = inst->op == WEFT_OP_DIV ? infix(w, inst, "/")
                                                : WEFT_SHADER(w, "sqrt(%s)", weft_shader_operand(w, inst, 0));
    return WEFT_SHADER(w, "select(%s, %s, weft_rounds_correctly)", corrected, plain);
}

/* A shift by 32 or more is undefined in GLSL. */
static const char *shift(weft_writer *w, const weft_inst *inst, const char *type, const char *sign) {
    return WEFT_SHADER(w, "int(%s(%s) %s uint(%s & 31))", type, weft_shader_operand(w, inst, 0), sign,
                       weft_shader_operand(w, inst, 1));
}

static const char *operand_if_maybe_nan(weft_writer *w, const weft_inst *inst, uint32_t which) {
    return range_of(w, inst, which).flags & WEFT_MAY_BE_NAN ? weft_shader_value(w, inst->operands[which])
                                                            : NULL;
}

/* `isNaN(a)` arrives as `a != a`, and `isFinite(a)` as `abs(a) < Infinity`. Both become tests of bits. */
static const char *comparison(weft_writer *w, const weft_inst *inst, const char *sign) {
    const weft_inst *a = inst->operands[0], *b = inst->operands[1];
    if (a->type != WEFT_F32)
        return infix(w, inst, sign);
    if (inst->op == WEFT_OP_NE && a == b)
        return weft_shader_call(w, "weft_is_nan_f32", weft_shader_value(w, a));
    if (inst->op == WEFT_OP_LT && a->op == WEFT_OP_ABS && weft_is_constant(b, INFINITY))
        return weft_shader_call(w, "weft_is_finite_f32", weft_shader_value(w, a));
    return weft_shader_safe_comparison(w, infix(w, inst, sign), inst->op == WEFT_OP_NE,
                                       operand_if_maybe_nan(w, inst, 0), operand_if_maybe_nan(w, inst, 1));
}

static const char *own_form(weft_writer *w, const weft_inst *inst) {
    weft_type from = inst->operands[0]->type;
    const char *first = weft_shader_operand(w, inst, 0);
    if (from == WEFT_I64 || from == WEFT_F64)
        return NULL;
    switch (inst->op) {
    case WEFT_OP_ADD: return infix(w, inst, "+");
    case WEFT_OP_SUB: return infix(w, inst, "-");
    case WEFT_OP_MUL: return infix(w, inst, "*");
    case WEFT_OP_DIV: return infix(w, inst, "/");
    case WEFT_OP_NEG: return WEFT_SHADER(w, "-%s", first);
    case WEFT_OP_ABS:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_SQRT:
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC: return built_in(w, inst, weft_ops[inst->op].text);
    case WEFT_OP_FROUND: return first;
    case WEFT_OP_AND: return from == WEFT_BOOL ? connective(w, inst, "weft_and") : infix(w, inst, "&");
    case WEFT_OP_OR: return from == WEFT_BOOL ? connective(w, inst, "weft_or") : infix(w, inst, "|");
    case WEFT_OP_XOR: return infix(w, inst, from == WEFT_BOOL ? "!=" : "^");
    case WEFT_OP_NOT: return WEFT_SHADER(w, "!%s", first);
    case WEFT_OP_SHL: return shift(w, inst, "uint", "<<");
    case WEFT_OP_SHR: return shift(w, inst, "int", ">>");
    case WEFT_OP_USHR: return shift(w, inst, "uint", ">>");
    case WEFT_OP_LT: return comparison(w, inst, "<");
    case WEFT_OP_LE: return comparison(w, inst, "<=");
    case WEFT_OP_EQ: return comparison(w, inst, "==");
    case WEFT_OP_NE: return comparison(w, inst, "!=");
    case WEFT_OP_INSIDE: return WEFT_SHADER(w, "uint(%s) < uint(%s)", first, weft_shader_operand(w, inst, 1));
    case WEFT_OP_TRUTHY: return WEFT_SHADER(w, "bool(%s)", first);
    default: return NULL;
    }
}

/* Where float64 is emulated for a whole function, what the library cannot do in it is done in float32. */
static bool has_only_float32_accuracy(const weft_writer *w, const weft_inst *inst) {
    weft_op op = inst->op;
    return !w->fn->is_single && weft_is(inst, WEFT_INEXACT) && op != WEFT_OP_CBRT && op != WEFT_OP_LOG &&
           op != WEFT_OP_LOG2 && op != WEFT_OP_LOG10;
}

static const char *math_call_in_float32(weft_writer *w, const weft_inst *inst) {
    weft_text call = {.job = w->job};
    weft_text_append(&call, "%s", weft_shader_math_function(w, inst->op));
    for (uint32_t i = 0; i < inst->operand_count; i++)
        weft_text_append(&call, "%s%s", i ? ", " : "(",
                         weft_shader_convert(w, weft_shader_operand(w, inst, i), inst->type, WEFT_F32));
    return weft_shader_convert(w, WEFT_SHADER(w, "%s)", call.bytes), WEFT_F32, inst->type);
}

static const char *arithmetic_form(weft_writer *w, const weft_inst *inst) {
    if (weft_is(inst, WEFT_INEXACT) && inst->type == WEFT_F32)
        return math_call(w, inst);
    if (has_only_float32_accuracy(w, inst))
        return math_call_in_float32(w, inst);
    const char *form = shortcut(w, inst);
    form = form ? form : from_library(w, inst, "");
    return form ? form : own_form(w, inst);
}

static const char *guard_of(weft_writer *w, const weft_inst *inst) {
    return weft_is_constant(inst->operands[0], 1) ? NULL : weft_shader_value(w, inst->operands[0]);
}

/* An index outside an array is undefined in both languages, even if nothing comes of the read. */
const char *weft_shader_guarded_index(weft_writer *w, const weft_inst *inst, const char *index) {
    const char *guard = guard_of(w, inst);
    return guard ? WEFT_SHADER(w, "select(0, %s, %s)", index, guard) : index;
}

const char *weft_shader_guarded_value(weft_writer *w, const weft_inst *inst, const char *value) {
    const char *guard = guard_of(w, inst);
    return guard ? WEFT_SHADER(w, "select(%s, %s, %s)",
                               weft_shader_safe_constant(w, (weft_scalar){0}, inst->type), value, guard)
                 : value;
}

const char *weft_shader_guarded_statement(weft_writer *w, const weft_inst *inst, const char *statement) {
    const char *guard = guard_of(w, inst);
    return guard ? WEFT_SHADER(w, "if (%s) { %s; }", guard, statement) : statement;
}

static const char *local_form(weft_writer *w, const weft_inst *inst) {
    const char *element = WEFT_SHADER(w, "local%" PRIu32 "[%s]", inst->detail.local->index,
                                      weft_shader_guarded_index(w, inst, weft_shader_operand(w, inst, 1)));
    if (inst->op == WEFT_OP_GET)
        return weft_shader_guarded_value(w, inst, element);
    return weft_shader_guarded_statement(w, inst,
                                         WEFT_SHADER(w, "%s = %s", element, weft_shader_operand(w, inst, 2)));
}

static const char *report_form(weft_writer *w, uint32_t index) {
    w->out.has_status = true;
    if (index < WEFT_STATUS_REPORT_BITS)
        return WEFT_SHADER(w, "status |= %" PRIu32 "u", 1U << index);
    index = index < WEFT_STATUS_LAST_REPORT ? index : WEFT_STATUS_LAST_REPORT;
    return WEFT_SHADER(w, "status = (status & %" PRIu32 "u) | %" PRIu32 "u",
                       ~((uint32_t)WEFT_STATUS_LAST_REPORT << WEFT_STATUS_REPORT_BITS),
                       index << WEFT_STATUS_REPORT_BITS);
}

static const char *form_of(weft_writer *w, const weft_inst *inst) {
    const char *own = w->dialect->form_of(w, inst);
    if (own)
        return own;
    switch (inst->op) {
    case WEFT_OP_SELECT:
        return WEFT_SHADER(w, "select(%s, %s, %s)", weft_shader_operand(w, inst, 2),
                           weft_shader_operand(w, inst, 1), weft_shader_operand(w, inst, 0));
    case WEFT_OP_CONVERT:
        return weft_shader_convert(w, weft_shader_operand(w, inst, 0), inst->operands[0]->type, inst->type);
    case WEFT_OP_UNSIGNED: return weft_shader_unsigned(w, weft_shader_operand(w, inst, 0), inst->type);
    case WEFT_OP_GET:
    case WEFT_OP_SET: return local_form(w, inst);
    case WEFT_OP_REPORT: return report_form(w, inst->detail.index);
    default: return inst->operand_count == 1 || inst->operand_count == 2 ? arithmetic_form(w, inst) : NULL;
    }
}

/* Gathers float arithmetic and comparisons for anchor_to_target, in glsl/fragment.c. */
static void anchor(weft_writer *w, const weft_inst *inst) {
    if (inst->type == WEFT_F32 && (inst->op == WEFT_OP_ADD || inst->op == WEFT_OP_SUB ||
                                   inst->op == WEFT_OP_MUL || inst->op == WEFT_OP_DIV))
        WEFT_SHADER_LINE(w, "rounded |= floatBitsToUint(v%" PRIu32 ");", inst->id);
    if (weft_is(inst, WEFT_COMPARES) && inst->operands[0]->type == WEFT_F32) {
        WEFT_SHADER_LINE(w, "decisions |= uint(v%" PRIu32 ");", inst->id);
        w->has_decisions = true;
        weft_shader_unknown_zero(w);
    }
}

void weft_shader_write_inst(weft_writer *w, const weft_inst *inst) {
    const char *form = form_of(w, inst);
    if (!form)
        weft_job_fail(w->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                      "A fault in Weft, please report it: `%s` on %s reached the shader generator",
                      weft_ops[inst->op].text,
                      weft_type_name(inst->operand_count ? inst->operands[0]->type : inst->type));
    if (inst->type != WEFT_VOID)
        WEFT_SHADER_LINE(w, "%s = %s;", weft_shader_value(w, inst), form);
    else if (*form)
        WEFT_SHADER_LINE(w, "%s;", form);
    if (!w->can->needs_no_anchors)
        anchor(w, inst);
    /* This comes last, since an anchor does not reach back through a call. */
    weft_shader_hide_zero(w, inst, weft_shader_value(w, inst));
}
