/* Writes the result of a sparse scatter. It fills the result with the identity, and then visits only the bins
 * that are marked. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "ir/numbers.h"

enum {
    WORD = 1 << WEFT_MARKS_SHIFT,
    WORDS_A_CHUNK = 128,
    CHUNK = WORD * WORDS_A_CHUNK,
    CHUNKS_A_THREAD = 32
};

typedef struct marked_bins {
    weft_fold fold;
    const weft_array *rows, *result;
    size_t marks_room;
} marked_bins;

static const double *row_at(const marked_bins *m, size_t row) {
    return (const double *)m->rows->data + row * m->rows->row_stride;
}

/* The marks of the spare bins, which follow the last, are left out. */
static uint64_t marks_at(const marked_bins *m, size_t row, size_t word) {
    uint64_t marks = 0;
    memcpy(&marks, row_at(m, row) + word, sizeof marks);
    size_t left = m->result->size[0] - word * WORD;
    return left < WORD ? marks & ((UINT64_C(1) << left) - 1) : marks;
}

static void fill_with_identity(const marked_bins *m, size_t first, size_t count) {
    size_t bytes = weft_element_bytes(m->result->element);
    char *start = (char *)m->result->data + first * bytes;
    if (m->fold == WEFT_FOLD_SUM) {
        memset(start, 0, count * bytes);
        return;
    }
    weft_store_numbers(m->result, first, 1, &(double){weft_fold_identity(m->fold)}, -0.0);
    for (size_t done = 1; done < count; done *= 2)
        memcpy(start + done * bytes, start, (done < count - done ? done : count - done) * bytes);
}

/* The least and the greatest are JavaScript's, which keep NaN and put -0 below 0. */
static double combine(weft_fold fold, double a, double b) {
    if (fold == WEFT_FOLD_SUM || isnan(a) || isnan(b))
        return a + b;
    bool is_less = a < b || (a == b && signbit(a));
    return is_less == (fold == WEFT_FOLD_MIN) ? a : b;
}

static void combine_rows(const marked_bins *m, size_t word, double *numbers) {
    for (size_t i = 0; i < WORD; i++)
        numbers[i] = weft_fold_identity(m->fold);
    for (size_t row = 0; row < m->rows->size[1]; row++) {
        const double *bins = row_at(m, row) + m->marks_room + word * WORD;
        for (uint64_t marks = marks_at(m, row, word); marks; marks &= marks - 1) {
            int at = __builtin_ctzll(marks);
            numbers[at] = combine(m->fold, numbers[at], bins[at]);
        }
    }
}

static void store_marked(const marked_bins *m, size_t word, uint64_t marks) {
    double combined[WORD];
    const double *numbers = row_at(m, 0) + m->marks_room + word * WORD;
    if (m->rows->size[1] > 1) {
        combine_rows(m, word, combined);
        numbers = combined;
    }
    while (marks) {
        /* Adding the lowest mark carries through the run that it starts. */
        uint64_t carried = marks + (marks & -marks);
        size_t first = (size_t)__builtin_ctzll(marks),
               end = carried ? (size_t)__builtin_ctzll(carried) : WORD;
        weft_store_numbers(m->result, word * WORD + first, end - first, numbers + first, -0.0);
        marks &= carried;
    }
}

/* The marked bins are fetched while the chunk is being filled. */
static void write_chunk(const marked_bins *m, size_t first, size_t count) {
    struct {
        size_t word;
        uint64_t marks;
    } found[WORDS_A_CHUNK];
    size_t found_count = 0;
    for (size_t word = first / WORD; word * WORD < first + count; word++) {
        uint64_t marks = 0;
        for (size_t row = 0; row < m->rows->size[1]; row++)
            marks |= marks_at(m, row, word);
        found[found_count].word = word;
        found[found_count].marks = marks;
        found_count += marks != 0;
    }
    for (size_t i = 0; i < found_count; i++)
        __builtin_prefetch(row_at(m, 0) + m->marks_room + found[i].word * WORD +
                           __builtin_ctzll(found[i].marks));
    fill_with_identity(m, first, count);
    for (size_t i = 0; i < found_count; i++)
        store_marked(m, found[i].word, found[i].marks);
}

static void write_chunks(void *context, size_t index, size_t end, uint32_t worker) {
    const marked_bins *m = context;
    (void)worker;
    for (; index < end; index++) {
        size_t left = m->result->size[0] - index * CHUNK;
        write_chunk(m, index * CHUNK, left < CHUNK ? left : CHUNK);
    }
}

void weft_cpu_write_marked_bins(const weft_device *device, weft_fold fold, const weft_array *rows,
                                const weft_array *result) {
    marked_bins m = {fold, rows, result, weft_room_of_marks(result->size[0])};
    size_t chunk_count = (result->size[0] - 1) / CHUNK + 1, threads = chunk_count / CHUNKS_A_THREAD + 1;
    weft_pool_run(write_chunks, &m, chunk_count, 1,
                  threads < device->thread_count ? (uint32_t)threads : device->thread_count);
}
