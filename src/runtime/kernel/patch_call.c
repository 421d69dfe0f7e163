/* Patches new scalars and array addresses into a kernel's last flattened call, and into its launch. */
#include "runtime/kernel/patch_call.h"

#include <string.h>

#include "ir/array.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static inline bool have_same_layout(const weft_array *a, const weft_array *b) {
    return a->element == b->element && a->rank == b->rank && a->size[0] == b->size[0] &&
           a->size[1] == b->size[1] && a->size[2] == b->size[2] && a->row_stride == b->row_stride &&
           a->plane_stride == b->plane_stride && a->components == b->components && a->flags == b->flags;
}

/* The last call's array passed every check, so one with the same layout needs only its address checked. */
static inline bool patch_array(weft_call *call, uint32_t index, const weft_value *value) {
    weft_array *last = &call->arrays.items[index];
    weft_buffer *buffer = value->kind == WEFT_BUFFER ? value->as.buffer : NULL;
    weft_array completed;
    const weft_array *array = buffer ? &buffer->array : &completed;
    if (!buffer && value->kind != WEFT_ARRAY)
        return false;
    if (!buffer && have_same_layout(&value->as.array, last)) {
        array = &value->as.array;
    } else if (!buffer) {
        completed = value->as.array;
        weft_fill_in_array(&completed);
    }
    if (!have_same_layout(array, last) || weft_is_empty(array) || array->flags & WEFT_ARRAY_OF_ROWS ||
        (array->data != last->data && !buffer && weft_check_array_data(array, "", NULL) != WEFT_OK))
        return false;
    call->data.items[index] = last->data = array->data;
    call->origins.items[index] = (weft_origin){.buffer = buffer};
    return true;
}

/* A position in the lists of the last call. */
typedef struct patcher {
    weft_call *call;
    const weft_variant *variant;
    const char *kind;
    uint32_t param, array;
} patcher;

static bool patch_items(patcher *p, const weft_value *value);

static inline __attribute__((always_inline)) bool patch_value(patcher *p, const weft_value *value) {
    if (*p->kind == WEFT_ARRAY) {
        p->kind += WEFT_ARRAY_KIND_BYTES;
        p->param += WEFT_ARRAY_PARAM_COUNT;
        return patch_array(p->call, p->array++, value);
    }
    if ((int)value->kind != *p->kind++)
        return false;
    if (!weft_is_scalar(value))
        return !weft_has_items(value) || patch_items(p, value);
    double number = value->kind == WEFT_NUMBER ? value->as.number : value->as.boolean;
    double *last = &p->call->params.items[p->param];
    if (!weft_variant_admits(p->variant, p->param++, number) ||
        weft_needs_float64(number) != weft_needs_float64(*last))
        return false;
    *last = number;
    return true;
}

/* The items have not been checked, but the last call's kinds bound their count and their depth. */
static bool patch_items(patcher *p, const weft_value *value) {
    size_t count = value->as.items.count;
    const char *const *names = value->as.items.names;
    if (memcmp(p->kind, &count, sizeof count) != 0 || !value->as.items.values)
        return false;
    p->kind += sizeof count;
    for (size_t i = 0; i < count; i++) {
        if (value->kind == WEFT_RECORD) {
            if (!names || !names[i] || strcmp(p->kind, names[i]) != 0)
                return false;
            p->kind += strlen(p->kind) + 1;
        }
        if (!patch_value(p, &value->as.items.values[i]))
            return false;
    }
    return true;
}

static bool patch_arguments(weft_call *call, const weft_variant *variant, weft_arguments arguments) {
    patcher p = {call, variant, call->kinds.items + WEFT_FIRST_ARGUMENT_KIND, WEFT_FIXED_PARAM_COUNT, 0};
    for (size_t i = 0; i < arguments.count; i++)
        if (!patch_value(&p, &arguments.values[i]))
            return false;
    return true;
}

static inline bool patch_call(weft_kernel *kernel, weft_arguments arguments) {
    weft_call *call = &kernel->call;
    weft_call_inputs *inputs = &call->inputs;
    if (!call->is_patchable || inputs->constants_version != kernel->version ||
        inputs->arguments.as.items.count != arguments.count || (arguments.count && !arguments.values) ||
        !patch_arguments(call, kernel->variant, arguments))
        return false;
    call->origins.count = call->arrays.count;
    inputs->arguments.as.items.values = arguments.values;
    return true;
}

static void patch_random_key(weft_kernel *kernel) {
    kernel->call.inputs.random_key = weft_random_key(kernel->shared);
    weft_write_random_key(kernel->call.params.items, kernel->call.inputs.random_key);
}

bool weft_patch_last_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid) {
    if (!have_same_layout(grid, &kernel->call.result) || !patch_call(kernel, arguments))
        return false;
    patch_random_key(kernel);
    return true;
}

static inline const weft_array *array_of(const weft_value *value) {
    if (value->kind == WEFT_BUFFER)
        return value->as.buffer ? &value->as.buffer->array : NULL;
    return value->kind == WEFT_ARRAY ? &value->as.array : NULL;
}

void weft_keep_launch(weft_kernel *kernel, const weft_value *results) {
    const weft_call *call = &kernel->call;
    const weft_interface *interface = &kernel->variant->interface;
    weft_kept_launch *kept = &kernel->kept;
    if (!call->is_patchable || interface->writes_in_place || interface->logs ||
        interface->result_count > WEFT_MOST_KEPT_RESULTS || call->arrays.count > WEFT_MOST_KEPT_ARRAYS)
        return;
    for (uint32_t i = 0; i < interface->result_count; i++) {
        weft_array completed = kept->results[i] = *array_of(&results[i]);
        if (!completed.data)
            return;
        weft_fill_in_array(&completed);
        kept->result_bytes[i] = weft_array_extent_bytes(&completed);
    }
    for (uint32_t i = 0; i < call->arrays.count; i++)
        kept->array_bytes[i] = weft_array_extent_bytes(&call->arrays.items[i]);
    kept->result_count = interface->result_count;
}

static inline bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes) {
    return (uintptr_t)b - (uintptr_t)a < a_bytes || (uintptr_t)a - (uintptr_t)b < b_bytes;
}

static inline bool patch_result(weft_kernel *kernel, size_t index, const weft_value *value) {
    weft_call *call = &kernel->call;
    const weft_kept_launch *kept = &kernel->kept;
    const weft_array *array = array_of(value);
    weft_buffer *buffer = value->kind == WEFT_BUFFER ? value->as.buffer : NULL;
    if (!array || !have_same_layout(array, &kept->results[index]) ||
        (!buffer && array->data != kept->results[index].data &&
         weft_check_array_data(array, "", NULL) != WEFT_OK))
        return false;
    size_t bytes = kept->result_bytes[index];
    for (size_t i = 0; i < index; i++)
        if (overlap(array->data, bytes, call->results[i], kept->result_bytes[i]))
            return false;
    for (uint32_t i = 0; i < call->arrays.count; i++)
        if (overlap(array->data, bytes, call->data.items[i], kept->array_bytes[i]))
            return false;
    call->results[index] = array->data;
    call->result_buffers[index] = buffer;
    return true;
}

bool weft_patch_kept_launch(weft_kernel *kernel, weft_arguments arguments, const weft_value *results,
                            size_t count) {
    const weft_call *call = &kernel->call;
    if (!count || count != kernel->kept.result_count || !results || !patch_call(kernel, arguments))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!patch_result(kernel, i, &results[i]))
            return false;
    for (uint32_t i = 0; i < call->origins.count; i++) {
        const weft_buffer *buffer = call->origins.items[i].buffer;
        if (buffer && atomic_load(&buffer->is_invalid))
            return false;
    }
    if (kernel->variant->is_random)
        patch_random_key(kernel);
    return true;
}
