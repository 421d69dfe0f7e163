/* Seeds a kernel's random numbers, and gives its log, and each of its warnings once. */
#include "runtime/kernel/shared_state.h"

#include <string.h>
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

weft_shared_state *weft_shared_state_create(void) {
    weft_shared_state *shared = weft_allocate(sizeof *shared);
    if (shared) {
        atomic_init(&shared->references, 1);
        shared->seed = fresh_seed();
    }
    return shared;
}

weft_shared_state *weft_shared_state_retain(weft_shared_state *shared) {
    if (shared)
        atomic_fetch_add(&shared->references, 1);
    return shared;
}

void weft_shared_state_release(weft_shared_state *shared) {
    if (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        weft_job_release(&shared->storage);
        weft_free(shared);
    }
}

uint64_t weft_random_key(const weft_shared_state *shared) {
    uint64_t stream[] = {shared->seed, shared->run_count};
    return weft_hash(stream, sizeof stream);
}

typedef struct warning {
    weft_shared_state *shared;
    uintptr_t key[3];
} warning;

static void remember(weft_job *job, void *context) {
    const warning *w = context;
    *weft_map_slot(job, &w->shared->warned, w->key, sizeof w->key) = w->shared;
}

/* If there is no memory to record the warning, it is simply given again next time. */
static void warn_once(weft_shared_state *shared, const weft_program *program, const weft_notice *notice) {
    const weft_source *source = notice->span.source;
    uintptr_t function = source ? (uintptr_t)(source - program->sources.items) : 0;
    warning w = {shared, {(uintptr_t)notice->cause, function, notice->span.start}};
    if (!shared->on_warning || weft_map_get(&shared->warned, w.key, sizeof w.key))
        return;
    weft_job_run(&shared->storage, remember, &w);
    weft_error text;
    weft_write_notice(&text, notice);
    shared->on_warning(shared->warning_user, text.message);
}

void weft_give_log(const weft_shared_state *shared, char *lines) {
    for (const char *line = lines; line && *line && shared->on_log; line += strlen(line) + 1)
        shared->on_log(shared->log_user, line);
    weft_free(lines);
}

void weft_give_warnings(weft_shared_state *shared, const weft_program *program, const weft_variant *variant) {
    for (uint32_t i = 0; i < variant->warnings.count; i++)
        warn_once(shared, program, &variant->warnings.items[i]);
}
