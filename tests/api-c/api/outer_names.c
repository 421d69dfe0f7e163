/* Tests outer names, and the constants of a kernel's file. */
#include "support.h"

static weft_status define(weft_kernel *kernel, const char *name, const char *source, unsigned flags) {
    return weft_kernel_define(kernel, &(weft_definition){name, source, flags, 0}, &last_error);
}

TEST(values_follow_the_arguments_and_reach_added_functions) {
    float table[] = {1, 2, 4}, out[3] = {0};
    weft_kernel *kernel =
        make_kernel("function (k) { return weigh(table[this.thread.x]) + k * arguments.length; }");
    assert_ok(weft_kernel_add_function(kernel, "weigh", "m => m * world.G", &last_error));
    assert_ok(weft_kernel_add_outer_name(kernel, "table", &last_error));
    assert_ok(weft_kernel_add_outer_name(kernel, "world.G", &last_error));
    for (int g = 2; g < 5; g++) {
        assert_ok(run(kernel, ARGUMENTS(weft_number(100), FLOATS(table), weft_number(g)), FLOATS(out)));
        assert_floats(out, (float)(100 + g), (float)(100 + 2 * g), (float)(100 + 4 * g));
    }
    assert_fails(run(kernel, ARGUMENTS(FLOATS(table)), FLOATS(out)), WEFT_ERROR_ARGUMENT, "2 outer names");
    weft_kernel_clear_functions(kernel);
    assert_fails(run(kernel, ARGUMENTS(weft_number(1)), FLOATS(out)), WEFT_ERROR_SOURCE, "{ weigh, table }");
    weft_kernel_destroy(kernel);
}

TEST(paths_make_records_and_lists) {
    const weft_value fields[] = {weft_number(3), weft_number(4)};
    weft_value at = {WEFT_RECORD, .as.items = {2, fields, (const char *const[]){"x", "y"}}};
    weft_kernel *kernel =
        make_kernel("() => lamp.dim(lamp.at.y) + lamp.steps[1] + this.constants.f(lamp.at.x)");
    assert_ok(weft_kernel_add_outer_name(kernel, "lamp/at", &last_error));
    assert_ok(define(kernel, "lamp/dim", "v => v / 2", WEFT_OUTER_FUNCTION));
    assert_ok(define(kernel, "lamp/unread", "v => v # 2", WEFT_OUTER_FUNCTION));
    assert_ok(define(kernel, "lamp/steps/[0]", "() => 10", WEFT_OUTER_VALUE));
    assert_ok(define(kernel, "lamp/steps/[1]", "() => 20", WEFT_OUTER_VALUE));
    assert_ok(define(kernel, "this.constants/f", "v => 100 * v", WEFT_OUTER_FUNCTION));
    assert_true(run_cell(kernel, ARGUMENTS(at)) == 322);
    weft_kernel_destroy(kernel);
}

TEST(bad_outer_names_are_refused) {
    float out[1];
    const char *paths[] = {"[0]", "a/[2]", "n/x", "list/[]/f"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        weft_kernel *kernel = make_kernel("() => 1");
        assert_ok(define(kernel, "n", "() => 1", WEFT_OUTER_VALUE));
        assert_ok(define(kernel, paths[i], "() => 1", WEFT_OUTER_VALUE));
        assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_ARGUMENT, "not a valid path");
        weft_kernel_destroy(kernel);
    }
    weft_kernel *kernel = make_kernel("() => f()");
    assert_fails(weft_kernel_add_outer_name(kernel, NULL, &last_error), WEFT_ERROR_ARGUMENT, "needs a name");
    assert_fails(define(kernel, "f", "() => 1", WEFT_OUTER_VALUE | WEFT_OUTER_FUNCTION), WEFT_ERROR_ARGUMENT,
                 "flags");
    assert_ok(define(kernel, "f", "() => t", WEFT_OUTER_FUNCTION | WEFT_FUNCTION_FOREIGN));
    assert_ok(define(kernel, "t", "() => 1", WEFT_OUTER_VALUE));
    assert_fails(run(kernel, NO_ARGUMENTS, FLOATS(out)), WEFT_ERROR_SOURCE, "minified apart");
    weft_kernel_destroy(kernel);
}

static weft_status run_script(const char *script, weft_value result) {
    weft_kernel *kernel = NULL;
    assert_ok(weft_kernel_create_from_script(device, script, &kernel, &last_error));
    weft_status status = run(kernel, NO_ARGUMENTS, result);
    weft_kernel_destroy(kernel);
    return status;
}

TEST(script_has_constants) {
    float out[3] = {0};
    assert_ok(run_script("const G = 9.5, K = 2 * G, f = x => x * K, table = [1, 2, 3].map(f), same = table;\n"
                         "function kernel() { return table[this.thread.x] + (same === table); }",
                         FLOATS(out)));
    assert_floats(out, 20, 39, 58);
    const char *refused[][2] = {
        {"const r = f(); function f() { return Math.random(); } () => r", "one value for all cells"},
        {"const x = this.thread.x; () => x", "one value for all cells"},
        {"const t = [1, 2]; function k() { t.reverse(); return t[0]; }", "read-only"},
        {"const t = [[1, 2]]; function k() { const row = t[0]; row[0] = 1; return 0; }", "read-only"},
        {"const t = []; function k() { t.push(1); return t.length; }", "cannot change length"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_fails(run_script(refused[i][0], FLOATS(out)), WEFT_ERROR_SOURCE, refused[i][1]);
    assert_fails(run_script("const t = [1]; () => { let u = [2]; if (this.thread.x) u = t; return u[0]++; }",
                            FLOATS(out)),
                 WEFT_ERROR_LIMIT, "read-only");
}

int run_outer_name_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_the_arguments_and_reach_added_functions),
        cmocka_unit_test(paths_make_records_and_lists),
        cmocka_unit_test(bad_outer_names_are_refused),
        cmocka_unit_test(script_has_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
