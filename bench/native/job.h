/* Declares a job, which is a workload of bench/workloads/ as C data: its kernels, and the calls to them.
 * write-jobs.js generates the jobs when the benchmark is built. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>

typedef struct bench_shape {
    int rank;
    size_t size[3]; /* the sizes from x to z, which are 1 for axes beyond the rank */
} bench_shape;

/* An array is filled with random numbers that have the range and the properties of the workload's own. An
 * argument of rank 0 is the number `low`. */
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
    size_t index; /* the position of the job's argument, or of the earlier step */
    double number;
} bench_operand;

/* A step is one call of a kernel. */
typedef struct bench_step {
    size_t kernel;
    size_t operand_count;
    const bench_operand *operands;
} bench_step;

/* A job's result is that of its last step. */
typedef struct bench_job {
    const char *name, *title;
    const char *functions; /* the source of the functions that its kernels call, or NULL */
    int result_components;
    double tolerance;     /* the absolute error allowed in a number of the result */
    double outlier_share; /* the share of the numbers that may exceed it */
    double warm_up_ms;    /* how long a process calls before its turn */
    bool is_compute_bound;
    bool has_cheaper_loops; /* whether its C does less work than its kernels, since it may write anywhere */
    bool is_outside_means;  /* whether the geometric means leave it out */
    bool is_large;          /* whether only a GPU runs it, so that its C loop computes only a sample */
    bool is_long;           /* whether it takes seconds, and so runs only when it is named */
    bool is_plan;           /* whether its steps run as one weft_plan */
    bool ends_in_buffer;    /* whether its result stays in a weft_buffer */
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

/* Returns 0 for an argument that is a number. */
static inline size_t bench_argument_bytes(const bench_job *job, size_t index) {
    return bench_cell_count(job->arguments[index].shape) * sizeof(float);
}

static inline bench_shape bench_result_grid(const bench_job *job) {
    return job->kernels[job->steps[job->step_count - 1].kernel].grid;
}

#endif
