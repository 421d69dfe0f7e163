/* Tests the CUDA backend's host side on a double of the driver, with no GPU; see
 * tests/doubles/cuda/README.md. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/groups.h"

int status_in_own_process(int (*action)(void)) {
    pid_t child = fork();
    if (child == 0)
        exit(action());
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status))
        return WEXITSTATUS(status);
    fprintf(stderr, "A process ended with status %#x\n", status);
    return EXIT_FAILURE;
}

void forget_counts(void) {
    counted = (double_counts){0};
}

void assert_nothing_is_left(void) {
    weft_release_caches();
    static const object_kind kinds[] = {DEVICE_MEMORY, MODULE, GRAPH, EXECUTABLE_GRAPH, PUSHED_CONTEXT};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (live_objects[kinds[i]] != 0)
            fail_msg("%d objects of kind %d are left", live_objects[kinds[i]], kinds[i]);
}

static int run_tests_on_one_card(void) {
    use_device("cuda");
    return run_launch_tests() + run_residence_tests() + run_graph_tests() + run_failure_tests();
}

/* A process finds its devices once, so this one opens none. */
int main(void) {
    setlinebuf(stdout);
    unsetenv("WEFT_DEVICE");
    unsetenv("WEFT_DISABLE");
    int failures = run_declaration_tests();
    failures += status_in_own_process(run_double_tests);
    failures += status_in_own_process(run_tests_on_one_card);
    failures += status_in_own_process(run_tile_tests);
    failures += run_opening_tests() + run_choice_tests();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
