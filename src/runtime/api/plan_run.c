/* Implements the public calls that prepare, run or submit a plan. A run is a task that supplies memory for
 * each slot of the compiled plan. */
#include <string.h>

#include "ir/array.h"
#include "runtime/exec/queue.h"
#include "runtime/graph/aliasing.h"
#include "runtime/graph/compile_plan.h"
#include "runtime/graph/gradient.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static const char NO_STEP_TAKEN[] = "The GPU takes none of the steps";

static weft_status check_counts(weft_plan *plan, weft_value inputs, const void *results, size_t result_count,
                                weft_error *error) {
    if (!plan || (result_count && !results))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan or its results are NULL");
    if (plan->gradient)
        WEFT_TRY(weft_count_gradient_results(plan, inputs, error));
    if (inputs.as.items.count < plan->input_count || result_count != plan->result_count)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The plan has %zu inputs and %u results, but the call has %zu and %zu",
                         plan->input_count, plan->result_count, inputs.as.items.count, result_count);
    return weft_check_arguments(&inputs, false, error);
}

static bool must_be_copied(const weft_plan *plan, const weft_value *value) {
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        if (must_be_copied(plan, &value->as.items.values[i]))
            return true;
    if (value->kind != WEFT_ARRAY)
        return false;
    weft_array array = value->as.array;
    weft_fill_in_array(&array);
    return array.flags & WEFT_ARRAY_OF_ROWS ? plan->joins_rows : !weft_is_dense(&array);
}

static bool has_rows_in(const weft_value *value, const weft_array *result) {
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        if (has_rows_in(&value->as.items.values[i], result))
            return true;
    if (value->kind != WEFT_ARRAY || !(value->as.array.flags & WEFT_ARRAY_OF_ROWS))
        return false;
    weft_array array = value->as.array, written = *result;
    weft_fill_in_array(&array);
    weft_fill_in_array(&written);
    return weft_arrays_overlap(&written, &array);
}

/* Copies the arrays of the inputs into `copy`, and compiles the plan for that. The caller releases `copy`,
 * also after a failure. */
static weft_status compile_for_copy(weft_plan *plan, weft_value inputs, weft_value *copy, weft_error *error) {
    WEFT_TRY(weft_copy_value(copy, &inputs, WEFT_COPY_ARRAYS, error));
    return weft_compile_plan(plan, *copy, error);
}

/* Compiles the plan for these inputs. They are first copied if the run is deferred, or if they have gaps, so
 * that one compiled form serves every run. Only compiling shows whether rows that lie apart need a copy. */
static weft_status compile_for(weft_plan *plan, weft_value inputs, bool runs_later, weft_value *copy,
                               weft_error *error) {
    *copy = weft_number(0);
    if (!runs_later && !must_be_copied(plan, &inputs))
        WEFT_TRY(weft_compile_plan(plan, inputs, error));
    return runs_later || must_be_copied(plan, &inputs) ? compile_for_copy(plan, inputs, copy, error)
                                                       : WEFT_OK;
}

weft_status weft_plan_prepare(weft_plan *plan, const weft_value *inputs, size_t input_count,
                              weft_array *results, size_t result_count, weft_error *error) {
    weft_value given = weft_list_of(inputs, input_count);
    weft_value copy;
    WEFT_TRY(check_counts(plan, given, results, result_count, error));
    weft_status status = compile_for(plan, given, false, &copy, error);
    weft_release_value(&copy);
    if (status == WEFT_OK && result_count)
        memcpy(results, plan->compiled[WEFT_ON_CPU].layouts, result_count * sizeof *results);
    return status;
}

static weft_status check_run(weft_plan *plan, weft_value inputs, const weft_value *results, size_t count,
                             weft_error *error) {
    WEFT_TRY(check_counts(plan, inputs, results, count, error));
    return weft_check_plan_aliasing(plan, &inputs, results, error);
}

static weft_status check_result(const weft_plan *plan, const weft_value *results, uint32_t index,
                                weft_error *error) {
    const weft_array *layout = &plan->compiled[WEFT_ON_CPU].layouts[index];
    weft_output output = {0};
    WEFT_TRY(weft_read_output(&results[index], &output, error));
    if (!weft_have_same_grid(&output.array, layout) || !weft_is_dense(&output.array))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "Result %u must have the element type and sizes of its step, and no gaps",
                         index + 1);
    WEFT_TRY(weft_check_components(&output.array, layout->components, "The kernel", error));
    return weft_check_array_data(&output.array, "The output", error);
}

static void add_written_slot(weft_task *task, weft_value value) {
    weft_buffer *buffer = value.kind == WEFT_BUFFER ? value.as.buffer : NULL;
    weft_task_add_slot(task,
                       (weft_buffer_slot){buffer ? buffer->array.data : value.as.array.data, buffer, true});
}

static weft_status add_internal_slot(weft_task *task, const weft_internal_slot *inner, weft_error *error) {
    if (inner->slot.buffer) {
        weft_task_add_slot(task, inner->slot);
        return WEFT_OK;
    }
    weft_buffer *buffer = NULL;
    WEFT_TRY(weft_buffer_like(&inner->layout, &buffer, error));
    add_written_slot(task, weft_buffer_value(buffer));
    weft_buffer_release(buffer);
    return WEFT_OK;
}

static weft_status task_of_plan(const weft_plan *plan, weft_side side, const weft_value *results,
                                weft_task **task, weft_error *error) {
    const weft_compiled_plan *compiled = &plan->compiled[side];
    uint32_t slot_count = plan->call.arrays.count + plan->result_count + compiled->internal_slots.count;
    WEFT_TRY(weft_task_create(compiled->schedule, slot_count, task, error));
    (*task)->cancellation.listener = plan->listener;
    weft_task_add_arrays(*task, &plan->call);
    for (uint32_t i = 0; i < plan->result_count; i++)
        add_written_slot(*task, results[i]);
    for (uint32_t i = 0; i < compiled->internal_slots.count; i++)
        WEFT_TRY(add_internal_slot(*task, &compiled->internal_slots.items[i], error));
    return WEFT_OK;
}

/* An array that only the run's own copy of the inputs holds stands for the caller's memory. */
static weft_placement place_run(const weft_plan *plan, const weft_value *results, bool has_copied,
                                bool runs_later) {
    const weft_compiled_plan *compiled = &plan->compiled[WEFT_ON_CPU];
    weft_demand demand = compiled->demand;
    demand.runs_later = runs_later && !compiled->uses_device_memory;
    for (uint32_t i = 0; i < plan->call.arrays.count; i++) {
        const weft_buffer *buffer = plan->call.origins.items[i].buffer;
        bool is_copy = has_copied && buffer && !weft_buffer_is_shared(buffer);
        weft_demand_array(&demand, &plan->call.arrays.items[i], is_copy ? NULL : buffer);
    }
    for (uint32_t i = 0; i < compiled->internal_slots.count; i++) {
        const weft_buffer *held = compiled->internal_slots.items[i].slot.buffer;
        if (held)
            weft_demand_array(&demand, &held->array, held);
    }
    for (uint32_t i = 0; i < plan->result_count; i++)
        weft_demand_result(&demand, &compiled->layouts[i],
                           results[i].kind == WEFT_BUFFER ? results[i].as.buffer : NULL);
    return weft_place(compiled->automatic, plan->history, &demand);
}

/* Makes the task for the run as it has been placed. One that goes to the GPU carries another for the CPU. */
static weft_status make_placed_task(weft_plan *plan, weft_placement placement, const weft_value *results,
                                    weft_task **task, weft_error *error) {
    const weft_compiled_plan *on_gpu = &plan->compiled[WEFT_ON_GPU];
    WEFT_TRY(task_of_plan(plan, WEFT_ON_CPU, results, task, error));
    bool is_offloaded = placement.gpu && weft_offload_plan(plan, placement.gpu, &(weft_error){0}) == WEFT_OK;
    plan->fallback_reason =
        is_offloaded || placement.reason == NO_STEP_TAKEN ? on_gpu->objection : placement.reason;
    /* The CPU could not wait for the steps that a deferred GPU takes, so that takes all or none. So does
     * any GPU of a gradient's, whose sweeps must round as its forward steps do. */
    if (is_offloaded && (placement.gpu->backend->is_deferred || plan->gradient) && on_gpu->objection) {
        weft_note_refusal(placement.history, on_gpu->objection);
        placement = (weft_placement){0};
    } else if (is_offloaded && on_gpu->offloaded_count) {
        weft_task *on_cpu = *task;
        *task = NULL;
        weft_task_share_random_keys(on_cpu);
        weft_status status = task_of_plan(plan, WEFT_ON_GPU, results, task, error);
        if (!*task)
            *task = on_cpu;
        else
            (*task)->fallback = on_cpu;
        WEFT_TRY(status);
        plan->last_side = WEFT_ON_GPU;
    } else if (placement.gpu) {
        weft_note_failure(placement.history, NO_STEP_TAKEN);
        placement = (weft_placement){0};
    }
    weft_task_place(*task, &placement);
    return WEFT_OK;
}

/* If a GPU reads the inputs they are copied, so that they are uploaded once and not for each step. */
static weft_status compile_and_place(weft_plan *plan, weft_value inputs, const weft_value *results,
                                     bool runs_later, weft_value *copy, weft_task **task, weft_error *error) {
    const weft_compiled_plan *compiled = &plan->compiled[WEFT_ON_CPU];
    WEFT_TRY(compile_for(plan, inputs, runs_later, copy, error));
    for (uint32_t i = 0; i < plan->result_count; i++)
        WEFT_TRY(check_result(plan, results, i, error));
    bool has_copied = copy->kind == WEFT_LIST;
    weft_placement placement =
        compiled->automatic ? place_run(plan, results, has_copied, runs_later) : (weft_placement){0};
    if ((placement.gpu || compiled->uses_device_memory) && !has_copied && weft_borrows_arrays(&inputs))
        WEFT_TRY(compile_for_copy(plan, inputs, copy, error));
    return make_placed_task(plan, placement, results, task, error);
}

/* Makes a task for one run. After a failure `*task` may be set, and the caller destroys it. */
static weft_status make_task(weft_plan *plan, weft_value inputs, const weft_value *results, size_t count,
                             bool runs_later, weft_task **task, weft_error *error) {
    weft_value copy;
    WEFT_TRY(check_run(plan, inputs, results, count, error));
    for (size_t i = 0; i < count; i++)
        plan->joins_rows |= results[i].kind == WEFT_ARRAY && has_rows_in(&inputs, &results[i].as.array);
    weft_status status = compile_and_place(plan, inputs, results, runs_later, &copy, task, error);
    weft_release_value(&copy);
    return status;
}

weft_status weft_plan_run(weft_plan *plan, const weft_value *inputs, size_t input_count,
                          const weft_value *results, size_t result_count, weft_error *error) {
    weft_task *task = NULL;
    weft_status status =
        make_task(plan, weft_list_of(inputs, input_count), results, result_count, false, &task, error);
    if (status != WEFT_OK) {
        weft_task_destroy(task);
        return status;
    }
    weft_task_execute(task);
    return weft_task_complete(task, error);
}

weft_status weft_plan_submit(weft_plan *plan, const weft_value *inputs, size_t input_count,
                             const weft_value *results, size_t result_count, weft_queue *queue,
                             weft_task **task, weft_error *error) {
    if (!queue || !task)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The queue or the place for the task is NULL");
    weft_task *made = NULL;
    weft_status status =
        make_task(plan, weft_list_of(inputs, input_count), results, result_count, true, &made, error);
    return weft_task_submit(made, status, queue, task);
}
