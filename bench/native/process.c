#include "process.h"

#include <errno.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _Exit(EXIT_FAILURE);
}

static void *map(size_t bytes, int sharing) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        bench_fail("cannot allocate %zu bytes: %s", bytes, strerror(errno));
    return memory;
}

void *bench_allocate(size_t bytes) {
    return map(bytes, MAP_PRIVATE);
}

void *bench_allocate_shared(size_t bytes) {
    return map(bytes, MAP_SHARED);
}

void bench_free(const void *memory, size_t bytes) {
    munmap((void *)memory, bytes);
}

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
