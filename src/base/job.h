/* A job is one compilation. It has an arena that holds everything it makes, and it unwinds on failure.
 *
 * Code that runs under weft_job_run neither checks allocations nor passes statuses up. A failure jumps
 * straight back to weft_job_run, so such code must own nothing outside the arena, and must never be called
 * back from another library. */
#ifndef WEFT_BASE_JOB_H
#define WEFT_BASE_JOB_H

#include "base/escape.h"

void weft_job_release(weft_job *job);

_Noreturn void weft_job_fail(weft_job *job, weft_status status, weft_span span, const char *format, ...)
    WEFT_PRINTF(4, 5);

/* Fails the job with an error in the user's source. The message says what is wrong, then what to write
 * instead. */
#define WEFT_REFUSE(job, span, ...) weft_job_fail(job, WEFT_ERROR_SOURCE, span, __VA_ARGS__)

/* These calls bracket one level of recursion over the user's source. The job fails past WEFT_MAX_NESTING
 * levels. */
void weft_job_descend(weft_job *job, weft_span span);
void weft_job_ascend(weft_job *job);

/* Returns zeroed memory that lasts until weft_job_release. */
void *weft_job_allocate(weft_job *job, size_t count, size_t item_bytes) __attribute__((returns_nonnull));
#define WEFT_NEW(job, type) ((type *)weft_job_allocate(job, 1, sizeof(type)))
#define WEFT_NEW_ARRAY(job, type, count) ((type *)weft_job_allocate(job, count, sizeof(type)))

/* Returns a copy of the items in the arena, or NULL if there are none. */
void *weft_job_copy(weft_job *job, const void *items, size_t count, size_t item_bytes);
#define WEFT_COPY(job, items, count) \
    ((__typeof__(items))weft_job_copy(job, (const void *)(items), count, sizeof(__typeof__(*(items)))))

char *weft_job_copy_text(weft_job *job, const char *text, size_t length);
char *weft_job_format(weft_job *job, const char *format, ...) WEFT_PRINTF(2, 3);

/* Declares a growable array in the arena. A zeroed one is empty. Pushing may move the items. */
#define WEFT_VECTOR(type)         \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }
#define WEFT_PUSH(job, vector, ...)                                                                        \
    do {                                                                                                   \
        __typeof__(*(vector).items) pushed_ = (__VA_ARGS__);                                               \
        (vector).items = (__typeof__((vector).items))weft_job_reserve(                                     \
            job, (void *)(vector).items, (vector).count, &(vector).capacity, sizeof(__typeof__(pushed_))); \
        (vector).items[(vector).count++] = pushed_;                                                        \
    } while (0)
void *weft_job_grow(weft_job *job, void *items, uint32_t count, uint32_t *capacity, size_t item_bytes)
    __attribute__((returns_nonnull));

/* Makes room for one more item, and returns the items, which may have moved. */
static inline void *weft_job_reserve(weft_job *job, void *items, uint32_t count, uint32_t *capacity,
                                     size_t item_bytes) {
    return items && count < *capacity ? items : weft_job_grow(job, items, count, capacity, item_bytes);
}

#endif
