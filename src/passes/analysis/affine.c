/* Takes sums, differences and constant multiples apart into their terms. */
#include "passes/analysis/affine.h"

enum { MAX_DEPTH = 6 };

static bool add_term(weft_affine *sum, const weft_inst *value, uint32_t factor) {
    uint32_t at = 0;
    while (at < sum->count && sum->values[at] != value)
        at++;
    if (at == WEFT_MAX_AFFINE_TERMS)
        return false;
    if (at == sum->count)
        sum->factors[sum->count++] = 0;
    sum->values[at] = value;
    sum->factors[at] += factor;
    if (sum->factors[at] == 0) {
        sum->values[at] = sum->values[--sum->count];
        sum->factors[at] = sum->factors[sum->count];
    }
    return true;
}

static bool add_multiple(weft_affine *sum, const weft_inst *value, uint32_t factor, int depth) {
    if (value->op == WEFT_OP_CONST) {
        sum->constant += factor * (uint32_t)value->detail.constant.integer;
        return true;
    }
    if (depth < MAX_DEPTH && (value->op == WEFT_OP_ADD || value->op == WEFT_OP_SUB))
        return add_multiple(sum, value->operands[0], factor, depth + 1) &&
               add_multiple(sum, value->operands[1], value->op == WEFT_OP_ADD ? factor : -factor, depth + 1);
    if (depth < MAX_DEPTH && value->op == WEFT_OP_MUL && value->operands[1]->op == WEFT_OP_CONST)
        return add_multiple(sum, value->operands[0],
                            factor * (uint32_t)value->operands[1]->detail.constant.integer, depth + 1);
    return add_term(sum, value, factor);
}

bool weft_as_affine(const weft_inst *value, weft_affine *terms) {
    *terms = (weft_affine){0};
    return add_multiple(terms, value, 1, 0);
}

bool weft_subtract_affine(const weft_inst *a, const weft_inst *b, weft_affine *difference) {
    return weft_as_affine(a, difference) && add_multiple(difference, b, UINT32_MAX, 0);
}
