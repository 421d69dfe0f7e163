#include "runtime/call.h"

#include <string.h>

#include "runtime/array.h"
#include "runtime/buffer.h"
#include "runtime/values.h"

static void add_kinds(weft_call *call, const void *bytes, size_t count) {
    while (call->kinds.count + count > call->kinds.capacity)
        call->kinds.items =
            weft_job_reserve(&call->job, call->kinds.items, call->kinds.capacity, &call->kinds.capacity, 1);
    memcpy(call->kinds.items + call->kinds.count, bytes, count);
    call->kinds.count += (uint32_t)count;
}

static void add_param(weft_call *call, double value, weft_role role) {
    WEFT_PUSH(&call->job, call->params, value);
    WEFT_PUSH(&call->job, call->roles, (uint8_t)role);
}

static void add_shape(weft_call *call, const weft_array *array, bool is_dynamic) {
    size_t shape[] = {array->size[0], array->size[1], array->size[2], array->row_stride, array->plane_stride};
    for (int i = 0; i < WEFT_ARRAY_PARAM_COUNT; i++) {
        int axis = i < WEFT_ARRAY_PARAM_STRIDE ? i : i - WEFT_ARRAY_PARAM_STRIDE + 1;
        add_param(call, (double)shape[i],
                  is_dynamic && axis < array->rank ? WEFT_ROLE_DYNAMIC_SIZE : WEFT_ROLE_SIZE);
    }
}

/* Strides are given as gaps, so that the params do not depend on the components, which compiling finds out.
 */
static void add_grid(weft_call *call, const weft_array *result) {
    bool is_dynamic = call->settings.flags & WEFT_DYNAMIC_OUTPUT;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        add_param(call, (double)result->size[axis],
                  is_dynamic && axis < result->rank ? WEFT_ROLE_DYNAMIC_SIZE : WEFT_ROLE_SIZE);
    double row_gap = (double)result->row_stride - (double)result->size[0] * result->components;
    double plane_gap = (double)result->plane_stride - (double)(result->size[1] * result->row_stride);
    add_param(call, result->rank > 1 ? row_gap : 0, WEFT_ROLE_SIZE);
    add_param(call, result->rank > 2 ? plane_gap : 0, WEFT_ROLE_SIZE);
}

static bool is_column(const weft_array *array) {
    return array->rank > 1 && array->size[0] == 1;
}

static void add_array(weft_call *call, const weft_value *value, weft_role role) {
    static const double nothing[WEFT_MAX_COMPONENTS];
    weft_buffer *buffer = value->kind == WEFT_BUFFER ? value->as.buffer : NULL;
    weft_array array = buffer ? buffer->array : value->as.array;
    if (!buffer)
        weft_complete_array(&array, "", NULL);
    uint8_t kind[] = {WEFT_ARRAY,          (uint8_t)array.element,
                      (uint8_t)array.rank, (uint8_t)array.components,
                      is_column(&array),   weft_form_of(&array)};
    add_kinds(call, kind, sizeof kind);
    WEFT_PUSH(&call->job, call->arrays, array);
    WEFT_PUSH(&call->job, call->data, weft_array_extent_bytes(&array) ? array.data : (const void *)nothing);
    WEFT_PUSH(&call->job, call->origins, (weft_origin){.buffer = buffer});
    WEFT_PUSH(&call->job, call->first_params, call->params.count);
    add_shape(call, &array, role == WEFT_ROLE_ARGUMENT && call->settings.flags & WEFT_DYNAMIC_ARGUMENTS);
}

/* describe_value goes through a value in the same order. */
static void add_value(weft_call *call, const weft_value *value, weft_role role) {
    if (value->kind == WEFT_ARRAY || value->kind == WEFT_BUFFER) {
        add_array(call, value, role);
        return;
    }
    add_kinds(call, &(uint8_t){(uint8_t)value->kind}, 1);
    if (!weft_has_items(value)) {
        add_param(call, value->kind == WEFT_NUMBER ? value->as.number : value->as.boolean, role);
        return;
    }
    add_kinds(call, &value->as.items.count, sizeof value->as.items.count);
    for (size_t i = 0; i < value->as.items.count; i++) {
        if (value->kind == WEFT_RECORD)
            add_kinds(call, value->as.items.names[i], strlen(value->as.items.names[i]) + 1);
        add_value(call, &value->as.items.values[i], role);
    }
}

static void take_apart(weft_job *job, void *context) {
    (void)job;
    weft_call *call = context;
    const weft_call_inputs *inputs = &call->inputs;
    call->kinds.count = call->params.count = call->roles.count = 0;
    call->arrays.count = call->data.count = call->origins.count = call->first_params.count = 0;
    add_kinds(call, &call->settings, sizeof call->settings);
    add_grid(call, &inputs->grid);
    add_param(call, (int32_t)inputs->random_key, WEFT_ROLE_RANDOM_KEY);
    add_param(call, (int32_t)(inputs->random_key >> 32), WEFT_ROLE_RANDOM_KEY);
    add_param(call, inputs->loop_limit < INT32_MAX ? inputs->loop_limit : INT32_MAX, WEFT_ROLE_CONSTANT);
    add_value(call, &inputs->arguments, WEFT_ROLE_ARGUMENT);
    add_value(call, inputs->constants, WEFT_ROLE_CONSTANT);
}

weft_status weft_take_call_apart(weft_call *call, weft_error *error) {
    const weft_array *grid = &call->inputs.grid;
    WEFT_TRY(weft_check_arguments(&call->inputs.arguments, false, error));
    call->settings.grid_rank = (uint8_t)grid->rank;
    call->settings.result_element = (uint8_t)grid->element;
    call->settings.result_form = weft_form_of(grid);
    call->job.error = error;
    return weft_job_run(&call->job, take_apart, call);
}

weft_status weft_copy_call_array(weft_call *call, uint32_t index, weft_error *error) {
    weft_buffer *copy = NULL;
    WEFT_TRY(weft_buffer_copy_of(&call->arrays.items[index], &copy, error));
    call->origins.items[index] = (weft_origin){copy, .is_copy = true};
    call->arrays.items[index] = copy->array;
    call->data.items[index] = copy->array.data;
    double *strides = &call->params.items[call->first_params.items[index] + WEFT_ARRAY_PARAM_STRIDE];
    strides[0] = (double)copy->array.row_stride;
    strides[1] = (double)copy->array.plane_stride;
    return WEFT_OK;
}

typedef struct describer {
    weft_job *job;
    const weft_call *call;
    weft_interface *interface;
    uint32_t next_param, next_array;
} describer;

static weft_input describe_value(describer *d, const weft_value *value) {
    if (value->kind == WEFT_ARRAY || value->kind == WEFT_BUFFER) {
        const weft_array *array = &d->call->arrays.items[d->next_array];
        d->interface->arrays[d->next_array] = (weft_array_info){.element = array->element,
                                                                .rank = (uint8_t)array->rank,
                                                                .components = (uint8_t)array->components,
                                                                .is_column = is_column(array),
                                                                .is_image = array->flags & WEFT_ARRAY_IMAGE,
                                                                .form = weft_form_of(array),
                                                                .first_param = d->next_param};
        d->next_param += WEFT_ARRAY_PARAM_COUNT;
        return (weft_input){.kind = WEFT_ARRAY, .index = d->next_array++};
    }
    if (!weft_has_items(value))
        return (weft_input){.kind = value->kind, .index = d->next_param++};
    weft_input *items = WEFT_NEW_ARRAY(d->job, weft_input, value->as.items.count);
    for (size_t i = 0; i < value->as.items.count; i++) {
        items[i] = describe_value(d, &value->as.items.values[i]);
        items[i].name = value->kind == WEFT_RECORD ? value->as.items.names[i] : NULL;
    }
    return (weft_input){.kind = value->kind, .count = (uint32_t)value->as.items.count, .items = items};
}

void weft_describe_call(weft_job *job, const weft_call *call, weft_request *request) {
    weft_interface *interface = request->interface = WEFT_NEW(job, weft_interface);
    *interface = (weft_interface){.params = WEFT_NEW_ARRAY(job, weft_param, call->params.count),
                                  .arrays = WEFT_NEW_ARRAY(job, weft_array_info, call->arrays.count),
                                  .param_count = call->params.count,
                                  .array_count = call->arrays.count,
                                  .result_element = (weft_element)call->settings.result_element,
                                  .result_form = (uint8_t)call->settings.result_form,
                                  .has_fast_math = call->settings.flags & WEFT_FAST_MATH};
    for (uint32_t i = 0; i < call->params.count; i++) {
        double value = call->params.items[i];
        interface->params[i] = (weft_param){.range = weft_range_of(value),
                                            .value = value,
                                            .is_whole = weft_is_whole(value),
                                            .is_argument = call->roles.items[i] == WEFT_ROLE_ARGUMENT};
    }
    describer d = {job, call, interface, WEFT_FIXED_PARAM_COUNT, 0};
    request->arguments = describe_value(&d, &call->inputs.arguments);
    request->constants = describe_value(&d, call->inputs.constants);
    request->grid_rank = call->settings.grid_rank;
    request->is_graphical = call->settings.result_form & WEFT_ARRAY_IMAGE;
    request->has_loop_limit = call->settings.has_loop_limit;
    request->flags = call->settings.flags;
}
