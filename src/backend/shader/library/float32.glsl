// The exact ops on f32 where GLSL's meaning is not JavaScript's, and what the other files on f32 share.
// Any operand may be a constant, so nothing here may rest on what arithmetic or a choice does with a zero
// that the compiler can see; zeros.c has the rules.

// This is a function, because not every compiler takes a bit cast for a constant.
float weft_nan() {
    return uintBitsToFloat(0x7fc00000u);
}

// Gives `a`, with no sign of how it was computed; see grouping.c. Two uses of `^` would cancel.
float weft_apart(float a, uint zero) {
    return uintBitsToFloat(floatBitsToUint(a) | zero);
}

// Reads the bits, because a driver may take it that no float is NaN.
bool weft_is_nan_f32(float a) {
    return (floatBitsToInt(a) & 0x7fffffff) > 0x7f800000;
}

bool weft_are_unordered_f32(float a, float b) {
    return max(floatBitsToInt(a) & 0x7fffffff, floatBitsToInt(b) & 0x7fffffff) > 0x7f800000;
}

// The size of `a` with the sign of `sign_source`, whichever sign arithmetic has given to a zero.
float weft_copy_sign(float a, float sign_source) {
    return uintBitsToFloat(floatBitsToUint(a) & 0x7fffffffu | floatBitsToUint(sign_source) & 0x80000000u);
}

// For exponents from -126 to 127.
float weft_power_of_two(int exponent) {
    return intBitsToFloat((exponent + 127) << 23);
}

// The leading 12 bits. The product of two such heads, or of what they leave over, is exact.
float weft_head(float a) {
    return uintBitsToFloat(floatBitsToUint(a) & 0xfffff000u);
}

// With the leading one.
int weft_significand_f32(float a) {
    return floatBitsToInt(a) & 0x7fffff | 0x800000;
}

// As stored: 0 for zero, 127 for one, and 255 for infinity and NaN.
int weft_exponent_f32(float a) {
    return floatBitsToInt(a) >> 23 & 0xff;
}

// The bits of floats sort as integers do, but backwards where both are negative.
float weft_min_f32(float a, float b) {
    int first = floatBitsToInt(a);
    int second = floatBitsToInt(b);
    float least = intBitsToFloat((first & second) < 0 ? max(first, second) : min(first, second));
    return weft_are_unordered_f32(a, b) ? weft_nan() : least;
}

float weft_max_f32(float a, float b) {
    int first = floatBitsToInt(a);
    int second = floatBitsToInt(b);
    float most = intBitsToFloat((first & second) < 0 ? min(first, second) : max(first, second));
    return weft_are_unordered_f32(a, b) ? weft_nan() : most;
}

// Where the two ways differ, one gives a NaN or -0, whose bits survive.
float weft_two_way_min_f32(float a, float b) {
    return uintBitsToFloat(floatBitsToUint(min(a, b)) | floatBitsToUint(min(b, a)));
}

// The sign is kept only if both have it.
float weft_two_way_max_f32(float a, float b) {
    uint one = floatBitsToUint(max(a, b));
    uint other = floatBitsToUint(max(b, a));
    return uintBitsToFloat((one | other) ^ (one ^ other) & 0x80000000u);
}

float weft_round_f32(float a) {
    float above = ceil(a);
    return above - 0.5 > a ? above - 1.0 : above;
}

// SwiftShader's own conversion rounds twice. The bit that is shifted out still breaks a tie.
float weft_unsigned_i32_f32(int a) {
    return a < 0 ? 2.0 * float(int(uint(a) >> 1) | a & 1) : float(a);
}

int weft_to_int32_f32(float a) {
    int shift = weft_exponent_f32(a) - 150;
    uint low_bits = shift < 32 ? uint(weft_significand_f32(a)) << (shift & 31) : 0u;
    int wrapped = weft_with_sign_i32(low_bits, a < 0.0);
    return shift < 8 ? int(a) : wrapped;
}

int weft_to_index_f32(float a) {
    return weft_exponent_f32(a) < 158 ? int(a) : int(0x80000000u);
}

bool weft_inside_f32(float a, float b) {
    return a > -1.0 && trunc(a) < b;
}

// Takes from a number as many times `modulus` as its `estimate` holds. The difference is small, so the low 32
// bits of the number are enough.
int weft_reduce_modulo(int low_bits, float estimate, int modulus) {
    return low_bits - int(estimate * (1.0 / float(modulus))) * modulus;
}

// a * b modulo a significand, with either sign and hardly larger. The first guess may be a few multiples off.
int weft_multiply_modulo(int a, int b, int modulus) {
    int rest = weft_reduce_modulo(a * b, float(a) * float(b), modulus);
    return weft_reduce_modulo(rest, float(rest), modulus);
}

// 2^exponent modulo a significand, for exponents below 256. It is written without a loop, since llvmpipe
// counts a trip even for a loop that no cell enters.
int weft_power_of_two_modulo(int exponent, int modulus) {
    int power = weft_reduce_modulo(1 << (exponent >> 3), weft_power_of_two(exponent >> 3), modulus);
    power = weft_multiply_modulo(power, power << (exponent >> 2 & 1), modulus);
    power = weft_multiply_modulo(power, power << (exponent >> 1 & 1), modulus);
    return weft_multiply_modulo(power, power << (exponent & 1), modulus);
}

// In units of b's last bit, a is its significand times 2^gap.
float weft_rem_f32(float a, float b) {
    int above = weft_exponent_f32(a);
    int below = weft_exponent_f32(b);
    int gap = above - below;
    int modulus = weft_significand_f32(b);
    int scale = 1 << (gap & 31);
    if (gap > 23)
        scale = weft_power_of_two_modulo(gap, modulus);
    int digits = weft_significand_f32(a);
    int rest = weft_reduce_modulo(digits * scale, float(digits) * float(scale), modulus);
    rest -= int(floor(float(rest) * (1.0 / float(modulus)) + 0.5)) * modulus;
    float size = float(rest < 0 ? rest + modulus : rest) / 8388608.0 * weft_power_of_two(below - 127);
    float remainder = weft_copy_sign(size, a);
    remainder = gap < 0 ? a : remainder;
    return any(bvec3(weft_is_nan_f32(b), above == 255, below == 0)) ? weft_nan() : remainder;
}

// a - b * c without the product's rounding, where b * c is close to a.
float weft_residual(float a, float b, float c) {
    float b_head = weft_head(b);
    float c_head = weft_head(c);
    return a - b_head * c_head - b_head * (c - c_head) - (b - b_head) * c_head - (b - b_head) * (c - c_head);
}

// The guess stands where it is zero or not finite, or where parts of the residual would underflow.
float weft_refine_quotient(float guess, float a, float b) {
    float change = weft_residual(a, guess, b) / b;
    float least = min(min(abs(a), abs(b)), abs(guess));
    return abs(change) < abs(guess) * 1e-5 && least > 1e-23 ? guess + change : guess;
}

float weft_refine_root(float guess, float a) {
    float change = 0.5 * weft_residual(a, guess, guess) / guess;
    return abs(change) < guess * 1e-5 && a > 1e-23 ? guess + change : guess;
}

// For hardware whose division is a few ulp off: a quotient that a float can hold comes out exact.
float weft_exact_div_f32(float a, float b) {
    return weft_refine_quotient(a / b, a, b);
}

float weft_exact_sqrt_f32(float a) {
    return weft_refine_root(sqrt(a), a);
}

// Mesa turns any comparison with zero into one that NaN passes.
bool weft_truthy_f32(float a) {
    return (floatBitsToUint(a) & 0x7fffffffu) - 0x00800000u <= 0x7f000000u;
}
