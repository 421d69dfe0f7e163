/* Lowers calls of the functions of `Math`. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "lower/lowerer.h"

typedef struct math_function {
    const char *name;
    weft_op op;
    int operand_count; /* the number of arguments, or WEFT_ANY_COUNT if `op` combines all of them */
    /* its expansion, if it is not just `op` */
    weft_inst *(*build)(weft_lowerer *l, weft_inst *const *operands);
} math_function;

static weft_inst *build_sign(weft_lowerer *l, weft_inst *const *operands) {
    weft_builder *b = &l->build;
    weft_inst *x = operands[0];
    /* This is x where that is a zero or NaN, and has no gradient. */
    weft_inst *as_it_is = weft_build_with(b, WEFT_OP_MUL, x, 0);
    weft_inst *if_not_above =
        weft_build_select(b, weft_build_with(b, WEFT_OP_LT, x, 0), weft_f64(l, -1), as_it_is);
    return weft_build_select(b, weft_build_binary(b, WEFT_OP_LT, weft_f64(l, 0), x), weft_f64(l, 1),
                             if_not_above);
}

static weft_inst *build_clz32(weft_lowerer *l, weft_inst *const *operands) {
    return weft_build_convert(&l->build, WEFT_F64,
                              weft_build_unary(&l->build, WEFT_OP_CLZ, weft_to_int32(l, operands[0])));
}

static weft_inst *build_imul(weft_lowerer *l, weft_inst *const *operands) {
    weft_inst *left = weft_to_int32(l, operands[0]);
    weft_inst *product = weft_build_binary(&l->build, WEFT_OP_MUL, left, weft_to_int32(l, operands[1]));
    return weft_build_convert(&l->build, WEFT_F64, product);
}

static weft_inst *xor_shift(weft_builder *b, weft_inst *bits, int shift) {
    return weft_build_binary(b, WEFT_OP_XOR, bits, weft_build_with(b, WEFT_OP_USHR, bits, shift));
}

/* Builds a bijection in which each bit of the input flips each of the output half the time. The multipliers
 * are those of MurmurHash3's finaliser. */
static weft_inst *scramble(weft_builder *b, weft_inst *bits) {
    bits = weft_build_with(b, WEFT_OP_MUL, xor_shift(b, bits, 16), 0x85ebca6b);
    bits = weft_build_with(b, WEFT_OP_MUL, xor_shift(b, bits, 13), 0xc2b2ae35);
    return xor_shift(b, bits, 16);
}

static weft_inst *flat_cell_index(weft_lowerer *l) {
    weft_builder *b = &l->build;
    weft_inst *cell = weft_i32(l, 0);
    for (uint32_t axis = (uint32_t)l->request->grid_rank; axis-- > 0;) {
        weft_inst *size = weft_to_int32(l, weft_param_value(l, l->request->grid_param + axis));
        weft_inst *outer = weft_build_binary(b, WEFT_OP_MUL, cell, size);
        cell = weft_build_binary(b, WEFT_OP_ADD, outer, weft_build_leaf(b, WEFT_OP_THREAD, WEFT_I32, axis));
    }
    return cell;
}

static weft_inst *keyed(weft_lowerer *l, weft_inst *counter, uint32_t half) {
    weft_inst *key = weft_build_leaf(&l->build, WEFT_OP_PARAM, WEFT_I32, WEFT_PARAM_RANDOM_KEY + half);
    return scramble(&l->build, weft_build_binary(&l->build, WEFT_OP_ADD, counter, key));
}

/* Builds `Math.random()` as a hash of the call's key, the cell and the number of draws so far. It has 24
 * bits, which are exact in either precision, so the stream is the same on every device. */
static weft_inst *build_random(weft_lowerer *l, weft_inst *const *operands) {
    (void)operands;
    weft_builder *b = &l->build;
    weft_inst *draw = weft_get_scalar(l, l->draw_count);
    weft_set_scalar(l, l->draw_count, weft_build_with(b, WEFT_OP_ADD, draw, 1));
    weft_inst *of_cell = keyed(l, flat_cell_index(l), 0);
    weft_inst *bits = scramble(b, weft_build_binary(b, WEFT_OP_XOR, of_cell, keyed(l, draw, 1)));
    return weft_build_with(
        b, WEFT_OP_MUL, weft_build_convert(b, WEFT_F64, weft_build_with(b, WEFT_OP_USHR, bits, 8)), 0x1p-24);
}

#define AS_FUNCTION(id, name, operands) {#name, WEFT_OP_##id, operands, NULL},

/* The first entry for a name is the one used, so `hypot` here overrides that of WEFT_LIBRARY_OPS. */
static const math_function functions[] = {{"abs", WEFT_OP_ABS, 1, NULL},
                                          {"sqrt", WEFT_OP_SQRT, 1, NULL},
                                          {"floor", WEFT_OP_FLOOR, 1, NULL},
                                          {"ceil", WEFT_OP_CEIL, 1, NULL},
                                          {"trunc", WEFT_OP_TRUNC, 1, NULL},
                                          {"round", WEFT_OP_ROUND, 1, NULL},
                                          {"fround", WEFT_OP_FROUND, 1, NULL},
                                          {"min", WEFT_OP_MIN, WEFT_ANY_COUNT, NULL},
                                          {"max", WEFT_OP_MAX, WEFT_ANY_COUNT, NULL},
                                          {"hypot", WEFT_OP_HYPOT, WEFT_ANY_COUNT, NULL},
                                          {"sign", .operand_count = 1, build_sign},
                                          {"clz32", .operand_count = 1, build_clz32},
                                          {"imul", .operand_count = 2, build_imul},
                                          {"random", .operand_count = 0, build_random},
                                          WEFT_LIBRARY_OPS(AS_FUNCTION)};

static const math_function *find_function(const char *name) {
    for (size_t i = 0; i < WEFT_COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    return NULL;
}

bool weft_is_math_function(const char *name) {
    return find_function(name);
}

static weft_inst *combine_arguments(weft_lowerer *l, weft_op op, const weft_js_values *arguments,
                                    weft_span span) {
    if (arguments->count == 0)
        return weft_f64(l, op == WEFT_OP_MIN ? INFINITY : op == WEFT_OP_MAX ? -INFINITY : 0);
    weft_inst *result = weft_to_number(l, arguments->items[0], span);
    if (op == WEFT_OP_HYPOT && arguments->count == 1)
        return weft_build_unary(&l->build, WEFT_OP_ABS, result);
    for (uint32_t i = 1; i < arguments->count; i++)
        result = weft_build_binary(&l->build, op, result, weft_to_number(l, arguments->items[i], span));
    return result;
}

weft_inst *weft_call_math(weft_lowerer *l, const char *name, const weft_js_values *arguments,
                          weft_span span) {
    const math_function *function = find_function(name);
    if (function->operand_count == WEFT_ANY_COUNT)
        return combine_arguments(l, function->op, arguments, span);
    if (arguments->count < (uint32_t)function->operand_count)
        WEFT_REFUSE(l->job, span, "`Math.%s` takes %d argument%s, but was given %u", name,
                    function->operand_count, function->operand_count == 1 ? "" : "s", arguments->count);
    weft_inst *operands[4] = {0};
    for (int i = 0; i < function->operand_count; i++)
        operands[i] = weft_to_number(l, arguments->items[i], span);
    return function->build ? function->build(l, operands)
                           : weft_build(&l->build, function->op, WEFT_F64, (weft_detail){0}, operands);
}
