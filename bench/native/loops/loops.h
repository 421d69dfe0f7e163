/* Declares the C peer: each workload as a C programmer would write it with OpenMP, in portable C with no
 * intrinsics. bench/README.md gives the rules, and the command that shows which loops GCC vectorises. */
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

#endif
