/* The addon's state for one Node environment, which is the main thread or a worker.
 *
 * Each engine object that JavaScript holds is in a slot, which belongs to a JavaScript object, its handle,
 * and is emptied when that is collected. A frame names a slot by its number, which costs nothing to pass,
 * and a handle can be filled again and again, which saves making a finalizer for each result. */
#ifndef WEFT_ADDON_STATE_H
#define WEFT_ADDON_STATE_H

#include "pool.h"
#include "support.h"

typedef enum weft_addon_kind {
    WEFT_ADDON_UNCLAIMED = 0,
    WEFT_ADDON_EMPTY = 1,
    WEFT_ADDON_DEVICE = 2,
    WEFT_ADDON_KERNEL = 4,
    WEFT_ADDON_PLAN = 8,
    WEFT_ADDON_BUFFER = 16,
    WEFT_ADDON_TASK = 32, /* a task of a WebGPU device */
    WEFT_ADDON_ANY = 63,  /* every kind that a handle's slot can have */
    WEFT_ADDON_WEAK = 64  /* the slot refers to an object, and is unclaimed when that is collected */
} weft_addon_kind;

typedef struct weft_addon_writer {
    weft_task *task; /* the task, which is freed once `number` tasks have been finished */
    uint64_t number;
} weft_addon_writer;

typedef struct weft_addon_slot {
    weft_addon_kind kind;
    uint32_t next_unclaimed;
    union {
        weft_kernel *kernel;
        weft_plan *plan;
        weft_buffer *buffer;
        weft_task *task;
        napi_ref reference;
    };
    weft_device *device; /* the device, which only a device's slot owns */
    size_t bytes;        /* the size that the garbage collector has been told of */
    weft_addon_writer
        writer; /* the last task to write the buffer, or any that the kernel or the plan holds */
    const weft_plan *counted_by; /* for a kernel, the last plan whose `bytes` include its constants */
} weft_addon_slot;

typedef struct weft_addon_message {
    struct weft_addon_message *next;
    char text[];
} weft_addon_message;

/* What pages.c remembers of the large results since the program was last idle. */
typedef struct weft_addon_pages {
    void *fence;       /* the block that keeps the heap from shrinking, or NULL */
    size_t kept_bytes; /* the size of the results for which it has been raised */
    size_t cold_count; /* how many results have had pages that were fresh from the system */
} weft_addon_pages;

typedef struct weft_addon_state {
    napi_env env;
    size_t references; /* one for the environment and each handle, which Node finalizes in any order */
    weft_addon_slot *slots;
    uint32_t slot_count, slot_capacity;
    uint32_t first_unclaimed; /* the head of the free list, or 0 if it is empty */

    weft_addon_pages pages;
    weft_addon_message *warnings, *log; /* the texts that warnings.c has queued, the newest first */

    weft_queue *queue; /* the task queue; tasks.c manages it and the fields below */
    napi_threadsafe_function waker;
    struct weft_addon_task *oldest, *newest;
    uint64_t submitted_count, finished_count;
} weft_addon_state;

weft_addon_state *weft_addon_state_create(napi_env env);

/* Reads `count` arguments, and returns the state. Arguments that were not passed are undefined. */
weft_addon_state *weft_addon_enter(napi_env env, napi_callback_info call, size_t count,
                                   napi_value *arguments);

/* Return the slot of a number or a handle, and throw unless it holds one of `kinds`. JavaScript can move
 * or empty a slot, so run none while using it. */
weft_addon_slot *weft_addon_slot_of(weft_addon_state *state, napi_value handle, unsigned kinds);

static inline weft_addon_slot *weft_addon_slot_at(weft_addon_state *state, size_t number, unsigned kinds) {
    bool fits = number > 0 && number < state->slot_count && state->slots[number].kind & kinds;
    return weft_addon_require(state->env, fits, "the value is not a live handle of the right kind")
               ? &state->slots[number]
               : NULL;
}

static inline weft_addon_slot weft_addon_buffer_slot(weft_buffer *buffer) {
    return (weft_addon_slot){.kind = WEFT_ADDON_BUFFER, .buffer = buffer, .bytes = weft_buffer_bytes(buffer)};
}

/* Frees what the slot holds, and gives it `contents`, which take about `contents.bytes`. */
void weft_addon_fill(weft_addon_state *state, weft_addon_slot *slot, weft_addon_slot contents);
void weft_addon_set_bytes(weft_addon_state *state, weft_addon_slot *slot, size_t bytes);

/* Queue warnings, and the lines of a log. No JavaScript may run while the engine holds pointers into arrays,
 * so they wait until it returns. */
void weft_addon_keep_warning(void *state, const char *message);
void weft_addon_keep_line(void *state, const char *line);

/* Returns the warnings as an array of strings, or NULL if there are neither warnings nor lines to take. */
napi_value weft_addon_take_warnings(weft_addon_state *state);
void weft_addon_drop_messages(weft_addon_message **queue);

#endif
