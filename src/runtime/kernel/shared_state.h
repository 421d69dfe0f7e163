/* What a kernel shares with the plans and tasks that were made from it, and so may outlive it: its stream of
 * random numbers, and the warnings that it has given. */
#ifndef WEFT_RUNTIME_KERNEL_SHARED_STATE_H
#define WEFT_RUNTIME_KERNEL_SHARED_STATE_H

#include "base/map.h"
#include "runtime/compile/program.h"

typedef struct weft_shared_state {
    atomic_size_t references;
    uint64_t seed, run_count;
    const struct weft_variant
        *_Atomic retried_variant; /* what ran its last launch, if that was a rerun; else NULL */
    weft_warning_handler *on_warning;
    void *warning_user;
    weft_job storage; /* holds `warned` */
    weft_map warned;
} weft_shared_state;

/* NULL when memory is short. */
weft_shared_state *weft_shared_state_create(void);
weft_shared_state *weft_shared_state_retain(weft_shared_state *shared);
void weft_shared_state_release(weft_shared_state *shared);

/* The key of Math.random() in the next run. */
uint64_t weft_random_key(const weft_shared_state *shared);

/* The notice's position, if it has one, is in `program`. */
void weft_warn_once(weft_shared_state *shared, const weft_program *program, const weft_notice *notice);

#endif
