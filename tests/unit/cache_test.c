/* Tests when the CPU device compiles and when it need not: the baseline tier, shared objects and the disk
 * cache. */
#include "cache/groups.h"
#include "scratch_folder.h"

static int run_groups(void) {
    int failures = run_folder_tests();
    return failures + run_compile_tests();
}

int main(void) {
    setlinebuf(stdout);
    return run_in_scratch_folder(run_groups);
}
