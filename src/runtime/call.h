/* A call, taken apart: the kinds of its inputs, which select a family of variants; its scalars, which select
 * one of the family; and its arrays. */
#ifndef WEFT_RUNTIME_CALL_H
#define WEFT_RUNTIME_CALL_H

#include "lower/lower.h"
#include "runtime/device.h"

/* How a param is expected to change from call to call. */
typedef enum weft_role {
    WEFT_ROLE_ARGUMENT,
    WEFT_ROLE_CONSTANT,
    WEFT_ROLE_SIZE,
    WEFT_ROLE_DYNAMIC_SIZE,
    WEFT_ROLE_RANDOM_KEY
} weft_role;

/* All but the inputs that a kernel's code depends on. It has no padding, since it is compared as bytes. */
typedef struct weft_settings {
    const weft_device *device;
    uint32_t flags;
    uint8_t precision, has_loop_limit, grid_rank, result_element;
} weft_settings;

typedef struct weft_call_inputs {
    weft_settings settings; /* but for the two that the result gives */
    weft_value arguments, constants;
    const weft_array *result; /* completed */
    uint32_t loop_limit;
    uint64_t random_key;
} weft_call_inputs;

/* Its memory is reused from one call to the next. */
typedef struct weft_call {
    weft_job job;
    const weft_call_inputs *inputs;
    weft_settings settings;
    WEFT_VECTOR(char) kinds;
    WEFT_VECTOR(double) params;
    WEFT_VECTOR(uint8_t) roles;         /* by param */
    WEFT_VECTOR(weft_array) arrays;     /* completed */
    WEFT_VECTOR(const void *) data;     /* by array */
    WEFT_VECTOR(uint32_t) first_params; /* by array */
} weft_call;

weft_status weft_check_value(const weft_value *value, const char *subject, weft_error *error);
weft_status weft_take_call_apart(weft_call *call, const weft_call_inputs *inputs, weft_error *error);

/* Puts another array of the same kind and size in the place of one. */
void weft_replace_array(weft_call *call, uint32_t index, const weft_array *array);

/* Describes the call's inputs to the compiler, with every param's range cut down to its value. */
void weft_describe_call(weft_job *job, const weft_call *call, weft_request *request);

#endif
