/* Finds the rounding error of each operation exactly: by Knuth's and Dekker's sums, and by a fused
 * multiply-add or Dekker's product. */
#include "math/float64/pair.h"

/* Either may be NULL. */
static expr add_tails(expr a, expr b) {
    return a && b ? add(a, b) : a ? a : b;
}

weft_pair weft_pair_choose(expr condition, weft_pair yes, weft_pair no) {
    expr zero = like(yes.head, 0);
    expr tail =
        yes.tail || no.tail ? choose(condition, yes.tail ? yes.tail : zero, no.tail ? no.tail : zero) : NULL;
    return (weft_pair){choose(condition, yes.head, no.head), tail, yes.is_rough};
}

weft_pair weft_pair_add(weft_pair a, weft_pair b) {
    weft_pair sum = pair_of(a, add(a.head, b.head));
    if (sum.is_rough)
        return sum;
    expr part_of_b = sub(sum.head, a.head), part_of_a = sub(sum.head, part_of_b);
    sum.tail = add_tails(add(sub(a.head, part_of_a), sub(b.head, part_of_b)), add_tails(a.tail, b.tail));
    return sum;
}

weft_pair weft_pair_add_smaller(weft_pair a, weft_pair b) {
    weft_pair sum = pair_of(a, add(a.head, b.head));
    if (!sum.is_rough)
        sum.tail = add_tails(sub(b.head, sub(sum.head, a.head)), add_tails(a.tail, b.tail));
    return sum;
}

weft_pair weft_pair_add_term(weft_pair a, expr term) {
    return weft_pair_add_smaller(pair_of(a, a.head), pair_of(a, add_tails(term, a.tail)));
}

/* Returns the leading 26 bits. Unlike Veltkamp's split, a mask cannot overflow. */
static expr upper_half(expr x) {
    return from_bits(and_by(bits_of(x), -0x1p27));
}

/* Returns `a * b - near`, where `near` is within a few units in the last place of the product. */
static expr excess_of_product(expr a, expr b, expr near) {
    if (weft_lir_target_of(a)->has_fma)
        return mul_sub(a, b, near);
    expr a_upper = upper_half(a), a_lower = sub(a, a_upper), b_upper = upper_half(b),
         b_lower = sub(b, b_upper);
    expr excess = mul_add(a_upper, b_lower, mul_sub(a_upper, b_upper, near));
    return mul_add(a_lower, b_lower, mul_add(a_lower, b_upper, excess));
}

weft_pair weft_pair_multiply(weft_pair a, weft_pair b) {
    weft_pair product = pair_of(a, mul(a.head, b.head));
    if (product.is_rough)
        return product;
    product.tail = excess_of_product(a.head, b.head, product.head);
    product.tail = a.tail ? mul_add(a.tail, b.head, product.tail) : product.tail;
    product.tail = b.tail ? mul_add(b.tail, a.head, product.tail) : product.tail;
    return product;
}

weft_pair weft_pair_divide(weft_pair a, weft_pair b) {
    if (a.is_rough)
        return pair_of(a, divide(a.head, b.head));
    expr inverse = divide(like(b.head, 1), b.head), head = mul(a.head, inverse);
    expr excess = excess_of_product(head, b.head, a.head);
    excess = b.tail ? mul_add(head, b.tail, excess) : excess;
    return (weft_pair){head, mul(a.tail ? sub(a.tail, excess) : negate(excess), inverse), false};
}

/* Adding the least normal number changes no root but 0, whose tail would otherwise be NaN. */
weft_pair weft_pair_root(weft_pair a) {
    weft_pair root = pair_of(a, square_root(a.head));
    if (!root.is_rough)
        root.tail = divide(add_tails(a.tail, negate(excess_of_product(root.head, root.head, a.head))),
                           add_multiple(like(a.head, DBL_MIN), root.head, 2));
    return root;
}
