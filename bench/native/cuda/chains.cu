/* Implements in CUDA C the workloads that are chains of kernels. */
#include "cell.cuh"

enum { PLATE = 512 };

KERNEL(float, sweep, (floats plate), (plate)) {
    const float *here = plate + y * PLATE + x;
    if (x == 0 || y == 0 || x == PLATE - 1 || y == PLATE - 1)
        return *here;
    return 0.2f * (*here + here[-1] + here[1] + here[-PLATE] + here[PLATE]);
}

enum { PHOTO = 1024, PHOTO_CELLS = PHOTO * PHOTO };

KERNEL(float, grey, (floats planes), (planes)) {
    const float *red = planes + y * PHOTO + x;
    return 0.299f * *red + 0.587f * red[PHOTO_CELLS] + 0.114f * red[2 * PHOTO_CELLS];
}

KERNEL(float, soften_across, (floats image), (image)) {
    const float *row = image + y * PHOTO;
    return 0.25f * (row[max(x - 1, 0)] + 2 * row[x] + row[min(x + 1, PHOTO - 1)]);
}

KERNEL(float, soften_down, (floats image), (image)) {
    int up = max(y - 1, 0), down = min(y + 1, PHOTO - 1);
    return 0.25f * (image[up * PHOTO + x] + 2 * image[y * PHOTO + x] + image[down * PHOTO + x]);
}

KERNEL(float, sobel, (floats image), (image)) {
    const float *up = image + max(y - 1, 0) * PHOTO, *row = image + y * PHOTO;
    const float *down = image + min(y + 1, PHOTO - 1) * PHOTO;
    int left = max(x - 1, 0), right = min(x + 1, PHOTO - 1);
    float falling = down[right] - up[left], rising = up[right] - down[left];
    float dx = falling + rising + 2 * (row[right] - row[left]), dy = falling - rising + 2 * (down[x] - up[x]);
    return sqrtf(dx * dx + dy * dy);
}

KERNEL(float, tone, (floats image), (image)) {
    float level = fminf(2 * image[y * PHOTO + x], 1);
    return level * level * (3 - 2 * level);
}

KERNEL(float, compare, (floats values, int run, int gap), (values, run, gap)) {
    float own = values[x], other = values[x ^ gap];
    return ((x & run) == 0) == (x < (x ^ gap)) ? fminf(own, other) : fmaxf(own, other);
}

enum { POINT_COUNT = 1 << 18 };

KERNEL(float2, to_complex, (floats signal), (signal)) {
    return {signal[x], 0};
}

KERNEL(float2, butterfly, (pairs points, int span), (points, span)) {
    int from = (x / 2 & -span) + (x & (span - 1));
    float2 even = points[from], odd = points[from + POINT_COUNT / 2];
    float sine, cosine;
    sincosf(-(float)M_PI * (x & (2 * span - 1)) / span, &sine, &cosine);
    return {even.x + cosine * odd.x - sine * odd.y, even.y + sine * odd.x + cosine * odd.y};
}

KERNEL(float, magnitude, (pairs points), (points)) {
    float2 point = points[x];
    return sqrtf(point.x * point.x + point.y * point.y) * (1 / sqrtf(POINT_COUNT));
}

KERNEL(float, add_pairs, (pairs values), (values)) {
    float2 pair = values[x];
    return pair.x + pair.y;
}

enum { FRAME_WIDTH = 1920, FRAME_HEIGHT = 1080, BLUR_RADIUS = 8 };

KERNEL(float, blur_across, (floats image, floats weights), (image, weights)) {
    float sum = 0;
    for (int i = -BLUR_RADIUS; i <= BLUR_RADIUS; i++)
        sum += image[y * FRAME_WIDTH + clamp(x + i, FRAME_WIDTH - 1)] * weights[i + BLUR_RADIUS];
    return sum;
}

KERNEL(float, blur_down, (floats image, floats weights), (image, weights)) {
    float sum = 0;
    for (int i = -BLUR_RADIUS; i <= BLUR_RADIUS; i++)
        sum += image[clamp(y + i, FRAME_HEIGHT - 1) * FRAME_WIDTH + x] * weights[i + BLUR_RADIUS];
    return sum;
}

enum { DISH = 256 };

KERNEL(float2, sow, (floats seeds), (seeds)) {
    float seed = seeds[y * DISH + x];
    return {1 - seed, 0.5f * seed};
}

KERNEL(float2, react, (pairs grid), (grid)) {
    const float feed = 0.035f, kill = 0.06f;
    const float2 *row = grid + y * DISH;
    float2 here = row[x], left = row[(x - 1) & (DISH - 1)], right = row[(x + 1) & (DISH - 1)];
    float2 up = grid[((y - 1) & (DISH - 1)) * DISH + x], down = grid[((y + 1) & (DISH - 1)) * DISH + x];
    float u = here.x, v = here.y, reaction = u * v * v;
    float spread_u = left.x + right.x + up.x + down.x - 4 * u;
    float spread_v = left.y + right.y + up.y + down.y - 4 * v;
    return {u + 0.16f * spread_u - reaction + feed * (1 - u),
            v + 0.08f * spread_v + reaction - (feed + kill) * v};
}

KERNEL(float, shade, (pairs grid), (grid)) {
    float2 cell = grid[y * DISH + x];
    return cell.x - cell.y;
}

enum { STRAND_LENGTH = 1024 };

KERNEL(float, advance, (floats a, floats b, floats previous, floats older, int diagonal),
       (a, b, previous, older, diagonal)) {
    int column = diagonal - x;
    if (column < 0 || column > STRAND_LENGTH)
        return previous[x];
    if (x == 0 || column == 0)
        return diagonal;
    return fminf(fminf(previous[x - 1], previous[x]) + 1, older[x - 1] + (a[x - 1] != b[column - 1]));
}
