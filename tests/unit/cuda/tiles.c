/* Tests the tiles and the unrolling that CUDA's kernels get: the shape of their PTX, and that their results
 * have the interpreter's bits. The card has one multiprocessor, so small grids fill it. */
#include <stdio.h>
#include <string.h>

#include "groups.h"

/* Every kernel here is given two arrays of this many rows and columns. */
enum { SIDE = 272 };

static float numbers[SIDE * SIDE + 1];

typedef struct trial {
    const char *body;
    size_t width, height;
    const char *tile;
    size_t row_length; /* of the arrays, if it is not SIDE */
    unsigned flags;
} trial;

static char *ptx;

static size_t count_in_ptx(const char *word) {
    size_t count = 0;
    for (const char *at = ptx; (at = strstr(at, word)); at++)
        count++;
    return count;
}

static weft_kernel *run_on(const char *device_name, trial t, const weft_value *arrays, weft_value result) {
    char source[512];
    assert_in_range(snprintf(source, sizeof source,
                             "function (a, b) { const { x, y } = this.thread; let s = 0; %s; return s; }",
                             t.body),
                    1, sizeof source - 1);
    use_device(device_name);
    weft_kernel *kernel = make_kernel(source);
    weft_kernel_set_flags(kernel, t.flags);
    assert_ok(run(kernel, arrays, 2, result));
    return kernel;
}

/* Checks the tile and the results, and leaves the kernel's text in `ptx`. */
static void check(trial t) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (float)(i * i % 1009) / 7 - 70;
    size_t count = t.width * t.height, row_length = t.row_length ? t.row_length : SIDE;
    float *actual = test_calloc(2 * count, sizeof *actual), *expected = actual + count;
    weft_value arrays[] = {weft_array_2d(WEFT_FLOAT32, numbers, row_length, SIDE),
                           weft_array_2d(WEFT_FLOAT32, numbers + 1, row_length, SIDE)};
    weft_value result = weft_array_2d(WEFT_FLOAT32, actual, t.width, t.height);
    weft_kernel_destroy(
        run_on("interpreter", t, arrays, weft_array_2d(WEFT_FLOAT32, expected, t.width, t.height)));
    weft_kernel *kernel = run_on("cuda", t, arrays, result);
    assert_memory_equal(actual, expected, count * sizeof *actual);

    char *text = NULL;
    assert_ok(weft_kernel_explain(kernel, &text, &last_error));
    if (!strstr(text, t.tile))
        fail_msg("Expected %s in: %s", t.tile, text);
    weft_text_free(text);
    weft_text_free(ptx);
    assert_ok(weft_kernel_emit(kernel, arrays, 2, &result.as.array, "ptx", &ptx, &last_error));
    weft_kernel_destroy(kernel);
    weft_release_caches();
    test_free(actual);
}

static const char PRODUCT[] = "for (let i = 0; i < 16; i++) s += a[y][i] * b[i][x]";
static const char WINDOW[] = "for (let j = 0; j < 3; j++) for (let i = 0; i < 3; i++) s += a[y + j][x + i]";

TEST(neighbouring_columns_are_read_and_stored_as_vectors) {
    check((trial){PRODUCT, 256, 96, .tile = "8 rows by 8 columns"});
    assert_int_equal(count_in_ptx("ld.global"), count_in_ptx("ld.global.nc.v4"));
    assert_int_equal(count_in_ptx("st.global"), count_in_ptx("st.global.v4"));
}

TEST(columns_are_a_warp_apart_where_rows_are_not_aligned) {
    check((trial){PRODUCT, 256, 96, .tile = "8 rows by 8 columns", .row_length = 271});
    assert_int_equal(count_in_ptx("st.global.v"), 0);
}

TEST(large_grid_of_simple_sums_has_tall_tiles) {
    check((trial){PRODUCT, 256, 125, .tile = "16 rows by 8 columns"});
}

TEST(rows_of_a_tile_share_the_reads_of_a_short_loop) {
    check((trial){WINDOW, 101, 64, .tile = "4 rows by 1 column"});
    assert_int_equal(count_in_ptx("ld.global"), (4 + 2) * 3);
}

TEST(tile_that_would_overhang_the_grid_is_moved_back) {
    check((trial){WINDOW, 244, 61, .tile = "4 rows by 4 columns"});
    assert_int_equal(count_in_ptx("st.global.v4"), 4);
    check((trial){WINDOW, 244, 61, .tile = "4 rows by 1 column", .flags = WEFT_DYNAMIC_OUTPUT});
    check((trial){"s = a[x >> 8][x & 255]", 3301, 1, .tile = "1 row by 4 columns"});
}

TEST(kernel_without_loops_has_several_cells_only_on_a_large_grid) {
    check((trial){"s = a[x][y]", 128, 64, .tile = "4 rows by 2 columns"});
    check((trial){"s = a[x][y]", 32, 32, .tile = "1 row by 1 column"});
}

TEST(few_cells_with_long_loops_have_many_reads_in_flight) {
    check(
        (trial){"for (let i = 0; i < 256; i++) s += a[x][i] * b[0][i]", 40, 1, .tile = "1 row by 1 column"});
    assert_int_equal(count_in_ptx("ld.global.nc.v4"), 2 * 64 / 4);
    assert_int_equal(count_in_ptx(".minnctapersm 1"), 1);
}

TEST(trips_that_are_left_over_by_unrolling_are_made) {
    const char *body = "for (let i = 0; i < a[0].length; i++) s += a[x][i]";
    for (unsigned flags = 0; flags <= WEFT_DYNAMIC_ARGUMENTS; flags += WEFT_DYNAMIC_ARGUMENTS) {
        check((trial){body, 40, 1, .tile = "1 row by 1 column", .row_length = 203, .flags = flags});
        assert_true(count_in_ptx("ld.global") >= 16);
    }
}

TEST(address_of_a_guarded_read_does_not_depend_on_its_guard) {
    check((trial){"for (let i = 0; i < 300; i++) s += a[i][x]", 300, 1, .tile = "1 row by 1 column",
                  .flags = WEFT_DYNAMIC_ARGUMENTS});
    assert_true(count_in_ptx("ld.global") >= 16);
    assert_int_equal(count_in_ptx("selp.b64"), 0);
}

TEST(loop_in_which_cells_part_does_not_take_all_the_registers) {
    check(
        (trial){"for (let i = 0; i < 256 && s < 99; i++) s += a[x][i]", 40, 1, .tile = "1 row by 1 column"});
    assert_int_equal(count_in_ptx(".minnctapersm"), 0);
}

TEST(minimum_and_maximum_are_one_instruction_each) {
    check((trial){"s = Math.min(Math.max(a[0][x] * 0, b[0][x] * 0), a[1][x] * 0)", 200, 1,
                  .tile = "1 row by 1 column"});
    assert_int_equal(count_in_ptx("min.NaN"), 1);
    assert_int_equal(count_in_ptx("max.NaN"), 1);
}

int run_tile_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_columns_are_read_and_stored_as_vectors),
        cmocka_unit_test(columns_are_a_warp_apart_where_rows_are_not_aligned),
        cmocka_unit_test(large_grid_of_simple_sums_has_tall_tiles),
        cmocka_unit_test(rows_of_a_tile_share_the_reads_of_a_short_loop),
        cmocka_unit_test(tile_that_would_overhang_the_grid_is_moved_back),
        cmocka_unit_test(kernel_without_loops_has_several_cells_only_on_a_large_grid),
        cmocka_unit_test(few_cells_with_long_loops_have_many_reads_in_flight),
        cmocka_unit_test(trips_that_are_left_over_by_unrolling_are_made),
        cmocka_unit_test(address_of_a_guarded_read_does_not_depend_on_its_guard),
        cmocka_unit_test(loop_in_which_cells_part_does_not_take_all_the_registers),
        cmocka_unit_test(minimum_and_maximum_are_one_instruction_each),
    };
    pretended.cards[0].capability = 90;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_text_free(ptx);
    return failures;
}
