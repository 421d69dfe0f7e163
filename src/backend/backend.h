/* A backend is the table of functions through which the runtime reaches one kind of device. This file also
 * defines a device and a launch. */
#ifndef WEFT_BACKEND_BACKEND_H
#define WEFT_BACKEND_BACKEND_H

#include <stdatomic.h>

#include "backend/cancellation.h"
#include "backend/speeds.h"
#include "base/text.h"
#include "ir/array.h"
#include "ir/ir.h"
#include "os/host.h"

typedef struct weft_backend weft_backend;

/* The process has one of these for each device, because applications open a device for every call. */
struct weft_device {
    const weft_backend *backend;
    uint32_t index; /* its position among the backend's devices */
    char name[16];
    bool is_open;
    atomic_bool is_lost; /* The backend sets this, for good, once the device can run nothing more. */

    /* The backend's `open` sets the fields from here to `description`. */
    void *state;
    bool has_fma;
    bool fuses;            /* whether a plan may fuse its steps on this device */
    bool speculates;       /* whether guards are speculated and loops versioned for it */
    uint32_t most_repeats; /* the most repeats of a loop before a launch fails, or 0 for no limit */
    uint32_t trip_limit;   /* a GPU's replacement for WEFT_TRIP_LIMIT, or 0 */
    bool is_emulated;      /* whether it is a software renderer, and so slower than the CPU backend */
    bool has_watchdog;     /* whether its driver may reset it when a submission takes long */
    weft_speeds speeds;
    uint32_t thread_count; /* the number of threads, for the CPU */
    char description[448];
};

/* A copy of an array in the memory of a device. The backend's own type begins with this struct. */
typedef struct weft_resident {
    const weft_device *device;
    struct weft_resident *next; /* the next copy of the same buffer */
} weft_resident;

/* This report stands for a cell that has done WEFT_MOST_GPU_CELL_WORK. Only code that has a fallback makes
 * it. */
enum { WEFT_REPORT_LONG_CELL = INT32_MAX };

/* The data of one launch. It must fit the interface of the function that was compiled. */
typedef struct weft_launch {
    const double *params;
    const void *const *arrays; /* Even an empty one has an element to read. The kernel may write some. */
    void *const *results;
    /* This starts as 0. A cell that reaches a REPORT sets it to the report's index plus 1. The launch then
     * ends as soon as it can, with WEFT_OK and with unspecified results. If the kernel logs, this is the
     * start of a weft_log. */
    atomic_uint *report;
    weft_cancellation *cancellation; /* the cancellation token, or NULL */

    bool has_successor;        /* whether another launch on this device follows at once */
    bool keeps_results_cached; /* whether no result should bypass the caches */
    bool must_not_spoil;       /* whether it may not end with WEFT_SPOILT, since its task already has */

    /* These two are only for a scatter, whose first result is its bins. They tell how many threads have rows
     * of bins to themselves, and how many bytes each of those has. */
    uint32_t bin_workers;
    size_t worker_bytes;
    /* A scatter that `is_sparse` is given bins that have not been cleared, and writes this final result
     * itself. */
    const weft_array *sparse_result;

    /* The rest are only for a device with memory of its own. An array that has a resident copy is read from
     * that. A result whose pointer is NULL stays on the device, and is returned in `kept` if the launch
     * succeeds. On entry that has the copy which the result replaces, if any, and the backend may return the
     * same. */
    const weft_resident *const *residents;
    weft_resident **kept;
    const weft_resident *bins; /* the bins of a scatter, which the launch updates in place */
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

/* The functions of a device that has memory of its own. Any thread may call them, with completed arrays. */
typedef struct weft_memory {
    weft_status (*upload)(const weft_device *device, const weft_array *from, weft_resident **resident,
                          weft_error *error);
    /* Copies to the host a result that a launch kept on the device. */
    weft_status (*download)(const weft_resident *resident, const weft_array *to, weft_error *error);
    /* Frees a copy, without waiting for the device. */
    void (*release)(weft_resident *resident);
    /* Waits until all launches have ended, since one that keeps all its results may return before that. With
     * a token that allows it, it may return WEFT_PAUSED instead. The token may be NULL. */
    weft_status (*wait)(const weft_device *device, weft_cancellation *cancellation, weft_error *error);
    void (*release_caches)(const weft_device *device);
    /* Returns whether a copy has turned out to hold nothing. This member is NULL unless the device is
     * deferred. */
    bool (*is_void)(const weft_resident *resident);
} weft_memory;

typedef struct weft_code weft_code;

enum { WEFT_MAX_CHAIN = 16 };

struct weft_backend {
    const char *name;
    const char *format; /* the `emit` format that only this backend has, or NULL */
    bool wants_optimized_ir, runs_glsl;
    bool writes_in_place, logs; /* whether it takes the functions whose interfaces say so */
    /* Whether it may be given arrays that are WEFT_ARRAY_OF_ROWS. Where it cannot read those as they are,
     * `compile` succeeds and gives no code. */
    bool takes_rows;
    bool scatters_sparsely; /* whether a scatter of its may be `is_sparse` */
    bool has_float64;       /* whether it has float64 arithmetic and results */
    bool prefers_float32;   /* as in weft_interface, for its devices when they are asked for by name */
    /* Whether its launches are only recorded, for the host to play afterwards; see runtime/api/webgpu.h. Its
     * host makes its devices, so it has no `count` or `open`. */
    bool is_deferred;
    weft_accumulator accumulator; /* the type in which its devices accumulate a collective */
    const weft_memory *memory;    /* NULL if its devices work in the host's memory */

    /* Counts the devices without opening any. They are ordered best first, and the first `real_count` may be
     * hardware. It fails if there are none. It is called once, and is NULL if there is always exactly one
     * device. */
    weft_status (*count)(uint32_t *count, uint32_t *real_count, weft_error *error);

    /* Opens a device. It is called by one thread at a time, until it first succeeds. What it sets up lasts as
     * long as the process. */
    weft_status (*open)(weft_device *device, const weft_host *host, weft_error *error);

    /* Sets up an offline target: a typical device that need not be present, on which only `emit` is called.
     * It is NULL for a backend that can always open a device. */
    weft_status (*open_offline)(weft_device *device, weft_error *error);

    /* Returns why the function would run better on another device, or NULL. This member may be NULL. */
    const char *(*soft_refusal)(const weft_func *fn);

    /* Compiles a function, and describes any failure in the job's error. WEFT_ERROR_DEVICE means that another
     * device may take the function. The code may take over the job's arena, leaving the job empty. */
    weft_status (*compile)(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **code);

    /* Writes the code as text in the job's arena, or leaves `*text` NULL for a format that this backend does
     * not have. This member may be NULL. */
    weft_status (*emit)(const weft_device *device, weft_job *job, const weft_func *fn, const char *format,
                        const char **text);

    /* Adds lines that tell the kernel's author how the code runs. This member may be NULL. */
    void (*explain)(const weft_code *code, weft_text *text);

    /* Returns the most that one thread of a GPU does, as a multiple of one cell's work in float32. A thread
     * may have several cells, and cannot be split. This member is NULL if no device has a watchdog. */
    double (*thread_weight)(const weft_code *code);

    /* Runs the code over a grid. Any number of threads may launch the same code at once. */
    weft_status (*launch)(const weft_code *code, const weft_launch *launch, weft_error *error);
    void (*release)(weft_code *code);

    /* Runs the first few of `*count` launches in a way that has the effect of running them in order, and sets
     * `*count` to how many that was, which may be 0. There are at most WEFT_MAX_CHAIN, the code of each
     * `may_chain`, and arrays that overlap are the same. Both members may be NULL. */
    bool (*may_chain)(const weft_code *code);
    weft_status (*launch_chain)(const weft_code *const *codes, const weft_launch *launches, uint32_t *count,
                                weft_error *error);

    /* Runs a scan, or with `keep` a compaction, in the host's memory. If this member is NULL, the runtime
     * expands those into helper kernels. */
    weft_status (*scan)(const weft_device *device, const weft_array *values, const weft_array *keep,
                        const weft_array *result, weft_cancellation *cancellation, weft_error *error);

    /* Runs a sort or an argsort in the host's memory. This member may be NULL, as `scan` may. */
    weft_status (*sort)(const weft_device *device, const weft_array *values, bool gives_indices, void *result,
                        weft_cancellation *cancellation, weft_error *error);
};

extern const weft_backend weft_cpu_backend, weft_cuda_backend, weft_gl_backend, weft_interpreter_backend;
extern const weft_backend weft_webgpu_backend;

#endif
