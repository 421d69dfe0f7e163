/* Memory and failure, in a program whose processes are short. */
#ifndef BENCH_PROCESS_H
#define BENCH_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

/* Prints the message to stderr, and ends this process. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed pages. A child's writes to shared ones reach its parent. */
void *bench_allocate(size_t bytes);
void *bench_allocate_shared(size_t bytes);
void bench_free(const void *memory, size_t bytes);

void *bench_find_symbol(const char *library, const char *name);

typedef struct bench_answer {
    bool has_failed;
    char text[1024]; /* what the question gave, or why it failed */
} bench_answer;

/* Asks in a process of its own, as a driver that has started does not work in a child. */
bench_answer bench_ask_child(const char *(*question)(const void *subject), const void *subject);

#endif
