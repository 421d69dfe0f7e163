/* Implements the public calls that make a plan for the gradient of a kernel or of another plan. */
#include "runtime/graph/gradient.h"

#include "base/memory.h"

static weft_status check_wrt(size_t input_count, const size_t *wrt, size_t wrt_count, weft_error *error) {
    if (!wrt || wrt_count == 0)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "`wrt` must list at least one argument");
    if (input_count > WEFT_MAX_LOCAL_ELEMENTS || wrt_count > input_count)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "`wrt` lists %zu of %zu arguments, and there may be at most %d", wrt_count,
                         input_count, WEFT_MAX_LOCAL_ELEMENTS);
    uint8_t listed[WEFT_MAX_LOCAL_ELEMENTS / 8] = {0};
    for (size_t i = 0; i < wrt_count; i++) {
        if (wrt[i] >= input_count || listed[wrt[i] / 8] >> wrt[i] % 8 & 1)
            return weft_fail(error, WEFT_ERROR_ARGUMENT,
                             "`wrt` lists the position %zu twice, or it is not below %zu", wrt[i],
                             input_count);
        listed[wrt[i] / 8] |= (uint8_t)(1U << wrt[i] % 8);
    }
    return WEFT_OK;
}

static weft_status copy_steps(weft_plan *copy, const weft_plan *plan, weft_error *error) {
    for (uint32_t i = 0; i < plan->steps.count; i++) {
        const weft_step *step = &plan->steps.items[i];
        WEFT_TRY(weft_plan_add_step(copy, step->kernel, step->arguments.as.items.values,
                                    step->arguments.as.items.count, &step->grid, &(weft_value){0}, error));
        copy->steps.items[i].result = step->result;
    }
    copy->result_count = plan->result_count;
    return WEFT_OK;
}

typedef struct creation {
    weft_plan *made;
    weft_gradient gradient;
} creation;

static void keep_gradient(weft_job *storage, void *context) {
    creation *c = context;
    c->gradient.wrt = WEFT_COPY(storage, c->gradient.wrt, c->gradient.wrt_count);
    c->made->gradient = WEFT_COPY(storage, &c->gradient, 1);
}

/* Takes ownership of the gradient's `forward`, even if `status` says that it could not be recorded. */
static weft_status create(weft_gradient gradient, weft_status status, weft_plan **out, weft_error *error) {
    creation c = {NULL, gradient};
    if (status == WEFT_OK)
        status = weft_plan_create(&c.made, error);
    if (status == WEFT_OK) {
        c.made->storage.error = error;
        status = weft_job_run(&c.made->storage, keep_gradient, &c);
    }
    if (status == WEFT_OK) {
        *out = c.made;
        return WEFT_OK;
    }
    weft_plan_destroy(gradient.forward);
    weft_plan_destroy(c.made);
    return status;
}

weft_status weft_plan_create_gradient(const weft_plan *plan, size_t input_count, const size_t *wrt,
                                      size_t wrt_count, weft_plan **gradient, weft_error *error) {
    if (!plan || !gradient)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan or the place for its gradient is NULL");
    if (plan->gradient)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The gradient of a gradient cannot be taken");
    if (plan->result_count == 0 || input_count < plan->input_count)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan has no result, or uses more than %zu inputs",
                         input_count);
    WEFT_TRY(check_wrt(input_count, wrt, wrt_count, error));
    weft_plan *copy = NULL;
    WEFT_TRY(weft_plan_create(&copy, error));
    return create((weft_gradient){copy, input_count, wrt, .wrt_count = wrt_count},
                  copy_steps(copy, plan, error), gradient, error);
}

static weft_status record_call(weft_plan *plan, weft_kernel *kernel, size_t argument_count,
                               const weft_array *grid, weft_error *error) {
    weft_value *arguments = weft_allocate(argument_count * sizeof *arguments), result;
    if (!arguments)
        return weft_fail_memory(error);
    for (size_t i = 0; i < argument_count; i++)
        arguments[i] = weft_plan_input(i);
    weft_status status = weft_plan_add_step(plan, kernel, arguments, argument_count, grid, &result, error);
    weft_free(arguments);
    return status == WEFT_OK ? weft_plan_add_result(plan, result, error) : status;
}

weft_status weft_kernel_create_gradient(weft_kernel *kernel, size_t argument_count, const weft_array *grid,
                                        const size_t *wrt, size_t wrt_count, weft_plan **gradient,
                                        weft_error *error) {
    if (!gradient)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The place for the gradient is NULL");
    WEFT_TRY(check_wrt(argument_count, wrt, wrt_count, error));
    weft_plan *plan = NULL;
    WEFT_TRY(weft_plan_create(&plan, error));
    return create((weft_gradient){plan, argument_count, wrt, .wrt_count = wrt_count},
                  record_call(plan, kernel, argument_count, grid, error), gradient, error);
}
