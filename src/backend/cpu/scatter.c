/* Runs a scatter's launch, and does what its bins need before and after. A sparse scatter first fills its
 * result with the identity, and at the end folds into it only the bins that are marked. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "ir/numbers.h"

enum { WORD = 64, GROUPS_A_CHUNK = 16, CHUNK = GROUPS_A_CHUNK << WEFT_GROUP_SHIFT, CHUNKS_A_THREAD = 32 };

typedef struct marked_bins {
    weft_fold fold;
    const weft_launch *launch;
    const weft_array *result;
    size_t marks_room;
    bool was_written_directly; /* whether the result has the first value of each place; see simd/bins.h */
} marked_bins;

static double *row_at(const weft_launch *launch, size_t row) {
    return (double *)((char *)launch->results[0] + row * launch->worker_bytes);
}

/* The marks of the spare bins, which follow the last, are left out. */
static uint64_t marks_at(const marked_bins *m, size_t row, size_t word) {
    uint64_t marks = 0;
    memcpy(&marks, row_at(m->launch, row) + word, sizeof marks);
    size_t left = m->result->size[0] - word * WORD;
    return left < WORD ? marks & ((UINT64_C(1) << left) - 1) : marks;
}

static void fill_chunks(void *context, size_t index, size_t end, uint32_t worker) {
    const marked_bins *m = context;
    (void)worker;
    size_t first = index * CHUNK, bytes = weft_element_bytes(m->result->element);
    size_t count = (end * CHUNK < m->result->size[0] ? end * CHUNK : m->result->size[0]) - first;
    char *start = (char *)m->result->data + first * bytes;
    if (m->fold == WEFT_FOLD_SUM) {
        memset(start, 0, count * bytes);
        return;
    }
    weft_store_numbers(m->result, first, 1, &(double){weft_fold_identity(m->fold)});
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

static void write_word(const marked_bins *m, size_t word) {
    double numbers[WORD];
    uint64_t seen = 0;
    for (size_t row = 0; row < m->launch->bin_workers; row++) {
        const double *bins = row_at(m->launch, row) + m->marks_room + word * WORD;
        uint64_t own = marks_at(m, row, word);
        for (uint64_t marks = own; marks; marks &= marks - 1) {
            int at = __builtin_ctzll(marks);
            numbers[at] = seen >> at & 1 ? combine(m->fold, numbers[at], bins[at]) : bins[at];
        }
        seen |= own;
    }
    while (seen) {
        /* Adding the lowest mark carries through the run that it starts. */
        uint64_t carried = seen + (seen & -seen);
        size_t first = (size_t)__builtin_ctzll(seen), end = carried ? (size_t)__builtin_ctzll(carried) : WORD;
        if (m->was_written_directly) {
            double held[WORD];
            weft_load_numbers(m->result, word * WORD + first, end - first, held + first);
            for (size_t at = first; at < end; at++)
                numbers[at] = combine(m->fold, held[at], numbers[at]);
        }
        weft_store_numbers(m->result, word * WORD + first, end - first, numbers + first);
        seen &= carried;
    }
}

static bool is_flagged(const marked_bins *m, size_t group) {
    size_t words = weft_group_count(m->result->size[0]) * WEFT_GROUP_WORDS;
    bool is_set = false;
    for (size_t row = 0; row < m->launch->bin_workers; row++)
        is_set |= ((const uint8_t *)(row_at(m->launch, row) + words))[group];
    return is_set;
}

/* Returns a bit for each of a group's words that has a mark in any row. */
static unsigned find_marked_words(const marked_bins *m, size_t group) {
    unsigned found = 0;
    for (size_t row = 0; row < m->launch->bin_workers; row++) {
        uint64_t words[WEFT_GROUP_WORDS];
        memcpy(words, row_at(m->launch, row) + group * WEFT_GROUP_WORDS, sizeof words);
        for (unsigned i = 0; i < WEFT_GROUP_WORDS; i++)
            found |= (unsigned)(words[i] != 0) << i;
    }
    return found;
}

static void write_chunks(void *context, size_t index, size_t end, uint32_t worker) {
    const marked_bins *m = context;
    (void)worker;
    size_t length = m->result->size[0];
    for (size_t group = index * GROUPS_A_CHUNK;
         group < end * GROUPS_A_CHUNK && group << WEFT_GROUP_SHIFT < length; group++) {
        for (unsigned found = is_flagged(m, group) ? find_marked_words(m, group) : 0; found;
             found &= found - 1) {
            size_t word = group * WEFT_GROUP_WORDS + (size_t)__builtin_ctz(found);
            if (word * WORD < length)
                write_word(m, word);
        }
    }
}

static void run_on_chunks(weft_pool_task *task, marked_bins *m, uint32_t most_threads) {
    size_t chunk_count = (m->result->size[0] - 1) / CHUNK + 1, threads = chunk_count / CHUNKS_A_THREAD + 1;
    if (threads == 1 || most_threads == 1)
        task(m, 0, chunk_count, 0);
    else
        weft_pool_run(task, m, chunk_count, 1, threads < most_threads ? (uint32_t)threads : most_threads);
}

static bool has_ended(const weft_launch *launch, weft_status status) {
    return status == WEFT_OK && !weft_is_stopped(launch) && !weft_has_reported(launch);
}

static weft_status run_sparse(weft_cpu_code *code, const weft_launch *launch, weft_error *error) {
    const weft_array *result = launch->sparse_result;
    marked_bins m = {code->fold, launch, result, weft_room_of_marks(result->size[0]),
                     code->bin_format == WEFT_OVERFLOW_BINS && launch->bin_workers == 1};
    if (!weft_has_paused(launch->cancellation)) {
        run_on_chunks(fill_chunks, &m, code->thread_count);
        for (size_t row = 0; row < launch->bin_workers; row++)
            memset(row_at(launch, row), 0, m.marks_room * sizeof(double));
    }
    weft_direct_result direct = {result->data, m.was_written_directly ? (int32_t)result->size[0] : 0};
    weft_launch own = *launch;
    own.results = (void *[]){launch->results[0], &direct};
    weft_status status = weft_cpu_launch(code, &own, error);
    if (has_ended(launch, status))
        run_on_chunks(write_chunks, &m, m.was_written_directly ? 1 : code->thread_count);
    return status;
}

static void convert_integer_bins(const weft_launch *launch) {
    double *bins = launch->results[0];
    for (size_t i = 0; i < launch->bin_workers * launch->worker_bytes / sizeof *bins; i++) {
        int64_t sum = 0;
        memcpy(&sum, &bins[i], sizeof sum);
        bins[i] = (double)sum;
    }
}

weft_status weft_cpu_scatter(weft_cpu_code *code, const weft_launch *launch, weft_error *error) {
    if (launch->sparse_result)
        return run_sparse(code, launch, error);
    weft_status status = weft_cpu_launch(code, launch, error);
    if (code->bin_format == WEFT_INTEGER_BINS && has_ended(launch, status))
        convert_integer_bins(launch);
    return status;
}
