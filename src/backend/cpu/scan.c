/* The CPU's own scan and compaction, which read and write memory only once. In each round, each thread scans
 * a few chunks into its own cache as if they stood alone. The totals of the chunks then give each one its
 * base, and the next round writes them out while it reads the next chunks. Chunks have a fixed size, so sums
 * do not depend on the number of threads. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "base/memory.h"
#include "ir/numbers.h"

enum { CHUNK = 8192, PIECE = 128, AHEAD = 4 * PIECE, CHUNKS_A_THREAD = 4, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct chunk {
    _Alignas(WEFT_CACHE_LINE_BYTES) double numbers[CHUNK];
    double total, base;  /* the chunk's own sum, and the sum of all chunks before it */
    size_t place, count; /* where its numbers go in the result, and how many there are */
} chunk;

typedef struct scan_progress {
    size_t first;  /* the index of the first value that the next round reads */
    size_t filled; /* how many results the earlier rounds have */
    double sum;
} scan_progress;

typedef struct scan {
    const weft_array *values, *keep, *result;
    chunk *chunks;
    size_t chunk_count;
    size_t end; /* No value is read from this index on. */
    scan_progress at;
} scan;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Loads a piece as float64s. It prefetches explicitly, because the processor's own prefetcher stalls while a
 * piece is being worked on. */
static void load_piece(const weft_array *array, size_t first, size_t count, double *numbers) {
    size_t bytes = weft_element_bytes(array->element), end = least(first + AHEAD + PIECE, array->size[0]);
    for (size_t at = (first + AHEAD) * bytes; at < end * bytes; at += WEFT_CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)array->data + at);
    weft_load_numbers(array, first, count, numbers);
}

/* Scans four numbers at a time, so that only one addition in four depends on the running sum. */
static double scan_piece(double *numbers, size_t count, double sum) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        double one = numbers[i], two = one + numbers[i + 1], three = two + numbers[i + 2],
               four = three + numbers[i + 3];
        numbers[i] = sum + one;
        numbers[i + 1] = sum + two;
        numbers[i + 2] = sum + three;
        numbers[i + 3] = sum += four;
    }
    for (; i < count; i++)
        numbers[i] = sum += numbers[i];
    return sum;
}

static size_t compact_piece(const scan *s, size_t first, size_t count, double *kept) {
    double flags[PIECE];
    load_piece(s->keep, first, count, flags);
    load_piece(s->values, first, count, kept);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        kept[total] = kept[i];
        total += fabs(flags[i]) > 0;
    }
    return total;
}

/* Writes out the chunk's numbers from the last round and reads in this round's, a piece at a time. */
static void process_chunk(const scan *s, chunk *c, size_t first) {
    size_t length = first < s->end ? least(s->end - first, CHUNK) : 0, kept = 0;
    double sum = 0;
    for (size_t at = 0; at < length || at < c->count; at += PIECE) {
        if (at < c->count)
            weft_store_numbers(s->result, c->place + at, least(c->count - at, PIECE), c->numbers + at,
                               c->base);
        size_t count = at < length ? least(length - at, PIECE) : 0;
        if (s->keep) {
            kept += compact_piece(s, first + at, count, c->numbers + kept);
        } else {
            load_piece(s->values, first + at, count, c->numbers + at);
            sum = scan_piece(c->numbers + at, count, sum);
        }
    }
    c->total = sum;
    c->count = s->keep ? kept : length;
}

static void process_chunks(void *context, size_t index, size_t end, uint32_t worker) {
    const scan *s = context;
    (void)worker;
    for (; index < end; index++)
        process_chunk(s, &s->chunks[index], s->at.first + index * CHUNK);
}

/* Faults in the result's huge pages in parallel. A round writes less than one of them, so otherwise every
 * thread would wait while one had a fresh page cleared. */
static void touch_pages(void *context, size_t index, size_t end, uint32_t worker) {
    (void)worker;
    for (; index < end; index++)
        ((char *)context)[index * HUGE_PAGE_BYTES] = 0;
}

static void run_round(scan *s) {
    weft_pool_run(process_chunks, s, s->chunk_count, 1,
                  (uint32_t)((s->chunk_count - 1) / CHUNKS_A_THREAD + 1));
    for (chunk *c = s->chunks; c < s->chunks + s->chunk_count; c++) {
        c->base = s->keep ? -0.0 : s->at.sum;
        c->place = s->at.filled;
        c->count = least(c->count, s->result->size[0] - s->at.filled);
        s->at.sum += c->total;
        s->at.filled += c->count;
    }
}

weft_status weft_cpu_scan(uint32_t thread_count, const weft_array *values, const weft_array *keep,
                          const weft_array *result, weft_cancellation *cancellation, weft_error *error) {
    size_t length = values->size[0], room = result->size[0], bytes = weft_element_bytes(result->element);
    size_t count = least((size_t)thread_count * CHUNKS_A_THREAD, length / CHUNK + 1);
    scan s = {values, keep, result, weft_allocate_bulk(count * sizeof(chunk)), count, length, {0}};
    if (!s.chunks)
        return weft_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        s.chunks[i].count = 0;
    if (room * bytes > HUGE_PAGE_BYTES && thread_count > 1)
        weft_pool_run(touch_pages, result->data, (room * bytes - 1) / HUGE_PAGE_BYTES + 1, 1, thread_count);
    weft_resume(cancellation, &s.at, sizeof s.at);
    while (s.at.first < s.end) {
        run_round(&s);
        s.at.first += count * CHUNK;
        weft_tell_progress(cancellation, (double)s.at.first / (double)(length + count * CHUNK));
        if (cancellation && (atomic_load(&cancellation->is_stopped) || weft_is_due_to_pause(cancellation)))
            s.end = least(s.at.first, length);
    }
    run_round(&s); /* This only writes out what the last round read. */
    weft_free(s.chunks);
    if (cancellation && s.end < length && !atomic_load(&cancellation->is_stopped))
        return weft_pause(cancellation, &s.at, sizeof s.at, error);
    memset((char *)result->data + s.at.filled * bytes, 0, (room - s.at.filled) * bytes);
    return WEFT_OK;
}
