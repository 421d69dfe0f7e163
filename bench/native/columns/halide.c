/* This column runs the Halide pipelines of loops/images.py, on Halide's own threads. */
#include "column.h"
#include "process.h"

#include <stdint.h>
#include <string.h>

enum { SWEEPS_A_CALL = 4, FLOAT_CODE = 2 };

/* These have the layouts of halide_dimension_t and halide_buffer_t. */
typedef struct dimension {
    int32_t min, extent, stride;
    uint32_t flags;
} dimension;

typedef struct buffer {
    uint64_t device;
    const void *device_interface, *host;
    uint64_t flags;
    uint8_t code, bits;
    uint16_t lanes;
    int32_t rank;
    dimension *dimensions;
    void *padding;
} buffer;

typedef int unary(buffer *input, buffer *result);
typedef int binary(buffer *input, buffer *weights, buffer *result);

/* These symbols are weak, so they are NULL in a build without Halide. */
__attribute__((weak)) unary bench_halide_life, bench_halide_sweeps, bench_halide_large_sweeps,
    bench_halide_filter;
__attribute__((weak)) binary bench_halide_convolution, bench_halide_blur;

typedef struct pipeline {
    const char *job;
    unary *of_one;
    binary *of_two;
    bool is_repeated;
} pipeline;

static const pipeline pipelines[] = {
    {"life", .of_one = bench_halide_life},
    {"convolution", .of_two = bench_halide_convolution},
    {"stencil-textures", bench_halide_sweeps, .is_repeated = true},
    {"stencil-pipeline", bench_halide_sweeps, .is_repeated = true},
    {"stencil-large", bench_halide_large_sweeps, .is_repeated = true},
    {"filter-textures", .of_one = bench_halide_filter},
    {"filter-pipeline", .of_one = bench_halide_filter},
    {"blur", .of_two = bench_halide_blur},
};

typedef struct state {
    const bench_job *job;
    buffer inputs[2], result, spare;
} state;

static const pipeline *find_pipeline(const bench_job *job) {
    for (size_t i = 0; i < sizeof pipelines / sizeof *pipelines; i++)
        if (strcmp(pipelines[i].job, job->name) == 0)
            return &pipelines[i];
    return NULL;
}

static const char *probe(const bench_column *column) {
    (void)column;
    if (!pipelines[0].of_one)
        bench_fail("it needs Halide's Python package when the benchmark is built");
    return NULL;
}

static bool takes(const bench_job *job) {
    return find_pipeline(job) != NULL;
}

static buffer describe(const float *data, bench_shape shape) {
    dimension *dimensions = bench_allocate(sizeof(dimension[3]));
    for (int axis = 0, stride = 1; axis < shape.rank; stride *= (int)shape.size[axis++])
        dimensions[axis] = (dimension){.extent = (int32_t)shape.size[axis], .stride = stride};
    return (buffer){.host = data,
                    .code = FLOAT_CODE,
                    .bits = 32,
                    .lanes = 1,
                    .rank = shape.rank,
                    .dimensions = dimensions};
}

static void *prepare(bench_trial *trial) {
    const bench_job *job = trial->job;
    state *s = bench_allocate(sizeof *s);
    *s = (state){job, .result = describe(trial->call.result, bench_result_grid(job)),
                 .spare = describe(bench_allocate(trial->result_bytes), bench_result_grid(job))};
    for (size_t i = 0; i < job->argument_count; i++)
        s->inputs[i] = describe(trial->call.arrays[i], job->arguments[i].shape);
    return s;
}

static void run(void *context) {
    state *s = context;
    const pipeline *p = find_pipeline(s->job);
    int status = 0;
    if (!p->is_repeated)
        status = p->of_one ? p->of_one(s->inputs, &s->result)
                           : p->of_two(&s->inputs[0], &s->inputs[1], &s->result);
    for (size_t done = 0; p->is_repeated && done < s->job->step_count; done += 2 * SWEEPS_A_CALL)
        status |= p->of_one(done ? &s->result : s->inputs, &s->spare) | p->of_one(&s->spare, &s->result);
    if (status)
        bench_fail("Halide failed");
}

const bench_column bench_halide = {
    .name = "halide",
    .title = "Halide",
    .probe = probe,
    .takes = takes,
    .prepare = prepare,
    .run = run,
};
