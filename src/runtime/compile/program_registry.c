/* A hash table of the process's programs, keyed by their source text. */
#include <string.h>

#include "base/map.h"
#include "base/memory.h"
#include "runtime/compile/program_registry.h"

enum { BUCKET_COUNT = 1024, RECENT_COUNT = 128 };

static struct {
    pthread_mutex_t lock;
    weft_program *buckets[BUCKET_COUNT];
    weft_program *recent[RECENT_COUNT]; /* the most recently used first; each entry holds a reference */
} registry = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t hash_sources(weft_sources sources) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < sources.count; i++)
        hash = hash * 31 + weft_hash(sources.items[i].text, strlen(sources.items[i].text));
    return hash;
}

static bool is_same(const weft_source *a, const weft_source *b) {
    return strcmp(a->text, b->text) == 0 && (!a->name || strcmp(a->name, b->name) == 0) &&
           a->flags == b->flags && a->integer_parameters == b->integer_parameters &&
           a->lines_before == b->lines_before && a->columns_before == b->columns_before;
}

static bool are_same(weft_sources a, weft_sources b) {
    for (uint32_t i = 0; a.count == b.count && i < a.count; i++)
        if (!is_same(&a.items[i], &b.items[i]))
            return false;
    return a.count == b.count;
}

static void copy_sources(weft_job *job, void *context) {
    weft_sources *sources = context;
    weft_source *copies = weft_job_copy(job, sources->items, sources->count, sizeof *copies);
    for (uint32_t i = 0; i < sources->count; i++) {
        const weft_source *source = &sources->items[i];
        copies[i].text = weft_job_copy_text(job, source->text, strlen(source->text));
        copies[i].name = source->name ? weft_job_copy_text(job, source->name, strlen(source->name)) : NULL;
    }
    sources->items = copies;
}

static void destroy(weft_program *program) {
    if (!program)
        return;
    weft_program_drop_variants(program);
    pthread_mutex_destroy(&program->lock);
    weft_job_release(&program->storage);
    weft_free(program);
}

static weft_program *create(weft_sources sources, uint64_t hash) {
    weft_program *program = weft_allocate(sizeof *program);
    if (!program)
        return NULL;
    program->hash = hash;
    program->sources = sources;
    pthread_mutex_init(&program->lock, NULL);
    if (weft_job_run(&program->storage, copy_sources, &program->sources) == WEFT_OK)
        return program;
    destroy(program);
    return NULL;
}

/* Drops a reference, and returns the program if that was the last, for the caller to destroy. The caller
 * holds the lock. */
static weft_program *drop_reference(weft_program *program) {
    if (!program || --program->references > 0)
        return NULL;
    weft_program **link = &registry.buckets[program->hash % BUCKET_COUNT];
    while (*link != program)
        link = &(*link)->next_in_bucket;
    *link = program->next_in_bucket;
    return program;
}

/* Moves the program to the front of the recent ones. It returns an evicted program for the caller to destroy,
 * or NULL. The caller holds the lock. */
static weft_program *note_use(weft_program *program) {
    size_t at = 0;
    while (at < RECENT_COUNT - 1 && registry.recent[at] != program)
        at++;
    weft_program *displaced = registry.recent[at];
    memmove((void *)(registry.recent + 1), (const void *)registry.recent, at * sizeof(weft_program *));
    registry.recent[0] = program;
    program->references++;
    return drop_reference(displaced);
}

weft_status weft_program_acquire(weft_sources sources, weft_program **out, weft_error *error) {
    uint64_t hash = hash_sources(sources);
    pthread_mutex_lock(&registry.lock);
    weft_program **link = &registry.buckets[hash % BUCKET_COUNT];
    while (*link && !((*link)->hash == hash && are_same((*link)->sources, sources)))
        link = &(*link)->next_in_bucket;
    if (!*link)
        *link = create(sources, hash);
    weft_program *program = *link;
    weft_program *unused = NULL;
    if (program) {
        program->references++;
        unused = note_use(program);
        *out = program;
    }
    pthread_mutex_unlock(&registry.lock);
    destroy(unused);
    return program ? WEFT_OK : weft_fail_memory(error);
}

void weft_program_retain(weft_program *program) {
    if (!program)
        return;
    pthread_mutex_lock(&registry.lock);
    program->references++;
    pthread_mutex_unlock(&registry.lock);
}

void weft_program_release(weft_program *program) {
    pthread_mutex_lock(&registry.lock);
    weft_program *unused = drop_reference(program);
    pthread_mutex_unlock(&registry.lock);
    destroy(unused);
}

void weft_release_recent_programs(void) {
    weft_program *recent[RECENT_COUNT];
    pthread_mutex_lock(&registry.lock);
    memcpy((void *)recent, (const void *)registry.recent, sizeof recent);
    memset((void *)registry.recent, 0, sizeof recent);
    pthread_mutex_unlock(&registry.lock);
    for (size_t i = 0; i < RECENT_COUNT; i++)
        weft_program_release(recent[i]);
}
