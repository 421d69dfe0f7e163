/* Declares the PTX of the CUDA C kernels, which write-kernels.js embeds when the benchmark is built. */
#ifndef BENCH_CUDA_KERNELS_H
#define BENCH_CUDA_KERNELS_H

typedef struct bench_cuda_kernel {
    const char *name;
    const char *parameters; /* a letter for the type of each: `p`ointer, `i`nt or `f`loat */
    const char *ptx;
} bench_cuda_kernel;

/* The list ends with a NULL name. It is empty in a build without nvcc. */
extern const bench_cuda_kernel bench_cuda_kernels[];

#endif
