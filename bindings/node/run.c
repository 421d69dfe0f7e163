/* Exports the functions that compile, run and explain a call. Its frame holds a kernel or a plan, the list
 * of its arguments, and then its results. */
#include <stdlib.h>

#include "exports.h"
#include "frame.h"
#include "runtime/api/webgpu.h"

typedef struct launch {
    const weft_addon_slot *target;
    weft_value arguments;
    size_t result_count;
    weft_value *results;
    weft_addon_slot *
        *slots; /* for each result, the slot that gets its buffer on success, or NULL for an array */
} launch;

static bool read_call(weft_addon_frame *frame, unsigned kinds, launch *l) {
    l->target = weft_addon_frame_slot(frame, kinds);
    return l->target && weft_addon_frame_value(frame, WEFT_LIST, &l->arguments) &&
           weft_addon_frame_size(frame, UINT32_MAX, &l->result_count);
}

/* Reads the destination of a result. For a buffer, the engine decides whether the one in the slot can be
 * overwritten. */
static bool read_result(weft_addon_frame *frame, const launch *l, size_t index) {
    size_t kind;
    weft_value *result = &l->results[index];
    l->slots[index] = NULL;
    if (!weft_addon_frame_size(frame, WEFT_ADDON_EMBEDDED, &kind))
        return false;
    result->kind = kind == WEFT_BUFFER ? WEFT_BUFFER : WEFT_ARRAY;
    if (kind == WEFT_ADDON_TYPED_ARRAY)
        return weft_addon_frame_result_view(frame, &result->as.array);
    if (kind == WEFT_ADDON_EMBEDDED)
        return weft_addon_frame_embedded(frame, &result->as.array);
    if (kind == WEFT_UNDEFINED)
        return weft_addon_frame_grid(frame, &result->as.array);
    if (kind != WEFT_BUFFER)
        return weft_addon_frame_result_array(frame, &result->as.array);

    weft_addon_slot *slot = l->slots[index] =
        weft_addon_frame_slot(frame, WEFT_ADDON_EMPTY | WEFT_ADDON_BUFFER);
    weft_array layout;
    weft_error error;
    if (!slot || !weft_addon_frame_grid(frame, &layout))
        return false;
    weft_buffer *earlier = slot->kind == WEFT_ADDON_BUFFER ? slot->buffer : NULL;
    weft_status status = weft_buffer_reuse(l->target->device, &layout, earlier, &result->as.buffer, &error);
    if (!weft_addon_engine_ok(frame->env, status, &error))
        return false;
    return weft_addon_pool_hold(&frame->pool, result->as.buffer);
}

static bool read_launch(weft_addon_frame *frame, unsigned kinds, launch *l) {
    if (!read_call(frame, kinds, l))
        return false;
    l->results = weft_addon_pool_allocate(&frame->pool, l->result_count * sizeof(weft_value));
    l->slots = (weft_addon_slot **)weft_addon_pool_allocate(&frame->pool,
                                                            l->result_count * sizeof(weft_addon_slot *));
    bool ok = l->results && l->slots;
    for (size_t i = 0; ok && i < l->result_count; i++)
        ok = read_result(frame, l, i);
    return ok;
}

/* Gives each buffer among the results to its slot. `writer` is the task that was just submitted, or NULL
 * if the results are ready. */
static void keep_results(weft_addon_state *state, const launch *l, weft_task *writer) {
    for (size_t i = 0; i < l->result_count; i++) {
        weft_addon_slot *slot = l->slots[i];
        if (!slot)
            continue;
        if (slot->buffer != l->results[i].as.buffer)
            weft_addon_fill(state, slot, weft_addon_buffer_slot(weft_buffer_retain(l->results[i].as.buffer)));
        slot->writer = (weft_addon_writer){writer, writer ? state->submitted_count : 0};
    }
}

static napi_value run(weft_addon_frame *frame) {
    launch l;
    if (!read_launch(frame, WEFT_ADDON_KERNEL | WEFT_ADDON_PLAN, &l))
        return NULL;
    weft_addon_await(frame->state, frame->writer);
    weft_addon_await(frame->state, l.target->writer);
    weft_error error;
    const weft_value *values = l.arguments.as.items.values;
    size_t count = l.arguments.as.items.count;
    weft_status status =
        l.target->kind == WEFT_ADDON_PLAN
            ? weft_plan_run(l.target->plan, values, count, l.results, l.result_count, &error)
            : weft_kernel_run_map(l.target->kernel, values, count, l.results, l.result_count, &error);
    if (!weft_addon_engine_ok(frame->env, status, &error))
        return NULL;
    keep_results(frame->state, &l, NULL);
    return weft_addon_take_warnings(frame->state);
}

/* Directs the progress of the next task to `record`, or for NULL turns it off. A task keeps the handler
 * that it was submitted with. */
static void report_to(const weft_addon_slot *target, weft_addon_task *record) {
    weft_progress_handler *handler = record ? weft_addon_note_progress : NULL;
    if (target->kind == WEFT_ADDON_PLAN)
        weft_plan_on_progress(target->plan, handler, record);
    else
        weft_kernel_on_progress(target->kernel, handler, record);
}

static weft_status make_task(const weft_addon_frame *frame, const launch *l, weft_task **task,
                             weft_error *error) {
    const weft_value *values = l->arguments.as.items.values;
    size_t count = l->arguments.as.items.count;
    weft_queue *queue = frame->state->queue;
    return l->target->kind == WEFT_ADDON_PLAN
               ? weft_plan_submit(l->target->plan, values, count, l->results, l->result_count, queue, task,
                                  error)
               : weft_kernel_submit(l->target->kernel, values, count, l->results, l->result_count, queue,
                                    task, error);
}

/* Submits and records a call on a WebGPU device. The last field is the handle that gets the task. */
static napi_value record_call(weft_addon_frame *frame) {
    launch l;
    weft_addon_slot *slot = read_launch(frame, WEFT_ADDON_KERNEL | WEFT_ADDON_PLAN, &l)
                                ? weft_addon_frame_slot(frame, WEFT_ADDON_EMPTY)
                                : NULL;
    weft_task *task;
    weft_error error;
    if (!slot || !weft_addon_engine_ok(frame->env, make_task(frame, &l, &task, &error), &error))
        return NULL;
    weft_addon_await(frame->state, frame->writer);
    weft_addon_await(frame->state, l.target->writer);
    weft_webgpu_record(task);
    weft_addon_fill(frame->state, slot, (weft_addon_slot){.kind = WEFT_ADDON_TASK, .task = task});
    keep_results(frame->state, &l, NULL);
    return NULL;
}

/* Submits a call as a task. The task writes to the typed arrays among the results, so JavaScript must keep
 * them alive and away from the user. The last field says whether progress is wanted. */
static napi_value submit(weft_addon_frame *frame) {
    launch l;
    size_t is_watched;
    if (!read_launch(frame, WEFT_ADDON_KERNEL | WEFT_ADDON_PLAN, &l) ||
        !weft_addon_frame_size(frame, 1, &is_watched))
        return NULL;
    weft_addon_task *record = malloc(sizeof *record);
    if (!record) {
        weft_addon_throw_memory(frame->env);
        return NULL;
    }
    *record = (weft_addon_task){.state = frame->state};
    report_to(l.target, is_watched ? record : NULL);
    weft_error error;
    weft_status status = make_task(frame, &l, &record->task, &error);
    report_to(l.target, NULL);
    if (!weft_addon_engine_ok(frame->env, status, &error)) {
        free(record);
        return NULL;
    }
    weft_addon_track(frame->state, record);
    keep_results(frame->state, &l, record->task);
    return NULL;
}

static napi_value list_components(napi_env env, const weft_array *layouts, size_t count) {
    napi_value list = NULL;
    bool ok = weft_addon_napi_ok(env, napi_create_array(env, &list));
    for (uint32_t i = 0; ok && i < count; i++)
        ok = weft_addon_set_item(env, list, i, layouts[i].components);
    return ok ? list : NULL;
}

static napi_value list_layouts(napi_env env, const weft_array *layouts, size_t count) {
    napi_value list = NULL;
    bool ok = weft_addon_napi_ok(env, napi_create_array(env, &list));
    uint32_t length = 0;
    for (const weft_array *a = layouts; a < layouts + count; a++) {
        size_t numbers[] = {a->element, (size_t)a->rank, a->size[0],
                            a->size[1], a->size[2],      (size_t)a->components};
        for (size_t i = 0; ok && i < sizeof numbers / sizeof *numbers; i++)
            ok = weft_addon_set_item(env, list, length++, (double)numbers[i]);
    }
    return ok ? list : NULL;
}

/* Compiles a call, and describes its results. For a kernel, the frame ends with the grid of its result. */
static napi_value prepare(weft_addon_frame *frame) {
    launch l;
    if (!read_call(frame, WEFT_ADDON_KERNEL | WEFT_ADDON_PLAN, &l))
        return NULL;
    weft_array *layouts = weft_addon_pool_allocate(&frame->pool, (l.result_count + 1) * sizeof *layouts);
    bool is_plan = l.target->kind == WEFT_ADDON_PLAN;
    if (!layouts || (!is_plan && !weft_addon_frame_grid(frame, layouts)))
        return NULL;
    const weft_value *values = l.arguments.as.items.values;
    size_t count = l.arguments.as.items.count;
    weft_error error;
    weft_status status =
        is_plan ? weft_plan_prepare(l.target->plan, values, count, layouts, l.result_count, &error)
                : weft_kernel_prepare_map(l.target->kernel, values, count, layouts, l.result_count, &error);
    return weft_addon_engine_ok(frame->env, status, &error)
               ? (is_plan ? list_layouts : list_components)(frame->env, layouts, l.result_count)
               : NULL;
}

static napi_value take_text(napi_env env, char *text) {
    napi_value string = weft_addon_string(env, text);
    weft_text_free(text);
    return string;
}

/* Returns a kernel's code as text. The frame is as for `prepare`, and ends with the name of the format. */
static napi_value emit(weft_addon_frame *frame) {
    launch l;
    weft_array grid;
    if (!read_call(frame, WEFT_ADDON_KERNEL, &l) || !weft_addon_frame_grid(frame, &grid))
        return NULL;
    const char *format = weft_addon_frame_text(frame);
    char *text = NULL;
    weft_error error;
    if (!format ||
        !weft_addon_engine_ok(frame->env,
                              weft_kernel_emit(l.target->kernel, l.arguments.as.items.values,
                                               l.arguments.as.items.count, &grid, format, &text, &error),
                              &error))
        return NULL;
    return take_text(frame->env, text);
}

napi_value weft_addon_run(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, run);
}

napi_value weft_addon_submit(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, submit);
}

napi_value weft_addon_record(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, record_call);
}

napi_value weft_addon_prepare(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, prepare);
}

/* A task gets copies of its arrays, so its code is for those. */
static napi_value prepare_task(weft_addon_frame *frame) {
    frame->assumes_copies = true;
    return prepare(frame);
}

napi_value weft_addon_prepare_task(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, prepare_task);
}

napi_value weft_addon_emit(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, emit);
}

napi_value weft_addon_explain(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &handle);
    const weft_addon_slot *slot =
        state ? weft_addon_slot_of(state, handle, WEFT_ADDON_KERNEL | WEFT_ADDON_PLAN) : NULL;
    if (!slot)
        return NULL;
    char *text = NULL;
    weft_error error;
    weft_status status = slot->kind == WEFT_ADDON_PLAN ? weft_plan_explain(slot->plan, &text, &error)
                                                       : weft_kernel_explain(slot->kernel, &text, &error);
    return weft_addon_engine_ok(env, status, &error) ? take_text(env, text) : NULL;
}
