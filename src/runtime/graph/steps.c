/* Keeps a plan's list of steps, and the counts that follow from it. */
#include "runtime/graph/steps.h"

#include "runtime/memory/values.h"

weft_value weft_append_step(weft_plan *plan, weft_step step) {
    weft_job *job = &plan->storage;
    if (plan->steps.count == WEFT_MAX_PLAN_STEPS)
        weft_job_fail(job, WEFT_ERROR_LIMIT, (weft_span){0},
                      "A plan may have at most %d steps; run a shorter one several times",
                      WEFT_MAX_PLAN_STEPS);
    plan->steps.items =
        weft_job_reserve(job, plan->steps.items, plan->steps.count, &plan->steps.capacity, sizeof step);
    weft_value given = step.arguments;
    weft_status status = weft_copy_value(&step.arguments, &given, WEFT_COPY_ARRAYS, job->error);
    if (status != WEFT_OK)
        weft_job_propagate(job, status);
    for (size_t i = 0; i < given.as.items.count; i++) {
        const weft_value *argument = &given.as.items.values[i];
        if (argument->kind == WEFT_PLAN_RESULT)
            plan->steps.items[argument->as.index].use_count++;
        if (argument->kind == WEFT_PLAN_INPUT && argument->as.index >= plan->input_count)
            plan->input_count = argument->as.index + 1;
    }
    if (given.as.items.count > plan->most_arguments)
        plan->most_arguments = given.as.items.count;
    step.use_count = 0;
    plan->steps.items[plan->steps.count] = step;
    return (weft_value){WEFT_PLAN_RESULT, .as.index = plan->steps.count++};
}

void weft_clear_steps(weft_plan *plan) {
    while (plan->steps.count)
        weft_release_value(&plan->steps.items[--plan->steps.count].arguments);
    plan->input_count = 0;
}

weft_value weft_stand_in_for(const weft_array *layout) {
    static double never_read;
    weft_value value = {WEFT_ARRAY, .as.array = *layout};
    value.as.array.data = &never_read;
    return value;
}

weft_arguments weft_resolve_arguments(const weft_value *arguments, const weft_value *inputs,
                                      const weft_array *layouts, weft_value *resolved) {
    for (size_t i = 0; i < arguments->as.items.count; i++) {
        const weft_value *given = &arguments->as.items.values[i];
        resolved[i] = given->kind == WEFT_PLAN_INPUT    ? inputs[given->as.index]
                      : given->kind == WEFT_PLAN_RESULT ? weft_stand_in_for(&layouts[given->as.index])
                                                        : *given;
    }
    return (weft_arguments){resolved, arguments->as.items.count};
}
