/* Builds an update as a load and a store, as an atomic addition, or as a compare-and-swap loop. */
#include "math/updates.h"

#include "lir/builder.h"

weft_lir_value *weft_widen_elements(weft_lir_value *stored, weft_element element, weft_type type) {
    bool is_signed = weft_element_range(element).low < 0;
    return weft_lir_cast(is_signed ? WEFT_LIR_CONVERT : WEFT_LIR_UCONVERT, stored, weft_lower_type(type));
}

/* Converts an f64 as an array of integers does. */
static weft_lir_value *to_integer(const weft_array_info *array, weft_lir_value *number) {
    if (!(array->form & WEFT_ARRAY_CLAMPED))
        return weft_lower_to_int32(number);
    weft_lir_value *zero = weft_lir_like(number, 0), *most = weft_lir_like(number, UINT8_MAX);
    number = weft_lir_select(weft_lir_binary(WEFT_LIR_LT, zero, number), number, zero);
    number = weft_lir_select(weft_lir_binary(WEFT_LIR_LT, number, most), number, most);
    return weft_lir_convert(weft_lir_unary(WEFT_LIR_NEAREST, number), WEFT_LIR_I32);
}

/* Returns what an element that holds `before` is to hold. The work is done in the type of the value. */
static weft_lir_value *combine(const weft_array_info *array, const weft_inst *update, weft_lir_value *before,
                               weft_lir_value *value, weft_lir_value *expected) {
    static const weft_lir_op ops[] = {WEFT_LIR_ADD, WEFT_LIR_AND, WEFT_LIR_OR, WEFT_LIR_XOR};
    weft_update kind = update->detail.component;
    weft_type type = update->operands[2]->type;
    weft_lir_value *widened = weft_widen_elements(before, array->element, type);
    if (kind <= WEFT_UPDATE_XOR)
        value = weft_lir_binary(ops[kind], widened, value);
    if (kind == WEFT_UPDATE_COMPARE_EXCHANGE) {
        expected = weft_widen_elements(weft_lir_convert(expected, before->type), array->element, type);
        value = weft_lir_select(weft_lir_binary(WEFT_LIR_EQ, widened, expected), value, widened);
    }
    if (weft_is_float(type) && weft_element_is_integer(array->element))
        value = to_integer(array, value);
    return weft_lir_convert(value, before->type);
}

static weft_lir_value *bits_of(weft_lir_value *value, weft_lir_type bits) {
    return value->type == bits ? value : weft_lir_cast(WEFT_LIR_BITCAST, value, bits);
}

/* An update that would change nothing leaves before the swap. */
static weft_lir_value *update_by_swapping(const weft_array_info *array, const weft_inst *update,
                                          weft_lir_value *address, weft_lir_value *value,
                                          weft_lir_value *expected) {
    weft_lir_function *code = address->function;
    weft_lir_type element = weft_lower_element(array->element);
    weft_lir_type bits = element == WEFT_LIR_F64   ? WEFT_LIR_I64
                         : element == WEFT_LIR_F32 ? WEFT_LIR_I32
                                                   : element;
    const weft_lir_variable *latest = weft_lir_new_variable(code, bits);
    weft_lir_set(latest, weft_lir_load(bits, address, (weft_lir_access){.flags = WEFT_LIR_VOLATILE}));
    const weft_lir_value *done = weft_lir_begin_block(code), *loop = weft_lir_begin_loop(code);
    weft_lir_value *before = weft_lir_get(code, latest);
    weft_lir_value *after = bits_of(combine(array, update, bits_of(before, element), value, expected), bits);
    weft_lir_branch_if(done, weft_lir_binary(WEFT_LIR_EQ, after, before));
    weft_lir_value *found = weft_lir_build(code, WEFT_LIR_COMPARE_EXCHANGE, bits, 0, (weft_lir_detail){0},
                                           (weft_lir_value *[]){address, before, after}, 3);
    weft_lir_set(latest, found);
    weft_lir_branch_if(loop, weft_lir_binary(WEFT_LIR_NE, found, before));
    weft_lir_end(loop);
    weft_lir_end(done);
    return bits_of(weft_lir_get(code, latest), element);
}

weft_lir_value *weft_lower_element_update(const weft_func *fn, const weft_inst *update,
                                          weft_lir_value *address, weft_lir_value *value,
                                          weft_lir_value *expected, bool is_atomic) {
    const weft_array_info *array = &fn->interface->arrays[update->detail.index];
    weft_lir_type element = weft_lower_element(array->element);
    if (!is_atomic) {
        weft_lir_value *before = weft_lir_load(element, address, (weft_lir_access){0});
        weft_lir_store(address, combine(array, update, before, value, expected), (weft_lir_access){0});
        return before;
    }
    if (update->detail.component != WEFT_UPDATE_ADD || value->type != element)
        return update_by_swapping(array, update, address, value, expected);
    return weft_lir_build(address->function, WEFT_LIR_ATOMIC_ADD, element, 0, (weft_lir_detail){0},
                          (weft_lir_value *[]){address, value}, 2);
}
