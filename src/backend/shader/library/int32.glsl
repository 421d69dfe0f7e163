// The ops on i32 that GLSL lacks, or leaves undefined for negative operands.

// A half of the word converts to a float exactly, and the float's exponent places the top bit.
int weft_clz_i32(int a) {
    int high = int(uint(a) >> 16);
    int exponent = floatBitsToInt(float(high != 0 ? high : a)) >> 23;
    return min((high != 0 ? 142 : 158) - exponent, 32);
}

uint weft_magnitude_i32(int a) {
    return a < 0 ? 0u - uint(a) : uint(a);
}

int weft_with_sign_i32(uint magnitude, bool is_negative) {
    return int(is_negative ? 0u - magnitude : magnitude);
}

int weft_div_i32(int a, int b) {
    return weft_with_sign_i32(weft_magnitude_i32(a) / uint(max(b, 1)), a < 0);
}

int weft_rem_i32(int a, int b) {
    return weft_with_sign_i32(weft_magnitude_i32(a) % uint(max(b, 1)), a < 0);
}
