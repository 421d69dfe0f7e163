/* Shares the grid's tiles among threads, and each rectangle of them between the interior's code and the
 * general. */
#include <math.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "base/memory.h"

/* In the units of passes/cost.h, of which a core does several a nanosecond. */
enum { COST_WORTH_A_THREAD = 40000, COST_WORTH_A_BATCH = 4000, COST_BETWEEN_STOPS = 1000000 };

/* Of cells, in one plane. The ends are just past it. */
typedef struct rectangle {
    int64_t x, x_end, y, y_end;
} rectangle;

typedef struct tiling {
    const weft_cpu_code *code;
    const weft_launch *launch;
    char *scratch;
    int64_t width, height;
    int64_t across, down; /* tiles in a plane */
    int64_t strip;        /* tiles across a strip */
    rectangle interior;
    weft_interval interior_planes;
} tiling;

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void run_entry(const tiling *t, weft_entry *entry, rectangle r, int64_t z, char *scratch) {
    const weft_launch *launch = t->launch;
    if (r.x < r.x_end && r.y < r.y_end)
        entry(launch->params, launch->arrays, launch->results[0], launch->results, launch->reports, scratch,
              r.x, r.x_end, r.y, r.y_end, z);
}

/* A tile that is moved back to end with the rectangle must still start in the interior. */
static void run_rectangle(const tiling *t, rectangle r, int64_t z, char *scratch) {
    const weft_cpu_code *code = t->code;
    rectangle inner = {most(r.x, t->interior.x), least(r.x_end, t->interior.x_end), most(r.y, t->interior.y),
                       least(r.y_end, t->interior.y_end)};
    bool has_inner = inner.x < inner.x_end && inner.y < inner.y_end && z >= t->interior_planes.low &&
                     z <= t->interior_planes.high;
    if (!has_inner) {
        run_entry(t, code->general, r, z, scratch);
        return;
    }
    run_entry(t, code->general, (rectangle){r.x, r.x_end, r.y, inner.y}, z, scratch);
    run_entry(t, code->general, (rectangle){r.x, inner.x, inner.y, inner.y_end}, z, scratch);
    run_entry(t, code->interior,
              (rectangle){inner.x, most(inner.x_end, t->interior.x + code->tile_width), inner.y,
                          most(inner.y_end, t->interior.y + code->tile_height)},
              z, scratch);
    run_entry(t, code->general, (rectangle){inner.x_end, r.x_end, inner.y, inner.y_end}, z, scratch);
    run_entry(t, code->general, (rectangle){r.x, r.x_end, inner.y_end, r.y_end}, z, scratch);
}

/* Tiles are numbered along the rows of a strip, then strip by strip, then by plane. A stretch of them is run
 * as the rectangles that it is made of. */
static void run_tiles(const void *context, size_t first, size_t end, uint32_t seat) {
    const tiling *t = context;
    const weft_cpu_code *code = t->code;
    char *scratch = t->scratch ? t->scratch + seat * code->scratch_bytes : NULL;
    uint64_t saved = code->flushes ? weft_flush_subnormals() : 0;
    int64_t between_stops = (int64_t)(COST_BETWEEN_STOPS / code->tile_cost) + 1;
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
        rectangle r = {x * code->tile_width, least((x + columns) * code->tile_width, t->width),
                       y * code->tile_height, least((y + rows) * code->tile_height, t->height)};
        run_rectangle(t, r, at / (t->across * t->down), scratch);
        at += rows * columns;
    }
    if (code->flushes)
        weft_restore_subnormals(saved);
}

/* The general code works in whole vectors, so a border that is there at all is made a vector wide. */
static void find_interior(tiling *t, const double *sizes) {
    const weft_cpu_code *code = t->code;
    weft_box box;
    if (!code->interior || !weft_find_box(&code->assumptions, t->launch->params, sizes, &box))
        return;
    int64_t vector = code->vector_width;
    rectangle found = {(box.axes[0].low + vector - 1) / vector * vector,
                       t->width - (t->width - 1 - box.axes[0].high + vector - 1) / vector * vector,
                       box.axes[1].low, box.axes[1].high + 1};
    if (found.x_end - found.x >= code->tile_width && found.y_end - found.y >= code->tile_height) {
        t->interior = found;
        t->interior_planes = box.axes[2];
    }
}

weft_status weft_cpu_launch(const weft_code *code, const weft_launch *launch, weft_error *error) {
    const weft_cpu_code *own = (const weft_cpu_code *)code;
    const double *size = own->has_own_grid ? own->grid : &launch->params[WEFT_PARAM_GRID_SIZE];
    tiling t = {.code = own, .launch = launch, .width = (int64_t)size[0], .height = (int64_t)size[1]};
    t.across = (t.width - 1) / own->tile_width + 1;
    t.down = (t.height - 1) / own->tile_height + 1;
    t.strip = own->strip_tiles ? own->strip_tiles : t.across;
    find_interior(&t, size);
    double tiles = (double)(t.across * t.down) * size[2];
    double worthwhile = fmin(tiles * own->tile_cost / COST_WORTH_A_THREAD, tiles);
    uint32_t threads = (uint32_t)fmax(fmin(worthwhile, own->thread_count), 1);
    if (own->scratch_bytes) {
        t.scratch = weft_allocate_bulk(threads * own->scratch_bytes);
        if (!t.scratch)
            return weft_fail_memory(error);
    }
    weft_pool_run(run_tiles, &t, (size_t)tiles, (size_t)(COST_WORTH_A_BATCH / own->tile_cost) + 1, threads);
    weft_free(t.scratch);
    return WEFT_OK;
}
