/* A workload of bench/workloads/, as write-jobs.js records it: its kernels, and the calls to them. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_shape {
    int rank;
    size_t size[3]; /* x first, and 1 past the rank */
} bench_shape;

/* An array is drawn afresh at random, with the traits of the workload's own. With no axes it is a number. */
typedef struct bench_argument {
    bench_shape shape;
    double low, high;
    bool is_whole, is_sorted;
} bench_argument;

typedef struct bench_constant {
    const char *name;
    double value;
} bench_constant;

typedef struct bench_kernel {
    const char *source;
    bench_shape grid;
    unsigned loop_limit;
    size_t constant_count;
    const bench_constant *constants;
} bench_kernel;

typedef struct bench_operand {
    enum { BENCH_NUMBER, BENCH_ARGUMENT, BENCH_RESULT } kind;
    size_t index; /* of the job's argument, or of an earlier step */
    double number;
} bench_operand;

typedef struct bench_step {
    size_t kernel;
    size_t operand_count;
    const bench_operand *operands;
} bench_step;

/* Its result is its last step's. */
typedef struct bench_job {
    const char *name, *title;
    const char *functions; /* those that its kernels call, or NULL */
    int result_components;
    double tolerance, stray_share;
    bool is_compute_bound;
    bool is_aside; /* left out of the means */
    bool is_large; /* only a GPU runs it, and its C loop gives only a sample of its cells */
    bool is_plan;
    bool ends_in_buffer;
    size_t argument_count, kernel_count, step_count;
    const bench_argument *arguments;
    const bench_kernel *kernels;
    const bench_step *steps;
} bench_job;

extern const bench_job bench_jobs[];
extern const size_t bench_job_count;

static inline size_t bench_cell_count(bench_shape shape) {
    return shape.size[0] * shape.size[1] * shape.size[2];
}

/* 0 for a number. */
static inline size_t bench_argument_bytes(const bench_job *job, size_t index) {
    return bench_cell_count(job->arguments[index].shape) * sizeof(float);
}

static inline bench_shape bench_result_grid(const bench_job *job) {
    return job->kernels[job->steps[job->step_count - 1].kernel].grid;
}

#endif
