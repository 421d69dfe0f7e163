/* Tests the storage pool and the registry of programs while several threads fill, overflow and empty them. */
#include <stdio.h>
#include <string.h>

#include "concurrent.h"

static bool keeps_its_buffers_to_itself(__attribute__((unused)) void *shared, int member) {
    enum { BUFFER_COUNT = 8, STEP_BYTES = 50 };
    uint8_t own[BUFFER_COUNT * STEP_BYTES], seen[sizeof own];
    memset(own, member, sizeof own);
    weft_buffer *buffers[BUFFER_COUNT] = {0};
    bool is_right = true;
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        weft_array array = weft_array_1d(WEFT_UINT8, own, i * STEP_BYTES).as.array;
        is_right &= weft_buffer_create(device, &array, &buffers[i], NULL) == WEFT_OK;
    }
    if (member == 0)
        weft_release_caches();
    for (size_t i = 0; i < BUFFER_COUNT; i++) {
        is_right &= weft_buffer_read(buffers[i], seen, sizeof seen, NULL) == WEFT_OK &&
                    memcmp(seen, own, i * STEP_BYTES) == 0;
        weft_buffer_release(buffers[i]);
    }
    return is_right;
}

TEST(storage_passes_between_threads) {
    assert_succeeds_concurrently(keeps_its_buffers_to_itself, NULL, 200);
}

static bool runs_program(int number, int argument) {
    char source[64];
    snprintf(source, sizeof source, "n => %d + n %% 7", number);
    float out[1] = {0};
    weft_kernel *kernel = NULL;
    bool has_run = weft_kernel_create(device, source, &kernel, NULL) == WEFT_OK &&
                   weft_kernel_run(kernel, ARGUMENTS(weft_number(argument)), FLOATS(out), NULL) == WEFT_OK;
    weft_kernel_destroy(kernel);
    return has_run && out[0] == number + argument % 7;
}

/* There are more programs than the registry keeps, and half the threads go through them backwards. */
static bool runs_many_programs(__attribute__((unused)) void *shared, int member) {
    enum { PROGRAM_COUNT = 160 };
    for (int i = 0; i < PROGRAM_COUNT; i++)
        if (!runs_program(member % 2 ? i : PROGRAM_COUNT - i, member))
            return false;
    if (member == 0)
        weft_release_caches();
    return true;
}

TEST(programs_are_found_and_dropped_at_once) {
    assert_succeeds_concurrently(runs_many_programs, NULL, 2);
}

static bool runs_one_program(__attribute__((unused)) void *shared, __attribute__((unused)) int member) {
    return runs_program(1000, 3);
}

TEST(threads_that_race_for_one_program_compile_it_once) {
    uint64_t before = weft_compile_count();
    assert_succeeds_concurrently(runs_one_program, NULL, 5);
    assert_int_equal(weft_compile_count(), before + 1);
}

int run_cache_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(storage_passes_between_threads),
        cmocka_unit_test(programs_are_found_and_dropped_at_once),
        cmocka_unit_test(threads_that_race_for_one_program_compile_it_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
