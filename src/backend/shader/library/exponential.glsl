// Exponentials, logarithms, powers and roots. Drivers' own are too coarse, and differ. Each polynomial is a
// minimax fit for relative error, and the error given is that of the fit, with its coefficients rounded to
// float32.

// ln 2 in two parts. The head has 12 bits, so that its product with an exponent is exact.
const float weft_ln2_head = 0.693115234375;

const float weft_ln2_tail = 3.19461833e-5;

// a * 2^exponent, in two steps so that the exponent may run from -252 to 254.
float weft_scale(float a, int exponent) {
    return a * weft_power_of_two(exponent >> 1) * weft_power_of_two(exponent - (exponent >> 1));
}

// Gives p, where e^a = (1 + p) * 2^exponent. Fitted to e^r - 1 for |r| <= 0.347, within 1.4e-8.
float weft_split_exp(float a, out int exponent) {
    float bounded = abs(a) > 128.0 ? weft_times_sign(128.0, a) : a;
    float k = floor(bounded * 1.44269504 + 0.5);
    float r = bounded - k * weft_ln2_head - k * weft_ln2_tail;
    exponent = int(k);
    float high = 0.0416674092 + r * (0.00836626068 + r * 0.00138737226);
    return r + r * r * (0.49999997 + r * (0.166665465 + r * high));
}

float weft_exp_f32(float a) {
    int exponent;
    float p = weft_split_exp(a, exponent);
    return weft_scale(1.0 + p, exponent);
}

// Works at half size, because 2^128 is not a float.
float weft_expm1_f32(float a) {
    int exponent;
    float p = weft_split_exp(a, exponent);
    float scale = weft_power_of_two(clamp(exponent - 1, -64, 127));
    float result = 2.0 * (scale - 0.5 + scale * p);
    return abs(a) < 1e-9 ? a : a > 89.0 ? weft_infinity() : result;
}

// e^|a| / 2, which is finite for longer than e^|a| is.
float weft_half_exp(float a) {
    int exponent;
    float p = weft_split_exp(abs(a), exponent);
    return weft_scale(1.0 + p, exponent - 1);
}

float weft_cosh_f32(float a) {
    float h = weft_half_exp(a);
    return h + 0.25 / h;
}

// Fitted to sinh for |a| <= 1, within 2.4e-8.
float weft_sinh_f32(float a) {
    float h = weft_half_exp(a);
    float z = a * a;
    float small = a * (1.0 + z * (0.166667163 + z * (0.00833027344 + z * 0.000203729534)));
    return weft_copy_sign(z < 1.0 ? small : h - 0.25 / h, a);
}

float weft_tanh_f32(float a) {
    int exponent;
    float p = weft_split_exp(2.0 * abs(a), exponent);
    float scale = weft_power_of_two(exponent);
    float grown = scale - 1.0 + scale * p;
    return weft_copy_sign(abs(a) > 9.0 ? 1.0 : grown / (grown + 2.0), a);
}

// Gives f, where |a| = (1 + f) * 2^exponent and 1 + f lies between the square roots of 1/2 and 2.
float weft_split_binary(float a, out float exponent) {
    int offset = (floatBitsToInt(a) & 0x7fffffff) - 0x3f3504f3;
    exponent = float(offset >> 23);
    return intBitsToFloat((offset & 0x7fffff) + 0x3f3504f3) - 1.0;
}

// ln(1 + f) - f. ln(1 + f) is 2 atanh(s), which was fitted for |s| <= 0.1716, within 8.1e-10.
float weft_log_excess(float f) {
    float s = f / (2.0 + f);
    float z = s * s;
    return s * (z * (0.666667759 + z * (0.399775833 + z * 0.298708439)) - f);
}

bool weft_is_positive_normal(float a) {
    return floatBitsToUint(a) - 0x800000u < 0x7f000000u;
}

// `result` where a is positive and normal, and otherwise what every logarithm gives.
float weft_finish_log(float a, float result) {
    float special = weft_exponent_f32(a) == 0 ? -weft_infinity() : a < 0.0 ? weft_nan() : a;
    return weft_is_positive_normal(a) ? result : special;
}

// ln(a) + addend, for an addend that is too small to survive being added later.
float weft_log_plus(float a, float addend) {
    float exponent;
    float f = weft_split_binary(a, exponent);
    float tail = weft_log_excess(f) + (exponent * weft_ln2_tail + addend);
    return weft_finish_log(a, exponent * weft_ln2_head + (f + tail));
}

float weft_log_f32(float a) {
    return weft_log_plus(a, -0.0);
}

// Adds back what rounding took from 1 + a. abs() stops a compiler from cancelling the ones.
float weft_log1p_f32(float a) {
    float sum = 1.0 + a;
    float result = weft_log_plus(sum, (a - (abs(sum) - 1.0)) / sum);
    return abs(a) < 1e-9 ? a : result;
}

float weft_log2_f32(float a) {
    float exponent;
    float f = weft_split_binary(a, exponent);
    return weft_finish_log(a, exponent + (f + (f * 0.442695041 + weft_log_excess(f) * 1.44269504)));
}

// log10(2) is in two parts, so that powers of ten give whole numbers.
float weft_log10_f32(float a) {
    float exponent;
    float f = weft_split_binary(a, exponent);
    float tail = exponent * 4.60503907e-6 + (f + weft_log_excess(f)) * 0.434294482;
    return weft_finish_log(a, exponent * 0.301025390625 + tail);
}

float weft_asinh_f32(float a) {
    float x = abs(a);
    bool is_huge = x > 1e9;
    float result = weft_log1p_f32(is_huge ? x : x + x * x / (1.0 + sqrt(1.0 + x * x)));
    return weft_copy_sign(is_huge ? result + 0.693147181 : result, a);
}

float weft_acosh_f32(float a) {
    float x = a - 1.0;
    bool is_huge = a > 1e9;
    float result = weft_log1p_f32(is_huge ? x : x + sqrt(x * x + 2.0 * x));
    return a < 1.0 ? weft_nan() : is_huge ? result + 0.693147181 : result;
}

float weft_atanh_f32(float a) {
    float x = abs(a);
    float result = 0.5 * weft_log1p_f32(2.0 * x / (1.0 - x));
    return x > 1.0 ? weft_nan() : weft_copy_sign(result, a);
}

// log2 |a| as a 12-bit head and a tail, good to about 32 bits together. With s = f / (2 + f) it is the
// exponent plus 2 atanh(s) / ln 2, which was fitted for |s| <= 0.1716, within 1.1e-11.
vec2 weft_precise_log2(float a) {
    float exponent;
    float f = weft_split_binary(a, exponent);
    float inverse_sum = 1.0 / (2.0 + f);
    float s_head = weft_head(f * inverse_sum);
    float f_head = weft_head(f);
    float s_tail = (f - 2.0 * s_head - s_head * f_head - s_head * (f - f_head)) * inverse_sum;
    float s = s_head + s_tail;
    float z = s * s;
    float first = s_head * 2.8857421875;
    float rest = s_tail * 2.88539008 - s_head * 0.000352105708 +
                 s * z * (0.961796701 + z * 0.577078819 + z * z * (0.411927283 + z * 0.336489797));
    float head = weft_head(exponent + first + rest);
    return vec2(head, exponent - head + first + rest);
}

// 2^(head + tail). The leading terms are summed exactly, so that only the last addition rounds by much and a
// power that a float can hold comes out exact. Fitted to 2^r for |r| <= 0.5, within 3.1e-9.
float weft_precise_exp2(float head, float tail) {
    float coarse = floor((head + tail) * 2048.0 + 0.5) / 2048.0;
    float k = floor(coarse + 0.5);
    float r_head = coarse - k;
    float r_tail = head - coarse + tail;
    float r = r_head + r_tail;
    float z = r * r;
    float high = 0.00961850025 + r * 0.00133900123 + z * 0.000153293877;
    float rest = r_tail * weft_ln2_head + r * weft_ln2_tail + z * (0.240226477 + r * 0.0555036254 + z * high);
    return weft_scale(1.0 + r_head * weft_ln2_head + rest, int(k));
}

// a^b from `size`, which is |a|^b: an odd power keeps a's sign, and a negative number has no fractional
// power. JavaScript has no infinite power of 1 either.
float weft_finish_pow(float a, float b, float size) {
    bool is_whole = floor(b) == b;
    bool is_even = floor(0.5 * b) == 0.5 * b;
    bool is_negative = weft_is_positive_normal(-a);
    bool is_undecided = any(bvec2(weft_are_unordered_f32(a, b), abs(a) == 1.0 && abs(b) == weft_infinity()));
    float power = weft_with_sign_f32(size, floatBitsToInt(a) < 0 && is_whole && !is_even);
    power = is_undecided || (is_negative && !is_whole) ? weft_nan() : power;
    return b == 0.0 ? 1.0 : power;
}

float weft_pow_f32(float a, float b) {
    vec2 logarithm = weft_precise_log2(a);
    float b_head = weft_head(b);
    float head = b_head * logarithm.x;
    float size = weft_precise_exp2(head, (b - b_head) * logarithm.x + b * logarithm.y);
    float limit = head > 0.0 ? weft_infinity() : 0.0;
    bool is_extreme = any(bvec2(abs(head) > 160.0, !weft_is_positive_normal(abs(a))));
    return weft_finish_pow(a, b, is_extreme ? limit : size);
}

float weft_fast_pow_f32(float a, float b) {
    float size = pow(abs(a), b);
    return weft_finish_pow(a, b, a == 0.0 ? (b < 0.0 ? weft_infinity() : 0.0) : size);
}

// A third of the bits and a Newton step give the root to 8 bits, all that a perfect cube's has. The cube of
// that is exact, and the series of (1 + d)^(1/3) supplies the rest. Scaling keeps the cube within range.
float weft_cbrt_f32(float a) {
    bool is_large = abs(a) > 1.0;
    float x = abs(a) * (is_large ? 1.0 / 1073741824.0 : 1073741824.0);
    float root = intBitsToFloat(int(float(floatBitsToInt(x)) / 3.0) + 0x2a510000);
    root = (2.0 * root + x / (root * root)) / 3.0;
    root = intBitsToFloat(floatBitsToInt(root) + 0x8000 & ~0xffff);
    float cube = root * root * root;
    float d = (x - cube) / cube;
    root += root * d * (1.0 / 3.0 + d * (-1.0 / 9.0 + d * (5.0 / 81.0)));
    root *= is_large ? 1024.0 : 1.0 / 1024.0;
    return weft_exponent_f32(a) == 0 || weft_exponent_f32(a) == 255 ? a : weft_times_sign(root, a);
}

// Scales by a power of two, so that the squares stay in range. An infinity wins over NaN.
float weft_hypot_f32(float a, float b) {
    int exponent = clamp(max(weft_exponent_f32(a), weft_exponent_f32(b)) - 127, -126, 126);
    vec2 scaled = vec2(a, b) * weft_power_of_two(-exponent);
    float size = weft_exact_sqrt_f32(scaled.x * scaled.x + scaled.y * scaled.y) * weft_power_of_two(exponent);
    return abs(a) == weft_infinity() || abs(b) == weft_infinity() ? weft_infinity() : size;
}
