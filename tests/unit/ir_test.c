/* Tests the IR's printer, and its verifier, which every other test relies on in checked builds. */
#include <string.h>

#include "ir/builder.h"
#include "testing.h"

typedef enum fault { NO_FAULT, VALUE_LEAVES_REGION, TYPES_DIFFER, EXITS_DISAGREE } fault;

typedef struct example {
    fault fault;
    const char *text;
} example;

static void build_and_verify(weft_job *job, void *context) {
    example *e = context;
    weft_builder b = weft_builder_start(job, &(weft_func){0});
    weft_inst *x = weft_build_leaf(&b, WEFT_OP_THREAD, WEFT_I32, 0);
    weft_inst *is_small = weft_build_with(&b, WEFT_OP_LT, x, 3);
    weft_inst *branch = weft_build_open(&b, WEFT_OP_IF, &is_small, 1);
    weft_inst *inner = weft_build_binary(
        &b, WEFT_OP_MUL, x, weft_build_constant(&b, e->fault == TYPES_DIFFER ? WEFT_I64 : WEFT_I32, 5));
    weft_build_exit(&b, branch, &inner, 1);
    weft_build_else(&b, branch);
    weft_build_exit(&b, branch, &x, e->fault == EXITS_DISAGREE ? 0 : 1);
    weft_build_close(&b, branch);
    weft_inst *result = e->fault == VALUE_LEAVES_REGION ? inner : branch->detail.construct->results.items[0];
    weft_build(&b, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){0}, &result);
    weft_verify(job, b.fn, "the test");
    e->text = weft_print(job, b.fn);
}

static void sound_function_is_printed(void **state) {
    (void)state;
    weft_job job = {0};
    example e = {NO_FAULT, NULL};
    assert_int_equal(weft_job_run(&job, build_and_verify, &e), WEFT_OK);
    assert_string_equal(e.text, "%2:bool = lt thread.x, 3\n"
                                "%8:i32 = if @3 %2 {\n"
                                "  %5:i32 = mul thread.x, 5\n"
                                "  exit @3 %5\n"
                                "} else {\n"
                                "  exit @3 thread.x\n"
                                "}\n"
                                "output result0.0 %8\n");
    weft_job_release(&job);
}

static void each_fault_is_caught(void **state) {
    (void)state;
    static const char *const rules[] = {[VALUE_LEAVES_REGION] = "operands are visible",
                                        [TYPES_DIFFER] = "types agree",
                                        [EXITS_DISAGREE] = "types agree"};
    for (fault made = VALUE_LEAVES_REGION; made <= EXITS_DISAGREE; made++) {
        weft_error error;
        weft_job job = {.error = &error};
        assert_int_equal(weft_job_run(&job, build_and_verify, &(example){made, NULL}), WEFT_ERROR_INTERNAL);
        assert_non_null(strstr(error.message, rules[made]));
        weft_job_release(&job);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sound_function_is_printed),
                                       cmocka_unit_test(each_fault_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
