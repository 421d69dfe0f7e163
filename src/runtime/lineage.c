#include "runtime/lineage.h"

#include <time.h>

#include "base/memory.h"

static uint64_t fresh_seed(void) {
    static atomic_uint_fast64_t count;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t parts[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, atomic_fetch_add(&count, 1),
                        (uintptr_t)&now};
    return weft_hash(parts, sizeof parts);
}

weft_lineage *weft_lineage_create(void) {
    weft_lineage *lineage = weft_allocate(sizeof *lineage);
    if (lineage) {
        atomic_init(&lineage->references, 1);
        lineage->seed = fresh_seed();
    }
    return lineage;
}

weft_lineage *weft_lineage_retain(weft_lineage *lineage) {
    atomic_fetch_add(&lineage->references, 1);
    return lineage;
}

void weft_lineage_release(weft_lineage *lineage) {
    if (lineage && atomic_fetch_sub(&lineage->references, 1) == 1) {
        weft_job_release(&lineage->storage);
        weft_free(lineage);
    }
}

uint64_t weft_random_key(const weft_lineage *lineage) {
    uint64_t stream[] = {lineage->seed, lineage->run_count};
    return weft_hash(stream, sizeof stream);
}

typedef struct warning {
    weft_lineage *lineage;
    uintptr_t key[3];
} warning;

static void remember(weft_job *job, void *context) {
    const warning *w = context;
    *weft_map_slot(job, &w->lineage->warned, w->key, sizeof w->key) = w->lineage;
}

/* If there is no memory to remember it by, it is only given again. */
void weft_warn_once(weft_lineage *lineage, const weft_program *program, const weft_notice *notice) {
    const weft_source *source = notice->span.source;
    uintptr_t function = source ? (uintptr_t)(source - program->sources.items) : 0;
    warning w = {lineage, {(uintptr_t)notice->cause, function, notice->span.start}};
    if (!lineage->on_warning || weft_map_get(&lineage->warned, w.key, sizeof w.key))
        return;
    weft_job_run(&lineage->storage, remember, &w);
    weft_error text;
    weft_write_notice(&text, notice);
    lineage->on_warning(lineage->warning_user, text.message);
}
