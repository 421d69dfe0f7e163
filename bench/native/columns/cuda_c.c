/* This column launches the CUDA C kernels of bench/native/cuda/, in the order in which the workload calls its
 * own kernels. */
#include "cuda/card.h"
#include "cuda/kernels.h"
#include "process.h"

#include <string.h>

enum { MOST_SOURCES = 5, GRID_PARAMETERS = 3, MOST_PARAMETERS = GRID_PARAMETERS + BENCH_MOST_ARGUMENTS };
enum { WARP_THREADS = 32, BLOCK_THREADS = 256 };

/* This names a CUDA C kernel for each distinct kernel source of a job, in the job's order. */
static const struct {
    const char *job;
    const char *kernels[MOST_SOURCES];
} translations[] = {
    {"matmul", {"matmul"}},
    {"matmul-large", {"matmul_large"}},
    {"matmul-flat", {"matmul_flat"}},
    {"matvec", {"matvec"}},
    {"convolution", {"convolution"}},
    {"life", {"life"}},
    {"mandelbrot", {"mandelbrot"}},
    {"n-body", {"n_body"}},
    {"black-scholes", {"black_scholes"}},
    {"ray-marcher", {"ray_marcher"}},
    {"transpose", {"transpose"}},
    {"saxpy", {"saxpy"}},
    {"stencil-textures", {"sweep"}},
    {"stencil-pipeline", {"sweep"}},
    {"filter-textures", {"grey", "soften_across", "soften_down", "sobel", "tone"}},
    {"filter-pipeline", {"grey", "soften_across", "soften_down", "sobel", "tone"}},
    {"bitonic-sort", {"compare"}},
    {"fft", {"to_complex", "butterfly", "magnitude"}},
    {"reduction", {"add_pairs"}},
    {"histogram", {"histogram"}},
    {"binary-search", {"binary_search"}},
    {"blur", {"blur_across", "blur_down"}},
    {"reaction-diffusion", {"sow", "react", "shade"}},
    {"template-matching", {"template_matching"}},
    {"wavefront", {"advance"}},
};

typedef struct loaded_kernel {
    CUfunction function;
    const char *parameters;
} loaded_kernel;

typedef union parameter {
    CUdeviceptr address;
    int whole;
    float real;
} parameter;

typedef struct launch {
    CUfunction function;
    unsigned blocks[2], threads[2];
    parameter parameters[MOST_PARAMETERS];
    void *pointers[MOST_PARAMETERS];
    CUdeviceptr result;
    size_t last_reader; /* the last step that reads the result */
    bool is_overwritten;
} launch;

typedef struct program {
    bench_card_trial base;
    loaded_kernel *kernels;
    launch *launches;
} program;

static const bench_cuda_kernel *find_kernel(const bench_job *job, size_t position) {
    const char *name = NULL;
    for (size_t i = 0; i < sizeof translations / sizeof *translations && position < MOST_SOURCES; i++)
        if (strcmp(translations[i].job, job->name) == 0)
            name = translations[i].kernels[position];
    for (const bench_cuda_kernel *kernel = bench_cuda_kernels; name && kernel->name; kernel++)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    bench_fail("%s lacks a kernel in bench/native/cuda/", job->name);
}

static loaded_kernel load(const bench_card *card, const bench_cuda_kernel *kernel) {
    CUmodule module = NULL;
    loaded_kernel loaded = {.parameters = kernel->parameters};
    BENCH_CALL(card, ModuleLoadDataEx, &module, kernel->ptx, 0, NULL, NULL);
    BENCH_CALL(card, ModuleGetFunction, &loaded.function, module, kernel->name);
    return loaded;
}

static loaded_kernel *load_kernels(const bench_card *card, const bench_job *job) {
    loaded_kernel *kernels = bench_allocate(job->kernel_count * sizeof *kernels);
    for (size_t i = 0, source_count = 0; i < job->kernel_count; i++) {
        bool is_repeat = i > 0 && strcmp(job->kernels[i].source, job->kernels[i - 1].source) == 0;
        kernels[i] = is_repeat ? kernels[i - 1] : load(card, find_kernel(job, source_count++));
    }
    return kernels;
}

static bench_shape grid_of(const bench_job *job, size_t step) {
    return job->kernels[job->steps[step].kernel].grid;
}

/* A small grid has smaller blocks, so that it reaches more multiprocessors. */
static void shape_blocks(launch *l, bench_shape grid, size_t multiprocessor_count) {
    unsigned threads = BLOCK_THREADS;
    while (threads > WARP_THREADS && bench_cell_count(grid) < threads * multiprocessor_count)
        threads /= 2;
    l->threads[0] = grid.rank == 1 ? threads : WARP_THREADS;
    l->threads[1] = threads / l->threads[0];
    for (int axis = 0; axis < 2; axis++)
        l->blocks[axis] = (grid.size[axis] + l->threads[axis] - 1) / l->threads[axis];
}

/* Returns the array for a step's result. It reuses one that no later step reads, as a programmer would, which
 * keeps the arrays in the cache. */
static CUdeviceptr place_result(program *p, size_t index) {
    const bench_job *job = p->base.trial->job;
    if (index == job->step_count - 1)
        return p->base.result;
    size_t cell_count = bench_cell_count(grid_of(job, index));
    for (size_t i = 0; i < index; i++) {
        launch *earlier = &p->launches[i];
        if (!earlier->is_overwritten && earlier->last_reader < index &&
            bench_cell_count(grid_of(job, i)) >= cell_count) {
            earlier->is_overwritten = true;
            return earlier->result;
        }
    }
    return bench_card_allocate(p->base.card,
                               cell_count * sizeof(float[4])); /* Any cell fits in four floats. */
}

static parameter pass(const program *p, bench_operand operand, char type) {
    if ((type == 'p') != (operand.kind != BENCH_NUMBER))
        bench_fail("a kernel of %s has a parameter of the wrong type", p->base.trial->job->name);
    if (operand.kind == BENCH_NUMBER)
        return type == 'i' ? (parameter){.whole = operand.number} : (parameter){.real = operand.number};
    return (parameter){operand.kind == BENCH_RESULT ? p->launches[operand.index].result
                                                    : p->base.arrays[operand.index]};
}

static void describe_launch(program *p, size_t index) {
    const bench_job *job = p->base.trial->job;
    const bench_step *step = &job->steps[index];
    loaded_kernel kernel = p->kernels[step->kernel];
    bench_shape grid = grid_of(job, index);
    size_t count = GRID_PARAMETERS + step->operand_count;
    if (strlen(kernel.parameters) != count || count > MOST_PARAMETERS)
        bench_fail("a kernel of %s has the wrong number of parameters", job->name);

    launch *l = &p->launches[index];
    l->function = kernel.function;
    shape_blocks(l, grid, p->base.card->multiprocessor_count);
    l->parameters[0].address = l->result = place_result(p, index);
    l->parameters[1].whole = grid.size[0];
    l->parameters[2].whole = grid.size[1];
    for (size_t i = GRID_PARAMETERS; i < count; i++)
        l->parameters[i] = pass(p, step->operands[i - GRID_PARAMETERS], kernel.parameters[i]);
    for (size_t i = 0; i < count; i++)
        l->pointers[i] = &l->parameters[i];
}

static void launch_all(void *state) {
    const program *p = state;
    const bench_card *card = p->base.card;
    for (launch *l = p->launches; l < p->launches + p->base.trial->job->step_count; l++)
        BENCH_CALL(card, LaunchKernel, l->function, l->blocks[0], l->blocks[1], 1, l->threads[0],
                   l->threads[1], 1, 0, card->stream, l->pointers, NULL);
}

static void *prepare(bench_trial *trial) {
    const bench_job *job = trial->job;
    program *p = bench_allocate(sizeof *p);
    p->base = bench_open_card_trial(trial, launch_all);
    p->kernels = load_kernels(p->base.card, job);
    p->launches = bench_allocate(job->step_count * sizeof *p->launches);
    for (size_t i = 0; i < job->step_count; i++)
        for (size_t k = 0; k < job->steps[i].operand_count; k++)
            if (job->steps[i].operands[k].kind == BENCH_RESULT)
                p->launches[job->steps[i].operands[k].index].last_reader = i;
    for (size_t i = 0; i < job->step_count; i++)
        describe_launch(p, i);
    return p;
}

/* A driver that is older than the nvcc refuses its PTX. */
static const char *probe(const bench_column *column) {
    (void)column;
    if (!bench_cuda_kernels[0].name)
        bench_fail("it needs `nvcc` when the benchmark is built");
    const bench_card *card = bench_open_card();
    load(card, &bench_cuda_kernels[0]);
    return card->name;
}

const bench_column bench_cuda_c = {
    .name = "cuda-c",
    .title = "CUDA C",
    .probe = probe,
    .takes = bench_card_takes,
    .prepare = prepare,
    .run = bench_card_run,
    .finish = bench_card_finish,
};
