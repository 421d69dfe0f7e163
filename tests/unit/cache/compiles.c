/* Tests the baseline tier and the reuse of machine code, by counting the runs of LLVM's code generator. */
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "backend/llvm/jit.h"
#include "groups.h"

enum { FEW_CELLS = 100, MANY_CELLS = 1 << 20 };

static const char WAVE_SOURCE[] =
    "function (a) { const x = a[this.thread.x]; return Math.tan(x) * x + Math.exp(x) / 3; }";

static atomic_int baselines, finals;
static atomic_bool is_held; /* While it is set, a compile of final code does not end. */
static bool is_slow, forks;
static int child_status;
static float cells[MANY_CELLS], results[MANY_CELLS];

static void fork_and_exit(void) {
    (void)fflush(NULL);
    if (fork() == 0) {
        alarm(10);
        exit(EXIT_SUCCESS);
    }
    wait(&child_status);
}

WRAP(weft_status, weft_jit_emit, const weft_compilation *compilation, LLVMCodeGenFileType type,
     LLVMMemoryBufferRef *output, weft_error *error) {
    ++*(compilation->effort == WEFT_EFFORT_LEAST ? &baselines : &finals);
    while (is_held && compilation->effort != WEFT_EFFORT_LEAST)
        usleep(1000);
    if (forks)
        fork_and_exit();
    for (clock_t start = clock(); is_slow && clock() - start < CLOCKS_PER_SEC / 30;)
        continue;
    return __real_weft_jit_emit(compilation, type, output, error);
}

static bool run_on(weft_kernel *kernel, size_t count) {
    return run(kernel, ARGUMENTS(weft_array_1d(WEFT_FLOAT32, cells, count)),
               weft_array_1d(WEFT_FLOAT32, results, count)) == WEFT_OK;
}

/* Runs a kernel whose compile is made slow enough to be cached on disk. It calls libm, so the cached code
 * must be linked again. */
static bool run_slow_kernel(void) {
    is_slow = true;
    use_device("cpu");
    return run_on(make_kernel(WAVE_SOURCE), MANY_CELLS) && results[0] == 1.0F / 3;
}

static bool compiles(int number) {
    (void)number;
    return run_slow_kernel() && finals == 1;
}

static bool finds_compiled(int number) {
    (void)number;
    return run_slow_kernel() && finals + baselines == 0;
}

static bool runs(int number) {
    (void)number;
    return run_slow_kernel();
}

TEST(a_slow_compile_serves_later_processes) {
    choose_new_folder();
    assert_in_processes(3, runs);
    assert_int_equal(count_files(), 1);
    assert_in_processes(1, finds_compiled);
}

#ifdef __x86_64__
TEST(code_for_another_processor_is_not_taken) {
    setenv("WEFT_CPU", "x86-64", true);
    assert_in_processes(1, compiles);
    unsetenv("WEFT_CPU");
    assert_int_equal(count_files(), 2);
}
#endif

TEST(without_a_cache_each_process_compiles) {
    setenv("WEFT_CACHE", "/dev/null/weft", true);
    assert_in_processes(1, compiles);
    setenv("WEFT_CACHE", "off", true);
    assert_in_processes(2, compiles);
}

static int open_device(void **state) {
    (void)state;
    use_device("cpu");
    for (size_t i = 0; i < FEW_CELLS; i++)
        cells[i] = (float)i / 7 - 5;
    baselines = finals = 0;
    return 0;
}

static bool runs_baseline(weft_kernel *kernel) {
    char *text = NULL;
    assert_int_equal(weft_kernel_explain(kernel, &text, NULL), WEFT_OK);
    bool is_baseline = strstr(text, "a draft");
    weft_text_free(text);
    return is_baseline;
}

/* Returns a kernel of tiny launches whose final code is being compiled, and is held there. */
static weft_kernel *make_hot_kernel(const char *source) {
    weft_kernel *kernel = make_kernel(source);
    is_held = true;
    for (int call = 0; call < 10000000 && finals == 0; call++)
        assert_true(run_on(kernel, FEW_CELLS));
    assert_true(baselines == 1 && finals == 1);
    return kernel;
}

TEST(a_tiny_kernel_runs_on_while_its_final_code_compiles_and_keeps_its_bits) {
    weft_kernel *kernel = make_hot_kernel(WAVE_SOURCE);
    assert_true(run_on(kernel, FEW_CELLS) && runs_baseline(kernel));
    float first[FEW_CELLS];
    memcpy(first, results, sizeof first);
    is_held = false;
    for (int call = 0; call < 60000 && runs_baseline(kernel); call++)
        assert_true(usleep(1000) == 0 && run_on(kernel, FEW_CELLS));
    assert_false(runs_baseline(kernel));
    assert_true(baselines == 1 && finals == 1);
    assert_memory_equal(first, results, sizeof first);
    weft_kernel_destroy(kernel);
}

static bool compiles_another(int number) {
    (void)number;
    alarm(30);
    return run_on(make_kernel("function (a) { return a[this.thread.x] * 11; }"), MANY_CELLS);
}

TEST(a_kernel_may_be_freed_and_the_process_forked_while_final_code_compiles) {
    weft_kernel_destroy(make_hot_kernel("function (a) { return Math.cos(a[this.thread.x]) * 3; }"));
    weft_release_caches();
    is_held = false;
    assert_in_processes(1, compiles_another);
}

TEST(a_large_launch_never_runs_the_baseline_tier) {
    weft_kernel *kernel = make_kernel("function (a) { let s = 0; for (let i = 0; i < 24; i++) s += a[i] * "
                                      "this.thread.x; return s; }");
    weft_kernel_set_flags(kernel, WEFT_DYNAMIC_ARGUMENTS | WEFT_DYNAMIC_OUTPUT);
    assert_true(run_on(kernel, FEW_CELLS));
    assert_true(baselines == 1 && finals == 0);
    assert_true(run_on(kernel, 30000));
    assert_true(baselines == 1 && finals == 1);
    weft_kernel_destroy(kernel);
}

TEST(a_child_forked_while_final_code_compiles_can_exit) {
    weft_kernel *kernel = make_kernel("function (a) { return Math.sin(a[this.thread.x]); }");
    weft_kernel_set_flags(kernel, WEFT_DYNAMIC_ARGUMENTS | WEFT_DYNAMIC_OUTPUT);
    assert_true(run_on(kernel, FEW_CELLS));
    forks = true;
    assert_true(run_on(kernel, MANY_CELLS / 32));
    forks = false;
    assert_int_equal(finals, 1);
    assert_int_equal(child_status, 0);
    weft_kernel_destroy(kernel);
}

TEST(kernels_with_the_same_code_share_it) {
    weft_kernel *first = make_kernel("function (a) { return a[this.thread.x] + 5; }");
    weft_kernel *second = make_kernel("function (b) { const five = 5; return b[this.thread.x] + five; }");
    assert_true(run_on(first, FEW_CELLS));
    weft_kernel_destroy(first);
    assert_true(run_on(second, FEW_CELLS));
    assert_floats(results, 0);
    assert_int_equal(baselines + finals, 1);
    weft_kernel_destroy(second);
}

/* The tests that fork come first, as they need a process in which no device is open. */
int run_compile_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_compile_serves_later_processes),
#ifdef __x86_64__
        cmocka_unit_test(code_for_another_processor_is_not_taken),
#endif
        cmocka_unit_test(without_a_cache_each_process_compiles),
        cmocka_unit_test_setup(a_tiny_kernel_runs_on_while_its_final_code_compiles_and_keeps_its_bits,
                               open_device),
        cmocka_unit_test_setup(a_kernel_may_be_freed_and_the_process_forked_while_final_code_compiles,
                               open_device),
        cmocka_unit_test_setup(a_large_launch_never_runs_the_baseline_tier, open_device),
        cmocka_unit_test_setup(a_child_forked_while_final_code_compiles_can_exit, open_device),
        cmocka_unit_test_setup(kernels_with_the_same_code_share_it, open_device)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
