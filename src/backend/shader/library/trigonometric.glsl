// Trigonometry. Drivers' own is too coarse, and differs. Each polynomial is a minimax fit for relative error,
// and the error given is that of the fit, with its coefficients rounded to float32.

const float weft_half_pi = 1.57079637;

// What rounding took from the constant above.
const float weft_half_pi_tail = -4.37113883e-8;

// 96 bits of 2 / pi, the highest word first, which begin `skipped` - 17 bits after the point.
uvec3 weft_bits_of_two_over_pi(int skipped) {
    bool is_far = skipped >= 64;
    uvec4 early = is_far ? uvec4(0x0a94fe13u, 0xabe8fa9au, 0x6ee06db1u, 0x4acc9e21u)
                         : uvec4(0x0000517cu, 0xc1b72722u, 0x0a94fe13u, 0xabe8fa9au);
    uvec4 words = (skipped & 32) == 0 ? early : uvec4(early.yzw, is_far ? 0xc820ff28u : 0x6ee06db1u);
    return words.xyz << (skipped & 31) | words.yzw >> 1 >> (~skipped & 31);
}

// The low 32 bits of the whole part of factor * (whole + fraction / 2^32), give or take 3. The factor has 24
// bits.
int weft_fixed_product(int factor, uint whole, uint fraction) {
    return factor * int(whole) + int(float(factor) * float(int(fraction >> 8)) / 16777216.0);
}

// For 256 and up. Counts quarter turns in fixed point, with only those bits of 2 / pi that give less than a
// whole turn. `coarse` counts in 2^-30 and `fine` in 2^-58; the four bits that they share mend the error of
// `coarse`.
float weft_reduce_large_angle(float a, out int quarters) {
    uvec3 bits = weft_bits_of_two_over_pi(weft_exponent_f32(a) - 135);
    uvec2 later = bits.xy << 28 | bits.yz >> 4;
    int fine = weft_fixed_product(weft_significand_f32(a), later.x, later.y);
    int coarse = weft_fixed_product(weft_significand_f32(a), bits.x, bits.y) - (fine >> 28) + 8 & ~15;
    quarters = coarse + 0x20000000 >> 30;
    float rest = float(coarse << 2) + float(fine) / 67108864.0;
    return weft_exponent_f32(a) == 255 ? weft_nan() : rest * (weft_half_pi / 4294967296.0);
}

// Gives r, where |a| = quarters * pi / 2 + r and |r| <= pi / 4, but for whole turns. The first two parts of
// pi / 2 have 16 bits each, so that their products are exact.
float weft_reduce_angle(float a, out int quarters) {
    float k = floor(abs(a) * 0.636619772 + 0.5);
    float r = abs(a) - k * 1.57080078125 + k * 4.45439946e-6 + k * 5.56443155e-11;
    quarters = int(k);
    if (abs(a) >= 256.0)
        r = weft_reduce_large_angle(a, quarters);
    return r;
}

// sin(quarters * pi / 2 + r). Fitted for |r| <= 0.786: the sine within 4e-9, and the cosine within 1.2e-10.
float weft_sine_of_reduced(float r, int quarters) {
    float z = r * r;
    float sine = r + r * z * (-0.166666552 + z * (0.00833218824 - z * 0.000195180837));
    float cosine = 1.0 + z * (-0.5 + z * (0.0416666456 + z * (-0.00138873106 + z * 2.44325456e-5)));
    return weft_times_sign((quarters & 1) == 0 ? sine : cosine, intBitsToFloat(quarters << 30));
}

float weft_sin_f32(float a) {
    int quarters;
    float r = weft_reduce_angle(a, quarters);
    return weft_times_sign(weft_sine_of_reduced(r, quarters), a);
}

float weft_cos_f32(float a) {
    int quarters;
    float r = weft_reduce_angle(a, quarters);
    return weft_sine_of_reduced(r, quarters + 1);
}

// Fitted to tan for |r| <= 0.786, within 1.8e-8.
float weft_tan_f32(float a) {
    int quarters;
    float r = weft_reduce_angle(a, quarters);
    float z = r * r;
    float high = 0.0244431403 + z * (0.0030982499 + z * 0.00939864293);
    float tangent = r + r * z * (0.333331555 + z * (0.133388385 + z * (0.0534078106 + z * high)));
    return weft_times_sign((quarters & 1) == 0 ? tangent : -1.0 / tangent, a);
}

// asin |a| up to a half, and above that acos |a| / 2. Fitted to asin for s <= 0.5, within 4.9e-9.
float weft_folded_arcsine(float a) {
    float x = abs(a);
    float z = x > 0.5 ? 0.5 - 0.5 * x : x * x;
    float s = x > 0.5 ? sqrt(z) : x;
    float high = 0.0454688668 + z * (0.0241864659 + z * 0.0421551056);
    float angle = s + s * z * (0.166667521 + z * (0.074953109 + z * high));
    return x > 1.0 ? weft_nan() : angle;
}

float weft_asin_f32(float a) {
    float angle = weft_folded_arcsine(a);
    return weft_copy_sign(abs(a) > 0.5 ? weft_half_pi - (2.0 * angle - weft_half_pi_tail) : angle, a);
}

float weft_acos_f32(float a) {
    float angle = weft_times_sign(weft_folded_arcsine(a), a);
    float from_end = a < 0.0 ? 2.0 * (weft_half_pi + (angle + weft_half_pi_tail)) : 2.0 * angle;
    return abs(a) > 0.5 ? from_end : weft_half_pi - (angle - weft_half_pi_tail);
}

// Fitted to atan for 0 <= t <= 1, within 1.7e-8.
float weft_small_arctangent(float t) {
    float z = t * t;
    float high = -0.0755228102 + z * (0.0432133861 + z * (-0.0163692795 + z * 0.00292112562));
    return t + t * z * (-0.333331525 + z * (0.199937701 + z * (-0.142110452 + z * (0.106660031 + z * high))));
}

float weft_atan_f32(float a) {
    bool is_steep = abs(a) > 1.0;
    float angle = weft_small_arctangent(is_steep ? 1.0 / abs(a) : abs(a));
    return weft_copy_sign(is_steep ? weft_half_pi - (angle - weft_half_pi_tail) : angle, a);
}

// Two zeros count as a slope of 0, and two infinities as a slope of 1.
float weft_atan2_f32(float y, float x) {
    bool is_steep = abs(y) > abs(x);
    float low = is_steep ? abs(x) : abs(y);
    float high = is_steep ? abs(y) : abs(x);
    float angle = weft_small_arctangent(high == 0.0 ? 0.0 : low == high ? 1.0 : low / high);
    bool is_left = floatBitsToInt(x) < 0;
    float quarters = is_steep ? 1.0 : is_left ? 2.0 : 0.0;
    angle = quarters * weft_half_pi + ((is_steep == is_left ? angle : -angle) + quarters * weft_half_pi_tail);
    return weft_are_unordered_f32(y, x) ? weft_nan() : weft_copy_sign(angle, y);
}
