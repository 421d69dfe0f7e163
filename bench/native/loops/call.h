/* Declares the arguments of a workload's loops, and the workloads' sizes. ISPC and CUDA C include this file
 * too, so it uses only what those languages share with C. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#define BENCH_MOST_ARGUMENTS 8

/* Argument i is arrays[i] if it is an array, and numbers[i] if it is a number. */
struct bench_call {
    const float *arrays[BENCH_MOST_ARGUMENTS];
    float numbers[BENCH_MOST_ARGUMENTS];
    float *result;
};

/* These sizes are compiled into the workloads' kernels, so the peers may compile them in too. */
#define MATMUL_SIZE 1024
#define LARGE_MATMUL_SIZE 4096
#define CONVOLUTION_SIZE 2048
#define CONVOLUTION_RADIUS 3
#define MANDELBROT_SIZE 1024
#define BODY_COUNT 4096
#define OPTION_COUNT (1 << 21)
#define SCENE_SIZE 512
#define BIN_COUNT 256
#define SAMPLE_COUNT 60000
#define PICTURE_WIDTH 640
#define PICTURE_HEIGHT 480
#define PATTERN_SIDE 16

/* A piece of a two-dimensional grid that ISPC is given starts at a multiple of this many rows. */
#define ISPC_ROW_GROUP 8

#endif
