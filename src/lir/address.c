/* Builds addresses. For a target with no optimiser, it regroups each so that most of its sum can leave the
 * loops:
 *
 *   base + ((y + 1) * 1024 + i) * 4     becomes     (base + y * 4096) + i * 4 + 4096
 *
 * The first part is then computed before the loop over i, and is shared by the neighbouring rows. The
 * constant costs nothing, since a load can add it. Addresses wrap, so any grouping gives the same one. */
#include "lir/builder.h"

enum { MAX_TERMS = 12, MAX_DEPTH = 6 };

typedef struct term {
    weft_lir_value *value;
    uint64_t factor;
} term;

/* A constant plus terms, which are in the order of the loops that they vary in, from the outermost. */
typedef struct linear_sum {
    uint64_t constant;
    uint32_t count;
    term terms[MAX_TERMS];
    bool has_overflowed;
} linear_sum;

static weft_lir_value *build_offset(weft_lir_value *base, weft_lir_value *index, uint32_t scale,
                                    unsigned flags) {
    weft_lir_detail detail = {0};
    detail.scale = scale;
    return weft_lir_build(base->function, WEFT_LIR_OFFSET, WEFT_LIR_PTR, flags, detail,
                          (weft_lir_value *[]){base, index}, 2);
}

static bool comes_after(const weft_lir_value *a, const weft_lir_value *b) {
    return weft_lir_loop_depth(a) != weft_lir_loop_depth(b) ? weft_lir_loop_depth(a) > weft_lir_loop_depth(b)
                                                            : a->id > b->id;
}

static void add_term(linear_sum *sum, term added) {
    for (uint32_t i = 0; i < sum->count; i++) {
        if (sum->terms[i].value == added.value) {
            sum->terms[i].factor += added.factor;
            return;
        }
    }
    if (sum->count == MAX_TERMS) {
        sum->has_overflowed = true;
        return;
    }
    uint32_t at = sum->count++;
    for (; at > 0 && comes_after(sum->terms[at - 1].value, added.value); at--)
        sum->terms[at] = sum->terms[at - 1];
    sum->terms[at] = added;
}

static void add_multiple(linear_sum *sum, weft_lir_value *value, uint64_t factor, int depth) {
    weft_lir_op op = value->op;
    bool may_split = depth < MAX_DEPTH && value->operand_count == 2;
    if (op == WEFT_LIR_CONST) {
        sum->constant += factor * (uint64_t)value->detail.integer;
    } else if (may_split && (op == WEFT_LIR_ADD || op == WEFT_LIR_SUB)) {
        add_multiple(sum, value->operands[0], factor, depth + 1);
        add_multiple(sum, value->operands[1], op == WEFT_LIR_ADD ? factor : -factor, depth + 1);
    } else if (may_split && (op == WEFT_LIR_MUL || op == WEFT_LIR_SHL) &&
               value->operands[1]->op == WEFT_LIR_CONST) {
        uint64_t by = (uint64_t)value->operands[1]->detail.integer;
        add_multiple(sum, value->operands[0], op == WEFT_LIR_MUL ? factor * by : factor << by, depth + 1);
    } else {
        add_term(sum, (term){value, factor});
    }
}

weft_lir_value *weft_lir_offset(weft_lir_value *base, weft_lir_value *index, uint32_t scale, unsigned flags) {
    const weft_lir_target *target = weft_lir_target_of(base);
    index = weft_lir_convert(index, target->index);
    if (!target->lacks_optimizer)
        return build_offset(base, index, scale, flags);
    linear_sum sum = {0};
    weft_lir_value *address = base;
    add_multiple(&sum, index, scale, 0);
    for (; address->op == WEFT_LIR_OFFSET; address = address->operands[0])
        add_multiple(&sum, address->operands[1], address->detail.scale, 0);
    if (sum.has_overflowed)
        return build_offset(base, index, scale, 0);
    for (const term *t = sum.terms; t < sum.terms + sum.count; t++)
        address = build_offset(
            address,
            weft_lir_mul(t->value, weft_lir_integer(base->function, index->type, (int64_t)t->factor)), 1, 0);
    return build_offset(address, weft_lir_integer(base->function, index->type, (int64_t)sum.constant), 1, 0);
}

weft_lir_value *weft_lir_advance(weft_lir_value *base, int64_t bytes) {
    return weft_lir_offset(base, weft_lir_integer(base->function, WEFT_LIR_I64, bytes), 1, 0);
}
