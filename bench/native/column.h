/* Declares the interface of a column, which is one way to run the jobs: Weft on some device, or a peer. A
 * column runs in a process of its own, so it frees nothing. On the CPU that ends with each turn, so that its
 * idle threads slow no other. */
#ifndef BENCH_COLUMN_H
#define BENCH_COLUMN_H

#include "job.h"
#include "loops/loops.h"

/* A job, with the arrays that a column runs it on. */
typedef struct bench_trial {
    const bench_job *job;
    const char *device; /* the name of the device, in Weft's columns */
    bool is_resident;   /* whether the arguments and the result stay on the device */
    bench_call call;
    size_t result_bytes;
} bench_trial;

typedef struct bench_column {
    const char *name, *title;
    const char *device;
    bool is_unchecked; /* whether it measures a limit, such as bandwidth, and does not compute the result */
    bool is_gpu;       /* whether `probe` described a real GPU */

    /* Returns a description of the column's device, or NULL for the CPU. It fails, with the reason, if this
     * machine cannot run the column. A column that always runs leaves it NULL. */
    const char *(*probe)(const struct bench_column *column);
    /* Returns whether the column implements the job. A column that implements all leaves it NULL. */
    bool (*takes)(const bench_job *job);
    /* Returns the state that `run` and `finish` are given. Only `run` is timed. */
    void *(*prepare)(bench_trial *trial);
    void (*run)(void *state);
    /* Copies the result into the trial's array, if `run` does not. It may be NULL. */
    void (*finish)(void *state);
} bench_column;

extern const bench_column bench_weft, bench_one_thread, bench_c, bench_ispc, bench_halide, bench_openblas,
    bench_copy;
extern const bench_column bench_cuda_c, bench_cublas, bench_card_copy;

/* Returns the total size of the job's arguments and result. */
static inline size_t bench_traffic_bytes(const bench_trial *trial) {
    size_t bytes = trial->result_bytes;
    for (size_t i = 0; i < trial->job->argument_count; i++)
        bytes += bench_argument_bytes(trial->job, i);
    return bytes;
}

#endif
