/* Wraps the library's allocation functions, to count blocks and to refuse requests; see allocator.h. */
#include "allocator.h"

#include <malloc.h>
#include <stdatomic.h>

#include "../testing.h"
#include "base/job.h"
#include "base/memory.h"
#include "os/thread.h"

static shortage current;
static atomic_size_t requests, blocks, bytes_in_blocks, bulk_count;

void begin_shortage(shortage next) {
    current = next;
    requests = 0;
}

bool end_shortage(void) {
    bool has_refused = current.first && requests >= current.first;
    current = (shortage){0};
    return has_refused;
}

size_t live_blocks(void) {
    return blocks;
}

size_t live_bytes(void) {
    return bytes_in_blocks;
}

size_t bulk_requests(void) {
    return bulk_count;
}

static bool refuses(void) {
    size_t number = ++requests;
    return current.first && (current.lasts ? number >= current.first : number == current.first);
}

static void *counted(void *block) {
    blocks += block != NULL;
    bytes_in_blocks += malloc_usable_size(block);
    return block;
}

static void ask_arena(weft_job *job) {
    if (current.covers_arenas && refuses())
        weft_job_propagate(job, weft_fail_memory(job->error));
}

WRAP(void *, weft_allocate, size_t bytes) {
    return refuses() ? NULL : counted(__real_weft_allocate(bytes));
}

WRAP(void *, weft_allocate_bulk, size_t bytes) {
    bulk_count++;
    return refuses() ? NULL : counted(__real_weft_allocate_bulk(bytes));
}

WRAP(char *, weft_duplicate, const char *text) {
    return refuses() ? NULL : counted(__real_weft_duplicate(text));
}

WRAP(void, weft_free, void *memory) {
    blocks -= memory != NULL;
    bytes_in_blocks -= malloc_usable_size(memory);
    __real_weft_free(memory);
}

WRAP(bool, weft_start_thread, pthread_t *thread, void *(*work)(void *context), void *context) {
    return !refuses() && __real_weft_start_thread(thread, work, context);
}

WRAP(void *, weft_job_allocate, weft_job *job, size_t count, size_t item_bytes) {
    ask_arena(job);
    return __real_weft_job_allocate(job, count, item_bytes);
}

WRAP(void *, weft_job_grow, weft_job *job, void *items, uint32_t count, uint32_t *capacity,
     size_t item_bytes) {
    ask_arena(job);
    return __real_weft_job_grow(job, items, count, capacity, item_bytes);
}

WRAP(void *, weft_job_copy, weft_job *job, const void *items, size_t count, size_t item_bytes) {
    ask_arena(job);
    return __real_weft_job_copy(job, items, count, item_bytes);
}

WRAP(char *, weft_job_copy_text, weft_job *job, const char *text, size_t length) {
    ask_arena(job);
    return __real_weft_job_copy_text(job, text, length);
}
