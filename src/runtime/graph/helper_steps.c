/* Records the steps of a gradient whose kernels are Weft's own: those for the seed and for zeros, and those
 * that reverse a scan, a compaction or a sort. */
#include <string.h>

#include "runtime/call/targets.h"
#include "runtime/graph/backward.h"
#include "runtime/memory/values.h"

#define LIST(...) \
    weft_list_of((weft_value[]){__VA_ARGS__}, sizeof((weft_value[]){__VA_ARGS__}) / sizeof(weft_value))

/* Returns the plan's kernel with this source, or without one the primitive. With a count, it is a scatter. */
static weft_kernel *helper_kernel(weft_backward *w, uint32_t step, const char *source,
                                  weft_primitive primitive, size_t scattered_count) {
    const weft_settings *settings = &w->forward->steps.items[step].kernel->settings;
    weft_device *device = (weft_device *)settings->device;
    const char *key = weft_job_format(w->job, "%p %d %d %zu %s", (void *)device, settings->precision,
                                      primitive, scattered_count, source ? source : "");
    weft_kernel **kernel = weft_kernel_for(w, key, strlen(key));
    if (*kernel)
        return *kernel;
    weft_require(w, source ? weft_kernel_create(device, source, kernel, w->job->error)
                           : weft_kernel_create_primitive(device, primitive, kernel, w->job->error));
    (*kernel)->settings.precision = settings->precision;
    if (scattered_count) {
        (*kernel)->settings.collective = (weft_collective){WEFT_SCATTERING, WEFT_FOLD_SUM, .rank = 1};
        memcpy((*kernel)->collective_grid, (size_t[]){scattered_count, 1, 1},
               sizeof(*kernel)->collective_grid);
    }
    return *kernel;
}

static weft_value add(weft_backward *w, weft_kernel *kernel, weft_value arguments, const weft_array *grid) {
    return weft_append_step(w->plan, (weft_step){kernel, arguments, .grid = *grid});
}

/* On a device that has no float64, a reduction may give one but no other kernel may. */
weft_value weft_add_helper_step(weft_backward *w, uint32_t step, const char *source, weft_value arguments,
                                const weft_array *grid) {
    weft_array own = *grid;
    if (!w->forward->steps.items[step].kernel->variant->device->backend->has_float64)
        own.element = WEFT_FLOAT32;
    return add(w, helper_kernel(w, step, source, WEFT_SCAN, 0), arguments, &own);
}

static weft_value reverse_scan(weft_backward *w, uint32_t step, weft_primitive primitive,
                               const weft_array *grid) {
    static const char mirror[] = "function (a) { return a[a.length - 1 - this.thread.x]; }";
    weft_value mirrored = weft_add_helper_step(w, step, mirror, LIST(w->steps[step].flow.value), grid);
    weft_value sums = add(w, helper_kernel(w, step, NULL, primitive, 0), LIST(mirrored), grid);
    return weft_add_helper_step(w, step, mirror, LIST(sums), grid);
}

static weft_value reverse_compaction(weft_backward *w, uint32_t step, const weft_array *grid) {
    weft_value keep = weft_primal_of(w, w->forward->steps.items[step].arguments.as.items.values[1]);
    weft_array counts = *grid;
    counts.element = WEFT_INT32;
    weft_value marks = add(
        w, helper_kernel(w, step, "function (keep) { return keep[this.thread.x] ? 1 : 0; }", WEFT_SCAN, 0),
        LIST(keep), &counts);
    weft_value places = add(w, helper_kernel(w, step, NULL, WEFT_EXCLUSIVE_SCAN, 0), LIST(marks), &counts);
    return weft_add_helper_step(
        w, step,
        "function (marks, places, g) { const x = this.thread.x; return marks[x] ? g[places[x]] : 0; }",
        LIST(marks, places, w->steps[step].flow.value), grid);
}

static weft_value reverse_sort(weft_backward *w, uint32_t step, const weft_array *grid) {
    weft_value values = weft_primal_of(w, w->forward->steps.items[step].arguments.as.items.values[0]);
    weft_array indices = *grid;
    indices.element = WEFT_INT32;
    weft_value order = add(w, helper_kernel(w, step, NULL, WEFT_ARGSORT, 0), LIST(values), &indices);
    w->plan->gradient->scatter_count++;
    return add(w,
               helper_kernel(w, step,
                             "function (order, g) { this.scatter(order[this.thread.x], g[this.thread.x]); }",
                             WEFT_SCAN, grid->size[0]),
               LIST(order, w->steps[step].flow.value), grid);
}

void weft_reverse_primitive(weft_backward *w, uint32_t step) {
    const weft_step *own = &w->forward->steps.items[step];
    weft_flow *flow = weft_flows_of(w, own->arguments.as.items.values[0]);
    if (!flow || !flow->layout.rank)
        return;
    weft_primitive primitive = weft_primitive_of(own->kernel->settings.collective);
    weft_array grid = {
        .element = own->grid.element, .rank = 1, .size = {flow->layout.size[0], 1, 1}, .components = 1};
    weft_value value = primitive == WEFT_SORT      ? reverse_sort(w, step, &grid)
                       : primitive == WEFT_COMPACT ? reverse_compaction(w, step, &grid)
                                                   : reverse_scan(w, step, primitive, &grid);
    flow->value =
        flow->value.kind == WEFT_UNDEFINED
            ? value
            : weft_add_helper_step(w, step, "function (a, b) { return a[this.thread.x] + b[this.thread.x]; }",
                                   LIST(flow->value, value), &grid);
}
