/* Declares the benchmark's helpers for errors, memory, shared libraries and child processes. Its processes
 * are short, so every error ends the process. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* Prints the message to stderr, and ends this process. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Both return zeroed pages. A parent sees what its child writes to shared ones. */
void *bench_allocate(size_t bytes);
void *bench_allocate_shared(size_t bytes);
void bench_free(const void *memory, size_t bytes);

/* Loads a shared library, and returns one of its symbols. */
void *bench_find_symbol(const char *library, const char *name);

typedef struct bench_answer {
    bool has_failed;
    char text[1024]; /* the text that the question returned, or the reason that it failed */
} bench_answer;

/* Calls `question` in a child process. A GPU driver or a thread pool that was started in this process would
 * not work in the children that it forks later. */
bench_answer bench_ask_child(const char *(*question)(const void *subject), const void *subject);

#endif
