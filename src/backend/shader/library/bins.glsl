// The bins of a scatter, for WGSL alone. Its atomics are on 32-bit integers, so a bin is up to three words of
// `bins`, which start as zeros. wgsl/scatter.c chooses among the forms. Each has a function that updates a
// bin, and one that gives its value as an f64.

void weft_add_whole_to_bin(uint at, uvec2 value) {
    uint high = value.y + uint(atomicAdd(&bins[at], value.x) + value.x < value.x);
    if (high != 0u) {
        atomicAdd(&bins[at + 1u], high);
    }
}

uvec2 weft_whole_of_bin(uint at) {
    return weft_convert_i64_f64(uvec2(atomicLoad(&bins[at]), atomicLoad(&bins[at + 1u])));
}

// Adds to the first of three floats. What that rounds away goes to the second, and so on.
void weft_add_to_bin(uint at, float value) {
    float term = value;
    uint word = at;
    for (; weft_and(word < at + 3u, weft_size_bits(term) != 0);) {
        uint seen = atomicLoad(&bins[word]);
        float before = uintBitsToFloat(seen);
        float sum = weft_apart(before + term);
        if (atomicCompareExchangeWeak(&bins[word], seen, floatBitsToUint(sum)).exchanged) {
            float added = weft_apart(sum - before);
            float lost = weft_apart(before - weft_apart(sum - added)) + weft_apart(term - added);
            term = select(0.0, weft_apart(lost), weft_is_finite_f32(sum));
            word++;
        }
    }
}

void weft_add_wide_to_bin(uint at, uvec2 value) {
    uvec2 rest = value;
    int part = 0;
    for (; part < 3; part++) {
        float term = weft_convert_f64_f32(rest);
        weft_add_to_bin(at, term);
        rest = select(uvec2(0u), weft_sub_f64(rest, weft_convert_f32_f64(term)), weft_is_finite_f32(term));
    }
}

uvec2 weft_sum_of_bin(uint at) {
    uvec2 sum = uvec2(0u);
    uint word = at;
    for (; word < at + 3u; word++) {
        sum = weft_add_f64(sum, weft_convert_f32_f64(uintBitsToFloat(atomicLoad(&bins[word]))));
    }
    return sum;
}

// A minimum or a maximum is the greatest key. A key is a float's bits, changed so that they sort as the fold
// prefers them, with NaN above all and nothing at 0. `flip` is all ones for a minimum, and else 0.
uvec2 weft_key_of(uvec2 bits, bool is_nan, uint flip) {
    uint below = uint(int(bits.y) >> 31);
    return select(bits ^ uvec2(below ^ flip, (below | 0x80000000u) ^ flip), uvec2(~0u), is_nan);
}

uvec2 weft_bits_of_key(uvec2 key, uint flip) {
    uint below = ~uint(int(key.y ^ flip) >> 31);
    return key ^ uvec2(below ^ flip, (below | 0x80000000u) ^ flip);
}

void weft_offer_to_bin(uint at, float value, uint flip) {
    uint key = weft_key_of(uvec2(0u, floatBitsToUint(value)), weft_is_nan_f32(value), flip).y;
    if (key > atomicLoad(&bins[at])) {
        atomicMax(&bins[at], key);
    }
}

uvec2 weft_best_of_bin(uint at, uint flip) {
    uint key = max(atomicLoad(&bins[at]), 0x007fffffu);
    return weft_convert_f32_f64(uintBitsToFloat(weft_bits_of_key(uvec2(0u, key), flip).y));
}

// The grid is run twice. The first pass settles the key's high word, and the second its low word.
void weft_offer_wide_to_bin(uint at, uvec2 value, uint flip, bool is_second_pass) {
    uvec2 key = weft_key_of(value, weft_is_nan_f64(value), flip);
    if (!is_second_pass) {
        atomicMax(&bins[at + 1u], key.y);
    } else if (key.y == atomicLoad(&bins[at + 1u])) {
        atomicMax(&bins[at], key.x);
    }
}

uvec2 weft_wide_best_of_bin(uint at, uint flip) {
    uvec2 key = uvec2(atomicLoad(&bins[at]), atomicLoad(&bins[at + 1u]));
    return weft_bits_of_key(select(key, uvec2(~0u, 0x000fffffu), key.y == 0u), flip);
}
