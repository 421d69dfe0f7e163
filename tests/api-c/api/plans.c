/* Tests plans: what they keep, how their steps share memory, and what they refuse. */
#include "support.h"

static const char ADD_SOURCE[] = "function (a, b) { return a[this.thread.x] + b[this.thread.x]; }";

/* Returns a plan that doubles its one input, of three floats, `times` times. */
static weft_plan *make_doubling_plan(int times) {
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < times; i++)
        value = add_step(plan, kernel, ARGUMENTS(value), 3);
    add_result(plan, value);
    weft_kernel_destroy(kernel);
    return plan;
}

TEST(plan_outlives_its_kernel_and_takes_new_inputs) {
    weft_plan *plan = make_doubling_plan(3);
    weft_release_caches();
    const float floats[] = {1, 2, 3};
    const int8_t bytes[] = {-1, 5};
    float out[3] = {0};
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(floats)), RESULTS(FLOATS(out))));
    assert_floats(out, 8, 16, 24);
    assert_ok(run_plan(plan, ARGUMENTS(weft_array_1d(WEFT_INT8, bytes, 2)), RESULTS(FLOATS(out))));
    assert_floats(out, -8, 40, 0);
    weft_plan_destroy(plan);
}

TEST(each_run_reads_its_own_inputs_and_numbers) {
    weft_kernel *kernel =
        make_kernel("function (a, b, n) { return a[this.thread.x] * n + b[this.thread.x]; }");
    weft_plan *plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < 2; i++)
        value = add_step(plan, kernel, ARGUMENTS(value, weft_plan_input(1), weft_plan_input(2)), 2);
    add_result(plan, value);
    const float a[] = {1, 2}, b[] = {10, 20};
    weft_value buffer = weft_buffer_value(make_buffer(FLOATS(b)));
    float first[2] = {0}, second[2] = {0};
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(a), FLOATS(a), weft_number(2)), RESULTS(FLOATS(first))));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(a), buffer, weft_number(2)), RESULTS(FLOATS(second))));
    assert_floats(first, 7, 14);
    assert_floats(second, 34, 68);
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(b), FLOATS(a), weft_number(3)), RESULTS(FLOATS(first))));
    assert_floats(first, 94, 188);

    add_result(plan, add_step(plan, kernel, ARGUMENTS(value, value, weft_number(1)), 2));
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(b), FLOATS(a), weft_number(3)),
                       RESULTS(FLOATS(first), FLOATS(second))));
    assert_floats(second, 188, 376);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
    weft_buffer_release(buffer.as.buffer);
}

TEST(arrays_within_an_input_keep_their_order) {
    weft_kernel *kernel =
        make_kernel("function (b, pair) { return pair[0][0] * 100 + pair[1][0] * 10 + b[0]; }");
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_plan_input(1), weft_plan_input(0)), 1));
    const float digits[][1] = {{1}, {2}, {3}, {4}};
    for (int first = 0; first < 2; first++) {
        const weft_value items[] = {FLOATS(digits[first]), FLOATS(digits[first + 1])};
        weft_value pair = {WEFT_LIST, .as.items = {2, items, NULL}};
        float out[1] = {0};
        assert_ok(run_plan(plan, ARGUMENTS(pair, FLOATS(digits[first + 2])), RESULTS(FLOATS(out))));
        assert_floats(out, first ? 234 : 123);
    }
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(empty_plan_runs_and_may_grow_afterwards) {
    weft_plan *plan = make_plan();
    assert_ok(weft_plan_prepare(plan, NULL, 0, NULL, 0, &last_error));
    assert_ok(run_plan(plan, NULL, 0, NULL, 0));
    weft_kernel *kernel = make_kernel("() => 5");
    add_result(plan, add_step(plan, kernel, NO_ARGUMENTS, 1));
    float out[1] = {0};
    assert_ok(run_plan(plan, NO_ARGUMENTS, RESULTS(FLOATS(out))));
    assert_floats(out, 5);
    weft_plan_destroy(plan);
    weft_plan_destroy(NULL);
    weft_kernel_destroy(kernel);
}

TEST(diamond_keeps_its_top_until_both_sides_have_read_it) {
    weft_kernel *twice = make_kernel(DOUBLE_SOURCE), *add = make_kernel(ADD_SOURCE);
    weft_plan *plan = make_plan();
    weft_value top = add_step(plan, twice, ARGUMENTS(weft_plan_input(0)), 2), left = top;
    for (int i = 0; i < 3; i++)
        left = add_step(plan, twice, ARGUMENTS(left), 2);
    weft_value right = add_step(plan, add, ARGUMENTS(top, top), 2);
    add_result(plan, add_step(plan, add, ARGUMENTS(left, right), 2));
    add_result(plan, left);
    const float in[] = {1, 10};
    float sum[2] = {0}, side[2] = {0};
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(sum), FLOATS(side))));
    assert_floats(sum, 20, 200);
    assert_floats(side, 16, 160);
    weft_plan_destroy(plan);
    weft_kernel_destroy(twice);
    weft_kernel_destroy(add);
}

static unsigned draw(unsigned *state, unsigned bound) {
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % bound;
}

/* A step reads other cells than its own, so it also goes wrong if it writes where it reads. Widths differ,
 * and some steps are never read. */
TEST(random_graphs_agree_with_arithmetic) {
    enum { STEP_COUNT = 120, MAX_WIDTH = 5, MODULUS = 1009 };
    weft_kernel *kernel = make_kernel("function (a, b, n) { const x = this.thread.x; "
                                      "return (a[(x + 1) % 4] * 3 + b[x] + a[0] + n) % 1009; }");
    for (unsigned round = 0, seed = 1; round < 20; round++) {
        float expected[STEP_COUNT + 1][MAX_WIDTH] = {{1, 2, 3, 4, 5}}, out[STEP_COUNT + 1][MAX_WIDTH] = {0};
        weft_value values[STEP_COUNT + 1] = {weft_plan_input(0)}, results[STEP_COUNT];
        bool is_result[STEP_COUNT + 1] = {0};
        size_t result_count = 0;
        weft_plan *plan = make_plan();
        for (unsigned i = 1; i <= STEP_COUNT; i++) {
            unsigned a = i - 1 - draw(&seed, i < 3 ? i : 3), b = draw(&seed, i), width = 4 + draw(&seed, 2);
            values[i] = add_step(plan, kernel, ARGUMENTS(values[a], values[b], weft_number(i)), width);
            for (unsigned x = 0; x < width; x++)
                expected[i][x] =
                    (float)((unsigned)(expected[a][(x + 1) % 4] * 3 + expected[b][x] + expected[a][0] + i) %
                            MODULUS);
            is_result[i] = draw(&seed, 6) == 0;
            if (is_result[i]) {
                add_result(plan, values[i]);
                results[result_count++] = weft_array_1d(WEFT_FLOAT32, out[i], width);
            }
        }
        assert_ok(run_plan(plan, ARGUMENTS(FLOATS(expected[0])), results, result_count));
        for (unsigned i = 1; i <= STEP_COUNT; i++)
            if (is_result[i])
                assert_memory_equal(out[i], expected[i], sizeof out[i]);
        weft_plan_destroy(plan);
    }
    weft_kernel_destroy(kernel);
}

TEST(long_chain_compiles_little) {
    enum { STEP_COUNT = 5000 };
    weft_kernel *kernel = make_kernel("function (a, n) { return a[(this.thread.x + 1) % 3] + n % 2; }");
    weft_plan *plan = make_plan();
    weft_value value = weft_plan_input(0);
    for (int i = 0; i < STEP_COUNT; i++)
        value = add_step(plan, kernel, ARGUMENTS(value, weft_number(i)), 3);
    add_result(plan, value);
    const float in[] = {1, 2, 3};
    float out[3] = {0};
    uint64_t before = weft_compile_count();
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))));
    assert_floats(out, 2503, 2501, 2502);
    assert_in_range(weft_compile_count() - before, 1, 3);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(prepare_describes_results_and_compiles_for_the_run) {
    weft_kernel *split = make_kernel("function (n) { return [n, this.thread.x, this.thread.y]; }");
    weft_kernel *join =
        make_kernel("function (a) { const v = a[2][this.thread.x]; return v[0] + v[1] + v[2]; }");
    weft_array grid = weft_array_2d(WEFT_FLOAT64, NULL, 2, 3).as.array, layouts[2] = {0};
    weft_plan *plan = make_plan();
    weft_value vectors = {0};
    assert_ok(weft_plan_add_step(plan, split, ARGUMENTS(weft_plan_input(0)), &grid, &vectors, &last_error));
    add_result(plan, add_step(plan, join, ARGUMENTS(vectors), 2));
    add_result(plan, vectors);
    assert_ok(weft_plan_prepare(plan, ARGUMENTS(weft_number(10)), layouts, 2, &last_error));
    assert_true(layouts[0].element == WEFT_FLOAT32 && layouts[0].rank == 1 && layouts[0].components == 1);
    assert_true(layouts[1].element == WEFT_FLOAT64 && layouts[1].rank == 2 && layouts[1].components == 3);

    weft_buffer *buffer = NULL;
    float sums[2] = {0};
    uint64_t before = weft_compile_count();
    assert_ok(weft_buffer_allocate(device, &layouts[1], &buffer, &last_error));
    assert_ok(run_plan(plan, ARGUMENTS(weft_number(10)), RESULTS(FLOATS(sums), weft_buffer_value(buffer))));
    assert_floats(sums, 12, 13);
    assert_int_equal(weft_compile_count(), before);
    weft_buffer_release(buffer);
    weft_kernel_destroy(split);
    weft_kernel_destroy(join);
    weft_plan_destroy(plan);
}

TEST(each_step_keeps_the_kernel_as_it_was) {
    weft_kernel *kernel = make_kernel("function (a) { let n = 0; while (true) n++; "
                                      "return f(n) + this.constants.c[0] + a.list[0]; }");
    float table[] = {100}, given[] = {0.5f}, out[5] = {0};
    weft_value field = FLOATS(given),
               record = {WEFT_RECORD, .as.items = {1, &field, (const char *[]){"list"}}};
    weft_value results[COUNT_OF(out)];
    weft_plan *plan = make_plan();
    weft_kernel_set_loop_limit(kernel, 1);
    assert_ok(weft_kernel_add_function(kernel, "f", "n => n", &last_error));
    assert_ok(set_constant(kernel, "c", FLOATS(table)));
    for (size_t i = 0; i < COUNT_OF(out); i++) {
        add_result(plan, add_step(plan, kernel, &record, 1, 1));
        results[i] = weft_array_1d(WEFT_FLOAT32, &out[i], 1);
        if (i == 0)
            table[0] = 200;
        else if (i == 1)
            given[0] = 0.25f;
        else if (i == 2)
            weft_kernel_set_loop_limit(kernel, 2);
        else
            assert_ok(weft_kernel_add_function(kernel, "f", "n => 10 * n", &last_error));
    }
    table[0] = given[0] = -1;
    weft_kernel_clear_constants(kernel);
    weft_kernel_clear_functions(kernel);
    assert_ok(run_plan(plan, NO_ARGUMENTS, results, COUNT_OF(results)));
    assert_floats(out, 101.5f, 201.5f, 201.25f, 202.25f, 220.25f);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(steps_see_changes_to_number_constants_and_precision) {
    skip_on_gl("it has no double precision");
    weft_kernel *kernel = make_kernel("function (tiny) { return (this.constants.n + tiny - 1) / tiny; }");
    weft_value tiny = weft_number(0x1p-30);
    float out[3][1] = {0};
    weft_plan *plan = make_plan();
    assert_ok(set_constant(kernel, "n", weft_number(1)));
    add_result(plan, add_step(plan, kernel, &tiny, 1, 1));
    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    add_result(plan, add_step(plan, kernel, &tiny, 1, 1));
    assert_ok(set_constant(kernel, "n", weft_number(1 + 0x1p-30)));
    add_result(plan, add_step(plan, kernel, &tiny, 1, 1));
    assert_ok(run_plan(plan, NO_ARGUMENTS, RESULTS(FLOATS(out[0]), FLOATS(out[1]), FLOATS(out[2]))));
    assert_true(out[0][0] == 0 && out[1][0] == 1 && out[2][0] == 2);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(recorded_buffer_is_read_at_each_run) {
    const float ones[] = {1, 1};
    float out[2] = {0};
    weft_buffer *buffer = make_buffer(FLOATS(ones));
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, ARGUMENTS(weft_buffer_value(buffer)), 2));
    assert_ok(run(kernel, ARGUMENTS(FLOATS(ones)), weft_buffer_value(buffer)));
    weft_buffer_release(buffer);
    assert_ok(run_plan(plan, NO_ARGUMENTS, RESULTS(FLOATS(out))));
    assert_floats(out, 4, 4);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(input_with_gaps_may_be_read_flat) {
    const float padded[] = {1, 2, -1, 3, 4};
    weft_value rows = weft_array_2d(WEFT_FLOAT32, padded, 2, 2);
    rows.as.array.row_stride = 3;
    float out[3] = {0};
    weft_plan *plan = make_doubling_plan(2);
    assert_ok(run_plan(plan, &rows, 1, RESULTS(FLOATS(out))));
    assert_floats(out, 4, 8, 12);
    weft_plan_destroy(plan);
}

TEST(steps_draw_from_the_stream_of_their_kernel) {
    float direct[3][4] = {0}, planned[3][4] = {0};
    weft_array layouts[2];
    weft_kernel *kernel = make_kernel("() => Math.random()");
    weft_plan *plan = make_plan();
    add_result(plan, add_step(plan, kernel, NO_ARGUMENTS, 4));
    add_result(plan, add_step(plan, kernel, NO_ARGUMENTS, 4));
    weft_kernel_set_seed(kernel, 9);
    for (int i = 0; i < 3; i++)
        assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(direct[i])));

    weft_kernel_set_seed(kernel, 9);
    assert_ok(weft_plan_prepare(plan, NO_ARGUMENTS, layouts, 2, &last_error));
    assert_ok(run_plan(plan, NO_ARGUMENTS, RESULTS(FLOATS(planned[0]), FLOATS(planned[1]))));
    assert_ok(run(kernel, NO_ARGUMENTS, FLOATS(planned[2])));
    assert_memory_equal(planned, direct, sizeof direct);
    assert_memory_not_equal(direct[0], direct[1], sizeof direct[0]);
    weft_kernel_destroy(kernel);
    weft_plan_destroy(plan);
}

TEST(steps_give_a_warning_once_even_after_their_kernel_is_gone) {
    int warnings = 0;
    weft_kernel *kernel = make_kernel(WARNING_SOURCE);
    weft_plan *plan = make_plan();
    add_step(plan, kernel, NO_ARGUMENTS, 1);
    add_step(plan, kernel, NO_ARGUMENTS, 2);
    weft_kernel_on_warning(kernel, count_warning, &warnings);
    weft_kernel_destroy(kernel);
    for (int i = 0; i < 2; i++) {
        assert_ok(run_plan(plan, NULL, 0, NULL, 0));
        assert_int_equal(warnings, 1);
    }
    weft_plan_destroy(plan);
}

TEST(fault_in_a_later_step_has_its_position_and_nothing_runs) {
    weft_kernel *faulty = make_kernel("function () {\n  return missing;\n}");
    weft_plan *plan = make_doubling_plan(1);
    add_step(plan, faulty, NO_ARGUMENTS, 1);
    const float in[] = {1, 2, 3};
    float out[3] = {0};
    weft_array layout = {0};
    assert_fails(weft_plan_prepare(plan, ARGUMENTS(FLOATS(in)), &layout, 1, &last_error), WEFT_ERROR_SOURCE,
                 "missing");
    assert_int_equal(layout.rank, 0);
    assert_fails(run_plan(plan, ARGUMENTS(FLOATS(in)), RESULTS(FLOATS(out))), WEFT_ERROR_SOURCE, "missing");
    assert_int_equal(last_error.line, 2);
    assert_floats(out, 0, 0, 0);
    weft_plan_destroy(plan);
    weft_kernel_destroy(faulty);
}

static weft_status try_step(weft_plan *plan, weft_kernel *kernel, weft_value argument, weft_value grid) {
    weft_value step;
    return weft_plan_add_step(plan, kernel, &argument, 1, &grid.as.array, &step, &last_error);
}

TEST(bad_step_leaves_the_plan_as_it_was) {
    const float in[] = {1, 2, 3};
    float out[3] = {0};
    weft_value grid = FLOATS(out), input = weft_plan_input(1),
               list = {WEFT_LIST, .as.items = {1, &input, NULL}};
    weft_value first = {WEFT_PLAN_RESULT, .as.index = 0}, unmade = {WEFT_PLAN_RESULT, .as.index = 1};
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_doubling_plan(1);
    assert_fails(weft_plan_create(NULL, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(try_step(NULL, kernel, input, grid), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(try_step(plan, NULL, input, grid), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(try_step(plan, kernel, weft_buffer_value(NULL), grid), WEFT_ERROR_ARGUMENT, "Argument 1");
    assert_fails(try_step(plan, kernel, unmade, grid), WEFT_ERROR_ARGUMENT, "no step");
    assert_fails(try_step(plan, kernel, list, grid), WEFT_ERROR_ARGUMENT, "whole argument");
    assert_fails(try_step(plan, kernel, weft_plan_input(SIZE_MAX), grid), WEFT_ERROR_LIMIT, "inputs");
    /* NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): that is the fault */
    assert_fails(try_step(plan, kernel, input, weft_array_1d((weft_element)99, NULL, 1)), WEFT_ERROR_ARGUMENT,
                 "element type");
    assert_fails(try_step(plan, kernel, input, weft_array_1d(WEFT_FLOAT32, NULL, 0)), WEFT_ERROR_ARGUMENT,
                 "at least 1");
    assert_fails(weft_plan_add_result(NULL, first, &last_error), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(weft_plan_add_result(plan, input, &last_error), WEFT_ERROR_ARGUMENT, "none of its steps");
    assert_fails(weft_plan_add_result(plan, unmade, &last_error), WEFT_ERROR_ARGUMENT, "none of its steps");
    assert_fails(weft_plan_add_result(plan, first, &last_error), WEFT_ERROR_ARGUMENT, "already");
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), &grid, 1));
    assert_floats(out, 2, 4, 6);
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(placeholder_is_refused_outside_a_step) {
    float out[3] = {0};
    weft_value input = weft_plan_input(0);
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *plan = make_doubling_plan(1);
    assert_fails(run(kernel, &input, 1, FLOATS(out)), WEFT_ERROR_ARGUMENT, "in a plan");
    assert_fails(set_constant(kernel, "c", input), WEFT_ERROR_ARGUMENT, "in a plan");
    assert_fails(run_plan(plan, &input, 1, RESULTS(FLOATS(out))), WEFT_ERROR_ARGUMENT, "in a plan");
    weft_plan_destroy(plan);
    weft_kernel_destroy(kernel);
}

TEST(inputs_and_results_that_do_not_fit_are_refused) {
    float in[3] = {1, 2, 3}, out[6] = {0};
    weft_value input = FLOATS(in), result = weft_array_1d(WEFT_FLOAT32, out, 3), pairs = result;
    pairs.as.array.components = 2;
    weft_plan *plan = make_doubling_plan(2);
    assert_fails(run_plan(NULL, &input, 1, &result, 1), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_plan(plan, NULL, 1, &result, 1), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_plan(plan, &input, 1, NULL, 1), WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_plan(plan, NULL, 0, &result, 1), WEFT_ERROR_ARGUMENT, "has 0 and 1");
    assert_fails(run_plan(plan, &input, 1, NULL, 0), WEFT_ERROR_ARGUMENT, "has 1 and 0");
    assert_fails(run_plan(plan, &input, 1, RESULTS(weft_number(0))), WEFT_ERROR_ARGUMENT,
                 "array or a buffer");
    assert_fails(run_plan(plan, &input, 1, RESULTS(FLOATS(out))), WEFT_ERROR_ARGUMENT, "sizes of its step");
    assert_fails(run_plan(plan, &input, 1, &pairs, 1), WEFT_ERROR_ARGUMENT, "1 component");
    assert_fails(run_plan(plan, &input, 1, RESULTS(weft_array_1d(WEFT_FLOAT32, NULL, 3))),
                 WEFT_ERROR_ARGUMENT, "NULL");
    assert_fails(run_plan(plan, &input, 1, &input, 1), WEFT_ERROR_ARGUMENT, "overlaps");
    add_result(plan, (weft_value){WEFT_PLAN_RESULT, .as.index = 0});
    assert_fails(run_plan(plan, &input, 1, RESULTS(result, weft_array_1d(WEFT_FLOAT32, out + 2, 3))),
                 WEFT_ERROR_ARGUMENT, "Result 2 overlaps");
    assert_floats(out, 0, 0, 0, 0, 0, 0);
    weft_plan_destroy(plan);
}

TEST(overlap_is_found_among_many_results_in_any_order) {
    enum { COUNT = 20, WIDTH = 3 };
    float in[WIDTH] = {1, 2, 3}, out[COUNT][WIDTH] = {0};
    weft_value results[COUNT];
    weft_plan *plan = make_doubling_plan(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        if (i + 1 < COUNT)
            add_result(plan, (weft_value){WEFT_PLAN_RESULT, .as.index = i});
        results[i] = FLOATS(out[i * 7 % COUNT]);
    }
    assert_ok(run_plan(plan, ARGUMENTS(FLOATS(in)), results, COUNT));
    assert_floats(out[7], 2, 4, 6);
    assert_fails(run_plan(plan, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, &out[1][2], 1)), results, COUNT),
                 WEFT_ERROR_ARGUMENT, "Result 4 overlaps");
    results[15] = results[2];
    assert_fails(run_plan(plan, ARGUMENTS(FLOATS(in)), results, COUNT), WEFT_ERROR_ARGUMENT,
                 "Result 16 overlaps");
    weft_plan_destroy(plan);
}

TEST(result_may_not_be_a_buffer_that_any_step_was_given) {
    const float in[] = {1, 2, 3};
    weft_value buffer = weft_buffer_value(make_buffer(FLOATS(in)));
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_plan *as_argument = make_doubling_plan(1), *as_constant = make_doubling_plan(1);
    add_step(as_argument, kernel, &buffer, 1, 3);
    assert_ok(set_constant(kernel, "table", buffer));
    add_step(as_constant, kernel, ARGUMENTS(FLOATS(in)), 3);
    assert_fails(run_plan(as_argument, ARGUMENTS(FLOATS(in)), &buffer, 1), WEFT_ERROR_ARGUMENT, "of a step");
    assert_fails(run_plan(as_constant, ARGUMENTS(FLOATS(in)), &buffer, 1), WEFT_ERROR_ARGUMENT, "of a step");
    weft_plan_destroy(as_argument);
    weft_plan_destroy(as_constant);
    weft_kernel_destroy(kernel);
    weft_buffer_release(buffer.as.buffer);
}

int run_plan_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plan_outlives_its_kernel_and_takes_new_inputs),
        cmocka_unit_test(each_run_reads_its_own_inputs_and_numbers),
        cmocka_unit_test(arrays_within_an_input_keep_their_order),
        cmocka_unit_test(empty_plan_runs_and_may_grow_afterwards),
        cmocka_unit_test(diamond_keeps_its_top_until_both_sides_have_read_it),
        cmocka_unit_test(random_graphs_agree_with_arithmetic),
        cmocka_unit_test(long_chain_compiles_little),
        cmocka_unit_test(prepare_describes_results_and_compiles_for_the_run),
        cmocka_unit_test(each_step_keeps_the_kernel_as_it_was),
        cmocka_unit_test(steps_see_changes_to_number_constants_and_precision),
        cmocka_unit_test(recorded_buffer_is_read_at_each_run),
        cmocka_unit_test(input_with_gaps_may_be_read_flat),
        cmocka_unit_test(steps_draw_from_the_stream_of_their_kernel),
        cmocka_unit_test(steps_give_a_warning_once_even_after_their_kernel_is_gone),
        cmocka_unit_test(fault_in_a_later_step_has_its_position_and_nothing_runs),
        cmocka_unit_test(bad_step_leaves_the_plan_as_it_was),
        cmocka_unit_test(placeholder_is_refused_outside_a_step),
        cmocka_unit_test(inputs_and_results_that_do_not_fit_are_refused),
        cmocka_unit_test(overlap_is_found_among_many_results_in_any_order),
        cmocka_unit_test(result_may_not_be_a_buffer_that_any_step_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
