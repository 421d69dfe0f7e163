/* Tests what a working software renderer never shows: GL failures, and the choice among GPUs. No test here
 * runs on a GPU; see doubles/gl/README.md. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gl/groups.h"

void assert_placed(const weft_kernel *kernel, const char *name, const char *reason) {
    const char *given = weft_kernel_fallback_reason(kernel);
    const char *ran_on = weft_device_name(weft_kernel_device(kernel));
    if (strcmp(ran_on, name) != 0 || (reason ? !given || !strstr(given, reason) : given != NULL))
        fail_msg("It ran on %s, and the fallback reason is: %s", ran_on, given ? given : "(none)");
}

bool passes_in_own_process(const char *devices, int (*run_group)(void)) {
    pid_t child = fork();
    if (child == 0) {
        present_devices(devices);
        exit(run_group() == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && status == 0)
        return true;
    fprintf(stderr, "The process with the devices '%s' ended with status %#x\n", devices, status);
    return false;
}

static const struct CMUnitTest *chosen;

static int run_chosen(void) {
    return _cmocka_run_group_tests(chosen->name, chosen, 1, NULL, NULL);
}

int run_each_alone(const char *devices, const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (chosen = tests; chosen < tests + count; chosen++)
        failures += !passes_in_own_process(devices, run_chosen);
    return failures;
}

int main(void) {
    setlinebuf(stdout);
    unsetenv("WEFT_DEVICE");
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    bool passes = passes_in_own_process("GGs", run_gpu_choice_tests);
    passes &= passes_in_own_process("xeGs", run_poor_choice_tests);
    passes &= passes_in_own_process("s", run_software_choice_tests);
    passes &= passes_in_own_process("", run_no_choice_tests);
    passes &= passes_in_own_process("G", run_failure_tests);
    passes &= passes_in_own_process("G", run_band_tests);
    passes &= passes_in_own_process("G", exit_while_drawing);
    passes &= run_fault_tests() + run_speed_tests() == 0;
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
