// Implements in ISPC the workloads whose time goes to arithmetic. Each function fills the part of its grid from
// `first` to `end` along the last axis.
#include "call.h"

#define KERNEL(name) \
    export void bench_ispc_##name(const uniform bench_call *uniform call, uniform int first, uniform int end)

typedef const uniform float *uniform input;

#define DEPTH 4

// The loops are in the same order as in compute.c, which gives the reasons.
static inline void multiply(const uniform bench_call *uniform call, uniform int size, uniform int first,
                            uniform int end) {
    for (uniform int top = first; top < end; top += ISPC_ROW_GROUP) {
        uniform float *uniform result = call->result + top * size;
        foreach (cell = 0 ... ISPC_ROW_GROUP * size)
            result[cell] = 0;
        for (uniform int i = 0; i < size; i += DEPTH) {
            input b = call->arrays[1] + i * size;
            for (uniform int y = 0; y < ISPC_ROW_GROUP; y += 2) {
                uniform float a[2][DEPTH];
                for (uniform int k = 0; k < 2 * DEPTH; k++)
                    a[k / DEPTH][k % DEPTH] = call->arrays[0][(top + y + k / DEPTH) * size + i + k % DEPTH];
                uniform float *uniform upper = result + y * size;
                uniform float *uniform lower = upper + size;
                foreach (x = 0 ... size) {
                    float upper_sum = upper[x], lower_sum = lower[x];
                    for (uniform int k = 0; k < DEPTH; k++) {
                        float factor = (b + k * size)[x];
                        upper_sum += a[0][k] * factor;
                        lower_sum += a[1][k] * factor;
                    }
                    upper[x] = upper_sum;
                    lower[x] = lower_sum;
                }
            }
        }
    }
}

KERNEL(matmul) {
    multiply(call, MATMUL_SIZE, first, end);
}

KERNEL(matmul_flat) {
    multiply(call, (uniform int)call->numbers[2], first, end);
}

// Only the columns near the edges clamp, so the others use vector loads in place of gathers.
static inline void convolve(const uniform bench_call *uniform call, uniform int y, uniform int left,
                            uniform int right, uniform bool is_near_edge) {
    const uniform int size = CONVOLUTION_SIZE, radius = CONVOLUTION_RADIUS;
    const uniform int taps = 2 * radius + 1;
    input weights = call->arrays[1];
    foreach (x = left ... right) {
        float sum = 0;
        for (uniform int j = 0; j < taps; j++) {
            input row = call->arrays[0] + clamp(y + j - radius, 0, size - 1) * size;
            float row_sum = 0;
            for (uniform int i = 0; i < taps; i++) {
                int column = x + i - radius;
                row_sum += row[is_near_edge ? clamp(column, 0, size - 1) : column] * weights[j * taps + i];
            }
            sum += row_sum;
        }
        call->result[y * size + x] = sum;
    }
}

KERNEL(convolution) {
    for (uniform int y = first; y < end; y++) {
        convolve(call, y, 0, programCount, true);
        convolve(call, y, programCount, CONVOLUTION_SIZE - programCount, false);
        convolve(call, y, CONVOLUTION_SIZE - programCount, CONVOLUTION_SIZE, true);
    }
}

static inline int escape_time(float real, float imaginary, uniform int limit) {
    float x = 0, y = 0;
    int trips = 0;
    for (; trips < limit; trips++) {
        if (x * x + y * y > 4)
            break;
        // The update needs no mask, since nothing reads the point of a lane that has left the loop.
        unmasked {
            float next_x = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next_x;
        }
    }
    return trips;
}

KERNEL(mandelbrot) {
    uniform float left = call->numbers[0], bottom = call->numbers[1], step = call->numbers[2];
    uniform int limit = call->numbers[3];
    foreach (y = first ... end, x = 0 ... MANDELBROT_SIZE)
        call->result[y * MANDELBROT_SIZE + x] = escape_time(left + step * x, bottom + step * y, limit);
}

KERNEL(n_body) {
    input x = call->arrays[0];
    input y = call->arrays[1];
    input z = call->arrays[2];
    input mass = call->arrays[3];
    foreach (body = first ... end) {
        float own_x = x[body], own_y = y[body], own_z = z[body];
        float ax = 0, ay = 0, az = 0;
        for (uniform int i = 0; i < BODY_COUNT; i++) {
            float dx = x[i] - own_x, dy = y[i] - own_y, dz = z[i] - own_z;
            float squared = dx * dx + dy * dy + dz * dz + 0.01f;
            float pull = mass[i] / (squared * sqrt(squared));
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        call->result[3 * body] = ax;
        call->result[3 * body + 1] = ay;
        call->result[3 * body + 2] = az;
    }
}

static inline float cumulative_normal(float d) {
    float k = 1 / (1 + 0.2316419f * abs(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

KERNEL(black_scholes) {
    uniform float rate = call->numbers[3], volatility = call->numbers[4];
    foreach (i = first ... end) {
        float spot = call->arrays[0][i], strike = call->arrays[1][i], years = call->arrays[2][i];
        float spread = volatility * sqrt(years);
        float d = (log(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
        call->result[i] = spot * cumulative_normal(d) - strike * exp(-rate * years) * cumulative_normal(d - spread);
    }
}

static inline float<3> unit(float x, float y, float z) {
    float<3> v = {x, y, z};
    return v / sqrt(x * x + y * y + z * z);
}

static inline float scene_distance(float x, float y, float z) {
    float ball = sqrt(x * x + y * y + z * z) - 0.8f;
    float from_circle = sqrt(x * x + z * z) - 1.4f;
    float ring = sqrt(from_circle * from_circle + y * y) - 0.2f;
    return min(min(ball, ring), y + 1);
}

static inline float brightness(float u, float v, uniform float eye_height) {
    float<3> direction = unit(u, v - 0.25f, 1);
    float travelled = 0;
    for (int i = 0; i < 64; i++) {
        float x = direction.x * travelled, y = eye_height + direction.y * travelled;
        float z = direction.z * travelled - 4;
        float gap = scene_distance(x, y, z);
        if (gap < 0.001f) {
            float<3> normal = unit(scene_distance(x + 0.01f, y, z) - gap, scene_distance(x, y + 0.01f, z) - gap,
                                   scene_distance(x, y, z + 0.01f) - gap);
            float<3> lit = normal * unit(1, 2, -1);
            return 0.1f + 0.9f * max(lit.x + lit.y + lit.z, 0.0f);
        }
        travelled += gap;
        if (travelled > 20)
            break;
    }
    return 0;
}

KERNEL(ray_marcher) {
    foreach (y = first ... end, x = 0 ... SCENE_SIZE)
        call->result[y * SCENE_SIZE + x] =
            brightness((float)x / SCENE_SIZE - 0.5f, (float)y / SCENE_SIZE - 0.5f, call->numbers[0]);
}

KERNEL(histogram) {
    input samples = call->arrays[0];
    foreach (bin = first ... end) {
        int total = 0;
        for (uniform int i = 0; i < SAMPLE_COUNT; i++) {
            if ((uniform int)(samples[i] * BIN_COUNT) == bin)
                total++;
        }
        call->result[bin] = total;
    }
}

KERNEL(template_matching) {
    const uniform int side = PATTERN_SIDE;
    const uniform int across = PICTURE_WIDTH - side + 1;
    input image = call->arrays[0];
    input pattern = call->arrays[1];
    for (uniform int y = first; y < end; y++) {
        foreach (x = 0 ... across) {
            float sum = 0;
            for (uniform int j = 0; j < side; j++) {
                float row_sum = 0; // The rows' sums are independent, so their additions overlap.
                for (uniform int i = 0; i < side; i++) {
                    float difference = image[(y + j) * PICTURE_WIDTH + x + i] - pattern[j * side + i];
                    row_sum += difference * difference;
                }
                sum += row_sum;
            }
            call->result[y * across + x] = sum;
        }
    }
}
