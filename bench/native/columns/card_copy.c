/* This column measures a CUDA card's memory bandwidth. It copies within the card's memory, and reads and
 * writes as many bytes in all as saxpy does. */
#include "cuda/card.h"
#include "process.h"

#include <string.h>

typedef struct card_copy {
    const bench_card *card;
    const char *original;
    CUdeviceptr from, to;
    size_t bytes;
} card_copy;

static const char *probe(const bench_column *column) {
    (void)column;
    return bench_open_card()->name;
}

static bool takes(const bench_job *job) {
    return strcmp(job->name, "saxpy") == 0;
}

static void *prepare(bench_trial *trial) {
    const bench_card *card = bench_open_card();
    size_t bytes = bench_traffic_bytes(trial) / 2;
    card_copy *c = bench_allocate(sizeof *c);
    *c = (card_copy){card, memset(bench_allocate(bytes), 1, bytes), bench_card_allocate(card, bytes),
                     bench_card_allocate(card, bytes), bytes};
    BENCH_CALL(card, MemcpyHtoD, c->from, c->original, bytes);
    return c;
}

static void run(void *state) {
    const card_copy *c = state;
    BENCH_CALL(c->card, MemcpyDtoDAsync, c->to, c->from, c->bytes, c->card->stream);
    BENCH_CALL(c->card, StreamSynchronize, c->card->stream);
}

static void finish(void *state) {
    const card_copy *c = state;
    char *copied = bench_allocate(c->bytes);
    BENCH_CALL(c->card, MemcpyDtoH, copied, c->to, c->bytes);
    if (memcmp(c->original, copied, c->bytes) != 0)
        bench_fail("the copy on the card differs from its source");
}

const bench_column bench_card_copy = {
    .name = "card-copy",
    .title = "Copy on the card",
    .is_unchecked = true,
    .probe = probe,
    .takes = takes,
    .prepare = prepare,
    .run = run,
    .finish = finish,
};
