/* Calls the precompute stage and the main stage of a partition's compiled code, tile by tile. */
#include "backend/cpu/partition.h"

#include <string.h>

/* Calls one stage, unless a cell has made a report. A report from the precompute stage leaves its buffer
 * unfinished, so the main stage must not read it. */
static void call_stage(const weft_partition *partition, int stage, const weft_launch *launch,
                       const weft_worker_slot *worker, weft_rectangle r) {
    char *scratch = worker->scratch;
    if (weft_has_reported(launch))
        return;
    partition->entries[stage](launch->params, launch->arrays,
                              (char *)launch->results[0] + worker->result_offset, launch->results,
                              launch->report, scratch,
                              partition->has_precomputation ? scratch + partition->precomputed_start : NULL,
                              r.x, r.x_end, r.y, r.y_end, r.z, launch->keeps_results_cached);
}

/* Refills the precomputed buffer if it is for other cells, and then runs the main stage. Along the axes on
 * which the buffer depends, `r` is at most one tile. Along the others the precompute stage gets the last
 * cells of `r`, because a tile that ends with those cannot move back out of the partition. */
static void run_both_stages(const weft_partition *partition, const weft_launch *launch,
                            const weft_worker_slot *worker, weft_rectangle *precomputed, weft_rectangle r) {
    bool by_x = partition->precomputed_axes & WEFT_ALONG_X, by_y = partition->precomputed_axes & WEFT_ALONG_Y;
    weft_rectangle wanted = {by_x ? r.x : 0, by_x ? r.x_end : 1, by_y ? r.y : 0, by_y ? r.y_end : 1,
                             partition->precomputed_axes & WEFT_ALONG_Z ? r.z : 0};
    if (memcmp(precomputed, &wanted, sizeof wanted) != 0)
        call_stage(
            partition, WEFT_PRECOMPUTE_STAGE, launch, worker,
            (weft_rectangle){by_x ? r.x : r.x_end - 1, r.x_end, by_y ? r.y : r.y_end - 1, r.y_end, r.z});
    *precomputed = wanted;
    call_stage(partition, WEFT_MAIN_STAGE, launch, worker, r);
}

void weft_run_partition(const weft_cpu_code *code, int partition, const weft_launch *launch,
                        weft_worker_slot *worker, weft_rectangle r) {
    const weft_partition *own = &code->partitions[partition];
    if (r.x >= r.x_end || r.y >= r.y_end)
        return;
    if (!own->has_precomputation) {
        call_stage(own, WEFT_MAIN_STAGE, launch, worker, r);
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
