/* Three workloads written by hand with WebAssembly's 128-bit intrinsics, as a yardstick for the code that
 * Weft makes. index.js compiles and calls them. */
#include <wasm_simd128.h>

#define EXPORT(name) __attribute__((export_name(#name))) void name

enum { LANES = 4 };

/* Packs each panel of `b` into `panel`, and keeps a block of the product in registers. A larger block would
 * spill. */
EXPORT(multiply)(const float *a, const float *b, float *product, v128_t *panel, int size) {
    enum { ROWS = 4, VECTORS = 2 };
    for (int x = 0; x < size; x += VECTORS * LANES) {
        for (int i = 0; i < size; i++)
            for (int v = 0; v < VECTORS; v++)
                panel[i * VECTORS + v] = wasm_v128_load(&b[i * size + x + v * LANES]);
        for (int y = 0; y < size; y += ROWS) {
            v128_t sums[ROWS][VECTORS] = {0};
            for (int i = 0; i < size; i++) {
                for (int r = 0; r < ROWS; r++) {
                    v128_t factor = wasm_v128_load32_splat(&a[(y + r) * size + i]);
                    for (int v = 0; v < VECTORS; v++)
                        sums[r][v] =
                            wasm_f32x4_add(sums[r][v], wasm_f32x4_mul(factor, panel[i * VECTORS + v]));
                }
            }
            for (int r = 0; r < ROWS; r++)
                for (int v = 0; v < VECTORS; v++)
                    wasm_v128_store(&product[(y + r) * size + x + v * LANES], sums[r][v]);
        }
    }
}

/* Steps several vectors of cells together. A cell that has escaped never comes back inside, so it needs no
 * mask. */
EXPORT(mandelbrot)(float *trips, int size, float left, float bottom, float step, int limit) {
    enum { VECTORS = 4 };
    for (int row = 0; row < size; row++) {
        v128_t imaginary = wasm_f32x4_splat(bottom + step * (float)row);
        for (int column = 0; column < size; column += VECTORS * LANES) {
            v128_t real[VECTORS], x[VECTORS] = {0}, y[VECTORS] = {0}, counts[VECTORS] = {0};
            for (int v = 0; v < VECTORS; v++) {
                v128_t columns = wasm_f32x4_add(wasm_f32x4_splat((float)(column + v * LANES)),
                                                wasm_f32x4_make(0, 1, 2, 3));
                real[v] =
                    wasm_f32x4_add(wasm_f32x4_splat(left), wasm_f32x4_mul(wasm_f32x4_splat(step), columns));
            }
            v128_t any = wasm_i32x4_splat(-1);
            for (int trip = 0; trip < limit && wasm_i32x4_bitmask(any); trip++) {
                any = wasm_i32x4_splat(0);
                for (int v = 0; v < VECTORS; v++) {
                    v128_t xx = wasm_f32x4_mul(x[v], x[v]), yy = wasm_f32x4_mul(y[v], y[v]);
                    v128_t is_inside = wasm_f32x4_le(wasm_f32x4_add(xx, yy), wasm_f32x4_splat(4));
                    counts[v] = wasm_i32x4_sub(counts[v], is_inside);
                    any = wasm_v128_or(any, is_inside);
                    y[v] = wasm_f32x4_add(wasm_f32x4_mul(wasm_f32x4_add(x[v], x[v]), y[v]), imaginary);
                    x[v] = wasm_f32x4_add(wasm_f32x4_sub(xx, yy), real[v]);
                }
            }
            for (int v = 0; v < VECTORS; v++)
                wasm_v128_store(&trips[row * size + column + v * LANES], wasm_f32x4_convert_i32x4(counts[v]));
        }
    }
}

static void average(const float *from, float *to, int size) {
    v128_t sum = wasm_f32x4_add(wasm_f32x4_add(wasm_v128_load(from), wasm_v128_load(from - 1)),
                                wasm_v128_load(from + 1));
    sum = wasm_f32x4_add(wasm_f32x4_add(sum, wasm_v128_load(from - size)), wasm_v128_load(from + size));
    wasm_v128_store(to, wasm_f32x4_mul(sum, wasm_f32x4_splat(0.2F)));
}

/* Both plates already have the fixed edges. A row's last vector overlaps the one before. */
EXPORT(sweep)(const float *from, float *to, int size) {
    for (int row = size; row < size * (size - 1); row += size) {
#pragma clang loop unroll_count(4)
        for (int at = row + 1; at < row + size - 1 - LANES; at += LANES)
            average(from + at, to + at, size);
        average(from + row + size - 1 - LANES, to + row + size - 1 - LANES, size);
    }
}
