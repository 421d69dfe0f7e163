/* The kernels that are bound by arithmetic. */
#include "loops.h"

#include <math.h>

static inline float product_cell(const float *a, const float *b, int size, int x, int y) {
    float sum = 0;
    for (int i = 0; i < size; i++)
        sum += a[y * size + i] * b[i * size + x];
    return sum;
}

static void matmul(const bench_call *call) {
    const float *a = call->arrays[0], *b = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < MATMUL_SIZE; y++)
#pragma omp simd
        for (int x = 0; x < MATMUL_SIZE; x++)
            result[y * MATMUL_SIZE + x] = product_cell(a, b, MATMUL_SIZE, x, y);
}

/* Only a sample: a cell in nearly every row and column. */
static void matmul_large(const bench_call *call) {
    enum { SIZE = LARGE_MATMUL_SIZE };
#pragma omp parallel for
    for (int i = 0; i < SIZE * SIZE; i += SIZE + 3)
        call->result[i] = product_cell(call->arrays[0], call->arrays[1], SIZE, i % SIZE, i / SIZE);
}

static void matmul_flat(const bench_call *call) {
    const float *a = call->arrays[0], *b = call->arrays[1];
    float *result = call->result;
    int size = call->numbers[2];
#pragma omp parallel for
    for (int y = 0; y < size; y++)
#pragma omp simd
        for (int x = 0; x < size; x++)
            result[y * size + x] = product_cell(a, b, size, x, y);
}

static void convolution(const bench_call *call) {
    enum { SIZE = CONVOLUTION_SIZE, RADIUS = CONVOLUTION_RADIUS, TAPS = 2 * RADIUS + 1 };
    const float *image = call->arrays[0], *weights = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < SIZE; y++) {
#pragma omp simd
        for (int x = 0; x < SIZE; x++) {
            float sum = 0;
            for (int j = 0; j < TAPS; j++) {
                const float *row = image + clamp(y + j - RADIUS, SIZE - 1) * SIZE;
                for (int i = 0; i < TAPS; i++)
                    sum += row[clamp(x + i - RADIUS, SIZE - 1)] * weights[j * TAPS + i];
            }
            result[y * SIZE + x] = sum;
        }
    }
}

static int escape_time(float real, float imaginary, int limit) {
    float x = 0, y = 0;
    int trips = 0;
    for (; trips < limit && x * x + y * y <= 4; trips++) {
        float next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return trips;
}

static void mandelbrot(const bench_call *call) {
    float left = call->numbers[0], bottom = call->numbers[1], step = call->numbers[2];
    int limit = call->numbers[3];
    float *result = call->result;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < MANDELBROT_SIZE; y++)
        for (int x = 0; x < MANDELBROT_SIZE; x++)
            result[y * MANDELBROT_SIZE + x] = escape_time(left + step * x, bottom + step * y, limit);
}

static void n_body(const bench_call *call) {
    const float *x = call->arrays[0], *y = call->arrays[1], *z = call->arrays[2], *mass = call->arrays[3];
    float *result = call->result;
#pragma omp parallel for simd
    for (int body = 0; body < BODY_COUNT; body++) {
        float ax = 0, ay = 0, az = 0;
        for (int i = 0; i < BODY_COUNT; i++) {
            float dx = x[i] - x[body], dy = y[i] - y[body], dz = z[i] - z[body];
            float squared = dx * dx + dy * dy + dz * dz + 0.01f;
            float pull = mass[i] / (squared * sqrtf(squared));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        result[3 * body] = ax;
        result[3 * body + 1] = ay;
        result[3 * body + 2] = az;
    }
}

static inline float cumulative_normal(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

static void black_scholes(const bench_call *call) {
    const float *spots = call->arrays[0], *strikes = call->arrays[1], *years = call->arrays[2];
    float rate = call->numbers[3], volatility = call->numbers[4];
    float *result = call->result;
#pragma omp parallel for simd
    for (int i = 0; i < OPTION_COUNT; i++) {
        float spread = volatility * sqrtf(years[i]);
        float d = (logf(spots[i] / strikes[i]) + (rate + 0.5f * volatility * volatility) * years[i]) / spread;
        result[i] = spots[i] * cumulative_normal(d) -
                    strikes[i] * expf(-rate * years[i]) * cumulative_normal(d - spread);
    }
}

typedef struct vector {
    float x, y, z;
} vector;

static inline float dot(vector u, vector v) {
    return u.x * v.x + u.y * v.y + u.z * v.z;
}

static inline vector unit(float x, float y, float z) {
    float size = sqrtf(x * x + y * y + z * z);
    return (vector){x / size, y / size, z / size};
}

static inline float scene_distance(float x, float y, float z) {
    float ball = sqrtf(x * x + y * y + z * z) - 0.8f;
    float from_circle = sqrtf(x * x + z * z) - 1.4f;
    float ring = sqrtf(from_circle * from_circle + y * y) - 0.2f;
    return lesser(lesser(ball, ring), y + 1);
}

static float brightness(float u, float v, float eye_height) {
    vector direction = unit(u, v - 0.25f, 1);
    float travelled = 0;
    for (int i = 0; i < 64 && travelled <= 20; i++) {
        float x = direction.x * travelled, y = eye_height + direction.y * travelled;
        float z = direction.z * travelled - 4;
        float gap = scene_distance(x, y, z);
        if (gap < 0.001f) {
            vector normal = unit(scene_distance(x + 0.01f, y, z) - gap, scene_distance(x, y + 0.01f, z) - gap,
                                 scene_distance(x, y, z + 0.01f) - gap);
            return 0.1f + 0.9f * greater(dot(normal, unit(1, 2, -1)), 0);
        }
        travelled += gap;
    }
    return 0;
}

static void ray_marcher(const bench_call *call) {
    float eye_height = call->numbers[0];
    float *result = call->result;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < SCENE_SIZE; y++)
        for (int x = 0; x < SCENE_SIZE; x++)
            result[y * SCENE_SIZE + x] =
                brightness((float)x / SCENE_SIZE - 0.5f, (float)y / SCENE_SIZE - 0.5f, eye_height);
}

static void histogram(const bench_call *call) {
    const float *samples = call->arrays[0];
    float *result = call->result;
#pragma omp parallel for
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        int total = 0;
        for (int i = 0; i < SAMPLE_COUNT; i++)
            total += (int)(samples[i] * BIN_COUNT) == bin;
        result[bin] = total;
    }
}

static void template_matching(const bench_call *call) {
    enum { SIDE = PATTERN_SIDE, ACROSS = PICTURE_WIDTH - SIDE + 1, DOWN = PICTURE_HEIGHT - SIDE + 1 };
    const float *image = call->arrays[0], *pattern = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < DOWN; y++) {
#pragma omp simd
        for (int x = 0; x < ACROSS; x++) {
            float sum = 0;
            for (int j = 0; j < SIDE; j++) {
                for (int i = 0; i < SIDE; i++) {
                    float difference = image[(y + j) * PICTURE_WIDTH + x + i] - pattern[j * SIDE + i];
                    sum += difference * difference;
                }
            }
            result[y * ACROSS + x] = sum;
        }
    }
}

const bench_loop bench_compute_loops[] = {
    {"matmul", matmul},
    {"matmul-large", matmul_large},
    {"matmul-flat", matmul_flat},
    {"convolution", convolution},
    {"mandelbrot", mandelbrot},
    {"n-body", n_body},
    {"black-scholes", black_scholes},
    {"ray-marcher", ray_marcher},
    {"histogram", histogram},
    {"template-matching", template_matching},
    {0},
};
