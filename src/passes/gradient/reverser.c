/* Sums the cotangents that each value is given. */
#include "passes/gradient/reverser.h"

static weft_inst *zero(weft_reverser *v) {
    return weft_build_constant(&v->r.build, v->type, 0);
}

static bool is_test_for_zero(const weft_inst *test, const weft_inst *number) {
    return test->op == WEFT_OP_NE && test->operands[0] == number && weft_is_constant(test->operands[1], 0);
}

weft_cotangent weft_unless_zero(weft_reverser *v, weft_inst *number) {
    return (weft_cotangent){number, .is_live = weft_build_with(&v->r.build, WEFT_OP_NE, number, 0)};
}

/* Reciprocals are shared, and are moved out of loops. */
weft_cotangent weft_divide_out(weft_reverser *v, weft_cotangent cotangent) {
    weft_builder *b = &v->r.build;
    if (!cotangent.divisor)
        return cotangent;
    weft_inst *reciprocal =
        weft_build_binary(b, WEFT_OP_DIV, weft_build_constant(b, v->type, 1), cotangent.divisor);
    return (weft_cotangent){weft_build_binary(b, WEFT_OP_MUL, cotangent.value, reciprocal),
                            .is_live = cotangent.is_live};
}

static bool is_finite_constant(const weft_inst *value) {
    return value->op == WEFT_OP_CONST && isfinite(weft_constant_number(value));
}

/* Returns whether a value is 0 wherever a test fails. */
static bool vanishes(const weft_inst *value, const weft_inst *test) {
    while (!is_test_for_zero(test, value) &&
           (value->op == WEFT_OP_NEG || (value->op == WEFT_OP_MUL && is_finite_constant(value->operands[1]))))
        value = value->operands[0];
    return is_test_for_zero(test, value);
}

/* Returns a test without the parts that fail only where the value is 0, or NULL if none is left. */
static weft_inst *needed_test(weft_builder *b, const weft_inst *value, weft_inst *test) {
    if (vanishes(value, test))
        return NULL;
    return test->op == WEFT_OP_AND ? weft_both(b, needed_test(b, value, test->operands[0]),
                                               needed_test(b, value, test->operands[1]))
                                   : test;
}

/* Where the test is of one factor of a product, only the other is masked, so that it can still be fused. */
static weft_inst *mask(weft_reverser *v, weft_inst *value, weft_inst *is_live) {
    weft_builder *b = &v->r.build;
    is_live = needed_test(b, value, is_live);
    if (!is_live)
        return value;
    if (value->op == WEFT_OP_NEG)
        return weft_build_unary(b, WEFT_OP_NEG, mask(v, value->operands[0], is_live));
    for (int i = 0; value->op == WEFT_OP_MUL && i < 2; i++)
        if (vanishes(value->operands[i], is_live))
            return weft_build_binary(b, WEFT_OP_MUL, value->operands[i],
                                     weft_build_select(b, is_live, value->operands[1 - i], zero(v)));
    return weft_build_select(b, is_live, value, zero(v));
}

weft_inst *weft_settle(weft_reverser *v, weft_cotangent cotangent) {
    weft_inst *value = weft_divide_out(v, cotangent).value;
    return !value ? zero(v) : cotangent.is_live ? mask(v, value, cotangent.is_live) : value;
}

static weft_cotangent add(weft_reverser *v, weft_cotangent left, weft_cotangent right) {
    weft_builder *b = &v->r.build;
    if (!left.value)
        return right;
    if (left.divisor != right.divisor || left.is_live != right.is_live) {
        left = weft_divide_out(v, left);
        right = weft_divide_out(v, right);
    }
    if (left.is_live == right.is_live)
        return (weft_cotangent){weft_add_on(b, v->d, left.value, right.value), left.is_live, left.divisor};
    weft_inst *first = weft_settle(v, left);
    weft_inst *sum = weft_add_on(b, v->d, first, weft_settle(v, right));
    return left.is_live && right.is_live ? weft_unless_zero(v, sum) : (weft_cotangent){.value = sum};
}

void weft_give(weft_reverser *v, const weft_inst *old, weft_cotangent cotangent) {
    weft_builder *b = &v->r.build;
    if (!cotangent.value || !v->activity.is_active[old->id])
        return;
    if (old->region == v->region) {
        v->direct[old->id] = add(v, v->direct[old->id], cotangent);
        return;
    }
    weft_local **held = &v->held[old->id];
    if (!*held) {
        *held = weft_new_variable(b, v->type);
        (*held)->scope = v->homes[old->region->depth];
    }
    weft_inst *so_far = weft_value_in(b, *held);
    weft_put_in(b, *held, weft_add_on(b, v->d, so_far, weft_settle(v, cotangent)));
}

weft_cotangent weft_take(weft_reverser *v, const weft_inst *old) {
    weft_local *held = v->held[old->id];
    return held ? add(v, v->direct[old->id], weft_unless_zero(v, weft_value_in(&v->r.build, held)))
                : weft_divide_out(v, v->direct[old->id]);
}

bool weft_accesses(const weft_reverser *v, const weft_inst *construct, weft_op op, const weft_local *local) {
    for (uint32_t id = construct->id, end = weft_end_of(construct); id < end; id++)
        if (v->activity.fn->insts.items[id]->op == op &&
            v->activity.fn->insts.items[id]->detail.local == local)
            return true;
    return false;
}

void weft_copy_elements(weft_builder *b, weft_local *to, weft_inst *to_start, weft_local *from,
                        weft_inst *from_start, uint32_t length) {
    weft_inst *index = NULL, *loop = weft_open_trips(b, weft_i32_of(b, length), &index);
    weft_inst *value =
        weft_build_get(b, from, weft_true(b), weft_build_binary(b, WEFT_OP_ADD, from_start, index));
    weft_build_set(b, to, weft_true(b), weft_build_binary(b, WEFT_OP_ADD, to_start, index), value);
    weft_close_trips(b, loop);
}
