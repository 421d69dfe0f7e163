/* Exports the functions that create and read buffers. The buffers that a run fills are made in run.c. */
#include "exports.h"
#include "frame.h"

static napi_value create_buffer(weft_addon_frame *frame) {
    const weft_addon_slot *on = weft_addon_frame_slot(frame, WEFT_ADDON_DEVICE);
    weft_addon_slot *slot = on ? weft_addon_frame_slot(frame, WEFT_ADDON_EMPTY | WEFT_ADDON_BUFFER) : NULL;
    weft_array layout;
    weft_buffer *buffer;
    weft_error error;
    size_t has_data;
    if (slot && weft_addon_frame_size(frame, WEFT_ARRAY, &has_data) &&
        (has_data ? weft_addon_frame_array(frame, &layout) : weft_addon_frame_grid(frame, &layout)) &&
        weft_addon_engine_ok(frame->env, weft_buffer_create(on->device, &layout, &buffer, &error), &error))
        weft_addon_fill(frame->state, slot, weft_addon_buffer_slot(buffer));
    return NULL;
}

napi_value weft_addon_create_buffer(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, create_buffer);
}

napi_value weft_addon_read_buffer(napi_env env, napi_callback_info call) {
    enum { BUFFER, TARGET, COUNT };
    napi_value arguments[COUNT];
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    const weft_addon_slot *slot =
        state ? weft_addon_slot_of(state, arguments[BUFFER], WEFT_ADDON_BUFFER) : NULL;
    weft_addon_view target;
    weft_error error;
    if (!slot || !weft_addon_inspect(env, arguments[TARGET], &target))
        return NULL;
    weft_addon_await(state, slot->writer);
    weft_addon_engine_ok(env, weft_buffer_read(slot->buffer, target.data, target.bytes, &error), &error);
    return NULL;
}

napi_value weft_addon_is_shared(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &handle);
    const weft_addon_slot *slot = state ? weft_addon_slot_of(state, handle, WEFT_ADDON_BUFFER) : NULL;
    return slot ? weft_addon_number(env, weft_buffer_is_shared(slot->buffer)) : NULL;
}
