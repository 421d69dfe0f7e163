/* Implements in C with OpenMP the single-kernel workloads whose time goes to arithmetic. */
#include "loops.h"
#include "support.h"

/* Adds the product of PANEL_ROWS rows by DEPTH columns of `a`, and DEPTH rows of `b`, to rows of `result`. */
enum { PANEL_ROWS = 2, DEPTH = 4 };
static inline void add_product(const float *restrict a, const float *restrict b, float *restrict result,
                               int size) {
#pragma omp simd
    for (int x = 0; x < size; x++) {
        for (int y = 0; y < PANEL_ROWS; y++) {
            float sum = result[y * size + x];
            for (int i = 0; i < DEPTH; i++)
                sum += a[y * size + i] * b[i * size + x];
            result[y * size + x] = sum;
        }
    }
}

/* The innermost loop runs along the rows of `b` and of the result, and a block of the result's rows stays in
 * the cache while `b` streams past it. The size must be a multiple of BLOCK_ROWS. */
static inline void multiply(const bench_call *call, int size) {
    enum { BLOCK_ROWS = 8 };
    const float *a = call->arrays[0], *b = call->arrays[1];
    float *result = call->result;
#pragma omp parallel for
    for (int top = 0; top < size; top += BLOCK_ROWS) {
        memset(result + top * size, 0, sizeof *result * BLOCK_ROWS * size);
        for (int i = 0; i < size; i += DEPTH)
            for (int y = top; y < top + BLOCK_ROWS; y += PANEL_ROWS)
                add_product(a + y * size + i, b + i * size, result + y * size, size);
    }
}

static void matmul(const bench_call *call) {
    multiply(call, MATMUL_SIZE);
}

static void matmul_flat(const bench_call *call) {
    multiply(call, call->numbers[2]);
}

/* This loop is never timed. It computes a sample of the cells, one in nearly every row and column, against
 * which the GPU's results are checked. */
static void matmul_large(const bench_call *call) {
    enum { SIZE = LARGE_MATMUL_SIZE };
    const float *a = call->arrays[0], *b = call->arrays[1];
#pragma omp parallel for
    for (int cell = 0; cell < SIZE * SIZE; cell += SIZE + 3) {
        float sum = 0;
        for (int i = 0; i < SIZE; i++)
            sum += a[cell / SIZE * SIZE + i] * b[i * SIZE + cell % SIZE];
        call->result[cell] = sum;
    }
}

/* Adds a one-dimensional convolution of a padded row to `sums`. */
enum { TAPS = 2 * CONVOLUTION_RADIUS + 1 };
static inline void add_taps(float *restrict sums, const float *restrict padded,
                            const float *restrict weights) {
#pragma omp simd
    for (int x = 0; x < CONVOLUTION_SIZE; x++) {
        float sum = sums[x];
#pragma GCC unroll TAPS
        for (int i = 0; i < TAPS; i++)
            sum += padded[x + i] * weights[i];
        sums[x] = sum;
    }
}

/* A band of the result keeps its last TAPS padded rows in a ring, so it pads each row of the image once. */
static void convolution(const bench_call *call) {
    enum { SIZE = CONVOLUTION_SIZE, RADIUS = CONVOLUTION_RADIUS, BAND = 64 };
    const float *image = call->arrays[0], *weights = call->arrays[1];
#pragma omp parallel for
    for (int top = 0; top < SIZE; top += BAND) {
        float ring[TAPS][SIZE + 2 * RADIUS];
        for (int y = top - 2 * RADIUS; y < top + BAND; y++) {
            pad_row(ring[(y + TAPS - 1) % TAPS], image + clamp(y + RADIUS, SIZE - 1) * SIZE, SIZE, RADIUS);
            if (y < top)
                continue;
            float *sums = memset(call->result + y * SIZE, 0, SIZE * sizeof *sums);
            for (int j = 0; j < TAPS; j++)
                add_taps(sums, ring[(y + j) % TAPS], weights + j * TAPS);
        }
    }
}

/* An orbit that has escaped never comes back within the radius, so it may go on without being counted. */
static void escape_times(const float *restrict real, float imaginary, int limit, float *restrict trips) {
    float x[BATCH] = {0}, y[BATCH] = {0}, counts[BATCH] = {0};
    for (int trip = 0, is_any_inside = 1; trip < limit && is_any_inside; trip++) {
        is_any_inside = 0;
        for (int i = 0; i < BATCH; i++) {
            int is_inside = x[i] * x[i] + y[i] * y[i] <= 4;
            float next_x = x[i] * x[i] - y[i] * y[i] + real[i];
            y[i] = 2 * x[i] * y[i] + imaginary;
            x[i] = next_x;
            counts[i] += is_inside ? 1 : 0;
            is_any_inside |= is_inside;
        }
    }
    memcpy(trips, counts, sizeof counts);
}

static void mandelbrot(const bench_call *call) {
    float left = call->numbers[0], bottom = call->numbers[1], step = call->numbers[2];
    int limit = call->numbers[3];
    float real[MANDELBROT_SIZE];
    for (int x = 0; x < MANDELBROT_SIZE; x++)
        real[x] = left + step * x;
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < MANDELBROT_SIZE; y++)
        for (int x = 0; x < MANDELBROT_SIZE; x += BATCH)
            escape_times(real + x, bottom + step * y, limit, call->result + y * MANDELBROT_SIZE + x);
}

static void n_body(const bench_call *call) {
    const float *restrict x = call->arrays[0], *restrict y = call->arrays[1], *restrict z = call->arrays[2];
    const float *restrict mass = call->arrays[3];
    float *restrict result = call->result;
#pragma omp parallel for
    for (int body = 0; body < BODY_COUNT; body++) {
        float own_x = x[body], own_y = y[body], own_z = z[body];
        float ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
        for (int i = 0; i < BODY_COUNT; i++) {
            float dx = x[i] - own_x, dy = y[i] - own_y, dz = z[i] - own_z;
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
    const float *restrict spots = call->arrays[0], *restrict strikes = call->arrays[1];
    const float *restrict years = call->arrays[2];
    float rate = call->numbers[3], volatility = call->numbers[4];
    float *restrict result = call->result;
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

/* Returns the brightness of the surface at a point that is `gap` away from it. */
static inline float lighting(float x, float y, float z, float gap) {
    vector normal = unit(scene_distance(x + 0.01f, y, z) - gap, scene_distance(x, y + 0.01f, z) - gap,
                         scene_distance(x, y, z + 0.01f) - gap);
    return 0.1f + 0.9f * greater(dot(normal, unit(1, 2, -1)), 0);
}

/* A ray that has hit a surface, or has gone too far, stays where it is until its whole batch has stopped. */
static void march_rays(int left, float v, float eye_height, float *restrict brightness) {
    const float hit_gap = 0.001f, horizon = 20;
    float dx[BATCH], dy[BATCH], dz[BATCH], travelled[BATCH] = {0}, gaps[BATCH];
    for (int i = 0; i < BATCH; i++) {
        vector direction = unit((float)(left + i) / SCENE_SIZE - 0.5f, v - 0.25f, 1);
        dx[i] = direction.x;
        dy[i] = direction.y;
        dz[i] = direction.z;
    }
    int is_any_hit = 0;
    for (int step = 0, is_any_moving = 1; step < 64 && is_any_moving; step++) {
        is_any_moving = 0;
        for (int i = 0; i < BATCH; i++) {
            float t = travelled[i], gap = scene_distance(dx[i] * t, eye_height + dy[i] * t, dz[i] * t - 4);
            int is_moving = (gap >= hit_gap) & (t + gap <= horizon);
            gaps[i] = gap;
            travelled[i] = is_moving ? t + gap : t;
            is_any_moving |= is_moving;
        }
    }
    for (int i = 0; i < BATCH; i++) {
        is_any_hit |= gaps[i] < hit_gap;
        brightness[i] = 0;
    }
    if (!is_any_hit)
        return;
    for (int i = 0; i < BATCH; i++) {
        float t = travelled[i], lit = lighting(dx[i] * t, eye_height + dy[i] * t, dz[i] * t - 4, gaps[i]);
        brightness[i] = gaps[i] < hit_gap ? lit : 0;
    }
}

static void ray_marcher(const bench_call *call) {
#pragma omp parallel for schedule(dynamic)
    for (int y = 0; y < SCENE_SIZE; y++)
        for (int x = 0; x < SCENE_SIZE; x += BATCH)
            march_rays(x, (float)y / SCENE_SIZE - 0.5f, call->numbers[0], call->result + y * SCENE_SIZE + x);
}

/* C may write anywhere, so it reads each sample once, where the kernel reads it once for each bin. */
static void histogram(const bench_call *call) {
    const float *restrict samples = call->arrays[0];
    int totals[BIN_COUNT] = {0};
#pragma omp parallel for reduction(+ : totals)
    for (int i = 0; i < SAMPLE_COUNT; i++)
        totals[(int)(samples[i] * BIN_COUNT)]++;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        call->result[bin] = totals[bin];
}

static void template_matching(const bench_call *call) {
    enum { SIDE = PATTERN_SIDE, ACROSS = PICTURE_WIDTH - SIDE + 1, DOWN = PICTURE_HEIGHT - SIDE + 1 };
#pragma omp parallel for
    for (int y = 0; y < DOWN; y++) {
        float sums[ACROSS] = {0};
        for (int j = 0; j < SIDE; j++) {
            const float *restrict row = call->arrays[0] + (y + j) * PICTURE_WIDTH;
            const float *restrict pattern = call->arrays[1] + j * SIDE;
#pragma omp simd
            for (int x = 0; x < ACROSS; x++) {
                float sum = sums[x];
#pragma GCC unroll SIDE
                for (int i = 0; i < SIDE; i++) {
                    float difference = row[x + i] - pattern[i];
                    sum += difference * difference;
                }
                sums[x] = sum;
            }
        }
        memcpy(call->result + y * ACROSS, sums, sizeof sums);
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
