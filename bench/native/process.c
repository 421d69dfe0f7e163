/* Implements process.h with mmap, dlopen and fork. */
#include "process.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* In a child of bench_ask_child, this points to the answer that the parent waits for. */
static bench_answer *awaited;

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (awaited) {
        vsnprintf(awaited->text, sizeof awaited->text, format, arguments);
    } else {
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
    va_end(arguments);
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

void *bench_find_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_NOW);
    void *symbol = handle ? dlsym(handle, name) : NULL;
    if (!symbol)
        bench_fail("%s", dlerror());
    return symbol;
}

bench_answer bench_ask_child(const char *(*question)(const void *subject), const void *subject) {
    bench_answer *shared = bench_allocate_shared(sizeof *shared);
    pid_t child = fork();
    if (child == 0) {
        awaited = shared;
        const char *text = question(subject);
        snprintf(shared->text, sizeof shared->text, "%s", text ? text : "");
        _Exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        bench_fail("cannot run a process: %s", strerror(errno));
    bench_answer answer = *shared;
    bench_free(shared, sizeof *shared);
    answer.has_failed = status != 0;
    if (WIFSIGNALED(status))
        snprintf(answer.text, sizeof answer.text, "%s", strsignal(WTERMSIG(status)));
    return answer;
}
