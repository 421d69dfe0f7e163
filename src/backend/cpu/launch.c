/* Shares the grid's tiles among threads, and each rectangle of them between the interior's code and the
 * general. */
#include <math.h>

#include "backend/cpu/pool.h"
#include "backend/cpu/zone.h"
#include "base/memory.h"

/* In the units of passes/cost.h, of which a core does several a nanosecond. */
enum { COST_WORTH_A_THREAD = 40000, COST_WORTH_A_BATCH = 4000, COST_BETWEEN_STOPS = 1000000 };

/* What a seat takes of the scratch memory, before the thread's own. */
enum { SEAT_BYTES = 128 };
_Static_assert(sizeof(weft_seat) <= SEAT_BYTES, "a seat fits");

typedef struct tiling {
    const weft_cpu_code *code;
    const weft_zone *zone; /* the main one */
    const weft_launch *launch;
    char *scratch;
    int64_t width, height, depth;
    int64_t across, down; /* tiles in a plane */
    int64_t strip;        /* tiles across a strip */
    double tile_count, tile_cost;
    weft_rectangle interior;
    weft_interval interior_planes;
} tiling;

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static weft_seat *seat_at(const tiling *t, uint32_t index) {
    return (weft_seat *)(t->scratch + index * (SEAT_BYTES + t->code->scratch_bytes));
}

/* A tile that is moved back to end with the rectangle must still start in the interior. */
static void run_rectangle(const tiling *t, weft_seat *seat, weft_rectangle r) {
    weft_rectangle inner = {most(r.x, t->interior.x), least(r.x_end, t->interior.x_end),
                            most(r.y, t->interior.y), least(r.y_end, t->interior.y_end), r.z};
    bool has_inner = inner.x < inner.x_end && inner.y < inner.y_end && r.z >= t->interior_planes.low &&
                     r.z <= t->interior_planes.high;
    if (!has_inner) {
        weft_run_zone(t->code, WEFT_GENERAL, t->launch, seat, r);
        return;
    }
    weft_rectangle borders[] = {{r.x, r.x_end, r.y, inner.y, r.z},
                                {r.x, inner.x, inner.y, inner.y_end, r.z},
                                {inner.x_end, r.x_end, inner.y, inner.y_end, r.z},
                                {r.x, r.x_end, inner.y_end, r.y_end, r.z}};
    inner.x_end = most(inner.x_end, t->interior.x + t->zone->tile_width);
    inner.y_end = most(inner.y_end, t->interior.y + t->zone->tile_height);
    weft_run_zone(t->code, WEFT_INTERIOR, t->launch, seat, inner);
    for (size_t i = 0; i < WEFT_COUNT_OF(borders); i++)
        weft_run_zone(t->code, WEFT_GENERAL, t->launch, seat, borders[i]);
}

/* Tiles are numbered along the rows of a strip, then strip by strip, then by plane. A stretch of them is run
 * as the rectangles that it is made of. */
static void run_tiles(const void *context, size_t first, size_t end, uint32_t seat_index) {
    const tiling *t = context;
    weft_seat bare = {0};
    weft_seat *seat = t->scratch ? seat_at(t, seat_index) : &bare;
    uint64_t saved = t->code->flushes ? weft_flush_subnormals() : 0;
    int64_t between_stops = (int64_t)(COST_BETWEEN_STOPS / t->tile_cost) + 1;
    int64_t tile_width = t->zone->tile_width, tile_height = t->zone->tile_height;
    for (int64_t at = (int64_t)first; at < (int64_t)end && !weft_is_stopped(t->launch);) {
        int64_t left = least((int64_t)end - at, between_stops);
        int64_t in_plane = at % (t->across * t->down);
        int64_t strip_start = in_plane / (t->strip * t->down) * t->strip;
        int64_t strip = least(t->strip, t->across - strip_start);
        int64_t in_strip = in_plane - strip_start * t->down;
        int64_t x = strip_start + in_strip % strip;
        int64_t y = in_strip / strip;
        int64_t columns = least(strip_start + strip - x, left);
        int64_t rows = columns < strip ? 1 : least(left / columns, t->down - y);
        run_rectangle(t, seat,
                      (weft_rectangle){x * tile_width, least((x + columns) * tile_width, t->width),
                                       y * tile_height, least((y + rows) * tile_height, t->height),
                                       at / (t->across * t->down)});
        at += rows * columns;
    }
    if (t->code->flushes)
        weft_restore_subnormals(saved);
}

/* The general code works in whole vectors, so a border that is there at all is made a vector wide. */
static void find_interior(tiling *t) {
    double sizes[] = {(double)t->width, (double)t->height, (double)t->depth};
    weft_box box;
    if (!t->code->has_interior || !weft_find_box(&t->code->assumptions, t->launch->params, sizes, &box))
        return;
    int64_t vector = t->code->vector_width;
    weft_rectangle found = {(box.axes[0].low + vector - 1) / vector * vector,
                            t->width - (t->width - 1 - box.axes[0].high + vector - 1) / vector * vector,
                            box.axes[1].low, box.axes[1].high + 1, 0};
    if (found.x_end - found.x >= t->zone->tile_width && found.y_end - found.y >= t->zone->tile_height) {
        t->interior = found;
        t->interior_planes = box.axes[2];
    }
}

/* A tile's cost includes its share of the recording that it plays. */
static tiling lay_tiles(const weft_cpu_code *code, const double *sizes) {
    const weft_zone *zone = weft_main_zone(code);
    tiling t = {.code = code,
                .zone = zone,
                .width = (int64_t)sizes[0],
                .height = (int64_t)sizes[1],
                .depth = (int64_t)sizes[2]};
    if (code->has_own_grid) {
        int64_t cells = t.width * t.height * t.depth;
        t.width = code->row_length ? code->row_length : cells;
        t.height = cells / t.width;
        t.depth = 1;
    }
    t.across = (t.width - 1) / zone->tile_width + 1;
    t.down = (t.height - 1) / zone->tile_height + 1;
    t.strip = zone->strip_tiles ? zone->strip_tiles : t.across;
    t.tile_count = (double)(t.across * t.down * t.depth);
    t.tile_cost = zone->costs[WEFT_PLAYER];
    if (zone->has_tape)
        t.tile_cost += zone->costs[WEFT_RECORDER] / (double)(zone->tape_axes & WEFT_ALONG_X ? 1 : t.across) /
                       (double)(zone->tape_axes & WEFT_ALONG_Y ? 1 : t.down);
    return t;
}

double weft_cpu_work(const weft_cpu_code *code, const double *sizes) {
    tiling t = lay_tiles(code, sizes);
    return t.tile_count * t.tile_cost;
}

weft_status weft_cpu_launch(const weft_cpu_code *code, const weft_launch *launch, weft_error *error) {
    tiling t = lay_tiles(code, &launch->params[WEFT_PARAM_GRID_SIZE]);
    t.launch = launch;
    find_interior(&t);
    double worthwhile = fmin(t.tile_count * t.tile_cost / COST_WORTH_A_THREAD, t.tile_count);
    uint32_t threads = (uint32_t)fmax(fmin(worthwhile, code->thread_count), 1);
    if (code->scratch_bytes) {
        t.scratch = weft_allocate_bulk(threads * (SEAT_BYTES + code->scratch_bytes));
        if (!t.scratch)
            return weft_fail_memory(error);
        for (uint32_t i = 0; i < threads; i++)
            *seat_at(&t, i) = (weft_seat){.scratch = (char *)seat_at(&t, i) + SEAT_BYTES};
    }
    weft_pool_run(run_tiles, &t, (size_t)t.tile_count, (size_t)(COST_WORTH_A_BATCH / t.tile_cost) + 1,
                  threads);
    weft_free(t.scratch);
    return WEFT_OK;
}
