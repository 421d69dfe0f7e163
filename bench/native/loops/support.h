/* Defines what the workloads in C share: vector math functions, and helpers for the edges of an image. */
#ifndef BENCH_LOOPS_SUPPORT_H
#define BENCH_LOOPS_SUPPORT_H

#include <math.h>
#include <string.h>

/* glibc declares the vector forms in its libmvec only under -ffast-math. That flag would also let GCC
 * approximate divisions and square roots, which Weft rounds correctly, so the forms are declared here. */
#if defined __x86_64__ && defined __GLIBC__
/* NOLINTBEGIN(readability-redundant-declaration) */
#pragma omp declare simd notinbranch
float expf(float);
#pragma omp declare simd notinbranch
float logf(float);
#pragma omp declare simd notinbranch
float sinf(float);
#pragma omp declare simd notinbranch
float cosf(float);
/* NOLINTEND(readability-redundant-declaration) */
#endif

/* GCC does not vectorise across a loop whose trip count depends on the data. Such a loop is written for a
 * batch of this many cells, which take each trip together. */
enum { BATCH = 32 };

/* Unlike fminf and fmaxf, these two compile to single instructions. */
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline int clamp(int index, int last) {
    return index < 0 ? 0 : index > last ? last : index;
}

/* Repeats a row's first and last cells `margin` times beyond its ends, so that a filter needs no clamp. */
static inline void extend_edges(float *row, int width, int margin) {
    for (int i = 1; i <= margin; i++) {
        row[-i] = row[0];
        row[width - 1 + i] = row[width - 1];
    }
}

/* Copies a row to padded + margin, and extends its edges. */
static inline void pad_row(float *restrict padded, const float *restrict row, int width, int margin) {
    memcpy(padded + margin, row, width * sizeof *row);
    extend_edges(padded + margin, width, margin);
}

#endif
