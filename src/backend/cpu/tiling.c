/* Lays tiles over a grid, and divides a rectangle between the code for the interior and the general code. */
#include "backend/cpu/tiling.h"

#include "base/memory.h"

/* Each thread's part of the scratch memory begins with this many bytes for its worker slot. */
enum { WORKER_SLOT_BYTES = 256 };
_Static_assert(sizeof(weft_worker_slot) <= WORKER_SLOT_BYTES, "a worker slot fits");

weft_worker_slot *weft_worker_slot_at(const weft_tiling *t, uint32_t index) {
    return (weft_worker_slot *)(t->scratch + index * (WORKER_SLOT_BYTES + t->code->scratch_bytes));
}

weft_status weft_allocate_worker_slots(weft_tiling *t, uint32_t thread_count, weft_error *error) {
    if (!t->code->scratch_bytes)
        return WEFT_OK;
    t->scratch = weft_allocate_bulk(thread_count * (WORKER_SLOT_BYTES + t->code->scratch_bytes));
    if (!t->scratch)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < thread_count; i++)
        *weft_worker_slot_at(t, i) =
            (weft_worker_slot){.scratch = (char *)weft_worker_slot_at(t, i) + WORKER_SLOT_BYTES};
    return WEFT_OK;
}

/* Runs the part of `r` that is in the interior with the interior's code, and the rest with the general code.
 * The last tile moves back to end with its rectangle, so the inner rectangle is extended until that tile
 * still starts in the interior. If no cell may run twice, it is cut down to whole tiles instead. */
void weft_run_rectangle(const weft_tiling *t, weft_worker_slot *worker, weft_rectangle r) {
    if (weft_runs_scalars(&t->heat)) {
        weft_run_partition(t->code, WEFT_SCALAR, t->launch, worker, r);
        return;
    }
    weft_rectangle inner = {weft_most(r.x, t->interior.x), weft_least(r.x_end, t->interior.x_end),
                            weft_most(r.y, t->interior.y), weft_least(r.y_end, t->interior.y_end), r.z};
    if (t->code->runs_cells_once) {
        inner.x_end -= (inner.x_end - inner.x) % t->partition->tile_width;
        inner.y_end -= (inner.y_end - inner.y) % t->partition->tile_height;
    }
    bool has_inner = inner.x < inner.x_end && inner.y < inner.y_end && r.z >= t->interior_planes.low &&
                     r.z <= t->interior_planes.high;
    if (!has_inner || (t->keeps_to_rows && inner.y_end - inner.y < t->partition->tile_height)) {
        weft_run_partition(t->code, WEFT_GENERAL, t->launch, worker, r);
        return;
    }
    weft_rectangle borders[] = {{r.x, r.x_end, r.y, inner.y, r.z},
                                {r.x, inner.x, inner.y, inner.y_end, r.z},
                                {inner.x_end, r.x_end, inner.y, inner.y_end, r.z},
                                {r.x, r.x_end, inner.y_end, r.y_end, r.z}};
    inner.x_end = weft_most(inner.x_end, t->interior.x + t->partition->tile_width);
    inner.y_end = weft_most(inner.y_end, t->interior.y + t->partition->tile_height);
    weft_run_partition(t->code, WEFT_INTERIOR, t->launch, worker, inner);
    for (size_t i = 0; i < WEFT_COUNT_OF(borders); i++)
        weft_run_partition(t->code, WEFT_GENERAL, t->launch, worker, borders[i]);
}

/* Finds the interior of this launch's grid. The borders are rounded up to whole tiles of the general code. */
static void find_interior(weft_tiling *t) {
    double sizes[] = {(double)t->width, (double)t->height, (double)t->depth};
    weft_box box;
    if (!t->code->has_interior || !weft_find_box(&t->code->assumptions, t->launch->params, sizes, &box))
        return;
    int64_t vector = t->code->vector_width, rows = t->code->partitions[WEFT_GENERAL].tile_height;
    weft_rectangle found = {weft_round_up(box.axes[0].low, vector),
                            t->width - weft_round_up(t->width - 1 - box.axes[0].high, vector),
                            weft_round_up(box.axes[1].low, rows),
                            t->height - weft_round_up(t->height - 1 - box.axes[1].high, rows), 0};
    if (found.x_end - found.x >= t->partition->tile_width &&
        found.y_end - found.y >= t->partition->tile_height) {
        t->interior = found;
        t->interior_planes = box.axes[2];
    }
}

weft_tiling weft_lay_tiles(const weft_cpu_code *code, const double *sizes) {
    const weft_partition *partition = weft_main_partition(code);
    weft_tiling t = {.code = code,
                     .partition = partition,
                     .width = (int64_t)sizes[0],
                     .height = (int64_t)sizes[1],
                     .depth = (int64_t)sizes[2]};
    if (code->has_own_grid) {
        int64_t cells = t.width * t.height * t.depth;
        t.width = code->row_length ? code->row_length : cells;
        t.height = cells / t.width;
        t.depth = 1;
    }
    t.across = (t.width - 1) / partition->tile_width + 1;
    t.down = (t.height - 1) / partition->tile_height + 1;
    t.strip = partition->strip_tiles ? partition->strip_tiles : t.across;
    t.tile_count = t.across * t.down * t.depth;
    t.tile_cost = partition->costs[WEFT_MAIN_STAGE];
    if (partition->has_precomputation)
        t.tile_cost += partition->costs[WEFT_PRECOMPUTE_STAGE] /
                       (double)(partition->precomputed_axes & WEFT_ALONG_X ? 1 : t.across) /
                       (double)(partition->precomputed_axes & WEFT_ALONG_Y ? 1 : t.down);
    return t;
}

weft_tiling weft_tile_launch(const weft_cpu_code *code, const weft_launch *launch) {
    weft_tiling t = weft_lay_tiles(code, &launch->params[WEFT_PARAM_GRID_SIZE]);
    t.launch = launch;
    find_interior(&t);
    return t;
}
