/* What a loop is given, in the part of C that ISPC shares. */
#ifndef BENCH_CALL_H
#define BENCH_CALL_H

#define BENCH_MOST_ARGUMENTS 8

/* Each argument is at its own position, in one list or the other. */
struct bench_call {
    const float *arrays[BENCH_MOST_ARGUMENTS];
    float numbers[BENCH_MOST_ARGUMENTS];
    float *result;
};

/* The sizes that are compiled into the workloads' kernels, and so into the loops. */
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

#endif
