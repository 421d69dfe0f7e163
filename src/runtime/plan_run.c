/* Running a plan: a walk over its steps turns it into one task. A step's result that is not a result of the
 * plan goes to a buffer that a step with the same layout has finished with, so a loop of any length needs
 * two. */
#include <string.h>

#include "runtime/array.h"
#include "runtime/buffer.h"
#include "runtime/plan.h"
#include "runtime/task.h"
#include "runtime/values.h"

/* How many of the latest spare buffers are tried, so that a step takes a bounded time. */
enum { SPARES_TRIED = 32 };

typedef struct walk {
    weft_job job;
    const weft_plan *plan;
    weft_value inputs;
    const weft_value *results; /* this and the next are NULL in a walk that only compiles */
    weft_task *task;
    weft_array *layouts;   /* by result of the plan */
    weft_value *values;    /* by step: where its result is, until its last use */
    weft_value *arguments; /* of the step in hand */
    weft_buffer **spares;  /* the task holds them */
    uint32_t spare_count;
} walk;

static void make_tables(weft_job *job, void *context) {
    walk *w = context;
    w->layouts = WEFT_NEW_ARRAY(job, weft_array, w->plan->result_count);
    w->values = WEFT_NEW_ARRAY(job, weft_value, w->plan->steps.count);
    w->arguments = WEFT_NEW_ARRAY(job, weft_value, w->plan->most_arguments);
    w->spares = WEFT_NEW_ARRAY(job, weft_buffer *, w->plan->steps.count);
}

static weft_value resolve_arguments(const walk *w, const weft_step *step) {
    for (size_t i = 0; i < step->arguments.as.items.count; i++) {
        const weft_value *given = &step->arguments.as.items.values[i];
        w->arguments[i] = given->kind == WEFT_PLAN_INPUT    ? w->inputs.as.items.values[given->as.index]
                          : given->kind == WEFT_PLAN_RESULT ? w->values[given->as.index]
                                                            : *given;
    }
    return weft_list_of(w->arguments, step->arguments.as.items.count);
}

/* Gives the caller a reference. */
static weft_status take_buffer(walk *w, const weft_array *layout, weft_buffer **buffer, weft_error *error) {
    for (uint32_t tried = 0; tried < SPARES_TRIED && tried < w->spare_count; tried++) {
        weft_buffer **spare = &w->spares[w->spare_count - 1 - tried];
        if (weft_have_same_grid(&(*spare)->array, layout) &&
            (*spare)->array.components == layout->components) {
            *buffer = weft_buffer_retain(*spare);
            *spare = w->spares[--w->spare_count];
            return WEFT_OK;
        }
    }
    return weft_buffer_like(layout, buffer, error);
}

static void retire_if_last_use(walk *w, size_t giver, uint32_t user) {
    const weft_step *step = &w->plan->steps.items[giver];
    if (step->last_use == user && !step->result && w->values[giver].kind == WEFT_BUFFER) {
        w->spares[w->spare_count++] = w->values[giver].as.buffer;
        w->values[giver] = weft_number(0);
    }
}

static weft_status add_launch(walk *w, uint32_t index, const weft_array *layout, weft_error *error) {
    const weft_step *step = &w->plan->steps.items[index];
    weft_buffer *buffer = NULL;
    if (!step->result)
        WEFT_TRY(take_buffer(w, layout, &buffer, error));
    w->values[index] = buffer ? weft_buffer_value(buffer) : w->results[step->result - 1];
    weft_output output = {0};
    weft_status status = weft_read_output(&w->values[index], &output, error);
    if (status == WEFT_OK && !(weft_have_same_grid(&output.array, layout) && weft_is_dense(&output.array)))
        status = weft_fail(error, WEFT_ERROR_ARGUMENT,
                           "Result %u must have the element type and sizes of its step, and no gaps",
                           step->result);
    if (status == WEFT_OK)
        status = weft_task_add(w->task, step->kernel, &output, 1, error);
    weft_buffer_release(buffer);
    WEFT_TRY(status);

    for (size_t i = 0; i < step->arguments.as.items.count; i++)
        if (step->arguments.as.items.values[i].kind == WEFT_PLAN_RESULT)
            retire_if_last_use(w, step->arguments.as.items.values[i].as.index, index);
    retire_if_last_use(w, index, index);
    return WEFT_OK;
}

static weft_status take_step(walk *w, uint32_t index, weft_error *error) {
    static double never_read;
    const weft_step *step = &w->plan->steps.items[index];
    weft_array layout = {0};
    WEFT_TRY(weft_select_variant(step->kernel, resolve_arguments(w, step), &step->grid,
                                 w->task ? WEFT_TO_RUN : WEFT_TO_COMPILE, error));
    WEFT_TRY(weft_check_result_count(step->kernel, 1, error));
    WEFT_TRY(weft_result_layout(step->kernel, 0, &layout, error));
    if (step->result)
        w->layouts[step->result - 1] = layout;
    if (w->task)
        return add_launch(w, index, &layout, error);
    layout.data = &never_read;
    w->values[index] = (weft_value){WEFT_ARRAY, .as.array = layout};
    return WEFT_OK;
}

/* The caller releases the walk's job. */
static weft_status take_steps(walk *w, weft_error *error) {
    w->job.error = error;
    weft_status status = weft_job_run(&w->job, make_tables, w);
    for (uint32_t i = 0; status == WEFT_OK && i < w->plan->steps.count; i++) {
        status = take_step(w, i, error);
        weft_end_call(w->plan->steps.items[i].kernel);
    }
    return status;
}

static weft_status check_counts(const weft_plan *plan, weft_value inputs, const void *results,
                                size_t result_count, weft_error *error) {
    if (!plan || (result_count && !results))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan or its results are NULL");
    if (inputs.as.items.count < plan->input_count || result_count != plan->result_count)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The plan has %zu inputs and %u results, but the call has %zu and %zu",
                         plan->input_count, plan->result_count, inputs.as.items.count, result_count);
    return weft_check_arguments(&inputs, false, error);
}

weft_status weft_plan_prepare(weft_plan *plan, const weft_value *inputs, size_t input_count,
                              weft_array *results, size_t result_count, weft_error *error) {
    walk w = {.plan = plan, .inputs = weft_list_of(inputs, input_count)};
    WEFT_TRY(check_counts(plan, w.inputs, results, result_count, error));
    weft_status status = take_steps(&w, error);
    if (status == WEFT_OK && result_count)
        memcpy(results, w.layouts, result_count * sizeof *results);
    weft_job_release(&w.job);
    return status;
}

static bool overlaps(const weft_array *result, const weft_value *value) {
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        if (overlaps(result, &value->as.items.values[i]))
            return true;
    if (value->kind != WEFT_ARRAY)
        return value->kind == WEFT_BUFFER && weft_arrays_overlap(result, &value->as.buffer->array);
    weft_array array = value->as.array;
    weft_complete_array(&array, "", NULL);
    return weft_arrays_overlap(result, &array);
}

/* Every array that a plan recorded is its own copy, so only a buffer that it holds can be both. */
static bool is_read_by_a_step(const weft_plan *plan, const weft_output *result) {
    if (!result->buffer || !weft_buffer_is_shared(result->buffer))
        return false;
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const weft_step *step = &plan->steps.items[i];
        if (overlaps(&result->array, &step->arguments) || overlaps(&result->array, &step->kernel->constants))
            return true;
    }
    return false;
}

static weft_status check_run(const weft_plan *plan, weft_value inputs, const weft_value *results,
                             size_t count, weft_error *error) {
    WEFT_TRY(check_counts(plan, inputs, results, count, error));
    for (size_t i = 0; i < count; i++) {
        weft_output output = {0};
        weft_value earlier = weft_list_of(results, i);
        WEFT_TRY(weft_read_output(&results[i], &output, error));
        if (overlaps(&output.array, &inputs) || overlaps(&output.array, &earlier))
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "Result %zu overlaps an input or another result",
                             i + 1);
        if (is_read_by_a_step(plan, &output))
            return weft_fail(error, WEFT_ERROR_ARGUMENT,
                             "Result %zu is also an argument or a constant of a step", i + 1);
    }
    return WEFT_OK;
}

static weft_status fill_task(weft_task *task, const weft_plan *plan, weft_value inputs,
                             const weft_value *results, weft_error *error) {
    walk w = {.plan = plan, .inputs = inputs, .results = results, .task = task};
    weft_status status = take_steps(&w, error);
    weft_job_release(&w.job);
    return status;
}

weft_status weft_plan_run(weft_plan *plan, const weft_value *inputs, size_t input_count,
                          const weft_value *results, size_t result_count, weft_error *error) {
    weft_value given = weft_list_of(inputs, input_count);
    weft_task *task = NULL;
    WEFT_TRY(check_run(plan, given, results, result_count, error));
    WEFT_TRY(weft_task_create(&task, error));
    weft_status status = fill_task(task, plan, given, results, error);
    if (status != WEFT_OK) {
        weft_task_destroy(task);
        return status;
    }
    weft_task_execute(task);
    return weft_task_conclude(task, error);
}

weft_status weft_plan_submit(weft_plan *plan, const weft_value *inputs, size_t input_count,
                             const weft_value *results, size_t result_count, weft_queue *queue,
                             weft_task **task, weft_error *error) {
    if (!queue || !task)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The queue or the place for the task is NULL");
    weft_value given = weft_list_of(inputs, input_count);
    weft_value frozen;
    weft_task *made = NULL;
    WEFT_TRY(check_run(plan, given, results, result_count, error));
    WEFT_TRY(weft_task_create(&made, error));
    weft_status status = weft_copy_value(&frozen, &given, WEFT_FREEZE_ARRAYS, error);
    if (status == WEFT_OK)
        status = fill_task(made, plan, frozen, results, error);
    weft_release_value(&frozen);
    return weft_task_submit(made, status, queue, task);
}
