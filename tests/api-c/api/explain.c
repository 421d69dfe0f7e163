/* Tests weft_kernel_explain, and through it which optimisations a kernel gets. */
#include <stdio.h>
#include <string.h>

#include "support.h"

enum { SIZE = 256 };

/* Explains the kernel for `rows` rows of a grid that is SIZE wide, and destroys it. `a` is a matrix, `flat`
 * the same with one axis, and `n` is SIZE. */
static char *explain(weft_kernel *kernel, size_t rows) {
    static float data[SIZE * SIZE];
    weft_array result = weft_array_2d(WEFT_FLOAT32, NULL, SIZE, rows).as.array;
    assert_ok(weft_kernel_prepare(
        kernel, ARGUMENTS(weft_array_2d(WEFT_FLOAT32, data, SIZE, SIZE), FLOATS(data), weft_number(SIZE)),
        &result, &last_error));
    char *text = NULL;
    assert_ok(weft_kernel_explain(kernel, &text, &last_error));
    weft_kernel_destroy(kernel);
    return text;
}

static bool says_of_rows(size_t rows, const char *body, const char *words) {
    char source[512];
    snprintf(source, sizeof source, "function (a, flat, n) { const {x, y} = this.thread; let s = 0; %s }",
             body);
    char *text = explain(make_kernel(source), rows);
    bool is_found = strstr(text, words);
    weft_text_free(text);
    return is_found;
}

static bool says(const char *body, const char *words) {
    return says_of_rows(SIZE, body, words);
}

TEST(there_is_nothing_to_explain_before_a_run) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    char *text = NULL;
    assert_fails(weft_kernel_explain(kernel, &text, &last_error), WEFT_ERROR_ARGUMENT, "run it first");
    assert_fails(weft_kernel_explain(kernel, NULL, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    weft_kernel_destroy(kernel);
}

TEST(every_device_is_named) {
    assert_true(says("return x;", weft_device_description(device)));
}

TEST(each_read_is_listed_once_in_order) {
    weft_kernel *kernel =
        make_kernel("\xef\xbb\xbf"
                    "function (a, flat) { const é = flat[0], {x, y} = this.thread;\r\n"
                    "  const unused = a[1][1], row = a[y];\r\n"
                    "  return é + row[x] + a[y][x] + at(flat, x) + at(flat, x * x % 71) + a[y][\r\n"
                    "    255 - x]; }");
    assert_ok(weft_kernel_add_function(kernel, "at", "function (list, i) { return list[i]; }", &last_error));
    char *text = explain(kernel, SIZE);
    assert_string_equal(strstr(text, "Reads:"), "Reads:\n"
                                                "  1:32  flat[0]  broadcast\n"
                                                "  2:18  a[1][1]  not needed\n"
                                                "  3:14  row[x]  load\n"
                                                "  3:23  a[y][x]  load\n"
                                                "  3:70  a[y][...  shuffled load\n"
                                                "  at:1:29  list[i]  load or gather\n");
    weft_text_free(text);
}

TEST(reads_at_the_border_are_reported_apart) {
    assert_true(says("return a[y][Math.max(x - 1, 0)];", "  load (at the border: "));
}

TEST(narrow_grids_fill_the_lanes_and_spoil_no_others) {
    static float out[SIZE * SIZE];
    weft_kernel *kernel = make_kernel("function () { let s = this.thread.x; for (let i = 0; i < 3; i++) s += "
                                      "this.thread.y * this.output.y; return s; }");
    weft_kernel_set_flags(kernel, WEFT_DYNAMIC_OUTPUT);
    static const size_t sizes[][2] = {{SIZE, SIZE}, {1, 999}, {1, 70}, {9, 2}, {1, 300}, {SIZE, 200}};
    static const char *const words[] = {"4 vectors", "as one row", "as one row",
                                        "1 vector",  "as one row", "4 vectors"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t width = sizes[i][0], height = sizes[i][1];
        char *text = NULL;
        assert_ok(run(kernel, NO_ARGUMENTS, weft_array_2d(WEFT_FLOAT32, out, width, height)));
        assert_true(out[width * height - 1] == width - 1 + 3 * (height - 1) * height);
        assert_ok(weft_kernel_explain(kernel, &text, &last_error));
        assert_non_null(strstr(text, words[i]));
        weft_text_free(text);
    }
    weft_kernel_destroy(kernel);
}

TEST(lanes_that_read_their_own_rows_use_transposed_loads) {
    assert_true(says_of_rows(1, "for (let i = 0; i < n; i++) s += a[x][i]; return s;", "  grouped load\n"));
    assert_true(
        says_of_rows(1, "for (let i = 0; i < flat[0]; i++) s += a[x][i]; return s;", "  transposed load\n"));
    assert_true(says_of_rows(1, "for (let i = flat[0]; i-- > 0;) s += flat[x * n + i]; return s;",
                             "  transposed load\n"));
    assert_true(says("return a[x][y];", "  transposed load\n"));
    assert_true(says_of_rows(1, "for (let i = 0; i < 2; i++) s += a[x][i]; return s;", "  gather\n"));
    assert_true(says_of_rows(1, "for (let i = 0; i < n; i++) s += a[x][i * i]; return s;", "  gather\n"));
}

TEST(shared_work_is_done_once) {
    assert_true(says("for (let i = 0; i < n; i++) s += flat[i]; return a[y][x] / s;", "each thread"));
    assert_true(says("for (let i = 0; i < n; i++) s += a[y][i]; return a[y][x] / s;", "each row"));
    assert_true(says("for (let i = 0; i < n; i++) s += a[i][x]; return a[y][x] / s;", "each column"));
    assert_true(says("for (let i = 0; i < 9; i++) s += Math.exp(i * flat[0]) * a[y][x + i]; return s;",
                     "flat[0]  broadcast, shared"));
    assert_true(says("const w = new Float32Array(40); for (let i = 0; i < 40; i++) w[i] = flat[i] / n;"
                     "for (let i = 0; i < 40; i++) s += w[i] * a[y][x + i]; return s;",
                     "flat[i]  broadcast, shared"));
    assert_true(says("s = flat[0]; while (s > 1) s *= flat[1]; return s + x;", "each thread"));
}

TEST(work_behind_a_guard_is_shared_unless_its_length_differs) {
    assert_true(says("if (a[y][x] > 0) for (let i = 0; i < n; i++) s += flat[i]; return s;", "hared"));
    assert_false(says("if (a[y][x] > 0) for (let i = 0; i < n - x; i++) s += flat[i]; return s;", "hared"));
    assert_false(
        says("for (let i = 0; i < n && s < a[y][x]; i++) s += Math.exp(flat[i]); return s;", "hared"));
}

TEST(panels_are_packed_for_tiles_of_several_rows) {
    const char *product = "for (let i = 0; i < n; i++) s += a[y][i] * flat[i * n + x]; return s;";
    assert_true(says(product, "flat[i * n + x]  load, shared\n"));
    assert_false(says(product, "Tile: 1 row"));
    assert_false(says_of_rows(2, product, "hared"));
    assert_true(
        says("for (let i = 0; i < n; i++) s += a[y][i] * a[x][i]; return s;", "transposed load, shared"));
}

int run_explain_tests(void) {
    const struct CMUnitTest anywhere[] = {
        cmocka_unit_test(there_is_nothing_to_explain_before_a_run),
        cmocka_unit_test(every_device_is_named),
    };
    const struct CMUnitTest on_cpu[] = {
        cmocka_unit_test(each_read_is_listed_once_in_order),
        cmocka_unit_test(reads_at_the_border_are_reported_apart),
        cmocka_unit_test(narrow_grids_fill_the_lanes_and_spoil_no_others),
        cmocka_unit_test(lanes_that_read_their_own_rows_use_transposed_loads),
        cmocka_unit_test(shared_work_is_done_once),
        cmocka_unit_test(work_behind_a_guard_is_shared_unless_its_length_differs),
        cmocka_unit_test(panels_are_packed_for_tiles_of_several_rows),
    };
    return cmocka_run_group_tests(anywhere, NULL, NULL) +
           (strcmp(weft_device_name(device), "cpu") == 0 ? cmocka_run_group_tests(on_cpu, NULL, NULL) : 0);
}
