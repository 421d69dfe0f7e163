/* Gives the JavaScript template of each IR op, such as `Math.fround($0 + $1)` for a float32 addition. */
#include "backend/js/expressions.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/js/literals.h"
#include "base/text.h"

static const char *rounded(weft_job *job, weft_type type, const char *text) {
    return type == WEFT_F32 ? weft_job_format(job, "Math.fround(%s)", text) : text;
}

/* Wraps an expression whose value is exact or a float64, so that it has the instruction's type. */
static const char *fitted(weft_job *job, const weft_inst *inst, const char *text) {
    if (inst->type != WEFT_I32)
        return rounded(job, inst->type, text);
    return weft_job_format(job, strchr(text, ' ') ? "(%s) | 0" : "%s | 0", text);
}

static const char *math_call(weft_job *job, const weft_inst *inst) {
    return weft_job_format(job, "Math.%s(%s)", weft_ops[inst->op].text,
                           inst->operand_count == 1 ? "$0" : "$0, $1");
}

static const char *constant_template(weft_job *job, const weft_inst *inst) {
    if (inst->type == WEFT_BOOL)
        return inst->detail.constant.integer ? "true" : "false";
    return weft_script_number_literal(job, weft_constant_number(inst));
}

/* Constant folding of `x + c + d` can make a constant that no JavaScript number holds, though the sum fits.
 * Such a constant is added in two halves. */
static const char *sum_template(weft_job *job, const weft_inst *inst) {
    const weft_inst *right = inst->operands[1];
    if (right->op != WEFT_OP_CONST || inst->type != WEFT_I64 ||
        fabs(weft_constant_number(right)) < WEFT_EXACT_IN_F64)
        return fitted(job, inst, "$0 + $1");
    int64_t whole = right->detail.constant.integer;
    return weft_job_format(job, "$0 + %" PRId64 " + %" PRId64, whole / 2, whole - whole / 2);
}

static const char *division_template(weft_job *job, const weft_inst *inst, char sign) {
    const weft_inst *divisor = inst->operands[1];
    bool is_safe =
        weft_is_float(inst->type) || (divisor->op == WEFT_OP_CONST && weft_constant_number(divisor) >= 1);
    return fitted(job, inst, weft_job_format(job, "$0 %c %s", sign, is_safe ? "$1" : "Math.max($1, 1)"));
}

/* JavaScript's bit operators see only the low 32 bits, so an operation on a wider i64 is done in two
 * halves. */
static const char *bitwise_template(weft_job *job, const weft_inst *inst, const char *on_booleans,
                                    char sign) {
    if (inst->type == WEFT_BOOL)
        return on_booleans;
    const weft_inst *right = inst->operands[1];
    int64_t mask =
        inst->op == WEFT_OP_AND && right->op == WEFT_OP_CONST ? right->detail.constant.integer : -1;
    if (inst->type == WEFT_I32 || (mask >= 0 && mask <= INT32_MAX))
        return weft_job_format(job, "$0 %c $1", sign);
    if (mask == UINT32_MAX)
        return "$0 >>> 0";
    return weft_job_format(
        job, "(Math.floor($0 / 2 ** 32) %c Math.floor($1 / 2 ** 32)) * 2 ** 32 + (($0 %c $1) >>> 0)", sign,
        sign);
}

static const char *inside_template(weft_type type) {
    if (type == WEFT_I32)
        return "($0 >>> 0) < $1";
    return type == WEFT_I64 ? "$0 >= 0 && $0 < $1" : "$0 > -1 && Math.trunc($0) < $1";
}

static const char *conversion_template(weft_job *job, weft_type from, weft_type to) {
    if (from == WEFT_BOOL)
        return "$0 ? 1 : 0";
    if (to == WEFT_I32)
        return "$0 | 0";
    if (to == WEFT_I64)
        return weft_is_float(from) ? "Math.trunc($0)" : "$0";
    return rounded(job, to, from == WEFT_I64 ? "$0 + 0" : "$0"); /* adding 0 turns an i64's -0 into 0 */
}

const char *weft_script_extent(weft_job *job, const weft_func *fn, uint32_t index) {
    weft_range range = fn->interface->params[index].range;
    return weft_range_is_single(range) ? weft_script_number_literal(job, range.low)
                                       : weft_job_format(job, "param%" PRIu32, index);
}

static void add_term(weft_text *sum, const char *index, const char *stride) {
    if (strcmp(stride, "0") == 0)
        return;
    weft_text_append(sum, "%s%s", sum->length ? " + " : "", index);
    if (strcmp(stride, "1") != 0)
        weft_text_append(sum, " * %s", stride);
}

static const char *finish_offset(weft_text *sum, uint32_t component) {
    if (component || !sum->length)
        weft_text_append(sum, "%s%" PRIu32, sum->length ? " + " : "", component);
    return sum->bytes;
}

static const char *guarded_read(weft_job *job, const weft_inst *inst, const char *read) {
    if (weft_is_constant(inst->operands[0], 1))
        return read;
    return weft_job_format(job, "$0 ? %s : %s", read, inst->type == WEFT_BOOL ? "false" : "0");
}

static const char *load_template(weft_job *job, const weft_func *fn, const weft_inst *inst) {
    const weft_array_info *array = &fn->interface->arrays[inst->detail.index];
    weft_text offset = {.job = job};
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;)
        if (!weft_is_constant(inst->operands[1 + axis], 0))
            add_term(
                &offset, weft_job_format(job, "$%" PRIu32, 1 + axis),
                axis ? weft_script_extent(job, fn, array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1)
                     : weft_script_number_literal(job, array->components));
    const char *read = weft_job_format(job, "array%" PRIu32 "[%s]", inst->detail.index,
                                       finish_offset(&offset, inst->detail.component));
    bool may_not_fit =
        array->element != WEFT_FLOAT32 && (inst->type != WEFT_I32 || array->element == WEFT_UINT32);
    return guarded_read(job, inst, may_not_fit ? fitted(job, inst, read) : read);
}

static const char *local_template(weft_job *job, const weft_inst *inst) {
    const char *element = weft_job_format(job, "local%" PRIu32 "[$1]", inst->detail.local->index);
    if (inst->op == WEFT_OP_SET)
        return weft_job_format(job, "%s%s = $2", weft_is_constant(inst->operands[0], 1) ? "" : "if ($0) ",
                               element);
    return guarded_read(job, inst,
                        inst->type == WEFT_BOOL ? weft_job_format(job, "%s !== 0", element) : element);
}

static const char *output_template(weft_job *job, const weft_func *fn, const weft_inst *inst) {
    weft_text offset = {.job = job};
    add_term(&offset, "cell",
             weft_script_number_literal(job, fn->interface->result_components[inst->detail.index]));
    return weft_job_format(job, "result%" PRIu32 "[%s] = $0", inst->detail.index,
                           finish_offset(&offset, inst->detail.component));
}

static const char *scatter_template(weft_fold fold) {
    return fold == WEFT_FOLD_SUM   ? "if ($0) result0[$1] += $2"
           : fold == WEFT_FOLD_MIN ? "if ($0) result0[$1] = Math.min(result0[$1], $2)"
                                   : "if ($0) result0[$1] = Math.max(result0[$1], $2)";
}

static const char *param_template(weft_job *job, const weft_inst *inst) {
    return fitted(job, inst, weft_job_format(job, "params[%" PRIu32 "]", inst->detail.index));
}

const char *weft_script_template(weft_job *job, const weft_func *fn, const weft_inst *inst) {
    weft_type from = inst->operand_count ? inst->operands[0]->type : WEFT_VOID;
    switch (inst->op) {
    case WEFT_OP_CONST: return constant_template(job, inst);
    case WEFT_OP_PARAM: return param_template(job, inst);
    case WEFT_OP_THREAD: return weft_job_format(job, "%c", "xyz"[inst->detail.index]);
    case WEFT_OP_ADD: return sum_template(job, inst);
    case WEFT_OP_SUB: return fitted(job, inst, "$0 - $1");
    case WEFT_OP_MUL: return inst->type == WEFT_I32 ? "Math.imul($0, $1)" : fitted(job, inst, "$0 * $1");
    case WEFT_OP_DIV: return division_template(job, inst, '/');
    case WEFT_OP_REM: return division_template(job, inst, '%');
    case WEFT_OP_NEG: return inst->type == WEFT_I32 ? "(0 - $0) | 0" : "-$0";
    case WEFT_OP_ABS: return inst->type == WEFT_I32 ? "Math.abs($0) | 0" : "Math.abs($0)";
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND:
    case WEFT_OP_FROUND: return math_call(job, inst);
    case WEFT_OP_SQRT:
    WEFT_LIBRARY_CASES:
        return rounded(job, inst->type, math_call(job, inst));
    case WEFT_OP_AND: return bitwise_template(job, inst, "$0 && $1", '&');
    case WEFT_OP_OR: return bitwise_template(job, inst, "$0 || $1", '|');
    case WEFT_OP_XOR: return bitwise_template(job, inst, "$0 !== $1", '^');
    case WEFT_OP_NOT: return "!$0";
    case WEFT_OP_SHL: return "$0 << $1";
    case WEFT_OP_SHR: return "$0 >> $1";
    case WEFT_OP_USHR: return "($0 >>> $1) | 0";
    case WEFT_OP_CLZ: return "Math.clz32($0)";
    case WEFT_OP_LT: return "$0 < $1";
    case WEFT_OP_LE: return "$0 <= $1";
    case WEFT_OP_EQ: return "$0 === $1";
    case WEFT_OP_NE: return "$0 !== $1";
    case WEFT_OP_INSIDE: return inside_template(from);
    case WEFT_OP_TRUTHY: return "!!$0";
    case WEFT_OP_SELECT: return "$0 ? $1 : $2";
    case WEFT_OP_CONVERT: return conversion_template(job, from, inst->type);
    case WEFT_OP_UNSIGNED: return rounded(job, inst->type, "$0 >>> 0");
    case WEFT_OP_TO_INT32: return "$0 | 0";
    case WEFT_OP_TO_INDEX: return "Math.abs($0) < 2147483648 ? $0 | 0 : -2147483648";
    case WEFT_OP_LOAD: return load_template(job, fn, inst);
    case WEFT_OP_GET:
    case WEFT_OP_SET: return local_template(job, inst);
    case WEFT_OP_OUTPUT: return output_template(job, fn, inst);
    case WEFT_OP_SCATTER: return scatter_template(fn->interface->collective.fold);
    case WEFT_OP_REPORT: return weft_job_format(job, "return %" PRIu32, inst->detail.index + 1);
    case WEFT_OP_BLOCK:
    case WEFT_OP_IF:
    case WEFT_OP_LOOP:
    case WEFT_OP_EXIT:
    case WEFT_OP_REPEAT:
    case WEFT_OP_RESULT:
    case WEFT_OP_CARRIED: return NULL;
    case WEFT_OP_FMA:
    case WEFT_OP_START:
    case WEFT_OP_PASS:
    case WEFT_OP_NATIVE:
    case WEFT_OP_RECEIVE:
    case WEFT_OP_SAVE:
    case WEFT_OP_RELOAD:
    case WEFT_OP_ANY:
    case WEFT_OP_FIRST:
    case WEFT_OP_TOP:
    case WEFT_OP_ROW:
    case WEFT_OP_GREATEST:
    case WEFT_OP_ELECT:
    case WEFT_OP_LANE:
    case WEFT_OP_IDENTICAL:
    case WEFT_OP_ELEMENT:
    case WEFT_OP_FETCH:
    case WEFT_OP_STORE:
    case WEFT_OP_UPDATE:
    case WEFT_OP_PRINT:
    case WEFT_OP_EXPECT:
    case WEFT_OP_COUNTED: break;
    }
    weft_job_fail(job, WEFT_ERROR_INTERNAL, (weft_span){0},
                  "A fault in Weft, please report it: `%s` reached the JavaScript backend",
                  weft_ops[inst->op].text);
}
