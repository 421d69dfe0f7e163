/* Tests that each optimisation happens, by searching the emitted code. The kernel cases show that none
 * changes a result. */
#include <stdio.h>
#include <string.h>

#include "support.h"

enum { SIZE = 256 };

/* Returns the code for a SIZE by SIZE grid. `a` is a matrix, `flat` the same with one axis, and `n` is
 * SIZE. */
static char *code_of(const char *body, const char *format) {
    static float data[SIZE * SIZE];
    char source[512];
    snprintf(source, sizeof source, "function (a, flat, n) { const {x, y} = this.thread; %s }", body);
    weft_array result = weft_array_2d(WEFT_FLOAT32, NULL, SIZE, SIZE).as.array;
    weft_kernel *kernel = make_kernel(source);
    char *code = NULL;
    assert_ok(weft_kernel_emit(
        kernel, ARGUMENTS(weft_array_2d(WEFT_FLOAT32, data, SIZE, SIZE), FLOATS(data), weft_number(SIZE)),
        &result, format, &code, &last_error));
    weft_kernel_destroy(kernel);
    return code;
}

static bool code_has(const char *body, const char *format, const char *text) {
    char *code = code_of(body, format);
    bool is_found = strstr(code, text);
    weft_text_free(code);
    return is_found;
}

static bool ir_has(const char *body, const char *text) {
    return code_has(body, "ir", text);
}

TEST(proved_bounds_checks_are_removed) {
    assert_false(ir_has("return flat[y * n + x];", "inside"));
    assert_false(ir_has("return a[y][Math.min(x + 1, n - 1)];", "inside"));
    assert_false(ir_has("if (x === 0) return 0; return a[y][x - 1];", "inside"));
    assert_true(ir_has("return a[y][x + 1];", "inside"));
}

TEST(a_read_that_every_trip_repeats_is_made_before_the_loop) {
    char *code = code_of("let s = 0; for (let i = 0; i < n; i++) { if (i === x) continue;"
                         "s += a[y][i] - flat[x * 300]; } return s;",
                         "ir");
    assert_true(strstr(code, "load array1") < strstr(code, "loop"));
    assert_true(strstr(code, "load array0") > strstr(code, "loop"));
    weft_text_free(code);
    assert_true(
        ir_has("let s = 0; for (let i = 0; i < n; i++) { if (x === 0) break; s += a[y][x - 1]; } return s;",
               "inside"));
}

/* Returns whether the kernel has code for an interior, and that code has no gather, mask or division in
 * it. */
static bool has_plain_interior(const char *body) {
    char *code = code_of(body, "llvm");
    char *start = strstr(code, "@interior(");
    if (start)
        *strstr(start, "\n}") = '\0';
    bool is_plain =
        start && !strstr(start, "masked") && !strstr(start, "rem ") && !strstr(start, "extractelement");
    weft_text_free(code);
    return is_plain;
}

TEST(edges_vanish_from_the_interior) {
    assert_true(has_plain_interior("return a[y - 1][x + 1] + a[y][Math.max(x - 2, 0)];"));
    assert_true(has_plain_interior("return flat[(y + 1) % n * n + (x - 1 + n) % n];"));
    assert_true(has_plain_interior("if (x === 0 || y === n - 1) return 0; return a[y + 1][x - 1];"));
    assert_true(has_plain_interior(
        "let s = 0; for (let i = -3; i <= 3; i++) s += a[y][x + i < 0 ? 0 : x + i]; return s;"));
    assert_false(code_has("return a[y][x];", "llvm", "@interior("));
}

/* Returns whether the code for this grid has `text` in it. `a` is a SIZE by SIZE matrix. */
static bool code_on_grid_has(weft_value grid, const char *result, const char *text) {
    static float data[SIZE * SIZE];
    char source[256];
    snprintf(source, sizeof source, "function (a) { const {x, y} = this.thread; return %s; }", result);
    weft_kernel *kernel = make_kernel(source);
    char *code = NULL;
    assert_ok(weft_kernel_emit(kernel, ARGUMENTS(weft_array_2d(WEFT_FLOAT32, data, SIZE, SIZE)),
                               &grid.as.array, "llvm", &code, &last_error));
    bool is_found = strstr(code, text);
    weft_text_free(code);
    weft_kernel_destroy(kernel);
    return is_found;
}

TEST(grids_are_reshaped_to_suit_the_lanes) {
    weft_value flat = weft_array_1d(WEFT_FLOAT32, NULL, 96 * 50);
    assert_false(code_on_grid_has(flat, "a[Math.floor(x / 96)][x % 96]", "gather"));
    assert_false(
        code_on_grid_has(flat, "a[Math.floor(x % 480 / 96)][x - Math.floor(x / 96) * 96]", "gather"));
    assert_false(code_on_grid_has(weft_array_2d(WEFT_FLOAT32, NULL, 1, SIZE), "a[0][y]", "masked"));
    assert_true(code_on_grid_has(weft_array_1d(WEFT_FLOAT32, NULL, 3), "a[0][x]", "masked"));
}

TEST(whole_numbers_are_stored_as_integers) {
    assert_false(ir_has("return flat[(y * n + x) % 1000] + a[Math.floor(x / 3)][y];", "f64"));
    assert_true(ir_has("return (x * 1e9 + y) & 255;", "i64"));
    assert_true(ir_has("return flat[Math.floor(a[y][x]) * n];", "f64"));
}

TEST(accumulator_is_bounded_by_the_trips) {
    const char *counting =
        "let k = 0; for (let i = 0; i < 100; i++) if (a[y][i] > x) k += 2; return flat[k];";
    assert_false(ir_has(counting, "inside"));
    assert_false(ir_has(counting, "i64"));
}

TEST(counted_loops_have_no_cap) {
    assert_false(ir_has("let s = 0; for (let i = 0; i < n; i++) s += a[y][i]; return s;", "report"));
    assert_false(ir_has("let s = 0, i = n; while (i > 0) s += a[y][--i]; return s;", "report"));
    assert_false(ir_has("let s = 0; for (let t = 0; t < 1; t += 0.01) s += t * x; return s;", "report"));
    assert_true(ir_has("let s = a[y][x]; while (s > 1) s *= a[0][0]; return s;", "report"));
}

TEST(vectors_and_records_live_in_registers) {
    assert_false(
        ir_has("let p = {at: [x, y]}; for (let i = 0; i < n; i++) { const q = p; p = {at: [q.at[1], i]}; "
               "q.at[i & 1] += 1; } return p.at;",
               "local"));
    assert_true(ir_has("const bins = new Float32Array(32); bins[x & 31] = 1; return bins[y & 31];", "local"));
}

TEST(constant_array_is_a_table) {
    assert_true(ir_has("return [2, 3, 5, 7, 11, 13][x % 6];", "= 2, 3, 5, 7, 11, 13"));
    assert_false(ir_has("return [2, 3, 5, 7, 11, 13][x % 6];", "set"));
}

TEST(cheap_branches_become_selects) {
    assert_false(ir_has("let v = a[y][x]; if (v > 1 && x > 2) v = 1; return v;", "if @"));
    assert_true(ir_has("let v = a[y][x]; if (v > 1) v = Math.exp(v); return v;", "if @"));
}

TEST(contiguous_reads_are_no_gathers) {
    assert_false(code_has("return flat[y * n + x] + a[y][x] + a[y][0];", "lir", "gather"));
    assert_true(code_has("return a[x][x];", "lir", "gather"));
}

TEST(rows_of_lanes_are_transposed_out_of_line) {
    assert_true(code_has("return a[x][y];", "llvm", "call i32 @transpose"));
    assert_false(code_has("return a[x][x];", "llvm", "@transpose"));
}

TEST(shared_loop_is_only_in_the_precompute_stage) {
    char *code =
        code_of("let s = 0; for (let i = 0; i < n; i++) s += Math.sqrt(a[y][i]); return s * x;", "llvm");
    char *main_stage = strstr(code, "@kernel(");
    *strstr(main_stage, "\n}") = '\0';
    assert_null(strstr(main_stage, "sqrt"));
    assert_non_null(strstr(strstr(code, "@kernel.precompute("), "sqrt"));
    weft_text_free(code);
}

TEST(only_divergent_loops_test_masks) {
    const char *bits_of_mask = " x i1> %";
    assert_false(
        code_has("let s = x; for (let i = 0; i < y; i++) s = s * 0.5 + 1; return s;", "llvm", bits_of_mask));
    assert_true(
        code_has("let s = y; for (let i = 0; i < x; i++) s = s * 0.5 + 1; return s;", "llvm", bits_of_mask));
}

TEST(common_functions_are_no_calls) {
    const char *common = "const v = a[y][x]; return Math.exp(v) + Math.log(v) + Math.tanh(v) + v ** y;";
    assert_false(code_has(common, "llvm", "libm"));
    assert_true(code_has("return Math.sin(a[y][x]);", "llvm", "unusual"));
    assert_true(code_has("return Math.sin(a[y][0]);", "llvm", "unusual"));
    assert_false(code_has("return Math.atan(a[y][x]);", "llvm", "libm"));
    assert_true(code_has("return Math.tan(a[y][x]);", "llvm", "libm"));
}

TEST(small_powers_in_the_source_are_multiplies) {
    assert_false(
        ir_has("const v = a[y][x], p = 5; return v ** 3 + Math.pow(v, p) + v ** -2 + v ** 0.5;", "pow"));
    assert_false(ir_has("const v = a[y][x]; return v ** 1.5 + v ** -1.5 + v ** -0.5;", "pow"));
    assert_true(ir_has("return a[y][x] ** 9;", "pow"));
    assert_true(ir_has("return a[y][x] ** (n - 253);", "pow"));
}

TEST(shared_divisor_is_inverted_once) {
    assert_false(code_has("return x % (y + 1) + Math.floor(x / (y + 2));", "llvm", "fdiv <"));
    assert_true(code_has("return y % (x + 1);", "llvm", "fdiv <"));
}

int run_code_shape_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proved_bounds_checks_are_removed),
        cmocka_unit_test(a_read_that_every_trip_repeats_is_made_before_the_loop),
        cmocka_unit_test(edges_vanish_from_the_interior),
        cmocka_unit_test(grids_are_reshaped_to_suit_the_lanes),
        cmocka_unit_test(whole_numbers_are_stored_as_integers),
        cmocka_unit_test(accumulator_is_bounded_by_the_trips),
        cmocka_unit_test(counted_loops_have_no_cap),
        cmocka_unit_test(vectors_and_records_live_in_registers),
        cmocka_unit_test(constant_array_is_a_table),
        cmocka_unit_test(cheap_branches_become_selects),
        cmocka_unit_test(contiguous_reads_are_no_gathers),
        cmocka_unit_test(rows_of_lanes_are_transposed_out_of_line),
        cmocka_unit_test(shared_loop_is_only_in_the_precompute_stage),
        cmocka_unit_test(only_divergent_loops_test_masks),
        cmocka_unit_test(common_functions_are_no_calls),
        cmocka_unit_test(small_powers_in_the_source_are_multiplies),
        cmocka_unit_test(shared_divisor_is_inverted_once),
    };
    /* The interpreter is given no optimised code. */
    return strcmp(weft_device_name(device), "cpu") == 0 ? cmocka_run_group_tests(tests, NULL, NULL) : 0;
}
