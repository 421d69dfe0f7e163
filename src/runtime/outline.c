/* A walk over the steps selects the code for each. A step's result that is not a result of the plan goes to a
 * place that a step with the same layout has finished with, so a loop of any length needs two. */
#include "runtime/outline.h"

#include <string.h>

#include "runtime/array.h"
#include "runtime/plan.h"
#include "runtime/values.h"

/* How many of the latest spare places are tried, so that a step takes a bounded time. */
enum { SPARES_TRIED = 32 };

#define NO_PLACE UINT32_MAX

typedef struct walk {
    weft_job *job;
    weft_plan *plan;
    weft_outline *outline;
    const weft_value *inputs;
    uint32_t first_result, first_inner; /* places */
    uint32_t *input_places;             /* by input: of its first array, and then one past the last */
    uint32_t *step_places;              /* by step: where its result is, until its last use */
    weft_value *arguments;              /* of the step in hand */
    WEFT_VECTOR(uint32_t) spares;
    weft_map place_by_buffer;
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

static weft_array *layout_at(const walk *w, uint32_t place) {
    return place < w->first_inner ? &w->outline->layouts[place - w->first_result]
                                  : &w->outline->inner_places.items[place - w->first_inner].layout;
}

static weft_value stand_in_for_result(const walk *w, size_t step) {
    static double never_read;
    weft_value value = {WEFT_ARRAY, .as.array = *layout_at(w, w->step_places[step])};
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

static uint32_t add_inner_place(const walk *w, weft_inner_place place) {
    WEFT_PUSH(w->job, w->outline->inner_places, place);
    return w->first_inner + w->outline->inner_places.count - 1;
}

/* Of an array of the call that is a buffer which the plan holds. */
static uint32_t held_place(walk *w, const weft_call *call, uint32_t array) {
    weft_place held = {call->data.items[array], call->origins.items[array].buffer, false};
    uintptr_t key = (uintptr_t)held.buffer;
    void **known = weft_map_slot(w->job, &w->place_by_buffer, &key, sizeof key);
    if (!*known) {
        uint32_t place = add_inner_place(w, (weft_inner_place){.place = held});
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
            places[next++] = w->step_places[given->as.index];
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

static uint32_t place_result(walk *w, const weft_step *step, const weft_array *layout) {
    if (step->result) {
        w->outline->layouts[step->result - 1] = *layout;
        return w->first_result + step->result - 1;
    }
    for (uint32_t tried = 0; tried < SPARES_TRIED && tried < w->spares.count; tried++) {
        uint32_t *spare = &w->spares.items[w->spares.count - 1 - tried];
        uint32_t place = *spare;
        const weft_array *had = layout_at(w, place);
        if (weft_have_same_grid(had, layout) && had->components == layout->components) {
            *spare = w->spares.items[--w->spares.count];
            return place;
        }
    }
    return add_inner_place(w, (weft_inner_place){.layout = *layout});
}

static void retire_if_last_use(walk *w, size_t giver, uint32_t user) {
    const weft_step *step = &w->plan->steps.items[giver];
    if (step->last_use == user && !step->result && w->step_places[giver] != NO_PLACE) {
        WEFT_PUSH(w->job, w->spares, w->step_places[giver]);
        w->step_places[giver] = NO_PLACE;
    }
}

static void take_step(walk *w, uint32_t index) {
    weft_error *error = w->job->error;
    const weft_step *step = &w->plan->steps.items[index];
    weft_kernel *kernel = step->kernel;
    weft_array layout = {0};
    uint32_t *places = NULL;
    require(w, weft_select_variant(kernel, resolve_arguments(w, step), &step->grid, WEFT_TO_COMPILE, error));
    require(w, weft_check_result_count(kernel, 1, error));
    require(w, weft_result_layout(kernel, 0, &layout, error));
    require(w, weft_schedule_add(w->outline->schedule, kernel, &places, error));
    place_arrays(w, step, places);
    places[kernel->call.arrays.count] = w->step_places[index] = place_result(w, step, &layout);

    for (size_t i = 0; i < step->arguments.as.items.count; i++)
        if (step->arguments.as.items.values[i].kind == WEFT_PLAN_RESULT)
            retire_if_last_use(w, step->arguments.as.items.values[i].as.index, index);
    retire_if_last_use(w, index, index);
}

static void make_outline(weft_job *job, void *context) {
    weft_plan *plan = context;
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
              .first_result = call->arrays.count,
              .first_inner = call->arrays.count + plan->result_count,
              .input_places = WEFT_NEW_ARRAY(job, uint32_t, plan->input_count + 1),
              .step_places = WEFT_NEW_ARRAY(job, uint32_t, plan->steps.count),
              .arguments = WEFT_NEW_ARRAY(job, weft_value, plan->most_arguments)};
    for (size_t i = 0; i < plan->input_count; i++)
        w.input_places[i + 1] = w.input_places[i] + count_arrays(&w.inputs[i]);
    require(&w, weft_schedule_create(&outline->schedule, job->error));
    for (uint32_t i = 0; i < plan->steps.count; i++)
        take_step(&w, i);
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

weft_status weft_outline_plan(weft_plan *plan, weft_value inputs, weft_error *error) {
    static const weft_value no_constants = {.kind = WEFT_RECORD, .as.items = {0}};
    weft_outline *outline = &plan->outline;
    plan->call.inputs = (weft_call_inputs){.arguments = inputs, .constants = &no_constants};
    WEFT_TRY(weft_take_call_apart(&plan->call, error));
    if (serves(outline, &plan->call))
        return WEFT_OK;
    weft_outline_clear(outline);
    outline->storage.error = error;
    weft_status status = weft_job_run(&outline->storage, make_outline, plan);
    if (status != WEFT_OK)
        weft_outline_clear(outline);
    return status;
}

void weft_outline_clear(weft_outline *outline) {
    weft_schedule_release(outline->schedule);
    weft_job_release(&outline->storage);
    *outline = (weft_outline){0};
}
