/* Runs the code of one partition of the grid (the interior, or the general code) on a rectangle of cells. It
 * runs the precompute stage first whenever the cells need a different precomputed buffer. */
#ifndef WEFT_BACKEND_CPU_PARTITION_H
#define WEFT_BACKEND_CPU_PARTITION_H

#include "backend/cpu/code.h"

/* A rectangle of cells in plane z. Its ends are exclusive. */
typedef struct weft_rectangle {
    int64_t x, x_end, y, y_end, z;
} weft_rectangle;

/* The state that one thread has to itself during a launch. All but the first two fields start as zeros. */
typedef struct weft_worker_slot {
    char *scratch;
    size_t result_offset; /* the offset in bytes of its own rows of a scatter's bins */
    weft_rectangle precomputed[WEFT_PARTITION_COUNT]; /* the cells that each precomputed buffer is for */
} weft_worker_slot;

/* Runs a partition's code on the rectangle, which may be empty. */
void weft_run_partition(const weft_cpu_code *code, int partition, const weft_launch *launch,
                        weft_worker_slot *worker, weft_rectangle r);

#endif
