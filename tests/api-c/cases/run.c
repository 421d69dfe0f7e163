/* Runs one kernel case through weft.h, with its settings, functions, constants and arguments. */
#include "run.h"

#include <stdio.h>
#include <string.h>

#include "../../unit/testing.h"
#include "backend/backend.h"
#include "read.h"

/* A result is filled with this before the run, so that an unwritten cell shows as a number that no case
 * expects. */
enum { UNWRITTEN_BYTE = 0x6b };

typedef struct trial {
    pool *memory;
    const cJSON *test;
    weft_element element; /* the element type of plain arrays and the result */
    weft_kernel *kernel;
    outcome *seen;
} trial;

static void record_warning(void *user, const char *message) {
    outcome *seen = user;
    if (strstr(message, "A GL device has no 64-bit types"))
        return; /* this warning is only about speed */
    seen->warning_count++;
    snprintf(seen->warning, sizeof seen->warning, "%s", message);
}

bool is_gl(const weft_device *device) {
    return strncmp(weft_device_name(device), "gl", 2) == 0;
}

bool is_gpu(const weft_device *device) {
    return is_gl(device) && !device->is_emulated;
}

bool lacks_libdevice(const outcome *seen) {
    return seen->status == WEFT_ERROR_DEVICE && strstr(seen->error.message, "libdevice, which was not found");
}

static void apply_settings(const trial *run, setup way) {
    weft_kernel_set_precision(run->kernel, way.precision == WEFT_PRECISION_SINGLE ? WEFT_PRECISION_AUTOMATIC
                                                                                  : way.precision);
    weft_kernel_set_flags(run->kernel, way.flags);
    weft_kernel_on_warning(run->kernel, record_warning, run->seen);
    const cJSON *limit = field(run->test, "loopLimit"), *seed = field(run->test, "seed");
    if (limit)
        weft_kernel_set_loop_limit(run->kernel, (uint32_t)limit->valueint);
    if (seed)
        weft_kernel_set_seed(run->kernel, (uint64_t)seed->valueint);
}

static weft_status add_functions_and_constants(const trial *run) {
    weft_error *error = &run->seen->error;
    const cJSON *functions = field(run->test, "functions"), *constants = field(run->test, "constants"), *item;
    weft_status status = WEFT_OK;
    for (item = functions->child; item && status == WEFT_OK; item = item->next)
        status = weft_kernel_add_function(run->kernel, text_field(item, "name"), text_field(item, "source"),
                                          error);
    for (item = constants ? constants->child : NULL; item && status == WEFT_OK; item = item->next)
        status = weft_kernel_set_constant(run->kernel, item->string,
                                          make_value(run->memory, item, run->element), error);
    return status;
}

static weft_array describe_grid(const trial *run) {
    numbers output = flatten(run->memory, field(run->test, "output"));
    weft_array grid = {.element = run->element, .rank = (int)output.count};
    assert_in_range(grid.rank, 1, COUNT_OF(grid.size));
    for (int axis = 0; axis < grid.rank; axis++)
        grid.size[axis] = (size_t)output.items[axis];
    return grid;
}

static weft_status fill_grid(const trial *run, const weft_value *arguments, size_t argument_count,
                             weft_array grid) {
    size_t count = (size_t)grid.components;
    for (int axis = 0; axis < grid.rank; axis++)
        count *= grid.size[axis];
    bool is_single = grid.element == WEFT_FLOAT32;
    size_t element_bytes = is_single ? sizeof(float) : sizeof(double);
    grid.data =
        memset(pool_allocate(run->memory, count, element_bytes), UNWRITTEN_BYTE, count * element_bytes);

    weft_value result = {.kind = WEFT_ARRAY, .as.array = grid};
    weft_status status = weft_kernel_run(run->kernel, arguments, argument_count, result, &run->seen->error);

    double *wide = pool_allocate(run->memory, count, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = is_single ? ((float *)grid.data)[i] : ((double *)grid.data)[i];
    run->seen->result = (numbers){wide, status == WEFT_OK ? count : 0};
    return status;
}

static weft_status prepare_and_run(const trial *run) {
    const cJSON *args = field(run->test, "args");
    size_t count = (size_t)cJSON_GetArraySize(args);
    weft_value *arguments = pool_allocate(run->memory, count, sizeof *arguments);
    for (size_t i = 0; i < count; i++)
        arguments[i] = make_value(run->memory, cJSON_GetArrayItem(args, (int)i), run->element);

    weft_array grid = describe_grid(run);
    weft_status status = weft_kernel_prepare(run->kernel, arguments, count, &grid, &run->seen->error);
    return status == WEFT_OK ? fill_grid(run, arguments, count, grid) : status;
}

outcome run_case(pool *memory, const cJSON *test, setup way) {
    outcome seen = {0};
    weft_element element = way.precision == WEFT_PRECISION_SINGLE ? WEFT_FLOAT32 : WEFT_FLOAT64;
    trial run = {.memory = memory, .test = test, .element = element, .seen = &seen};
    seen.status = weft_kernel_create(way.device, text_field(test, "source"), &run.kernel, &seen.error);
    if (seen.status != WEFT_OK)
        return seen;
    apply_settings(&run, way);
    seen.status = add_functions_and_constants(&run);
    if (seen.status == WEFT_OK)
        seen.status = prepare_and_run(&run);
    weft_kernel_destroy(run.kernel);
    if (way.device->backend == &weft_cuda_backend)
        weft_release_caches(); /* else a cell left unwritten could hold the answer of the last run */
    return seen;
}
