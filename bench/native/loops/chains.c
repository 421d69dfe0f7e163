/* Implements in C with OpenMP the workloads that are chains of kernels. Intermediate results are in static or
 * local arrays, so no call allocates. A function that has an `omp for` and no `omp parallel` is called by
 * every thread of its caller's team. */
#include "loops.h"
#include "support.h"

#include <stdalign.h>

enum { PLATE = 512, LARGE_PLATE = 4096, SWEEPS = 256 };

static inline void sweep(const float *restrict from, float *restrict to, int side) {
#pragma omp for
    for (int y = 0; y < side; y++) {
        const float *row = from + y * side;
        float *next = to + y * side;
        if (y == 0 || y == side - 1) {
            memcpy(next, row, side * sizeof *row);
            continue;
        }
        /* The loop covers the whole row, so that its vectors are aligned and it has no remainder. */
#pragma omp simd
        for (int x = 0; x < side; x++)
            next[x] = 0.2f * (row[x] + row[x - 1] + row[x + 1] + row[x - side] + row[x + side]);
        next[0] = row[0];
        next[side - 1] = row[side - 1];
    }
}

static void stencil(const bench_call *call) {
    static alignas(64) float spare[PLATE * PLATE];
#pragma omp parallel
    for (int i = 0; i < SWEEPS; i += 2) {
        sweep(i == 0 ? call->arrays[0] : call->result, spare, PLATE);
        sweep(spare, call->result, PLATE);
    }
}

static void large_stencil(const bench_call *call) {
    static alignas(64) float spare[LARGE_PLATE * LARGE_PLATE];
#pragma omp parallel
    for (int i = 0; i < SWEEPS; i += 2) {
        sweep(i == 0 ? call->arrays[0] : call->result, spare, LARGE_PLATE);
        sweep(spare, call->result, LARGE_PLATE);
    }
}

enum { PHOTO = 1024, PHOTO_CELLS = PHOTO * PHOTO };

/* Runs the filter's first two stages on one row: grey, and the blur across. */
static void soften_across(const float *restrict red, float *restrict to) {
    const float *green = red + PHOTO_CELLS, *blue = green + PHOTO_CELLS;
    float padded[PHOTO + 2], *grey = padded + 1;
#pragma omp simd
    for (int x = 0; x < PHOTO; x++)
        grey[x] = 0.299f * red[x] + 0.587f * green[x] + 0.114f * blue[x];
    extend_edges(grey, PHOTO, 1);
#pragma omp simd
    for (int x = 0; x < PHOTO; x++)
        to[x] = 0.25f * (grey[x - 1] + 2 * grey[x] + grey[x + 1]);
}

/* Writes row y of the blur down, with one more cell beyond each end. */
static void soften_down(const float *restrict image, int y, float *restrict to) {
    const float *up = image + clamp(y - 1, PHOTO - 1) * PHOTO, *row = image + y * PHOTO;
    const float *down = image + clamp(y + 1, PHOTO - 1) * PHOTO;
#pragma omp simd
    for (int x = 0; x < PHOTO; x++)
        to[x] = 0.25f * (up[x] + 2 * row[x] + down[x]);
    extend_edges(to, PHOTO, 1);
}

/* Runs the filter's last two stages on one row: Sobel, and the tone curve. */
static void find_edges(const float *up, const float *row, const float *down, float *restrict to) {
#pragma omp simd
    for (int x = 0; x < PHOTO; x++) {
        float falling = down[x + 1] - up[x - 1], rising = up[x + 1] - down[x - 1];
        float dx = falling + rising + 2 * (row[x + 1] - row[x - 1]);
        float dy = falling - rising + 2 * (down[x] - up[x]);
        float level = lesser(2 * sqrtf(dx * dx + dy * dy), 1);
        to[x] = level * level * (3 - 2 * level);
    }
}

/* The five stages take two passes over the image. The second keeps its last three blurred rows in a ring. */
static void filter(const bench_call *call) {
    enum { BAND = 64 };
    static alignas(64) float across[PHOTO_CELLS];
#pragma omp parallel for
    for (int y = 0; y < PHOTO; y++)
        soften_across(call->arrays[0] + y * PHOTO, across + y * PHOTO);
#pragma omp parallel for
    for (int top = 0; top < PHOTO; top += BAND) {
        float ring[3][PHOTO + 2];
        for (int y = top - 2; y < top + BAND; y++) {
            soften_down(across, clamp(y + 1, PHOTO - 1), ring[(y + 2) % 3] + 1);
            if (y >= top)
                find_edges(ring[y % 3] + 1, ring[(y + 1) % 3] + 1, ring[(y + 2) % 3] + 1,
                           call->result + y * PHOTO);
        }
    }
}

enum { SORT_COUNT = 1 << 16, SORT_BLOCK = 1 << 12 };

/* Orders each of `count` pairs, so that `lows` has the lesser of the two. */
static inline void order_pairs(float *restrict lows, float *restrict highs, int count) {
    for (int i = 0; i < count; i++) {
        float a = lows[i], b = highs[i];
        lows[i] = lesser(a, b);
        highs[i] = greater(a, b);
    }
}

/* Makes one pass of the network, in place, over the block that starts at values[first]. */
static inline void compare_in_block(float *values, int first, int run, int gap) {
    for (int i = first; i < first + SORT_BLOCK; i += 2 * gap) {
        int low = i & run ? i + gap : i;
        order_pairs(values + low, values + (low ^ gap), gap);
    }
}

/* Makes the same pass for a gap that is shorter than a vector. The gap must be a constant, so that the
 * compiler can unroll the inner loop and vectorise the outer one with shuffles. */
static inline void compare_neighbours(float *values, int first, int run, int gap) {
    float *block = values + first;
    for (int i = 0; i < SORT_BLOCK; i += 2 * gap) {
#pragma GCC unroll 4
        for (int k = 0; k < gap; k++) {
            float a = block[i + k], b = block[i + k + gap], low = lesser(a, b), high = greater(a, b);
            block[i + k] = (first + i) & run ? high : low;
            block[i + k + gap] = (first + i) & run ? low : high;
        }
    }
}

/* Makes the passes for one run length whose pairs lie within a block, while that block is in the cache. */
static void finish_block(float *values, int first, int run) {
    for (int gap = (run < SORT_BLOCK ? run : SORT_BLOCK) / 2; gap > 8; gap /= 2)
        compare_in_block(values, first, run, gap);
    if (run > 8)
        compare_in_block(values, first, run, 8);
    if (run > 4)
        compare_neighbours(values, first, run, 4);
    if (run > 2)
        compare_neighbours(values, first, run, 2);
    compare_neighbours(values, first, run, 1);
}

static void bitonic_sort(const bench_call *call) {
    float *values = memcpy(call->result, call->arrays[0], SORT_COUNT * sizeof *values);
#pragma omp parallel
    for (int run = 2; run <= SORT_COUNT; run *= 2) {
        for (int gap = run / 2; gap >= SORT_BLOCK; gap /= 2) {
#pragma omp for
            for (int pair = 0; pair < SORT_COUNT / 2; pair += SORT_BLOCK) {
                int i = 2 * pair - pair % gap, low = i & run ? i + gap : i;
                order_pairs(values + low, values + (low ^ gap), SORT_BLOCK);
            }
        }
#pragma omp for
        for (int first = 0; first < SORT_COUNT; first += SORT_BLOCK)
            finish_block(values, first, run);
    }
}

enum { POINT_COUNT = 1 << 18, HALF = POINT_COUNT / 2, FFT_BLOCK = 1 << 10 };

/* The padding keeps the parts from being a power of two apart, where they would share cache sets. */
typedef struct complex_array {
    alignas(64) float real[POINT_COUNT + 80], imaginary[POINT_COUNT + 80];
} complex_array;

/* Computes the butterfly at `offset` in the pair of transforms whose inputs start at `first`. */
static inline void butterfly(const complex_array *restrict from, complex_array *restrict to,
                             const complex_array *restrict twiddles, int span, int first, int offset) {
    int even = first + offset, odd = even + HALF, sum = 2 * first + offset;
    float cosine = twiddles->real[offset], sine = twiddles->imaginary[offset];
    float real = cosine * from->real[odd] - sine * from->imaginary[odd];
    float imaginary = sine * from->real[odd] + cosine * from->imaginary[odd];
    float even_real = from->real[even], even_imaginary = from->imaginary[even];
    to->real[sum] = even_real + real;
    to->real[sum + span] = even_real - real;
    to->imaginary[sum] = even_imaginary + imaginary;
    to->imaginary[sum + span] = even_imaginary - imaginary;
}

/* Computes FFT_BLOCK butterflies for a span that is shorter than a vector. The span must be a constant, so
 * that the compiler can unroll the inner loop and vectorise the outer one with shuffles. */
static inline void join_short(const complex_array *restrict from, complex_array *restrict to,
                              const complex_array *restrict twiddles, int span, int start) {
#pragma omp simd
    for (int pair = 0; pair < FFT_BLOCK / span; pair++)
#pragma GCC unroll 4
        for (int offset = 0; offset < span; offset++)
            butterfly(from, to, twiddles, span, start + pair * span, offset);
}

static inline void join_long(const complex_array *restrict from, complex_array *restrict to,
                             const complex_array *restrict twiddles, int span, int start) {
    int length = span < FFT_BLOCK ? span : FFT_BLOCK, skipped = start % span;
    for (int first = start - skipped; first < start - skipped + FFT_BLOCK; first += length)
#pragma omp simd
        for (int offset = skipped; offset < skipped + length; offset++)
            butterfly(from, to, twiddles, span, first, offset);
}

/* Makes one of Stockham's passes. It computes each of its twiddle factors once. */
static void join_transforms(const complex_array *from, complex_array *to, int span) {
    static complex_array twiddles;
    float angle = -(float)M_PI / span;
    /* In one loop, GCC would merge the two calls into a sincosf, which it does not vectorise. */
#pragma omp for simd nowait
    for (int offset = 0; offset < span; offset++)
        twiddles.real[offset] = cosf(angle * offset);
#pragma omp for simd
    for (int offset = 0; offset < span; offset++)
        twiddles.imaginary[offset] = sinf(angle * offset);
#pragma omp for
    for (int start = 0; start < HALF; start += FFT_BLOCK) {
        switch (span) {
        case 1: join_short(from, to, &twiddles, 1, start); break;
        case 2: join_short(from, to, &twiddles, 2, start); break;
        case 4: join_short(from, to, &twiddles, 4, start); break;
        default: join_long(from, to, &twiddles, span, start);
        }
    }
}

static void fft(const bench_call *call) {
    static complex_array points[2];
    const float *restrict signal = call->arrays[0];
    float *restrict result = call->result;
#pragma omp parallel
    {
#pragma omp for simd
        for (int x = 0; x < POINT_COUNT; x++) {
            points[0].real[x] = signal[x];
            points[0].imaginary[x] = 0;
        }
        int current = 0;
        for (int span = 1; span < POINT_COUNT; span *= 2, current = !current)
            join_transforms(&points[current], &points[!current], span);
        const float *real = points[current].real, *imaginary = points[current].imaginary;
#pragma omp for simd
        for (int x = 0; x < POINT_COUNT; x++)
            result[x] = sqrtf((real[x] * real[x] + imaginary[x] * imaginary[x]) / POINT_COUNT);
    }
}

/* C needs no tree of passes for a sum. */
static void reduction(const bench_call *call) {
    enum { COUNT = 1 << 22 };
    const float *restrict values = call->arrays[0];
    float sum = 0;
#pragma omp parallel for simd simdlen(32) reduction(+ : sum)
    for (int i = 0; i < COUNT; i++)
        sum += values[i];
    call->result[0] = sum;
}

enum { FRAME_WIDTH = 1920, FRAME_HEIGHT = 1080, BLUR_RADIUS = 8, BLUR_TAPS = 2 * BLUR_RADIUS + 1 };

static inline const float *frame_row(const float *image, int y) {
    return image + clamp(y, FRAME_HEIGHT - 1) * FRAME_WIDTH;
}

/* Writes the weighted sum of the BLUR_TAPS rows around row y. After the first, it adds four at a time. */
static void blur_down(const float *image, int y, const float *restrict weights, float *restrict to) {
    const float *top = frame_row(image, y - BLUR_RADIUS);
#pragma omp simd
    for (int x = 0; x < FRAME_WIDTH; x++)
        to[x] = top[x] * weights[0];
    /* Unless this loop is unrolled in full, GCC 12 unrolls and jams it, and turns the loads into gathers. */
#pragma GCC unroll 4
    for (int i = 1; i < BLUR_TAPS; i += 4) {
        int first = y - BLUR_RADIUS + i;
        const float *a = frame_row(image, first), *b = frame_row(image, first + 1);
        const float *c = frame_row(image, first + 2), *d = frame_row(image, first + 3);
#pragma omp simd
        for (int x = 0; x < FRAME_WIDTH; x++)
            to[x] = to[x] + a[x] * weights[i] + b[x] * weights[i + 1] + c[x] * weights[i + 2] +
                    d[x] * weights[i + 3];
    }
}

static void blur_across(const float *restrict padded, const float *restrict weights, float *restrict to) {
#pragma omp simd
    for (int x = 0; x < FRAME_WIDTH; x++) {
        float sum = 0;
#pragma GCC unroll BLUR_TAPS
        for (int i = 0; i < BLUR_TAPS; i++)
            sum += padded[x + i] * weights[i];
        to[x] = sum;
    }
}

/* The two passes commute, so each row is blurred down and then across, with no intermediate image. */
static void blur(const bench_call *call) {
    const float *image = call->arrays[0], *weights = call->arrays[1];
#pragma omp parallel for
    for (int y = 0; y < FRAME_HEIGHT; y++) {
        float padded[FRAME_WIDTH + 2 * BLUR_RADIUS];
        blur_down(image, y, weights, padded + BLUR_RADIUS);
        extend_edges(padded + BLUR_RADIUS, FRAME_WIDTH, BLUR_RADIUS);
        blur_across(padded, weights, call->result + y * FRAME_WIDTH);
    }
}

enum { DISH = 256, REACTION_STEPS = 100, MARGIN = 16 };

/* Each chemical has a plane of its own. The cells just outside a row's ends repeat those at its other end,
 * and the margin is a whole cache line so that the rows stay aligned. */
typedef struct dish {
    alignas(64) float u[DISH][DISH + 2 * MARGIN], v[DISH][DISH + 2 * MARGIN];
} dish;

static inline void wrap_edges(float *row) {
    row[MARGIN - 1] = row[MARGIN + DISH - 1];
    row[MARGIN + DISH] = row[MARGIN];
}

static void react(const dish *restrict from, dish *restrict to) {
    const float feed = 0.035f, kill = 0.06f;
#pragma omp for
    for (int y = 0; y < DISH; y++) {
        int up = (y + DISH - 1) % DISH, down = (y + 1) % DISH;
#pragma omp simd
        for (int x = MARGIN; x < MARGIN + DISH; x++) {
            float u = from->u[y][x], v = from->v[y][x], reaction = u * v * v;
            float spread_u =
                from->u[y][x - 1] + from->u[y][x + 1] + from->u[up][x] + from->u[down][x] - 4 * u;
            float spread_v =
                from->v[y][x - 1] + from->v[y][x + 1] + from->v[up][x] + from->v[down][x] - 4 * v;
            to->u[y][x] = u + 0.16f * spread_u - reaction + feed * (1 - u);
            to->v[y][x] = v + 0.08f * spread_v + reaction - (feed + kill) * v;
        }
        wrap_edges(to->u[y]);
        wrap_edges(to->v[y]);
    }
}

static void reaction_diffusion(const bench_call *call) {
    static dish dishes[2];
    const float *restrict seeds = call->arrays[0];
    float *restrict result = call->result;
#pragma omp parallel
    {
#pragma omp for
        for (int y = 0; y < DISH; y++) {
#pragma omp simd
            for (int x = 0; x < DISH; x++) {
                dishes[0].u[y][MARGIN + x] = 1 - seeds[y * DISH + x];
                dishes[0].v[y][MARGIN + x] = 0.5f * seeds[y * DISH + x];
            }
            wrap_edges(dishes[0].u[y]);
            wrap_edges(dishes[0].v[y]);
        }
        for (int step = 0; step < REACTION_STEPS; step++)
            react(&dishes[step % 2], &dishes[(step + 1) % 2]);
        const dish *last = &dishes[REACTION_STEPS % 2];
#pragma omp for
        for (int y = 0; y < DISH; y++)
#pragma omp simd
            for (int x = 0; x < DISH; x++)
                result[y * DISH + x] = last->u[y][MARGIN + x] - last->v[y][MARGIN + x];
    }
}

/* A diagonal is too little work to share among threads. Its loop covers only the rows that it crosses, and
 * reads a reversed copy of `b` so that every array is read forwards. */
static void wavefront(const bench_call *call) {
    enum { LENGTH = 1024 };
    float diagonals[3][LENGTH + 1] = {{0}}, reversed[LENGTH];
    const float *restrict a = call->arrays[0];
    for (int i = 0; i < LENGTH; i++)
        reversed[i] = call->arrays[1][LENGTH - 1 - i];
    for (int diagonal = 1; diagonal <= 2 * LENGTH; diagonal++) {
        const float *previous = diagonals[(diagonal + 2) % 3], *older = diagonals[(diagonal + 1) % 3];
        float *to = diagonals[diagonal % 3];
        int first = diagonal > LENGTH ? diagonal - LENGTH : 1,
            last = diagonal > LENGTH ? LENGTH : diagonal - 1;
#pragma omp simd
        for (int row = first; row <= last; row++) {
            float cost = a[row - 1] == reversed[LENGTH - diagonal + row] ? 0 : 1;
            to[row] = lesser(lesser(previous[row - 1], previous[row]) + 1, older[row - 1] + cost);
        }
        if (diagonal <= LENGTH)
            to[0] = to[diagonal] = diagonal;
        if (diagonal >= LENGTH)
            call->result[diagonal - LENGTH] = to[diagonal - LENGTH];
    }
}

const bench_loop bench_chain_loops[] = {
    {"stencil-textures", stencil},
    {"stencil-pipeline", stencil},
    {"stencil-large", large_stencil},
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
