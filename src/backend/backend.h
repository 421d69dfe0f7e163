/* A backend: the table of functions through which the runtime reaches one kind of device. */
#ifndef WEFT_BACKEND_BACKEND_H
#define WEFT_BACKEND_BACKEND_H

#include <stdatomic.h>

#include "backend/cancellation.h"
#include "base/text.h"
#include "ir/array.h"
#include "ir/ir.h"
#include "os/host.h"

typedef struct weft_backend weft_backend;

/* There is one of each in the process, since programs open a device for every call. */
struct weft_device {
    const weft_backend *backend;
    uint32_t index; /* among the backend's */
    char name[16];
    bool is_open;
    atomic_bool is_lost; /* set by the backend, for good: it can run nothing more */

    /* Set by the backend's `open`. */
    void *state;
    bool has_fma;
    bool fuses;            /* a plan may fuse its steps */
    uint32_t most_repeats; /* a launch fails if a loop repeats more often, so ranges may assume it; 0 for no
                              limit */
    uint32_t trip_limit;   /* of a GPU, which has it in the place of WEFT_TRIP_LIMIT; else 0 */
    bool is_emulated;      /* a GPU that is really software, which is slower than our own code for the CPU */
    uint32_t launch_nanoseconds; /* of the least job, if smaller ones are better off on the CPU; else 0 */
    uint32_t thread_count;       /* of the CPU */
    char description[192];

    const weft_device *small_job_device; /* of the automatic device, for such jobs; else NULL */
};

/* An array in the memory of a device. The backend's own type begins with this. */
typedef struct weft_resident {
    const weft_device *device;
    struct weft_resident *next; /* for its owner */
} weft_resident;

/* The data of one run. It fits the interface of the function that was compiled. */
typedef struct weft_launch {
    const double *params;
    const void *const *arrays; /* an empty one still has one element that may be read */
    void *const *results;
    /* It starts as 0. A cell that reaches a REPORT sets it to the report's index plus 1, and the launch then
     * ends as soon as it can, with WEFT_OK and with any results. */
    atomic_uint *report;
    weft_cancellation *cancellation; /* may be NULL */

    /* Only for a scatter, whose first result is its bins: for how many threads they have room, and how much
     * each has. */
    uint32_t bin_workers;
    size_t worker_bytes;

    /* Only for a device with memory of its own. An array that has a resident is read from that. A result
     * whose pointer is NULL stays on the device, and is handed out in `kept` if the launch succeeds. */
    const weft_resident *const *residents;
    weft_resident **kept;
    const weft_resident *bins; /* of a scatter, which it changes in place */
    bool has_successor;        /* another launch on this device is about to follow */
} weft_launch;

/* Returns the layout of an input array, with its sizes and strides filled in from a launch's params. */
static inline weft_array weft_layout_of_array(const weft_interface *interface, const double *params,
                                              uint32_t index) {
    const weft_array_info *info = &interface->arrays[index];
    const double *own = &params[info->first_param];
    return (weft_array){.element = info->element,
                        .rank = info->rank,
                        .size = {(size_t)own[0], (size_t)own[1], (size_t)own[2]},
                        .row_stride = (size_t)own[WEFT_ARRAY_PARAM_STRIDE],
                        .plane_stride = (size_t)own[WEFT_ARRAY_PARAM_STRIDE + 1],
                        .components = info->components,
                        .flags = info->form};
}

/* Returns an input array of the launch, with its data, sizes and strides. */
static inline weft_array weft_array_of_launch(const weft_interface *interface, const weft_launch *launch,
                                              uint32_t index) {
    weft_array array = weft_layout_of_array(interface, launch->params, index);
    array.data = (void *)launch->arrays[index];
    return array;
}

/* Returns a result of the launch, as an array of rank 3 with its data, sizes and strides. */
static inline weft_array weft_result_of_launch(const weft_interface *interface, const weft_launch *launch,
                                               uint32_t index) {
    const double *size = &launch->params[WEFT_PARAM_GRID_SIZE],
                 *gaps = &launch->params[WEFT_PARAM_RESULT_GAP];
    weft_array result = {.data = launch->results[index],
                         .element = interface->result_element,
                         .rank = WEFT_AXIS_COUNT,
                         .size = {(size_t)size[0], (size_t)size[1], (size_t)size[2]},
                         .components = interface->result_components[index]};
    result.row_stride = result.size[0] * (size_t)result.components + (index == 0 ? (size_t)gaps[0] : 0);
    result.plane_stride = (size_t)((double)(result.size[1] * result.row_stride) + (index == 0 ? gaps[1] : 0));
    return result;
}

static inline bool weft_is_stopped(const weft_launch *launch) {
    return launch->cancellation &&
           atomic_load_explicit(&launch->cancellation->is_stopped, memory_order_relaxed);
}

static inline bool weft_has_reported(const weft_launch *launch) {
    return atomic_load_explicit(launch->report, memory_order_relaxed);
}

/* For a device with memory of its own. Any thread may call these, with completed arrays. */
typedef struct weft_memory {
    weft_status (*upload)(const weft_device *device, const weft_array *from, weft_resident **resident,
                          weft_error *error);
    /* Of a result that was kept. */
    weft_status (*download)(const weft_resident *resident, const weft_array *to, weft_error *error);
    /* Does not wait for the device. */
    void (*release)(weft_resident *resident);
    /* Waits until all launches have ended, as one whose results are all kept may return before. */
    weft_status (*wait)(const weft_device *device, weft_error *error);
    void (*release_caches)(const weft_device *device);
} weft_memory;

typedef struct weft_code weft_code;

struct weft_backend {
    const char *name;
    const char *format; /* the one that only it emits; may be NULL */
    bool wants_optimized_ir, runs_glsl;
    bool has_float64;             /* whether it has float64 arithmetic and results */
    weft_accumulator accumulator; /* the type in which its devices accumulate a collective */
    const weft_memory *memory;    /* NULL if it works in the host's */

    /* How many devices there are, the best first, without opening any; of these, `real_count` may be
     * hardware. Fails if there are none. It is called once, and is NULL if there is always just one. */
    weft_status (*count)(uint32_t *count, uint32_t *real_count, weft_error *error);

    /* Called until it first succeeds, one thread at a time. What it sets up lasts as long as the process. */
    weft_status (*open)(weft_device *device, const weft_host *host, weft_error *error);

    /* Sets up a typical device that is not there, on which only `emit` is called. It is NULL for a backend
     * that can always open. */
    weft_status (*open_offline)(weft_device *device, weft_error *error);

    /* Why the function would be better off on another device, or NULL. May be NULL. */
    const char *(*soft_refusal)(const weft_func *fn);

    /* Failures are described in the job's error; WEFT_ERROR_DEVICE means that another device may do. The code
     * may take over the job's arena, leaving the job empty. */
    weft_status (*compile)(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code);

    /* The code as text in the job's arena; NULL for a format that this backend does not have. May be NULL. */
    weft_status (*emit)(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text);

    /* Adds lines that tell the kernel's author how the code runs. May be NULL. */
    void (*explain)(const weft_code *code, weft_text *text);

    /* Any number of threads may launch one code at once. */
    weft_status (*launch)(const weft_code *code, const weft_launch *launch, weft_error *error);
    void (*release)(weft_code *code);

    /* A scan, or with `keep` a compaction, in the host's memory. If it is NULL, they are run as kernels. */
    weft_status (*scan)(const weft_device *device, const weft_array *values, const weft_array *keep,
                        const weft_array *result, weft_cancellation *cancellation, weft_error *error);
};

extern const weft_backend weft_cpu_backend, weft_cuda_backend, weft_gl_backend, weft_interpreter_backend;

#endif
