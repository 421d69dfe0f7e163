/* Declares the C peer of a kernel that writes in place. */
#ifndef BENCH_ADD_SCALED_H
#define BENCH_ADD_SCALED_H

#include <stddef.h>

/* Does `a[i] += scale * b[i]` on all cores. */
void bench_add_scaled(float *restrict a, float scale, const float *restrict b, size_t count);

#endif
