/* Assigns buffers to a plan's intermediate results. Each takes a slot of the same layout whose last reader
 * has already run, so a loop of any length needs only two.
 *
 *   a = f(input); b = f(a); c = f(b); result = f(c)     puts a and c in one slot, and b in another */
#include "runtime/graph/buffer_assignment.h"
#include "ir/array.h"

/* Only this many of the most recently freed slots are tried, so that each step takes a bounded time. */
enum { FREE_SLOTS_TRIED = 32 };

typedef struct assigner {
    weft_job *job;
    const weft_plan *plan;
    weft_compiled_plan *compiled;
    uint32_t *slots;     /* the slot of each step's result */
    uint32_t *uses_left; /* how many reads of each step's result are still to come */
    WEFT_VECTOR(uint32_t) free_slots;
} assigner;

static uint32_t first_internal_slot(const weft_plan *plan) {
    return plan->call.arrays.count + plan->result_count;
}

uint32_t weft_add_internal_slot(weft_job *job, const weft_plan *plan, weft_compiled_plan *compiled,
                                weft_internal_slot slot) {
    WEFT_PUSH(job, compiled->internal_slots, slot);
    return first_internal_slot(plan) + compiled->internal_slots.count - 1;
}

static uint32_t choose_result_slot(assigner *a, const weft_step *step, const weft_array *layout) {
    weft_compiled_plan *compiled = a->compiled;
    if (step->result) {
        compiled->layouts[step->result - 1] = *layout;
        return a->plan->call.arrays.count + step->result - 1;
    }
    for (uint32_t tried = 0; tried < FREE_SLOTS_TRIED && tried < a->free_slots.count; tried++) {
        uint32_t *spare = &a->free_slots.items[a->free_slots.count - 1 - tried];
        uint32_t slot = *spare;
        const weft_array *had = &compiled->internal_slots.items[slot - first_internal_slot(a->plan)].layout;
        if (weft_have_same_grid(had, layout) && had->components == layout->components) {
            *spare = a->free_slots.items[--a->free_slots.count];
            return slot;
        }
    }
    return weft_add_internal_slot(a->job, a->plan, a->compiled, (weft_internal_slot){.layout = *layout});
}

static void retire_if_unused(assigner *a, uint32_t step) {
    if (a->uses_left[step] == 0 && !a->plan->steps.items[step].result)
        WEFT_PUSH(a->job, a->free_slots, a->slots[step]);
}

static void assign_step(assigner *a, uint32_t step, const weft_array *layout) {
    const weft_scheduled_launch *launch = &a->compiled->schedule->launches.items[step];
    uint32_t array_count = weft_variant_to_run(launch)->interface.array_count;
    launch->slots[array_count] = a->slots[step] = choose_result_slot(a, &a->plan->steps.items[step], layout);
    for (uint32_t i = 0; i < array_count; i++) {
        if (launch->slots[i] < WEFT_SLOT_OF_STEP)
            continue;
        uint32_t producer = launch->slots[i] - WEFT_SLOT_OF_STEP;
        launch->slots[i] = a->slots[producer];
        a->uses_left[producer]--;
        retire_if_unused(a, producer);
    }
    retire_if_unused(a, step);
}

void weft_assign_buffers(weft_job *job, const weft_plan *plan, weft_compiled_plan *compiled,
                         const weft_array *layouts) {
    assigner a = {job, plan, compiled, WEFT_NEW_ARRAY(job, uint32_t, plan->steps.count),
                  .uses_left = WEFT_NEW_ARRAY(job, uint32_t, plan->steps.count)};
    for (uint32_t step = 0; step < plan->steps.count; step++) {
        a.uses_left[step] = plan->steps.items[step].use_count;
        if (!compiled->schedule->launches.items[step].is_fused_away)
            assign_step(&a, step, &layouts[step]);
    }
}
