/* Runs async calls on the engine's queue, and wakes Node's event loop when one makes progress or ends. */
#include "tasks.h"

#include <stdlib.h>

#include "exports.h"

static void wake(void *state) {
    napi_call_threadsafe_function(((weft_addon_state *)state)->waker, NULL, napi_tsfn_nonblocking);
}

bool weft_addon_note_progress(void *record, double fraction) {
    weft_addon_task *watched = record;
    watched->fraction = fraction;
    wake(watched->state);
    return true;
}

static weft_status finish_oldest(weft_addon_state *state, weft_error *error) {
    weft_addon_task *oldest = state->oldest;
    weft_status status = weft_task_finish(oldest->task, error);
    state->oldest = oldest->next;
    state->finished_count++;
    free(oldest);
    return status;
}

/* Stops the tasks when the environment ends. Node runs cleanup hooks in reverse order, so the waker and
 * the arrays that tasks write to are still there. */
static void close_queue(void *context) {
    weft_addon_state *state = context;
    for (const weft_addon_task *each = state->oldest; each; each = each->next)
        weft_task_stop(each->task);
    weft_queue_destroy(state->queue);
    state->queue = NULL;
    while (state->oldest)
        finish_oldest(state, NULL);
}

napi_value weft_addon_open_queue(napi_env env, napi_callback_info call) {
    napi_value on_done;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &on_done);
    if (!state || !weft_addon_require(env, !state->queue, "the queue is already open"))
        return NULL;
    napi_value name = weft_addon_string(env, "Weft");
    weft_error error;
    if (name &&
        weft_addon_napi_ok(env, napi_create_threadsafe_function(env, on_done, NULL, name, 0, 1, NULL, NULL,
                                                                NULL, NULL, &state->waker)) &&
        weft_addon_napi_ok(env, napi_unref_threadsafe_function(env, state->waker)) &&
        weft_addon_engine_ok(env, weft_queue_create(wake, state, &state->queue, &error), &error))
        weft_addon_napi_ok(env, napi_add_env_cleanup_hook(env, close_queue, state));
    return NULL;
}

/* The waker keeps the process alive only while there are tasks. */
void weft_addon_track(weft_addon_state *state, weft_addon_task *record) {
    record->next = NULL;
    if (state->oldest) {
        state->newest->next = record;
    } else {
        state->oldest = record;
        napi_ref_threadsafe_function(state->env, state->waker);
    }
    state->newest = record;
    state->submitted_count++;
}

void weft_addon_await(const weft_addon_state *state, weft_addon_writer writer) {
    if (writer.number > state->finished_count)
        weft_task_wait(writer.task);
}

napi_value weft_addon_has_done_task(napi_env env, napi_callback_info call) {
    const weft_addon_state *state = weft_addon_enter(env, call, 0, NULL);
    napi_value answer = NULL;
    if (state)
        weft_addon_napi_ok(
            env, napi_get_boolean(env, state->oldest && weft_task_is_done(state->oldest->task), &answer));
    return answer;
}

napi_value weft_addon_task_progress(napi_env env, napi_callback_info call) {
    const weft_addon_state *state = weft_addon_enter(env, call, 0, NULL);
    return state && weft_addon_require(env, state->oldest, "there is no task")
               ? weft_addon_number(env, state->oldest->fraction)
               : NULL;
}

napi_value weft_addon_stop_task(napi_env env, napi_callback_info call) {
    napi_value argument;
    const weft_addon_state *state = weft_addon_enter(env, call, 1, &argument);
    uint32_t position;
    if (!state || !weft_addon_napi_ok(env, napi_get_value_uint32(env, argument, &position)))
        return NULL;
    const weft_addon_task *each = state->oldest;
    for (; each && position > 0; position--)
        each = each->next;
    if (weft_addon_require(env, each, "there is no such task"))
        weft_task_stop(each->task);
    return NULL;
}

napi_value weft_addon_finish_task(napi_env env, napi_callback_info call) {
    weft_addon_state *state = weft_addon_enter(env, call, 0, NULL);
    if (!state || !weft_addon_require(env, state->oldest, "there is no task"))
        return NULL;
    weft_error error;
    weft_status status = finish_oldest(state, &error);
    if (!state->oldest)
        napi_unref_threadsafe_function(env, state->waker);
    return weft_addon_engine_ok(env, status, &error) ? weft_addon_take_warnings(state) : NULL;
}
