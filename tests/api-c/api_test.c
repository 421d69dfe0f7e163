/* Tests weft.h as a C program uses it. What kernels mean is left to cases_test.c. */
#include <stdio.h>
#include <stdlib.h>

#include "api/support.h"

/* Runs every group of tests on one device, and returns the number of failures. */
static int run_groups_on(const char *name) {
    use_device(name);
    return run_array_tests() + run_buffer_tests() + run_device_tests() + run_emit_tests() +
           run_code_shape_tests() + run_error_tests() + run_explain_tests() + run_limit_tests() +
           run_setting_tests() + run_thread_tests() + run_variant_tests() + run_definition_tests() +
           run_image_tests() + run_layout_tests() + run_load_tests() + run_plan_tests() + run_fusion_tests() +
           run_task_tests() + run_output_type_tests() + run_reduce_tests() + run_result_memory_tests() +
           run_scatter_tests() + run_primitive_tests() + run_progress_tests() + run_data_tests() +
           run_loop_tests() + run_in_place_tests() + run_log_tests() + run_record_tests() +
           run_outer_name_tests() + run_gradient_tests() + run_repeat_tests();
}

/* Usage: api_test [DEVICE]. With no device it tests the interpreter and the CPU. */
int main(int argc, char **argv) {
    setlinebuf(stdout);
    if (argc > 1)
        return run_groups_on(argv[1]) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    return run_groups_on("interpreter") + run_groups_on("cpu") == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
