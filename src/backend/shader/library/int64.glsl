// An i64 is a uvec2: the low word, then the high word, in two's complement.

uvec2 weft_add_i64(uvec2 a, uvec2 b) {
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 weft_sub_i64(uvec2 a, uvec2 b) {
    return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x));
}

// All 64 bits of the product of two words.
uvec2 weft_wide_product(uint a, uint b) {
    uint first = (a >> 16) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16);
    uint second = (a & 0xffffu) * (b >> 16) + (first & 0xffffu);
    return uvec2(a * b, (a >> 16) * (b >> 16) + (first >> 16) + (second >> 16));
}

uvec2 weft_mul_i64(uvec2 a, uvec2 b) {
    return weft_wide_product(a.x, b.x) + uvec2(0u, a.x * b.y + a.y * b.x);
}

uvec2 weft_neg_i64(uvec2 a) {
    return weft_sub_i64(uvec2(0u), a);
}

uvec2 weft_with_sign_i64(uvec2 magnitude, bool is_negative) {
    uvec2 negated = weft_neg_i64(magnitude);
    return select(magnitude, negated, is_negative);
}

uvec2 weft_abs_i64(uvec2 a) {
    return weft_with_sign_i64(a, int(a.y) < 0);
}

uvec2 weft_and_i64(uvec2 a, uvec2 b) {
    return a & b;
}

uvec2 weft_or_i64(uvec2 a, uvec2 b) {
    return a | b;
}

uvec2 weft_xor_i64(uvec2 a, uvec2 b) {
    return a ^ b;
}

bool weft_lt_i64(uvec2 a, uvec2 b) {
    return select(int(a.y) < int(b.y), a.x < b.x, a.y == b.y);
}

bool weft_le_i64(uvec2 a, uvec2 b) {
    return !weft_lt_i64(b, a);
}

bool weft_eq_i64(uvec2 a, uvec2 b) {
    return ((a.x ^ b.x) | (a.y ^ b.y)) == 0u;
}

bool weft_ne_i64(uvec2 a, uvec2 b) {
    return !weft_eq_i64(a, b);
}

bool weft_inside_i64(uvec2 a, uvec2 b) {
    return select(a.y < b.y, a.x < b.x, a.y == b.y);
}

bool weft_truthy_i64(uvec2 a) {
    return (a.x | a.y) != 0u;
}

uvec2 weft_min_i64(uvec2 a, uvec2 b) {
    return select(b, a, weft_lt_i64(a, b));
}

uvec2 weft_max_i64(uvec2 a, uvec2 b) {
    return select(a, b, weft_lt_i64(a, b));
}

// By 0 to 63 bits. A word shifted by 32 is undefined, so the bits that change words move in two steps.
uvec2 weft_shl_i64(uvec2 a, int count) {
    uint part = uint(count & 31);
    uvec2 moved = uvec2(a.x << part, (a.y << part) | ((a.x >> 1) >> (31u - part)));
    return select(uvec2(0u, moved.x), moved, count < 32);
}

// By 0 to 63 bits.
uvec2 weft_ushr_i64(uvec2 a, int count) {
    uint part = uint(count & 31);
    uvec2 moved = uvec2((a.x >> part) | ((a.y << 1) << (31u - part)), a.y >> part);
    return select(uvec2(moved.y, 0u), moved, count < 32);
}

int weft_clz_i64(uvec2 a) {
    return weft_clz_i32(int(select(a.x, a.y, a.y != 0u))) + select(32, 0, a.y != 0u);
}

uvec2 weft_convert_i32_i64(int a) {
    return uvec2(uint(a), uint(a >> 31));
}

uvec2 weft_unsigned_i32_i64(int a) {
    return uvec2(uint(a), 0u);
}

int weft_convert_i64_i32(uvec2 a) {
    return int(a.x);
}

uvec2 weft_convert_f32_i64(float a) {
    float size = abs(weft_apart(a));
    float high = floor(size / 4294967296.0);
    return weft_with_sign_i64(uvec2(uint(size - high * 4294967296.0), uint(high)), a < 0.0);
}

// Rounds by hand, since GLSL does not say which way float() rounds.
float weft_convert_i64_f32(uvec2 a) {
    uvec2 magnitude = weft_abs_i64(a);
    int zeros = weft_clz_i64(magnitude);
    uvec2 top = weft_shl_i64(magnitude, zeros);
    uint kept = top.y >> 8;
    uint carry = ((top.y & 0xffu) + 0x7fu + ((kept & 1u) | uint(top.x != 0u))) >> 8;
    uint bits = (uint(189 - zeros) << 23) + kept + carry;
    return uintBitsToFloat(select(bits | (a.y & 0x80000000u), 0u, zeros == 64));
}
