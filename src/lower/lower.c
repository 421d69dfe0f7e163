/* The kernel itself: its arguments, its result, and the attempts at lowering it. */
#include "base/limits.h"
#include "front/front.h"
#include "lower/lowerer.h"

void weft_warn(weft_lowerer *l, weft_span span, const char *cause) {
    for (uint32_t i = 0; i < l->warnings.count; i++)
        if (l->warnings.items[i].cause == cause)
            return;
    WEFT_PUSH(l->job, l->warnings, (weft_notice){cause, span});
}

void weft_report(weft_lowerer *l, weft_span span, const char *cause) {
    weft_notices *reports = &l->build.fn->reports;
    weft_build(&l->build, WEFT_OP_REPORT, WEFT_VOID, (weft_detail){.index = reports->count}, NULL);
    WEFT_PUSH(l->job, *reports, (weft_notice){cause, span});
}

/* Steps count too, because code that folds to nothing still takes time to inline. */
void weft_check_size(weft_lowerer *l, weft_span span) {
    if (++l->step_count > WEFT_MAX_LOWERED_SIZE || l->build.fn->insts.count > WEFT_MAX_LOWERED_SIZE)
        weft_job_fail(l->job, WEFT_ERROR_LIMIT, span,
                      "The kernel is too large once its functions are inlined (the limit is %d operations); "
                      "use a loop in place of repeated calls, or split it into several kernels",
                      WEFT_MAX_LOWERED_SIZE);
}

static weft_js_values result_components(weft_lowerer *l, const weft_node *operand) {
    weft_js_values components = {0};
    weft_js value = weft_lower_expression(l, operand);
    bool is_vector_row = weft_has_shape(value, WEFT_SHAPE_VIEW) && value.object->shape->depth == 0;
    if (is_vector_row) {
        double length = 0;
        if (!weft_know_number(l, weft_view_length(l, value.object), &length) ||
            length > WEFT_MAX_COMPONENTS || weft_view_axes_left(value.object) > 1)
            WEFT_REFUSE(l->job, operand->span,
                        "A kernel cannot return a whole array argument; return one element, such as "
                        "a[this.thread.x]");
    }
    if (!is_vector_row && !weft_has_shape(value, WEFT_SHAPE_LIST)) {
        WEFT_PUSH(l->job, components, value);
        return components;
    }
    weft_spread(l, value, &components, operand->span);
    if (components.count < 2 || components.count > WEFT_MAX_COMPONENTS)
        WEFT_REFUSE(l->job, operand->span,
                    "A kernel cannot return an array of %u; return a number, or an array of 2 to 4 numbers",
                    components.count);
    return components;
}

void weft_return_from_kernel(weft_lowerer *l, const weft_node *statement) {
    const weft_node *operand = statement->unary.operand;
    if (!operand)
        return;
    weft_js_values components = result_components(l, operand);
    uint8_t *count = &l->request->interface->result_components;
    if (l->has_returned && components.count != *count)
        WEFT_REFUSE(l->job, statement->span,
                    "This returns %u number%s, but an earlier `return` gives %u; return as many everywhere",
                    components.count, components.count == 1 ? "" : "s", *count);
    l->has_returned = true;
    *count = (uint8_t)components.count;
    for (uint32_t i = 0; i < components.count; i++) {
        weft_element_place place = weft_place_at(l, i);
        weft_build_set(&l->build, l->result, place.guard, place.index,
                       weft_to_number(l, components.items[i], operand->span));
    }
}

static weft_js_values lower_arguments(weft_lowerer *l) {
    const weft_input *given = &l->request->arguments;
    weft_js_values arguments = {0};
    for (uint32_t i = 0; i < given->count; i++)
        WEFT_PUSH(l->job, arguments, weft_lower_input(l, &given->items[i]));
    return arguments;
}

static void lower_kernel(weft_job *job, void *context) {
    weft_lowerer *l = context;
    const weft_function *kernel = l->memory->kernel;
    l->build = weft_builder_start(job, &(weft_func){.interface = l->request->interface});
    weft_begin_lifetime(l);
    l->next_identity = weft_build_local(&l->build, WEFT_I64, 1);
    l->draw_count = weft_build_local(&l->build, WEFT_I32, 1);
    l->result = weft_build_local(&l->build, WEFT_F64, WEFT_MAX_COMPONENTS);
    weft_lower_constants(l);

    weft_shape callee = {.kind = WEFT_SHAPE_FUNCTION, .function = kernel};
    weft_inline(l, &callee, lower_arguments(l), kernel->span);
    if (!l->has_returned)
        WEFT_REFUSE(job, kernel->span,
                    "The kernel never returns a value; end it with `return` and the cell's value");
    for (uint32_t i = 0; i < l->request->interface->result_components; i++) {
        weft_element_place place = weft_place_at(l, i);
        weft_inst *value = weft_build_get(&l->build, l->result, place.guard, place.index);
        weft_build(&l->build, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){.component = i}, &value);
    }
    weft_finish_writes(l);
    l->build.fn = l->request->settle(job, l->build.fn);
}

weft_func *weft_lower(weft_job *job, const weft_request *request, weft_notices *warnings) {
    weft_memory_of_attempts memory = {.kernel = weft_read_function(job, request->kernel)};
    weft_index_added_functions(job, request, &memory);
    for (memory.attempt = 1;; memory.attempt++) {
        weft_lowerer l = {.job = job, .request = request, .memory = &memory};
        memory.has_learned = false;
        weft_status status = weft_job_run(job, lower_kernel, &l);
        if (status == WEFT_OK && !l.is_scouting) {
            *warnings = l.warnings;
            return l.build.fn;
        }
        if (!memory.has_learned && memory.has_short_arrays && !memory.reads_short_arrays_as_vectors)
            memory.has_learned = memory.reads_short_arrays_as_vectors = true;
        bool may_do_better = memory.has_learned && memory.attempt < WEFT_MAX_ATTEMPTS;
        if (status != WEFT_OK && (status != WEFT_ERROR_SOURCE || !may_do_better))
            weft_job_propagate(job, status);
    }
}
