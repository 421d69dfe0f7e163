/* Tests what a working software renderer never shows: GL failures, and the choice among GPUs. No test here
 * runs on a GPU; see gl/double.h. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gl/double.h"

/* Runs a group of tests in a child process, because a process finds its devices only once. */
static bool passes_in_own_process(const char *devices, int (*run_group)(void)) {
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
    return passes ? EXIT_SUCCESS : EXIT_FAILURE;
}
