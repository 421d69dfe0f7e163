/* Tests when a kernel is compiled again. Code is shared across the process, so each test has a source of its
 * own. */
#include "support.h"

enum { CALL_COUNT = 200, FEW_COMPILES = 10 };

static float ramp[CALL_COUNT * 2], out[CALL_COUNT];

static int fill_ramp(__attribute__((unused)) void **state) {
    for (size_t i = 0; i < COUNT_OF(ramp); i++)
        ramp[i] = (float)i;
    return 0;
}

/* Makes `call` with 1, 2, 3... on one kernel, and returns how many compilations that took. */
static uint64_t count_compiles(const char *source, unsigned flags,
                               void (*call)(weft_kernel *kernel, size_t n)) {
    uint64_t before = weft_compile_count();
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_set_flags(kernel, flags);
    for (size_t n = 1; n <= CALL_COUNT; n++)
        call(kernel, n);
    weft_kernel_destroy(kernel);
    return weft_compile_count() - before;
}

static void pass_fraction(weft_kernel *kernel, size_t n) {
    assert_true(run_cell(kernel, ARGUMENTS(weft_number(n + 0.5))) == n + 1.5);
}

TEST(new_values_need_no_compiling) {
    assert_int_equal(count_compiles("value => value + 1", 0, pass_fraction), 1);
}

/* Passes whole numbers and fractions, of either sign and past every width of integer, so both precisions are
 * used. */
static void pass_any_magnitude(weft_kernel *kernel, size_t n) {
    int64_t whole = (int64_t)((UINT64_C(1) << n % 53) + n) * (n % 3 ? 1 : -1);
    assert_true(run_cell(kernel, ARGUMENTS(weft_number((double)whole))) == whole % 7);
    assert_true(run_cell(kernel, ARGUMENTS(weft_number(n + 0.5))) == n % 7 + 0.5);
}

TEST(changing_magnitudes_compile_a_few_times) {
    assert_in_range(count_compiles("value => value % 7", 0, pass_any_magnitude), 1, 2 * FEW_COMPILES);
}

static void pass_length(weft_kernel *kernel, size_t n) {
    assert_true(run_cell(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, ramp, n))) == n - 1);
}

TEST(changing_argument_sizes_compile_a_few_times) {
    assert_in_range(count_compiles("a => a[a.length - 1]", 0, pass_length), 1, FEW_COMPILES);
    assert_int_equal(count_compiles("b => b[b.length - 1]", WEFT_DYNAMIC_ARGUMENTS, pass_length), 1);
}

static void pass_stride(weft_kernel *kernel, size_t n) {
    weft_value rows = weft_array_2d(WEFT_FLOAT32, ramp, 2, 2);
    rows.as.array.row_stride = n + 1;
    assert_true(run_cell(kernel, ARGUMENTS(rows)) == n + 2);
}

TEST(changing_strides_compile_a_few_times) {
    assert_in_range(count_compiles("m => m[1][1]", 0, pass_stride), 1, FEW_COMPILES);
}

static void resize_output(weft_kernel *kernel, size_t n) {
    assert_ok(run(kernel, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, out, n)));
    assert_true(out[0] == n && out[n - 1] == n);
}

TEST(changing_output_sizes_compile_a_few_times) {
    assert_in_range(count_compiles("() => this.output.x", 0, resize_output), 1, FEW_COMPILES);
    assert_int_equal(count_compiles("() => +this.output.x", WEFT_DYNAMIC_OUTPUT, resize_output),
                     2); /* one for narrow grids and one for wide */
}

static void change_constant(weft_kernel *kernel, size_t n) {
    assert_ok(set_constant(kernel, "n", weft_number((double)n)));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == n);
}

TEST(changing_constant_compiles_a_few_times) {
    const char *source =
        "() => { let trips = 0; for (let i = 0; i < this.constants.n; i++) trips++; return trips; }";
    assert_in_range(count_compiles(source, 0, change_constant), 1, FEW_COMPILES);
}

TEST(constant_that_sizes_an_array_may_keep_changing) {
    weft_kernel *kernel = make_kernel("() => new Float32Array(this.constants.n).length");
    for (size_t n = 1; n <= 2 * FEW_COMPILES; n++)
        change_constant(kernel, n);
    weft_kernel_destroy(kernel);
}

static void change_field(weft_kernel *kernel, size_t n) {
    weft_value time = weft_number(n / 4.0);
    weft_value clock = {.kind = WEFT_RECORD, .as.items = {1, &time, (const char *[]){"time"}}};
    assert_ok(set_constant(kernel, "clock", clock));
    assert_true(run_cell(kernel, NO_ARGUMENTS) == n);
}

TEST(changing_field_of_a_constant_compiles_a_few_times) {
    assert_in_range(count_compiles("() => this.constants.clock.time * 4", 0, change_field), 1, FEW_COMPILES);
}

static void change_loop_limit(weft_kernel *kernel, size_t n) {
    weft_kernel_set_loop_limit(kernel, (uint32_t)n);
    assert_true(run_cell(kernel, NO_ARGUMENTS) == n);
}

TEST(changing_loop_limit_compiles_a_few_times) {
    assert_in_range(count_compiles("() => { let n = 0; for (;;) n++; return n; }", 0, change_loop_limit), 1,
                    FEW_COMPILES);
}

static void alternate_element_types(weft_kernel *kernel, size_t n) {
    const uint8_t bytes[] = {0, 1};
    weft_value array =
        weft_array_1d(n % 2 ? WEFT_UINT8 : WEFT_FLOAT32, n % 2 ? (const void *)bytes : ramp, 2);
    assert_true(run_cell(kernel, ARGUMENTS(array)) == 1);
}

TEST(each_element_type_compiles_once) {
    assert_int_equal(count_compiles("a => a[1]", 0, alternate_element_types), 2);
}

TEST(new_kernels_of_one_source_share_code) {
    uint64_t before = weft_compile_count();
    for (int i = 0; i < CALL_COUNT; i++)
        assert_ok(run_source("() => 1234", NO_ARGUMENTS, FLOATS(out)));
    assert_int_equal(weft_compile_count() - before, 1);
}

TEST(new_kernel_with_a_new_constant_for_each_call_compiles_a_few_times) {
    uint64_t before = weft_compile_count();
    for (size_t n = 1; n <= CALL_COUNT; n++) {
        weft_kernel *kernel = make_kernel("() => this.constants.n");
        change_constant(kernel, n);
        weft_kernel_destroy(kernel);
    }
    assert_in_range(weft_compile_count() - before, 1, FEW_COMPILES);
}

TEST(run_after_prepare_needs_no_compiling) {
    weft_kernel *kernel = make_kernel("() => 5678");
    weft_array layout = weft_array_1d(WEFT_FLOAT32, NULL, 1).as.array;
    assert_ok(weft_kernel_prepare(kernel, NO_ARGUMENTS, &layout, &last_error));
    uint64_t before = weft_compile_count();
    assert_true(run_cell(kernel, NO_ARGUMENTS) == 5678);
    assert_int_equal(weft_compile_count(), before);
    weft_kernel_destroy(kernel);
}

/* Each of these calls follows one that differs from it in one thing. */
TEST(a_call_like_the_last_sees_what_has_changed) {
    weft_kernel *kernel = make_kernel("(a, n) => a[1][0] + n + a.length * 100");
    const int32_t wholes[] = {7, 8, 9, 10};
    weft_value gapped = weft_array_2d(WEFT_FLOAT32, ramp, 2, 2);
    gapped.as.array.row_stride = 5;
    weft_buffer *buffer = make_buffer(weft_array_2d(WEFT_FLOAT32, ramp + 20, 2, 2));
    const weft_value usual[] = {weft_array_2d(WEFT_FLOAT32, ramp, 2, 2), weft_number(1)};
    const struct {
        weft_value arguments[2];
        float result;
    } calls[] = {{{usual[0], weft_number(0.5)}, 202.5F},
                 {{usual[0], weft_boolean(false)}, 202},
                 {{weft_array_2d(WEFT_FLOAT32, ramp + 10, 2, 2), usual[1]}, 213},
                 {{weft_array_2d(WEFT_FLOAT32, ramp, 2, 3), usual[1]}, 303},
                 {{weft_array_2d(WEFT_INT32, wholes, 2, 2), usual[1]}, 210},
                 {{gapped, usual[1]}, 206},
                 {{weft_buffer_value(buffer), usual[1]}, 223}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_true(run_cell(kernel, usual, 2) == 203);
        assert_true(run_cell(kernel, calls[i].arguments, 2) == calls[i].result);
    }
    weft_buffer_release(buffer);
    weft_kernel_destroy(kernel);
}

TEST(a_call_like_the_last_is_still_checked) {
    weft_kernel *kernel = make_kernel("(a, n) => a[0] - n");
    const struct {
        weft_value array;
        const char *word;
    } calls[] = {{weft_array_1d(WEFT_FLOAT32, NULL, 2), "NULL"},
                 {weft_array_1d(WEFT_FLOAT32, (char *)ramp + 1, 2), "aligned"},
                 {weft_buffer_value(NULL), "NULL"}};
    weft_value result = weft_array_1d(WEFT_FLOAT32, out, 1);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_ok(run(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, ramp, 2), weft_number(1)), result));
        for (int time = 0; time < 2; time++)
            assert_fails(run(kernel, ARGUMENTS(calls[i].array, weft_number(1)), result), WEFT_ERROR_ARGUMENT,
                         calls[i].word);
    }
    weft_kernel_destroy(kernel);
}

int run_variant_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_values_need_no_compiling),
        cmocka_unit_test(changing_magnitudes_compile_a_few_times),
        cmocka_unit_test(changing_argument_sizes_compile_a_few_times),
        cmocka_unit_test(changing_strides_compile_a_few_times),
        cmocka_unit_test(changing_output_sizes_compile_a_few_times),
        cmocka_unit_test(changing_constant_compiles_a_few_times),
        cmocka_unit_test(constant_that_sizes_an_array_may_keep_changing),
        cmocka_unit_test(changing_field_of_a_constant_compiles_a_few_times),
        cmocka_unit_test(changing_loop_limit_compiles_a_few_times),
        cmocka_unit_test(each_element_type_compiles_once),
        cmocka_unit_test(new_kernels_of_one_source_share_code),
        cmocka_unit_test(new_kernel_with_a_new_constant_for_each_call_compiles_a_few_times),
        cmocka_unit_test(run_after_prepare_needs_no_compiling),
        cmocka_unit_test(a_call_like_the_last_sees_what_has_changed),
        cmocka_unit_test(a_call_like_the_last_is_still_checked),
    };
    return cmocka_run_group_tests(tests, fill_ramp, NULL);
}
