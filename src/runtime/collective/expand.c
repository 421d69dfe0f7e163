/* The pass over a schedule that replaces the launch of each collective with its expansion. */
#include "runtime/collective/expand.h"

#include <string.h>

#include "runtime/collective/reduce.h"
#include "runtime/collective/scan.h"

typedef struct expansion {
    weft_expander expander;
    const weft_scheduled_launch *originals;
    uint32_t original_count;
} expansion;

/* Divides a call's progress among its launches. The user's kernel gets all of it, since the helpers around it
 * are brief. A collective that has no such kernel divides it evenly. */
static void share_progress(weft_scheduled_launch *launches, uint32_t count, double start) {
    uint32_t done = 0, total = launches[0].is_placeholder ? count - 1 : 1;
    for (weft_scheduled_launch *launch = launches; launch < launches + count; launch++) {
        bool counts = launches[0].is_placeholder ? !launch->is_placeholder : launch->shared != NULL;
        launch->progress_start = start + (double)done / total;
        launch->progress_share = (double)counts / total;
        done += counts;
    }
}

static void expand_one(weft_expander *e, weft_scheduled_launch launch) {
    uint32_t first = e->schedule->launches.count;
    uint8_t kind = launch.variant->interface.collective.kind;
    e->device = launch.variant->device;
    e->scratch_count = 0;
    if (kind == WEFT_REDUCING)
        weft_expand_reduction(e, launch);
    else if (kind == WEFT_SCATTERING)
        weft_expand_scatter(e, launch);
    else
        weft_expand_primitive(e, launch);

    weft_scheduled_launch *launches = &e->schedule->launches.items[first];
    uint32_t count = e->schedule->launches.count - first;
    for (uint32_t i = 0; i < count; i++)
        launches[i].is_expanded = true;
    launches[count - 1].releases_scratch = true;
    share_progress(launches, count, launch.progress_start);
}

static void expand_all(weft_job *job, void *context) {
    (void)job;
    expansion *x = context;
    for (uint32_t i = 0; i < x->original_count; i++) {
        if (weft_needs_expansion(x->originals[i].variant))
            expand_one(&x->expander, x->originals[i]);
        else
            weft_schedule_append(x->expander.schedule, x->originals[i]);
    }
}

static bool has_collective_to_expand(const weft_schedule *schedule) {
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        if (weft_needs_expansion(schedule->launches.items[i].variant))
            return true;
    return false;
}

weft_status weft_expand_collectives(weft_schedule *schedule, weft_error *error) {
    if (!has_collective_to_expand(schedule))
        return WEFT_OK;
    expansion x = {{.schedule = schedule}, schedule->launches.items, schedule->launches.count};
    memset(&schedule->launches, 0, sizeof schedule->launches);
    schedule->storage.error = error;
    weft_status status = weft_job_run(&schedule->storage, expand_all, &x);
    weft_expander_release(&x.expander);
    weft_release_launches(x.originals, x.original_count);
    return status;
}

static bool are_equal(const double *a, const double *b, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

/* An expansion depends only on the variant, the grid, the collective's params and a primitive's arrays. */
bool weft_reuse_expansion(weft_schedule *schedule, const weft_variant *variant, const double *params) {
    weft_scheduled_launch *launch = schedule->launches.items;
    while (!launch->shared)
        launch++;
    const weft_interface *interface = &variant->interface;
    uint32_t first = launch->is_placeholder ? WEFT_FIXED_PARAM_COUNT : interface->collective_param;
    if (launch->variant != variant ||
        !are_equal(launch->params, params, WEFT_PARAM_GRID_SIZE, WEFT_PARAM_GRID_SIZE + WEFT_AXIS_COUNT) ||
        !are_equal(launch->params, params, first, interface->param_count))
        return false;
    memcpy(launch->params, params, interface->param_count * sizeof *params);
    return true;
}
