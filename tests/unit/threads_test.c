/* Tests what threads share. The ordinary build runs this under TSan. */
#include <stdio.h>
#include <stdlib.h>

#include "../doubles/cuda/control.h"
#include "threads/concurrent.h"

/* Mesa is not built for TSan, which therefore misses the atomics that order Mesa's threads.
 * NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-naming) */
WEFT_API const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "race:swrast_dri.so\nrace:libgallium\n";
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-naming) */

int main(void) {
    setlinebuf(stdout);
    int failures = run_pool_tests();
    use_device("interpreter");
    failures += run_cache_tests() + run_sharing_tests();
    use_device("cpu");
    failures += run_sharing_tests();
    use_device("cuda");
    failures += run_sharing_tests() + (live_objects[PUSHED_CONTEXT] != 0);
    use_device("gl");
    return failures + run_sharing_tests() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
