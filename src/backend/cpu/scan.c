/* The CPU's own scan and compaction, which read and write memory only once. In each round, each thread scans
 * a few chunks into its own cache as if they stood alone. The totals of the chunks then give each one its
 * base, and the next round writes them out while it reads the next chunks. Chunks have a fixed size, so sums
 * do not depend on the number of threads. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "backend/cpu/scan_chunk.h"
#include "base/memory.h"

enum { CHUNK = WEFT_CHUNK_LENGTH, CHUNKS_A_THREAD = 4, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct scan_progress {
    size_t first;  /* the index of the first value that the next round reads */
    size_t filled; /* how many results the earlier rounds have */
    double sum;
} scan_progress;

typedef struct scan {
    weft_scan_arrays arrays;
    weft_scan_chunk *chunks;
    size_t chunk_count;
    size_t end; /* No value is read from this index on. */
    scan_progress at;
} scan;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static void process_chunks(void *context, size_t index, size_t end, uint32_t worker) {
    const scan *s = context;
    (void)worker;
    for (; index < end; index++) {
        size_t first = s->at.first + index * CHUNK,
               length = first < s->end ? least(s->end - first, CHUNK) : 0;
        (s->arrays.keep ? weft_compact_chunk : weft_sum_chunk)(&s->arrays, &s->chunks[index], first, length);
    }
}

/* Faults in the result's huge pages in parallel. A round writes less than one of them, so otherwise every
 * thread would wait while one had a fresh page cleared. */
static void touch_pages(void *context, size_t index, size_t end, uint32_t worker) {
    (void)worker;
    for (; index < end; index++)
        ((char *)context)[index * HUGE_PAGE_BYTES] = 0;
}

/* Returns false if the pool has run a chunk twice, which spoils the result. */
static bool run_round(scan *s) {
    if (!weft_pool_run(process_chunks, s, s->chunk_count, 1,
                       (uint32_t)((s->chunk_count - 1) / CHUNKS_A_THREAD + 1)))
        return false;
    for (weft_scan_chunk *c = s->chunks; c < s->chunks + s->chunk_count; c++) {
        for (size_t segment = 0; !s->arrays.keep && segment < WEFT_SEGMENTS; segment++) {
            c->bases[segment] = s->at.sum;
            s->at.sum += c->totals[segment];
        }
        c->place = s->at.filled;
        c->count = least(c->held_count, s->arrays.result->size[0] - s->at.filled);
        s->at.filled += c->count;
    }
    return true;
}

/* Runs rounds until the values end, or it is time to stop or pause. It returns what run_round does. */
static bool run_rounds(scan *s, weft_cancellation *cancellation) {
    size_t length = s->end, round_length = s->chunk_count * CHUNK;
    for (size_t i = 0; i < s->chunk_count; i++)
        s->chunks[i].count = 0;
    while (s->at.first < s->end) {
        if (!run_round(s))
            return false;
        s->at.first += round_length;
        weft_tell_progress(cancellation, (double)s->at.first / (double)(length + round_length));
        if (cancellation && (atomic_load(&cancellation->is_stopped) || weft_is_due_to_pause(cancellation)))
            s->end = least(s->at.first, length);
    }
    return run_round(s); /* This only writes out what the last round read. */
}

weft_status weft_cpu_scan(uint32_t thread_count, const weft_array *values, const weft_array *keep,
                          const weft_array *result, weft_cancellation *cancellation, weft_error *error) {
    size_t length = values->size[0], room = result->size[0], bytes = weft_element_bytes(result->element);
    size_t count = least((size_t)thread_count * CHUNKS_A_THREAD, length / CHUNK + 1);
    scan s = {{values, keep, result}, weft_allocate_bulk(count * sizeof *s.chunks), count, length, {0}};
    if (!s.chunks)
        return weft_fail_memory(error);
    if (room * bytes > HUGE_PAGE_BYTES && thread_count > 1 && !weft_has_paused(cancellation))
        weft_pool_run(touch_pages, result->data, (room * bytes - 1) / HUGE_PAGE_BYTES + 1, 1, thread_count);
    weft_resume(cancellation, &s.at, sizeof s.at);
    scan_progress start = s.at;
    if (!run_rounds(&s, cancellation)) {
        /* With so few chunks, this thread runs them all, and each of them once. */
        s = (scan){s.arrays, s.chunks, least(count, CHUNKS_A_THREAD), length, start};
        run_rounds(&s, cancellation);
    }
    weft_free(s.chunks);
    if (cancellation && s.end < length && !atomic_load(&cancellation->is_stopped))
        return weft_pause(cancellation, &s.at, sizeof s.at, error);
    memset((char *)result->data + s.at.filled * bytes, 0, (room - s.at.filled) * bytes);
    return WEFT_OK;
}
