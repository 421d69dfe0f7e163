// The roots and logarithms of an f64, by which programs count things in a whole number, as in
// `Math.floor(Math.log10(n))`. Each is found to about 60 bits, and so is exact where the answer is whole.

// The loop adds 10, 9 and 9 bits to a root of 27. `rest` is the number less the square of the root so far.
uvec2 weft_sqrt_f64(uvec2 a) {
    int exponent = weft_exponent_f64(a) - 1075;
    uvec2 number = weft_shl_i64(weft_significand_f64(a) | uvec2(0u, 0x100000u), exponent & 1);
    uvec2 root = uvec2(uint(sqrt(weft_estimate_i64(number)) * 4096.0), 0u);
    uvec2 rest = weft_sub_i64(number, weft_mul_i64(root, root));
    int left = 28;
    for (; left > 0;) {
        int width = select(9, 10, left == 28);
        float guess = weft_convert_i64_f32(rest) * float(1 << uint(width - 1)) / weft_convert_i64_f32(root);
        uvec2 digit = weft_convert_i32_i64(int(floor(guess + 0.5)));
        uvec2 shifted = weft_shl_i64(root, width);
        root = weft_add_i64(shifted, digit);
        rest = weft_sub_i64(weft_shl_i64(rest, 2 * width), weft_mul_i64(weft_add_i64(shifted, root), digit));
        left -= width;
    }
    uvec2 digits = weft_add_i64(weft_shl_i64(root, 1), weft_sign_i64(rest));
    uvec2 result = select(weft_pack_f64(0u, (exponent >> 1) + 1046, digits), a, weft_exponent_f64(a) == 2047);
    return select(select(result, weft_nan_f64, int(a.y) < 0), a, weft_exponent_f64(a) == 0);
}

// Tries each bit of the root in turn. The root is scaled by 2^63, and so its cube by 2^61.
uvec2 weft_cbrt_f64(uvec2 a) {
    int exponent = weft_exponent_f64(a);
    int third = exponent / 3;
    uvec2 number = weft_shl_i64(weft_significand_f64(a), 9 + exponent - 3 * third);
    uvec2 root = uvec2(0u, 0x80000000u);
    int place = 62;
    for (; place > 2; place--) {
        uvec2 trial = root | weft_shl_i64(uvec2(1u, 0u), place);
        root = select(trial, root, weft_inside_i64(number, weft_high_product(weft_high_product(trial, trial), trial)));
    }
    return select(weft_pack_f64(weft_sign_bit_f64(a), third + 671, root), a, weft_or(exponent == 0, exponent == 2047));
}

// The logarithm to base 2, times `factor` / 2^(64 + shift). Each squaring of the significand gives one more
// bit of it.
uvec2 weft_scaled_log2(uvec2 a, uvec2 factor, int shift) {
    uvec2 square = weft_shl_i64(weft_significand_f64(a), 11);
    uvec2 digits = weft_convert_i32_i64(weft_exponent_f64(a) - 1023);
    int count = 0;
    for (; weft_and(count < 110, weft_abs_i64(digits).y < 0x20000000u); count++) {
        square = weft_high_product(square, square);
        digits = weft_shl_i64(digits, 1) | uvec2(square.y >> 31, 0u);
        square = weft_shl_i64(square, 1 - int(square.y >> 31));
    }
    uvec2 product = weft_high_product(weft_abs_i64(digits), factor);
    uvec2 result = weft_pack_f64(weft_sign_bit_f64(digits), 1075 - count - shift, product);
    result = select(select(result, a, weft_exponent_f64(a) == 2047), weft_nan_f64, int(a.y) < 0);
    return select(result, uvec2(0u, 0xfff00000u), weft_exponent_f64(a) == 0);
}

uvec2 weft_log2_f64(uvec2 a) {
    return weft_scaled_log2(a, uvec2(0u, 0x80000000u), -1);
}

uvec2 weft_log_f64(uvec2 a) {
    return weft_scaled_log2(a, uvec2(0xd1cf79acu, 0xb17217f7u), 0);
}

uvec2 weft_log10_f64(uvec2 a) {
    return weft_scaled_log2(a, uvec2(0xfbcff799u, 0x9a209a84u), 1);
}
