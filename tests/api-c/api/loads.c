/* Tests the vector loads that the CPU backend uses in place of a gather: that they are chosen, read the right
 * cells, and stay inside the array. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "ir/interface.h"
#include "support.h"

enum { WIDTH = 67, ROWS = 2 };

/* Each of these index expressions is valid in both JavaScript and C. */
#define INDICES(X)               \
    X(x)                         \
    X(2 * x + 1)                 \
    X(n - 1 - x)                 \
    X(n + 20 - 3 * x)            \
    X(x + 9 < n ? x + 9 : n - 1) \
    X(x ^ 5)                     \
    X(x >> 1)                    \
    X(n - 1 - (x >> 5))          \
    X((x * x) % 71)
#define AS_TEXT(index) #index,
#define AS_NUMBER(index) index,

static const char *const index_texts[] = {INDICES(AS_TEXT)};

static weft_kernel *make_reader(const char *index) {
    char source[160];
    snprintf(source, sizeof source,
             "function (a) { const {x, y} = this.thread, n = a[0].length; return a[y][%s]; }", index);
    return make_kernel(source);
}

static void assert_reads(weft_kernel *kernel, size_t which, weft_value argument) {
    const weft_array *array = &argument.as.array;
    int n = (int)array->size[0], components = array->components;
    float out[ROWS * WIDTH * WEFT_MAX_VECTOR] = {0};
    weft_value result = weft_array_2d(WEFT_FLOAT32, out, WIDTH, ROWS);
    result.as.array.components = components;
    assert_ok(run(kernel, ARGUMENTS(argument), result));
    for (int i = 0; i < ROWS * WIDTH * components; i++) {
        int x = i / components % WIDTH, y = i / components / WIDTH;
        int index = (int[]){INDICES(AS_NUMBER)}[which];
        int64_t at = (int64_t)array->row_stride * y + (int64_t)index * components + i % components;
        float expected =
            index >= 0 && index < n ? (float)weft_element_at(array->data, array->element, at) : 0;
        if (out[i] != expected)
            fail_msg("a[%d][%s] at x = %d is %g, not %g, for %d by %d of element %d", y, index_texts[which],
                     x, out[i], expected, n, components, array->element);
    }
}

/* Checks the reads with the array at each end of the memory. Its rows have a gap of one element. */
static void assert_reads_at_fences(weft_kernel *kernel, size_t which, weft_array kind, char *memory,
                                   size_t bytes) {
    weft_value argument = weft_array_2d(kind.element, memory, kind.size[0], ROWS);
    weft_array *array = &argument.as.array;
    array->components = kind.components;
    array->row_stride = kind.size[0] * (size_t)kind.components + 1;
    assert_reads(kernel, which, argument);
    array->data = memory + bytes - (ROWS * array->row_stride - 1) * weft_element_bytes(kind.element);
    assert_reads(kernel, which, argument);
}

TEST(cells_are_right_up_to_the_ends_of_memory) {
    static const weft_array kinds[] = {
        {.element = WEFT_FLOAT32, .components = 1}, {.element = WEFT_FLOAT32, .components = 3},
        {.element = WEFT_UINT8, .components = 4},   {.element = WEFT_INT8, .components = 2},
        {.element = WEFT_INT16, .components = 1},
    };
    static const size_t sizes[] = {3, WIDTH, 2 * WIDTH};
    size_t bytes = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = map_fenced(bytes);
    for (size_t i = 0; i < bytes; i++) /* read as floats, these bytes are all finite and normal */
        memory[i] = (char)(i % 4 == 3 ? 0xc0 + i % 7 : i % 251);
    for (size_t which = 0; which < COUNT_OF(index_texts); which++) {
        for (size_t k = 0; k < COUNT_OF(kinds); k++) {
            weft_kernel *kernel = make_reader(index_texts[which]);
            weft_kernel_set_flags(kernel, (which + k) % 2 ? WEFT_DYNAMIC_ARGUMENTS : 0);
            weft_array kind = kinds[k];
            for (size_t i = 0; i < COUNT_OF(sizes); i++) {
                kind.size[0] = sizes[i];
                assert_reads_at_fences(kernel, which, kind, memory, bytes);
            }
            weft_kernel_destroy(kernel);
        }
    }
    unmap_fenced(memory, bytes);
}

/* Returns how often `text` occurs in the code outside the interior's function, for a row of 64 cells that
 * read from rows of 256. Gathers are counted in LIR, since LLVM is not given them for every processor. */
static int count_in_code(const char *index, weft_element element, int components, const char *text) {
    static float data[ROWS * 256 * WEFT_MAX_VECTOR];
    weft_value argument = weft_array_2d(element, data, 256, ROWS);
    argument.as.array.components = components;
    weft_array result = weft_array_1d(WEFT_FLOAT32, NULL, 64).as.array;
    weft_kernel *kernel = make_reader(index);
    char *code = NULL;
    bool is_lir = strcmp(text, "gather") == 0;
    assert_ok(
        weft_kernel_emit(kernel, ARGUMENTS(argument), &result, is_lir ? "lir" : "llvm", &code, &last_error));
    int count = 0;
    for (const char *at = strstr(strstr(code, is_lir ? "entry kernel(" : "@kernel("), text); at;
         at = strstr(at + 1, text))
        count++;
    weft_text_free(code);
    weft_kernel_destroy(kernel);
    return count;
}

TEST(short_strides_are_no_gathers) {
    assert_int_equal(count_in_code("2 * x + 1", WEFT_FLOAT32, 1, "gather"), 0);
    assert_int_equal(count_in_code("n - 1 - x", WEFT_FLOAT64, 1, "gather"), 0);
    assert_int_not_equal(count_in_code("40 * x", WEFT_FLOAT32, 1, "gather"), 0);
}

TEST(components_share_their_loads) {
    assert_int_equal(count_in_code("x", WEFT_FLOAT32, 3, "= load <"), 3);
    assert_int_equal(count_in_code("x", WEFT_UINT8, 4, "= load <"), 1);
    assert_int_equal(count_in_code("Math.max(x - 1, 0)", WEFT_FLOAT32, 4, "= load <"), 4);
    assert_int_equal(count_in_code("x * x % 71", WEFT_UINT8, 4, "gather"), 1);
}

TEST(strides_are_speculated_only_for_likely_patterns) {
    bool has_permute = !strstr(weft_device_description(device), "128-bit");
    assert_int_equal(count_in_code("x ^ 5", WEFT_FLOAT32, 1, ".perm") > 0, has_permute);
    assert_int_equal(count_in_code("Math.floor(x / 3)", WEFT_FLOAT32, 1, ".perm") > 0, has_permute);
    assert_int_equal(count_in_code("Math.floor(x / 32)", WEFT_FLOAT32, 1, "= load float"), 1);
    assert_int_equal(count_in_code("x * x % 71", WEFT_FLOAT32, 1, "usual"), 0);
}

int run_load_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_are_right_up_to_the_ends_of_memory),
        cmocka_unit_test(short_strides_are_no_gathers),
        cmocka_unit_test(components_share_their_loads),
        cmocka_unit_test(strides_are_speculated_only_for_likely_patterns),
    };
    return strcmp(weft_device_name(device), "cpu") == 0 ? cmocka_run_group_tests(tests, NULL, NULL) : 0;
}
