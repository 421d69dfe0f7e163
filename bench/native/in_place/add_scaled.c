/* This loop has a file of its own, because it is compiled with the options of the other C peers. */
#include "add_scaled.h"

void bench_add_scaled(float *restrict a, float scale, const float *restrict b, size_t count) {
#pragma omp parallel for simd
    for (size_t i = 0; i < count; i++)
        a[i] += scale * b[i];
}
