/* Appends helper launches to a schedule. A helper is flattened and looked up like any call, but needs no
 * kernel object, because it has no constants, random numbers or warnings. */
#include "runtime/collective/helper.h"

#include <assert.h>

#include "ir/array.h"
#include "runtime/call/collective_grid.h"
#include "runtime/compile/program_registry.h"
#include "runtime/memory/value_kinds.h"

static void require(weft_expander *e, weft_status status) {
    if (status != WEFT_OK)
        weft_job_propagate(&e->schedule->storage, status);
}

weft_operand weft_new_scratch(weft_expander *e, weft_grid grid, int components) {
    assert(e->scratch_count < WEFT_MAX_SCRATCH_SLOTS);
    weft_array layout = {.element = weft_format_of_accumulator(e->device->backend->accumulator).element,
                         .rank = grid.rank,
                         .size = {grid.size[0], grid.size[1], grid.size[2]},
                         .components = components};
    require(e, weft_complete_array(&layout, "What the fold keeps between its launches",
                                   e->schedule->storage.error));
    return (weft_operand){WEFT_FIRST_SCRATCH_SLOT + e->scratch_count++, layout, .is_new_scratch = true};
}

void weft_set_result(weft_expander *e, weft_scheduled_launch *launch, const weft_operand *result) {
    launch->slots[weft_variant_to_run(launch)->interface.array_count] = result->slot;
    launch->scratch_layout =
        result->is_new_scratch ? WEFT_COPY(&e->schedule->storage, &result->layout, 1) : NULL;
}

weft_operand weft_final_result(const weft_scheduled_launch *launch, size_t cell_count) {
    return (weft_operand){launch->slots[weft_variant_to_run(launch)->interface.array_count],
                          .layout = weft_final_layout(launch->variant, cell_count)};
}

/* Writes the helper's arguments, and returns how many there are. Only the layouts of the arrays matter. */
static size_t list_arguments(const weft_helper *helper, weft_value *arguments) {
    static double never_read;
    size_t count = 0;
    for (; count < WEFT_MAX_HELPER_ARRAYS && helper->arrays[count]; count++) {
        arguments[count] = (weft_value){WEFT_ARRAY, .as.array = helper->arrays[count]->layout};
        arguments[count].as.array.data = &never_read;
    }
    if (helper->scalar)
        arguments[count++] = *helper->scalar;
    return count;
}

static void release_code(weft_expander *e) {
    weft_variant_release(e->variant);
    weft_program_release(e->program);
    e->variant = NULL;
    e->program = NULL;
}

/* Sets the expander's call, program and variant. Sizes are usually dynamic, so few variants serve all calls.
 */
static weft_status select_variant(weft_expander *e, const weft_helper *helper, const weft_array *result,
                                  weft_error *error) {
    static const weft_value no_constants = {.kind = WEFT_RECORD, .as.items = {0}};
    weft_value arguments[WEFT_MAX_HELPER_ARRAYS + 1];
    weft_call *call = &e->call;
    call->settings = (weft_settings){
        e->device,
        (helper->has_fixed_sizes ? 0 : WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS) | WEFT_EMULATE_FLOAT64,
        .precision = weft_format_of_accumulator(e->device->backend->accumulator).precision};
    call->inputs = (weft_call_inputs){.arguments = weft_list_of(arguments, list_arguments(helper, arguments)),
                                      .constants = &no_constants,
                                      .grid = *result};
    call->result = *result;
    if (helper->fold) {
        call->settings.collective =
            (weft_collective){WEFT_REDUCING, (uint8_t)helper->fold, WEFT_AXIS_COUNT, (uint8_t)helper->axis,
                              .is_of_partials = helper->is_of_partials};
        WEFT_TRY(weft_lay_out_collective(call, helper->grid, error));
    }
    WEFT_TRY(weft_flatten_call(call, error));
    release_code(e);
    WEFT_TRY(
        weft_program_acquire((weft_sources){&(weft_source){.text = helper->source}, 1}, &e->program, error));
    return weft_program_variant(e->program, call, &e->variant, error);
}

void weft_append_helper(weft_expander *e, weft_helper helper, const weft_operand *result) {
    weft_job *job = &e->schedule->storage;
    require(e, select_variant(e, &helper, &result->layout, job->error));
    weft_scheduled_launch launch = {.program = e->program,
                                    .variant = e->variant,
                                    .params = WEFT_COPY(job, e->call.params.items, e->call.params.count),
                                    .slots = WEFT_NEW_ARRAY(job, uint32_t, e->call.arrays.count + 1)};
    for (uint32_t i = 0; i < WEFT_MAX_HELPER_ARRAYS && helper.arrays[i]; i++)
        launch.slots[i] = helper.arrays[i]->slot;
    weft_set_result(e, &launch, result);
    weft_schedule_append(e->schedule, launch);
}

void weft_expander_release(weft_expander *e) {
    release_code(e);
    weft_job_release(&e->call.job);
}
