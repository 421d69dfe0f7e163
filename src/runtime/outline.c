/* A walk over the steps selects the code for each, and fuses into it those that only it reads. */
#include "runtime/outline.h"

#include <string.h>

#include "runtime/plan.h"
#include "runtime/route.h"
#include "runtime/values.h"

/* What a step will launch, with those that it has absorbed. */
typedef struct stage {
    weft_fusion *fusion; /* NULL if it takes no part in fusing */
    bool has_absorbed;
    double *params;
    uint32_t *places; /* by array, with room for the result's */
    uint32_t param_count, array_count;
} stage;

typedef struct walk {
    weft_job *job;
    weft_plan *plan;
    weft_outline *outline;
    const weft_value *inputs;
    uint32_t *input_places; /* by input: of its first array, and then one past the last */
    weft_array *layouts;    /* by step: of its result */
    stage *stages;          /* by step */
    weft_value *arguments;  /* of the step in hand */
    weft_map place_by_buffer;
    const weft_device *routed; /* the device of the steps that have a host route, or NULL */
    double work;
} walk;

static void require(const walk *w, weft_status status) {
    if (status != WEFT_OK)
        weft_job_propagate(w->job, status);
}

static uint32_t count_arrays(const weft_value *value) {
    uint32_t count = value->kind == WEFT_ARRAY || value->kind == WEFT_BUFFER;
    for (size_t i = 0; weft_has_items(value) && i < value->as.items.count; i++)
        count += count_arrays(&value->as.items.values[i]);
    return count;
}

static weft_value stand_in_for_result(const walk *w, size_t step) {
    static double never_read;
    weft_value value = {WEFT_ARRAY, .as.array = w->layouts[step]};
    value.as.array.data = &never_read;
    return value;
}

static weft_arguments resolve_arguments(const walk *w, const weft_step *step) {
    for (size_t i = 0; i < step->arguments.as.items.count; i++) {
        const weft_value *given = &step->arguments.as.items.values[i];
        w->arguments[i] = given->kind == WEFT_PLAN_INPUT    ? w->inputs[given->as.index]
                          : given->kind == WEFT_PLAN_RESULT ? stand_in_for_result(w, given->as.index)
                                                            : *given;
    }
    return (weft_arguments){w->arguments, step->arguments.as.items.count};
}

/* Of an array of the call that is a buffer which the plan holds. */
static uint32_t held_place(walk *w, const weft_call *call, uint32_t array) {
    weft_place held = {call->data.items[array], call->origins.items[array].buffer, false};
    uintptr_t key = (uintptr_t)held.buffer;
    void **known = weft_map_slot(w->job, &w->place_by_buffer, &key, sizeof key);
    if (!*known) {
        uint32_t place = weft_add_inner_place(w->job, w->plan, (weft_inner_place){.place = held});
        *known = WEFT_COPY(w->job, &place, 1);
    }
    return *(const uint32_t *)*known;
}

/* A call's arrays are those of its arguments in order, and then those of its constants. */
static void place_arrays(walk *w, const weft_step *step, uint32_t *places) {
    const weft_call *call = &step->kernel->call;
    uint32_t next = 0;
    for (size_t i = 0; i < step->arguments.as.items.count; i++) {
        const weft_value *given = &step->arguments.as.items.values[i];
        if (given->kind == WEFT_PLAN_RESULT)
            places[next++] = WEFT_PLACE_OF_STEP + (uint32_t)given->as.index;
        else if (given->kind == WEFT_PLAN_INPUT)
            for (uint32_t at = w->input_places[given->as.index]; at < w->input_places[given->as.index + 1];)
                places[next++] = at++;
        else
            for (uint32_t end = next + count_arrays(given); next < end; next++)
                places[next] = held_place(w, call, next);
    }
    for (; next < call->arrays.count; next++)
        places[next] = held_place(w, call, next);
}

/* The params and places are in the order of passes/optimize/kernel_fusion.h. */
static stage join_stages(const walk *w, const stage *producer, const stage *consumer, uint32_t array) {
    stage joined = {.has_absorbed = true, .param_count = consumer->param_count + producer->param_count};
    joined.params = WEFT_NEW_ARRAY(w->job, double, joined.param_count);
    memcpy(joined.params, consumer->params, consumer->param_count * sizeof(double));
    memcpy(joined.params + consumer->param_count, producer->params, producer->param_count * sizeof(double));
    joined.places = WEFT_NEW_ARRAY(w->job, uint32_t, consumer->array_count + producer->array_count);
    for (uint32_t i = 0; i < consumer->array_count; i++)
        if (i != array)
            joined.places[joined.array_count++] = consumer->places[i];
    for (uint32_t i = 0; i < producer->array_count; i++)
        joined.places[joined.array_count++] = producer->places[i];
    return joined;
}

static void try_to_absorb(const walk *w, stage *consumer, uint32_t array) {
    if (consumer->places[array] < WEFT_PLACE_OF_STEP)
        return;
    uint32_t giver = consumer->places[array] - WEFT_PLACE_OF_STEP;
    const weft_step *step = &w->plan->steps.items[giver];
    const stage *producer = &w->stages[giver];
    weft_fusion *fused = NULL;
    if (producer->fusion && step->use_count == 1 && !step->result)
        require(w, weft_fuse(&w->plan->fusions, producer->fusion, consumer->fusion, array, &fused,
                             w->job->error));
    if (!fused)
        return;
    *consumer = join_stages(w, producer, consumer, array);
    consumer->fusion = fused;
    w->outline->schedule->launches.items[giver].is_absorbed = true;
}

static void take_step(walk *w, uint32_t index) {
    weft_error *error = w->job->error;
    const weft_step *step = &w->plan->steps.items[index];
    weft_kernel *kernel = step->kernel;
    stage *own = &w->stages[index];
    kernel->has_left_host = w->plan->has_left_host;
    require(w, weft_select_variant(kernel, resolve_arguments(w, step), &step->grid, WEFT_TO_PLAN, error));
    if (kernel->settings.device->host_route)
        w->routed = kernel->settings.device;
    w->work += weft_work_of_call(kernel);
    w->outline->uses_device_memory |= kernel->variant->device->backend->memory != NULL;
    require(w, weft_check_result_count(kernel, 1, error));
    require(w, weft_result_layout(kernel, 0, &w->layouts[index], error));
    require(w, weft_schedule_add(w->outline->schedule, kernel, &own->places, error));
    place_arrays(w, step, own->places);

    own->params = w->outline->schedule->launches.items[index].params;
    own->param_count = kernel->call.params.count;
    own->array_count = kernel->call.arrays.count;
    require(w, weft_fusion_of_call(&w->plan->fusions, kernel, &own->fusion, error));
    /* From the last, as absorbing one renumbers those after it. */
    for (uint32_t array = own->array_count; own->fusion && array-- > 0;)
        try_to_absorb(w, own, array);
}

/* Only now is it known which fusions are final, and so worth compiling. */
static void compile_fusion(const walk *w, uint32_t index) {
    const stage *own = &w->stages[index];
    weft_schedule *schedule = w->outline->schedule;
    if (!own->has_absorbed || schedule->launches.items[index].is_absorbed)
        return;
    weft_variant *fused = NULL;
    require(w, weft_fusion_variant(own->fusion, &fused, w->job->error));
    require(w, weft_schedule_fuse(schedule, index, fused, own->params, own->places, w->job->error));
}

typedef struct attempt {
    weft_plan *plan;
    bool may_turn,
        has_turned; /* to the other route, which is one for all the steps; the outline is then unfinished */
} attempt;

static void make_outline(weft_job *job, void *context) {
    attempt *a = context;
    weft_plan *plan = a->plan;
    weft_outline *outline = &plan->outline;
    const weft_call *call = &plan->call;
    outline->kinds_bytes = call->kinds.count;
    outline->kinds = WEFT_COPY(job, call->kinds.items, call->kinds.count);
    outline->params = WEFT_COPY(job, call->params.items, call->params.count);
    outline->arrays = WEFT_COPY(job, call->arrays.items, call->arrays.count);
    outline->layouts = WEFT_NEW_ARRAY(job, weft_array, plan->result_count);
    walk w = {.job = job,
              .plan = plan,
              .outline = outline,
              .inputs = call->inputs.arguments.as.items.values,
              .input_places = WEFT_NEW_ARRAY(job, uint32_t, plan->input_count + 1),
              .layouts = WEFT_NEW_ARRAY(job, weft_array, plan->steps.count),
              .stages = WEFT_NEW_ARRAY(job, stage, plan->steps.count),
              .arguments = WEFT_NEW_ARRAY(job, weft_value, plan->most_arguments)};
    for (size_t i = 0; i < plan->input_count; i++)
        w.input_places[i + 1] = w.input_places[i] + count_arrays(&w.inputs[i]);
    require(&w, weft_schedule_create(&outline->schedule, job->error));
    weft_fusions_begin_round(&plan->fusions);
    for (uint32_t i = 0; i < plan->steps.count; i++)
        take_step(&w, i);
    a->has_turned = a->may_turn && w.routed &&
                    plan->has_left_host == weft_stays_on_host(w.routed, w.work, plan->steps.count, call);
    if (a->has_turned)
        return;
    for (uint32_t i = 0; i < plan->steps.count; i++)
        compile_fusion(&w, i);
    weft_allot_places(job, plan, w.layouts);
}

/* Equal kinds mean equal numbers of params and of arrays. */
static bool serves(const weft_outline *outline, const weft_call *call) {
    if (!outline->schedule || outline->kinds_bytes != call->kinds.count ||
        memcmp(outline->kinds, call->kinds.items, call->kinds.count) != 0 ||
        memcmp(outline->params, call->params.items, call->params.count * sizeof(double)) != 0)
        return false;
    for (uint32_t i = 0; i < call->arrays.count; i++)
        if (outline->arrays[i].flags != call->arrays.items[i].flags)
            return false;
    for (uint32_t i = 0; i < outline->schedule->launches.count; i++)
        if (atomic_load(&outline->schedule->launches.items[i].variant->device->is_lost))
            return false;
    return true;
}

static weft_status try_outline(attempt *a, weft_error *error) {
    weft_outline *outline = &a->plan->outline;
    weft_outline_clear(outline);
    outline->storage.error = error;
    weft_status status = weft_job_run(&outline->storage, make_outline, a);
    if (status != WEFT_OK)
        weft_outline_clear(outline);
    return status;
}

weft_status weft_outline_plan(weft_plan *plan, weft_value inputs, weft_error *error) {
    static const weft_value no_constants = {.kind = WEFT_RECORD, .as.items = {0}};
    weft_outline *outline = &plan->outline;
    plan->call.inputs = (weft_call_inputs){.arguments = inputs, .constants = &no_constants};
    WEFT_TRY(weft_take_call_apart(&plan->call, error));
    if (serves(outline, &plan->call))
        return WEFT_OK;
    attempt a = {plan, .may_turn = true};
    WEFT_TRY(try_outline(&a, error));
    if (!a.has_turned)
        return WEFT_OK;
    plan->has_left_host = !plan->has_left_host;
    return try_outline(&(attempt){.plan = plan}, error);
}

void weft_outline_clear(weft_outline *outline) {
    weft_schedule_release(outline->schedule);
    weft_job_release(&outline->storage);
    *outline = (weft_outline){0};
}
