/* Translates each instruction to a GLSL expression. Where the library has a function for an op and a type,
 * such as weft_min_f32, that is the instruction; GLSL's own operators serve for the rest. */
#include <inttypes.h>
#include <math.h>

#include "backend/shader/natives.h"
#include "backend/shader/zeros.h"

static const char *operand_list(weft_glsl *w, const weft_inst *inst) {
    return inst->operand_count == 1
               ? weft_glsl_operand(w, inst, 0)
               : WEFT_GLSL(w, "%s, %s", weft_glsl_operand(w, inst, 0), weft_glsl_operand(w, inst, 1));
}

static const char *built_in(weft_glsl *w, const weft_inst *inst, const char *name) {
    return WEFT_GLSL(w, "%s(%s)", name, operand_list(w, inst));
}

static const char *infix(weft_glsl *w, const weft_inst *inst, const char *sign) {
    return WEFT_GLSL(w, "%s %s %s", weft_glsl_operand(w, inst, 0), sign, weft_glsl_operand(w, inst, 1));
}

static const char *from_library(weft_glsl *w, const weft_inst *inst, const char *kind) {
    const char *name =
        WEFT_GLSL(w, "weft_%s%s_%s", kind, weft_ops[inst->op].text, weft_type_name(inst->operands[0]->type));
    return weft_glsl_call(w, name, operand_list(w, inst));
}

static weft_range range_of(const weft_glsl *w, const weft_inst *inst, uint32_t which) {
    return weft_range_of_operand(w->ranges, inst, which);
}

/* The driver's own version of these serves a user who has asked for speed over accuracy. */
static bool has_fast_built_in(weft_op op) {
    return op == WEFT_OP_COS || op == WEFT_OP_EXP || op == WEFT_OP_LOG || op == WEFT_OP_LOG2 ||
           op == WEFT_OP_SIN || op == WEFT_OP_TAN;
}

static const char *math_call(weft_glsl *w, const weft_inst *inst) {
    bool is_built_in = w->fn->interface->has_fast_math && has_fast_built_in(inst->op);
    return built_in(w, inst, is_built_in ? weft_ops[inst->op].text : weft_glsl_math_function(w, inst->op));
}

static bool is_plain_number(weft_range range) {
    return !(range.flags & (WEFT_MAY_BE_NAN | WEFT_MAY_BE_NEGATIVE_ZERO));
}

/* Returns something cheaper than the library's function, where that would do no better; or NULL. */
static const char *shortcut(weft_glsl *w, const weft_inst *inst) {
    bool is_f32 = inst->operands[0]->type == WEFT_F32;
    if ((inst->op == WEFT_OP_MIN || inst->op == WEFT_OP_MAX) && is_f32) {
        if (is_plain_number(range_of(w, inst, 0)) && is_plain_number(range_of(w, inst, 1)))
            return built_in(w, inst, weft_ops[inst->op].text);
        return w->can->min_favours_one_side ? from_library(w, inst, "two_way_") : NULL;
    }
    if ((inst->op == WEFT_OP_DIV || inst->op == WEFT_OP_REM) && inst->type == WEFT_I32 &&
        range_of(w, inst, 0).low >= 0 && range_of(w, inst, 1).low >= 1)
        return WEFT_GLSL(w, "int(uint(%s) %c uint(%s))", weft_glsl_operand(w, inst, 0),
                         inst->op == WEFT_OP_DIV ? '/' : '%', weft_glsl_operand(w, inst, 1));
    if ((inst->op == WEFT_OP_DIV || inst->op == WEFT_OP_SQRT) && is_f32 && !w->can->rounds_correctly)
        return from_library(w, inst, "exact_");
    return NULL;
}

/* A shift by 32 or more is undefined in GLSL. */
static const char *shift(weft_glsl *w, const weft_inst *inst, const char *type, const char *sign) {
    return WEFT_GLSL(w, "int(%s(%s) %s (%s & 31))", type, weft_glsl_operand(w, inst, 0), sign,
                     weft_glsl_operand(w, inst, 1));
}

static const char *operand_if_maybe_nan(weft_glsl *w, const weft_inst *inst, uint32_t which) {
    return range_of(w, inst, which).flags & WEFT_MAY_BE_NAN ? weft_glsl_value(w, inst->operands[which])
                                                            : NULL;
}

/* `isNaN(a)` arrives as `a != a`, and `isFinite(a)` as `abs(a) < Infinity`. Both become tests of bits. */
static const char *comparison(weft_glsl *w, const weft_inst *inst, const char *sign) {
    const weft_inst *a = inst->operands[0], *b = inst->operands[1];
    if (a->type != WEFT_F32)
        return infix(w, inst, sign);
    if (inst->op == WEFT_OP_NE && a == b)
        return weft_glsl_call(w, "weft_is_nan_f32", weft_glsl_value(w, a));
    if (inst->op == WEFT_OP_LT && a->op == WEFT_OP_ABS && weft_is_constant(b, INFINITY))
        return weft_glsl_call(w, "weft_is_finite_f32", weft_glsl_value(w, a));
    return weft_glsl_safe_comparison(w, infix(w, inst, sign), inst->op == WEFT_OP_NE,
                                     operand_if_maybe_nan(w, inst, 0), operand_if_maybe_nan(w, inst, 1));
}

static const char *own_form(weft_glsl *w, const weft_inst *inst) {
    weft_type from = inst->operands[0]->type;
    const char *first = weft_glsl_operand(w, inst, 0);
    if (from == WEFT_I64 || from == WEFT_F64)
        return NULL;
    switch (inst->op) {
    case WEFT_OP_ADD: return infix(w, inst, "+");
    case WEFT_OP_SUB: return infix(w, inst, "-");
    case WEFT_OP_MUL: return infix(w, inst, "*");
    case WEFT_OP_DIV: return infix(w, inst, "/");
    case WEFT_OP_NEG: return WEFT_GLSL(w, "-%s", first);
    case WEFT_OP_ABS:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_SQRT:
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC: return built_in(w, inst, weft_ops[inst->op].text);
    case WEFT_OP_FROUND: return first;
    case WEFT_OP_AND: return infix(w, inst, from == WEFT_BOOL ? "&&" : "&");
    case WEFT_OP_OR: return infix(w, inst, from == WEFT_BOOL ? "||" : "|");
    case WEFT_OP_XOR: return infix(w, inst, from == WEFT_BOOL ? "!=" : "^");
    case WEFT_OP_NOT: return WEFT_GLSL(w, "!%s", first);
    case WEFT_OP_SHL: return shift(w, inst, "uint", "<<");
    case WEFT_OP_SHR: return shift(w, inst, "int", ">>");
    case WEFT_OP_USHR: return shift(w, inst, "uint", ">>");
    case WEFT_OP_LT: return comparison(w, inst, "<");
    case WEFT_OP_LE: return comparison(w, inst, "<=");
    case WEFT_OP_EQ: return comparison(w, inst, "==");
    case WEFT_OP_NE: return comparison(w, inst, "!=");
    case WEFT_OP_INSIDE: return WEFT_GLSL(w, "uint(%s) < uint(%s)", first, weft_glsl_operand(w, inst, 1));
    case WEFT_OP_TRUTHY: return WEFT_GLSL(w, "bool(%s)", first);
    default: return NULL;
    }
}

static const char *arithmetic_form(weft_glsl *w, const weft_inst *inst) {
    if (weft_is(inst, WEFT_INEXACT) && inst->type == WEFT_F32)
        return math_call(w, inst);
    const char *form = shortcut(w, inst);
    form = form ? form : from_library(w, inst, "");
    return form ? form : own_form(w, inst);
}

static const char *unsigned_form(weft_glsl *w, const weft_inst *inst) {
    const char *call = weft_glsl_call(w, WEFT_GLSL(w, "weft_unsigned_i32_%s", weft_type_name(inst->type)),
                                      weft_glsl_operand(w, inst, 0));
    return call ? call
                : WEFT_GLSL(w, "%s(uint(%s))", weft_glsl_type(inst->type), weft_glsl_operand(w, inst, 0));
}

/* An index outside a local array is undefined in GLSL even if nothing comes of the read. */
static const char *local_form(weft_glsl *w, const weft_inst *inst) {
    bool is_guarded = !weft_is_constant(inst->operands[0], 1);
    const char *guard = weft_glsl_operand(w, inst, 0);
    const char *index = weft_glsl_operand(w, inst, 1);
    uint32_t local = inst->detail.local->index;
    if (inst->op == WEFT_OP_SET)
        return WEFT_GLSL(w, "%slocal%" PRIu32 "[%s] = %s", is_guarded ? WEFT_GLSL(w, "if (%s) ", guard) : "",
                         local, index, weft_glsl_operand(w, inst, 2));
    if (!is_guarded)
        return WEFT_GLSL(w, "local%" PRIu32 "[%s]", local, index);
    return WEFT_GLSL(w, "%s ? local%" PRIu32 "[%s ? %s : 0] : %s", guard, local, guard, index,
                     weft_glsl_safe_constant(w, (weft_scalar){0}, inst->type));
}

static const char *output_form(weft_glsl *w, const weft_inst *inst) {
    return WEFT_GLSL(w, "result%" PRIu32 "[%" PRIu32 "] = %s", inst->detail.index, inst->detail.component,
                     weft_glsl_convert(w, weft_glsl_operand(w, inst, 0), inst->operands[0]->type, WEFT_F32));
}

static const char *report_form(weft_glsl *w, uint32_t index) {
    w->out.has_status = true;
    if (index < WEFT_GL_REPORT_BITS)
        return WEFT_GLSL(w, "status |= %" PRIu32 "u", 1U << index);
    index = index < WEFT_GL_LAST_REPORT ? index : WEFT_GL_LAST_REPORT;
    return WEFT_GLSL(w, "status = status & %" PRIu32 "u | %" PRIu32 "u",
                     ~((uint32_t)WEFT_GL_LAST_REPORT << WEFT_GL_REPORT_BITS), index << WEFT_GL_REPORT_BITS);
}

static const char *start_form(weft_glsl *w) {
    if (w->fn->natives.count == 0)
        return "";
    const char *sizes[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        sizes[axis] = weft_glsl_size(w, WEFT_PARAM_GRID_SIZE + axis);
    return WEFT_GLSL(w, "weft_start_natives(ivec3(x, y, z), ivec3(%s, %s, %s))", sizes[0], sizes[1],
                     sizes[2]);
}

static const char *form_of(weft_glsl *w, const weft_inst *inst) {
    switch (inst->op) {
    case WEFT_OP_SELECT:
        return WEFT_GLSL(w, "%s ? %s : %s", weft_glsl_operand(w, inst, 0), weft_glsl_operand(w, inst, 1),
                         weft_glsl_operand(w, inst, 2));
    case WEFT_OP_CONVERT:
        return weft_glsl_convert(w, weft_glsl_operand(w, inst, 0), inst->operands[0]->type, inst->type);
    case WEFT_OP_UNSIGNED: return unsigned_form(w, inst);
    case WEFT_OP_LOAD: return weft_glsl_load(w, inst);
    case WEFT_OP_GET:
    case WEFT_OP_SET: return local_form(w, inst);
    case WEFT_OP_OUTPUT: return output_form(w, inst);
    case WEFT_OP_START: return start_form(w);
    case WEFT_OP_PASS: return weft_glsl_native_form(w->job, inst, weft_glsl_operand(w, inst, 0));
    case WEFT_OP_NATIVE:
    case WEFT_OP_RECEIVE: return weft_glsl_native_form(w->job, inst, NULL);
    case WEFT_OP_REPORT: return report_form(w, inst->detail.index);
    default: return inst->operand_count == 1 || inst->operand_count == 2 ? arithmetic_form(w, inst) : NULL;
    }
}

/* Gathers float arithmetic and comparisons for anchor_to_target, in shader.c. */
static void anchor(weft_glsl *w, const weft_inst *inst) {
    if (inst->type == WEFT_F32 && (inst->op == WEFT_OP_ADD || inst->op == WEFT_OP_SUB ||
                                   inst->op == WEFT_OP_MUL || inst->op == WEFT_OP_DIV))
        WEFT_GLSL_LINE(w, "rounded |= floatBitsToUint(v%" PRIu32 ");", inst->id);
    if (weft_is(inst, WEFT_COMPARES) && inst->operands[0]->type == WEFT_F32) {
        WEFT_GLSL_LINE(w, "decisions |= uint(v%" PRIu32 ");", inst->id);
        w->has_decisions = true;
        weft_glsl_unknown_zero(w);
    }
}

void weft_glsl_write_inst(weft_glsl *w, const weft_inst *inst) {
    const char *form = form_of(w, inst);
    if (!form)
        weft_job_fail(w->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                      "A fault in Weft, please report it: `%s` on %s reached the GL backend",
                      weft_ops[inst->op].text,
                      weft_type_name(inst->operand_count ? inst->operands[0]->type : inst->type));
    if (inst->type == WEFT_VOID)
        WEFT_GLSL_LINE(w, "%s;", form);
    else
        WEFT_GLSL_LINE(w, "v%" PRIu32 " = %s;", inst->id, form);
    if (!w->can->needs_no_anchors)
        anchor(w, inst);
    weft_glsl_hide_zero(w, inst); /* This comes last, since an anchor does not reach back through a call. */
}
