/* Builds schedules, and holds the references that their launches need. */
#include "runtime/exec/schedule.h"

#include "base/memory.h"
#include "runtime/compile/program_registry.h"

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

void weft_release_launches(const weft_scheduled_launch *launches, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        weft_variant_release(launches[i].variant);
        weft_variant_release(launches[i].fused);
        weft_program_release(launches[i].program);
        weft_shared_state_release(launches[i].shared);
    }
}

void weft_schedule_release(weft_schedule *schedule) {
    if (!schedule || atomic_fetch_sub(&schedule->references, 1) > 1)
        return;
    weft_release_launches(schedule->launches.items, schedule->launches.count);
    weft_job_release(&schedule->storage);
    weft_free(schedule);
}

static void make_room_for(weft_schedule *schedule, const weft_interface *interface) {
    if (interface->param_count > schedule->most_params)
        schedule->most_params = interface->param_count;
    if (interface->array_count > schedule->most_arrays)
        schedule->most_arrays = interface->array_count;
}

weft_scheduled_launch *weft_schedule_append(weft_schedule *schedule, weft_scheduled_launch launch) {
    WEFT_PUSH(&schedule->storage, schedule->launches, launch);
    weft_variant_retain(launch.variant);
    weft_variant_retain(launch.fused);
    weft_program_retain(launch.program);
    weft_shared_state_retain(launch.shared);
    make_room_for(schedule, &launch.variant->interface);
    return &schedule->launches.items[schedule->launches.count - 1];
}

typedef struct addition {
    weft_schedule *schedule;
    const weft_kernel *kernel;
    uint32_t *slots;
} addition;

static void keep_launch(weft_job *job, void *context) {
    addition *added = context;
    weft_schedule *schedule = added->schedule;
    const weft_kernel *kernel = added->kernel;
    const weft_interface *interface = &kernel->variant->interface;
    added->slots = WEFT_NEW_ARRAY(job, uint32_t, interface->array_count + interface->result_count);
    double *params = WEFT_COPY(job, kernel->call.params.items, interface->param_count);
    weft_schedule_append(schedule, (weft_scheduled_launch){.shared = kernel->shared,
                                                           .program = kernel->program,
                                                           .variant = kernel->variant,
                                                           .params = params,
                                                           .slots = added->slots,
                                                           .progress_start = schedule->call_count,
                                                           .progress_share = 1});
    schedule->call_count++;
}

weft_status weft_refuse_deferred_writes(const weft_kernel *kernel, weft_error *error) {
    if (kernel->variant->interface.writes_in_place)
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "A kernel that writes to its arguments cannot be a step of a pipeline or run in a queue; "
            "call it by itself, or have it return the new values");
    return WEFT_OK;
}

weft_status weft_schedule_add(weft_schedule *schedule, const weft_kernel *kernel, uint32_t **slots,
                              weft_error *error) {
    WEFT_TRY(weft_refuse_deferred_writes(kernel, error));
    addition added = {schedule, kernel, NULL};
    schedule->storage.error = error;
    weft_status status = weft_job_run(&schedule->storage, keep_launch, &added);
    *slots = added.slots;
    return status;
}

typedef struct replacement {
    weft_scheduled_launch *launch;
    weft_variant *fused;
    const double *params;
    const uint32_t *slots;
} replacement;

static void keep_replacement(weft_job *job, void *context) {
    const replacement *r = context;
    const weft_interface *interface = &r->fused->interface;
    r->launch->params = weft_job_copy(job, r->params, interface->param_count, sizeof(double));
    r->launch->slots = weft_job_copy(job, r->slots, interface->array_count + 1, sizeof(uint32_t));
    r->launch->fused = weft_variant_retain(r->fused);
}

weft_status weft_schedule_fuse(weft_schedule *schedule, uint32_t launch, weft_variant *fused,
                               const double *params, const uint32_t *slots, weft_error *error) {
    make_room_for(schedule, &fused->interface);
    schedule->storage.error = error;
    return weft_job_run(&schedule->storage, keep_replacement,
                        &(replacement){&schedule->launches.items[launch], fused, params, slots});
}
