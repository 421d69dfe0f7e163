/* Implements the public calls that create a plan, record its steps and destroy it. */
#include "base/memory.h"
#include "ir/array.h"
#include "runtime/api/kernel.h"
#include "runtime/graph/compile_plan.h"
#include "runtime/graph/gradient.h"
#include "runtime/graph/steps.h"
#include "runtime/memory/values.h"

weft_status weft_plan_create(weft_plan **plan, weft_error *error) {
    if (!plan)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the plan is NULL");
    weft_plan *made = weft_allocate(sizeof *made);
    if (made)
        made->history = weft_history_create();
    if (!made || !made->history) {
        weft_free(made);
        return weft_fail_memory(error);
    }
    *plan = made;
    return WEFT_OK;
}

void weft_plan_destroy(weft_plan *plan) {
    if (!plan)
        return;
    weft_clear_steps(plan);
    if (plan->gradient) {
        weft_release_blanks(plan->gradient);
        weft_plan_destroy(plan->gradient->forward);
    }
    for (uint32_t i = 0; i < plan->snapshots.count; i++)
        weft_kernel_destroy(plan->snapshots.items[i]);
    weft_clear_compiled_plan(plan);
    for (int side = 0; side < WEFT_SIDE_COUNT; side++)
        weft_fusion_cache_clear(&plan->fusions[side]);
    weft_history_release(plan->history);
    weft_job_release(&plan->call.job);
    weft_job_release(&plan->storage);
    weft_free(plan);
}

void weft_plan_on_progress(weft_plan *plan, weft_progress_handler *handler, void *user) {
    plan->listener = (weft_listener){handler, user};
}

weft_value weft_plan_input(size_t index) {
    return (weft_value){WEFT_PLAN_INPUT, .as.index = index};
}

static void require(weft_job *job, weft_status status) {
    if (status != WEFT_OK)
        weft_job_propagate(job, status);
}

/* Returns a snapshot of the kernel. Steps share one while the kernel is unchanged, unless its constants
 * include the caller's arrays, whose contents may have changed. */
static weft_kernel *snapshot_of(weft_job *job, weft_plan *plan, const weft_kernel *kernel) {
    uint64_t key[] = {(uintptr_t)kernel->shared, kernel->version};
    void **known = weft_map_slot(job, &plan->snapshot_by_version, key, sizeof key);
    if (!*known || weft_borrows_arrays(&kernel->constants)) {
        WEFT_PUSH(job, plan->snapshots, NULL);
        weft_kernel **made = &plan->snapshots.items[plan->snapshots.count - 1];
        require(job, weft_kernel_snapshot(kernel, made, job->error));
        *known = *made;
    }
    return *known;
}

typedef struct recording {
    weft_plan *plan;
    const weft_kernel *kernel;
    weft_value arguments;
    weft_array grid;
} recording;

static void record(weft_job *job, void *context) {
    const recording *r = context;
    weft_append_step(r->plan, (weft_step){snapshot_of(job, r->plan, r->kernel), r->arguments,
                                          .grid = weft_dense_layout(&r->grid)});
}

static weft_status check_placeholders(const weft_plan *plan, const weft_value *arguments, size_t count,
                                      weft_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].kind == WEFT_PLAN_RESULT && arguments[i].as.index >= plan->steps.count)
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "Argument %zu is the result of no step of this plan",
                             i + 1);
        if (arguments[i].kind == WEFT_PLAN_INPUT && arguments[i].as.index >= WEFT_MAX_LOCAL_ELEMENTS)
            return weft_fail(error, WEFT_ERROR_LIMIT, "A plan may have at most %d inputs",
                             WEFT_MAX_LOCAL_ELEMENTS);
    }
    return WEFT_OK;
}

weft_status weft_plan_add_step(weft_plan *plan, weft_kernel *kernel, const weft_value *arguments,
                               size_t argument_count, const weft_array *grid, weft_value *result,
                               weft_error *error) {
    if (!plan || !kernel || !grid || !result)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The plan, the kernel, the grid or the place for the result is NULL");
    if (plan->gradient)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "No step can be added to a gradient");
    recording r = {plan, kernel, weft_list_of(arguments, argument_count), *grid};
    WEFT_TRY(weft_complete_grid(&r.grid, error));
    WEFT_TRY(weft_check_arguments(&r.arguments, true, error));
    WEFT_TRY(check_placeholders(plan, arguments, argument_count, error));
    plan->storage.error = error;
    WEFT_TRY(weft_job_run(&plan->storage, record, &r));
    weft_clear_compiled_plan(plan);
    *result = (weft_value){WEFT_PLAN_RESULT, .as.index = plan->steps.count - 1};
    return WEFT_OK;
}

weft_status weft_plan_add_result(weft_plan *plan, weft_value step, weft_error *error) {
    if (!plan || plan->gradient || step.kind != WEFT_PLAN_RESULT || step.as.index >= plan->steps.count)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The plan is NULL, or the value is the result of none of its steps");
    weft_step *producer = &plan->steps.items[step.as.index];
    if (producer->result)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The step already gives result %u of the plan",
                         producer->result);
    producer->result = ++plan->result_count;
    weft_clear_compiled_plan(plan);
    return WEFT_OK;
}
