/* Scans, compactions, counts and sorts, against loops in C. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { LONGEST = 70001 };

static weft_kernel *make_primitive(weft_primitive primitive) {
    skip_on_gl("it has no folds");
    weft_kernel *kernel = NULL;
    assert_ok(weft_kernel_create_primitive(device, primitive, &kernel, &last_error));
    return kernel;
}

/* The longest takes several rounds of the CPU's chunks, and other devices nothing that 4,099 does not. */
static size_t length_at(size_t index) {
    static const size_t lengths[] = {1, 16, 17, 4099, LONGEST, 0};
    return lengths[index] == LONGEST && strcmp(weft_device_name(device), "cpu") != 0 ? 0 : lengths[index];
}

TEST(scans_give_prefix_sums) {
    static int32_t in[LONGEST];
    static double actual[LONGEST], expected[LONGEST];
    weft_kernel *kernel = make_primitive(WEFT_SCAN), *exclusive = make_primitive(WEFT_EXCLUSIVE_SCAN);
    for (uint32_t i = 0; i < LONGEST; i++) {
        in[i] = (int32_t)(i * 0x9e3779b1);
        expected[i] = (i ? expected[i - 1] : 0) + in[i];
    }
    for (size_t i = 0, length = 0; (length = length_at(i)); i++) {
        assert_ok(run(kernel, ARGUMENTS(weft_array_1d(WEFT_INT32, in, length)),
                      weft_array_1d(WEFT_FLOAT64, actual, length)));
        assert_doubles(actual, expected, length);
        assert_ok(run(exclusive, ARGUMENTS(weft_array_1d(WEFT_INT32, in, length)),
                      weft_array_1d(WEFT_FLOAT64, actual, length)));
        assert_true(actual[0] == 0);
        assert_doubles(actual + 1, expected, length - 1);
    }
    float spoiled[] = {1, INFINITY, 2, NAN, 3};
    assert_ok(run(kernel, ARGUMENTS(FLOATS(spoiled)), weft_array_1d(WEFT_FLOAT64, actual, 5)));
    assert_doubles(actual, ((double[]){1, INFINITY, INFINITY, NAN, NAN}), 5);
    assert_ok(run(exclusive, ARGUMENTS(FLOATS(spoiled)), weft_array_1d(WEFT_FLOAT64, actual, 5)));
    assert_doubles(actual, ((double[]){0, 1, INFINITY, INFINITY, NAN}), 5);
    weft_kernel_destroy(exclusive);
    weft_kernel_destroy(kernel);
}

TEST(compaction_keeps_order_pads_and_stops_at_the_end) {
    static float keep[LONGEST];
    static uint32_t in[LONGEST], actual[LONGEST + 1], expected[LONGEST];
    weft_kernel *kernel = make_primitive(WEFT_COMPACT), *counter = make_primitive(WEFT_COUNT);
    for (size_t at = 0, length = 0; (length = length_at(at)); at++) {
        double counted = -1;
        size_t count = 0;
        memset(expected, 0, sizeof expected);
        for (uint32_t i = 0; i < length; i++) {
            in[i] = (i + 1) * 0x9e3779b1;
            keep[i] = (const float[]){0, NAN, -0.5F, 2}[i / 100 == 3 ? 0 : in[i] >> 30];
            if (keep[i] != 0 && !isnan(keep[i]))
                expected[count++] = in[i];
        }
        weft_value arguments[] = {weft_array_1d(WEFT_UINT32, in, length),
                                  weft_array_1d(WEFT_FLOAT32, keep, length)};
        assert_ok(run(counter, arguments + 1, 1, weft_array_1d(WEFT_FLOAT64, &counted, 1)));
        assert_true(counted == (double)count);
        for (size_t room = length; room > 0 && room >= length / 4; room /= 4) {
            actual[room] = 7;
            assert_ok(run(kernel, arguments, 2, weft_array_1d(WEFT_UINT32, actual, room)));
            assert_memory_equal(actual, expected, room * sizeof *actual);
            assert_int_equal(actual[room], 7);
        }
    }
    weft_kernel_destroy(kernel);
    weft_kernel_destroy(counter);
}

static int compare_int32s(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) - (*(const int32_t *)a < *(const int32_t *)b);
}

TEST(sorts_agree_with_qsort_and_are_stable) {
    static int32_t in[LONGEST], expected[LONGEST], sorted[LONGEST + 1], order[LONGEST + 1];
    weft_kernel *sort = make_primitive(WEFT_SORT), *argsort = make_primitive(WEFT_ARGSORT);
    for (uint32_t i = 0; i < LONGEST; i++)
        in[i] = (int32_t)(i % 1009 * 0x9e3779b1);
    for (size_t at = 0, length = 0; (length = length_at(at)); at++) {
        memcpy(expected, in, length * sizeof *in);
        qsort(expected, length, sizeof *expected, compare_int32s);
        weft_value values = weft_array_1d(WEFT_INT32, in, length);
        sorted[length] = order[length] = 7;
        assert_ok(run(sort, &values, 1, weft_array_1d(WEFT_INT32, sorted, length)));
        assert_ok(run(argsort, &values, 1, weft_array_1d(WEFT_INT32, order, length)));
        assert_memory_equal(sorted, expected, length * sizeof *sorted);
        for (size_t i = 0; i < length; i++) {
            assert_true((size_t)order[i] < length && in[order[i]] == expected[i]);
            assert_true(i == 0 || expected[i - 1] < expected[i] || order[i - 1] < order[i]);
        }
        assert_true(sorted[length] == 7 && order[length] == 7);
    }
    weft_kernel_destroy(sort);
    weft_kernel_destroy(argsort);
}

TEST(floats_sort_with_signed_zeros_and_subnormals_and_nan_last) {
    float singles[] = {NAN, 0, 1e-45F, -0.0F, INFINITY, -1e-45F, -INFINITY}, sorted[7];
    double doubles[] = {NAN, 0, 5e-324, -0.0, -NAN, -5e-324, 0};
    int32_t order[7];
    weft_kernel *sort = make_primitive(WEFT_SORT), *argsort = make_primitive(WEFT_ARGSORT);
    assert_ok(run(sort, ARGUMENTS(FLOATS(singles)), FLOATS(sorted)));
    assert_memory_equal(sorted, ((float[]){-INFINITY, -1e-45F, -0.0F, 0, 1e-45F, INFINITY}),
                        6 * sizeof *sorted);
    assert_true(isnan(sorted[6]));
    assert_ok(run(argsort, ARGUMENTS(DOUBLES(doubles)), weft_array_1d(WEFT_INT32, order, 7)));
    assert_memory_equal(order, ((int32_t[]){5, 3, 1, 6, 2, 0, 4}), sizeof order);
    weft_kernel_destroy(sort);
    weft_kernel_destroy(argsort);
}

TEST(sorts_refuse_a_result_of_another_length_or_type) {
    float in[3] = {0}, out[3];
    weft_kernel *sort = make_primitive(WEFT_SORT), *argsort = make_primitive(WEFT_ARGSORT);
    assert_fails(run(sort, ARGUMENTS(FLOATS(in)), weft_array_1d(WEFT_FLOAT32, out, 2)), WEFT_ERROR_ARGUMENT,
                 "its length");
    assert_fails(run(sort, ARGUMENTS(FLOATS(in)), weft_array_1d(WEFT_INT32, out, 3)), WEFT_ERROR_ARGUMENT,
                 "and type");
    assert_fails(run(argsort, ARGUMENTS(FLOATS(in)), FLOATS(out)), WEFT_ERROR_ARGUMENT, "int32s");
    weft_kernel_destroy(sort);
    weft_kernel_destroy(argsort);
}

TEST(primitives_are_steps_of_a_plan) {
    float in[] = {1, 0, 2, -3, 5}, out[5];
    weft_kernel *scan = make_primitive(WEFT_SCAN), *compact = make_primitive(WEFT_COMPACT);
    weft_plan *plan = make_plan();
    weft_value sums = add_step(plan, scan, ARGUMENTS(weft_plan_input(0)), 5);
    add_result(plan, add_step(plan, compact, ARGUMENTS(sums, weft_plan_input(0)), 5));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    assert_floats(out, 1, 3, 0, 5, 0);
    weft_plan_destroy(plan);
    weft_kernel_destroy(scan);
    weft_kernel_destroy(compact);
}

TEST(nothing_compacts_to_zeros) {
    float out[] = {7, 7};
    weft_value empty = weft_array_1d(WEFT_FLOAT32, NULL, 0);
    weft_kernel *compact = make_primitive(WEFT_COMPACT), *counter = make_primitive(WEFT_COUNT);
    assert_ok(run(compact, ARGUMENTS(empty, empty), weft_array_1d(WEFT_FLOAT32, out, 1)));
    assert_ok(run(counter, ARGUMENTS(empty), weft_array_1d(WEFT_FLOAT32, out + 1, 1)));
    assert_floats(out, 0, 0);
    weft_kernel_destroy(compact);
    weft_kernel_destroy(counter);
}

TEST(misshapen_arguments_are_refused) {
    float in[4] = {0}, out[3];
    weft_kernel *scan = make_primitive(WEFT_SCAN), *compact = make_primitive(WEFT_COMPACT);
    assert_fails(run(scan, ARGUMENTS(FLOATS(in)), FLOATS(out)), WEFT_ERROR_ARGUMENT, "of its length");
    assert_fails(run(scan, ARGUMENTS(weft_number(1)), FLOATS(out)), WEFT_ERROR_ARGUMENT, "one array");
    assert_fails(run(compact, ARGUMENTS(FLOATS(in), weft_array_1d(WEFT_FLOAT32, in, 3)), FLOATS(out)),
                 WEFT_ERROR_ARGUMENT, "one length");
    assert_fails(weft_kernel_set_scatter(scan, WEFT_FOLD_SUM, (weft_grid){1, {1}}, &last_error),
                 WEFT_ERROR_ARGUMENT, "primitive");
    weft_kernel_destroy(scan);
    weft_kernel_destroy(compact);
}

int run_primitive_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_give_prefix_sums),
        cmocka_unit_test(compaction_keeps_order_pads_and_stops_at_the_end),
        cmocka_unit_test(sorts_agree_with_qsort_and_are_stable),
        cmocka_unit_test(floats_sort_with_signed_zeros_and_subnormals_and_nan_last),
        cmocka_unit_test(sorts_refuse_a_result_of_another_length_or_type),
        cmocka_unit_test(primitives_are_steps_of_a_plan),
        cmocka_unit_test(nothing_compacts_to_zeros),
        cmocka_unit_test(misshapen_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
