/* Kernels that write to their arguments, against loops in C and against the interpreter. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static weft_kernel *make_writer(const char *source) {
    skip_on_gl("it cannot write in place");
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_set_flags(kernel, WEFT_WRITES_IN_PLACE);
    return kernel;
}

static weft_value grid(size_t width, size_t height) {
    return height ? weft_array_2d(WEFT_FLOAT32, NULL, width, height)
                  : weft_array_1d(WEFT_FLOAT32, NULL, width);
}

static weft_status write_with(const char *source, const weft_value *arguments, size_t count,
                              weft_value result) {
    weft_kernel *kernel = make_writer(source);
    weft_status status = run(kernel, arguments, count, result);
    weft_kernel_destroy(kernel);
    return status;
}

TEST(every_cell_writes_once) {
    enum { MOST = 1031 * 67 };
    static const size_t sizes[][2] = {{1, 1}, {7, 1}, {8, 1}, {37, 3}, {3, 1001}, {64, 64}, {1031, 67}};
    static float a[MOST + 1], b[MOST];
    for (unsigned flags = 0; flags <= (WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS); flags += 3) {
        weft_kernel *kernel = make_writer("function (a, b, s) {"
                                          "  const { x, y } = this.thread;"
                                          "  let sum = 0;"
                                          "  for (let i = -1; i <= 1; i++) sum += b[y][x + i];"
                                          "  a[y][x] += s * sum;"
                                          "}");
        weft_kernel_set_flags(kernel, WEFT_WRITES_IN_PLACE | flags);
        for (size_t k = 0; k < COUNT_OF(sizes); k++) {
            size_t width = sizes[k][0], height = sizes[k][1];
            for (size_t i = 0; i < MOST; i++)
                a[i] = b[i] = (float)(i % 11);
            assert_ok(run(kernel,
                          ARGUMENTS(weft_array_2d(WEFT_FLOAT32, a, width, height),
                                    weft_array_2d(WEFT_FLOAT32, b, width, height), weft_number(0.5)),
                          grid(width, height)));
            for (size_t i = 0; i < MOST; i++) {
                float sum =
                    b[i] + (i % width ? b[i - 1] : 0) + ((i + 1) % width && i + 1 < MOST ? b[i + 1] : 0);
                assert_true(a[i] == (i < width * height ? b[i] + sum / 2 : b[i]));
            }
        }
        weft_kernel_destroy(kernel);
    }
}

/* Each body has `a`, which it writes, `p`, which holds indices, and `n`, which is 5. */
static const char *const allowed[] = {
    "a[x] = a[x] * 2 + 1;",
    "a[2 * x] = a[2 * x + 1];",
    "if (a[x] < 40) a[x] = 0; else a[x]--;",
    "for (let i = 0; i < n; i++) a[x * n + i] *= i;",
    "for (let i = x; i < a.length; i += this.output.x) a[i] = a[i] + i;",
    "if (x % 2 === n % 2) a[x] = a[x - 1] + a[x + 1];",
    "if (x % 3) return; a[x + 1] = a[x + 2]; a[x + 2] = a[x];",
    "const j = x ^ (n - 1); if (j > x && a[x] < a[j]) { const t = a[x]; a[x] = a[j]; a[j] = t; }",
    "const i = Math.floor(x / 4) * 8 + x % 4; [a[i], a[i + 4]] = [a[i + 4], a[i]];",
    "const j = this.output.x - 1 - x; if (x < j) { const t = a[x]; a[x] = a[j]; a[j] = t; }",
    "if (x === 0) a[7] = a[8] + a[7];",
    "a[x + 100] = a[x];",
    "a[p[x]] = p[x];",
    "a[p[x]] += 3; a[p[x] + 1]++; a[0] -= 1;",
    "a[x] += 0.75; a[x] -= 300.5;",
    "a[x] = a[x] * 77.5 - 1000;",
    "const add = (to, i, v) => { to[i] += v; }; add(a, x >> 2, p[x]);",
    "const from = x & 1 ? a : p; a[x] = from[x] + 1;",
    "a[x] += (a[x] = 2) + 1;",
    "while (a[x] > 3) a[x] = Math.floor(a[x] / 2);",
    "a[x - 5] = 1; a[x + 1000] = 1;",
};

static void run_body(weft_device *on, const char *body, weft_element element, unsigned flags, void *data) {
    enum { CELLS = 77 };
    int32_t p[CELLS];
    for (int i = 0; i < CELLS; i++)
        p[i] = i * 7 % 19;
    char source[400];
    (void)snprintf(source, sizeof source, "function (a, p, n) { const x = this.thread.x; %s }", body);
    weft_kernel *kernel = NULL;
    assert_ok(weft_kernel_create(on, source, &kernel, &last_error));
    weft_kernel_set_flags(kernel, WEFT_WRITES_IN_PLACE);
    weft_value a = weft_array_1d(element, data, 400);
    a.as.array.flags = flags;
    weft_status status =
        run(kernel, ARGUMENTS(a, weft_array_1d(WEFT_INT32, p, CELLS), weft_number(5)), grid(CELLS, 0));
    weft_kernel_destroy(kernel);
    if (status != WEFT_OK)
        fail_msg("%s: %s", body, last_error.message);
}

static void fill(void *data, weft_element element) {
    for (int i = 0; i < 400; i++) {
        int value = i * 37 % 101;
        if (element == WEFT_FLOAT32)
            ((float *)data)[i] = (float)value;
        else if (element == WEFT_FLOAT64)
            ((double *)data)[i] = value;
        else if (element == WEFT_UINT8)
            ((uint8_t *)data)[i] = (uint8_t)value;
        else if (element == WEFT_INT16)
            ((int16_t *)data)[i] = (int16_t)value;
        else
            ((int32_t *)data)[i] = value;
    }
}

TEST(writes_that_no_other_cell_sees_agree_with_the_interpreter) {
    skip_on_gl("it cannot write in place");
    static const weft_element elements[] = {WEFT_FLOAT32, WEFT_FLOAT64, WEFT_UINT32, WEFT_INT16, WEFT_UINT8};
    weft_device *interpreter = NULL;
    assert_ok(weft_device_open("interpreter", &interpreter, &last_error));
    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        for (size_t k = 0; k < COUNT_OF(elements) - (is_on_cuda() ? 2 : 0); k++) {
            double before[400] = {0}, actual[400] = {0}, expected[400] = {0};
            unsigned flags =
                elements[k] == WEFT_UINT8 && !strstr(allowed[i], "a[0] -=") ? WEFT_ARRAY_CLAMPED : 0;
            fill(before, elements[k]);
            fill(actual, elements[k]);
            fill(expected, elements[k]);
            run_body(device, allowed[i], elements[k], flags, actual);
            run_body(interpreter, allowed[i], elements[k], flags, expected);
            if (memcmp((void *)actual, (void *)expected, sizeof actual) != 0 ||
                memcmp((void *)actual, (void *)before, sizeof actual) == 0)
                fail_msg("%s, on element type %d", allowed[i], elements[k]);
        }
    }
    weft_device_close(interpreter);
}

TEST(a_write_that_another_cell_may_see_is_refused) {
    static const char *const bodies[] = {
        "a[x] = a[x + 1];",
        "a[x] = a[0];",
        "a[p[x]] = a[p[x]] + 1;",
        "a[p[x]] *= 2;",
        "a[x >> 1] = a[x >> 1] + 1;",
        "a[x] += a[x + 1];",
        "a[x] = 0; a[x + 1] += 1;",
        "for (let i = 0; i <= n; i++) a[x * n + i] *= 2;",
        "if (x % 2 === 0) a[x] = a[x + 2];",
        "a[x ^ 1] = a[x];",
        "a[Math.min(x, 5)] *= 2;",
        "a[x * 0.5] *= 2;",
        "a[x << 31 >>> 31] *= 2;",
        "a[Math.floor(Math.random() * 8)] *= 2;",
    };
    float a[] = {1, 2, 3, 4, 5, 6, 7, 8}, p[] = {0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        char source[200];
        (void)snprintf(source, sizeof source, "function (a, p, n) { const x = this.thread.x; %s }",
                       bodies[i]);
        assert_fails(write_with(source, ARGUMENTS(FLOATS(a), FLOATS(p), weft_number(2)), grid(8, 0)),
                     WEFT_ERROR_SOURCE, "another cell may read");
    }
    assert_floats(a, 1, 2, 3, 4, 5, 6, 7, 8);
}

TEST(a_refusal_names_both_lines) {
    float a[] = {1, 2, 3};
    assert_fails(
        write_with("function (a) {\n  const next = a[this.thread.x + 1];\n  a[this.thread.x] = next;\n}",
                   ARGUMENTS(FLOATS(a)), grid(3, 0)),
        WEFT_ERROR_SOURCE, "`a[this.thread.x + 1]` at line 2, column 16");
    assert_int_equal(last_error.line, 3);
}

TEST(a_proof_that_rests_on_an_argument_is_made_again_for_each_value) {
    weft_kernel *kernel = make_writer("function (a, n) { a[this.thread.x + n] = a[this.thread.x] + 1; }");
    float a[40] = {0};
    for (int n = 4; n < 36; n += 4)
        assert_ok(run(kernel, ARGUMENTS(FLOATS(a), weft_number(n)), grid(4, 0)));
    assert_fails(run(kernel, ARGUMENTS(FLOATS(a), weft_number(3)), grid(4, 0)), WEFT_ERROR_SOURCE,
                 "another cell");
    for (int i = 0; i < 40; i++)
        assert_true(a[i] == (i >= 4 && i < 36));
    weft_kernel_destroy(kernel);
}

TEST(the_same_array_may_be_passed_twice) {
    weft_kernel *shift = make_writer("function (from, to) { to[this.thread.x] = from[this.thread.x + 1]; }");
    weft_kernel *both = make_writer("function (a, b) { const x = this.thread.x; b[x] = 7; b[x] += a[x]; }");
    float a[] = {1, 2, 3}, b[] = {0, 0, 0};
    assert_ok(run(shift, ARGUMENTS(FLOATS(a), FLOATS(b)), grid(3, 0)));
    assert_false(weft_kernel_writes(shift, 0));
    assert_true(weft_kernel_writes(shift, 1));
    assert_fails(run(shift, ARGUMENTS(FLOATS(a), FLOATS(a)), grid(3, 0)), WEFT_ERROR_SOURCE, "another cell");
    assert_fails(run(shift, ARGUMENTS(FLOATS(a), weft_array_1d(WEFT_FLOAT32, a + 1, 2)), grid(2, 0)),
                 WEFT_ERROR_ARGUMENT, "shares some of its memory");
    assert_floats(a, 1, 2, 3);
    assert_floats(b, 2, 3, 0);
    for (int round = 0; round < 2; round++) {
        assert_ok(run(both, ARGUMENTS(FLOATS(b), FLOATS(b)), grid(3, 0)));
        assert_floats(b, 14, 14, 14);
        assert_ok(run(both, ARGUMENTS(FLOATS(a), FLOATS(b)), grid(3, 0)));
        assert_floats(b, 8, 9, 10);
    }
    weft_kernel_destroy(shift);
    weft_kernel_destroy(both);
}

static int compare_int32s(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

/* With many trips a cell repays atomics, and so runs on every thread. */
TEST(cells_claim_slots_and_add_to_shared_elements) {
    enum { CELLS = 3001 };
    static int32_t list[CELLS];
    for (int trips = 0; trips <= 600; trips += 600) {
        int32_t counts[] = {0, 0, 0, -1};
        float totals[] = {0, 0};
        assert_ok(
            write_with("function (list, counts, totals, trips) {"
                       "  const x = this.thread.x;"
                       "  let v = x;"
                       "  for (let i = 0; i < trips; i++) v = Math.sqrt(v + 1);"
                       "  if (x % 3 === 0 && v >= 0) list[Atomics.add(counts, 0, 1)] = x;"
                       "  counts[1] |= 1 << x % 9;"
                       "  if (Atomics.compareExchange(counts, 3, -1, 5) === -1) counts[2]++;"
                       "  totals[x & 1] += 0.5;"
                       "}",
                       ARGUMENTS(weft_array_1d(WEFT_INT32, list, CELLS), weft_array_1d(WEFT_INT32, counts, 4),
                                 FLOATS(totals), weft_number(trips)),
                       grid(CELLS, 0)));
        assert_memory_equal(counts, ((int32_t[]){1001, 511, 1, 5}), sizeof counts);
        assert_floats(totals, 750.5F, 750);
        qsort(list, 1001, sizeof *list, compare_int32s);
        for (int i = 0; i < 1001; i++)
            assert_int_equal(list[i], 3 * i);
    }
}

TEST(a_buffer_is_written_and_a_result_returned) {
    weft_kernel *kernel = make_writer("function (t) {"
                                      "  const x = this.thread.x, copy = t[x];"
                                      "  copy[0] = 100;"
                                      "  t[x] = [t[x][1], t[x][0]];"
                                      "  t[x].g += 10;"
                                      "  return copy[0] + t[x][0];"
                                      "}");
    float cells[] = {1, 2, 3, 4}, result[2];
    weft_value pairs = weft_array_1d(WEFT_FLOAT32, cells, 2);
    pairs.as.array.components = 2;
    weft_buffer *buffer = make_buffer(pairs);
    for (int round = 0; round < 2; round++)
        assert_ok(run(kernel, ARGUMENTS(weft_buffer_value(buffer)), FLOATS(result)));
    assert_ok(weft_buffer_read(buffer, cells, sizeof cells, &last_error));
    assert_floats(cells, 11, 12, 13, 14);
    assert_floats(result, 111, 113);
    weft_buffer_release(buffer);
    weft_kernel_destroy(kernel);
}

TEST(a_result_may_take_the_place_of_an_input) {
    float a[] = {1, 2, 3, 4};
    static const char source[] = "function (a) { return a[3 - this.thread.x]; }";
    assert_ok(run_source(source, ARGUMENTS(FLOATS(a)), FLOATS(a)));
    assert_floats(a, 4, 3, 2, 1);
    weft_buffer *buffer = make_buffer(FLOATS(a));
    for (int round = 0; round < 3; round++)
        assert_ok(run_source(source, ARGUMENTS(weft_buffer_value(buffer)), weft_buffer_value(buffer)));
    assert_ok(weft_buffer_read(buffer, a, sizeof a, &last_error));
    assert_floats(a, 1, 2, 3, 4);
    weft_buffer_release(buffer);
}

TEST(writes_are_refused_where_they_cannot_be_made) {
    static const char source[] = "function (a) { a[this.thread.x] = 0; }";
    weft_kernel *kernel = make_writer(source);
    float a[] = {1, 2}, result[2];
    weft_array layout = grid(2, 0).as.array;
    assert_ok(weft_kernel_prepare(kernel, ARGUMENTS(FLOATS(a)), &layout, &last_error));
    assert_int_equal(layout.components, 0);
    assert_fails(run(kernel, ARGUMENTS(FLOATS(a)), FLOATS(result)), WEFT_ERROR_ARGUMENT, "returns nothing");
    assert_fails(run_source(source, ARGUMENTS(FLOATS(a)), grid(2, 0)), WEFT_ERROR_ARGUMENT,
                 "WEFT_WRITES_IN_PLACE");
    char *text = NULL;
    assert_fails(weft_kernel_emit(kernel, ARGUMENTS(FLOATS(a)), &layout, "js", &text, &last_error),
                 WEFT_ERROR_SOURCE, "An exported kernel cannot write");
    assert_fails(weft_kernel_emit(kernel, ARGUMENTS(FLOATS(a)), &layout, "wgsl", &text, &last_error),
                 WEFT_ERROR_DEVICE, "cannot write");
    assert_ok(weft_kernel_set_reduce(kernel, WEFT_FOLD_SUM, WEFT_AXIS_ALL, (weft_grid){1, {2}}, &last_error));
    assert_fails(run(kernel, ARGUMENTS(FLOATS(a)), weft_array_1d(WEFT_FLOAT32, result, 1)), WEFT_ERROR_SOURCE,
                 "reduces or scatters");
    weft_kernel_destroy(kernel);

    kernel = make_writer("function () { this.constants.a[this.thread.x] = 0; }");
    assert_ok(set_constant(kernel, "a", FLOATS(a)));
    assert_fails(run(kernel, NO_ARGUMENTS, grid(2, 0)), WEFT_ERROR_SOURCE, "read-only");
    weft_kernel_destroy(kernel);
    assert_fails(write_with("function (a) { Atomics.add(a, 0, 1); }", ARGUMENTS(FLOATS(a)), grid(2, 0)),
                 WEFT_ERROR_SOURCE, "array of integers");
    assert_floats(a, 1, 2);
}

int run_in_place_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_writes_once),
        cmocka_unit_test(writes_that_no_other_cell_sees_agree_with_the_interpreter),
        cmocka_unit_test(a_write_that_another_cell_may_see_is_refused),
        cmocka_unit_test(a_refusal_names_both_lines),
        cmocka_unit_test(a_proof_that_rests_on_an_argument_is_made_again_for_each_value),
        cmocka_unit_test(the_same_array_may_be_passed_twice),
        cmocka_unit_test(cells_claim_slots_and_add_to_shared_elements),
        cmocka_unit_test(a_buffer_is_written_and_a_result_returned),
        cmocka_unit_test(a_result_may_take_the_place_of_an_input),
        cmocka_unit_test(writes_are_refused_where_they_cannot_be_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
