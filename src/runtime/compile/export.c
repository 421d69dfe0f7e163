/* Exports a kernel as standalone JavaScript. The exported kernel cannot compile again, so it is compiled for
 * any value of a scalar argument, and for any sizes and element type of an array. The grid, and every
 * constant that is not an array, are compiled in.
 *
 * In float32 the code also depends on whether an input that reaches an exact use is whole, as `n` and the
 * elements of `a` may be in `a[i] % n`. Such an input is a selector, and there is a version for each
 * combination of whole and fractional selectors. If those are too many, there is one version for the sample's
 * combination, and one that takes every selector to be whole. The latter is right for fractions too, but
 * keeps in float64 some that the original rounds to float32. Unless the precision is set, one more version
 * serves the calls whose data needs float64. */
#include "runtime/compile/export.h"

#include <string.h>

#include "backend/js/function.h"
#include "backend/js/module.h"
#include "base/map.h"
#include "base/memory.h"
#include "ir/array.h"
#include "passes/passes.h"

enum { MAX_SELECTORS = 4, MAX_BYTES_OF_VERSIONS = 1 << 20 };

typedef struct exporter {
    weft_job job; /* the arena of the module; each version is compiled in a job of its own */
    weft_sources sources;
    const weft_call *call;
    weft_script_module module;
    weft_map functions; /* a map from a function's text to its index in the module */
    uint32_t selector_count;

    const char *wholes;       /* a '1' for each selector that this version takes as whole; NULL for all */
    weft_precision precision; /* the precision of this version */
    const weft_func *fn;
    const char *text;
} exporter;

/* Rewrites each sample that is ragged or holds booleans as a plain array of the same rank. */
static void regularize(weft_interface *interface, const weft_input *inputs) {
    for (uint32_t i = 0; i < inputs->count; i++) {
        weft_input *input = (weft_input *)&inputs->items[i];
        if (input->kind != WEFT_IRREGULAR || input->count < 2 || input->count > 1 + WEFT_AXIS_COUNT ||
            input->items[0].kind != WEFT_ARRAY)
            continue;
        weft_array_info *array = &interface->arrays[input->items[0].index];
        if (array->rank == 0 || (array->rank > 1 && input->count > 2))
            continue;
        array->rank += (uint8_t)(input->count - 2);
        *input = (weft_input){WEFT_ARRAY, input->name, .index = input->items[0].index};
    }
}

static void describe_sample(weft_job *job, const exporter *e, weft_request *request) {
    weft_describe_call(job, e->call, request);
    regularize(request->interface, &request->arguments);
    regularize(request->interface, &request->constants);
}

/* ---- Deciding which values the caller supplies, and which are compiled in ---- */

static void freeze_arrays(exporter *e, const weft_input *value) {
    for (uint32_t i = 0; i < value->count; i++)
        freeze_arrays(e, &value->items[i]);
    if (value->kind == WEFT_NUMBER)
        e->module.has_wide_constants |= weft_needs_float64(e->call->params.items[value->index]);
    if (value->kind != WEFT_ARRAY)
        return;
    weft_array array = e->call->arrays.items[value->index];
    e->module.has_wide_constants |= weft_is_wide_array(&array);
    array.data = (void *)e->call->data.items[value->index];
    size_t count = array.size[0] * array.size[1] * array.size[2] * (size_t)array.components;
    void *dense = weft_job_allocate(&e->job, count, weft_element_bytes(array.element));
    weft_copy_densely(dense, &array);
    double *elements = WEFT_NEW_ARRAY(&e->job, double, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = weft_element_at(dense, array.element, (int64_t)i);
    WEFT_PUSH(&e->job, e->module.frozen_arrays, (weft_script_frozen_array){value->index, elements, count});
}

static void list_inputs(weft_job *job, exporter *e) {
    weft_request request = {0};
    describe_sample(job, e, &request);
    e->module.grid_rank = request.grid_rank;
    for (uint32_t i = 0; i < request.arguments.count; i++) {
        const weft_input *argument = &request.arguments.items[i];
        if (argument->kind > WEFT_ARRAY)
            weft_job_fail(job, WEFT_ERROR_ARGUMENT, (weft_span){0},
                          "Argument %u is no number, boolean or array of up to 3 axes, so an exported kernel "
                          "cannot take it; pass its "
                          "items one by one, or make it a constant",
                          i + 1);
        WEFT_PUSH(job, e->module.inputs,
                  (weft_script_input){.kind = argument->kind, .index = argument->index});
    }
    for (uint32_t i = 0; i < request.constants.count; i++) {
        const weft_input *constant = &request.constants.items[i];
        if (constant->kind == WEFT_ARRAY && request.interface->arrays[constant->index].rank > 0)
            WEFT_PUSH(job, e->module.inputs,
                      (weft_script_input){
                          .kind = WEFT_ARRAY, .constant = constant->name, .index = constant->index});
        else
            freeze_arrays(e, constant);
    }
}

/* ---- Compiling one version ---- */

static void fix_param(weft_param *param, size_t value) {
    param->value = (double)value;
    param->range = weft_range_of(param->value);
}

/* Sets the strides to those of dense arrays, since the exported kernel must not inherit the sample's gaps. */
static void close_gaps(const weft_call *call, weft_interface *interface) {
    for (uint32_t i = 0; i < interface->array_count; i++) {
        weft_array dense = weft_dense_layout(&call->arrays.items[i]);
        weft_param *strides = &interface->params[interface->arrays[i].first_param + WEFT_ARRAY_PARAM_STRIDE];
        fix_param(&strides[0], dense.row_stride);
        fix_param(&strides[1], dense.plane_stride);
    }
}

static void generalize_input(weft_interface *interface, const weft_script_input *input, bool is_whole) {
    if (input->kind != WEFT_ARRAY) {
        interface->params[input->index].range = weft_range_full();
        interface->params[input->index].is_whole = is_whole;
        return;
    }
    weft_array_info *array = &interface->arrays[input->index];
    weft_param *params = &interface->params[array->first_param];
    for (uint32_t axis = 0; axis < array->rank; axis++) {
        params[WEFT_ARRAY_PARAM_SIZE + axis].range = weft_range_whole(0, WEFT_MAX_ELEMENTS);
        if (axis > 0)
            params[WEFT_ARRAY_PARAM_STRIDE + axis - 1].range = weft_range_whole(0, WEFT_MAX_ELEMENTS);
    }
    params[WEFT_ARRAY_PARAM_BOUND].is_whole = false;
    array->has_sample = true;
    array->sample_element = array->element;
    if (!array->is_image)
        array->element = is_whole ? WEFT_INT32 : WEFT_FLOAT64;
}

static void generalize_inputs(const exporter *e, weft_interface *interface) {
    /* The sample's key is dropped, so that the same kernel always gives the same text. */
    for (uint32_t half = 0; half < 2; half++)
        interface->params[WEFT_PARAM_RANDOM_KEY + half] =
            (weft_param){.range = weft_range_whole(INT32_MIN, INT32_MAX), .is_whole = true};
    const char *next = e->wholes;
    for (uint32_t i = 0; i < e->module.inputs.count; i++) {
        const weft_script_input *input = &e->module.inputs.items[i];
        generalize_input(interface, input, !e->wholes || (input->picks_version && *next++ == '1'));
    }
}

/* Makes the supplied arrays float64. After the semantic passes an element type only gives the optimiser a
 * range, and the range of float64 covers every other. */
static void widen_elements(const exporter *e, weft_interface *interface) {
    for (uint32_t i = 0; i < e->module.inputs.count; i++) {
        const weft_script_input *input = &e->module.inputs.items[i];
        if (input->kind == WEFT_ARRAY && !interface->arrays[input->index].is_image)
            interface->arrays[input->index].element = WEFT_FLOAT64;
    }
}

static void compile(weft_job *job, void *context) {
    exporter *e = context;
    weft_request request = {.kernel = e->sources.items,
                            .functions = e->sources.items + 1,
                            .function_count = e->sources.count - 1,
                            .build_ssa = weft_build_ssa};
    describe_sample(job, e, &request);
    close_gaps(e->call, request.interface);
    generalize_inputs(e, request.interface);
    request.interface->has_wide_data = false;
    weft_func *fn = weft_lower(job, &request, &(weft_notices){0});
    weft_refuse_effects(job, fn, NULL);
    if (request.interface->result_names)
        weft_job_fail(
            job, WEFT_ERROR_SOURCE, (weft_span){0},
            "An exported kernel cannot return a record; return a vector, or store the kernel as JSON");
    bool makes_wide_data = e->precision == WEFT_PRECISION_AUTOMATIC && request.interface->has_wide_data;
    fn = weft_run_semantic_passes(job, fn, makes_wide_data ? WEFT_PRECISION_DOUBLE : e->precision, false);
    widen_elements(e, request.interface);
    e->fn = weft_optimize(job, fn, false);
    e->text = weft_script_function(job, e->fn, WEFT_SCRIPT_MODULE_DEPTH);
}

/* ---- Collecting the versions ---- */

static bool picks_version(const weft_func *fn, const weft_script_input *input) {
    if (input->kind != WEFT_ARRAY)
        return fn->is_single && fn->interface->params[input->index].needs_wholeness;
    const weft_array_info *array = &fn->interface->arrays[input->index];
    return array->has_exact_use && !array->is_image;
}

/* Keeps the interface, and finds the selectors. It must be given the version in which every input is whole,
 * because that one has every exact use that any version has. */
static void keep_description(exporter *e) {
    weft_interface *interface = WEFT_NEW(&e->job, weft_interface);
    *interface = *e->fn->interface;
    interface->params = WEFT_COPY(&e->job, interface->params, interface->param_count);
    interface->arrays = WEFT_COPY(&e->job, interface->arrays, interface->array_count);
    e->module.interface = interface;
    e->module.reports = weft_copy_reports(&e->job, e->fn);
    for (uint32_t i = 0; i < e->module.inputs.count; i++) {
        weft_script_input *input = &e->module.inputs.items[i];
        input->picks_version = picks_version(e->fn, input);
        e->selector_count += input->picks_version;
    }
}

static void keep_version(weft_job *job, void *context) {
    exporter *e = context;
    if (!e->module.interface)
        keep_description(e);
    size_t length = strlen(e->text);
    uint32_t **index = (uint32_t **)weft_map_slot(job, &e->functions, e->text, length);
    if (!*index) {
        *index = WEFT_COPY(job, &e->module.functions.count, 1);
        WEFT_PUSH(job, e->module.functions, weft_job_copy_text(job, e->text, length));
    }
    if (e->precision != e->call->settings.precision)
        e->module.wide_function = *index;
    else if (!e->wholes || **index > 0)
        WEFT_PUSH(job, e->module.versions, (weft_script_version){e->wholes, **index});
}

static void add_version(exporter *e, const char *wholes) {
    weft_job scratch = {.error = e->job.error};
    e->wholes = wholes;
    weft_status status = weft_job_run(&scratch, compile, e);
    if (status == WEFT_OK)
        status = weft_job_run(&e->job, keep_version, e);
    weft_job_release(&scratch);
    if (status != WEFT_OK)
        weft_job_propagate(&e->job, status);
}

static const char *wholes_of_sample(exporter *e) {
    char *wholes = WEFT_NEW_ARRAY(&e->job, char, e->selector_count + 1);
    for (uint32_t i = 0, count = 0; i < e->module.inputs.count; i++) {
        const weft_script_input *input = &e->module.inputs.items[i];
        const weft_array *array = input->kind == WEFT_ARRAY ? &e->call->arrays.items[input->index] : NULL;
        bool is_whole = array ? weft_element_is_integer(array->element) || array->flags & WEFT_ARRAY_PROMISES
                              : weft_is_whole(e->call->params.items[input->index]);
        if (input->picks_version)
            wholes[count++] = is_whole ? '1' : '0';
    }
    return wholes;
}

static const char *wholes_of_bits(exporter *e, uint32_t bits) {
    char *wholes = WEFT_NEW_ARRAY(&e->job, char, e->selector_count + 1);
    for (uint32_t i = 0; i < e->selector_count; i++)
        wholes[i] = bits >> i & 1 ? '1' : '0';
    return wholes;
}

static void write_module(weft_job *job, void *context) {
    exporter *e = context;
    list_inputs(job, e);
    e->precision = (weft_precision)e->call->settings.precision;
    add_version(e, NULL);
    bool has_room = e->selector_count <= MAX_SELECTORS &&
                    strlen(e->module.functions.items[0]) << e->selector_count <= MAX_BYTES_OF_VERSIONS;
    for (uint32_t bits = 0; has_room && bits + 1 < 1U << e->selector_count; bits++)
        add_version(e, wholes_of_bits(e, bits));
    if (!has_room && e->selector_count)
        add_version(e, wholes_of_sample(e));
    if (e->precision == WEFT_PRECISION_AUTOMATIC) {
        e->precision = WEFT_PRECISION_DOUBLE;
        add_version(e, NULL);
    }
    e->text = weft_script_write_module(job, &e->module);
}

weft_status weft_export_call(weft_sources sources, const weft_call *call, char **text, weft_error *error) {
    exporter e = {.job = {.error = error}, .sources = sources, .call = call};
    weft_status status = weft_job_run(&e.job, write_module, &e);
    char *copy = status == WEFT_OK ? weft_duplicate(e.text) : NULL;
    weft_job_release(&e.job);
    if (!copy)
        return status == WEFT_OK ? weft_fail_memory(error) : status;
    *text = copy;
    return WEFT_OK;
}
