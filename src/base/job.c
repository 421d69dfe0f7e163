/* Implements a job's arena allocator, its failures and its limit on recursion. */
#include "base/job.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"

enum { MIN_CHUNK_BYTES = 2 << 10, MAX_CHUNK_BYTES = 4 << 20, ALIGNMENT = alignof(double) };

typedef struct weft_chunk {
    struct weft_chunk *next;
    alignas(ALIGNMENT) char bytes[];
} weft_chunk;

void weft_job_release(weft_job *job) {
    while (job->chunks) {
        weft_chunk *next = job->chunks->next;
        weft_free(job->chunks);
        job->chunks = next;
    }
    *job = (weft_job){.error = job->error};
}

void weft_job_fail(weft_job *job, weft_status status, weft_span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weft_describe(job->error, status, span, format, arguments);
    va_end(arguments);
    weft_job_propagate(job, status);
}

void weft_job_descend(weft_job *job, weft_span span) {
    if (++job->depth > WEFT_MAX_NESTING)
        weft_job_fail(job, WEFT_ERROR_LIMIT, span,
                      "The code is nested more than %d levels deep, counting inlined calls; flatten it",
                      WEFT_MAX_NESTING);
}

void weft_job_ascend(weft_job *job) {
    job->depth--;
}

/* Chunks grow with the job, so a small kernel touches little memory and a large one makes few calls. */
static void add_chunk(weft_job *job, size_t needed_bytes) {
    size_t bytes = job->total_bytes / 2;
    bytes = bytes < MIN_CHUNK_BYTES ? MIN_CHUNK_BYTES : bytes > MAX_CHUNK_BYTES ? MAX_CHUNK_BYTES : bytes;
    bytes = bytes < needed_bytes ? needed_bytes : bytes;
    weft_chunk *chunk = weft_allocate(sizeof *chunk + bytes);
    if (!chunk)
        weft_job_propagate(job, weft_fail_memory(job->error));
    chunk->next = job->chunks;
    job->chunks = chunk;
    job->free_start = chunk->bytes;
    job->free_bytes = bytes;
    job->total_bytes += bytes;
}

void *weft_job_allocate(weft_job *job, size_t count, size_t item_bytes) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, item_bytes, &bytes) || bytes > SIZE_MAX / 2)
        weft_job_propagate(job, weft_fail_memory(job->error));
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!job->chunks || bytes > job->free_bytes)
        add_chunk(job, bytes);
    void *memory = job->free_start;
    job->free_start += bytes;
    job->free_bytes -= bytes;
    return memory;
}

void *weft_job_grow(weft_job *job, void *items, uint32_t count, uint32_t *capacity, size_t item_bytes) {
    uint32_t grown = count ? count * 2 : 4;
    void *moved = weft_job_allocate(job, grown, item_bytes);
    if (items)
        memcpy(moved, items, count * item_bytes);
    *capacity = grown;
    return moved;
}

void *weft_job_copy(weft_job *job, const void *items, size_t count, size_t item_bytes) {
    return count ? memcpy(weft_job_allocate(job, count, item_bytes), items, count * item_bytes) : NULL;
}

char *weft_job_copy_text(weft_job *job, const char *text, size_t length) {
    return memcpy(weft_job_allocate(job, length + 1, 1), text, length);
}

char *weft_job_format(weft_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = weft_job_allocate(job, bytes, 1);
    va_start(arguments, format);
    (void)vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}
