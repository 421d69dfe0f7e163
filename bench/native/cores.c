/* Reads and sets the CPU affinity of this process's threads. */
#include "cores.h"
#include "process.h"

#include <errno.h>
#include <sched.h>
#include <string.h>

static cpu_set_t allowed_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        bench_fail("cannot list the cores: %s", strerror(errno));
    return cores;
}

int bench_core_count(void) {
    cpu_set_t cores = allowed_cores();
    return CPU_COUNT(&cores);
}

void bench_pin_openmp_threads(void) {
    cpu_set_t cores = allowed_cores();
    int next = 0;
#pragma omp parallel num_threads(CPU_COUNT(&cores))
#pragma omp critical
    {
        while (!CPU_ISSET(next, &cores))
            next++;
        cpu_set_t own = {0};
        CPU_SET(next, &own);
        next++;
        if (sched_setaffinity(0, sizeof own, &own) != 0)
            bench_fail("cannot pin a thread: %s", strerror(errno));
    }
}
