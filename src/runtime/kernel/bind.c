/* Selects the variant for a call, checks the call's results against it, and builds the launch. */
#include "runtime/kernel/bind.h"

#include "ir/array.h"
#include "runtime/call/collective_grid.h"
#include "runtime/compile/program_registry.h"
#include "runtime/device/automatic.h"
#include "runtime/device/devices.h"
#include "runtime/kernel/patch_call.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static weft_status look_up_variant(weft_kernel *kernel, weft_error *error) {
    if (kernel->variant && weft_variant_serves(kernel->variant, &kernel->call))
        return WEFT_OK;
    if (!kernel->program)
        WEFT_TRY(weft_program_acquire(weft_sources_of(kernel), &kernel->program, error));
    weft_variant *variant = NULL;
    WEFT_TRY(weft_program_variant(kernel->program, &kernel->call, &variant, error));
    weft_variant_release(kernel->variant);
    kernel->variant = variant;
    return WEFT_OK;
}

/* Copies each array whose rows lie apart. */
static weft_status join_rows(weft_call *call, weft_purpose purpose, weft_error *error) {
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        if (!(call->arrays.items[i].flags & WEFT_ARRAY_OF_ROWS))
            continue;
        call->has_joined_rows = true;
        if (purpose == WEFT_TO_COMPILE)
            weft_assume_call_array_copied(call, i);
        else
            WEFT_TRY(weft_copy_call_array(call, i, error));
    }
    return WEFT_OK;
}

static weft_status find_variant(weft_kernel *kernel, weft_purpose purpose, weft_error *error) {
    weft_call *call = &kernel->call;
    if (call->settings.device->backend->takes_rows && call->settings.collective.kind < WEFT_PRIMITIVE) {
        WEFT_TRY(look_up_variant(kernel, error));
        if (kernel->variant->code)
            return WEFT_OK;
    }
    WEFT_TRY(join_rows(call, purpose, error));
    return look_up_variant(kernel, error);
}

/* Copies each array that has gaps and that the code reads with a flat index. That changes its strides, so the
 * variant is then looked up again. */
static weft_status close_gaps(weft_kernel *kernel, weft_error *error) {
    weft_call *call = &kernel->call;
    bool has_copied = false;
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        if (kernel->variant->interface.arrays[i].is_read_flat && !weft_is_dense(&call->arrays.items[i])) {
            WEFT_TRY(weft_copy_call_array(call, i, error));
            has_copied = true;
        }
    }
    call->is_patchable &= !has_copied && !call->has_joined_rows;
    return has_copied ? look_up_variant(kernel, error) : WEFT_OK;
}

weft_status weft_begin_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                            weft_error *error) {
    weft_call *call = &kernel->call;
    weft_return_to_cpu(kernel);
    kernel->small_cell_work = 0;
    call->is_patchable = call->has_joined_rows = false;
    call->settings = kernel->settings;
    if (weft_as_automatic(call->settings.device))
        call->settings.device = weft_as_automatic(call->settings.device)->cpu;
    call->inputs.arguments.kind = WEFT_LIST;
    call->inputs.arguments.as.items.values = arguments.values;
    call->inputs.arguments.as.items.count = arguments.count;
    call->inputs.constants = &kernel->constants;
    call->inputs.constants_version = kernel->version;
    call->inputs.grid = call->result = *grid;
    call->inputs.loop_limit = kernel->loop_limit;
    call->inputs.random_key = weft_random_key(kernel->shared);
    if (call->settings.collective.kind)
        WEFT_TRY(weft_lay_out_collective(call, kernel->collective_grid, error));
    WEFT_TRY(weft_flatten_call(call, error));
    return call->settings.collective.kind >= WEFT_PRIMITIVE ? weft_check_primitive(call, error) : WEFT_OK;
}

static void change_sides(weft_kernel *kernel, const weft_device *device) {
    weft_variant *variant = kernel->variant;
    kernel->variant = kernel->other_variant;
    kernel->other_variant = variant;
    weft_set_call_device(&kernel->call, device, device->backend->memory);
}

void weft_return_to_cpu(weft_kernel *kernel) {
    if (kernel->call.settings.has_fallback)
        change_sides(kernel, weft_as_automatic(kernel->settings.device)->cpu);
}

weft_status weft_move_call(weft_kernel *kernel, const weft_device *device, weft_purpose purpose,
                           weft_error *error) {
    if (device != kernel->call.settings.device)
        change_sides(kernel, device);
    WEFT_TRY(find_variant(kernel, purpose, error));
    return purpose == WEFT_TO_RUN ? close_gaps(kernel, error) : WEFT_OK;
}

static bool has_glsl(weft_sources sources) {
    for (uint32_t i = 0; i < sources.count; i++)
        if (sources.items[i].flags & WEFT_FUNCTION_GLSL)
            return true;
    return false;
}

/* Sends a call that the CPU has refused to GL, as if that had been asked for by name. In a page it may be
 * another context for the next call, so this one is not patched. */
static weft_status find_variant_on_gl(weft_kernel *kernel, weft_purpose purpose, weft_error *error) {
    const weft_device *gl = NULL;
    weft_error why_not;
    if (weft_open_glsl_device(&gl, &why_not) != WEFT_OK)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "The kernel calls a GLSL function, which needs a GL device. %.800s",
                         why_not.message);
    kernel->calls_glsl = true;
    kernel->fallback_reason = gl->is_emulated ? "There is no GPU: GL has only a software renderer" : NULL;
    weft_set_call_device(&kernel->call, gl, false);
    return find_variant(kernel, purpose, error);
}

weft_status weft_select_variant(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid,
                                weft_purpose purpose, weft_error *error) {
    weft_call *call = &kernel->call;
    weft_return_to_cpu(kernel);
    kernel->kept.result_count = 0;
    if (purpose == WEFT_TO_RUN && weft_patch_last_call(kernel, arguments, grid))
        return WEFT_OK;
    WEFT_TRY(weft_begin_call(kernel, arguments, grid, error));
    for (uint32_t i = 0; purpose == WEFT_TO_RUN_LATER && i < call->arrays.count; i++)
        if (!call->origins.items[i].buffer)
            WEFT_TRY(weft_copy_call_array(call, i, error));
    kernel->fallback_reason = NULL;
    weft_status status = kernel->calls_glsl ? WEFT_ERROR_DEVICE : find_variant(kernel, purpose, error);
    if (status == WEFT_ERROR_DEVICE && weft_as_automatic(kernel->settings.device) &&
        has_glsl(weft_sources_of(kernel)))
        status = find_variant_on_gl(kernel, purpose, error);
    if (status != WEFT_OK || purpose != WEFT_TO_RUN)
        return status;
    call->is_patchable = !kernel->calls_glsl;
    status = close_gaps(kernel, error);
    call->is_patchable &= status == WEFT_OK;
    return status;
}

/* Two buffers never share memory, and that is the quicker test. */
static inline bool overlaps_input(const weft_output *output, const weft_call *call, uint32_t index) {
    const weft_buffer *buffer = output->buffer ? call->origins.items[index].buffer : NULL;
    return (!buffer || buffer == output->buffer) &&
           weft_arrays_overlap(&output->array, &call->arrays.items[index]);
}

/* An array that is written stays where it is, and weft_check_outputs refuses a result that overlaps it. */
weft_status weft_copy_overwritten_inputs(weft_kernel *kernel, const weft_output *outputs, size_t count,
                                         weft_error *error) {
    weft_call *call = &kernel->call;
    bool has_copied = false;
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        for (size_t k = 0; k < count; k++) {
            if (!outputs[k].array.data || !overlaps_input(&outputs[k], call, i) ||
                kernel->variant->interface.arrays[weft_call_array_used_for(call, i)].is_written)
                continue;
            call->is_patchable = false;
            has_copied = true;
            if (call->origins.items[i].buffer)
                WEFT_TRY(weft_bring_to_host(call->origins.items[i].buffer, error));
            WEFT_TRY(weft_copy_call_array(call, i, error));
        }
    }
    return has_copied ? find_variant(kernel, WEFT_TO_RUN, error) : WEFT_OK;
}

static bool are_the_same(const weft_array *a, const weft_array *b) {
    return a->data == b->data && weft_have_same_grid(a, b) && a->components == b->components &&
           a->row_stride == b->row_stride && a->plane_stride == b->plane_stride;
}

/* Unites a written array with the first other one that is the same, and tells whether there was one. */
static weft_status unite_with_written(weft_call *call, uint32_t written, bool *has_united,
                                      weft_error *error) {
    const weft_array *arrays = call->arrays.items;
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        if (i == written || weft_call_array_used_for(call, i) != i ||
            !weft_arrays_overlap(&arrays[written], &arrays[i]))
            continue;
        uint32_t earlier = i < written ? i : written;
        if (!are_the_same(&arrays[written], &arrays[i]) || earlier >= UINT8_MAX)
            return weft_fail(
                error, WEFT_ERROR_ARGUMENT,
                "The kernel writes to an array that shares some of its memory with another argument "
                "or a constant; pass the very same array for both, or a copy for one");
        for (uint32_t k = earlier + 1; k < call->arrays.count; k++)
            if (are_the_same(&arrays[earlier], &arrays[k]))
                weft_unite_call_arrays(call, earlier, k);
        *has_united = true;
        break;
    }
    return WEFT_OK;
}

/* Selects the variant for arrays that have been united. A test such as `a === b` may then lead to a write
 * that weft_kernel_writes has not told of, which is refused. */
static weft_status select_for_united(weft_kernel *kernel, weft_error *error) {
    const weft_call *call = &kernel->call;
    weft_variant *apart = weft_variant_retain(kernel->variant);
    weft_status status = find_variant(kernel, WEFT_TO_RUN, error);
    for (uint32_t i = 0; status == WEFT_OK && i < call->arrays.count; i++) {
        bool is_foreseen = !kernel->variant->interface.arrays[i].is_written;
        for (uint32_t k = i; !is_foreseen && k < call->arrays.count; k++)
            is_foreseen = weft_call_array_used_for(call, k) == i && apart->interface.arrays[k].is_written;
        if (!is_foreseen)
            status =
                weft_fail(error, WEFT_ERROR_ARGUMENT,
                          "The kernel writes to a further array because two arguments are the same; pass "
                          "a boolean in place of comparing them");
    }
    weft_variant_release(apart);
    return status;
}

static const char *objection_to_writing(const weft_kernel *kernel, uint32_t index) {
    const weft_call *call = &kernel->call;
    const weft_array *array = &call->arrays.items[index];
    if (kernel->variant->interface.arrays[index].lacks_kinds)
        return "The kernel writes to an array that is given as all booleans; give the kind of each element";
    if (call->origins.items[index].is_copy)
        return "The kernel writes to an array whose rows lie apart; pass it as one block";
    if (call->origins.items[index].buffer && array->flags & WEFT_ARRAY_PROMISES)
        return "The kernel writes to a buffer that is promised to hold whole numbers; make it without the "
               "promise";
    return NULL;
}

weft_status weft_check_writes(weft_kernel *kernel, weft_error *error) {
    weft_call *call = &kernel->call;
    if (!kernel->may_write)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The kernel writes to an argument, which needs the flag WEFT_WRITES_IN_PLACE");
    /* All are united at once, since the elements of a plain array and their kinds must stay together. */
    bool has_united = false;
    for (uint32_t i = 0; i < call->arrays.count; i++) {
        if (!kernel->variant->interface.arrays[i].is_written)
            continue;
        if (objection_to_writing(kernel, i))
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s", objection_to_writing(kernel, i));
        WEFT_TRY(unite_with_written(call, i, &has_united, error));
    }
    if (!has_united)
        return WEFT_OK;
    WEFT_TRY(select_for_united(kernel, error));
    return weft_check_writes(kernel, error);
}

weft_status weft_result_layout(const weft_kernel *kernel, uint32_t index, weft_array *layout,
                               weft_error *error) {
    weft_array array = kernel->call.result;
    array.data = NULL;
    array.row_stride = array.plane_stride = 0;
    array.components = weft_final_components(&kernel->variant->interface, index);
    WEFT_TRY(weft_complete_array(&array, "The output", error));
    *layout = array;
    return WEFT_OK;
}

weft_status weft_check_result_count(const weft_kernel *kernel, size_t count, weft_error *error) {
    uint32_t expected = kernel->variant->interface.result_count;
    if (count != expected)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel%s %u result%s, but the call is for %zu",
                         kernel->variant->interface.result_names ? " returns a record, so it has"
                                                                 : " and its mapped functions have",
                         expected, expected == 1 ? "" : "s", count);
    return WEFT_OK;
}

static weft_status check_output(const weft_kernel *kernel, const weft_output *outputs, uint32_t index,
                                weft_error *error) {
    const weft_array *array = &outputs[index].array;
    if (!weft_final_components(&kernel->variant->interface, index))
        return array->data
                   ? weft_fail(error, WEFT_ERROR_ARGUMENT,
                               "The kernel returns nothing, so it cannot fill an output; give the output "
                               "its sizes, and no data")
                   : WEFT_OK;
    WEFT_TRY(weft_check_components(array, weft_final_components(&kernel->variant->interface, index),
                                   kernel->variant->interface.result_names ? "A field"
                                   : index                                 ? "A mapped function"
                                                                           : "The kernel",
                                   error));
    if (index > 0 && !(weft_have_same_grid(array, &outputs[0].array) && weft_is_dense(array)))
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "Result %u must have the element type, sizes and flags of the first, and no gaps",
                         index + 1);
    WEFT_TRY(weft_check_array_data(array, "The output", error));
    for (uint32_t i = 0; i < index; i++)
        if (outputs[i].array.data && weft_arrays_overlap(array, &outputs[i].array))
            return weft_fail(error, WEFT_ERROR_ARGUMENT, "Results %u and %u overlap", i + 1, index + 1);
    for (uint32_t i = 0; i < kernel->call.arrays.count; i++)
        if (overlaps_input(&outputs[index], &kernel->call, i))
            return weft_fail(
                error, WEFT_ERROR_ARGUMENT,
                "The output overlaps an argument or a constant; write to other memory, and swap the two");
    return WEFT_OK;
}

weft_status weft_check_outputs(const weft_kernel *kernel, const weft_output *outputs, size_t count,
                               weft_error *error) {
    WEFT_TRY(weft_check_result_count(kernel, count, error));
    for (uint32_t i = 0; i < count; i++)
        WEFT_TRY(check_output(kernel, outputs, i, error));
    return WEFT_OK;
}

weft_status weft_bind(weft_kernel *kernel, const weft_output *outputs, size_t count, weft_bound_launch *bound,
                      weft_error *error) {
    weft_call *call = &kernel->call;
    WEFT_TRY(weft_check_outputs(kernel, outputs, count, error));
    for (uint32_t i = 0; i < count; i++) {
        call->results[i] = outputs[i].array.data;
        call->result_buffers[i] = outputs[i].buffer;
    }
    *bound = (weft_bound_launch){
        .variant = kernel->variant,
        .launch = {.params = call->params.items, .arrays = call->data.items, .results = call->results},
        .origins = call->origins.items,
        .result_buffers = call->result_buffers};
    kernel->shared->run_count++;
    return WEFT_OK;
}

void weft_end_call(weft_kernel *kernel) {
    weft_call *call = &kernel->call;
    for (uint32_t i = 0; i < call->origins.count; i++)
        if (call->origins.items[i].is_copy)
            weft_buffer_release(call->origins.items[i].buffer);
    call->origins.count = 0;
}
