/* Writes the float32 `Math` functions of src/math/ as functions of a shader. Each is built as scalar LIR, and
 * each of its instructions becomes one statement:
 *
 *   %7:f32 = mul %5, %6     becomes     float t7 = t5 * t6;
 *
 * These functions split numbers into parts whose order of addition matters, and rely on NaN and the
 * infinities. So their operands, constants and comparisons are protected as a kernel's are, in grouping.c and
 * zeros.c. A step of Horner's rule needs no protection. */
#include <math.h>
#include <string.h>

#include "backend/shader/zeros.h"
#include "lir/builder.h"
#include "math/float32.h"
#include "math/functions.h"

static weft_type ir_type(weft_lir_type type) {
    return type == WEFT_LIR_BOOL ? WEFT_BOOL : type == WEFT_LIR_I32 ? WEFT_I32 : WEFT_F32;
}

static const char *type_name(weft_lir_type type) {
    return weft_shader_type(ir_type(type));
}

static const char *name_of(weft_writer *w, const weft_lir_value *value) {
    if (value->op != WEFT_LIR_CONST)
        return WEFT_SHADER(w, "t%u", value->id);
    weft_scalar number = value->type == WEFT_LIR_F32 ? (weft_scalar){.f32 = (float)value->detail.real}
                                                     : (weft_scalar){.integer = value->detail.integer};
    return weft_shader_safe_constant(w, number, ir_type(value->type));
}

static bool is_sum(const weft_lir_value *value) {
    return value->op == WEFT_LIR_ADD || value->op == WEFT_LIR_SUB;
}

static bool is_product(const weft_lir_value *value) {
    return value->op == WEFT_LIR_MUL || value->op == WEFT_LIR_DIV;
}

static bool is_comparison(const weft_lir_value *value) {
    return value->op == WEFT_LIR_LT || value->op == WEFT_LIR_LE || value->op == WEFT_LIR_EQ ||
           value->op == WEFT_LIR_NE;
}

/* Returns whether the value may be of that kind, to a compiler that looks through signs and merges. */
static bool may_be(const weft_lir_value *value, bool (*is_kind)(const weft_lir_value *)) {
    if (value->op == WEFT_LIR_NEG || value->op == WEFT_LIR_ABS)
        return may_be(value->operands[0], is_kind);
    if (value->op == WEFT_LIR_SELECT)
        return may_be(value->operands[1], is_kind) || may_be(value->operands[2], is_kind);
    return value->op == WEFT_LIR_GET || is_kind(value);
}

static bool is_same_but_for_sign(const weft_lir_value *a, const weft_lir_value *b) {
    return a == b || (a->op == WEFT_LIR_CONST && b->op == WEFT_LIR_CONST &&
                      fabs(a->detail.real) == fabs(b->detail.real));
}

static bool has_factor(const weft_lir_value *value, const weft_lir_value *factor) {
    return is_product(value) && (is_same_but_for_sign(value->operands[0], factor) ||
                                 is_same_but_for_sign(value->operands[1], factor));
}

static bool may_be_regrouped(const weft_lir_value *user, int which) {
    const weft_lir_value *value = user->operands[which];
    const weft_lir_value *other = user->operands[user->operand_count - 1 - (uint32_t)which];
    if (user->op == WEFT_LIR_DIV && which == 1)
        return true;
    if (is_product(user))
        return may_be(value, is_product) || (other->op == WEFT_LIR_CONST && may_be(value, is_sum));
    if (is_sum(user))
        return may_be(value, is_sum) || has_factor(other, value) ||
               (which == 1 && is_product(value) &&
                (has_factor(other, value->operands[0]) || has_factor(other, value->operands[1])));
    if (is_comparison(user) || user->op == WEFT_LIR_NEG)
        return may_be(value, is_sum) || may_be(value, is_product);
    /* A compiler may recognise a test of the bits for NaN or infinity, and take it to be false. */
    return user->op == WEFT_LIR_BITCAST;
}

static const char *operand_of(weft_writer *w, const weft_lir_value *user, int which) {
    const char *name = name_of(w, user->operands[which]);
    bool is_exposed = !w->can->keeps_grouping && user->operands[which]->type == WEFT_LIR_F32;
    return is_exposed && may_be_regrouped(user, which) ? weft_shader_opaque(w, name) : name;
}

/* Returns a float that is NaN just when the value is, or NULL if it never is. Looking through `abs` lets
 * comparisons share a test. */
static const char *nan_witness(weft_writer *w, const weft_lir_value *value) {
    if (value->op == WEFT_LIR_ABS)
        return nan_witness(w, value->operands[0]);
    return value->type == WEFT_LIR_F32 && value->op != WEFT_LIR_CONST ? name_of(w, value) : NULL;
}

/* Returns the text for an op, in which 0, 1 and 2 stand for its operands; or NULL if `Math` has no use for
 * the op. */
static const char *pattern_of(weft_writer *w, const weft_lir_value *value) {
    bool is_boolean = value->type == WEFT_LIR_BOOL, is_float = value->type == WEFT_LIR_F32;
    switch (value->op) {
    case WEFT_LIR_ADD: return "0 + 1";
    case WEFT_LIR_SUB: return "0 - 1";
    case WEFT_LIR_MUL: return "0 * 1";
    case WEFT_LIR_DIV: return "0 / 1";
    case WEFT_LIR_NEG: return "-0";
    case WEFT_LIR_ABS: return "abs(0)";
    case WEFT_LIR_MIN: return is_float ? NULL : "min(0, 1)";
    case WEFT_LIR_MAX: return is_float ? NULL : "max(0, 1)";
    case WEFT_LIR_FLOOR: return "floor(0)";
    case WEFT_LIR_TRUNC: return "trunc(0)";
    case WEFT_LIR_LIBRARY: return value->detail.function == WEFT_OP_POW ? "pow(0, 1)" : NULL;
    case WEFT_LIR_AND: return is_boolean ? "weft_and(0, 1)" : "0 & 1";
    case WEFT_LIR_OR: return is_boolean ? "weft_or(0, 1)" : "0 | 1";
    case WEFT_LIR_XOR: return is_boolean ? "0 != 1" : "0 ^ 1";
    case WEFT_LIR_NOT: return is_boolean ? "!0" : "~0";
    case WEFT_LIR_SHL: return "int(uint(0) << uint(1))";
    case WEFT_LIR_SHR: return "0 >> uint(1)";
    case WEFT_LIR_USHR: return "int(uint(0) >> uint(1))";
    case WEFT_LIR_LT: return "0 < 1";
    case WEFT_LIR_LE: return "0 <= 1";
    case WEFT_LIR_EQ: return "0 == 1";
    case WEFT_LIR_NE: return "0 != 1";
    case WEFT_LIR_SELECT: return "select(2, 1, 0)";
    case WEFT_LIR_CONVERT: return is_float ? "float(0)" : "int(0)";
    case WEFT_LIR_BITCAST: return is_float ? "intBitsToFloat(0)" : "floatBitsToInt(0)";
    case WEFT_LIR_SQRT: return w->can->rounds_correctly ? "sqrt(0)" : NULL;
    default: return NULL;
    }
}

static const char *expression_of(weft_writer *w, const weft_lir_value *value) {
    const char *pattern = pattern_of(w, value);
    if (pattern) {
        weft_text text = {.job = w->job};
        for (; *pattern; pattern++)
            if (strchr("012", *pattern))
                weft_text_append(&text, "%s", operand_of(w, value, *pattern - '0'));
            else
                weft_text_append(&text, "%c", *pattern);
        if (!is_comparison(value))
            return text.bytes;
        return weft_shader_safe_comparison(w, text.bytes, value->op == WEFT_LIR_NE,
                                           nan_witness(w, value->operands[0]),
                                           nan_witness(w, value->operands[1]));
    }
    if (value->op == WEFT_LIR_GET)
        return WEFT_SHADER(w, "variable%u", value->detail.variable->index);
    if (value->op == WEFT_LIR_SQRT)
        return weft_shader_call(w, "weft_exact_sqrt_f32", name_of(w, value->operands[0]));
    if (value->op == WEFT_LIR_COPYSIGN)
        return weft_shader_call(
            w, "weft_copy_sign",
            WEFT_SHADER(w, "%s, %s", name_of(w, value->operands[0]), name_of(w, value->operands[1])));
    weft_job_fail(w->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                  "A fault in Weft, please report it: LIR op %d has no form in a shader", value->op);
}

static void write_region(weft_writer *w, weft_text *text, const weft_lir_region *region, int indent) {
    WEFT_LIR_EACH (value, region) {
        weft_text_append(text, "%*s", indent, "");
        if (value->op == WEFT_LIR_RETURN) {
            weft_text_append(text, "return %s;\n", name_of(w, value->operands[0]));
        } else if (value->op == WEFT_LIR_SET) {
            weft_text_append(text, "variable%u = %s;\n", value->detail.variable->index,
                             name_of(w, value->operands[0]));
        } else if (value->op == WEFT_LIR_IF) {
            weft_text_append(text, "if (%s) {\n", name_of(w, value->operands[0]));
            write_region(w, text, &value->detail.regions[0], indent + 4);
            weft_text_append(text, "%*s} else {\n", indent, "");
            write_region(w, text, &value->detail.regions[1], indent + 4);
            weft_text_append(text, "%*s}\n", indent, "");
        } else {
            weft_text_append(text, "%s t%u = %s;\n", type_name(value->type), value->id,
                             expression_of(w, value));
        }
    }
}

static const weft_lir_function *build_function(weft_job *job, const char *name, weft_op op, bool is_fast) {
    weft_lir_target target = {.library = WEFT_NO_MATH_LIBRARY, .may_regroup = true};
    weft_lir_function *fn = weft_lir_new_function(weft_lir_new_module(job, target), name, WEFT_LIR_PURE);
    for (int i = 0; i < weft_ops[op].operand_count; i++)
        weft_lir_new_argument(fn, WEFT_LIR_F32);
    weft_lir_value *const *arguments = fn->arguments.items;
    weft_lir_return(fn, is_fast ? weft_math_fast_pow(arguments[0], arguments[1])
                                : weft_math_function(op, arguments));
    weft_lir_finish(fn);
    return fn;
}

const char *weft_shader_math_function(weft_writer *w, weft_op op) {
    bool is_fast = op == WEFT_OP_POW && w->fn->interface->has_fast_math;
    const char *name = WEFT_SHADER(w, "weft_%s_f32", weft_ops[op].text);
    if (w->has_math_function[op])
        return name;
    w->has_math_function[op] = true;
    const weft_lir_function *fn = build_function(w->job, name, op, is_fast);
    weft_text text = {.job = w->job};
    weft_text_append(&text, "float %s(float t0%s) {\n", name, fn->arguments.count == 2 ? ", float t1" : "");
    for (uint32_t i = 0; i < fn->variables.count; i++)
        weft_text_append(&text, "    %s variable%u;\n", type_name(fn->variables.items[i]->type), i);
    write_region(w, &text, &fn->body, 4);
    /* What the function calls has been added to the library's text by now, so it comes first. */
    weft_text_append(&w->library.text, "%s}\n\n", text.bytes);
    return name;
}
