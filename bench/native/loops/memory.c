/* The single kernels that do little but read and write memory. */
#include "loops.h"

enum { SIZE = 2048, SAXPY_COUNT = 1 << 24, KEY_COUNT = 1 << 20 };

static void matvec(const bench_call *call) {
    const float *matrix = call->arrays[0], *vector = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < SIZE; y++) {
        float sum = 0;
        for (int i = 0; i < SIZE; i++)
            sum += matrix[y * SIZE + i] * vector[i];
        result[y] = sum;
    }
}

static void life(const bench_call *call) {
    const float *cells = call->arrays[0];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < SIZE; y++) {
#pragma omp simd
        for (int x = 0; x < SIZE; x++) {
            float alive = cells[y * SIZE + x], neighbours = -alive;
            for (int j = -1; j <= 1; j++)
                for (int i = -1; i <= 1; i++)
                    neighbours += cells[(y + j + SIZE) % SIZE * SIZE + (x + i + SIZE) % SIZE];
            result[y * SIZE + x] = (neighbours == 3) | ((neighbours == 2) & (alive == 1));
        }
    }
}

static void transpose(const bench_call *call) {
    const float *matrix = call->arrays[0];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < SIZE; y++)
#pragma omp simd
        for (int x = 0; x < SIZE; x++)
            result[y * SIZE + x] = matrix[x * SIZE + y];
}

static void saxpy(const bench_call *call) {
    const float *x = call->arrays[1], *y = call->arrays[2];
    float a = call->numbers[0];
    float *result = call->result;
#pragma omp parallel for simd
    for (int i = 0; i < SAXPY_COUNT; i++)
        result[i] = a * x[i] + y[i];
}

static void binary_search(const bench_call *call) {
    const float *sorted = call->arrays[0], *keys = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int i = 0; i < KEY_COUNT; i++) {
        int low = 0, high = KEY_COUNT;
        while (low < high) {
            int middle = (low + high) / 2;
            if (sorted[middle] < keys[i])
                low = middle + 1;
            else
                high = middle;
        }
        result[i] = low;
    }
}

const bench_loop bench_memory_loops[] = {
    {"matvec", matvec},
    {"life", life},
    {"transpose", transpose},
    {"saxpy", saxpy},
    {"saxpy-texture", saxpy},
    {"binary-search", binary_search},
    {0},
};
