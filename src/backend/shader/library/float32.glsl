// The exact ops on f32 where a shader's meaning is not JavaScript's, and what the other files on f32 share.
// Any operand may be a constant, so nothing here may rest on what arithmetic or a choice does with a zero
// that the compiler can see; zeros.c has the rules. Nor may it rest on the grouping of a sum or a product
// that is not set apart, or on how a comparison of floats treats NaN.

// The shader begins by computing this from a uniform, so the compiler cannot know that it is zero.
uint weft_zero;

// Gives the float with these bits, none of which the compiler can know.
float weft_hidden(uint bits) {
    return uintBitsToFloat(bits + weft_zero);
}

float weft_nan() {
    return weft_hidden(0x7fc00000u);
}

// Gives `a`, with no sign of how it was computed; see grouping.c. Two uses of `^` would cancel.
float weft_apart(float a) {
    return uintBitsToFloat(floatBitsToUint(a) | weft_zero);
}

// The bits without the sign, which sort as magnitudes do, with NaN above infinity. The mask is unknown to the
// compiler, which could otherwise recognise a test for NaN or infinity and take it to be false.
int weft_size_bits(float a) {
    return floatBitsToInt(a) & int(0x7fffffffu ^ weft_zero);
}

bool weft_is_nan_f32(float a) {
    return weft_size_bits(a) > 0x7f800000;
}

bool weft_is_finite_f32(float a) {
    return weft_size_bits(a) < 0x7f800000;
}

bool weft_are_unordered_f32(float a, float b) {
    return max(weft_size_bits(a), weft_size_bits(b)) > 0x7f800000;
}

// The size of `a` with the sign of `sign_source`, whichever sign arithmetic has given to a zero.
float weft_copy_sign(float a, float sign_source) {
    return uintBitsToFloat((floatBitsToUint(a) & 0x7fffffffu) | (floatBitsToUint(sign_source) & 0x80000000u));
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
    return (floatBitsToInt(a) & 0x7fffff) | 0x800000;
}

// As stored: 0 for zero, 127 for one, and 255 for infinity and NaN.
int weft_exponent_f32(float a) {
    return weft_size_bits(a) >> 23;
}

// The bits of floats sort as integers do, but backwards where both are negative.
float weft_min_f32(float a, float b) {
    int first = floatBitsToInt(a);
    int second = floatBitsToInt(b);
    float least = intBitsToFloat(select(min(first, second), max(first, second), (first & second) < 0));
    return select(least, weft_nan(), weft_are_unordered_f32(a, b));
}

float weft_max_f32(float a, float b) {
    int first = floatBitsToInt(a);
    int second = floatBitsToInt(b);
    float most = intBitsToFloat(select(max(first, second), min(first, second), (first & second) < 0));
    return select(most, weft_nan(), weft_are_unordered_f32(a, b));
}

// Where the two ways differ, one gives a NaN or -0, whose bits survive.
float weft_two_way_min_f32(float a, float b) {
    return uintBitsToFloat(floatBitsToUint(min(a, b)) | floatBitsToUint(min(b, a)));
}

// The sign is kept only if both have it.
float weft_two_way_max_f32(float a, float b) {
    uint one = floatBitsToUint(max(a, b));
    uint other = floatBitsToUint(max(b, a));
    return uintBitsToFloat((one | other) ^ ((one ^ other) & 0x80000000u));
}

float weft_round_f32(float a) {
    float above = ceil(a);
    return weft_copy_sign(select(above, above - 1.0, weft_apart(above - 0.5) > a), a);
}

// SwiftShader's own conversion rounds twice. The bit that is shifted out still breaks a tie.
float weft_unsigned_i32_f32(int a) {
    return select(float(a), 2.0 * float(int(uint(a) >> 1) | (a & 1)), a < 0);
}

int weft_to_int32_f32(float a) {
    int shift = weft_exponent_f32(a) - 150;
    uint low_bits = select(0u, uint(weft_significand_f32(a)) << uint(shift & 31), shift < 32);
    int wrapped = weft_with_sign_i32(low_bits, a < 0.0);
    return select(wrapped, int(a), shift < 8);
}

int weft_to_index_f32(float a) {
    return select(int(0x80000000u), int(a), weft_exponent_f32(a) < 158);
}

bool weft_inside_f32(float a, float b) {
    return weft_and(!weft_are_unordered_f32(a, b), weft_and(a > -1.0, trunc(a) < b));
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
    int power = weft_reduce_modulo(1 << uint(exponent >> 3), weft_power_of_two(exponent >> 3), modulus);
    power = weft_multiply_modulo(power, power << uint((exponent >> 2) & 1), modulus);
    power = weft_multiply_modulo(power, power << uint((exponent >> 1) & 1), modulus);
    return weft_multiply_modulo(power, power << uint(exponent & 1), modulus);
}

// In units of b's last bit, a is its significand times 2^gap.
float weft_rem_f32(float a, float b) {
    int above = weft_exponent_f32(a);
    int below = weft_exponent_f32(b);
    int gap = above - below;
    int modulus = weft_significand_f32(b);
    int scale = 1 << uint(gap & 31);
    if (gap > 23) {
        scale = weft_power_of_two_modulo(gap, modulus);
    }
    int digits = weft_significand_f32(a);
    int rest = weft_reduce_modulo(digits * scale, float(digits) * float(scale), modulus);
    rest -= int(floor(float(rest) * (1.0 / float(modulus)) + 0.5)) * modulus;
    float fraction = weft_apart(float(select(rest, rest + modulus, rest < 0)) / 8388608.0);
    float remainder = weft_copy_sign(fraction * weft_power_of_two(below - 127), a);
    remainder = select(remainder, a, gap < 0);
    return select(remainder, weft_nan(), any(bvec3(weft_is_nan_f32(b), above == 255, below == 0)));
}

// a - b * c without the product's rounding, where b * c is close to a. The operands must be set apart.
float weft_residual(float a, float b, float c) {
    float b_head = weft_head(b);
    float c_head = weft_head(c);
    float b_tail = weft_apart(b - b_head);
    float c_tail = weft_apart(c - c_head);
    float rest = weft_apart(a - b_head * c_head);
    rest = weft_apart(rest - b_head * c_tail);
    rest = weft_apart(rest - b_tail * c_head);
    return weft_apart(rest - b_tail * c_tail);
}

// Adds a change that is below 2^-16 of the guess, which one that is NaN or infinite never is. `least` is the
// smallest number that went into the change.
float weft_correct(float guess, float change, float least) {
    bool is_slight = weft_size_bits(change) < weft_size_bits(guess) - (16 << 23);
    return weft_apart(select(guess, guess + change, weft_and(is_slight, least > 1e-23)));
}

// The guess stands where it is zero or not finite, or where parts of the residual would underflow.
float weft_refine_quotient(float guess, float a, float b) {
    float change = weft_residual(a, guess, b) / b;
    return weft_correct(guess, change, min(min(abs(a), abs(b)), abs(guess)));
}

float weft_refine_root(float guess, float a) {
    return weft_correct(guess, 0.5 * weft_residual(a, guess, guess) / guess, a);
}

// For hardware whose division is a few ulp off: a quotient that a float can hold comes out exact. Both
// operands are first scaled, since a huge divisor's reciprocal underflows, as does a tiny one's residual.
float weft_exact_div_f32(float a, float b) {
    float scale = weft_power_of_two((127 - weft_exponent_f32(b)) >> 1);
    float above = weft_apart(weft_apart(a) * scale);
    float below = weft_apart(b * scale);
    float quotient = weft_refine_quotient(weft_apart(above / below), above, below);
    return weft_copy_sign(quotient, intBitsToFloat(floatBitsToInt(above) ^ floatBitsToInt(below)));
}

// A root that is computed as a * inversesqrt(a) is wrong for the zeros and infinity.
float weft_exact_sqrt_f32(float given) {
    float a = weft_apart(given);
    float root = weft_refine_root(weft_apart(sqrt(a)), a);
    return select(root, a, weft_or(weft_size_bits(a) == 0, floatBitsToInt(a) == 0x7f800000));
}

// Mesa turns any comparison with zero into one that NaN passes.
bool weft_truthy_f32(float a) {
    return uint(weft_size_bits(a)) - 0x00800000u <= 0x7f000000u;
}
