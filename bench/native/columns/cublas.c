/* This column runs cuBLAS's matrix product, in float32 throughout. */
#include "cuda/card.h"
#include "process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_TRANSPOSED = 0 };

typedef struct blas {
    void *handle;
    int (*multiply)(void *handle, int a_form, int b_form, int m, int n, int k, const float *alpha,
                    CUdeviceptr a, int a_stride, CUdeviceptr b, int b_stride, const float *beta,
                    CUdeviceptr c, int c_stride);
} blas;

typedef struct product {
    bench_card_trial base;
    blas library;
} product;

static void check(int status, const char *call) {
    if (status != 0)
        bench_fail("%s failed with status %d", call, status);
}

static const char *find_library(void) {
    static const char *const names[] = {"libcublas.so.13", "libcublas.so.12"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (dlopen(names[i], RTLD_NOW))
            return names[i];
    bench_fail("it needs %s or %s", names[0], names[1]);
}

/* The environment could make cuBLAS use tensor cores at a lower precision, so those settings are cleared. */
static blas open_library(const bench_card *card) {
    setenv("NVIDIA_TF32_OVERRIDE", "0", true);
    unsetenv("CUBLAS_EMULATE_SINGLE_PRECISION");
    const char *name = find_library();
    int (*create)(void **) = bench_find_symbol(name, "cublasCreate_v2");
    int (*set_stream)(void *, CUstream) = bench_find_symbol(name, "cublasSetStream_v2");
    blas library = {.multiply = bench_find_symbol(name, "cublasSgemm_v2")};
    check(create(&library.handle), "cublasCreate");
    check(set_stream(library.handle, card->stream), "cublasSetStream");
    return library;
}

static const char *probe(const bench_column *column) {
    (void)column;
    const bench_card *card = bench_open_card();
    open_library(card);
    return card->name;
}

static bool takes(const bench_job *job) {
    return strncmp(job->name, "matmul", strlen("matmul")) == 0;
}

/* cuBLAS is column-major and the arrays are row-major, so the two factors are swapped. */
static void launch(void *state) {
    const product *p = state;
    int n = bench_result_grid(p->base.trial->job).size[0];
    check(p->library.multiply(p->library.handle, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, &(float){1},
                              p->base.arrays[1], n, p->base.arrays[0], n, &(float){0}, p->base.result, n),
          "cublasSgemm");
}

static void *prepare(bench_trial *trial) {
    product *p = bench_allocate(sizeof *p);
    p->base = bench_open_card_trial(trial, launch);
    p->library = open_library(p->base.card);
    return p;
}

const bench_column bench_cublas = {
    .name = "cublas",
    .title = "cuBLAS",
    .probe = probe,
    .takes = takes,
    .prepare = prepare,
    .run = bench_card_run,
    .finish = bench_card_finish,
};
