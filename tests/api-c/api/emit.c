/* Tests weft_kernel_emit, and that the CPU's code for a matrix product has vector FMAs and no gather. */
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

enum { SIZE = 1024 };

static const char MATRIX_PRODUCT[] =
    "function (a, b) {\n"
    "  let sum = 0;\n"
    "  for (let i = 0; i < 1024; i++) sum += a[this.thread.y][i] * b[i][this.thread.x];\n"
    "  return sum;\n"
    "}";

/* Emits a kernel of two square matrices. */
static weft_status emit(const char *source, const char *format, char **text) {
    static float data[SIZE * SIZE];
    weft_value matrix = weft_array_2d(WEFT_FLOAT32, data, SIZE, SIZE);
    weft_array result = weft_array_2d(WEFT_FLOAT32, NULL, SIZE, SIZE).as.array;
    weft_kernel *kernel = make_kernel(source);
    weft_status status =
        weft_kernel_emit(kernel, ARGUMENTS(matrix, matrix), &result, format, text, &last_error);
    weft_kernel_destroy(kernel);
    return status;
}

static bool emitted_code_has(const char *source, const char *format, const char *pattern) {
    char *text = NULL;
    regex_t expression;
    assert_ok(emit(source, format, &text));
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB | REG_NEWLINE), 0);
    bool is_found = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    weft_text_free(text);
    return is_found;
}

/* Returns why the tests of FMA code do not apply, or NULL. */
static const char *reason_for_no_fma(void) {
    if (strcmp(weft_device_name(device), "cpu") != 0)
        return "only the CPU has machine code";
    if (getenv("WEFT_CPU"))
        return "WEFT_CPU may name a CPU with no FMA";
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("fma"))
        return "this CPU has no FMA";
#endif
    return NULL;
}

static void skip_without_fma(void) {
    const char *reason = reason_for_no_fma();
    if (reason) {
        print_message("Skipped: %s\n", reason);
        skip();
    }
}

TEST(ir_text_is_repeatable) {
    char *first = NULL, *second = NULL;
    assert_ok(emit(MATRIX_PRODUCT, "ir", &first));
    assert_ok(emit(MATRIX_PRODUCT, "ir", &second));
    assert_non_null(strstr(first, "loop"));
    assert_string_equal(first, second);
    weft_text_free(first);
    weft_text_free(second);
}

TEST(unknown_format_is_named) {
    char *text = NULL;
    assert_fails(emit(MATRIX_PRODUCT, "fortran", &text), WEFT_ERROR_ARGUMENT, "fortran");
    assert_null(text);
}

TEST(matrix_product_has_vector_fmas) {
    skip_without_fma();
    assert_true(emitted_code_has(MATRIX_PRODUCT, "llvm", "call .*@llvm\\.fma\\.v[0-9]+f32"));
    assert_true(emitted_code_has(MATRIX_PRODUCT, "asm", "vfmadd[0-9]+ps|fmla[[:space:]]+[vz][0-9]"));
}

TEST(matrix_product_has_no_gather) {
    skip_without_fma();
    assert_false(emitted_code_has(MATRIX_PRODUCT, "lir", "= gather"));
    assert_false(emitted_code_has(MATRIX_PRODUCT, "asm", "vp?gather"));
}

/* This shows that the test above would see a gather. */
TEST(index_from_data_is_a_gather) {
    skip_without_fma();
    assert_true(emitted_code_has("function (a, b) { return a[0][b[this.thread.y][this.thread.x]]; }", "lir",
                                 "= gather"));
}

int run_emit_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ir_text_is_repeatable),          cmocka_unit_test(unknown_format_is_named),
        cmocka_unit_test(matrix_product_has_vector_fmas), cmocka_unit_test(matrix_product_has_no_gather),
        cmocka_unit_test(index_from_data_is_a_gather),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
