/* Tests the handling of the user's GLSL that needs no driver: parsing several drivers' logs, and translating
 * text that is cut off at any point. */
#include <string.h>

#include "backend/shader/glsl/natives.h"
#include "base/memory.h"
#include "front/glsl/glsl.h"
#include "testing.h"

static const char text[] =
    "#version 100\n#define TWICE(a) \\\n (2.0 * a) /* é */\nprecision lowp float;\n"
    "struct S { float a; } s; float b = 1.0, c[2]; const int n = 2;\n"
    "float max(in float a, vec2 b[2]) { struct T { int i; }; float d, e = 1.0; return a; }\n";

static void translate_prefixes(weft_job *job, void *context) {
    (void)context;
    for (size_t length = 0; length < sizeof text; length++) {
        weft_source source = {.text = weft_job_copy_text(job, text, length), .name = "f"};
        const weft_glsl_text *declared = weft_glsl_read_declarations(job, &source);
        weft_glsl_dialect dialect = weft_glsl_find_dialect(job, &(weft_glsl_texts){&declared, 1, 1}, "own_");
        const char *code = weft_glsl_translate(job, declared, &dialect, 1, &(uint32_t){0});
        assert_null(strstr(code, "/*"));
        if (length == sizeof text - 1)
            assert_non_null(strstr(
                code, "own_max(in float a, vec2 b[2]) { struct T { int i; }; float d = float(0), e = 1.0;"));
    }
}

static void text_may_stop_anywhere(void **state) {
    (void)state;
    weft_job job = {0};
    assert_int_equal(weft_job_run(&job, translate_prefixes, NULL), WEFT_OK);
    weft_job_release(&job);
}

static void blame(weft_job *job, void *log) {
    static const weft_source source = {.text = "float f() {\n  return 1.0 + sample;\n}", .name = "f"};
    weft_func fn = {0};
    WEFT_PUSH(job, fn.native_code.texts, (weft_native_text){&source, "", 500});
    weft_glsl_blame_native(job, &fn, log);
}

static void each_drivers_log_is_understood(void **state) {
    (void)state;
    static const char *const logs[] = {
        "0:3(1): warning: unused\n0:501(9): error: `weft_user_sample' is wrong\n0:500(1): error: more\n",
        "0(501) : error C1008: \"weft_user_sample\" is wrong\n",
        "ERROR: 0:501: 'weft_user_sample' : is wrong\n"};
    weft_error error = {0};
    weft_job job = {.error = &error};
    for (size_t i = 0; i < WEFT_COUNT_OF(logs); i++) {
        assert_int_equal(weft_job_run(&job, blame, (void *)logs[i]), WEFT_ERROR_SOURCE);
        assert_true(error.line == 2 && error.column == 16);
        assert_non_null(strstr(error.message, "is wrong\n"));
        assert_null(strstr(error.message, "weft_"));
    }
    assert_int_equal(weft_job_run(&job, blame, "0:499(1): error: `f' is in generated code"), WEFT_OK);
    weft_job_release(&job);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(text_may_stop_anywhere),
                                       cmocka_unit_test(each_drivers_log_is_understood)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
