/* Tests how CUDA's thread blocks cover a grid, and how parameters reach a kernel. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "groups.h"

/* Runs a kernel that numbers its cells, and returns how many launches that took. Each cell must be stored,
 * and hardly any twice. */
static uint64_t assert_numbered(weft_kernel *kernel, size_t width, size_t height, size_t depth) {
    size_t count = width * height * depth;
    float *out = test_calloc(count, sizeof *out);
    weft_value first = weft_number((double)width + 0.5); /* so that no other grid's result will do */
    forget_counts();
    assert_ok(run(kernel, &first, 1, weft_array_3d(WEFT_FLOAT32, out, width, height, depth)));
    for (size_t i = 0; i < count; i++)
        if (out[i] != (float)(i + width) + 0.5f)
            fail_msg("Cell %zu of %zu x %zu x %zu is %g", i, width, height, depth, out[i]);
    assert_in_range(counted.bytes_stored, count * sizeof *out, count * sizeof *out * 5 / 4);
    test_free(out);
    return counted.kernels_run[0];
}

static weft_kernel *make_numbering(unsigned flags) {
    weft_kernel *kernel = make_kernel("function (first) { const { x, y, z } = this.thread; "
                                      "return (z * this.output.y + y) * this.output.x + x + first; }");
    weft_kernel_set_flags(kernel, flags);
    return kernel;
}

TEST(blocks_cover_odd_and_narrow_grids) {
    static const size_t grids[][3] = {{1, 1, 1},   {31, 1, 1},  {33, 1, 1},  {257, 1, 1}, {10007, 1, 1},
                                      {1, 999, 1}, {1, 1, 999}, {3, 5, 301}, {37, 9, 7},  {127, 67, 2}};
    for (size_t i = 0; i < COUNT_OF(grids); i++) {
        for (unsigned flags = 0; flags <= WEFT_DYNAMIC_OUTPUT; flags++) {
            weft_kernel *kernel = make_numbering(flags);
            assert_int_equal(assert_numbered(kernel, grids[i][0], grids[i][1], grids[i][2]), 1);
            weft_kernel_destroy(kernel);
            weft_release_caches();
        }
    }
}

TEST(blocks_are_whole_warps_along_x_unless_the_grid_is_narrow) {
    weft_kernel *kernel = make_numbering(0);
    assert_numbered(kernel, 120, 100, 1);
    assert_int_equal(counted.block[0] % 32, 0);
    assert_numbered(kernel, 2, 5000, 1);
    assert_int_equal(counted.block[0], 2);
    assert_true(counted.block[1] >= 16);
    weft_kernel_destroy(kernel);
}

/* A driver that allows only small blocks keeps these grids to a size that can be interpreted. So does a
 * loop in which cells part, since each thread then has just one. */
TEST(grid_of_more_than_65535_blocks_takes_several_launches) {
    weft_release_caches();
    unsigned usual = pretended.most_block_threads;
    pretended.most_block_threads = 32;
    weft_kernel *kernel = make_kernel("function (first) { const { x, y, z } = this.thread; let n = first; "
                                      "for (let i = 0; i < x % 3; i++) n++; "
                                      "return (z * this.output.y + y) * this.output.x + x - x % 3 + n; }");
    assert_int_equal(assert_numbered(kernel, 17, 65538, 1), 2);
    assert_int_equal(assert_numbered(kernel, 3, 5, 65538), 2);
    pretended.most_block_threads = usual;
    weft_kernel_destroy(kernel);
    weft_release_caches();
}

/* Asserts that the kernel stores the last cell of a huge result. The host's copy of the buffer is never
 * touched. */
static void assert_reaches_end(const char *source, weft_array layout) {
    weft_kernel *kernel = make_kernel(source);
    weft_buffer *result = NULL;
    assert_ok(weft_buffer_allocate(device, &layout, &result, &last_error));
    forget_counts();
    assert_ok(run(kernel, NO_ARGUMENTS, weft_buffer_value(result)));
    assert_ok(weft_device_wait(device, &last_error));
    assert_int_equal(counted.furthest_store, weft_buffer_bytes(result));
    weft_buffer_release(result);
    weft_kernel_destroy(kernel);
    weft_release_caches();
}

static bool can_reserve_8_gb(void) {
#ifdef __SANITIZE_ADDRESS__
    return false; /* ASan would fill a gigabyte with their shadow */
#else
    void *volatile memory = malloc((size_t)9 << 30);
    bool is_reserved = memory != NULL;
    free(memory);
    return is_reserved;
#endif
}

TEST(offsets_of_more_than_32_bits_are_right) {
    if (!can_reserve_8_gb()) {
        print_message("Skipped: it needs 8 GB of address space\n");
        skip();
    }
    double_settings usual = pretended;
    pretended.runs_only_last_block = true;
    pretended.cards[0].memory_bytes = (size_t)16 << 30;
    assert_reaches_end("() => this.thread.x", weft_array_1d(WEFT_FLOAT32, NULL, INT32_MAX).as.array);
    assert_reaches_end("() => this.thread.y", weft_array_2d(WEFT_FLOAT32, NULL, 1, INT32_MAX).as.array);
    assert_reaches_end("() => this.thread.z", weft_array_3d(WEFT_FLOAT32, NULL, 1289, 1291, 1290).as.array);
    pretended = usual;
}

enum { TERMS = 6 };

static void assert_product(size_t width, size_t height, unsigned flags, const char *tile) {
    weft_kernel *kernel = make_kernel("function (a, b) { let sum = 0; for (let i = 0; i < 6; i++) "
                                      "sum += a[this.thread.y][i] * b[i][this.thread.x]; return sum; }");
    weft_kernel_set_flags(kernel, flags);
    float *a = test_calloc((height + width) * TERMS + width * height, sizeof *a);
    float *b = a + height * TERMS, *out = b + width * TERMS;
    for (size_t i = 0; i < (height + width) * TERMS; i++)
        a[i] = (float)(i * i % 97);
    assert_ok(run(kernel,
                  ARGUMENTS(weft_array_2d(WEFT_FLOAT32, a, TERMS, height),
                            weft_array_2d(WEFT_FLOAT32, b, width, TERMS)),
                  weft_array_2d(WEFT_FLOAT32, out, width, height)));
    for (size_t cell = 0; cell < width * height; cell++) {
        float sum = 0;
        for (size_t i = 0; i < TERMS; i++)
            sum += a[cell / width * TERMS + i] * b[i * width + cell % width];
        check_floats(&out[cell], &sum, 1, __FILE__, __LINE__);
    }
    char *text = NULL;
    assert_ok(weft_kernel_explain(kernel, &text, &last_error));
    if (tile && !strstr(text, tile))
        fail_msg("Expected %s in: %s", tile, text);
    weft_text_free(text);
    test_free(a);
    weft_kernel_destroy(kernel);
}

TEST(tiles_may_overhang_the_grid_or_be_larger_than_it) {
    assert_product(256, 104, 0, "8 rows by 8 columns");
    assert_product(243, 109, 0, "8 rows by 8 columns");
    weft_release_caches();
    assert_product(243, 109, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS, "8 rows by 8 columns");
    assert_product(289, 17, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS, NULL);
    assert_product(70, 9, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS, NULL);
    assert_product(1, 1, WEFT_DYNAMIC_OUTPUT | WEFT_DYNAMIC_ARGUMENTS, NULL);
}

/* By the last call, none of the arguments is compiled in. */
TEST(parameters_of_every_type_arrive) {
    weft_kernel *kernel =
        make_kernel("function (flag, bytes, fraction, index, huge) { return [flag ? fraction : 7, "
                    "bytes[index], huge % 1000]; }");
    const int8_t bytes[] = {-1, -2, -3, -4, -5, -6};
    for (int call = 0; call < 12; call++) {
        float out[3] = {0};
        int n = call % 6;
        weft_value result = weft_array_1d(WEFT_FLOAT32, out, 1);
        result.as.array.components = 3;
        weft_kernel_set_precision(kernel, call < 6 ? WEFT_PRECISION_SINGLE : WEFT_PRECISION_DOUBLE);
        assert_ok(run(kernel,
                      ARGUMENTS(weft_boolean(n % 2), weft_array_1d(WEFT_INT8, bytes, 6),
                                weft_number(n + 0.25), weft_number(n), weft_number(-5e12 - n - 1)),
                      result));
        assert_floats(out, n % 2 ? n + 0.25f : 7, bytes[n], -n - 1);
    }
    weft_kernel_destroy(kernel);
}

static weft_status add_up_fields(size_t count, double *sum) {
    enum { MOST = 512 };
    static char source[16 * MOST];
    static weft_value numbers[MOST], fields[MOST];
    static const char *const names[] = {"v"};
    char *end = stpcpy(source, "function (n) { return 0");
    for (size_t i = 0; i < count; i++) {
        end += sprintf(end, " + n[%zu].v", i);
        fields[i] = weft_number((double)i + 0.5);
        numbers[i] = (weft_value){WEFT_RECORD, .as.items = {1, &fields[i], names}};
    }
    stpcpy(end, "; }");
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_set_precision(kernel, WEFT_PRECISION_DOUBLE);
    weft_value list = {WEFT_LIST, .as.items = {count, numbers, NULL}};
    weft_status status = run(kernel, &list, 1, weft_array_1d(WEFT_FLOAT64, sum, 1));
    weft_kernel_destroy(kernel);
    return status;
}

TEST(parameters_may_fill_4_kb_and_no_more) {
    double sum = 0;
    assert_ok(add_up_fields(510, &sum));
    assert_true(sum == 510 * 510 / 2.0);
    assert_fails(add_up_fields(511, &sum), WEFT_ERROR_DEVICE, "CUDA takes 512");
}

TEST(ptx_can_be_emitted) {
    float data[4] = {0};
    char *text = NULL;
    weft_kernel *kernel = make_kernel(DOUBLE_SOURCE);
    weft_value array = FLOATS(data);
    assert_ok(weft_kernel_emit(kernel, &array, 1, &array.as.array, "ptx", &text, &last_error));
    assert_non_null(strstr(text, ".entry kernel"));
    assert_non_null(strstr(text, "ld.global.nc"));
    weft_text_free(text);
    weft_kernel_destroy(kernel);
    assert_nothing_is_left();
}

int run_launch_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_cover_odd_and_narrow_grids),
        cmocka_unit_test(blocks_are_whole_warps_along_x_unless_the_grid_is_narrow),
        cmocka_unit_test(grid_of_more_than_65535_blocks_takes_several_launches),
        cmocka_unit_test(offsets_of_more_than_32_bits_are_right),
        cmocka_unit_test(tiles_may_overhang_the_grid_or_be_larger_than_it),
        cmocka_unit_test(parameters_of_every_type_arrive),
        cmocka_unit_test(parameters_may_fill_4_kb_and_no_more),
        cmocka_unit_test(ptx_can_be_emitted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
