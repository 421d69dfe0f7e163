/* Sets a derived kernel's own arguments apart, and finds the targets among the rest. */
#include "runtime/compile/derivation.h"

#include "runtime/call/targets.h"

typedef struct finder {
    weft_job *job;
    weft_interface *interface;
    WEFT_VECTOR(weft_gradient_target) targets;
} finder;

static void pin(weft_param *params, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        params[i].range = weft_range_of(params[i].value);
        params[i].is_argument = false;
    }
}

static void add_target(void *context, const weft_array *layout, weft_call_position at) {
    finder *f = context;
    WEFT_PUSH(f->job, f->targets, (weft_gradient_target){layout != NULL, layout ? at.array : at.param});
}

/* An argument that is an array of integers is listed too, so that its first read is refused. Whether an array
 * is a target depends on whether it is empty, so its sizes are compiled in. */
static void find_targets(weft_job *job, const weft_call *call, uint32_t first_own, weft_derivation *d) {
    finder f = {job, d->own, {0}};
    uint64_t *bits = WEFT_NEW_ARRAY(job, uint64_t, d->own->array_count);
    bool *is_restless = WEFT_NEW_ARRAY(job, bool, d->own->param_count);
    weft_call_position at = {WEFT_FIXED_PARAM_COUNT, 0};
    for (size_t i = 0; i < call->inputs.arguments.as.items.count; i++) {
        const weft_value *argument = &call->inputs.arguments.as.items.values[i];
        uint64_t bit =
            i >= first_own && i - first_own < WEFT_MAX_DERIVED_ARGUMENTS ? (uint64_t)1 << (i - first_own) : 0;
        weft_call_position start = at;
        weft_array layout;
        if (d->setting.targets & bit && weft_layout_of_value(argument, &layout) &&
            weft_element_is_integer(layout.element))
            add_target(&f, &layout, at);
        weft_visit_targets(argument, &at, d->setting.targets & bit ? add_target : NULL, &f);
        for (uint32_t param = start.param; param < at.param; param++)
            is_restless[param] = d->setting.restless & bit;
        for (uint32_t array = start.array; array < at.array; array++) {
            bits[array] = bit;
            if (d->setting.targets & bit)
                pin(&d->own->params[d->own->arrays[array].first_param + WEFT_ARRAY_PARAM_SIZE],
                    WEFT_AXIS_COUNT);
        }
    }
    d->targets = f.targets.items;
    d->target_count = f.targets.count;
    d->argument_bits = bits;
    d->is_restless = is_restless;
}

weft_derivation *weft_begin_derivation(weft_job *job, const weft_call *call, weft_request *request) {
    weft_derivation *d = WEFT_NEW(job, weft_derivation);
    weft_derivative setting = d->setting = call->settings.derivative;
    const weft_input *given = request->arguments.items;
    uint32_t first_own = WEFT_DERIVED_ARGUMENT_COUNT + (uint32_t)__builtin_popcountll(setting.earlier_sweeps);
    d->own = request->interface;
    d->seed = given[WEFT_DERIVED_SEED].index;
    d->result = given[WEFT_DERIVED_RESULT].index;
    d->ties = given[WEFT_DERIVED_TIES].index;
    d->prior = given[WEFT_DERIVED_PRIOR].kind == WEFT_ARRAY ? given[WEFT_DERIVED_PRIOR].index : UINT32_MAX;
    d->first_early = setting.earlier_sweeps ? given[WEFT_DERIVED_ARGUMENT_COUNT].index : d->seed;
    find_targets(job, call, first_own, d);

    weft_interface *forward = request->interface = WEFT_COPY(job, d->own, 1);
    forward->collective = setting.collective;
    forward->grid_param = forward->collective_param = request->grid_param = given[WEFT_DERIVED_NUMBERS].index;
    forward->result_element = setting.result_element;
    forward->result_form = setting.result_form;
    forward->has_wide_data = setting.has_wide_data;
    forward->most_repeats = 0;
    pin(&forward->params[forward->grid_param], WEFT_COLLECTIVE_PARAM_COUNT);
    request->arguments.items += first_own;
    request->arguments.count -= first_own;
    request->grid_rank = setting.rank;
    request->is_derived = true;
    return d;
}
