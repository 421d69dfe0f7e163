/* This column runs OpenBLAS's products of a matrix with a matrix or a vector. The library is loaded at run
 * time, so that its threads start in no other column's process. */
#include "column.h"
#include "process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define LIBRARY "libopenblas.so.0"

enum { ROW_MAJOR = 101, NOT_TRANSPOSED = 111 };

typedef void sgemm(int order, int a_form, int b_form, int m, int n, int k, float alpha, const float *a,
                   int a_stride, const float *b, int b_stride, float beta, float *c, int c_stride);
typedef void sgemv(int order, int form, int m, int n, float alpha, const float *a, int a_stride,
                   const float *x, int x_stride, float beta, float *y, int y_stride);

typedef struct product {
    sgemm *times_matrix;
    sgemv *times_vector;
    const bench_call *call;
    bool is_by_vector;
    int size;
} product;

static const char *probe(const bench_column *column) {
    (void)column;
    if (!dlopen(LIBRARY, RTLD_NOW))
        bench_fail("it needs " LIBRARY);
    return NULL;
}

static bool takes(const bench_job *job) {
    return strcmp(job->name, "matmul") == 0 || strcmp(job->name, "matmul-flat") == 0 ||
           strcmp(job->name, "matvec") == 0;
}

/* OpenBLAS picks its kernels by the CPU's model, so it falls back to narrow vectors on a CPU that is newer
 * than the library. Some systems also select narrow ones in the environment. Either would flatter Weft. */
static void take_widest_kernels(void) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        return;
    const char *widest = __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell";
    setenv("OPENBLAS_CORETYPE", widest, true);
    unsetenv("OPENBLAS_L2_SIZE");
    const char *(*core_name)(void) = bench_find_symbol(LIBRARY, "openblas_get_corename");
    if (strcasecmp(core_name(), widest) != 0)
        bench_fail("OpenBLAS runs its %s kernels, in place of its %s ones", core_name(), widest);
#endif
}

static void *prepare(bench_trial *trial) {
    take_widest_kernels();
    product *p = bench_allocate(sizeof *p);
    bench_shape grid = bench_result_grid(trial->job);
    *p = (product){bench_find_symbol(LIBRARY, "cblas_sgemm"), bench_find_symbol(LIBRARY, "cblas_sgemv"),
                   &trial->call, grid.rank == 1, grid.size[0]};
    return p;
}

static void run(void *state) {
    const product *p = state;
    const float *a = p->call->arrays[0], *b = p->call->arrays[1];
    int n = p->size;
    if (p->is_by_vector)
        p->times_vector(ROW_MAJOR, NOT_TRANSPOSED, n, n, 1, a, n, b, 1, 0, p->call->result, 1);
    else
        p->times_matrix(ROW_MAJOR, NOT_TRANSPOSED, NOT_TRANSPOSED, n, n, n, 1, a, n, b, n, 0, p->call->result,
                        n);
}

const bench_column bench_openblas = {
    .name = "openblas",
    .title = "OpenBLAS",
    .probe = probe,
    .takes = takes,
    .prepare = prepare,
    .run = run,
};
