/* The environment's queue, and the tasks that it has not yet finished. */
#ifndef WEFT_ADDON_TASKS_H
#define WEFT_ADDON_TASKS_H

#include "state.h"

typedef struct weft_addon_task {
    struct weft_addon_task *next;
    weft_task *task;
} weft_addon_task;

/* Takes over a record from malloc, for the task that was submitted last. */
void weft_addon_track(weft_addon_state *state, weft_addon_task *record);

void weft_addon_await(const weft_addon_state *state, weft_addon_writer writer);

#endif
