// A word as the four bytes of an RGBA8 texel, lowest first.

vec4 weft_spread_bytes(uint word) {
    return vec4(ivec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u)) * (1.0 / 255.0);
}

uint weft_gather_bytes(vec4 texel) {
    uvec4 bytes = uvec4(ivec4(texel * 255.0 + 0.5));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}
