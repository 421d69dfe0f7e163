/* Manages the table of slots that ties engine objects to JavaScript handles, and frees an object when its
 * handle is collected. */
#include "state.h"

#include <stdlib.h>

#include "exports.h"
#include "runtime/api/webgpu.h"

/* A handle costs about this much in V8, Node and the addon. The collector is told, so that a million small
 * ones still bring on a collection. */
enum { HANDLE_BYTES = 1024 };

void weft_addon_drop_messages(weft_addon_message **queue) {
    while (*queue) {
        weft_addon_message *next = (*queue)->next;
        free(*queue);
        *queue = next;
    }
}

/* Some releases of Node 18 and 20 abort if a reference is deleted inside a garbage collection. So it stays in
 * its unclaimed slot until that is used again. */
static void delete_spent_reference(const weft_addon_state *state, weft_addon_slot *slot) {
    if (slot->reference)
        napi_delete_reference(state->env, slot->reference);
    slot->reference = NULL;
}

static void release_state(weft_addon_state *state) {
    if (--state->references > 0)
        return;
    for (uint32_t number = 1; number < state->slot_count; number++)
        delete_spent_reference(state, &state->slots[number]);
    weft_addon_drop_messages(&state->warnings);
    weft_addon_drop_messages(&state->log);
    free(state->pages.fence);
    free(state->slots);
    free(state);
}

static void finalize_state(napi_env env, void *state, void *hint) {
    (void)env, (void)hint;
    release_state(state);
}

weft_addon_state *weft_addon_state_create(napi_env env) {
    weft_addon_state *state = malloc(sizeof *state);
    if (!state) {
        weft_addon_throw_memory(env);
        return NULL;
    }
    *state = (weft_addon_state){.env = env, .references = 1, .slot_count = 1};
    if (weft_addon_napi_ok(env, napi_set_instance_data(env, state, finalize_state, NULL)))
        return state;
    free(state);
    return NULL;
}

weft_addon_state *weft_addon_enter(napi_env env, napi_callback_info call, size_t count,
                                   napi_value *arguments) {
    void *state = NULL;
    return weft_addon_napi_ok(env, napi_get_cb_info(env, call, &count, arguments, NULL, &state)) ? state
                                                                                                 : NULL;
}

weft_addon_slot *weft_addon_slot_of(weft_addon_state *state, napi_value handle, unsigned kinds) {
    void *number = NULL;
    return weft_addon_slot_at(
        state, napi_unwrap(state->env, handle, &number) == napi_ok ? (uintptr_t)number : 0, kinds);
}

static void report_external_memory(const weft_addon_state *state, int64_t change_bytes) {
    int64_t total;
    if (change_bytes)
        napi_adjust_external_memory(state->env, change_bytes, &total);
}

void weft_addon_set_bytes(weft_addon_state *state, weft_addon_slot *slot, size_t bytes) {
    int64_t change = (int64_t)bytes - (int64_t)slot->bytes;
    slot->bytes = bytes;
    report_external_memory(state, change);
}

/* A task is left unfinished only when its environment ends. */
static void abandon(weft_task *task) {
    if (!weft_task_is_done(task))
        weft_webgpu_end(task, &(weft_webgpu_ending){WEFT_ERROR_STOPPED, .message = ""});
    weft_task_finish(task, NULL);
}

void weft_addon_fill(weft_addon_state *state, weft_addon_slot *slot, weft_addon_slot contents) {
    weft_addon_slot old = *slot;
    *slot = contents;
    if (old.kind == WEFT_ADDON_DEVICE)
        weft_device_close(old.device);
    else if (old.kind == WEFT_ADDON_KERNEL)
        weft_kernel_destroy(old.kernel);
    else if (old.kind == WEFT_ADDON_PLAN)
        weft_plan_destroy(old.plan);
    else if (old.kind == WEFT_ADDON_BUFFER)
        weft_buffer_release(old.buffer);
    else if (old.kind == WEFT_ADDON_TASK)
        abandon(old.task);
    report_external_memory(state, (int64_t)contents.bytes - (int64_t)old.bytes);
}

static void unclaim(weft_addon_state *state, uint32_t number) {
    weft_addon_slot *slot = &state->slots[number];
    napi_ref spent = slot->kind == WEFT_ADDON_WEAK ? slot->reference : NULL;
    weft_addon_fill(state, slot,
                    (weft_addon_slot){.next_unclaimed = state->first_unclaimed, .reference = spent});
    state->first_unclaimed = number;
}

/* Frees a handle's slot. It runs inside a garbage collection, so a loop that never returns to the event
 * loop still frees what it drops. */
static void finalize_handle(napi_env env, void *number, void *state) {
    (void)env;
    unclaim(state, (uint32_t)(uintptr_t)number);
    report_external_memory(state, -HANDLE_BYTES);
    release_state(state);
}

static bool add_slot(weft_addon_state *state) {
    if (state->slot_count >= state->slot_capacity) {
        uint32_t capacity = 2 * state->slot_count + 62;
        weft_addon_slot *slots = realloc(state->slots, capacity * sizeof *slots);
        if (!slots) {
            weft_addon_throw_memory(state->env);
            return false;
        }
        state->slots = slots;
        state->slot_capacity = capacity;
    }
    state->slots[state->slot_count] = (weft_addon_slot){0};
    state->first_unclaimed = state->slot_count++;
    return true;
}

/* Gives the call's argument a slot for as long as it lives, and returns the slot's number. */
static napi_value claim(napi_env env, napi_callback_info call, weft_addon_kind kind) {
    napi_value object;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &object);
    if (!state || (!state->first_unclaimed && !add_slot(state)))
        return NULL;
    uint32_t number = state->first_unclaimed;
    state->first_unclaimed = state->slots[number].next_unclaimed;
    delete_spent_reference(state, &state->slots[number]);
    state->slots[number].kind = WEFT_ADDON_EMPTY;
    void *data = (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr): Node only gives it back */
    napi_ref reference = NULL;
    napi_status status = kind == WEFT_ADDON_WEAK
                             ? napi_add_finalizer(env, object, data, finalize_handle, state, &reference)
                             : napi_wrap(env, object, data, finalize_handle, state, NULL);
    if (!weft_addon_napi_ok(env, status)) {
        unclaim(state, number);
        return NULL;
    }
    state->slots[number] = (weft_addon_slot){.kind = kind, .reference = reference};
    state->references++;
    report_external_memory(state, HANDLE_BYTES);
    return weft_addon_number(env, number);
}

napi_value weft_addon_claim(napi_env env, napi_callback_info call) {
    return claim(env, call, WEFT_ADDON_EMPTY);
}

napi_value weft_addon_refer_weakly(napi_env env, napi_callback_info call) {
    return claim(env, call, WEFT_ADDON_WEAK);
}

/* Returns the object that the slot refers to, or undefined if it refers to none. */
napi_value weft_addon_dereference(napi_env env, napi_callback_info call) {
    napi_value argument, object = NULL;
    uint32_t number;
    const weft_addon_state *state = weft_addon_enter(env, call, 1, &argument);
    if (state && weft_addon_napi_ok(env, napi_get_value_uint32(env, argument, &number)) && number > 0 &&
        number < state->slot_count && state->slots[number].kind == WEFT_ADDON_WEAK)
        weft_addon_napi_ok(env, napi_get_reference_value(env, state->slots[number].reference, &object));
    return object;
}

napi_value weft_addon_empty(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &handle);
    weft_addon_slot *slot = state ? weft_addon_slot_of(state, handle, WEFT_ADDON_ANY) : NULL;
    if (slot)
        weft_addon_fill(state, slot, (weft_addon_slot){.kind = WEFT_ADDON_EMPTY});
    return NULL;
}
