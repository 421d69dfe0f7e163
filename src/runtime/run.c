/* Running a kernel: from the caller's values to a variant, a launch and any warnings. */
#include "base/memory.h"
#include "runtime/array.h"
#include "runtime/kernel.h"

static weft_sources sources_of(const weft_kernel *kernel) {
    return (weft_sources){kernel->sources.items, kernel->sources.count};
}

typedef struct warning {
    weft_kernel *kernel;
    uintptr_t key[3];
} warning;

static void remember_warning(weft_job *job, void *context) {
    const warning *w = context;
    *weft_map_slot(job, &w->kernel->warned, w->key, sizeof w->key) = w->kernel;
}

/* If there is no memory to remember it by, it is only given again. */
static void warn_once(weft_kernel *kernel, const weft_notice *notice) {
    const weft_source *source = notice->span.source;
    uintptr_t function = source ? (uintptr_t)(source - kernel->program->sources.items) : 0;
    warning w = {kernel, {(uintptr_t)notice->cause, function, notice->span.start}};
    if (!kernel->on_warning || weft_map_get(&kernel->warned, w.key, sizeof w.key))
        return;
    kernel->storage.error = NULL;
    weft_job_run(&kernel->storage, remember_warning, &w);
    weft_error text;
    weft_write_notice(&text, notice);
    kernel->on_warning(kernel->warning_user, text.message);
}

static weft_status select_variant(weft_kernel *kernel, weft_error *error) {
    if (kernel->variant && weft_variant_serves(kernel->variant, &kernel->call))
        return WEFT_OK;
    if (!kernel->program)
        WEFT_TRY(weft_program_acquire(sources_of(kernel), &kernel->program, error));
    weft_variant *variant = NULL;
    WEFT_TRY(weft_program_variant(kernel->program, &kernel->call, &variant, error));
    weft_variant_release(kernel->variant);
    kernel->variant = variant;
    return WEFT_OK;
}

static weft_status complete_result(weft_array *result, weft_error *error) {
    WEFT_TRY(weft_complete_array(result, "The output", error));
    if (weft_element_is_integer(result->element))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The output's element type must be float32 or float64");
    if (result->rank < 1 || weft_array_extent_bytes(result) == 0)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The output needs a rank of 1 to 3, and a size of at least 1 on each axis");
    return WEFT_OK;
}

/* `inputs` and `result` must last as long as the kernel's call is used. */
static weft_status begin_call(weft_kernel *kernel, weft_call_inputs *inputs, const weft_value *arguments,
                              size_t count, weft_array *result, weft_error *error) {
    WEFT_TRY(complete_result(result, error));
    uint64_t stream[] = {kernel->seed, kernel->run_count};
    *inputs = (weft_call_inputs){.settings = kernel->settings,
                                 .arguments = {WEFT_LIST, .as.items = {count, arguments, NULL}},
                                 .constants = kernel->constants,
                                 .result = result,
                                 .loop_limit = kernel->loop_limit,
                                 .random_key = weft_hash(stream, sizeof stream)};
    WEFT_TRY(weft_take_call_apart(&kernel->call, inputs, error));
    return select_variant(kernel, error);
}

static weft_status check_result(const weft_kernel *kernel, const weft_array *result, weft_error *error) {
    int components = kernel->variant->interface.result_components;
    if (result->components != components)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The kernel returns %d component%s for each cell, but the output has %d", components,
                         components == 1 ? "" : "s", result->components);
    WEFT_TRY(weft_check_array_data(result, "The output", error));
    uintptr_t start = (uintptr_t)result->data;
    uintptr_t end = start + weft_array_extent_bytes(result);
    for (uint32_t i = 0; i < kernel->call.arrays.count; i++) {
        const weft_array *array = &kernel->call.arrays.items[i];
        size_t bytes = weft_array_extent_bytes(array);
        if (bytes && (uintptr_t)array->data < end && start < (uintptr_t)array->data + bytes)
            return weft_fail(
                error, WEFT_ERROR_ARGUMENT,
                "The output overlaps an argument or a constant; write to other memory, and swap the two");
    }
    return WEFT_OK;
}

static void give_warnings(weft_kernel *kernel, const bool *reports) {
    static const weft_notice rounded = {.cause =
                                            "A plain Array has whole numbers that float32 cannot hold, and "
                                            "the kernel uses its elements where they "
                                            "should be exact; pass an Int32Array or a Uint32Array instead"};
    static const weft_notice padded = {
        .cause = "An array has rows of different lengths, and the kernel uses a row's length. Short rows are "
                 "padded with 0, "
                 "so each has the length of the longest; pass the true lengths as another array"};
    const weft_variant *variant = kernel->variant;
    for (uint32_t i = 0; i < variant->warnings.count; i++)
        warn_once(kernel, &variant->warnings.items[i]);
    for (uint32_t i = 0; i < variant->reports.count; i++)
        if (reports[i])
            warn_once(kernel, &variant->reports.items[i]);
    for (uint32_t i = 0; i < kernel->call.arrays.count; i++) {
        unsigned flags = kernel->call.arrays.items[i].flags;
        if (flags & WEFT_ARRAY_ROUNDED && variant->interface.arrays[i].has_exact_use)
            warn_once(kernel, &rounded);
        if (flags & WEFT_ARRAY_PADDED && variant->interface.arrays[i].is_row_measured)
            warn_once(kernel, &padded);
    }
}

static weft_status launch(weft_kernel *kernel, const weft_array *result, weft_error *error) {
    const weft_variant *variant = kernel->variant;
    bool few_reports[32] = {0};
    bool *reports =
        variant->reports.count <= sizeof few_reports ? few_reports : weft_allocate(variant->reports.count);
    if (!reports)
        return weft_fail_memory(error);
    weft_launch data = {kernel->call.params.items, kernel->call.data.items, result->data, reports};
    weft_status status = variant->backend->launch(variant->code, &data, error);
    if (status == WEFT_OK) {
        kernel->run_count++;
        give_warnings(kernel, reports);
    }
    if (reports != few_reports)
        weft_free(reports);
    return status;
}

/* An array that is addressed flat must have no gaps, so each that has some is copied, from `first` on. */
static weft_status launch_packed(weft_kernel *kernel, uint32_t first, const weft_array *result,
                                 weft_error *error) {
    weft_call *call = &kernel->call;
    for (uint32_t i = first; i < call->arrays.count; i++) {
        if (!kernel->variant->interface.arrays[i].is_read_flat || weft_is_dense(&call->arrays.items[i]))
            continue;
        weft_array packed = weft_dense_layout(&call->arrays.items[i]);
        packed.data = weft_allocate_bulk(weft_array_extent_bytes(&packed));
        if (!packed.data)
            return weft_fail_memory(error);
        weft_copy_densely(packed.data, &call->arrays.items[i]);
        weft_replace_array(call, i, &packed);
        weft_status status = launch_packed(kernel, i + 1, result, error);
        weft_free(packed.data);
        return status;
    }
    if (first > 0)
        WEFT_TRY(select_variant(kernel, error));
    return launch(kernel, result, error);
}

weft_status weft_kernel_run(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                            weft_value result, weft_error *error) {
    if (!kernel)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel is NULL");
    if (result.kind != WEFT_ARRAY && (result.kind != WEFT_BUFFER || !result.as.buffer))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The output must be an array or a buffer");
    weft_array output = result.kind == WEFT_ARRAY ? result.as.array : *weft_buffer_array(result.as.buffer);
    weft_call_inputs inputs;
    WEFT_TRY(begin_call(kernel, &inputs, arguments, argument_count, &output, error));
    WEFT_TRY(check_result(kernel, &output, error));
    return launch_packed(kernel, 0, &output, error);
}

/* Selects the variant for a result with the shape of `layout` and as many components as the kernel turns out
 * to have. */
static weft_status prepare(weft_kernel *kernel, weft_call_inputs *inputs, const weft_value *arguments,
                           size_t count, const weft_array *layout, weft_array *output, weft_error *error) {
    if (!kernel || !layout)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the output is NULL");
    *output = *layout;
    WEFT_TRY(begin_call(kernel, inputs, arguments, count, output, error));
    *output = *layout;
    output->components = kernel->variant->interface.result_components;
    return begin_call(kernel, inputs, arguments, count, output, error);
}

weft_status weft_kernel_prepare(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                                weft_array *result, weft_error *error) {
    weft_call_inputs inputs;
    weft_array output = {0};
    WEFT_TRY(prepare(kernel, &inputs, arguments, argument_count, result, &output, error));
    result->components = output.components;
    return WEFT_OK;
}

weft_status weft_kernel_emit(weft_kernel *kernel, const weft_value *arguments, size_t argument_count,
                             const weft_array *result, const char *format, char **text, weft_error *error) {
    if (!format || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The format or the place for the text is NULL");
    weft_call_inputs inputs;
    weft_array output = {0};
    WEFT_TRY(prepare(kernel, &inputs, arguments, argument_count, result, &output, error));
    const weft_interface *interface = &kernel->variant->interface;
    weft_range *ranges = weft_allocate(interface->param_count * sizeof *ranges);
    if (!ranges)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < interface->param_count; i++)
        ranges[i] = interface->params[i].range;
    weft_status status = weft_variant_emit(sources_of(kernel), &kernel->call, ranges, format, text, error);
    weft_free(ranges);
    return status;
}

void weft_text_free(char *text) {
    weft_free(text);
}
