/* Flattens the nested values of a call into three lists. The kinds of its inputs select a family of variants,
 * its scalar params select one variant of that family, and its arrays are passed to the launch. */
#ifndef WEFT_RUNTIME_CALL_CALL_H
#define WEFT_RUNTIME_CALL_CALL_H

#include "backend/backend.h"
#include "ir/derivative.h"
#include "lower/lower.h"

/* The role of a param tells how it is expected to change from call to call. */
typedef enum weft_role {
    WEFT_ROLE_ARGUMENT,
    WEFT_ROLE_CONSTANT,
    WEFT_ROLE_SIZE,
    WEFT_ROLE_DYNAMIC_SIZE,
    WEFT_ROLE_RANDOM_KEY
} weft_role;

/* Everything other than the inputs on which a kernel's code depends. It has no padding, because it is
 * compared as bytes. */
typedef struct weft_settings {
    const weft_device *device; /* A kernel's may be the automatic one, but a call's never is. */
    uint8_t flags;
    uint8_t has_fallback;  /* as in weft_interface */
    uint8_t result_form;   /* the result's form, as weft_form_of gives it */
    uint8_t has_wide_data; /* as in weft_interface, but never set in double precision */
    uint8_t precision, has_loop_limit, grid_rank, result_element;
    weft_collective collective;
    weft_derivative derivative;
} weft_settings;

typedef struct weft_call_inputs {
    weft_value arguments; /* a list */
    const weft_value *constants;
    uint64_t constants_version; /* It differs from the last call's whenever the constants do. */
    weft_array grid;            /* the first result of the call's own launch, completed */
    size_t collective_params[WEFT_COLLECTIVE_PARAM_COUNT];
    uint32_t loop_limit;
    uint64_t random_key;
} weft_call_inputs;

/* Where one of a call's arrays comes from. */
typedef struct weft_origin {
    weft_buffer *buffer; /* its buffer, or NULL for the caller's memory */
    bool is_copy;        /* whether the buffer is a temporary copy, which the call owns */
} weft_origin;

/* A position in the lists of a flattened call. */
typedef struct weft_call_mark {
    uint32_t kinds_bytes, param_count, array_count;
} weft_call_mark;

/* A flattened call. The memory of its lists is reused from one call to the next. */
typedef struct weft_call {
    weft_job job;
    weft_call_inputs inputs;
    weft_array result; /* the user's first result; it differs from the grid if there is a combine stage */
    weft_settings settings;
    WEFT_VECTOR(char) kinds;
    WEFT_VECTOR(double) params;
    WEFT_VECTOR(uint8_t) roles;         /* the weft_role of each param */
    WEFT_VECTOR(weft_array) arrays;     /* each array, completed */
    WEFT_VECTOR(const void *) data;     /* the address of each array */
    WEFT_VECTOR(weft_origin) origins;   /* the origin of each array */
    WEFT_VECTOR(uint32_t) first_params; /* the index of each array's first param */
    WEFT_VECTOR(uint32_t) form_places;  /* where each array's form is among the kinds */
    void *results[WEFT_MAX_RESULTS];
    weft_buffer *result_buffers[WEFT_MAX_RESULTS];

    /* These tell where the last call's constants lie in the lists. The next call leaves them there if its
     * arguments end at the same position and its constants have the same version. The start is all zeros if
     * they must not be reused. */
    weft_call_mark constants_start, constants_end;
    uint64_t constants_version;
    bool has_wide_constants;

    /* Whether the kernel's variant serves this call with no array copied. See kernel/patch_call.h. */
    bool is_patchable;
    bool has_joined_rows; /* whether an array that was WEFT_ARRAY_OF_ROWS is now one block */
} weft_call;

/* In `kinds`, the arguments come after the settings and after the kind and count of their list. Each begins
 * with its kind, which for a buffer is WEFT_ARRAY. A number or a boolean has only that one byte. */
enum { WEFT_FIRST_ARGUMENT_KIND = sizeof(weft_settings) + 1 + sizeof(size_t), WEFT_ARRAY_KIND_BYTES = 7 };

static inline void weft_write_random_key(double *params, uint64_t key) {
    params[WEFT_PARAM_RANDOM_KEY] = (int32_t)key;
    params[WEFT_PARAM_RANDOM_KEY + 1] = (int32_t)(key >> 32);
}

/* Builds the call's lists from its inputs. The caller fills in the settings, other than those that follow
 * from the grid and the data. */
weft_status weft_flatten_call(weft_call *call, weft_error *error);

/* Makes a flattened call one for another device. */
void weft_set_call_device(weft_call *call, const weft_device *device, bool has_fallback);

/* Replaces an array in the caller's memory with a copy that has no gaps. */
weft_status weft_copy_call_array(weft_call *call, uint32_t index, weft_error *error);

/* Gives an array the layout that such a copy would have, and no data. The call can then only be compiled. */
void weft_assume_call_array_copied(weft_call *call, uint32_t index);

/* Makes the code treat an array as the same one as an earlier, whose index is below UINT8_MAX. */
void weft_unite_call_arrays(weft_call *call, uint32_t earlier, uint32_t index);

/* Returns the index of the array that the code uses for this one. */
static inline uint32_t weft_call_array_used_for(const weft_call *call, uint32_t index) {
    uint8_t same_as = (uint8_t)call->kinds.items[call->form_places.items[index] - 1];
    return same_as ? same_as - 1U : index;
}

/* Describes the call's inputs to the compiler. The range of each param holds only its present value. */
void weft_describe_call(weft_job *job, const weft_call *call, weft_request *request);

#endif
