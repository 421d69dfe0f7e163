/* Records the steps of a gradient.
 *
 * The sweeps of a step may read its arguments. To keep all of those would take memory for every step, so a
 * long plan is cut into about √n segments. Only the results that pass from one to another are kept. The
 * others are computed again when their segment's turn comes, if a sweep reads them at all. */
#include "runtime/gradient/record.h"

#include <math.h>

#include "runtime/call/targets.h"
#include "runtime/gradient/helper_steps.h"
#include "runtime/gradient/sweep_steps.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

enum { LEAST_SEGMENT = 32 };

static const weft_value NOTHING = {.kind = WEFT_UNDEFINED};

static weft_gradient *gradient_of(const weft_plan *plan) {
    return (weft_gradient *)plan->recorder;
}

static void release_blanks(weft_gradient *gradient) {
    while (gradient->blanks.count)
        weft_buffer_release(gradient->blanks.items[--gradient->blanks.count]);
}

static weft_status count_results(weft_plan *plan, weft_value inputs, weft_error *error) {
    const weft_gradient *gradient = gradient_of(plan);
    size_t count = inputs.as.items.count, seed_count = gradient->forward->result_count;
    if (count != gradient->input_count && count != gradient->input_count + seed_count)
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "The gradient takes %zu arguments, and may take %zu more for the gradient of the result, "
            "but is given %zu",
            gradient->input_count, seed_count, count);
    WEFT_TRY(weft_check_arguments(&inputs, false, error));
    plan->input_count = count;
    plan->result_count = (uint32_t)seed_count;
    for (size_t i = 0; i < gradient->wrt_count; i++)
        plan->result_count += weft_visit_targets(&inputs.as.items.values[gradient->wrt[i]],
                                                 &(weft_call_position){0}, NULL, NULL);
    return WEFT_OK;
}

/* ---- Forwards ---- */

typedef struct flow_list {
    weft_job *job;
    WEFT_VECTOR(weft_flow) flows;
} flow_list;

static void add_flow(void *context, const weft_array *given, weft_call_position at) {
    (void)at;
    flow_list *list = context;
    weft_array layout = {.element = WEFT_FLOAT32, .rank = 1, .size = {1}};
    if (given)
        layout = (weft_array){.element = given->element,
                              .rank = given->rank ? given->rank : 1,
                              .size = {given->size[0], given->size[1], given->size[2]},
                              .components = given->components};
    weft_fill_in_array(&layout);
    WEFT_PUSH(list->job, list->flows, (weft_flow){NOTHING, layout});
}

/* The list ends with a flow whose layout has no rank. */
static weft_flow *list_flows(weft_backward *w, const weft_value *input) {
    flow_list list = {w->job, {0}};
    weft_visit_targets(input, &(weft_call_position){0}, add_flow, &list);
    WEFT_PUSH(w->job, list.flows, (weft_flow){.value = NOTHING});
    return list.flows.items;
}

static bool has_gradient(const weft_step *step) {
    weft_collective collective = step->kernel->settings.collective;
    return !weft_element_is_integer(step->grid.element) && !weft_folds_to_index(collective.fold) &&
           collective.kind != WEFT_PRIMITIVE + WEFT_COUNT;
}

static void record_forward_step(weft_backward *w, uint32_t index, uint32_t segment, weft_value *resolved) {
    const weft_step *step = &w->forward->steps.items[index];
    weft_forward_step *own = &w->steps[index];
    weft_error *error = w->job->error;
    weft_arguments arguments = weft_resolve_arguments(&step->arguments, w->inputs, w->layouts, resolved);
    weft_require(w, weft_select_variant(step->kernel, arguments, &step->grid, WEFT_TO_COMPILE, error));
    weft_require(w, weft_result_layout(step->kernel, 0, &w->layouts[index], error));
    *own = (weft_forward_step){.is_kept =
                                   step->result || index / segment == (w->forward->steps.count - 1) / segment,
                               .has_wide_data = step->kernel->call.settings.has_wide_data,
                               .again = NOTHING,
                               .flow = {NOTHING, w->layouts[index]}};
    for (size_t i = 0; i < arguments.count; i++) {
        weft_value argument = step->arguments.as.items.values[i];
        own->is_varied |= weft_flows_of(w, argument) && has_gradient(step);
        if (argument.kind == WEFT_PLAN_RESULT && argument.as.index / segment != index / segment)
            w->steps[argument.as.index].is_kept = true;
    }
    weft_append_step(w->plan, *step);
}

/* ---- Backwards ---- */

static bool is_one_number(const weft_array *layout) {
    return layout->size[0] * layout->size[1] * layout->size[2] * (size_t)layout->components == 1;
}

static void check_seed(const weft_backward *w, const weft_value *seed, const weft_array *result) {
    weft_array given;
    if (!weft_layout_of_value(seed, &given) || given.components != result->components ||
        given.rank != result->rank || given.size[0] != result->size[0] || given.size[1] != result->size[1] ||
        given.size[2] != result->size[2])
        weft_job_fail(
            &w->plan->storage, WEFT_ERROR_ARGUMENT, (weft_span){0},
            "The gradient of the result must have the result's shape, which is %zu by %zu by %zu cells of "
            "%d number%s",
            result->size[0], result->size[1], result->size[2], result->components,
            result->components == 1 ? "" : "s");
}

static void plant_seed(weft_backward *w, uint32_t index) {
    const weft_gradient *gradient = w->gradient;
    const weft_step *step = &w->forward->steps.items[index];
    const weft_array *layout = &w->layouts[index];
    size_t position = gradient->input_count + step->result - 1;
    bool is_given = w->plan->call.inputs.arguments.as.items.count > gradient->input_count;
    if (is_given && (w->inputs[position].kind == WEFT_UNDEFINED || w->inputs[position].kind == WEFT_NULL))
        return;
    if (!has_gradient(step))
        weft_job_fail(&w->plan->storage, WEFT_ERROR_ARGUMENT, (weft_span){0},
                      "The result holds integers, indices or pixels, which have no gradient");
    if (!is_given && (w->forward->result_count > 1 || !is_one_number(layout)))
        weft_job_fail(
            &w->plan->storage, WEFT_ERROR_ARGUMENT, (weft_span){0},
            "The result is not one number, so pass its gradient as a last argument; or reduce it, as "
            "`reduce: 'sum'` does");
    weft_value seed = is_given ? weft_plan_input(position) : weft_number(1);
    if (!is_given || (w->inputs[position].kind == WEFT_NUMBER && is_one_number(layout)))
        seed = weft_add_helper_step(w, index, "(seed) => seed", weft_list_of(&seed, 1), layout);
    else
        check_seed(w, &w->inputs[position], layout);
    w->steps[index].flow.value = seed;
}

static void add_result(weft_backward *w, const weft_flow *flow) {
    weft_plan *plan = w->plan;
    weft_value value = flow->value;
    if (value.kind == WEFT_UNDEFINED) {
        const char *source =
            flow->layout.components == 1
                ? "() => 0"
                : weft_job_format(w->job, "() => new Array(%d).fill(0)", flow->layout.components);
        value = weft_add_helper_step(w, 0, source, weft_list_of(NULL, 0), &flow->layout);
    }
    plan->steps.items[value.as.index].result = ++plan->result_count;
}

static void add_results(weft_backward *w, size_t input) {
    weft_array layout;
    if (weft_layout_of_value(&w->inputs[input], &layout) && weft_element_is_integer(layout.element))
        weft_job_fail(
            &w->plan->storage, WEFT_ERROR_ARGUMENT, (weft_span){0},
            "Argument %zu is an array of integers, which has no gradient; pass it as a Float32Array, or "
            "take it out of `wrt`",
            input + 1);
    for (const weft_flow *flow = w->input_flows[input]; flow->layout.rank; flow++)
        add_result(w, flow);
}

static void record_steps(weft_job *storage, void *context) {
    (void)storage;
    weft_backward *w = context;
    const weft_gradient *gradient = w->gradient;
    uint32_t count = w->forward->steps.count, segment = (uint32_t)fmax(ceil(sqrt(count)), LEAST_SEGMENT);
    w->steps = WEFT_NEW_ARRAY(w->job, weft_forward_step, count);
    w->layouts = WEFT_NEW_ARRAY(w->job, weft_array, count);
    w->input_flows = WEFT_NEW_ARRAY(w->job, weft_flow *, gradient->input_count);
    for (size_t i = 0; i < gradient->wrt_count; i++)
        w->input_flows[gradient->wrt[i]] = list_flows(w, &w->inputs[gradient->wrt[i]]);
    weft_value *resolved = WEFT_NEW_ARRAY(w->job, weft_value, w->forward->most_arguments);
    for (uint32_t i = 0; i < count; i++)
        record_forward_step(w, i, segment, resolved);
    for (uint32_t i = 0; i < count; i++)
        if (w->forward->steps.items[i].result)
            plant_seed(w, i);
    for (uint32_t i = count; i-- > 0;) {
        bool is_primitive = w->forward->steps.items[i].kernel->settings.collective.kind >= WEFT_PRIMITIVE;
        if (w->steps[i].is_varied && w->steps[i].flow.value.kind != WEFT_UNDEFINED)
            (is_primitive ? weft_reverse_primitive : weft_add_sweeps)(w, i);
    }
    w->plan->result_count = w->forward->result_count;
    for (size_t i = 0; i < gradient->wrt_count; i++)
        add_results(w, gradient->wrt[i]);
}

/* A failure may leave either job, and the inner one's status is passed on. */
static void record_in_scratch(weft_job *job, void *context) {
    weft_backward *w = context;
    weft_status status = weft_job_run(&w->plan->storage, record_steps, w);
    if (status != WEFT_OK)
        weft_job_propagate(job, status);
}

static weft_status record(weft_plan *plan, weft_error *error) {
    weft_gradient *gradient = gradient_of(plan);
    weft_job job = {.error = error};
    weft_backward w = {&job, plan, gradient, gradient->forward,
                       .inputs = plan->call.inputs.arguments.as.items.values};
    weft_clear_steps(plan);
    release_blanks(gradient);
    gradient->gather_count = gradient->scatter_count = gradient->repeated_count = 0;
    plan->storage.error = error;
    weft_status status = weft_job_run(&job, record_in_scratch, &w);
    weft_job_release(&job);
    return status;
}

static void explain(const weft_plan *plan, weft_text *text) {
    const weft_gradient *gradient = gradient_of(plan);
    weft_text_append(text, "Gathers: %u\nScatters: %u\nSteps computed again: %u\nArrays held at once: %u\n",
                     gradient->gather_count, gradient->scatter_count, gradient->repeated_count,
                     plan->compiled[plan->last_side].internal_slots.count);
}

static void release(weft_plan *plan) {
    release_blanks(gradient_of(plan));
    weft_plan_destroy(gradient_of(plan)->forward);
}

weft_recorder weft_gradient_recorder(void) {
    return (weft_recorder){count_results, record, explain, release};
}
