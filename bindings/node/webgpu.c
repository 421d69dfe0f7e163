/* Exports the functions of runtime/api/webgpu.h. Each takes handles first, then numbers, and then any other
 * value. */
#include "runtime/api/webgpu.h"

#include <string.h>

#include "exports.h"
#include "tasks.h"

enum { MOST_HANDLES = 3, MOST_NUMBERS = 5 };

typedef struct arguments {
    weft_addon_state *state;
    weft_addon_slot *slots[MOST_HANDLES];
    uint32_t numbers[MOST_NUMBERS];
    napi_value last;
    weft_error error;
} arguments;

/* `kinds` has the kinds that each handle may hold, and ends with 0. */
static bool read_arguments(napi_env env, napi_callback_info call, const unsigned *kinds, size_t number_count,
                           arguments *a) {
    napi_value values[MOST_HANDLES + MOST_NUMBERS + 1];
    a->state = weft_addon_enter(env, call, sizeof values / sizeof(napi_value), values);
    bool ok = a->state;
    size_t at = 0;
    for (; ok && kinds[at]; at++) {
        a->slots[at] = weft_addon_slot_of(a->state, values[at], kinds[at]);
        ok = a->slots[at];
    }
    for (size_t i = 0; ok && i < number_count; i++)
        ok = weft_addon_napi_ok(env, napi_get_value_uint32(env, values[at++], &a->numbers[i]));
    a->last = ok ? values[at] : NULL;
    return ok;
}

#define READ(a, number_count, ...) \
    read_arguments(env, call, (const unsigned[]){__VA_ARGS__, 0}, number_count, &(a))

napi_value weft_addon_open_webgpu(napi_env env, napi_callback_info call) {
    arguments a;
    weft_device *device;
    if (READ(a, 0, WEFT_ADDON_EMPTY) &&
        weft_addon_engine_ok(env, weft_webgpu_open(&device, &a.error), &a.error))
        weft_addon_fill(a.state, a.slots[0], (weft_addon_slot){.kind = WEFT_ADDON_DEVICE, .device = device});
    return NULL;
}

napi_value weft_addon_note_adapter(napi_env env, napi_callback_info call) {
    arguments a;
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    const char *description = READ(a, 3, WEFT_ADDON_DEVICE) ? weft_addon_text(&pool, a.last) : NULL;
    if (description)
        weft_webgpu_note_adapter(a.slots[0]->device, a.numbers[0], a.numbers[1], a.numbers[2], description);
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_note_loss(napi_env env, napi_callback_info call) {
    arguments a;
    if (READ(a, 0, WEFT_ADDON_DEVICE))
        weft_webgpu_note_loss(a.slots[0]->device);
    return NULL;
}

napi_value weft_addon_import_buffer(napi_env env, napi_callback_info call) {
    arguments a;
    uint32_t number;
    if (!READ(a, 0, WEFT_ADDON_DEVICE, WEFT_ADDON_BUFFER))
        return NULL;
    weft_status status = weft_webgpu_import(a.slots[0]->device, a.slots[1]->buffer, &number, &a.error);
    return weft_addon_engine_ok(env, status, &a.error) ? weft_addon_number(env, number) : NULL;
}

napi_value weft_addon_is_on_webgpu(napi_env env, napi_callback_info call) {
    arguments a;
    if (!READ(a, 0, WEFT_ADDON_BUFFER))
        return NULL;
    /* WebGPU's tasks are never a buffer's writer, and no other leaves it there. */
    bool is_pending = a.slots[0]->writer.number > a.state->finished_count;
    return weft_addon_number(env, !is_pending && weft_webgpu_holds(a.slots[0]->buffer));
}

/* Takes the handle to fill, the device, the buffer or any other handle, and the wish. */
napi_value weft_addon_request(napi_env env, napi_callback_info call) {
    arguments a;
    if (!READ(a, 1, WEFT_ADDON_EMPTY, WEFT_ADDON_DEVICE, WEFT_ADDON_ANY))
        return NULL;
    weft_buffer *buffer = a.slots[2]->kind == WEFT_ADDON_BUFFER ? a.slots[2]->buffer : NULL;
    if (!weft_addon_require(env, buffer || a.numbers[0] == WEFT_WISH_TRIM, "the request lacks a buffer"))
        return NULL;
    weft_addon_await(a.state, a.slots[2]->writer);
    weft_task *task;
    weft_status status =
        weft_webgpu_request(a.slots[1]->device, buffer, (weft_webgpu_wish)a.numbers[0], &task, &a.error);
    if (weft_addon_engine_ok(env, status, &a.error))
        weft_addon_fill(a.state, a.slots[0], (weft_addon_slot){.kind = WEFT_ADDON_TASK, .task = task});
    return NULL;
}

/* Returns a copy, since Electron allows no ArrayBuffer over the engine's memory. */
napi_value weft_addon_read_part(napi_env env, napi_callback_info call) {
    arguments a;
    if (!READ(a, 1, WEFT_ADDON_TASK))
        return NULL;
    const weft_task *task = a.slots[0]->task;
    size_t bytes = weft_webgpu_part_bytes(task, a.numbers[0]);
    const void *data = bytes ? weft_webgpu_part_data(task, a.numbers[0]) : "";
    napi_value copy = NULL;
    weft_addon_napi_ok(env, napi_create_buffer_copy(env, bytes, data, NULL, &copy));
    return copy;
}

napi_value weft_addon_fill_part(napi_env env, napi_callback_info call) {
    arguments a;
    weft_addon_view from;
    if (!READ(a, 1, WEFT_ADDON_TASK) || !weft_addon_inspect(env, a.last, &from))
        return NULL;
    size_t bytes = weft_webgpu_part_bytes(a.slots[0]->task, a.numbers[0]);
    if (weft_addon_require(env, from.bytes >= bytes, "the data is shorter than the part") && bytes)
        memcpy(weft_webgpu_part_data(a.slots[0]->task, a.numbers[0]), from.data, bytes);
    return NULL;
}

/* The addon's automatic device never chooses WebGPU, so no task is run again. */
napi_value weft_addon_end_recorded(napi_env env, napi_callback_info call) {
    arguments a;
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    const char *message = READ(a, 5, WEFT_ADDON_TASK) ? weft_addon_text(&pool, a.last) : NULL;
    const uint32_t *n = a.numbers;
    if (message)
        weft_webgpu_end(a.slots[0]->task, &(weft_webgpu_ending){n[0], n[1], {n[2], n[3]}, n[4], message});
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_finish_recorded(napi_env env, napi_callback_info call) {
    arguments a;
    if (!READ(a, 0, WEFT_ADDON_TASK) ||
        !weft_addon_require(env, weft_task_is_done(a.slots[0]->task), "it has not ended"))
        return NULL;
    a.slots[0]->kind = WEFT_ADDON_EMPTY;
    weft_status status = weft_task_finish(a.slots[0]->task, &a.error);
    return weft_addon_engine_ok(env, status, &a.error) ? weft_addon_take_warnings(a.state) : NULL;
}
