/* A call, taken apart: the kinds of its inputs, which select a family of variants; its scalars, which select
 * one of the family; and its arrays. */
#ifndef WEFT_RUNTIME_CALL_CALL_H
#define WEFT_RUNTIME_CALL_CALL_H

#include "backend/backend.h"
#include "lower/lower.h"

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
    uint16_t flags;
    uint8_t result_form;   /* see weft_form_of */
    uint8_t has_wide_data; /* as in weft_interface, but never set in double precision */
    uint8_t precision, has_loop_limit, grid_rank, result_element;
    weft_collective collective;
} weft_settings;

typedef struct weft_call_inputs {
    weft_value arguments; /* a list */
    const weft_value *constants;
    uint64_t constants_version; /* the same as last time only if they are */
    weft_array grid;            /* the first result of the first launch, completed */
    size_t collective_params[WEFT_COLLECTIVE_PARAM_COUNT];
    uint32_t loop_limit;
    uint64_t random_key;
} weft_call_inputs;

typedef struct weft_origin {
    weft_buffer *buffer; /* NULL for the caller's memory */
    bool is_copy;        /* made for this call, which has the reference to it */
} weft_origin;

/* How far a call has been taken apart. */
typedef struct weft_call_mark {
    uint32_t kinds_bytes, param_count, array_count;
} weft_call_mark;

/* Its memory is reused from one call to the next. */
typedef struct weft_call {
    weft_job job;
    weft_call_inputs inputs;
    weft_array result; /* the user's first, which is the inputs' grid unless the call has a sequel */
    weft_settings settings;
    WEFT_VECTOR(char) kinds;
    WEFT_VECTOR(double) params;
    WEFT_VECTOR(uint8_t) roles;         /* by param */
    WEFT_VECTOR(weft_array) arrays;     /* completed */
    WEFT_VECTOR(const void *) data;     /* by array */
    WEFT_VECTOR(weft_origin) origins;   /* by array */
    WEFT_VECTOR(uint32_t) first_params; /* by array */
    void *results[WEFT_MAX_RESULTS];
    weft_buffer *result_buffers[WEFT_MAX_RESULTS];

    /* Where the last call's constants lie in the vectors. The next, if it gets as far with its arguments and
     * has the same version of them, leaves them there. The start is all zeros if they are not to be kept. */
    weft_call_mark constants_start, constants_end;
    uint64_t constants_version;
    bool has_wide_constants;

    /* The kernel's variant serves the call as it lies here, with no array copied. See
     * runtime/kernel/patch_call.h. */
    bool is_patchable;
} weft_call;

/* In `kinds`, the arguments follow the settings and their list's kind and count. Each begins with its kind,
 * which for a buffer is WEFT_ARRAY. A number or a boolean has nothing more. */
enum { WEFT_FIRST_ARGUMENT_KIND = sizeof(weft_settings) + 1 + sizeof(size_t), WEFT_ARRAY_KIND_BYTES = 6 };

static inline void weft_write_random_key(double *params, uint64_t key) {
    params[WEFT_PARAM_RANDOM_KEY] = (int32_t)key;
    params[WEFT_PARAM_RANDOM_KEY + 1] = (int32_t)(key >> 32);
}

/* Fills in the rest of a call from its inputs and those settings that the grid does not give. */
weft_status weft_flatten_call(weft_call *call, weft_error *error);

/* Puts a copy with no gaps in the place of an array that is the caller's memory. */
weft_status weft_copy_call_array(weft_call *call, uint32_t index, weft_error *error);

/* Describes the call's inputs to the compiler, with every param's range cut down to its value. */
void weft_describe_call(weft_job *job, const weft_call *call, weft_request *request);

#endif
