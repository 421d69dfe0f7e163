/* Tests the library's use of memory. LLVM's own allocations do not pass through the library, so they are
 * neither counted nor refused. */
#include <stdio.h>
#include <stdlib.h>

#include "../doubles/cuda/control.h"
#include "memory/inject.h"

int main(void) {
    setlinebuf(stdout);
    use_device("interpreter");
    int failures = run_storage_tests() + run_out_of_memory_tests();
    use_device("cpu");
    failures += run_out_of_memory_tests();
    use_device("cuda");
    failures += run_out_of_memory_tests();
    weft_release_caches();
    if (live_objects[DEVICE_MEMORY] || live_objects[MODULE]) {
        fprintf(stderr, "Memory or code was left on the double of the card\n");
        failures++;
    }
    use_device("gl");
    return failures + run_out_of_memory_tests() == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
