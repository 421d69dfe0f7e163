/* Exports the functions that create kernels and change their settings. */
#include "exports.h"
#include "frame.h"

/* A kernel that has run holds about this much, besides its constants and the code that it shares. */
enum { KERNEL_BYTES = 8 << 10 };

/* Reads a call's arguments, and returns the kernel that the first one holds. */
static weft_kernel *enter_kernel(napi_env env, napi_callback_info call, size_t count, napi_value *arguments) {
    weft_addon_state *state = weft_addon_enter(env, call, count, arguments);
    const weft_addon_slot *slot = state ? weft_addon_slot_of(state, arguments[0], WEFT_ADDON_KERNEL) : NULL;
    return slot ? slot->kernel : NULL;
}

static void keep_kernel(weft_addon_state *state, weft_addon_slot *slot, weft_kernel *kernel,
                        weft_device *device) {
    weft_kernel_on_warning(kernel, weft_addon_keep_warning, state);
    weft_kernel_on_log(kernel, weft_addon_keep_line, state);
    weft_addon_fill(
        state, slot,
        (weft_addon_slot){
            .kind = WEFT_ADDON_KERNEL, .kernel = kernel, .device = device, .bytes = KERNEL_BYTES});
}

napi_value weft_addon_create_kernel(napi_env env, napi_callback_info call) {
    enum { HANDLE, DEVICE, SOURCE, COUNT };
    napi_value arguments[COUNT];
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    const weft_addon_slot *on =
        state ? weft_addon_slot_of(state, arguments[DEVICE], WEFT_ADDON_DEVICE) : NULL;
    weft_addon_slot *slot = on ? weft_addon_slot_of(state, arguments[HANDLE], WEFT_ADDON_EMPTY) : NULL;
    const char *source = slot ? weft_addon_text(&pool, arguments[SOURCE]) : NULL;
    weft_kernel *kernel;
    weft_error error;
    if (source && weft_addon_engine_ok(env, weft_kernel_create(on->device, source, &kernel, &error), &error))
        keep_kernel(state, slot, kernel, on->device);
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_create_primitive(napi_env env, napi_callback_info call) {
    enum { HANDLE, DEVICE, PRIMITIVE, COUNT };
    napi_value arguments[COUNT];
    weft_addon_state *state = weft_addon_enter(env, call, COUNT, arguments);
    const weft_addon_slot *on =
        state ? weft_addon_slot_of(state, arguments[DEVICE], WEFT_ADDON_DEVICE) : NULL;
    weft_addon_slot *slot = on ? weft_addon_slot_of(state, arguments[HANDLE], WEFT_ADDON_EMPTY) : NULL;
    uint32_t primitive;
    weft_kernel *kernel;
    weft_error error;
    if (slot && weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[PRIMITIVE], &primitive)) &&
        weft_addon_engine_ok(
            env, weft_kernel_create_primitive(on->device, (weft_primitive)primitive, &kernel, &error),
            &error))
        keep_kernel(state, slot, kernel, on->device);
    return NULL;
}

napi_value weft_addon_kernel_device(napi_env env, napi_callback_info call) {
    napi_value handle;
    const weft_kernel *kernel = enter_kernel(env, call, 1, &handle);
    return kernel ? weft_addon_string(env, weft_device_name(weft_kernel_device(kernel))) : NULL;
}

napi_value weft_addon_fallback_reason(napi_env env, napi_callback_info call) {
    napi_value handle;
    const weft_kernel *kernel = enter_kernel(env, call, 1, &handle);
    const char *reason = kernel ? weft_kernel_fallback_reason(kernel) : NULL;
    return reason ? weft_addon_string(env, reason) : NULL;
}

/* Reads a call whose arguments are a kernel and an index. */
static const weft_kernel *enter_with_index(napi_env env, napi_callback_info call, uint32_t *index) {
    enum { KERNEL, INDEX, COUNT };
    napi_value arguments[COUNT];
    const weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    return kernel && weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[INDEX], index)) ? kernel
                                                                                                  : NULL;
}

napi_value weft_addon_writes(napi_env env, napi_callback_info call) {
    uint32_t array;
    const weft_kernel *kernel = enter_with_index(env, call, &array);
    return kernel ? weft_addon_number(env, weft_kernel_writes(kernel, array)) : NULL;
}

napi_value weft_addon_field_name(napi_env env, napi_callback_info call) {
    uint32_t result;
    const weft_kernel *kernel = enter_with_index(env, call, &result);
    const char *name = kernel ? weft_kernel_field_name(kernel, result) : NULL;
    return name ? weft_addon_string(env, name) : NULL;
}

napi_value weft_addon_define(napi_env env, napi_callback_info call) {
    enum { KERNEL, NAME, SOURCE, FLAGS, INTEGER_PARAMETERS, COUNT };
    napi_value arguments[COUNT];
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    weft_definition function = {.source = kernel ? weft_addon_text(&pool, arguments[SOURCE]) : NULL};
    weft_error error;
    if (function.source && weft_addon_optional_text(&pool, arguments[NAME], &function.name) &&
        weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[FLAGS], &function.flags)) &&
        weft_addon_bits(env, arguments[INTEGER_PARAMETERS], &function.integer_parameters))
        weft_addon_engine_ok(env, weft_kernel_define(kernel, &function, &error), &error);
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_add_functions(napi_env env, napi_callback_info call) {
    enum { KERNEL, SOURCE, COUNT };
    napi_value arguments[COUNT];
    weft_addon_pool pool;
    weft_addon_pool_open(&pool, env);
    weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    const char *source = kernel ? weft_addon_text(&pool, arguments[SOURCE]) : NULL;
    weft_error error;
    if (source)
        weft_addon_engine_ok(env, weft_kernel_add_functions(kernel, source, &error), &error);
    weft_addon_pool_release(&pool);
    return NULL;
}

napi_value weft_addon_clear_functions(napi_env env, napi_callback_info call) {
    napi_value handle;
    weft_kernel *kernel = enter_kernel(env, call, 1, &handle);
    if (kernel)
        weft_kernel_clear_functions(kernel);
    return NULL;
}

/* Replaces a kernel's constants. Arrays are copied into buffers, since JavaScript may detach them between
 * runs. */
static napi_value set_constants(weft_addon_frame *frame) {
    weft_addon_slot *slot = weft_addon_frame_slot(frame, WEFT_ADDON_KERNEL);
    if (!slot)
        return NULL;
    weft_value record;
    frame->copy_to = slot->device;
    if (!weft_addon_frame_value(frame, WEFT_RECORD, &record))
        return NULL;
    weft_kernel_clear_constants(slot->kernel);
    weft_error error;
    weft_status status = WEFT_OK;
    for (size_t i = 0; status == WEFT_OK && i < record.as.items.count; i++)
        status = weft_kernel_set_constant(slot->kernel, record.as.items.names[i], record.as.items.values[i],
                                          &error);
    slot->writer = frame->writer;
    slot->counted_by = NULL;
    weft_addon_set_bytes(frame->state, slot, KERNEL_BYTES + frame->buffer_bytes);
    weft_addon_engine_ok(frame->env, status, &error);
    return NULL;
}

napi_value weft_addon_set_constants(napi_env env, napi_callback_info call) {
    return weft_addon_with_frame(env, call, set_constants);
}

napi_value weft_addon_set_options(napi_env env, napi_callback_info call) {
    enum { KERNEL, PRECISION, FLAGS, LOOP_LIMIT, COUNT };
    napi_value arguments[COUNT];
    weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    uint32_t precision, flags, loop_limit;
    if (!kernel || !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[PRECISION], &precision)) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[FLAGS], &flags)) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[LOOP_LIMIT], &loop_limit)))
        return NULL;
    weft_kernel_set_precision(kernel, (weft_precision)precision);
    weft_kernel_set_flags(kernel, flags);
    weft_kernel_set_loop_limit(kernel, loop_limit);
    return NULL;
}

/* The numbers that describe a reduction or a scatter, in the order in which JavaScript passes them. */
enum { OPERATOR, AXIS, RANK, WIDTH, HEIGHT, DEPTH, COLLECTIVE_NUMBERS };

typedef struct collective {
    weft_fold op;
    weft_axis axis;
    weft_grid grid;
} collective;

static bool read_collective(napi_env env, const napi_value *arguments, collective *read) {
    uint32_t numbers[COLLECTIVE_NUMBERS];
    for (int i = 0; i < COLLECTIVE_NUMBERS; i++)
        if (!weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[i], &numbers[i])))
            return false;
    *read = (collective){(weft_fold)numbers[OPERATOR],
                         (weft_axis)numbers[AXIS],
                         {(int)numbers[RANK], {numbers[WIDTH], numbers[HEIGHT], numbers[DEPTH]}}};
    return true;
}

napi_value weft_addon_set_collective(napi_env env, napi_callback_info call) {
    enum { KERNEL, IS_SCATTER, COLLECTIVE, COUNT = COLLECTIVE + COLLECTIVE_NUMBERS };
    napi_value arguments[COUNT];
    weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    bool is_scatter;
    collective c;
    if (!kernel || !weft_addon_napi_ok(env, napi_get_value_bool(env, arguments[IS_SCATTER], &is_scatter)) ||
        !read_collective(env, &arguments[COLLECTIVE], &c))
        return NULL;
    weft_error error;
    weft_status status = is_scatter ? weft_kernel_set_scatter(kernel, c.op, c.grid, &error)
                                    : weft_kernel_set_reduce(kernel, c.op, c.axis, c.grid, &error);
    weft_addon_engine_ok(env, status, &error);
    return NULL;
}

napi_value weft_addon_reduction_layout(napi_env env, napi_callback_info call) {
    enum { PRECISION, COLLECTIVE, COUNT = COLLECTIVE + COLLECTIVE_NUMBERS };
    napi_value arguments[COUNT];
    uint32_t precision;
    collective c;
    if (!weft_addon_enter(env, call, COUNT, arguments) ||
        !weft_addon_napi_ok(env, napi_get_value_uint32(env, arguments[PRECISION], &precision)) ||
        !read_collective(env, &arguments[COLLECTIVE], &c))
        return NULL;
    weft_array layout = weft_reduction_layout(c.op, c.axis, c.grid, (weft_precision)precision);
    napi_value list = NULL;
    bool ok = weft_addon_napi_ok(env, napi_create_array(env, &list)) &&
              weft_addon_set_item(env, list, 0, layout.element);
    for (int axis = 0; ok && axis < layout.rank; axis++)
        ok = weft_addon_set_item(env, list, (uint32_t)axis + 1, (double)layout.size[axis]);
    return ok ? list : NULL;
}

napi_value weft_addon_set_seed(napi_env env, napi_callback_info call) {
    enum { KERNEL, SEED, COUNT };
    napi_value arguments[COUNT];
    weft_kernel *kernel = enter_kernel(env, call, COUNT, arguments);
    uint64_t seed;
    if (kernel && weft_addon_bits(env, arguments[SEED], &seed))
        weft_kernel_set_seed(kernel, seed);
    return NULL;
}
