/* Checks the types of each LIR instruction, that its operands are visible, and that its branch stays in
 * scope. */
#include "lir/verify.h"

typedef struct verifier {
    const weft_lir_function *fn;
    bool *is_visible; /* By id: a value has been defined in an open region, or a construct is open. */
} verifier;

static void require(const weft_lir_value *value, bool holds, const char *fault) {
    if (!holds)
        weft_job_fail(value->function->module->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                      "A fault in Weft, please report it: in the LIR of %s, %%%u (%s) %s",
                      value->function->name, value->id, weft_lir_op_names[value->op], fault);
}

static weft_lir_type mask_for(weft_lir_type type) {
    return weft_lir_vector(WEFT_LIR_BOOL, weft_lir_lanes(type));
}

static bool has_right_count(const weft_lir_value *value) {
    int count = (int)value->operand_count, due = weft_lir_ops[value->op].operand_count;
    return due == WEFT_LIR_VARIADIC || count == due ||
           (weft_lir_has(value, WEFT_LIR_MAY_MASK) && count == due + 1);
}

/* Checks the rules that follow from an op's properties. */
static bool has_general_types(const weft_lir_value *value) {
    for (uint32_t i = 0; i < value->operand_count; i++) {
        weft_lir_type type = value->operands[i]->type;
        if (type == WEFT_LIR_VOID || (weft_lir_has(value, WEFT_LIR_KEEPS_TYPE) && type != value->type) ||
            (weft_lir_has(value, WEFT_LIR_COMPARES) &&
             (type != value->operands[0]->type || value->type != mask_for(type))) ||
            (weft_lir_has(value, WEFT_LIR_NEEDS_FLOATS) && !weft_lir_is_float(type)) ||
            (weft_lir_has(value, WEFT_LIR_NEEDS_INTEGERS) && !weft_lir_is_integer(type)))
            return false;
    }
    return true;
}

static bool is_valid_access(const weft_lir_value *access, weft_lir_type moved) {
    const weft_lir_value *mask = weft_lir_mask_of(access);
    bool has_indices = access->op == WEFT_LIR_GATHER || access->op == WEFT_LIR_SCATTER;
    return access->operands[0]->type == WEFT_LIR_PTR && weft_lir_element(moved) != WEFT_LIR_BOOL &&
           (!mask || mask->type == mask_for(moved)) &&
           (!has_indices ||
            access->operands[1]->type == weft_lir_vector(WEFT_LIR_I32, weft_lir_lanes(moved)));
}

static bool is_valid_shuffle(const weft_lir_value *shuffle) {
    weft_lir_type from = shuffle->operands[0]->type;
    for (uint32_t i = 0; i < weft_lir_lanes(shuffle->type); i++)
        if (shuffle->detail.lanes[i] >= 2 * weft_lir_lanes(from))
            return false;
    return from == shuffle->operands[1]->type && weft_lir_element(from) == weft_lir_element(shuffle->type);
}

static bool is_valid_call(const weft_lir_value *call) {
    const weft_lir_function *callee = call->detail.callee;
    bool is_valid = call->operand_count == callee->arguments.count && call->type == callee->result;
    for (uint32_t i = 0; is_valid && i < call->operand_count; i++)
        is_valid = call->operands[i]->type == callee->arguments.items[i]->type;
    return is_valid;
}

static weft_lir_type operand_type(const weft_lir_value *value, uint32_t which) {
    return which < value->operand_count ? value->operands[which]->type : WEFT_LIR_VOID;
}

/* Checks the rules that only one op, or a few, have. */
static bool has_particular_types(const weft_lir_value *value) {
    weft_lir_type type = value->type, index = weft_lir_target_of(value)->index;
    weft_lir_type a = operand_type(value, 0), b = operand_type(value, 1), c = operand_type(value, 2);
    switch (value->op) {
    case WEFT_LIR_SELECT: return (a == WEFT_LIR_BOOL || a == mask_for(type)) && b == type && c == type;
    case WEFT_LIR_CONVERT:
    case WEFT_LIR_UCONVERT: return weft_lir_lanes(a) == weft_lir_lanes(type);
    case WEFT_LIR_BITCAST:
        return a == WEFT_LIR_PTR ? type == index : weft_lir_bytes(a) == weft_lir_bytes(type);
    case WEFT_LIR_SPLAT: return a == weft_lir_element(type);
    case WEFT_LIR_EXTRACT: return type == weft_lir_element(a) && value->detail.index < weft_lir_lanes(a);
    case WEFT_LIR_INSERT:
        return type == a && value->operands[1]->type == weft_lir_element(a) &&
               value->detail.index < weft_lir_lanes(a);
    case WEFT_LIR_SHUFFLE: return is_valid_shuffle(value);
    case WEFT_LIR_ANY:
    case WEFT_LIR_ALL: return weft_lir_element(a) == WEFT_LIR_BOOL;
    case WEFT_LIR_OFFSET: return a == WEFT_LIR_PTR && b == index;
    case WEFT_LIR_LOAD:
    case WEFT_LIR_GATHER: return is_valid_access(value, type);
    case WEFT_LIR_STORE: return is_valid_access(value, b);
    case WEFT_LIR_SCATTER: return is_valid_access(value, c);
    case WEFT_LIR_CLEAR:
    case WEFT_LIR_ATOMIC_ADD: return a == WEFT_LIR_PTR && b == type;
    case WEFT_LIR_COMPARE_EXCHANGE: return a == WEFT_LIR_PTR && b == type && c == type;
    case WEFT_LIR_GET: return type == value->detail.variable->type;
    case WEFT_LIR_SET: return a == value->detail.variable->type;
    case WEFT_LIR_CALL: return is_valid_call(value);
    case WEFT_LIR_IF:
    case WEFT_LIR_BRANCH_IF: return a == WEFT_LIR_BOOL;
    case WEFT_LIR_RETURN: return a == value->function->result;
    default: return true;
    }
}

static void verify_instruction(const verifier *v, const weft_lir_value *value) {
    require(value, has_right_count(value), "has the wrong number of operands");
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const weft_lir_value *operand = value->operands[i];
        require(value, operand->function == v->fn && (!operand->region || v->is_visible[operand->id]),
                "uses a value that is not visible");
    }
    require(value, has_general_types(value) && has_particular_types(value), "has the wrong types");
    if (value->op == WEFT_LIR_BRANCH || value->op == WEFT_LIR_BRANCH_IF)
        require(value, v->is_visible[value->detail.target->id], "names a construct that is not around it");
}

static void verify_region(const verifier *v, const weft_lir_region *region) {
    WEFT_LIR_EACH (value, region) {
        verify_instruction(v, value);
        v->is_visible[value->id] = true;
        for (uint32_t i = 0; i < weft_lir_region_count(value); i++)
            verify_region(v, &value->detail.regions[i]);
        v->is_visible[value->id] = !weft_lir_has(value, WEFT_LIR_IS_CONSTRUCT);
    }
    if (region->owner)
        WEFT_LIR_EACH (value, region)
            v->is_visible[value->id] = false;
}

void weft_lir_verify(const weft_lir_module *module) {
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const weft_lir_function *fn = module->functions.items[i];
        verifier v = {fn, WEFT_NEW_ARRAY(module->job, bool, fn->values.count)};
        verify_region(&v, &fn->prologue);
        verify_region(&v, &fn->body);
    }
}
