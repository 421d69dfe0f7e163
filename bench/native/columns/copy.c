/* This column measures memory bandwidth. It copies on all cores, and reads and writes as many bytes in all as
 * the job does, so the two times can be compared. */
#include "column.h"
#include "cores.h"
#include "process.h"

#include <string.h>
#include <sys/mman.h>

typedef struct copy {
    char *from, *to;
    size_t bytes;
    int core_count;
} copy;

static bool takes(const bench_job *job) {
    return job->ends_in_buffer;
}

static void *prepare(bench_trial *trial) {
    size_t bytes = bench_traffic_bytes(trial) / 2;
    copy *c = bench_allocate(sizeof *c);
    *c = (copy){bench_allocate(bytes), bench_allocate(bytes), bytes, bench_core_count()};
    madvise(c->to, bytes, MADV_HUGEPAGE); /* Weft's buffers have huge pages too. */
    memset(c->from, 1, bytes);            /* Unwritten pages would all map to one zero page. */
    bench_pin_openmp_threads();
    return c;
}

/* Each core copies one long piece, because memcpy uses non-temporal stores only for long copies. */
static void run(void *state) {
    const copy *c = state;
#pragma omp parallel for
    for (int core = 0; core < c->core_count; core++) {
        size_t first = c->bytes * core / c->core_count, end = c->bytes * (core + 1) / c->core_count;
        memcpy(c->to + first, c->from + first, end - first);
    }
}

static void finish(void *state) {
    const copy *c = state;
    if (memcmp(c->from, c->to, c->bytes) != 0)
        bench_fail("the copy differs from its source");
}

const bench_column bench_copy = {
    .name = "copy",
    .title = "Copy",
    .is_unchecked = true,
    .takes = takes,
    .prepare = prepare,
    .run = run,
    .finish = finish,
};
