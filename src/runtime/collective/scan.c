/* Expands a count into a reduction, and a scan or a compaction into helpers that only gather, for a backend
 * that has no `scan` of its own. They work on blocks of 16 values:
 *
 *   scan v -> r    becomes   sum each block of v -> sums;  scan sums -> ends;  gather from v and ends -> r
 *
 * The inner scan is expanded in the same way, until one block is left. */
#include "runtime/collective/scan.h"

#include "runtime/collective/reduce.h"
#include "runtime/collective/sort.h"

enum { BLOCK = 16 };

static const char COUNT_SOURCE[] = "function (keep) { return keep[this.thread.x] ? 1 : 0; }";

/* Gives the sum of each block, or the number of its values that are neither 0 nor NaN. */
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

/* Finds by binary search the block that holds the kept value number x, and then the value in that block. */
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

/* Appends the launches that find the running total at the end of each block, and returns where it is. */
static weft_operand append_block_ends(weft_expander *e, const weft_operand *values, bool counts) {
    size_t length = values->layout.size[0];
    weft_grid blocks = {1, {length > BLOCK ? (length - 1) / BLOCK + 1 : 1}};
    weft_operand sums = weft_new_scratch(e, blocks, 1);
    weft_value scalar = weft_boolean(counts);
    weft_append_helper(e, (weft_helper){BLOCK_SOURCE, {values}, .scalar = &scalar}, &sums);
    if (blocks.size[0] == 1)
        return sums;
    weft_operand inner_ends = append_block_ends(e, &sums, false);
    weft_operand ends = weft_new_scratch(e, blocks, 1);
    weft_append_helper(e, (weft_helper){SCAN_SOURCE, .arrays = {&sums, &inner_ends}}, &ends);
    return ends;
}

static weft_operand argument_at(const weft_scheduled_launch *launch, uint32_t index) {
    return (weft_operand){launch->slots[index],
                          .layout = weft_layout_of_array(&launch->variant->interface, launch->params, index)};
}

void weft_expand_primitive(weft_expander *e, weft_scheduled_launch launch) {
    weft_primitive primitive = weft_primitive_of(launch.variant->interface.collective);
    weft_operand result = weft_final_result(&launch, (size_t)launch.params[WEFT_PARAM_GRID_SIZE]);
    weft_operand values = argument_at(&launch, 0);
    weft_schedule_append(e->schedule, launch)->is_placeholder = true;
    if (primitive == WEFT_COUNT) {
        size_t grid[] = {values.layout.size[0] ? values.layout.size[0] : 1, 1, 1};
        weft_append_reduction(
            e,
            (weft_helper){COUNT_SOURCE, {&values}, .fold = WEFT_FOLD_SUM, .axis = WEFT_AXIS_X, .grid = grid},
            &result);
    } else if (weft_is_sorting(launch.variant->interface.collective)) {
        weft_append_sort(e, values, primitive == WEFT_ARGSORT, result);
    } else if (primitive == WEFT_COMPACT) {
        weft_operand keep = argument_at(&launch, 1), ends = append_block_ends(e, &keep, true);
        weft_append_helper(e, (weft_helper){COMPACT_SOURCE, .arrays = {&values, &keep, &ends}}, &result);
    } else {
        weft_operand ends = append_block_ends(e, &values, false);
        const char *source = primitive == WEFT_SCAN ? SCAN_SOURCE : EXCLUSIVE_SCAN_SOURCE;
        weft_append_helper(e, (weft_helper){source, .arrays = {&values, &ends}}, &result);
    }
}
