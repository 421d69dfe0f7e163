/* Scans and compactions. A backend may have its own; else they are kernels that only gather, over blocks of
 * 16 values. */
#include <string.h>

#include "ir/array.h"
#include "runtime/call/collective_grid.h"
#include "runtime/memory/buffer.h"

enum { BLOCK = 16 };

static const char COUNT_SOURCE[] = "function (keep) { return keep[this.thread.x] ? 1 : 0; }";

static const char BLOCK_SOURCE[] = "function (values, counts) {"
                                   "  let sum = 0;"
                                   "  for (let i = 0; i < 16; i++) {"
                                   "    const value = values[this.thread.x * 16 + i];"
                                   "    sum += counts ? (value ? 1 : 0) : value;"
                                   "  }"
                                   "  return sum;"
                                   "}";

/* Gives each cell the sum up to and including the value at `last`. `ends` has the sum up to the end of each
 * block. */
#define SUM_UP_TO(last)                                                               \
    "function (values, ends) {"                                                       \
    "  const x = " last ";"                                                           \
    "  let sum = 0;"                                                                  \
    "  for (let i = 0; i < 16; i++) if (i <= (x & 15)) sum += values[(x & ~15) + i];" \
    "  return ends[(x >> 4) - 1] + sum;"                                              \
    "}"

static const char SCAN_SOURCE[] = SUM_UP_TO("this.thread.x");
static const char EXCLUSIVE_SCAN_SOURCE[] = SUM_UP_TO("this.thread.x - 1");

static const char COMPACT_SOURCE[] =
    "function (values, keep, ends) {"
    "  const { x } = this.thread;"
    "  let block = 0;"
    "  for (let bit = 26; bit >= 0; bit--) {"
    "    const next = block | (1 << bit);"
    "    if (next <= ends.length && ends[next - 1] <= x) block = next;"
    "  }"
    "  let place = ends[block - 1], value = 0;"
    "  for (let i = 0; i < 16; i++)"
    "    if (keep[block * 16 + i] && place++ === x) value = values[block * 16 + i];"
    "  return value;"
    "}";

weft_status weft_kernel_create_primitive(weft_device *device, weft_primitive primitive, weft_kernel **kernel,
                                         weft_error *error) {
    if ((unsigned)primitive > WEFT_EXCLUSIVE_SCAN)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%d is no weft_primitive", primitive);
    WEFT_TRY(weft_kernel_create(device, "() => 0", kernel, error));
    (*kernel)->settings.collective = (weft_collective){.kind = (uint8_t)(WEFT_PRIMITIVE + primitive)};
    weft_kernel_set_flags(*kernel, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS);
    return WEFT_OK;
}

weft_status weft_check_primitive(const weft_call *call, weft_error *error) {
    static const char *const usage[] = {
        [WEFT_SCAN] = "A scan takes one array of numbers along one axis, and fills another of its length",
        [WEFT_COMPACT] =
            "A compaction takes two arrays of numbers along one axis, of one length, and fills a third",
        [WEFT_COUNT] = "A count takes one array of numbers along one axis, and fills one cell"};
    weft_primitive primitive = call->settings.collective.kind - WEFT_PRIMITIVE;
    if (primitive == WEFT_EXCLUSIVE_SCAN)
        primitive = WEFT_SCAN;
    const weft_value *arguments = call->inputs.arguments.as.items.values;
    const weft_array *arrays = call->arrays.items;
    size_t count = primitive == WEFT_COMPACT ? 2 : 1;
    bool fits = call->inputs.arguments.as.items.count == count && call->result.rank == 1;
    for (size_t i = 0; fits && i < count; i++)
        fits = (arguments[i].kind == WEFT_ARRAY || arguments[i].kind == WEFT_BUFFER) && arrays[i].rank == 1 &&
               arrays[i].components == 1 && arrays[i].size[0] == arrays[0].size[0];
    if (!fits || (primitive != WEFT_COMPACT &&
                  call->result.size[0] != (primitive == WEFT_SCAN ? arrays[0].size[0] : 1)))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "%s", usage[primitive]);
    return WEFT_OK;
}

static size_t length_of(weft_value value) {
    return value.kind == WEFT_BUFFER ? value.as.buffer->array.size[0] : value.as.array.size[0];
}

static weft_status scan(const weft_bound_launch *bound, weft_value values, weft_output output,
                        weft_error *error);

/* The caller releases `ends`, also after a failure. */
static weft_status find_ends(const weft_bound_launch *bound, weft_value values, bool counts,
                             weft_output *ends, weft_error *error) {
    size_t blocks = length_of(values) > BLOCK ? (length_of(values) - 1) / BLOCK + 1 : 1;
    weft_output sums = {0};
    WEFT_TRY(weft_make_scratch((weft_grid){1, {blocks}}, 1, ends, error));
    if (blocks > 1)
        WEFT_TRY(weft_make_scratch((weft_grid){1, {blocks}}, 1, &sums, error));
    weft_status status = weft_run_helper(bound, (weft_helper){.source = BLOCK_SOURCE},
                                         (weft_arguments){(weft_value[]){values, weft_boolean(counts)}, 2},
                                         blocks > 1 ? sums : *ends, error);
    if (status == WEFT_OK && blocks > 1)
        status = scan(bound, weft_buffer_value(sums.buffer), *ends, error);
    weft_buffer_release(sums.buffer);
    return status;
}

/* The ends of the blocks of the last argument are added to the arguments. */
static weft_status gather_by_ends(const weft_bound_launch *bound, const char *source, weft_value *arguments,
                                  size_t count, weft_output output, weft_error *error) {
    weft_output ends = {0};
    weft_status status = find_ends(bound, arguments[count - 1], source == COMPACT_SOURCE, &ends, error);
    arguments[count] = weft_buffer_value(ends.buffer);
    if (status == WEFT_OK)
        status = weft_run_helper(bound, (weft_helper){.source = source},
                                 (weft_arguments){arguments, count + 1}, output, error);
    weft_buffer_release(ends.buffer);
    return status;
}

static weft_status scan(const weft_bound_launch *bound, weft_value values, weft_output output,
                        weft_error *error) {
    return gather_by_ends(bound, SCAN_SOURCE, (weft_value[2]){values}, 1, output, error);
}

static weft_status run_on_host(const weft_bound_launch *bound, weft_primitive primitive, weft_output output,
                               weft_error *error) {
    const weft_variant *variant = bound->variant;
    weft_array arrays[2];
    for (uint32_t i = 0; i < (primitive == WEFT_COMPACT ? 2 : 1); i++) {
        if (bound->origins[i].buffer)
            WEFT_TRY(weft_bring_to_host(bound->origins[i].buffer, error));
        arrays[i] = weft_array_of_launch(&variant->interface, &bound->launch, i);
    }
    /* An exclusive scan is a 0, and then the inclusive scan of all the values but the last. */
    if (primitive == WEFT_EXCLUSIVE_SCAN) {
        size_t bytes = weft_element_bytes(output.array.element);
        memset(output.array.data, 0, bytes);
        output.array.data = (char *)output.array.data + bytes;
        output.array.size[0] = --arrays[0].size[0];
    }
    WEFT_TRY(variant->device->backend->scan(variant->device, &arrays[0],
                                            primitive == WEFT_COMPACT ? &arrays[1] : NULL, &output.array,
                                            bound->launch.cancellation, error));
    if (output.buffer)
        weft_note_written(output.buffer, NULL);
    return WEFT_OK;
}

static weft_value argument_at(const weft_bound_launch *bound, uint32_t index) {
    if (bound->origins[index].buffer)
        return weft_buffer_value(bound->origins[index].buffer);
    return (weft_value){WEFT_ARRAY,
                        .as.array = weft_array_of_launch(&bound->variant->interface, &bound->launch, index)};
}

weft_status weft_execute_primitive(const weft_bound_launch *bound, weft_error *error) {
    weft_primitive primitive = bound->variant->interface.collective.kind - WEFT_PRIMITIVE;
    weft_output output = weft_final_output(bound, (size_t)bound->launch.params[WEFT_PARAM_GRID_SIZE], 1);
    weft_value first = argument_at(bound, 0);
    if (primitive == WEFT_COUNT) {
        size_t grid[] = {length_of(first) ? length_of(first) : 1, 1, 1};
        return weft_run_helper(bound, (weft_helper){COUNT_SOURCE, WEFT_FOLD_SUM, WEFT_AXIS_X, .grid = grid},
                               (weft_arguments){&first, 1}, output, error);
    }
    if (bound->variant->device->backend->scan)
        return run_on_host(bound, primitive, output, error);
    if (primitive == WEFT_SCAN)
        return scan(bound, first, output, error);
    if (primitive == WEFT_EXCLUSIVE_SCAN)
        return gather_by_ends(bound, EXCLUSIVE_SCAN_SOURCE, (weft_value[2]){first}, 1, output, error);
    return gather_by_ends(bound, COMPACT_SOURCE, (weft_value[3]){first, argument_at(bound, 1)}, 2, output,
                          error);
}
