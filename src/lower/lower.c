/* Drives lowering: it binds the kernel's inputs, inlines its body, and tries again for as long as type
 * inference (inference.c) finds out more. */
#include "base/limits.h"
#include "lower/in_place.h"
#include "lower/native.h"
#include "lower/outer_names.h"

/* Each list that changes length takes an attempt to find. */
enum { MAX_GROWING_LISTS = 64 };

void weft_warn(weft_lowerer *l, weft_span span, const char *cause) {
    for (uint32_t i = 0; i < l->warnings.count; i++)
        if (l->warnings.items[i].cause == cause)
            return;
    WEFT_PUSH(l->job, l->warnings, (weft_notice){cause, span});
}

/* Fails if the kernel has grown too large. Steps count too, because code that folds to nothing still takes
 * time to inline. */
void weft_check_size(weft_lowerer *l, weft_span span) {
    if (++l->step_count > WEFT_MAX_LOWERED_SIZE || l->build.fn->insts.count > WEFT_MAX_LOWERED_SIZE)
        weft_job_fail(l->job, WEFT_ERROR_LIMIT, span,
                      "The kernel is too large once its functions are inlined (the limit is %d operations); "
                      "use a loop in place of repeated calls, or split it into several kernels",
                      WEFT_MAX_LOWERED_SIZE);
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
    const weft_function *kernel = l->inference->kernel;
    l->build = weft_builder_start(
        job, &(weft_func){.interface = l->request->interface, .reads = WEFT_NEW(job, weft_reads)});
    weft_begin_lifetime(l);
    l->next_identity = weft_build_local(&l->build, WEFT_I64, 1);
    l->draw_count = weft_build_local(&l->build, WEFT_I32, 1);
    l->arrays = WEFT_NEW_ARRAY(job, weft_input_array, l->request->interface->array_count);
    weft_begin_results(l);
    weft_lower_constants(l);
    weft_start_natives(l);
    weft_lower_outer_names(l);

    weft_shape callee = {.kind = WEFT_SHAPE_FUNCTION, .function = kernel};
    weft_inline(l, &callee, lower_arguments(l), kernel->span);
    weft_check_ambiguous_rows(l);
    weft_finish_results(l);
    weft_finish_writes(l);
    weft_gather_native_code(l);
    l->build.fn = l->request->build_ssa(job, l->build.fn);
    l->inference->has_new_written_array = !l->is_trial && weft_mark_written_arrays(l);
}

weft_func *weft_lower(weft_job *job, const weft_request *given, weft_notices *warnings) {
    weft_request *request = weft_job_copy(job, given, 1, sizeof *given);
    weft_inference inference = {.outer = weft_index_outer_names(job, request)};
    inference.kernel = weft_read_linked_function(job, inference.outer, request->kernel);
    weft_index_added_functions(job, request, &inference);
    int growing_lists = 0;
    for (inference.attempt = 1;; inference.attempt++) {
        weft_lowerer l = {.job = job, .request = request, .inference = &inference};
        inference.has_new_facts = inference.has_new_growing_list = inference.has_new_written_array = false;
        weft_status status = weft_job_run(job, lower_kernel, &l);
        if (inference.has_new_written_array) {
            inference.attempt--;
            continue;
        }
        if (status == WEFT_OK && !l.is_trial) {
            *warnings = l.warnings;
            return l.build.fn;
        }
        if (inference.has_new_growing_list && ++growing_lists <= MAX_GROWING_LISTS) {
            inference.attempt--;
            continue;
        }
        if (!inference.has_new_facts && inference.has_short_arrays &&
            !inference.reads_short_arrays_as_vectors)
            inference.has_new_facts = inference.reads_short_arrays_as_vectors = true;
        bool may_do_better = inference.has_new_facts && inference.attempt < WEFT_MAX_ATTEMPTS;
        if (status != WEFT_OK && (status != WEFT_ERROR_SOURCE || !may_do_better))
            weft_job_propagate(job, status);
    }
}
