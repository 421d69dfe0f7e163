/* Flattens a call into kinds, params and arrays, and describes a flattened call to the compiler. */
#include "runtime/call/call.h"

#include <string.h>

#include "ir/array.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

static inline void add_kinds(weft_call *call, const void *bytes, size_t count) {
    while (call->kinds.count + count > call->kinds.capacity)
        call->kinds.items =
            weft_job_reserve(&call->job, call->kinds.items, call->kinds.capacity, &call->kinds.capacity, 1);
    memcpy(call->kinds.items + call->kinds.count, bytes, count);
    call->kinds.count += (uint32_t)count;
}

/* Adds `count` params and returns the index of the first. The caller fills in their values and roles. */
static inline uint32_t add_params(weft_call *call, uint32_t count) {
    uint32_t first = call->params.count;
    while (first + count > call->params.capacity)
        call->params.items = weft_job_grow(&call->job, call->params.items, call->params.capacity,
                                           &call->params.capacity, sizeof(double));
    while (first + count > call->roles.capacity)
        call->roles.items =
            weft_job_grow(&call->job, call->roles.items, call->roles.capacity, &call->roles.capacity, 1);
    call->params.count = call->roles.count = first + count;
    return first;
}

static inline void set_param(weft_call *call, uint32_t index, double value, weft_role role) {
    call->params.items[index] = value;
    call->roles.items[index] = (uint8_t)role;
}

/* The size goes through int64_t, because converting a signed number to a double is one instruction. */
static inline void set_size(weft_call *call, uint32_t index, size_t size, bool is_dynamic) {
    set_param(call, index, (double)(int64_t)size, is_dynamic ? WEFT_ROLE_DYNAMIC_SIZE : WEFT_ROLE_SIZE);
}

/* Returns the value of an array's WEFT_ARRAY_PARAM_BOUND. */
static double bound_of(const weft_array *array) {
    int bits = (int)((array->flags & WEFT_ARRAY_PROMISES) / WEFT_ARRAY_WHOLES(1));
    if (weft_element_is_integer(array->element))
        return array->flags & WEFT_ARRAY_PLAIN ? WEFT_BOUND_OF_PLAIN : WEFT_BOUND_OF_TYPED;
    if (array->element != WEFT_FLOAT32 || !bits)
        return array->flags & WEFT_ARRAY_TYPED ? WEFT_BOUND_OF_TYPED : WEFT_BOUND_OF_PLAIN;
    return bits < FLT_MAX_EXP ? ldexp(1, bits) : INFINITY;
}

static void add_shape(weft_call *call, const weft_array *array, bool is_dynamic) {
    uint32_t first = add_params(call, WEFT_ARRAY_PARAM_COUNT);
    int dynamic_axes = is_dynamic ? array->rank : 0;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        set_size(call, first + (uint32_t)axis, array->size[axis], axis < dynamic_axes);
    set_size(call, first + WEFT_ARRAY_PARAM_STRIDE, array->row_stride, dynamic_axes > 1);
    set_size(call, first + WEFT_ARRAY_PARAM_STRIDE + 1, array->plane_stride, dynamic_axes > 2);
    set_param(call, first + WEFT_ARRAY_PARAM_BOUND, bound_of(array), WEFT_ROLE_ARGUMENT);
}

/* Adds the params that every kernel has. The result's strides are given as gaps, so that no param depends on
 * the number of components, which is known only after compiling. */
static void add_fixed_params(weft_call *call, const weft_call_inputs *inputs) {
    const weft_array *result = &inputs->grid;
    add_params(call, WEFT_FIXED_PARAM_COUNT);
    int dynamic_axes = call->settings.flags & WEFT_DYNAMIC_OUTPUT ? result->rank : 0;
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        set_size(call, WEFT_PARAM_GRID_SIZE + (uint32_t)axis, result->size[axis],
                 axis < dynamic_axes && !(axis == 0 && call->settings.collective.is_interleaved));
    double row_gap = (double)result->row_stride - (double)result->size[0] * result->components;
    double plane_gap = (double)result->plane_stride - (double)(result->size[1] * result->row_stride);
    set_param(call, WEFT_PARAM_RESULT_GAP, result->rank > 1 ? row_gap : 0, WEFT_ROLE_SIZE);
    set_param(call, WEFT_PARAM_RESULT_GAP + 1, result->rank > 2 ? plane_gap : 0, WEFT_ROLE_SIZE);
    weft_write_random_key(call->params.items, inputs->random_key);
    memset(&call->roles.items[WEFT_PARAM_RANDOM_KEY], WEFT_ROLE_RANDOM_KEY, 2);
    set_param(call, WEFT_PARAM_LOOP_LIMIT, inputs->loop_limit < INT32_MAX ? inputs->loop_limit : INT32_MAX,
              WEFT_ROLE_CONSTANT);
}

static void add_collective_params(weft_call *call) {
    uint32_t first = add_params(call, WEFT_COLLECTIVE_PARAM_COUNT);
    bool is_dynamic = call->settings.flags & WEFT_DYNAMIC_OUTPUT;
    for (uint32_t i = 0; i < WEFT_COLLECTIVE_PARAM_COUNT; i++)
        set_size(call, first + i, call->inputs.collective_params[i],
                 is_dynamic && (i < call->settings.collective.rank || i >= WEFT_AXIS_COUNT));
}

static bool is_column(const weft_array *array) {
    return array->rank > 1 && array->size[0] == 1;
}

static void add_array(weft_call *call, const weft_value *value, weft_role role) {
    static const double nothing[WEFT_MAX_COMPONENTS];
    weft_buffer *buffer = value->kind == WEFT_BUFFER ? value->as.buffer : NULL;
    call->arrays.items = weft_job_reserve(&call->job, call->arrays.items, call->arrays.count,
                                          &call->arrays.capacity, sizeof(weft_array));
    weft_array *array = &call->arrays.items[call->arrays.count++];
    *array = *(buffer ? &buffer->array : &value->as.array);
    if (!buffer)
        weft_fill_in_array(array);
    if (weft_is_empty(array))
        array->flags &= ~(unsigned)WEFT_ARRAY_OF_ROWS;
    uint8_t kind[WEFT_ARRAY_KIND_BYTES] = {WEFT_ARRAY,           (uint8_t)array->element,
                                           (uint8_t)array->rank, (uint8_t)array->components,
                                           is_column(array),     0,
                                           weft_form_of(array)};
    add_kinds(call, kind, sizeof kind);
    WEFT_PUSH(&call->job, call->form_places, call->kinds.count - 1);
    call->settings.has_wide_data |= weft_is_wide_array(array);
    WEFT_PUSH(&call->job, call->data, weft_is_empty(array) ? (const void *)nothing : array->data);
    WEFT_PUSH(&call->job, call->origins, (weft_origin){.buffer = buffer});
    WEFT_PUSH(&call->job, call->first_params, call->params.count);
    add_shape(call, array, role == WEFT_ROLE_ARGUMENT && call->settings.flags & WEFT_DYNAMIC_ARGUMENTS);
}

/* Flattens one value. describe_value must visit the parts of a value in the same order. */
static void add_value(weft_call *call, const weft_value *value, weft_role role) {
    if (value->kind == WEFT_ARRAY || value->kind == WEFT_BUFFER) {
        add_array(call, value, role);
        return;
    }
    add_kinds(call, &(uint8_t){(uint8_t)value->kind}, 1);
    if (weft_is_scalar(value)) {
        double number = value->kind == WEFT_NUMBER ? value->as.number : value->as.boolean;
        set_param(call, add_params(call, 1), number, role);
        call->settings.has_wide_data |= weft_needs_float64(number);
    }
    if (!weft_has_items(value))
        return;
    add_kinds(call, &value->as.items.count, sizeof value->as.items.count);
    for (size_t i = 0; i < value->as.items.count; i++) {
        if (value->kind == WEFT_RECORD)
            add_kinds(call, value->as.items.names[i], strlen(value->as.items.names[i]) + 1);
        add_value(call, &value->as.items.values[i], role);
    }
}

static weft_call_mark mark_of(const weft_call *call) {
    return (weft_call_mark){call->kinds.count, call->params.count, call->arrays.count};
}

static void move_to(weft_call *call, weft_call_mark mark) {
    call->kinds.count = mark.kinds_bytes;
    call->params.count = call->roles.count = mark.param_count;
    call->arrays.count = call->data.count = call->origins.count = call->first_params.count =
        call->form_places.count = mark.array_count;
}

static void flatten(weft_job *job, void *context) {
    (void)job;
    weft_call *call = context;
    const weft_call_inputs *inputs = &call->inputs;
    weft_call_mark kept = call->constants_start;
    call->constants_start = (weft_call_mark){0};
    move_to(call, (weft_call_mark){0});
    call->settings.has_wide_data = false;
    add_kinds(call, &call->settings, sizeof call->settings);
    add_fixed_params(call, inputs);
    add_value(call, &inputs->arguments, WEFT_ROLE_ARGUMENT);

    weft_call_mark start = mark_of(call);
    bool has_wide_arguments = call->settings.has_wide_data;
    call->settings.has_wide_data = false;
    if (call->constants_version == inputs->constants_version && start.kinds_bytes == kept.kinds_bytes &&
        start.param_count == kept.param_count && start.array_count == kept.array_count) {
        move_to(call, call->constants_end);
    } else {
        add_value(call, inputs->constants, WEFT_ROLE_CONSTANT);
        call->has_wide_constants = call->settings.has_wide_data;
    }
    call->settings.has_wide_data =
        (has_wide_arguments || call->has_wide_constants) && call->settings.precision != WEFT_PRECISION_DOUBLE;
    memcpy(call->kinds.items, &call->settings, sizeof call->settings);
    call->constants_start = start;
    call->constants_end = mark_of(call);
    call->constants_version = inputs->constants_version;
    if (call->settings.collective.kind)
        add_collective_params(call);
}

weft_status weft_flatten_call(weft_call *call, weft_error *error) {
    const weft_array *grid = &call->inputs.grid;
    WEFT_TRY(weft_check_arguments(&call->inputs.arguments, false, error));
    call->settings.grid_rank = (uint8_t)grid->rank;
    call->settings.result_element = (uint8_t)grid->element;
    call->settings.result_form = weft_form_of(grid);
    call->job.error = error;
    return weft_job_run(&call->job, flatten, call);
}

void weft_set_call_device(weft_call *call, const weft_device *device, bool has_fallback) {
    call->settings.device = device;
    call->settings.has_fallback = has_fallback;
    memcpy(call->kinds.items, &call->settings, sizeof call->settings);
}

void weft_assume_call_array_copied(weft_call *call, uint32_t index) {
    weft_array *array = &call->arrays.items[index];
    if (index >= call->constants_start.array_count)
        call->constants_start = (weft_call_mark){0};
    *array = weft_dense_layout(array);
    call->data.items[index] = NULL;
    call->kinds.items[call->form_places.items[index]] = (char)weft_form_of(array);
    double *strides = &call->params.items[call->first_params.items[index] + WEFT_ARRAY_PARAM_STRIDE];
    strides[0] = (double)array->row_stride;
    strides[1] = (double)array->plane_stride;
}

weft_status weft_copy_call_array(weft_call *call, uint32_t index, weft_error *error) {
    weft_buffer *copy = NULL;
    WEFT_TRY(weft_buffer_copy_of(&call->arrays.items[index], &copy, error));
    weft_assume_call_array_copied(call, index);
    call->origins.items[index] = (weft_origin){copy, .is_copy = true};
    call->data.items[index] = call->arrays.items[index].data = copy->array.data;
    return WEFT_OK;
}

/* The byte before an array's form among the kinds is 1 plus the index of the array that it is, or 0. */
void weft_unite_call_arrays(weft_call *call, uint32_t earlier, uint32_t index) {
    call->constants_start = (weft_call_mark){0};
    call->is_patchable = false;
    call->kinds.items[call->form_places.items[index] - 1] = (char)(earlier + 1);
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
        return (weft_input){.kind = WEFT_ARRAY, .index = weft_call_array_used_for(d->call, d->next_array++)};
    }
    if (!weft_has_items(value))
        return (weft_input){.kind = value->kind, .index = weft_is_scalar(value) ? d->next_param++ : 0};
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
                                  .result_form = call->settings.result_form,
                                  .has_wide_data = call->settings.has_wide_data,
                                  .collective = call->settings.collective,
                                  .collective_param = call->params.count - WEFT_COLLECTIVE_PARAM_COUNT,
                                  .emulates_float64 = call->settings.flags & WEFT_EMULATE_FLOAT64,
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
    bool reduces = interface->collective.kind == WEFT_REDUCING;
    request->grid_rank = reduces ? interface->collective.rank : call->settings.grid_rank;
    request->grid_param =
        reduces ? interface->collective_param + WEFT_COLLECTIVE_PARAM_GRID : WEFT_PARAM_GRID_SIZE;
    request->is_graphical = call->settings.result_form & WEFT_ARRAY_IMAGE;
    request->has_loop_limit = call->settings.has_loop_limit;
    request->flags = call->settings.flags;
}
