/* The workloads in plain C: each kernel's own loops, inside a parallel loop over its grid. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "call.h"

typedef struct bench_call bench_call;

typedef struct bench_loop {
    const char *job;
    void (*run)(const bench_call *call);
} bench_loop;

/* Each list ends with a NULL job. */
extern const bench_loop bench_compute_loops[], bench_memory_loops[], bench_chain_loops[];

/* Unlike fminf and fmaxf, these are single instructions. */
static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline int clamp(int index, int last) {
    return index < 0 ? 0 : index > last ? last : index;
}

#endif
