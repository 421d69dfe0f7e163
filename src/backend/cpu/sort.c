/* The CPU's own sort and argsort: a radix sort from the lowest digit up, which is stable. A survey finds the
 * bits in which the keys differ, and only those are given digits. Each pass counts the digits of every chunk,
 * and then moves every chunk's elements to their places.
 *
 * A chunk's task never reads what its stage writes, apart from its own thread's buffer, and writes each place
 * with its final value. So WebAssembly's pool may run it twice, even on two threads at once. */
#include <string.h>

#include "backend/cpu/code.h"
#include "backend/cpu/pool.h"
#include "base/memory.h"

enum { CHUNK = 1 << 16, PIECE = 256, CHUNKS_A_THREAD = 4, MOST_INSERTED = 96 };

/* Wider digits save passes, but a short array does not repay their counts. */
enum { NARROW_DIGIT_BITS = 8, WIDE_DIGIT_BITS = 11, LEAST_FOR_WIDE_DIGITS = 1 << 12 };

/* How an element becomes its key, an unsigned number of 32 or 64 bits that sorts as the element does. A
 * shorter element is first moved to the top of 32 bits. */
typedef struct key_format {
    uint64_t flipped; /* the bits that are inverted in a negative number */
    uint64_t lowest;  /* what the lowest number is after that, which is subtracted */
    uint64_t highest; /* the key of every NaN, since those come out at least this large */
} key_format;

static key_format format_of(weft_element element) {
    switch (element) {
    case WEFT_FLOAT32: return (key_format){INT32_MAX, 0x807fffff, 0xff000002};
    case WEFT_FLOAT64: return (key_format){INT64_MAX, 0x800fffffffffffff, 0xffe0000000000002};
    case WEFT_INT8:
    case WEFT_INT16:
    case WEFT_INT32: return (key_format){0, 0x80000000, UINT32_MAX};
    default: return (key_format){0, 0, UINT32_MAX};
    }
}

typedef enum sort_stage { SURVEYING, COUNTING, MOVING, SORTED } sort_stage;

typedef struct chunk {
    uint64_t differing; /* the bits in which any of its keys differs from the array's first */
    uint32_t counts[1 << WIDE_DIGIT_BITS], places[1 << WIDE_DIGIT_BITS]; /* of its keys with each digit */
} chunk;

/* Elements and their indices. An argsort moves both, so that every pass reads in order. */
typedef struct side {
    char *elements;    /* NULL where an argsort's last pass writes */
    uint32_t *indices; /* NULL in a sort, and where an argsort's first pass reads */
} side;

/* The whole state of a sort, which is also what a pause keeps. */
typedef struct sort {
    key_format format;
    size_t length, element_bytes, chunk_count;
    chunk *chunks; /* The scratch arrays lie in the same block. */
    side from, to;
    side targets[2]; /* The last pass writes the first of these, and the passes alternate. */
    side buffers;    /* Each thread has room for one chunk here, if there are several. */
    sort_stage stage;
    size_t next_chunk;
    uint64_t differing; /* the bits by which the passes after this one have to sort */
    uint32_t digit_bits, shift, pass_count, passes_left;
} sort;

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* ---- The work on one piece ---- */

#define LOAD_KEYS(element_bits, key_bits)                                                              \
    for (size_t i = 0; i < count; i++) {                                                               \
        typedef uint##key_bits##_t key;                                                                \
        key top = (key)((const uint##element_bits##_t *)elements)[i] << ((key_bits) - (element_bits)); \
        key sign = (key)((int##key_bits##_t)top >> ((key_bits) - 1));                                  \
        key raised = (top ^ (sign & (key)format.flipped)) - (key)format.lowest;                        \
        bits[i] = (uint32_t)((raised < (key)format.highest ? raised : (key)format.highest) >> shift);  \
    }                                                                                                  \
    return

/* Gives 32 bits of each key, from bit `shift` up. The C compiler vectorises these loops. */
static void load_keys(const sort *s, size_t first, size_t count, uint32_t shift, uint32_t *restrict bits) {
    const void *elements = s->from.elements + first * s->element_bytes;
    const key_format format = s->format;
    switch (s->element_bytes) {
    case 1: LOAD_KEYS(8, 32);
    case 2: LOAD_KEYS(16, 32);
    case 4: LOAD_KEYS(32, 32);
    default: LOAD_KEYS(64, 64);
    }
}

#define SCATTER(type)                                      \
    for (size_t i = 0; i < count; i++)                     \
        ((type *)to)[places[i]] = ((const type *)from)[i]; \
    return

static void scatter(void *to, const uint32_t *places, const void *from, size_t count, size_t element_bytes) {
    switch (element_bytes) {
    case 1: SCATTER(uint8_t);
    case 2: SCATTER(uint16_t);
    case 4: SCATTER(uint32_t);
    default: SCATTER(uint64_t);
    }
}

/* Puts the elements from `first` on, and their indices, at these places. */
static void move_piece(const sort *s, size_t first, size_t count, const uint32_t *places, side to) {
    if (to.elements)
        scatter(to.elements, places, s->from.elements + first * s->element_bytes, count, s->element_bytes);
    if (to.indices && s->from.indices)
        scatter(to.indices, places, s->from.indices + first, count, sizeof *to.indices);
    else if (to.indices)
        for (size_t i = 0; i < count; i++)
            to.indices[places[i]] = (uint32_t)(first + i);
}

/* ---- The work on one chunk, which has the elements from `first` to `end` ---- */

static void survey_chunk(const sort *s, chunk *c, size_t first, size_t end) {
    uint64_t differing = 0;
    for (uint32_t shift = 0; shift < 8 * s->element_bytes; shift += 32) {
        uint32_t bits[PIECE], model = 0, found = 0;
        load_keys(s, 0, 1, shift, &model);
        for (size_t at = first; at < end; at += PIECE) {
            size_t count = least(end - at, PIECE);
            load_keys(s, at, count, shift, bits);
            for (size_t i = 0; i < count; i++)
                found |= bits[i] ^ model;
        }
        differing |= (uint64_t)found << shift;
    }
    c->differing = differing;
}

static void count_chunk(const sort *s, chunk *c, size_t first, size_t end) {
    uint32_t bits[PIECE], counts[1 << WIDE_DIGIT_BITS], mask = (1U << s->digit_bits) - 1;
    memset(counts, 0, sizeof *counts << s->digit_bits);
    for (size_t at = first; at < end; at += PIECE) {
        size_t count = least(end - at, PIECE);
        load_keys(s, at, count, s->shift, bits);
        for (size_t i = 0; i < count; i++)
            counts[bits[i] & mask]++;
    }
    memcpy(c->counts, counts, sizeof *counts << s->digit_bits);
}

/* Writes the chunk to `to` in the order of its digits. The places are clamped, because another thread of the
 * caller's may have changed the values since they were counted. */
static void order_chunk(const sort *s, const chunk *c, size_t first, size_t end, side to) {
    uint32_t bits[PIECE], next[1 << WIDE_DIGIT_BITS], mask = (1U << s->digit_bits) - 1;
    for (uint32_t digit = 0, place = 0; digit <= mask; place += c->counts[digit++])
        next[digit] = place;
    for (size_t at = first; at < end; at += PIECE) {
        size_t count = least(end - at, PIECE);
        load_keys(s, at, count, s->shift, bits);
        for (size_t i = 0; i < count; i++)
            bits[i] = (uint32_t)least(next[bits[i] & mask]++, end - first - 1);
        move_piece(s, at, count, bits, to);
    }
}

/* Orders the chunk in the thread's cache, and then copies each digit's run to its place. Scattering straight
 * to memory takes up to three times as long. */
static void move_chunk(const sort *s, const chunk *c, size_t first, size_t end, size_t worker) {
    size_t bytes = s->element_bytes;
    side to = s->to, own = {to.elements ? s->buffers.elements + worker * CHUNK * bytes : NULL,
                            to.indices ? s->buffers.indices + worker * CHUNK : NULL};
    order_chunk(s, c, first, end, own);
    for (size_t digit = 0, at = 0; at < end - first; at += c->counts[digit++]) {
        size_t count = c->counts[digit], place = c->places[digit];
        if (count && to.elements)
            memcpy(to.elements + place * bytes, own.elements + at * bytes, count * bytes);
        if (count && to.indices)
            memcpy(to.indices + place, own.indices + at, count * sizeof *to.indices);
    }
}

static void work_on_chunks(void *context, size_t index, size_t end_index, uint32_t worker) {
    const sort *s = context;
    for (index += s->next_chunk; index < s->next_chunk + end_index; index++) {
        chunk *c = &s->chunks[index];
        size_t first = index * CHUNK, end = least(first + CHUNK, s->length);
        if (s->stage == SURVEYING)
            survey_chunk(s, c, first, end);
        else if (s->stage == COUNTING)
            count_chunk(s, c, first, end);
        else if (s->chunk_count == 1)
            order_chunk(s, c, first, end, s->to);
        else
            move_chunk(s, c, first, end, worker);
    }
}

/* ---- The stages ---- */

/* Returns the bits that are left after the digit which starts at the lowest of them. */
static uint64_t without_digit(uint64_t bits, uint32_t digit_bits) {
    return bits & -((bits & -bits) << digit_bits);
}

/* Keys that are all equal still get one pass, which fills the result. */
static void plan_passes(sort *s) {
    for (size_t i = 0; i < s->chunk_count; i++)
        s->differing |= s->chunks[i].differing;
    s->differing += !s->differing;
    for (uint64_t bits = s->differing; bits; bits = without_digit(bits, s->digit_bits))
        s->passes_left = ++s->pass_count;
}

static void begin_pass(sort *s) {
    s->shift = (uint32_t)__builtin_ctzll(s->differing);
    s->differing = without_digit(s->differing, s->digit_bits);
    s->to = s->targets[--s->passes_left % 2];
    if (s->to.indices && !s->passes_left)
        s->to.elements = NULL;
    s->stage = COUNTING;
}

/* The runs are in the order of their digits, and then of their chunks. */
static void place_runs(sort *s) {
    uint32_t place = 0;
    for (uint32_t digit = 0; digit < 1U << s->digit_bits; digit++) {
        for (chunk *c = s->chunks; c < s->chunks + s->chunk_count; c++) {
            c->places[digit] = place;
            place += c->counts[digit];
        }
    }
}

static void end_stage(sort *s) {
    s->next_chunk = 0;
    if (s->stage == SURVEYING) {
        plan_passes(s);
        begin_pass(s);
    } else if (s->stage == COUNTING) {
        if (s->chunk_count > 1)
            place_runs(s);
        s->stage = MOVING;
    } else if (s->passes_left) {
        s->from = s->to;
        begin_pass(s);
    } else {
        s->stage = SORTED;
    }
}

/* The survey counts for nothing, since the number of passes is not known until it ends. */
static double fraction_done(const sort *s) {
    if (s->stage == SURVEYING)
        return 0;
    double stages = 2 * (s->pass_count - s->passes_left - 1) + s->stage - COUNTING;
    return (stages + (double)s->next_chunk / (double)s->chunk_count) / (2 * s->pass_count);
}

/* Allocates the scratch memory, and returns false if that is short. The result is one of the two targets. */
static bool begin_sort(sort *s, void *result, bool gives_indices, uint32_t thread_count) {
    s->chunk_count = (s->length - 1) / CHUNK + 1;
    s->digit_bits = s->length < LEAST_FOR_WIDE_DIGITS ? NARROW_DIGIT_BITS : WIDE_DIGIT_BITS;
    size_t buffered = s->chunk_count > 1 ? least(s->chunk_count, thread_count) * CHUNK : 0;
    uint64_t index_count = gives_indices ? buffered + s->length : 0;
    uint64_t element_count = buffered + (uint64_t)s->length * (1 + gives_indices);
    uint64_t element_room = (element_count * s->element_bytes + 3) / 4 * 4;
    uint64_t bytes = s->chunk_count * sizeof(chunk) + element_room + index_count * sizeof(uint32_t);
    s->chunks = bytes < PTRDIFF_MAX ? weft_allocate_bulk((size_t)bytes) : NULL;
    if (!s->chunks)
        return false;
    s->buffers.elements = (char *)(s->chunks + s->chunk_count);
    s->targets[1].elements = s->buffers.elements + buffered * s->element_bytes;
    s->targets[0].elements = result;
    if (gives_indices) {
        s->buffers.indices = (void *)(s->buffers.elements + element_room);
        s->targets[1].indices = s->buffers.indices + buffered;
        s->targets[0] = (side){s->targets[1].elements + s->length * s->element_bytes, result};
    }
    return true;
}

static void sort_by_insertion(const sort *s, side to) {
    uint32_t low[MOST_INSERTED], high[MOST_INSERTED] = {0}, order[MOST_INSERTED], places[MOST_INSERTED];
    uint64_t keys[MOST_INSERTED];
    load_keys(s, 0, s->length, 0, low);
    if (s->element_bytes > sizeof *low)
        load_keys(s, 0, s->length, 32, high);
    for (uint32_t i = 0; i < s->length; i++) {
        uint32_t place = i;
        keys[i] = (uint64_t)high[i] << 32 | low[i];
        for (; place > 0 && keys[order[place - 1]] > keys[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
    for (uint32_t place = 0; place < s->length; place++)
        places[order[place]] = place;
    move_piece(s, 0, s->length, places, to);
}

/* Runs the next chunks of the current stage. They are few if the sort may have to stop or pause. */
static void run_round(sort *s, uint32_t thread_count, weft_cancellation *cancellation) {
    size_t count = s->chunk_count - s->next_chunk;
    count = cancellation ? least(count, (size_t)thread_count * CHUNKS_A_THREAD) : count;
    if (count == 1)
        work_on_chunks(s, 0, 1, 0);
    else
        weft_pool_run(work_on_chunks, s, count, 1, (uint32_t)least(count, thread_count));
    s->next_chunk += count;
    weft_tell_progress(cancellation, fraction_done(s));
    if (s->next_chunk == s->chunk_count)
        end_stage(s);
}

weft_status weft_cpu_sort(const weft_device *device, const weft_array *values, bool gives_indices,
                          void *result, weft_cancellation *cancellation, weft_error *error) {
    sort s = {format_of(values->element), values->size[0], weft_element_bytes(values->element),
              .from.elements = values->data};
    if (s.length <= MOST_INSERTED) {
        sort_by_insertion(&s, gives_indices ? (side){.indices = result} : (side){.elements = result});
        return WEFT_OK;
    }
    weft_resume(cancellation, &s, sizeof s);
    if (!s.chunks && !begin_sort(&s, result, gives_indices, device->thread_count))
        return weft_fail_memory(error);
    weft_status status = WEFT_OK;
    while (status == WEFT_OK && s.stage != SORTED &&
           !(cancellation && atomic_load(&cancellation->is_stopped))) {
        run_round(&s, device->thread_count, cancellation);
        if (s.stage != SORTED && weft_is_due_to_pause(cancellation))
            status = weft_pause(cancellation, &s, sizeof s, error);
    }
    if (status != WEFT_PAUSED)
        weft_free(s.chunks);
    return status;
}
