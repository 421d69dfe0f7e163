/* A schedule is a list of launches with their code and params. It names each array and result only by the
 * number of a slot, and a task supplies the memory of each slot. Its launches do not change while a task
 * refers to it, so any number of tasks can share one.
 *
 * Each call of a kernel is added as one launch. collective/expand.h then replaces the launch of a collective
 * with several. */
#ifndef WEFT_RUNTIME_EXEC_SCHEDULE_H
#define WEFT_RUNTIME_EXEC_SCHEDULE_H

#include "runtime/kernel/bind.h"

/* The launches of a collective pass data to each other in scratch slots, whose numbers start at
 * WEFT_FIRST_SCRATCH_SLOT. A scan of 2^31 values needs the most, which is 15. */
enum { WEFT_FIRST_SCRATCH_SLOT = 1 << 29, WEFT_MAX_SCRATCH_SLOTS = 16 };

typedef struct weft_scheduled_launch {
    weft_shared_state *shared; /* its kernel's state, or NULL for a helper launch of a collective */
    weft_program *program;
    weft_variant *variant;  /* the call's own variant, whose warnings the launch gives */
    weft_variant *fused;    /* a fused variant that runs instead and has the params and slots, or NULL */
    double *params;         /* Each task replaces the random key among these. */
    uint32_t *slots;        /* the slot of each array, of each result, and of a `sparse_result` */
    uint32_t replayed_call; /* the earlier call whose random numbers it draws again, counted from 1; or 0 */
    bool is_fused_away;     /* whether a later, fused launch does its work */

    /* How far the schedule has come before this launch, and how far the launch takes it, counted in calls. */
    double progress_start, progress_share;

    /* The rest are set only for the launches of an expanded collective. */
    bool is_expanded;                 /* whether the launch is one of those */
    bool is_placeholder;              /* whether it has no code, and only stands for the user's call */
    bool releases_scratch;            /* whether it is the last, after which no scratch slot is read */
    const weft_array *scratch_layout; /* the scratch buffer to allocate for its result, or NULL */
} weft_scheduled_launch;

typedef struct weft_schedule {
    atomic_size_t references;
    weft_job storage;
    WEFT_VECTOR(weft_scheduled_launch) launches;
    uint32_t call_count;
    uint32_t most_params, most_arrays; /* the largest counts that any launch has */
    atomic_bool was_blocked; /* whether any run has had a chain of launches; only `explain()` asks */
} weft_schedule;

weft_status weft_schedule_create(weft_schedule **schedule, weft_error *error);
weft_schedule *weft_schedule_retain(weft_schedule *schedule);
void weft_schedule_release(weft_schedule *schedule);

/* Fails if the call whose variant the kernel has selected writes in place, which no schedule does. */
weft_status weft_refuse_deferred_writes(const weft_kernel *kernel, weft_error *error);

/* Adds the call whose variant the kernel has selected, and returns its slots for the caller to fill in. */
weft_status weft_schedule_add(weft_schedule *schedule, const weft_kernel *kernel, uint32_t **slots,
                              weft_error *error);

/* Appends a launch, retains what it refers to, and returns the schedule's copy, which the next append may
 * move. It must be called from a job that runs on the schedule's storage. */
weft_scheduled_launch *weft_schedule_append(weft_schedule *schedule, weft_scheduled_launch launch);

/* Drops the references that weft_schedule_append took for these launches. */
void weft_release_launches(const weft_scheduled_launch *launches, uint32_t count);

/* Makes `fused` run in the place of a launch's own variant, with copies of these params and slots. */
weft_status weft_schedule_fuse(weft_schedule *schedule, uint32_t launch, weft_variant *fused,
                               const double *params, const uint32_t *slots, weft_error *error);

static inline weft_variant *weft_variant_to_run(const weft_scheduled_launch *launch) {
    return launch->fused ? launch->fused : launch->variant;
}

#endif
