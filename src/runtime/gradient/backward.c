/* Finds the kernels, the flows and the forward results that the steps of a gradient take. */
#include "runtime/gradient/backward.h"

void weft_require(const weft_backward *w, weft_status status) {
    if (status != WEFT_OK)
        weft_job_propagate(&w->plan->storage, status);
}

weft_kernel **weft_kernel_for(weft_backward *w, const void *key, size_t key_bytes) {
    weft_plan *plan = w->plan;
    void **known = weft_map_slot(&plan->storage, &plan->snapshot_by_version, key, key_bytes);
    if (!*known) {
        WEFT_PUSH(&plan->storage, plan->snapshots, NULL);
        *known = WEFT_COPY(&plan->storage, &(uint32_t){plan->snapshots.count - 1}, 1);
    }
    return &plan->snapshots.items[*(uint32_t *)*known];
}

weft_flow *weft_flows_of(weft_backward *w, weft_value argument) {
    if (argument.kind == WEFT_PLAN_RESULT)
        return w->steps[argument.as.index].is_varied ? &w->steps[argument.as.index].flow : NULL;
    return argument.kind == WEFT_PLAN_INPUT ? w->input_flows[argument.as.index] : NULL;
}

weft_value weft_primal_of(weft_backward *w, weft_value argument) {
    if (argument.kind != WEFT_PLAN_RESULT || w->steps[argument.as.index].is_kept)
        return argument;
    weft_value *again = &w->steps[argument.as.index].again;
    if (again->kind == WEFT_UNDEFINED) {
        weft_step step = w->forward->steps.items[argument.as.index];
        weft_value *arguments = WEFT_NEW_ARRAY(w->job, weft_value, step.arguments.as.items.count);
        for (size_t i = 0; i < step.arguments.as.items.count; i++)
            arguments[i] = weft_primal_of(w, step.arguments.as.items.values[i]);
        step.arguments.as.items.values = arguments;
        step.replayed = (uint32_t)argument.as.index + 1;
        *again = weft_append_step(w->plan, step);
        w->gradient->repeated_count++;
    }
    return *again;
}
