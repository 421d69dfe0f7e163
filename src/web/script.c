/* The CPU backend of the WebAssembly build, which has no LLVM. src/backend/js/ writes the kernel as
 * JavaScript, and the host's JavaScript engine compiles and runs it. */
#include <stdio.h>

#include "backend/backend.h"
#include "backend/js/function.h"
#include "passes/analysis/cost.h"
#include "web/web.h"

/* A range of memory over which JavaScript makes a typed array. */
typedef struct view {
    weft_element element;
    const void *data;
    size_t length;
} view;

typedef struct script_code {
    uint32_t first_span_cells;
    weft_interface interface; /* a copy whose `params` is NULL */
    weft_array_info arrays[];
} script_code;

/* JavaScript keeps each compiled function under the address of its code. The first two imports return false
 * if the JavaScript engine throws, and write its message to `reason`. The views are the params, the report,
 * the arrays and the results, in that order. */
WEFT_IMPORT(script, compile)
bool weft_js_compile(const script_code *code, const char *text, char *reason, size_t capacity);
WEFT_IMPORT(script, run)
bool weft_js_run(const script_code *code, const view *views, uint32_t array_count, uint32_t result_count,
                 uint32_t first, uint32_t end, char *reason, size_t capacity);
WEFT_IMPORT(script, forget) void weft_js_forget(const script_code *code);

enum { REASON_BYTES = 400, FIRST_SPAN_COST = 1 << 18 };

static weft_status refuse(const char *reason, weft_error *error) {
    return weft_fail(error, WEFT_ERROR_DEVICE,
                     "The CPU runs a kernel as JavaScript, and the JavaScript engine refuses this one: %s",
                     reason);
}

typedef struct writing {
    const weft_func *fn;
    const char *text;
    double cell_cost;
} writing;

static void write_text(weft_job *job, void *context) {
    writing *w = context;
    w->text = weft_script_span_function(job, w->fn);
    w->cell_cost = weft_cell_cost(w->fn, weft_find_ranges(job, w->fn));
}

static weft_status compile(const weft_device *device, weft_job *job, const weft_func *fn, weft_code **out) {
    (void)device;
    writing w = {.fn = fn};
    WEFT_TRY(weft_job_run(job, write_text, &w));
    size_t bytes = fn->interface->array_count * sizeof(weft_array_info);
    script_code *code = weft_allocate(sizeof *code + bytes);
    if (!code)
        return weft_fail_memory(job->error);
    code->first_span_cells = 1 + (uint32_t)(FIRST_SPAN_COST / (w.cell_cost + 1));
    code->interface = *fn->interface;
    code->interface.params = NULL;
    code->interface.arrays = bytes ? memcpy(code->arrays, fn->interface->arrays, bytes) : NULL;
    char reason[REASON_BYTES];
    if (!weft_js_compile(code, w.text, reason, sizeof reason)) {
        weft_free(code);
        return refuse(reason, job->error);
    }
    *out = (weft_code *)code;
    return WEFT_OK;
}

static view view_of(weft_array array) {
    return (view){array.element, array.data,
                  weft_array_extent_bytes(&array) / weft_element_bytes(array.element)};
}

static void describe_views(const script_code *code, const weft_launch *launch, view *next) {
    const weft_interface *interface = &code->interface;
    *next++ = (view){WEFT_FLOAT64, launch->params, interface->param_count};
    *next++ = (view){WEFT_UINT32, launch->report, 1};
    for (uint32_t i = 0; i < interface->array_count; i++, next++) {
        *next = view_of(weft_array_of_launch(interface, launch, i));
        next->length = next->length ? next->length : interface->arrays[i].components;
    }
    for (uint32_t i = 0; i < interface->result_count; i++)
        next[i] = interface->collective.kind == WEFT_SCATTERING
                      ? (view){WEFT_FLOAT64, launch->results[i], launch->worker_bytes / sizeof(double)}
                      : view_of(weft_result_of_launch(interface, launch, i));
}

/* A span is a range of cells that one call into JavaScript runs. */
typedef struct span {
    uint32_t first, count;
} span;

/* Runs the grid from `next` on. A launch with a cancellation token runs in several spans, which grow until
 * one takes a few milliseconds, and it can stop or pause between them. */
static weft_status run_spans(const script_code *code, const weft_launch *launch, const view *views, span next,
                             weft_error *error) {
    enum { SPAN_NANOSECONDS = 2000000 };
    const double *size = &launch->params[WEFT_PARAM_GRID_SIZE];
    uint32_t cell_count = (uint32_t)(size[0] * size[1] * size[2]);
    char reason[REASON_BYTES];
    while (!weft_is_stopped(launch)) {
        uint32_t end = next.count < cell_count - next.first ? next.first + next.count : cell_count;
        int64_t start = launch->cancellation ? weft_nanoseconds() : 0;
        if (!weft_js_run(code, views, code->interface.array_count, code->interface.result_count, next.first,
                         end, reason, sizeof reason))
            return refuse(reason, error);
        if (end == cell_count || weft_has_reported(launch))
            break;
        int64_t taken = weft_nanoseconds() - start;
        next = (span){end, taken < SPAN_NANOSECONDS ? 2 * next.count : next.count / 2 + 1};
        weft_tell_progress(launch->cancellation, (double)end / cell_count);
        if (weft_is_due_to_pause(launch->cancellation))
            return weft_pause(launch->cancellation, &next, sizeof next, error);
    }
    return WEFT_OK;
}

static weft_status launch_code(const weft_code *opaque, const weft_launch *launch, weft_error *error) {
    const script_code *code = (const script_code *)opaque;
    span next = {0, launch->cancellation ? code->first_span_cells : UINT32_MAX};
    if (launch->cancellation && launch->cancellation->paused) {
        next = *(const span *)launch->cancellation->paused;
        weft_free(launch->cancellation->paused);
        launch->cancellation->paused = NULL;
    }
    view *views =
        weft_allocate((2 + code->interface.array_count + code->interface.result_count) * sizeof *views);
    if (!views)
        return weft_fail_memory(error);
    describe_views(code, launch, views);
    weft_status status = run_spans(code, launch, views, next, error);
    weft_free(views);
    return status;
}

static void release(weft_code *code) {
    weft_js_forget((script_code *)code);
    weft_free(code);
}

static weft_status open_device(weft_device *device, const weft_host *host, weft_error *error) {
    (void)error;
    device->thread_count = host->thread_count;
    (void)snprintf(device->description, sizeof device->description, "Generated JavaScript, on one thread");
    return WEFT_OK;
}

const weft_backend weft_cpu_backend = {.name = "cpu",
                                       .wants_optimized_ir = true,
                                       .has_float64 = true,
                                       .accumulator = WEFT_FLOAT64_ACCUMULATOR,
                                       .open = open_device,
                                       .compile = compile,
                                       .launch = launch_code,
                                       .release = release};
