// The ops on i32 that GLSL lacks, or that it leaves undefined for negative operands.

// A half of the word converts to a float exactly, and the float's exponent places the top bit.
int weft_clz_i32(int a) {
    int high = int(uint(a) >> 16);
    int exponent = floatBitsToInt(float(select(a, high, high != 0))) >> 23;
    return min(select(158, 142, high != 0) - exponent, 32);
}

uint weft_magnitude_i32(int a) {
    return select(uint(a), 0u - uint(a), a < 0);
}

int weft_with_sign_i32(uint magnitude, bool is_negative) {
    return int(select(magnitude, 0u - magnitude, is_negative));
}

int weft_div_i32(int a, int b) {
    return weft_with_sign_i32(weft_magnitude_i32(a) / uint(max(b, 1)), a < 0);
}

int weft_rem_i32(int a, int b) {
    return weft_with_sign_i32(weft_magnitude_i32(a) % uint(max(b, 1)), a < 0);
}
