/* Tests what threads share. The ordinary build runs this under TSan. */
#include <stdio.h>
#include <stdlib.h>

#include "threads/crowd.h"

int main(void) {
    setlinebuf(stdout);
    int failures = run_pool_tests();
    use_device("interpreter");
    failures += run_cache_tests() + run_sharing_tests();
    use_device("cpu");
    return failures + run_sharing_tests() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
