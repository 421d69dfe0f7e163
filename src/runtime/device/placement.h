/* Places a job of the automatic device. A GPU gets it only if that is expected to be faster, and is opened
 * only once the time that it would have saved equals the time to open it. */
#ifndef WEFT_RUNTIME_DEVICE_PLACEMENT_H
#define WEFT_RUNTIME_DEVICE_PLACEMENT_H

#include "runtime/cost/history.h"
#include "runtime/device/automatic.h"

/* Where a job runs, and what is needed to learn from it. All zeros stands for a job that was not placed. */
typedef struct weft_placement {
    const weft_device *gpu; /* NULL for the CPU */
    const char *reason;     /* why it is not a GPU */
    weft_history *history;  /* NULL if there is nothing to learn; the placement holds no reference to it */
    bool is_small;          /* whether no GPU could be faster, whatever its speed */
    bool is_waited_for;     /* whether a GPU has finished the job by the time that its launches return */
    bool reads_gpu_data;    /* whether the job reads a buffer that only a GPU has */

    double estimate; /* the time that the model gives the job, or 0 if the job is not timed */
    int64_t started_at, nanoseconds;
} weft_placement;

weft_placement weft_place(const weft_automatic_device *automatic, weft_history *history,
                          const weft_demand *demand);

/* Returns where the jobs with this history keep what is learnt of them on a GPU. */
weft_history *weft_history_on(weft_history *history, const weft_device *gpu);

/* Adds an array that the job reads, or a result, to its demand. `buffer` is NULL for the caller's memory. */
void weft_demand_array(weft_demand *demand, const weft_array *array, const weft_buffer *buffer);
void weft_demand_result(weft_demand *demand, const weft_array *array, const weft_buffer *buffer);

/* Tells a buffer that the job will write it, so that later jobs know where to find it. It accepts NULL. */
void weft_place_result(const weft_placement *placement, weft_buffer *buffer);

/* These stand around a job, and measure it if it is to be timed. The first and the last then wait for the
 * GPU, and so may return WEFT_PAUSED. A job that pauses calls the second, and the first again when it
 * resumes. */
weft_status weft_begin_timing(weft_placement *placement, weft_cancellation *cancellation, weft_error *error);
void weft_pause_timing(weft_placement *placement);
weft_status weft_end_timing(weft_placement *placement, weft_cancellation *cancellation, weft_error *error);

/* If the CPU should run again a job that has ended with this status, places it there and returns true. */
bool weft_fall_back(weft_placement *placement, weft_status status);

#endif
