/* LIR's builder, printer and verifier, on functions that are built by hand. */
#include <string.h>

#include "lir/builder.h"
#include "lir/print.h"
#include "lir/verify.h"
#include "testing.h"

typedef void function_builder(weft_lir_function *fn);

typedef struct example {
    function_builder *build;
    const weft_lir_module *module;
} example;

static void build_and_verify(weft_job *job, void *context) {
    example *e = context;
    weft_lir_module *module = weft_lir_new_module(job, (weft_lir_target){.index = WEFT_LIR_I64});
    weft_lir_function *fn = weft_lir_new_function(module, "f", WEFT_LIR_ENTRY);
    e->build(fn);
    weft_lir_finish(fn);
    weft_lir_verify(module);
    e->module = module;
}

/* The text may be NULL if the builder makes its own assertions. */
static void assert_builds(function_builder *build, const char *expected) {
    weft_job job = {0};
    example e = {build, NULL};
    const char *text = NULL;
    assert_int_equal(weft_job_run(&job, build_and_verify, &e), WEFT_OK);
    assert_int_equal(weft_lir_print(e.module, &text), WEFT_OK);
    if (expected)
        assert_string_equal(text, expected);
    weft_job_release(&job);
}

static void assert_is_caught(function_builder *build, const char *fault) {
    weft_error error;
    weft_job job = {.error = &error};
    assert_int_equal(weft_job_run(&job, build_and_verify, &(example){build, NULL}), WEFT_ERROR_INTERNAL);
    assert_non_null(strstr(error.message, fault));
    weft_job_release(&job);
}

static void build_sum(weft_lir_function *fn) {
    weft_lir_type vector = weft_lir_vector(WEFT_LIR_F32, 4);
    weft_lir_value *address = weft_lir_new_argument(fn, WEFT_LIR_PTR);
    const weft_lir_variable *total = weft_lir_new_variable(fn, vector);
    weft_lir_value *loop = weft_lir_begin_loop(fn);
    weft_lir_value *before = weft_lir_get(fn, total);
    weft_lir_value *sum =
        weft_lir_add(before, weft_lir_load(vector, address, (weft_lir_access){.alignment = 4}));
    weft_lir_mul(sum, sum);
    weft_lir_set(total, sum);
    weft_lir_branch_if(loop, weft_lir_any(weft_lir_with(WEFT_LIR_LT, sum, 0.5)));
    weft_lir_end(loop);
}

static void live_instructions_are_printed(void **state) {
    (void)state;
    assert_builds(build_sum, "entry f(%0:ptr) {\n"
                             "  variable $0:f32x4\n"
                             "  loop @1 {\n"
                             "    %2:f32x4 = get $0\n"
                             "    %3:f32x4 = load align=4 %0\n"
                             "    %4:f32x4 = add %2, %3\n"
                             "    set $0 %4\n"
                             "    %8:boolx4 = lt %4, 0.5\n"
                             "    %9:bool = any %8\n"
                             "    branch_if @1 %9\n"
                             "  }\n"
                             "}\n");
}

static void build_foldable(weft_lir_function *fn) {
    weft_lir_value *x = weft_lir_new_argument(fn, WEFT_LIR_I32),
                   *real = weft_lir_new_argument(fn, WEFT_LIR_F32);
    weft_lir_value *minus_one = weft_lir_like(x, -1), *vector = weft_lir_splat(x, 4);
    assert_ptr_equal(weft_lir_with(WEFT_LIR_ADD, weft_lir_like(x, INT32_MAX), 1),
                     weft_lir_like(x, INT32_MIN));
    assert_int_equal(weft_lir_cast(WEFT_LIR_UCONVERT, minus_one, WEFT_LIR_I64)->detail.integer, UINT32_MAX);
    assert_int_equal(weft_lir_convert(minus_one, WEFT_LIR_I64)->detail.integer, -1);
    assert_ptr_equal(weft_lir_select(weft_lir_with(WEFT_LIR_ULT, minus_one, 5), minus_one, x), x);
    assert_ptr_equal(weft_lir_select(weft_lir_with(WEFT_LIR_LT, minus_one, 5), minus_one, x), minus_one);
    assert_ptr_equal(weft_lir_mul(weft_lir_like(x, 1), x), x);
    assert_ptr_equal(weft_lir_extract(vector, 2), x);
    assert_ptr_equal(weft_lir_slice(weft_lir_like(vector, 0), vector, 4, 1, 4), vector);
    /* -0 + 0 is 0, and an infinity times 0 is NaN. */
    assert_int_equal(weft_lir_with(WEFT_LIR_ADD, real, 0)->op, WEFT_LIR_ADD);
    assert_int_equal(weft_lir_with(WEFT_LIR_MUL, real, 0)->op, WEFT_LIR_MUL);
    assert_ptr_not_equal(weft_lir_like(real, 0), weft_lir_like(real, -0.0));
}

static void integers_are_folded_and_floats_are_not(void **state) {
    (void)state;
    assert_builds(build_foldable, NULL);
}

static void build_shareable(weft_lir_function *fn) {
    static const weft_lir_access plain = {0}, read_only = {.flags = WEFT_LIR_READ_ONLY};
    weft_lir_value *x = weft_lir_new_argument(fn, WEFT_LIR_I32),
                   *address = weft_lir_new_argument(fn, WEFT_LIR_PTR);
    weft_lir_value *square = weft_lir_mul(x, x), *block = weft_lir_begin_block(fn);
    assert_ptr_equal(weft_lir_mul(x, x), square);
    weft_lir_value *inner = weft_lir_add(x, x);
    weft_lir_end(block);
    assert_ptr_not_equal(weft_lir_add(x, x), inner);

    weft_lir_value *loaded = weft_lir_load(WEFT_LIR_I32, address, plain);
    assert_ptr_not_equal(weft_lir_load(WEFT_LIR_I32, address, plain), loaded);
    loaded = weft_lir_load(WEFT_LIR_I32, address, read_only);
    assert_ptr_equal(weft_lir_load(WEFT_LIR_I32, address, read_only), loaded);

    weft_lir_region *interrupted = weft_lir_enter_prologue(fn);
    weft_lir_value *early = weft_lir_mul(x, x);
    weft_lir_leave_prologue(fn, interrupted);
    assert_ptr_not_equal(early, square);
    assert_ptr_equal(weft_lir_mul(x, x), early);
}

static void values_are_shared_only_where_they_are_visible(void **state) {
    (void)state;
    assert_builds(build_shareable, NULL);
}

static void build_mixed_types(weft_lir_function *fn) {
    weft_lir_value *x = weft_lir_new_argument(fn, WEFT_LIR_I32);
    weft_lir_return(fn, weft_lir_add(x, weft_lir_new_argument(fn, WEFT_LIR_F32)));
}

static void build_narrow_mask(weft_lir_function *fn) {
    weft_lir_value *address = weft_lir_new_argument(fn, WEFT_LIR_PTR);
    weft_lir_access access = {.mask = weft_lir_new_argument(fn, weft_lir_vector(WEFT_LIR_BOOL, 4))};
    weft_lir_return(fn, weft_lir_load(weft_lir_vector(WEFT_LIR_F32, 8), address, access));
}

static void build_escaping_value(weft_lir_function *fn) {
    weft_lir_value *x = weft_lir_new_argument(fn, WEFT_LIR_I32), *block = weft_lir_begin_block(fn);
    weft_lir_value *inner = weft_lir_mul(x, x);
    weft_lir_end(block);
    weft_lir_return(fn, inner);
}

static void build_late_branch(weft_lir_function *fn) {
    weft_lir_value *block = weft_lir_begin_block(fn);
    weft_lir_end(block);
    weft_lir_branch(block, 0);
}

static void each_fault_is_caught(void **state) {
    (void)state;
    assert_is_caught(build_mixed_types, "(add) has the wrong types");
    assert_is_caught(build_narrow_mask, "(load) has the wrong types");
    assert_is_caught(build_escaping_value, "not visible");
    assert_is_caught(build_late_branch, "not around it");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(live_instructions_are_printed),
                                       cmocka_unit_test(integers_are_folded_and_floats_are_not),
                                       cmocka_unit_test(values_are_shared_only_where_they_are_visible),
                                       cmocka_unit_test(each_fault_is_caught)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
