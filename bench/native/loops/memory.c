/* Implements in C with OpenMP the single-kernel workloads whose time goes to reading and writing memory. */
#include "loops.h"
#include "support.h"

enum { SIZE = 2048, SAXPY_COUNT = 1 << 24, KEY_COUNT = 1 << 20 };

/* Four rows at a time give four independent sums, which hides the latency of the additions. */
static void matvec(const bench_call *call) {
    const float *restrict matrix = call->arrays[0], *restrict vector = call->arrays[1];
    float *restrict result = call->result;
#pragma omp parallel for
    for (int y = 0; y < SIZE; y += 4) {
        const float *rows = matrix + y * SIZE;
        float first = 0, second = 0, third = 0, fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
        for (int i = 0; i < SIZE; i++) {
            first += rows[i] * vector[i];
            second += rows[SIZE + i] * vector[i];
            third += rows[2 * SIZE + i] * vector[i];
            fourth += rows[3 * SIZE + i] * vector[i];
        }
        result[y] = first;
        result[y + 1] = second;
        result[y + 2] = third;
        result[y + 3] = fourth;
    }
}

static inline float next_state(const float *up, const float *row, const float *down, int left, int x,
                               int right) {
    float neighbours =
        up[left] + up[x] + up[right] + row[left] + row[right] + down[left] + down[x] + down[right];
    return (neighbours == 3) | ((neighbours == 2) & (row[x] == 1)) ? 1 : 0;
}

static void life(const bench_call *call) {
    const float *cells = call->arrays[0];
#pragma omp parallel for
    for (int y = 0; y < SIZE; y++) {
        const float *up = cells + (y + SIZE - 1) % SIZE * SIZE, *row = cells + y * SIZE;
        const float *down = cells + (y + 1) % SIZE * SIZE;
        float *restrict next = call->result + y * SIZE;
        next[0] = next_state(up, row, down, SIZE - 1, 0, 1);
#pragma omp simd
        for (int x = 1; x < SIZE - 1; x++)
            next[x] = next_state(up, row, down, x - 1, x, x + 1);
        next[SIZE - 1] = next_state(up, row, down, SIZE - 2, SIZE - 1, 0);
    }
}

/* The rows are a power of two apart, so those of a block compete for the same cache sets. Each block is
 * therefore copied to a compact array first, and every cache line is visited once. */
static void transpose(const bench_call *call) {
    enum { BLOCK = 64 };
    const float *restrict matrix = call->arrays[0];
    float *restrict result = call->result;
#pragma omp parallel for collapse(2)
    for (int top = 0; top < SIZE; top += BLOCK) {
        for (int left = 0; left < SIZE; left += BLOCK) {
            float block[BLOCK][BLOCK];
            for (int x = 0; x < BLOCK; x++)
#pragma omp simd
                for (int y = 0; y < BLOCK; y++)
                    block[x][y] = matrix[(left + x) * SIZE + top + y];
            for (int y = 0; y < BLOCK; y++)
#pragma omp simd
                for (int x = 0; x < BLOCK; x++)
                    result[(top + y) * SIZE + left + x] = block[x][y];
        }
    }
}

static void saxpy(const bench_call *call) {
    const float *restrict x = call->arrays[1], *restrict y = call->arrays[2];
    float a = call->numbers[0];
    float *restrict result = call->result;
#pragma omp parallel for simd
    for (int i = 0; i < SAXPY_COUNT; i++)
        result[i] = a * x[i] + y[i];
}

/* The search has no branch to mispredict, and the cache misses of a batch of keys overlap. */
static void binary_search(const bench_call *call) {
    const float *restrict sorted = call->arrays[0];
#pragma omp parallel for
    for (int first = 0; first < KEY_COUNT; first += BATCH) {
        const float *restrict keys = call->arrays[1] + first;
        float *restrict places = call->result + first;
        int low[BATCH] = {0};
        for (int length = KEY_COUNT; length > 1; length -= length / 2) {
            int half = length / 2;
#pragma omp simd
            for (int i = 0; i < BATCH; i++)
                low[i] += half * (sorted[low[i] + half - 1] < keys[i]);
        }
#pragma omp simd
        for (int i = 0; i < BATCH; i++)
            places[i] = low[i] + (sorted[low[i]] < keys[i]);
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
