/* Runs a zone's code on a rectangle of cells, and records its tape whenever the cells need another. */
#ifndef WEFT_BACKEND_CPU_PARTITION_H
#define WEFT_BACKEND_CPU_PARTITION_H

#include "backend/cpu/code.h"

/* Of cells, in plane z. The ends are just past it. */
typedef struct weft_rectangle {
    int64_t x, x_end, y, y_end, z;
} weft_rectangle;

/* What one thread has to itself during a launch. It starts as zeros, but for the first two. */
typedef struct weft_worker_slot {
    char *scratch;
    size_t result_offset; /* in bytes, of its own rows of a scatter's bins */
    weft_rectangle
        precomputed[WEFT_PARTITION_COUNT]; /* what each tape is for, along the axes that it depends on */
} weft_worker_slot;

/* The rectangle may be empty. */
void weft_run_partition(const weft_cpu_code *code, int partition, const weft_launch *launch,
                        weft_worker_slot *worker, weft_rectangle r);

#endif
