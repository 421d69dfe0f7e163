/* Tracks the tasks that an environment has submitted and not yet finished. */
#ifndef WEFT_ADDON_TASKS_H
#define WEFT_ADDON_TASKS_H

#include <stdatomic.h>

#include "state.h"

typedef struct weft_addon_task {
    struct weft_addon_task *next;
    weft_task *task;
    weft_addon_state *state;
    _Atomic double fraction; /* the task's progress, if it is watched */
} weft_addon_task;

/* Appends the record of the task that was just submitted, and takes over its memory, which is from malloc. */
void weft_addon_track(weft_addon_state *state, weft_addon_task *record);

/* Stores a task's progress in its record, and wakes the event loop. It is a weft_progress_handler. */
bool weft_addon_note_progress(void *record, double fraction);

void weft_addon_await(const weft_addon_state *state, weft_addon_writer writer);

#endif
