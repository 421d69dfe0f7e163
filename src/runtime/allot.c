/* A step's result that is not a result of the plan goes to a place that a step with the same layout has
 * finished with, so a loop of any length needs two. */
#include "ir/array.h"
#include "runtime/plan.h"

/* How many of the latest spare places are tried, so that a step takes a bounded time. */
enum { SPARES_TRIED = 32 };

typedef struct allotter {
    weft_job *job;
    weft_plan *plan;
    uint32_t *places;    /* by step: where its result is */
    uint32_t *uses_left; /* by step */
    WEFT_VECTOR(uint32_t) spares;
} allotter;

static uint32_t first_inner_place(const weft_plan *plan) {
    return plan->call.arrays.count + plan->result_count;
}

uint32_t weft_add_inner_place(weft_job *job, weft_plan *plan, weft_inner_place place) {
    WEFT_PUSH(job, plan->outline.inner_places, place);
    return first_inner_place(plan) + plan->outline.inner_places.count - 1;
}

static uint32_t place_result(allotter *a, const weft_step *step, const weft_array *layout) {
    weft_outline *outline = &a->plan->outline;
    if (step->result) {
        outline->layouts[step->result - 1] = *layout;
        return a->plan->call.arrays.count + step->result - 1;
    }
    for (uint32_t tried = 0; tried < SPARES_TRIED && tried < a->spares.count; tried++) {
        uint32_t *spare = &a->spares.items[a->spares.count - 1 - tried];
        uint32_t place = *spare;
        const weft_array *had = &outline->inner_places.items[place - first_inner_place(a->plan)].layout;
        if (weft_have_same_grid(had, layout) && had->components == layout->components) {
            *spare = a->spares.items[--a->spares.count];
            return place;
        }
    }
    return weft_add_inner_place(a->job, a->plan, (weft_inner_place){.layout = *layout});
}

static void retire_if_unused(allotter *a, uint32_t step) {
    if (a->uses_left[step] == 0 && !a->plan->steps.items[step].result)
        WEFT_PUSH(a->job, a->spares, a->places[step]);
}

static void allot_step(allotter *a, uint32_t step, const weft_array *layout) {
    const weft_scheduled *launch = &a->plan->outline.schedule->launches.items[step];
    uint32_t array_count = weft_variant_to_run(launch)->interface.array_count;
    launch->places[array_count] = a->places[step] = place_result(a, &a->plan->steps.items[step], layout);
    for (uint32_t i = 0; i < array_count; i++) {
        if (launch->places[i] < WEFT_PLACE_OF_STEP)
            continue;
        uint32_t giver = launch->places[i] - WEFT_PLACE_OF_STEP;
        launch->places[i] = a->places[giver];
        a->uses_left[giver]--;
        retire_if_unused(a, giver);
    }
    retire_if_unused(a, step);
}

void weft_allot_places(weft_job *job, weft_plan *plan, const weft_array *layouts) {
    allotter a = {job, plan, WEFT_NEW_ARRAY(job, uint32_t, plan->steps.count),
                  .uses_left = WEFT_NEW_ARRAY(job, uint32_t, plan->steps.count)};
    for (uint32_t step = 0; step < plan->steps.count; step++) {
        a.uses_left[step] = plan->steps.items[step].use_count;
        if (!plan->outline.schedule->launches.items[step].is_absorbed)
            allot_step(&a, step, &layouts[step]);
    }
}
