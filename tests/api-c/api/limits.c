/* Tests very large kernels, which must be right below the limits and refused past them. */
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

/* Runs the kernel made of `start`, `count` copies of `each` (given its number and the next), and `end` (given
 * `count`). */
static weft_status run_repeated(const char *start, const char *each, int count, const char *end,
                                float *result) {
    char *source = NULL;
    size_t length = 0;
    FILE *text = open_memstream(&source, &length);
    assert_non_null(text);
    fputs(start, text);
    for (int i = 0; i < count; i++)
        fprintf(text, each, i, i + 1);
    fprintf(text, end, count);
    fclose(text);
    weft_status status = run_source(source, NO_ARGUMENTS, weft_array_1d(WEFT_FLOAT32, result, 2));
    free(source);
    return status;
}

static weft_status run_helper_tree(int depth, float *result) {
    return run_repeated("function () {", "function f%1$d(x) { return f%2$d(x) + f%2$d(x + 1); }", depth,
                        "function f%d(x) { return x; } return f0(this.thread.x); }", result);
}

TEST(helpers_that_each_call_the_next_twice) {
    float out[2];
    assert_ok(run_helper_tree(10, out));
    assert_floats(out, 10 * 512, 10 * 512 + 1024);
    assert_fails(run_helper_tree(40, out), WEFT_ERROR_LIMIT, "too large");
}

/* The time that Mesa takes to compile grows much faster than the code. */
static int fewer_on_gl(int count) {
    return is_on_gl() ? count / 5 : count;
}

TEST(two_thousand_statements) {
    int count = fewer_on_gl(2000);
    float out[2];
    assert_ok(run_repeated("function () { let s = this.thread.x;",
                           "if (s %% 7 > 2) s += 3; else s = (s + %d) %% 1000;", count, "return s; }", out));
    for (int x = 0; x < 2; x++) {
        int s = x;
        for (int i = 0; i < count; i++)
            s = s % 7 > 2 ? s + 3 : (s + i) % 1000;
        assert_floats(&out[x], (float)s);
    }
}

TEST(long_sum_is_not_nesting) {
    int count = fewer_on_gl(5000);
    float out[2];
    assert_ok(run_repeated("function () { return this.thread.x", " + 1", count, "; }", out));
    assert_floats(out, (float)count, (float)count + 1);
}

TEST(deep_calls_are_refused) {
    float out[2];
    assert_fails(run_repeated("function () {", "function f%1$d(x) { return f%2$d(x); }", 5000,
                              "function f%d(x) { return x; } return f0(1); }", out),
                 WEFT_ERROR_LIMIT, "deep");
}

TEST(local_memory_is_bounded) {
    float out[2];
    const char *start = "function () { const x = this.thread.x; let s = 0;";
    const char *each =
        "const a%1$d = new Float32Array(16000); a%1$d[x + 9000] = %2$d; s += a%1$d[9001 - x + x];";
    if (is_on_gl()) {
        assert_fails(run_repeated(start, each, 1, "return s; }", out), WEFT_ERROR_DEVICE, "local arrays");
    } else {
        assert_ok(run_repeated(start, each, 4, "return s; }", out));
        assert_floats(out, 0, 10);
    }
    assert_fails(run_repeated(start, each, 5, "return s; }", out), WEFT_ERROR_LIMIT, "local arrays");
    assert_fails(run_source("() => new Array(1e9)[0]", NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_LIMIT,
                 "too large");
}

int run_limit_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(helpers_that_each_call_the_next_twice),
        cmocka_unit_test(two_thousand_statements),
        cmocka_unit_test(long_sum_is_not_nesting),
        cmocka_unit_test(deep_calls_are_refused),
        cmocka_unit_test(local_memory_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
