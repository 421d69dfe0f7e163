/* Scans and compactions, which read and write memory just once. Each thread works a few chunks out into its
 * own cache, as if they stood alone. Their totals then give each its base, and the threads write them out.
 * Chunks have one size, so sums do not depend on the number of threads. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "base/memory.h"
#include "ir/numbers.h"

enum { CHUNK = 8192, PIECE = 512, CHUNKS_A_THREAD = 4 };

typedef struct chunk {
    double numbers[CHUNK];
    double total, base; /* sums, or counts of the kept */
    char apart[48];     /* so that each starts a line of the cache */
} chunk;

typedef struct sweep {
    const weft_array *values, *keep, *result;
    size_t first; /* value of the chunks in hand */
    chunk *chunks;
} sweep;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Four at a time, so that only one addition in four waits for the last. */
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

static size_t compact_piece(const sweep *s, size_t first, size_t count, double *kept) {
    double flags[PIECE];
    weft_load_numbers(s->keep, first, count, flags);
    weft_load_numbers(s->values, first, count, kept);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        kept[total] = kept[i];
        total += fabs(flags[i]) > 0;
    }
    return total;
}

static size_t length_of_chunk(const sweep *s, size_t index) {
    return least(s->values->size[0] - (s->first + index * CHUNK), CHUNK);
}

static void read_chunks(void *context, size_t index, size_t end, uint32_t seat) {
    const sweep *s = context;
    (void)seat;
    for (; index < end; index++) {
        double *numbers = s->chunks[index].numbers, total = 0;
        for (size_t at = 0, length = length_of_chunk(s, index); at < length; at += PIECE) {
            size_t first = s->first + index * CHUNK + at, count = least(length - at, PIECE);
            if (s->keep) {
                total += (double)compact_piece(s, first, count, numbers + (size_t)total);
            } else {
                weft_load_numbers(s->values, first, count, numbers + at);
                total = scan_piece(numbers + at, count, total);
            }
        }
        s->chunks[index].total = total;
    }
}

static void write_chunks(void *context, size_t index, size_t end, uint32_t seat) {
    const sweep *s = context;
    size_t room = s->result->size[0];
    (void)seat;
    for (; index < end; index++) {
        const chunk *c = &s->chunks[index];
        size_t place = s->keep ? least((size_t)c->base, room) : s->first + index * CHUNK;
        size_t count = s->keep ? least((size_t)c->total, room - place) : length_of_chunk(s, index);
        weft_store_numbers(s->result, place, count, c->numbers, s->keep ? -0.0 : c->base);
    }
}

weft_status weft_cpu_sweep(const weft_device *device, const weft_array *values, const weft_array *keep,
                           const weft_array *result, weft_watch *watch, weft_error *error) {
    size_t length = values->size[0],
           most = least((size_t)device->thread_count * CHUNKS_A_THREAD, length / CHUNK + 1);
    sweep s = {values, keep, result, .chunks = weft_allocate_bulk(most * sizeof(chunk))};
    if (!s.chunks)
        return weft_fail_memory(error);
    double base = 0;
    for (; s.first < length && !(watch && atomic_load(&watch->is_stopped)); s.first += most * CHUNK) {
        size_t count = least(most, (length - s.first - 1) / CHUNK + 1);
        uint32_t threads = (uint32_t)((count - 1) / CHUNKS_A_THREAD + 1);
        weft_tell_progress(watch, (double)s.first / (double)length);
        weft_pool_run(read_chunks, &s, count, 1, threads);
        for (size_t i = 0; i < count; i++) {
            s.chunks[i].base = base;
            base += s.chunks[i].total;
        }
        weft_pool_run(write_chunks, &s, count, 1, threads);
    }
    weft_free(s.chunks);
    size_t bytes = weft_element_bytes(result->element);
    if (keep && (size_t)base < result->size[0])
        memset((char *)result->data + (size_t)base * bytes, 0, (result->size[0] - (size_t)base) * bytes);
    return WEFT_OK;
}
