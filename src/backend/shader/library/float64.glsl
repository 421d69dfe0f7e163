// An f64 is a uvec2 of IEEE bits: the low word, then the high word. Arithmetic rounds to the nearest, ties to
// even, and flushes subnormals. Every call is inlined, so special cases are selects after the common path.

const uvec2 weft_nan_f64 = uvec2(0u, 0x7ff80000u);

const uvec2 weft_one_f64 = uvec2(0u, 0x3ff00000u);

uint weft_sign_bit_f64(uvec2 a) {
    return a.y & 0x80000000u;
}

// As stored: 0 for zero, 1023 for one, and 2047 for infinity and NaN.
int weft_exponent_f64(uvec2 a) {
    return int((a.y >> 20) & 0x7ffu);
}

// 53 bits, with the leading one.
uvec2 weft_significand_f64(uvec2 a) {
    return select(uvec2(a.x, (a.y & 0xfffffu) | 0x100000u), uvec2(0u), weft_exponent_f64(a) == 0);
}

bool weft_is_nan_f64(uvec2 a) {
    return ((a.y & 0x7fffffffu) | uint(a.x != 0u)) > 0x7ff00000u;
}

bool weft_are_unordered_f64(uvec2 a, uvec2 b) {
    return any(bvec2(weft_is_nan_f64(a), weft_is_nan_f64(b)));
}

// The f64 nearest to digits * 2^(exponent - 1075). The caller sets the lowest bit of digits if it lost any.
uvec2 weft_pack_f64(uint sign_bit, int exponent, uvec2 digits) {
    int zeros = weft_clz_i64(digits);
    uvec2 top = weft_shl_i64(digits, zeros);
    uvec2 kept = uvec2((top.x >> 11) | (top.y << 21), top.y >> 11);
    kept = weft_add_i64(kept, uvec2(((top.x & 0x7ffu) + 0x3ffu + (kept.x & 1u)) >> 11, 0u));
    int stored = exponent + 10 - zeros + int(kept.y >> 20);
    uvec2 bits = uvec2(kept.x, (uint(stored) << 20) | (kept.y & 0xfffffu));
    bits = select(bits, uvec2(0u, 0x7ff00000u), stored > 2046);
    return select(bits, uvec2(0u), weft_or(stored < 1, zeros == 64)) | uvec2(0u, sign_bit);
}

uvec2 weft_neg_f64(uvec2 a) {
    return uvec2(a.x, a.y ^ 0x80000000u);
}

uvec2 weft_abs_f64(uvec2 a) {
    return uvec2(a.x, a.y & 0x7fffffffu);
}

// An i64 that sorts as the number does, with -0 below 0.
uvec2 weft_rank_f64(uvec2 a) {
    uint flip = uint(int(a.y) >> 31);
    return a ^ uvec2(flip, flip >> 1);
}

bool weft_are_zeros_f64(uvec2 a, uvec2 b) {
    return !weft_truthy_i64(weft_abs_f64(a | b));
}

bool weft_lt_f64(uvec2 a, uvec2 b) {
    bool is_below = weft_lt_i64(weft_rank_f64(a), weft_rank_f64(b));
    return all(bvec3(is_below, !weft_are_zeros_f64(a, b), !weft_are_unordered_f64(a, b)));
}

bool weft_le_f64(uvec2 a, uvec2 b) {
    return !any(bvec2(weft_lt_f64(b, a), weft_are_unordered_f64(a, b)));
}

bool weft_eq_f64(uvec2 a, uvec2 b) {
    return all(bvec2(weft_or(weft_are_zeros_f64(a, b), weft_eq_i64(a, b)), !weft_is_nan_f64(a)));
}

bool weft_ne_f64(uvec2 a, uvec2 b) {
    return !weft_eq_f64(a, b);
}

bool weft_truthy_f64(uvec2 a) {
    return all(bvec2(weft_truthy_i64(weft_abs_f64(a)), !weft_is_nan_f64(a)));
}

bool weft_inside_f64(uvec2 a, uvec2 b) {
    uvec2 whole = weft_trunc_f64(a);
    return all(bvec2(weft_le_f64(uvec2(0u), whole), weft_lt_f64(whole, b)));
}

uvec2 weft_min_f64(uvec2 a, uvec2 b) {
    uvec2 least = select(b, a, weft_lt_i64(weft_rank_f64(a), weft_rank_f64(b)));
    return select(least, weft_nan_f64, weft_are_unordered_f64(a, b));
}

uvec2 weft_max_f64(uvec2 a, uvec2 b) {
    uvec2 most = select(a, b, weft_lt_i64(weft_rank_f64(a), weft_rank_f64(b)));
    return select(most, weft_nan_f64, weft_are_unordered_f64(a, b));
}

uvec2 weft_add_f64(uvec2 a, uvec2 b) {
    bool is_swapped = weft_lt_i64(weft_abs_f64(a), weft_abs_f64(b));
    bool subtracts = int(a.y ^ b.y) < 0;
    uvec2 large = select(a, b, is_swapped);
    uvec2 small = select(b, a, is_swapped);
    int exponent = weft_exponent_f64(large);
    int gap = min(exponent - weft_exponent_f64(small), 63);
    uvec2 whole = weft_shl_i64(weft_significand_f64(small), 10);
    uvec2 aligned = weft_ushr_i64(whole, gap);
    aligned.x |= uint(weft_ne_i64(weft_shl_i64(aligned, gap), whole));
    aligned = weft_with_sign_i64(aligned, subtracts);
    uvec2 sum = weft_add_i64(weft_shl_i64(weft_significand_f64(large), 10), aligned);
    bool cancels = weft_and(subtracts, !weft_truthy_i64(sum));
    uvec2 rounded = weft_pack_f64(weft_sign_bit_f64(large) & select(~0u, 0u, cancels), exponent - 10, sum);
    return select(select(large, weft_nan_f64, cancels), rounded, exponent < 2047);
}

uvec2 weft_sub_f64(uvec2 a, uvec2 b) {
    return weft_add_f64(a, weft_neg_f64(b));
}

// The high half of an unsigned 128-bit product, with its lowest bit set if the low half is not zero.
uvec2 weft_high_product(uvec2 a, uvec2 b) {
    uvec2 low = weft_wide_product(a.x, b.x);
    uvec2 first = weft_add_i64(weft_wide_product(a.y, b.x), uvec2(low.y, 0u));
    uvec2 second = weft_add_i64(weft_wide_product(a.x, b.y), uvec2(first.x, 0u));
    uvec2 carried = weft_add_i64(uvec2(first.y, 0u), uvec2(second.y, 0u));
    uvec2 high = weft_add_i64(weft_wide_product(a.y, b.y), carried);
    return uvec2(high.x | uint((low.x | second.x) != 0u), high.y);
}

uvec2 weft_mul_f64(uvec2 a, uvec2 b) {
    int first = weft_exponent_f64(a);
    int second = weft_exponent_f64(b);
    bool is_finite = max(first, second) < 2047;
    uvec2 digits = weft_high_product(weft_shl_i64(weft_significand_f64(a), 11),
                                     weft_shl_i64(weft_significand_f64(b), 11));
    uvec2 product = weft_pack_f64(weft_sign_bit_f64(a ^ b), select(4096, first + second - 1033, is_finite), digits);
    bool is_undecided = weft_and(!is_finite, min(first, second) == 0);
    return select(product, weft_nan_f64, weft_or(weft_are_unordered_f64(a, b), is_undecided));
}

// An i64 of up to 54 bits, over 2^24.
float weft_estimate_i64(uvec2 a) {
    return float(int((a.y << 8) | (a.x >> 24)));
}

// One digit, of up to 18 bits, of a long division by a significand. It is guessed in float32 and has a sign,
// so the rest has one too, and ends smaller than the divisor. Only the rest's low 64 bits need be computed.
uvec2 weft_next_digit(uvec2 rest, uvec2 divisor, int width) {
    float guess = weft_estimate_i64(rest) * (float(1 << uint(width)) / weft_estimate_i64(divisor));
    return weft_convert_i32_i64(int(floor(guess + 0.5)));
}

uvec2 weft_next_rest(uvec2 rest, uvec2 divisor, int width) {
    uvec2 taken = weft_mul_i64(weft_next_digit(rest, divisor, width), divisor);
    return weft_sub_i64(weft_shl_i64(rest, width & 31), taken);
}

// -1, 0 or 1.
uvec2 weft_sign_i64(uvec2 a) {
    return weft_convert_i32_i64((int(a.y) >> 31) | int(weft_truthy_i64(a)));
}

uvec2 weft_div_f64(uvec2 a, uvec2 b) {
    int above = weft_exponent_f64(a);
    int below = weft_exponent_f64(b);
    uvec2 rest = weft_significand_f64(a);
    uvec2 divisor = weft_significand_f64(b) | uvec2(0u, 0x100000u);
    uvec2 digits = weft_shl_i64(weft_next_digit(rest, divisor, 18), 37);
    rest = weft_next_rest(rest, divisor, 18);
    digits = weft_add_i64(digits, weft_shl_i64(weft_next_digit(rest, divisor, 18), 19));
    rest = weft_next_rest(rest, divisor, 18);
    digits = weft_add_i64(digits, weft_shl_i64(weft_next_digit(rest, divisor, 18), 1));
    digits = weft_add_i64(digits, weft_sign_i64(weft_next_rest(rest, divisor, 18)));
    int exponent = select(select(above - below + 1020, -4096, below == 2047), 4096, weft_or(above == 2047, below == 0));
    uvec2 quotient = weft_pack_f64(weft_sign_bit_f64(a ^ b), exponent, digits);
    bool is_undecided = weft_or(min(above, below) == 2047, above + below == 0);
    return select(quotient, weft_nan_f64, weft_or(weft_are_unordered_f64(a, b), is_undecided));
}

// The loop takes one trip for a quotient below 2^54, and at most 38.
uvec2 weft_rem_f64(uvec2 a, uvec2 b) {
    int above = weft_exponent_f64(a);
    int below = weft_exponent_f64(b);
    uvec2 rest = weft_significand_f64(a);
    uvec2 divisor = weft_significand_f64(b) | uvec2(0u, 0x100000u);
    int gap = select(above - below, 0, weft_or(above == 2047, below == 0));
    for (;;) {
        rest = weft_next_rest(rest, divisor, clamp(gap, 0, 18));
        rest = weft_next_rest(rest, divisor, clamp(gap - 18, 0, 18));
        rest = weft_next_rest(rest, divisor, clamp(gap - 36, 0, 18));
        gap -= 54;
        if (gap <= 0) { break; }
    }
    rest = weft_add_i64(rest, select(uvec2(0u), divisor, int(rest.y) < 0));
    uvec2 remainder = select(weft_pack_f64(weft_sign_bit_f64(a), below, rest), a, above < below);
    return select(remainder, weft_nan_f64, weft_or(weft_is_nan_f64(b), weft_or(above == 2047, below == 0)));
}

// For whole operands. Squaring keeps 64 bits and rounds once, at the end. Any base but 0 and 1 overflows
// before the power 2047, so the loop takes at most 11 trips. The power and the square are each their digits
// times 2^(exponent - 63), with the top bit of the digits set.
uvec2 weft_pow_f64(uvec2 a, uvec2 b) {
    int count = weft_to_int32_f64(weft_abs_f64(b));
    uint sign_bit = a.y & (uint(count) << 31);
    count = select(count, 2047, weft_exponent_f64(b) > 1033);
    uvec2 square = weft_shl_i64(weft_significand_f64(a), 11);
    int square_exponent = weft_exponent_f64(a) - 1023;
    uvec2 digits = uvec2(0u, 0x80000000u);
    int exponent = 0;
    for (;;) {
        bool is_used = (count & 1) != 0;
        digits = weft_high_product(digits, select(uvec2(0u, 0x80000000u), square, is_used));
        exponent += select(0, square_exponent, is_used) + int(digits.y >> 31);
        digits = weft_shl_i64(digits, 1 - int(digits.y >> 31));
        square = weft_high_product(square, square);
        square_exponent += square_exponent + int(square.y >> 31);
        square = weft_shl_i64(square, 1 - int(square.y >> 31));
        count = count >> 1;
        if (count <= 0) { break; }
    }
    uvec2 power = weft_pack_f64(sign_bit, exponent + 1012, digits);
    uvec2 inverse_power = weft_div_f64(weft_one_f64, power);
    bool is_undecided = weft_and(weft_eq_i64(weft_abs_f64(a), weft_one_f64), weft_exponent_f64(b) == 2047);
    power = select(power, inverse_power, int(b.y) < 0);
    power = select(power, weft_nan_f64, weft_or(weft_are_unordered_f64(a, b), is_undecided));
    return select(power, weft_one_f64, weft_exponent_f64(b) == 0);
}

// The bits that stand for less than 1, in a number of at least 1.
uvec2 weft_fraction_mask_f64(uvec2 a) {
    return weft_ushr_i64(uvec2(0xffffffffu, 0xfffffu), clamp(weft_exponent_f64(a) - 1023, 0, 52));
}

// Adds `bias` to the bits and clears the fraction. A magnitude below 1 becomes 1 if `reaches_one`, and else
// 0.
uvec2 weft_drop_fraction_f64(uvec2 a, uvec2 bias, bool reaches_one) {
    uvec2 large = weft_add_i64(a, bias) & ~weft_fraction_mask_f64(a);
    uvec2 small = uvec2(0u, weft_sign_bit_f64(a) | select(0u, weft_one_f64.y, reaches_one));
    return select(large, small, weft_exponent_f64(a) < 1023);
}

uvec2 weft_trunc_f64(uvec2 a) {
    return weft_drop_fraction_f64(a, uvec2(0u), false);
}

uvec2 weft_floor_f64(uvec2 a) {
    bool grows = weft_and(weft_exponent_f64(a) != 0, int(a.y) < 0);
    return weft_drop_fraction_f64(a, select(uvec2(0u), weft_fraction_mask_f64(a), grows), grows);
}

uvec2 weft_ceil_f64(uvec2 a) {
    return weft_neg_f64(weft_floor_f64(weft_neg_f64(a)));
}

// Ties go up, so the bias is a half for a positive number and just under a half for a negative one.
uvec2 weft_round_f64(uvec2 a) {
    uvec2 bias = weft_ushr_i64(weft_add_i64(weft_fraction_mask_f64(a), uvec2((~a.y) >> 31, 0u)), 1);
    bool grows = weft_and(weft_exponent_f64(a) == 1022, weft_ne_i64(a, uvec2(0u, 0xbfe00000u)));
    return weft_drop_fraction_f64(a, bias, grows);
}

uvec2 weft_fround_f64(uvec2 a) {
    return weft_convert_f32_f64(weft_convert_f64_f32(a));
}

// Truncates, and wraps what does not fit; infinity and NaN give 0.
uvec2 weft_convert_f64_i64(uvec2 a) {
    int shift = weft_exponent_f64(a) - 1075;
    uvec2 raised = weft_shl_i64(weft_significand_f64(a), shift);
    uvec2 lowered = weft_ushr_i64(weft_significand_f64(a), min(-shift, 63));
    return weft_with_sign_i64(select(select(uvec2(0u), raised, shift < 64), lowered, shift < 0), int(a.y) < 0);
}

int weft_to_int32_f64(uvec2 a) {
    return int(weft_convert_f64_i64(a).x);
}

int weft_convert_f64_i32(uvec2 a) {
    return weft_to_int32_f64(a);
}

int weft_to_index_f64(uvec2 a) {
    int whole = weft_to_int32_f64(a);
    return select(int(0x80000000u), whole, weft_exponent_f64(a) < 1054);
}

float weft_convert_f64_f32(uvec2 a) {
    int exponent = clamp(weft_exponent_f64(a) - 896, -1, 255);
    uint kept = ((a.y & 0xfffffu) << 3) | (a.x >> 29);
    uint carry = ((a.x & 0x1fffffffu) + 0xfffffffu + (kept & 1u)) >> 29;
    uint bits = min((uint(exponent) << 23) + kept + carry, 0x7f800000u);
    bits = select(bits, 0u, weft_or(exponent < 0, bits < 0x800000u));
    return weft_hidden(select(bits | weft_sign_bit_f64(a), 0x7fc00000u, weft_is_nan_f64(a)));
}

uvec2 weft_convert_f32_f64(float a) {
    uint bits = floatBitsToUint(a);
    uint magnitude = uint(weft_size_bits(a));
    uvec2 wide = uvec2(bits << 29, (magnitude >> 3) + select(0x70000000u, 0x38000000u, magnitude < 0x7f800000u));
    return select(wide, uvec2(0u), magnitude < 0x800000u) | uvec2(0u, bits & 0x80000000u);
}

uvec2 weft_convert_i64_f64(uvec2 a) {
    return weft_pack_f64(a.y & 0x80000000u, 1075, weft_abs_i64(a));
}

uvec2 weft_unsigned_i32_f64(int a) {
    int zeros = weft_clz_i32(a);
    uint top = uint(a) << uint(zeros & 31);
    return select(uvec2(top << 21, (uint(1053 - zeros) << 20) + (top >> 11)), uvec2(0u), a == 0);
}

uvec2 weft_convert_i32_f64(int a) {
    return weft_unsigned_i32_f64(int(weft_magnitude_i32(a))) | uvec2(0u, uint(a) & 0x80000000u);
}
