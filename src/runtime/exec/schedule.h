/* A schedule: launches in order, with their code and params, but with only the number of a place for each
 * array and result. A task says what memory each place is. Once it has a task a schedule never changes, so
 * any number of them can share it. */
#ifndef WEFT_RUNTIME_EXEC_SCHEDULE_H
#define WEFT_RUNTIME_EXEC_SCHEDULE_H

#include "runtime/kernel/bind.h"

typedef struct weft_scheduled_launch {
    weft_shared_state *shared;
    weft_program *program;
    weft_variant *variant; /* the call's own, whose warnings it gives */
    weft_variant *fused;   /* what runs in its place, or NULL; the params and places are then this one's */
    bool is_fused_away;    /* by a later launch, which does its work */
    double *params;        /* the random key among them is each task's to replace */
    uint32_t *slots;       /* by array, and then by result */
} weft_scheduled_launch;

typedef struct weft_schedule {
    atomic_size_t references;
    weft_job storage;
    WEFT_VECTOR(weft_scheduled_launch) launches;
    uint32_t most_params, most_arrays; /* of any launch */
} weft_schedule;

weft_status weft_schedule_create(weft_schedule **schedule, weft_error *error);
weft_schedule *weft_schedule_retain(weft_schedule *schedule);
void weft_schedule_release(weft_schedule *schedule);

/* Adds the call whose variant the kernel has selected, and gives its places for the caller to fill in. */
weft_status weft_schedule_add(weft_schedule *schedule, const weft_kernel *kernel, uint32_t **slots,
                              weft_error *error);

/* Has `fused` run for the launch, with these params and places, which are copied. */
weft_status weft_schedule_fuse(weft_schedule *schedule, uint32_t launch, weft_variant *fused,
                               const double *params, const uint32_t *slots, weft_error *error);

static inline weft_variant *weft_variant_to_run(const weft_scheduled_launch *launch) {
    return launch->fused ? launch->fused : launch->variant;
}

#endif
