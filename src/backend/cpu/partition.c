#include "backend/cpu/partition.h"

#include <string.h>

/* Nothing is run after a report. If a recorder made it, its tape is unfinished. */
static void enter(const weft_partition *partition, int role, const weft_launch *launch,
                  const weft_worker_slot *worker, weft_rectangle r) {
    char *scratch = worker->scratch;
    if (weft_has_reported(launch))
        return;
    partition->entries[role](launch->params, launch->arrays,
                             (char *)launch->results[0] + worker->result_offset, launch->results,
                             launch->report, scratch,
                             partition->has_precomputation ? scratch + partition->precomputed_start : NULL,
                             r.x, r.x_end, r.y, r.y_end, r.z);
}

/* Along the tape's axes, `r` is at most a tile. Along the others the recorder takes its last cells, since a
 * tile that ends with them cannot be moved back out of the zone. */
static void run_both_stages(const weft_partition *partition, const weft_launch *launch, const weft_worker_slot *worker,
                 weft_rectangle *precomputed, weft_rectangle r) {
    bool by_x = partition->precomputed_axes & WEFT_ALONG_X, by_y = partition->precomputed_axes & WEFT_ALONG_Y;
    weft_rectangle wanted = {by_x ? r.x : 0, by_x ? r.x_end : 1, by_y ? r.y : 0, by_y ? r.y_end : 1,
                             partition->precomputed_axes & WEFT_ALONG_Z ? r.z : 0};
    if (memcmp(precomputed, &wanted, sizeof wanted) != 0)
        enter(partition, WEFT_PRECOMPUTE_STAGE, launch, worker,
              (weft_rectangle){by_x ? r.x : r.x_end - 1, r.x_end, by_y ? r.y : r.y_end - 1, r.y_end, r.z});
    *precomputed = wanted;
    enter(partition, WEFT_MAIN_STAGE, launch, worker, r);
}

void weft_run_partition(const weft_cpu_code *code, int partition, const weft_launch *launch,
                        weft_worker_slot *worker, weft_rectangle r) {
    const weft_partition *own = &code->partitions[partition];
    if (r.x >= r.x_end || r.y >= r.y_end)
        return;
    if (!own->has_precomputation) {
        enter(own, WEFT_MAIN_STAGE, launch, worker, r);
        return;
    }
    int64_t width = own->precomputed_axes & WEFT_ALONG_X ? own->tile_width : r.x_end - r.x;
    int64_t height = own->precomputed_axes & WEFT_ALONG_Y ? own->tile_height : r.y_end - r.y;
    for (int64_t y = r.y; y < r.y_end; y += height)
        for (int64_t x = r.x; x < r.x_end; x += width)
            run_both_stages(own, launch, worker, &worker->precomputed[partition],
                 (weft_rectangle){x, x + width < r.x_end ? x + width : r.x_end, y,
                                  y + height < r.y_end ? y + height : r.y_end, r.z});
}
