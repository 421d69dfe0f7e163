/* The chains of kernels. What passes from one to the next is in static arrays, so no call allocates. */
#include "loops.h"

#include <math.h>
#include <stdalign.h>

enum { PLATE = 512, SWEEPS = 256 };

static void sweep(const float *from, float *to) {
#pragma omp parallel for
    for (int y = 0; y < PLATE; y++) {
        const float *row = from + y * PLATE;
        float *next = to + y * PLATE;
        if (y == 0 || y == PLATE - 1) {
            for (int x = 0; x < PLATE; x++)
                next[x] = row[x];
            continue;
        }
        next[0] = row[0];
#pragma omp simd
        for (int x = 1; x < PLATE - 1; x++)
            next[x] = 0.2f * (row[x] + row[x - 1] + row[x + 1] + row[x - PLATE] + row[x + PLATE]);
        next[PLATE - 1] = row[PLATE - 1];
    }
}

static void stencil(const bench_call *call) {
    static alignas(64) float spare[PLATE * PLATE];
    for (int i = 0; i < SWEEPS; i += 2) {
        sweep(i == 0 ? call->arrays[0] : call->result, spare);
        sweep(spare, call->result);
    }
}

enum { PHOTO = 1024, PHOTO_CELLS = PHOTO * PHOTO };

static void soften(const float *from, float *across, float *to) {
#pragma omp parallel for
    for (int y = 0; y < PHOTO; y++) {
        const float *row = from + y * PHOTO;
#pragma omp simd
        for (int x = 0; x < PHOTO; x++)
            across[y * PHOTO + x] =
                0.25f * (row[clamp(x - 1, PHOTO - 1)] + 2 * row[x] + row[clamp(x + 1, PHOTO - 1)]);
    }
#pragma omp parallel for
    for (int y = 0; y < PHOTO; y++) {
        const float *up = across + clamp(y - 1, PHOTO - 1) * PHOTO, *row = across + y * PHOTO;
        const float *down = across + clamp(y + 1, PHOTO - 1) * PHOTO;
#pragma omp simd
        for (int x = 0; x < PHOTO; x++)
            to[y * PHOTO + x] = 0.25f * (up[x] + 2 * row[x] + down[x]);
    }
}

static void sobel(const float *from, float *to) {
#pragma omp parallel for
    for (int y = 0; y < PHOTO; y++) {
        const float *up = from + clamp(y - 1, PHOTO - 1) * PHOTO, *row = from + y * PHOTO;
        const float *down = from + clamp(y + 1, PHOTO - 1) * PHOTO;
#pragma omp simd
        for (int x = 0; x < PHOTO; x++) {
            int left = clamp(x - 1, PHOTO - 1), right = clamp(x + 1, PHOTO - 1);
            float falling = down[right] - up[left], rising = up[right] - down[left];
            float dx = falling + rising + 2 * (row[right] - row[left]);
            float dy = falling - rising + 2 * (down[x] - up[x]);
            to[y * PHOTO + x] = sqrtf(dx * dx + dy * dy);
        }
    }
}

static void filter(const bench_call *call) {
    static alignas(64) float spare[PHOTO_CELLS];
    const float *red = call->arrays[0], *green = red + PHOTO_CELLS, *blue = green + PHOTO_CELLS;
    float *result = call->result;
#pragma omp parallel for simd
    for (int i = 0; i < PHOTO_CELLS; i++)
        spare[i] = 0.299f * red[i] + 0.587f * green[i] + 0.114f * blue[i];
    soften(spare, result, spare);
    sobel(spare, result);
#pragma omp parallel for simd
    for (int i = 0; i < PHOTO_CELLS; i++) {
        float level = lesser(2 * result[i], 1);
        result[i] = level * level * (3 - 2 * level);
    }
}

static void bitonic_sort(const bench_call *call) {
    enum { COUNT = 1 << 16 };
    static alignas(64) float spare[COUNT];
    const float *from = call->arrays[0];
    /* The number of passes is even, so the last writes the result. */
    for (int run = 2; run <= COUNT; run *= 2) {
        for (int gap = run / 2; gap >= 1; gap /= 2) {
            float *to = from == spare ? call->result : spare;
#pragma omp parallel for simd
            for (int i = 0; i < COUNT; i++) {
                float low = lesser(from[i], from[i ^ gap]), high = greater(from[i], from[i ^ gap]);
                to[i] = ((i & run) == 0) == (i < (i ^ gap)) ? low : high;
            }
            from = to;
        }
    }
}

typedef struct pair {
    float first, second;
} pair;

enum { POINT_COUNT = 1 << 18 };

static void butterflies(const pair *points, pair *to, int span) {
#pragma omp parallel for simd
    for (int x = 0; x < POINT_COUNT; x++) {
        int from = (x / 2 & -span) + (x & (span - 1));
        pair even = points[from], odd = points[from + POINT_COUNT / 2];
        float angle = -(float)M_PI * (x & (2 * span - 1)) / span;
        float cosine = cosf(angle), sine = sinf(angle);
        to[x] = (pair){even.first + cosine * odd.first - sine * odd.second,
                       even.second + sine * odd.first + cosine * odd.second};
    }
}

static void fft(const bench_call *call) {
    static alignas(64) pair points[2][POINT_COUNT];
    const float *signal = call->arrays[0];
    float *result = call->result;
#pragma omp parallel for simd
    for (int x = 0; x < POINT_COUNT; x++)
        points[0][x] = (pair){signal[x], 0};
    int turn = 0;
    for (int span = 1; span < POINT_COUNT; span *= 2, turn = !turn)
        butterflies(points[turn], points[!turn], span);
#pragma omp parallel for simd
    for (int x = 0; x < POINT_COUNT; x++) {
        pair point = points[turn][x];
        result[x] = sqrtf(point.first * point.first + point.second * point.second) / sqrtf(POINT_COUNT);
    }
}

static void reduction(const bench_call *call) {
    enum { COUNT = 1 << 22, WORTH_THREADS = 1 << 14 };
    static alignas(64) float levels[COUNT];
    const float *from = call->arrays[0];
    float *to = levels;
    for (int count = COUNT / 2; count >= 1; from = to, to += count, count /= 2) {
#pragma omp parallel for simd if (parallel : count >= WORTH_THREADS)
        for (int x = 0; x < count; x++)
            to[x] = from[2 * x] + from[2 * x + 1];
    }
    call->result[0] = from[0];
}

static void blur(const bench_call *call) {
    enum { WIDTH = 1920, HEIGHT = 1080, RADIUS = 8 };
    static alignas(64) float across[HEIGHT * WIDTH];
    const float *image = call->arrays[0], *weights = call->arrays[1] + RADIUS;
    float *result = call->result;
#pragma omp parallel for
    for (int y = 0; y < HEIGHT; y++) {
#pragma omp simd
        for (int x = 0; x < WIDTH; x++) {
            float sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                sum += image[y * WIDTH + clamp(x + i, WIDTH - 1)] * weights[i];
            across[y * WIDTH + x] = sum;
        }
    }
#pragma omp parallel for
    for (int y = 0; y < HEIGHT; y++) {
#pragma omp simd
        for (int x = 0; x < WIDTH; x++) {
            float sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                sum += across[clamp(y + i, HEIGHT - 1) * WIDTH + x] * weights[i];
            result[y * WIDTH + x] = sum;
        }
    }
}

enum { DISH = 256, REACTION_STEPS = 100 };

static void react(const pair *grid, pair *to) {
    const float feed = 0.035f, kill = 0.06f;
#pragma omp parallel for
    for (int y = 0; y < DISH; y++) {
        const pair *up = grid + (y + DISH - 1) % DISH * DISH, *row = grid + y * DISH;
        const pair *down = grid + (y + 1) % DISH * DISH;
#pragma omp simd
        for (int x = 0; x < DISH; x++) {
            int left = (x + DISH - 1) % DISH, right = (x + 1) % DISH;
            float u = row[x].first, v = row[x].second, reaction = u * v * v;
            float spread_u = row[left].first + row[right].first + up[x].first + down[x].first - 4 * u;
            float spread_v = row[left].second + row[right].second + up[x].second + down[x].second - 4 * v;
            to[y * DISH + x].first = u + 0.16f * spread_u - reaction + feed * (1 - u);
            to[y * DISH + x].second = v + 0.08f * spread_v + reaction - (feed + kill) * v;
        }
    }
}

static void reaction_diffusion(const bench_call *call) {
    static alignas(64) pair grids[2][DISH * DISH];
    const float *seeds = call->arrays[0];
    float *result = call->result;
#pragma omp parallel for simd
    for (int i = 0; i < DISH * DISH; i++)
        grids[0][i] = (pair){1 - seeds[i], 0.5f * seeds[i]};
    for (int step = 0; step < REACTION_STEPS; step++)
        react(grids[step % 2], grids[(step + 1) % 2]);
    const pair *last = grids[REACTION_STEPS % 2];
#pragma omp parallel for simd
    for (int i = 0; i < DISH * DISH; i++)
        result[i] = last[i].first - last[i].second;
}

/* A diagonal is too little work to share among threads. */
static void wavefront(const bench_call *call) {
    enum { LENGTH = 1024 };
    static alignas(64) float diagonals[3][LENGTH + 1];
    const float *a = call->arrays[0], *b = call->arrays[1];
    const float *previous = call->arrays[2], *older = previous;
    for (int diagonal = 1; diagonal <= 2 * LENGTH; diagonal++) {
        float *to = diagonal == 2 * LENGTH ? call->result : diagonals[diagonal % 3];
#pragma omp simd
        for (int row = 0; row <= LENGTH; row++) {
            int column = diagonal - row;
            if (column < 0 || column > LENGTH)
                to[row] = previous[row];
            else if (row == 0 || column == 0)
                to[row] = diagonal;
            else
                to[row] = lesser(lesser(previous[row - 1], previous[row]) + 1,
                                 older[row - 1] + (a[row - 1] != b[column - 1]));
        }
        older = previous;
        previous = to;
    }
}

const bench_loop bench_chain_loops[] = {
    {"stencil-textures", stencil},
    {"stencil-pipeline", stencil},
    {"filter-textures", filter},
    {"filter-pipeline", filter},
    {"bitonic-sort", bitonic_sort},
    {"fft", fft},
    {"reduction", reduction},
    {"blur", blur},
    {"reaction-diffusion", reaction_diffusion},
    {"wavefront", wavefront},
    {0},
};
