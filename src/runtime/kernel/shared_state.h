/* The state that a kernel shares with the plans and tasks made from it, which may outlive it: its stream of
 * random numbers, and the set of warnings that it has given. */
#ifndef WEFT_RUNTIME_KERNEL_SHARED_STATE_H
#define WEFT_RUNTIME_KERNEL_SHARED_STATE_H

#include "base/map.h"
#include "runtime/compile/program.h"

typedef struct weft_shared_state {
    atomic_size_t references;
    uint64_t seed, run_count;
    const char *_Atomic rerun_reason; /* why the CPU took over the last task from a GPU, or NULL */
    weft_warning_handler *on_warning;
    weft_log_handler *on_log;
    void *warning_user, *log_user;
    weft_job storage; /* the arena of `warned` */
    weft_map warned;
} weft_shared_state;

/* Returns a state with a fresh seed, or NULL when memory is short. */
weft_shared_state *weft_shared_state_create(void);

/* These two accept NULL. */
weft_shared_state *weft_shared_state_retain(weft_shared_state *shared);
void weft_shared_state_release(weft_shared_state *shared);

/* Returns the key from which Math.random() draws in the next run. */
uint64_t weft_random_key(const weft_shared_state *shared);

/* Passes to the handler each warning of the variant that it has not had yet. The variant is the program's. */
void weft_give_warnings(weft_shared_state *shared, const weft_program *program, const weft_variant *variant);

/* Passes the lines of a launch's log to the handler, and frees them. It accepts NULL for them. */
void weft_give_log(const weft_shared_state *shared, char *lines);

#endif
