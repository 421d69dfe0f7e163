/* Exports the functions that create a plan, add its steps and results, and derive its gradient. */
#include "exports.h"
#include "frame.h"

/* A step holds about this much, besides its arrays. */
enum { STEP_BYTES = 768 };

napi_value weft_addon_create_plan(napi_env env, napi_callback_info call) {
    enum { HANDLE, DEVICE, COUNT };
    napi_value arguments[COUNT];
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    const weft_addon_slot *on =
        state ? weft_addon_slot_of(state, arguments[DEVICE], WEFT_ADDON_DEVICE) : NULL;
    weft_addon_slot *slot = on ? weft_addon_slot_of(state, arguments[HANDLE], WEFT_ADDON_EMPTY) : NULL;
    weft_plan *plan;
    weft_error error;
    if (slot && weft_addon_engine_ok(env, weft_plan_create(&plan, &error), &error))
        weft_addon_fill(state, slot,
                        (weft_addon_slot){.kind = WEFT_ADDON_PLAN, .plan = plan, .device = on->device});
    return NULL;
}

static napi_value add_step(weft_addon_frame *frame) {
    weft_addon_slot *slot = weft_addon_frame_slot(frame, WEFT_ADDON_PLAN);
    weft_addon_slot *called = slot ? weft_addon_frame_slot(frame, WEFT_ADDON_KERNEL) : NULL;
    if (!called)
        return NULL;
    weft_value arguments, result;
    weft_array grid;
    frame->copy_to = slot->device;
    if (!weft_addon_frame_value(frame, WEFT_LIST, &arguments) || !weft_addon_frame_grid(frame, &grid))
        return NULL;
    weft_error error;
    weft_status status = weft_plan_add_step(slot->plan, called->kernel, arguments.as.items.values,
                                            arguments.as.items.count, &grid, &result, &error);
    if (!weft_addon_engine_ok(frame->env, status, &error))
        return NULL;
    slot->writer = frame->writer.number > slot->writer.number ? frame->writer : slot->writer;
    slot->writer = called->writer.number > slot->writer.number ? called->writer : slot->writer;
    size_t kernel_bytes = called->counted_by == slot->plan ? 0 : called->bytes;
    called->counted_by = slot->plan;
    weft_addon_set_bytes(frame->state, slot, slot->bytes + STEP_BYTES + kernel_bytes + frame->buffer_bytes);
    return weft_addon_number(frame->env, (double)result.as.index);
}

napi_value weft_addon_add_step(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, add_step);
}

napi_value weft_addon_add_result(napi_env env, napi_callback_info call) {
    enum { PLAN, STEP, COUNT };
    napi_value arguments[COUNT];
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    const weft_addon_slot *slot = state ? weft_addon_slot_of(state, arguments[PLAN], WEFT_ADDON_PLAN) : NULL;
    uint32_t step;
    weft_error error;
    if (slot && weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[STEP], &step)))
        weft_addon_engine_ok(
            env, weft_plan_add_result(slot->plan, (weft_value){WEFT_PLAN_RESULT, .as.index = step}, &error),
            &error);
    return NULL;
}

/* The frame holds a plan, the handle to fill, how many inputs the plan has, and the positions of `wrt` after
 * their count. */
static napi_value create_gradient(weft_addon_frame *frame) {
    const weft_addon_slot *forward = weft_addon_frame_slot(frame, WEFT_ADDON_PLAN);
    weft_addon_slot *slot = forward ? weft_addon_frame_slot(frame, WEFT_ADDON_EMPTY) : NULL;
    size_t input_count, count;
    if (!slot || !weft_addon_frame_size(frame, UINT32_MAX, &input_count) ||
        !weft_addon_frame_size(frame, input_count, &count))
        return NULL;
    size_t *wrt = weft_addon_pool_allocate(&frame->pool, (count + 1) * sizeof *wrt);
    bool ok = wrt != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = weft_addon_frame_size(frame, UINT32_MAX, &wrt[i]);
    weft_addon_slot made = {.kind = WEFT_ADDON_PLAN, .device = forward->device, .writer = forward->writer};
    weft_error error;
    if (ok &&
        weft_addon_engine_ok(
            frame->env, weft_plan_create_gradient(forward->plan, input_count, wrt, count, &made.plan, &error),
            &error)) {
        weft_addon_fill(frame->state, slot, made);
        weft_addon_set_bytes(frame->state, slot, forward->bytes);
    }
    return NULL;
}

napi_value weft_addon_create_gradient(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, create_gradient);
}
