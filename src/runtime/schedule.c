#include "runtime/schedule.h"

#include "base/memory.h"

weft_status weft_schedule_create(weft_schedule **schedule, weft_error *error) {
    *schedule = weft_allocate(sizeof **schedule);
    if (!*schedule)
        return weft_fail_memory(error);
    atomic_init(&(*schedule)->references, 1);
    return WEFT_OK;
}

weft_schedule *weft_schedule_retain(weft_schedule *schedule) {
    atomic_fetch_add(&schedule->references, 1);
    return schedule;
}

void weft_schedule_release(weft_schedule *schedule) {
    if (!schedule || atomic_fetch_sub(&schedule->references, 1) > 1)
        return;
    for (uint32_t i = 0; i < schedule->launches.count; i++) {
        const weft_scheduled *launch = &schedule->launches.items[i];
        weft_variant_release(launch->variant);
        weft_program_release(launch->program);
        weft_lineage_release(launch->lineage);
    }
    weft_job_release(&schedule->storage);
    weft_free(schedule);
}

typedef struct addition {
    weft_schedule *schedule;
    const weft_kernel *kernel;
    uint32_t *places;
} addition;

static void keep_launch(weft_job *job, void *context) {
    addition *added = context;
    weft_schedule *schedule = added->schedule;
    const weft_kernel *kernel = added->kernel;
    const weft_interface *interface = &kernel->variant->interface;
    added->places = WEFT_NEW_ARRAY(job, uint32_t, interface->array_count + interface->result_count);
    WEFT_PUSH(job, schedule->launches,
              (weft_scheduled){.lineage = kernel->lineage,
                               .program = kernel->program,
                               .variant = kernel->variant,
                               .params = WEFT_COPY(job, kernel->call.params.items, interface->param_count),
                               .places = added->places,
                               .altered = weft_alterations_that_matter(kernel)});
    weft_variant_retain(kernel->variant);
    weft_program_retain(kernel->program);
    weft_lineage_retain(kernel->lineage);
    if (interface->param_count > schedule->most_params)
        schedule->most_params = interface->param_count;
    if (interface->array_count > schedule->most_arrays)
        schedule->most_arrays = interface->array_count;
    schedule->report_count += kernel->variant->reports.count;
}

weft_status weft_schedule_add(weft_schedule *schedule, const weft_kernel *kernel, uint32_t **places,
                              weft_error *error) {
    addition added = {schedule, kernel, NULL};
    schedule->storage.error = error;
    weft_status status = weft_job_run(&schedule->storage, keep_launch, &added);
    *places = added.places;
    return status;
}
