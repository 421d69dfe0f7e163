/* Implements in CUDA C the single-kernel workloads whose time goes to arithmetic. */
#include "cell.cuh"

static __device__ __forceinline__ float product_cell(floats a, floats b, int size, int x, int y) {
    float sum = 0;
    for (int i = 0; i < size; i++)
        sum += a[y * size + i] * b[i * size + x];
    return sum;
}

KERNEL(float, matmul, (floats a, floats b), (a, b)) {
    return product_cell(a, b, MATMUL_SIZE, x, y);
}

KERNEL(float, matmul_large, (floats a, floats b), (a, b)) {
    return product_cell(a, b, LARGE_MATMUL_SIZE, x, y);
}

KERNEL(float, matmul_flat, (floats a, floats b, int size), (a, b, size)) {
    return product_cell(a, b, size, x, y);
}

KERNEL(float, convolution, (floats image, floats weights), (image, weights)) {
    enum { SIZE = CONVOLUTION_SIZE, RADIUS = CONVOLUTION_RADIUS, TAPS = 2 * RADIUS + 1 };
    float sum = 0;
    for (int j = 0; j < TAPS; j++) {
        const float *row = image + clamp(y + j - RADIUS, SIZE - 1) * SIZE;
        for (int i = 0; i < TAPS; i++)
            sum += row[clamp(x + i - RADIUS, SIZE - 1)] * weights[j * TAPS + i];
    }
    return sum;
}

KERNEL(float, mandelbrot, (float left, float bottom, float step, int limit), (left, bottom, step, limit)) {
    float real = left + step * x, imaginary = bottom + step * y, u = 0, v = 0;
    int trips = 0;
    for (; trips < limit && u * u + v * v <= 4; trips++) {
        float next_u = u * u - v * v + real;
        v = 2 * u * v + imaginary;
        u = next_u;
    }
    return trips;
}

KERNEL(float3, n_body, (floats xs, floats ys, floats zs, floats mass), (xs, ys, zs, mass)) {
    float3 own = {xs[x], ys[x], zs[x]}, sum = {0, 0, 0};
    for (int i = 0; i < BODY_COUNT; i++) {
        float dx = xs[i] - own.x, dy = ys[i] - own.y, dz = zs[i] - own.z;
        float squared = dx * dx + dy * dy + dz * dz + 0.01f;
        float pull = mass[i] / (squared * sqrtf(squared));
        sum.x += dx * pull;
        sum.y += dy * pull;
        sum.z += dz * pull;
    }
    return sum;
}

static __device__ __forceinline__ float cumulative_normal(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

KERNEL(float, black_scholes, (floats spots, floats strikes, floats terms, float rate, float volatility),
       (spots, strikes, terms, rate, volatility)) {
    float spot = spots[x], strike = strikes[x], years = terms[x];
    float spread = volatility * sqrtf(years);
    float d = (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
    return spot * cumulative_normal(d) - strike * expf(-rate * years) * cumulative_normal(d - spread);
}

static __device__ __forceinline__ float3 unit(float x, float y, float z) {
    float size = sqrtf(x * x + y * y + z * z);
    return {x / size, y / size, z / size};
}

static __device__ __forceinline__ float scene_distance(float x, float y, float z) {
    float ball = sqrtf(x * x + y * y + z * z) - 0.8f;
    float from_circle = sqrtf(x * x + z * z) - 1.4f;
    float ring = sqrtf(from_circle * from_circle + y * y) - 0.2f;
    return fminf(fminf(ball, ring), y + 1);
}

static __device__ __forceinline__ float lighting(float3 p, float gap) {
    float3 light = unit(1, 2, -1);
    float3 normal =
        unit(scene_distance(p.x + 0.01f, p.y, p.z) - gap, scene_distance(p.x, p.y + 0.01f, p.z) - gap,
             scene_distance(p.x, p.y, p.z + 0.01f) - gap);
    return 0.1f + 0.9f * fmaxf(normal.x * light.x + normal.y * light.y + normal.z * light.z, 0);
}

KERNEL(float, ray_marcher, (float eye_height), (eye_height)) {
    float3 direction = unit((float)x / SCENE_SIZE - 0.5f, (float)y / SCENE_SIZE - 0.5f - 0.25f, 1);
    float travelled = 0;
    for (int i = 0; i < 64 && travelled <= 20; i++) {
        float3 p = {direction.x * travelled, eye_height + direction.y * travelled,
                    direction.z * travelled - 4};
        float gap = scene_distance(p.x, p.y, p.z);
        if (gap < 0.001f)
            return lighting(p, gap);
        travelled += gap;
    }
    return 0;
}

KERNEL(float, histogram, (floats samples), (samples)) {
    int total = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++)
        total += (int)(samples[i] * BIN_COUNT) == x;
    return total;
}

KERNEL(float, template_matching, (floats image, floats pattern), (image, pattern)) {
    float sum = 0;
    for (int j = 0; j < PATTERN_SIDE; j++) {
        for (int i = 0; i < PATTERN_SIDE; i++) {
            float difference = image[(y + j) * PICTURE_WIDTH + x + i] - pattern[j * PATTERN_SIDE + i];
            sum += difference * difference;
        }
    }
    return sum;
}
