/* The kernels in CUDA C, as write-kernels.js records nvcc's PTX. */
#ifndef BENCH_CUDA_KERNELS_H
#define BENCH_CUDA_KERNELS_H

typedef struct bench_cuda_kernel {
    const char *name;
    const char *parameters; /* a letter for each: `p`ointer, `i`nt or `f`loat */
    const char *ptx;
} bench_cuda_kernel;

/* Ends with a NULL name, which is all that it has in a build without nvcc. */
extern const bench_cuda_kernel bench_cuda_kernels[];

#endif
