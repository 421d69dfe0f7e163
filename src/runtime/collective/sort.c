/* Expands a sort into a stable merge sort, whose helpers only gather:
 *
 *   sort v -> r    becomes   encode v -> a;  merge runs of 1 in a -> b;  of 2 in b -> a;  ...;  decode -> r
 *
 * They work on records of int32s: a key of one word or two, and in an argsort an index after it. Floats are
 * read and written as their bits, so no device flushes a subnormal or has to emulate float64. */
#include "runtime/collective/sort.h"

/* Each cell finds by binary search how many of the records before it come from the left run of its pair, and
 * takes the next one. `in_order` tells whether record a of the left run goes before record b of the right.
 * A run starts at a multiple of its width, so `|` can add an offset, and every number stays an int32. */
#define MERGE(in_order)                                                                                   \
    "function (records, level) {"                                                                         \
    "  function isInOrder(i, j) { const a = records[i], b = records[j]; return " in_order "; }"           \
    "  const { x } = this.thread, shift = Math.min(level & 31, 30), width = 1 << shift;"                  \
    "  const left = x >> shift >> 1 << shift << 1 & 0x7fffffff, right = left | width, before = x ^ left;" \
    "  const leftCount = Math.min(records.length - left, width);"                                         \
    "  const rightCount = Math.min(Math.max(records.length - right, 0), width);"                          \
    "  let taken = 0;"                                                                                    \
    "  for (let bit = shift; bit >= 0; bit--) {"                                                          \
    "    const next = (taken | 1 << bit) & 0x7fffffff, others = before - next;"                           \
    "    if (next <= leftCount && others >= 0 &&"                                                         \
    "      (others >= rightCount || isInOrder((left | next) - 1, right | others))) taken = next;"         \
    "  }"                                                                                                 \
    "  const others = before - (taken & 0x7fffffff), i = left | taken, j = right | others;"               \
    "  return records[others >= rightCount || (taken < leftCount && isInOrder(i, j)) ? i : j];"           \
    "}"

static const char MERGE_WORDS_SOURCE[] = MERGE("a <= b");
static const char MERGE_INDEXED_SOURCE[] = MERGE("a[0] <= b[0]");
static const char MERGE_WIDE_SOURCE[] = MERGE("a[0] < b[0] || (a[0] === b[0] && a[1] <= b[1])");

#define OF_CELL(result) "function (cells) { const { x } = this.thread, v = cells[x]; return " result "; }"

/* A negative float has all its bits but the sign inverted, which also undoes itself. Every NaN has the key of
 * one positive NaN. The low word of a float64 has its top bit inverted too, since words compare as signed. */
#define UINT32_KEY "v ^ 1 << 31"
#define FLOAT32_KEY "(v & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : v ^ v >> 31 >>> 1"
#define IS_NAN64 "(v[1] & 0x7fffffff | (v[0] ? 1 : 0)) > 0x7ff00000"
#define FLOAT64_KEY \
    IS_NAN64 " ? 0x7ff80000 : v[1] ^ v[1] >> 31 >>> 1, (" IS_NAN64 " ? 0 : v[0] ^ v[1] >> 31) ^ 1 << 31"

typedef struct codec {
    const char *encode, *encode_with_index, *decode;
    int key_words;
    bool reads_bits; /* whether the elements are read and written as `key_words` int32s */
} codec;

static codec codec_of(weft_element element) {
    switch (element) {
    case WEFT_FLOAT32:
        return (codec){OF_CELL(FLOAT32_KEY), OF_CELL("[" FLOAT32_KEY ", x]"), OF_CELL("v ^ v >> 31 >>> 1"), 1,
                       true};
    case WEFT_FLOAT64:
        return (codec){OF_CELL("[" FLOAT64_KEY "]"), OF_CELL("[" FLOAT64_KEY ", x]"),
                       OF_CELL("[v[1] ^ 1 << 31 ^ v[0] >> 31, v[0] ^ v[0] >> 31 >>> 1]"), 2, true};
    case WEFT_UINT32:
        return (codec){OF_CELL(UINT32_KEY), OF_CELL("[" UINT32_KEY ", x]"), OF_CELL(UINT32_KEY), 1, true};
    default: return (codec){OF_CELL("v"), OF_CELL("[v, x]"), OF_CELL("v"), 1, false};
    }
}

static weft_operand as_words(weft_operand operand, int count) {
    operand.layout.element = WEFT_INT32;
    operand.layout.components = count;
    operand.layout.flags = 0;
    return operand;
}

void weft_append_sort(weft_expander *e, weft_operand values, bool gives_indices, weft_operand result) {
    codec c = codec_of(values.layout.element);
    size_t length = values.layout.size[0];
    int words = c.key_words + gives_indices;
    if (c.reads_bits)
        values = as_words(values, c.key_words);
    if (c.reads_bits && !gives_indices)
        result = as_words(result, c.key_words);
    weft_operand records[2];
    for (size_t i = 0; i < 2; i++)
        records[i] = as_words(weft_new_scratch(e, (weft_grid){1, {length}}, words), words);

    weft_append_helper(e, (weft_helper){gives_indices ? c.encode_with_index : c.encode, .arrays = {&values}},
                       &records[0]);
    const char *merge = c.key_words == 2 ? MERGE_WIDE_SOURCE
                        : gives_indices  ? MERGE_INDEXED_SOURCE
                                         : MERGE_WORDS_SOURCE;
    uint32_t level = 0;
    for (; (size_t)1 << level < length; level++) {
        weft_value scalar = weft_number(level);
        weft_append_helper(e, (weft_helper){merge, {&records[level % 2]}, .scalar = &scalar},
                           &records[1 - level % 2]);
    }
    const char *decode = gives_indices ? OF_CELL("v[v.length - 1]") : c.decode;
    weft_append_helper(e, (weft_helper){decode, .arrays = {&records[level % 2]}}, &result);
}
