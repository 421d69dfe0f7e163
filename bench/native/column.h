/* A contender. Each of its times is taken in a process of its own, so it frees nothing, and its idle threads
 * slow no other. */
#ifndef BENCH_COLUMN_H
#define BENCH_COLUMN_H

#include "job.h"
#include "loops/loops.h"

typedef struct bench_trial {
    const bench_job *job;
    const char *device; /* for Weft's columns */
    bool is_resident;   /* the arguments and the result stay on the device */
    bench_call call;
    size_t result_bytes;
} bench_trial;

typedef struct bench_column {
    const char *name, *title;
    const char *device;
    bool is_ceiling;   /* the first column's speed is given as a share of this one's */
    bool is_unchecked; /* it does not compute the job's result */
    bool is_gpu;       /* set from what `probe` gives */

    /* Fails, with the reason, if this machine cannot run it. Describes its device, or gives NULL on the CPU.
     */
    const char *(*probe)(const struct bench_column *column);
    /* Whether it has a form of the job. */
    bool (*takes)(const bench_job *job);
    /* Only `run` is timed. It is given what `prepare` gave. */
    void *(*prepare)(bench_trial *trial);
    void (*run)(void *state);
    /* Brings the result into the trial's array, if `run` does not. */
    void (*finish)(void *state);
} bench_column;

extern const bench_column bench_weft, bench_one_thread, bench_c, bench_ispc, bench_openblas, bench_copy;
extern const bench_column bench_cuda_c, bench_cublas, bench_card_copy;

/* What a job reads and writes in all. */
static inline size_t bench_traffic_bytes(const bench_trial *trial) {
    size_t bytes = trial->result_bytes;
    for (size_t i = 0; i < trial->job->argument_count; i++)
        bytes += bench_argument_bytes(trial->job, i);
    return bytes;
}

#endif
