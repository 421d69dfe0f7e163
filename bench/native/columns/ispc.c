/* This column runs the ISPC kernels of loops/compute.ispc, and shares their grids among OpenMP's threads. */
#include "column.h"
#include "cores.h"
#include "process.h"

#include <string.h>

enum { LANE_COUNT = 16, MOST_PIECES = 256 };

typedef void kernel(const bench_call *call, int first, int end);

/* These symbols are weak, so they are NULL in a build without ISPC. */
__attribute__((weak)) kernel bench_ispc_matmul, bench_ispc_matmul_flat, bench_ispc_convolution,
    bench_ispc_mandelbrot, bench_ispc_n_body, bench_ispc_black_scholes, bench_ispc_ray_marcher,
    bench_ispc_histogram, bench_ispc_template_matching;

static const struct {
    const char *job;
    kernel *fill;
} kernels[] = {
    {"matmul", bench_ispc_matmul},
    {"matmul-flat", bench_ispc_matmul_flat},
    {"convolution", bench_ispc_convolution},
    {"mandelbrot", bench_ispc_mandelbrot},
    {"n-body", bench_ispc_n_body},
    {"black-scholes", bench_ispc_black_scholes},
    {"ray-marcher", bench_ispc_ray_marcher},
    {"histogram", bench_ispc_histogram},
    {"template-matching", bench_ispc_template_matching},
};

static kernel *find_kernel(const bench_job *job) {
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        if (strcmp(kernels[i].job, job->name) == 0)
            return kernels[i].fill;
    return NULL;
}

static const char *probe(const bench_column *column) {
    (void)column;
    if (!kernels[0].fill)
        bench_fail("it needs x86-64, and `ispc` on the PATH when the benchmark is built");
    return NULL;
}

static bool takes(const bench_job *job) {
    return find_kernel(job) != NULL;
}

static void *prepare(bench_trial *trial) {
    bench_pin_openmp_threads();
    return trial;
}

static void run(void *state) {
    const bench_trial *trial = state;
    kernel *fill = find_kernel(trial->job);
    bench_shape grid = bench_result_grid(trial->job);
    int length = grid.size[grid.rank - 1];
    int unit = grid.rank == 1 ? LANE_COUNT : ISPC_ROW_GROUP;
    int piece = (length + unit * MOST_PIECES - 1) / (unit * MOST_PIECES) * unit;
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < length; first += piece)
        fill(&trial->call, first, first + piece < length ? first + piece : length);
}

const bench_column bench_ispc = {
    .name = "ispc",
    .title = "ISPC, 16 lanes",
    .probe = probe,
    .takes = takes,
    .prepare = prepare,
    .run = run,
};
