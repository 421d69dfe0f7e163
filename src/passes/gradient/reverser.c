/* Sums the cotangents that each value is given. */
#include "passes/gradient/reverser.h"

static weft_inst *zero(weft_reverser *v) {
    return weft_build_constant(&v->r.build, v->type, 0);
}

static bool is_test_for_zero(const weft_inst *test, const weft_inst *number) {
    return test->op == WEFT_OP_NE && test->operands[0] == number && weft_is_constant(test->operands[1], 0);
}

weft_cotangent weft_unless_zero(weft_reverser *v, weft_inst *number) {
    return (weft_cotangent){number, weft_build_with(&v->r.build, WEFT_OP_NE, number, 0)};
}

/* Where the test is of one factor of a product, only the other is masked, so that it can still be fused. */
weft_inst *weft_settle(weft_reverser *v, weft_cotangent cotangent) {
    weft_builder *b = &v->r.build;
    weft_inst *value = cotangent.value, *is_live = cotangent.is_live;
    if (!value || !is_live || is_test_for_zero(is_live, value))
        return value ? value : zero(v);
    if (value->op == WEFT_OP_NEG)
        return weft_build_unary(b, WEFT_OP_NEG,
                                weft_settle(v, (weft_cotangent){value->operands[0], is_live}));
    for (int i = 0; value->op == WEFT_OP_MUL && i < 2; i++) {
        weft_inst *other = value->operands[1 - i];
        if (!is_test_for_zero(is_live, value->operands[i]))
            continue;
        bool is_finite = other->op == WEFT_OP_CONST && isfinite(weft_constant_number(other));
        return is_finite ? value
                         : weft_build_binary(b, WEFT_OP_MUL, value->operands[i],
                                             weft_build_select(b, is_live, other, zero(v)));
    }
    return weft_build_select(b, is_live, value, zero(v));
}

static weft_cotangent add(weft_reverser *v, weft_cotangent left, weft_cotangent right) {
    weft_builder *b = &v->r.build;
    if (!left.value)
        return right;
    if (left.is_live == right.is_live)
        return (weft_cotangent){weft_add_on(b, v->d, left.value, right.value), left.is_live};
    weft_inst *first = weft_settle(v, left);
    weft_inst *sum = weft_add_on(b, v->d, first, weft_settle(v, right));
    return left.is_live && right.is_live ? weft_unless_zero(v, sum) : (weft_cotangent){sum, NULL};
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
                : v->direct[old->id];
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
