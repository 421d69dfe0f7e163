/* The environment's queue, and the tasks that it has not yet finished. */
#ifndef WEFT_ADDON_TASKS_H
#define WEFT_ADDON_TASKS_H

#include <stdatomic.h>

#include "state.h"

typedef struct weft_addon_task {
    struct weft_addon_task *next;
    weft_task *task;
    weft_addon_state *state;
    _Atomic double fraction; /* that is done, if the task is watched */
} weft_addon_task;

/* Takes over a record from malloc, for the task that was submitted last. */
void weft_addon_track(weft_addon_state *state, weft_addon_task *record);

/* A weft_progress_handler, for a record whose task has yet to be finished. */
bool weft_addon_note_progress(void *record, double fraction);

void weft_addon_await(const weft_addon_state *state, weft_addon_writer writer);

#endif
