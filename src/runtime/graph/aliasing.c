/* Checks that a plan writes nothing that it also reads, or writes twice. The results are sorted by address,
 * so that each array is compared with only one of them. */
#include <stdlib.h>

#include "base/memory.h"
#include "ir/array.h"
#include "runtime/graph/aliasing.h"
#include "runtime/memory/buffer.h"
#include "runtime/memory/values.h"

/* The range of addresses that one result covers. */
typedef struct extent {
    uintptr_t start, end;
    size_t number; /* the result's number, counted from 1 */
} extent;

typedef struct extents {
    extent *items;
    size_t count;
} extents;

static extent extent_of(const weft_array *array, size_t number) {
    uintptr_t start = (uintptr_t)array->data;
    return (extent){start, start + weft_array_extent_bytes(array), number};
}

static int compare_starts(const void *a, const void *b) {
    const extent *first = a, *second = b;
    return (first->start > second->start) - (first->start < second->start);
}

/* Returns the number of a result that overlaps the array, or 0. The results are sorted and disjoint, so only
 * the first one that ends after the array's start need be tested. */
static size_t result_overlapping_array(extents results, const weft_array *array) {
    extent read = extent_of(array, 0);
    size_t low = 0, high = results.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (results.items[middle].end <= read.start)
            low = middle + 1;
        else
            high = middle;
    }
    bool overlaps = low < results.count && results.items[low].start < read.end && !weft_is_empty(array);
    return overlaps ? results.items[low].number : 0;
}

/* Returns the number of a result that overlaps any array in the value, or 0. Rows that lie apart are left
 * out, since they are copied if they overlap one. */
static size_t result_overlapping(extents results, const weft_value *value) {
    if (value->kind == WEFT_BUFFER)
        return result_overlapping_array(results, &value->as.buffer->array);
    if (value->kind == WEFT_ARRAY && !(value->as.array.flags & WEFT_ARRAY_OF_ROWS)) {
        weft_array array = value->as.array;
        weft_fill_in_array(&array);
        return result_overlapping_array(results, &array);
    }
    size_t number = 0;
    for (size_t i = 0; !number && weft_has_items(value) && i < value->as.items.count; i++)
        number = result_overlapping(results, &value->as.items.values[i]);
    return number;
}

static size_t result_overlapping_another(extents results) {
    for (const extent *next = results.items + 1; next < results.items + results.count; next++)
        if (next->start < next[-1].end)
            return next->number > next[-1].number ? next->number : next[-1].number;
    return 0;
}

static size_t result_read_by_a_step(extents results, const weft_plan *plan) {
    size_t number = 0;
    for (uint32_t i = 0; !number && i < plan->steps.count; i++)
        number = result_overlapping(results, &plan->steps.items[i].arguments);
    for (uint32_t i = 0; !number && i < plan->snapshots.count; i++)
        if (plan->snapshots.items[i])
            number = result_overlapping(results, &plan->snapshots.items[i]->constants);
    return number;
}

static weft_status check_extents(const weft_plan *plan, const weft_value *inputs, const weft_value *results,
                                 extents written, weft_error *error) {
    /* A plan copies every array that it records, so only a shared buffer can be both a step's input and a
     * result. */
    bool may_be_held = false;
    for (size_t i = 0; i < written.count; i++) {
        weft_output output = {0};
        WEFT_TRY(weft_read_output(&results[i], &output, error));
        written.items[i] = extent_of(&output.array, i + 1);
        may_be_held |= output.buffer && weft_buffer_is_shared(output.buffer);
    }
    qsort(written.items, written.count, sizeof(extent), compare_starts);
    size_t number = result_overlapping_another(written);
    if (!number)
        number = result_overlapping(written, inputs);
    if (number)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "Result %zu overlaps an input or another result",
                         number);
    number = may_be_held ? result_read_by_a_step(written, plan) : 0;
    if (number)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "Result %zu is also an argument or a constant of a step",
                         number);
    return WEFT_OK;
}

weft_status weft_check_plan_aliasing(const weft_plan *plan, const weft_value *inputs,
                                     const weft_value *results, weft_error *error) {
    if (plan->result_count == 0)
        return WEFT_OK;
    extents written = {weft_allocate(plan->result_count * sizeof(extent)), plan->result_count};
    if (!written.items)
        return weft_fail_memory(error);
    weft_status status = check_extents(plan, inputs, results, written, error);
    weft_free(written.items);
    return status;
}
