/* Reduces a moderate angle by Cody and Waite's method, and a huge one by Payne and Hanek's. How each is
 * carried out depends on the widest arithmetic that the target has. */
#include "math/angle_reduction.h"

#include "math/notation.h"

expr weft_math_is_moderate_angle(expr angle) {
    return weft_lir_not(is_above(angle, weft_lir_target_of(angle)->has_64_bits ? 0x1p17 : 0x1.fffffep7));
}

/* Returns `angle - quarters * pi / 2`. pi / 2 is in parts, so that the leading products are exact. */
static expr subtract_quarters(expr angle, expr quarters) {
    const weft_lir_target *target = weft_lir_target_of(angle);
    if (target->has_64_bits && !target->has_fma) {
        quarters = convert(quarters, WEFT_LIR_F64);
        angle = add_multiple(convert(angle, WEFT_LIR_F64), quarters, -0x1.921fb544p0);
        return convert(add_multiple(angle, quarters, -0x1.0b4611a626331p-34), WEFT_LIR_F32);
    }
    static const double fused[] = {-0x1.921fb6p0, 0x1.777a5cp-25, 0x1.ee59dap-50};
    static const double of_16_bits[] = {-1.57080078125, 4.45439946e-6, 5.56443155e-11};
    for (int i = 0; i < 3; i++)
        angle = add_multiple(angle, quarters, (target->has_fma ? fused : of_16_bits)[i]);
    return angle;
}

weft_reduced_angle weft_math_reduce_moderate_angle(expr angle) {
    weft_math_rounded quarters = weft_math_round_product(angle, 0.636619772);
    return (weft_reduced_angle){subtract_quarters(angle, quarters.real), quarters.low_bits};
}

/* ---- Huge angles ----
 *
 * Such an angle is its significand times a power of two. The bits of 2 / pi that make whole turns with that
 * power are skipped, and the next 96 give the quarter turns in fixed point. */

/* The bits of 2 / pi, from 17 places before the point, with the highest word first. */
static const uint32_t TWO_OVER_PI[] = {0x0000517c, 0xc1b72722, 0x0a94fe13, 0xabe8fa9a,
                                       0x6ee06db1, 0x4acc9e21, 0xc820ff28};

/* Finds the three words of 2 / pi that matter to an angle of 256 or more. */
static void find_window(expr angle, expr *window) {
    enum { EXPONENT_OF_256 = F32_BIAS + 8, MOST_SKIPPED_WORDS = 3 };
    expr skipped = sub_by(weft_math_stored_exponent(angle), EXPONENT_OF_256);
    expr words[4];
    for (int i = 0; i < 4; i++) {
        words[i] = like(skipped, TWO_OVER_PI[i]);
        for (int k = 1; k <= MOST_SKIPPED_WORDS; k++)
            words[i] = number_if(is_above(skipped, 32 * k - 1), TWO_OVER_PI[i + k], words[i]);
    }
    expr up = and_by(skipped, 31), down = and_by(weft_lir_not(skipped), 31);
    for (int i = 0; i < 3; i++)
        window[i] = weft_lir_or(weft_lir_binary(WEFT_LIR_SHL, words[i], up),
                                weft_lir_binary(WEFT_LIR_USHR, shift_right_unsigned(words[i + 1], 1), down));
}

static expr widen(expr word) {
    return weft_lir_cast(WEFT_LIR_UCONVERT, word, WEFT_LIR_I64);
}

/* The product counts quarter turns with 62 bits of fraction. */
static weft_reduced_angle multiply_in_64_bits(expr significand, const expr *window) {
    expr factor = widen(significand), high = weft_lir_or(shift_left(widen(window[0]), 32), widen(window[1]));
    expr turned = add(mul(factor, high), shift_right_unsigned(mul(factor, widen(window[2])), 32));
    expr rest = mul_by(convert(shift_left(turned, 2), WEFT_LIR_F64), 0x1p-64 * M_PI_2);
    return (weft_reduced_angle){convert(rest, WEFT_LIR_F32),
                                convert(shift_right_unsigned(add_by(turned, 0x1p61), 62), WEFT_LIR_I32)};
}

/* Returns the low 32 bits of the whole part of factor * (whole + fraction / 2^32), give or take 3. */
static expr fixed_product(expr factor, expr whole, expr fraction) {
    expr carry = mul(convert(factor, WEFT_LIR_F32), convert(shift_right_unsigned(fraction, 8), WEFT_LIR_F32));
    return add(mul(factor, whole), convert(mul_by(carry, 0x1p-24), WEFT_LIR_I32));
}

/* `coarse` counts quarter turns in units of 2^-30, and `fine` in 2^-58. The four bits that they share mend
 * the error of `coarse`. */
static weft_reduced_angle multiply_in_32_bits(expr significand, const expr *window) {
    expr later[2];
    for (int i = 0; i < 2; i++)
        later[i] = weft_lir_or(shift_left(window[i], 28), shift_right_unsigned(window[i + 1], 4));
    expr fine = fixed_product(significand, later[0], later[1]);
    expr coarse = sub(fixed_product(significand, window[0], window[1]), shift_right(fine, 28));
    coarse = and_by(add_by(coarse, 8), ~15);
    expr rest =
        add_multiple(convert(shift_left(coarse, 2), WEFT_LIR_F32), convert(fine, WEFT_LIR_F32), 0x1p-26);
    return (weft_reduced_angle){mul_by(rest, 0x1p-32 * M_PI_2), shift_right(add_by(coarse, 0x1p29), 30)};
}

static weft_reduced_angle reduce_huge_angle(expr angle) {
    expr window[3];
    find_window(angle, window);
    expr significand =
        weft_lir_with(WEFT_LIR_OR, and_by(bits_of(angle), F32_FRACTION_MASK), 1 << F32_FRACTION_BITS);
    weft_reduced_angle reduced =
        (weft_lir_target_of(angle)->has_64_bits ? multiply_in_64_bits : multiply_in_32_bits)(significand,
                                                                                             window);
    reduced.rest = number_if(is_exactly(weft_math_stored_exponent(angle), UINT8_MAX), NAN, reduced.rest);
    return reduced;
}

weft_reduced_angle weft_math_reduce_angle(expr angle) {
    weft_reduced_angle moderate = weft_math_reduce_moderate_angle(angle);
    expr is_moderate = weft_math_is_moderate_angle(angle);
    expr parts[] = {moderate.rest, moderate.quarters};
    weft_lir_paths paths = weft_lir_begin_fast_path(weft_lir_all(is_moderate));
    weft_lir_begin_slow_path(&paths, parts, 2);
    weft_reduced_angle huge = reduce_huge_angle(angle);
    parts[0] = choose(is_moderate, moderate.rest, huge.rest);
    parts[1] = choose(is_moderate, moderate.quarters, huge.quarters);
    weft_lir_join_paths(&paths, parts);
    return (weft_reduced_angle){parts[0], parts[1]};
}
