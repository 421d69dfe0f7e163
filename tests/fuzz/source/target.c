/* A libFuzzer target that takes source text to optimised IR, verified after each pass. Any text may be
 * refused, but none may crash, hang, leak or end in an internal error.
 *
 * The first byte of the input picks the settings and the second the arguments. The rest is the kernel and
 * the functions added to it, with a NUL between each and the next. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front/front.h"
#include "lower/lower.h"
#include "passes/passes.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

enum { HEADER_BYTES = 2, ARGUMENT_COUNT = 4, MAX_PARAMS = 128, MAX_ARRAYS = 16 };
enum { GRID_SIDE = 37, ARRAY_SIDE = 6, LOOP_LIMIT = 10 };

/* The bits of the first byte. */
enum {
    IS_SINGLE = 1,
    HAS_FMA = 2,
    HAS_LOOP_LIMIT = 4,
    HAS_CPU_MODE_LOOPS = 8,
    IS_DYNAMIC = 16,
    HAS_ROWS = 32
};

typedef struct trial {
    weft_job *job;
    weft_interface *interface;
    const uint8_t *bytes;
    size_t count;
    uint8_t settings;
} trial;

static uint32_t add_param(trial *t, double value, weft_range range) {
    t->interface->params[t->interface->param_count] =
        (weft_param){.range = range, .value = value, .is_whole = weft_is_whole(value)};
    return t->interface->param_count++;
}

static weft_range served_range(const trial *t, double value, weft_range when_dynamic) {
    return t->settings & IS_DYNAMIC ? when_dynamic : weft_range_of(value);
}

/* The size or stride of an axis that is there may be dynamic; that of one that is not is `otherwise`. */
static void add_size(trial *t, bool has_axis, double size, double otherwise) {
    if (has_axis)
        add_param(t, size, served_range(t, size, weft_range_whole(1, 1 << 15)));
    else
        add_param(t, otherwise, weft_range_of(otherwise));
}

static int grid_rank(const trial *t) {
    return t->settings & HAS_ROWS ? 2 : 1;
}

static void add_fixed_params(trial *t) {
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        add_size(t, axis < grid_rank(t), GRID_SIDE, 1);
    while (t->interface->param_count < WEFT_PARAM_RANDOM_KEY)
        add_param(t, 0, weft_range_of(0));
    while (t->interface->param_count < WEFT_PARAM_LOOP_LIMIT)
        add_param(t, 0, weft_range_whole(INT32_MIN, INT32_MAX));
    add_param(t, LOOP_LIMIT, weft_range_of(LOOP_LIMIT));
}

static weft_input number(trial *t, double value) {
    weft_range range = weft_is_whole(value) ? weft_range_whole(0, INT32_MAX) : weft_range_full();
    return (weft_input){.kind = WEFT_NUMBER, .index = add_param(t, value, served_range(t, value, range))};
}

static weft_input boolean(trial *t) {
    return (weft_input){.kind = WEFT_BOOLEAN,
                        .index = add_param(t, 1, served_range(t, 1, weft_range_whole(0, 1)))};
}

static weft_input array(trial *t, weft_element element, uint8_t rank, uint8_t components) {
    t->interface->arrays[t->interface->array_count] = (weft_array_info){
        .element = element, .rank = rank, .components = components, .first_param = t->interface->param_count};
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        add_size(t, axis < rank, ARRAY_SIDE, 1);
    add_size(t, rank > 1, ARRAY_SIDE * components, 0);
    add_size(t, rank > 2, ARRAY_SIDE * ARRAY_SIDE * components, 0);
    return (weft_input){.kind = WEFT_ARRAY, .index = t->interface->array_count++};
}

static void add_item(trial *t, weft_input *holder, const char *name, weft_input item) {
    weft_input *items = WEFT_NEW_ARRAY(t->job, weft_input, holder->count + 1);
    for (uint32_t i = 0; i < holder->count; i++)
        items[i] = holder->items[i];
    items[holder->count] = item;
    items[holder->count].name = name;
    holder->items = items;
    holder->count++;
}

static weft_input point(trial *t) {
    weft_input record = {.kind = WEFT_RECORD};
    add_item(t, &record, "x", number(t, 1.5));
    add_item(t, &record, "y", number(t, 2));
    return record;
}

static weft_input constants(trial *t) {
    weft_input points = {.kind = WEFT_LIST};
    add_item(t, &points, NULL, point(t));
    add_item(t, &points, NULL, point(t));
    weft_input record = {.kind = WEFT_RECORD};
    add_item(t, &record, "points", points);
    add_item(t, &record, "origin", point(t));
    add_item(t, &record, "size", number(t, 4));
    add_item(t, &record, "gain", number(t, 0.25));
    add_item(t, &record, "flag", boolean(t));
    add_item(t, &record, "m", array(t, WEFT_UINT8, 1, 1));
    add_item(t, &record, "n", number(t, 3));
    add_item(t, &record, "volume", array(t, WEFT_FLOAT64, 3, 1));
    add_item(t, &record, "image", array(t, WEFT_FLOAT32, 2, 4));
    add_item(t, &record, "vector", array(t, WEFT_FLOAT32, 0, 3));
    return record;
}

/* Two bits of `kinds` for each: a number, or an array of that many axes. */
static weft_input arguments(trial *t, uint8_t kinds) {
    static const weft_element elements[ARGUMENT_COUNT] = {WEFT_FLOAT32, WEFT_FLOAT32, WEFT_INT32,
                                                          WEFT_UINT32};
    weft_input list = {.kind = WEFT_LIST};
    for (int i = 0; i < ARGUMENT_COUNT; i++, kinds >>= 2) {
        uint8_t rank = kinds & 3;
        weft_input item = rank ? array(t, elements[i], rank, 1) : number(t, i == 2 ? 0.5 : 3);
        if (!rank)
            t->interface->params[item.index].is_argument = true;
        add_item(t, &list, NULL, item);
    }
    return list;
}

static void read_sources(trial *t, weft_request *request) {
    size_t length = t->count - HEADER_BYTES;
    const char *text = weft_job_copy_text(t->job, (const char *)t->bytes + HEADER_BYTES, length);
    WEFT_VECTOR(weft_source) sources = {0};
    for (const char *next = text; next <= text + length; next += strlen(next) + 1) {
        weft_source source = {.text = next};
        if (sources.count > 0)
            source.name = weft_read_function_name(t->job, &source);
        if (sources.count == 0 || source.name)
            WEFT_PUSH(t->job, sources, source);
    }
    request->kernel = sources.items;
    request->functions = sources.items + 1;
    request->function_count = sources.count - 1;
}

static void compile(weft_job *job, void *context) {
    trial *t = context;
    t->job = job;
    t->interface = WEFT_NEW(job, weft_interface);
    t->interface->params = WEFT_NEW_ARRAY(job, weft_param, MAX_PARAMS);
    t->interface->arrays = WEFT_NEW_ARRAY(job, weft_array_info, MAX_ARRAYS);
    add_fixed_params(t);

    weft_request request = {.interface = t->interface,
                            .grid_rank = grid_rank(t),
                            .has_loop_limit = t->settings & HAS_LOOP_LIMIT,
                            .flags = t->settings & HAS_CPU_MODE_LOOPS ? WEFT_LIKE_CPU_MODE : 0,
                            .build_ssa = weft_build_ssa};
    request.arguments = arguments(t, t->bytes[1]);
    request.constants = constants(t);
    read_sources(t, &request);

    weft_notices warnings = {0};
    weft_func *fn = weft_lower(job, &request, &warnings);
    weft_optimize(job,
                  weft_run_semantic_passes(
                      job, fn, t->settings & IS_SINGLE ? WEFT_PRECISION_AUTOMATIC : WEFT_PRECISION_DOUBLE,
                      t->settings & HAS_FMA),
                  true);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    if (count < HEADER_BYTES)
        return -1;
    weft_error error;
    weft_job job = {.error = &error};
    weft_status status =
        weft_job_run(&job, compile, &(trial){.bytes = bytes, .count = count, .settings = bytes[0]});
    weft_job_release(&job);
    if (status == WEFT_ERROR_INTERNAL) {
        (void)fprintf(stderr, "%s\n", error.message);
        abort();
    }
    return 0;
}
