/* A pool of freed buffer memory, with one free list for each size class. */
#include "runtime/memory/storage_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "base/size_class.h"
#include "os/host.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(data, bytes) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(data, bytes) ((void)0)
#endif

enum { MAX_KEPT_BYTES = 128 << 20, HUGE_PAGE_BYTES = 2 << 20 };

typedef struct block {
    struct block *next;
} block;

static struct {
    pthread_mutex_t lock;
    block *blocks[WEFT_SIZE_CLASS_COUNT];
    size_t bytes;
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Asks for huge pages, because faulting in a large block 4 KB at a time takes three times as long. The system
 * may ignore the request. */
static void ask_for_huge_pages(char *data, size_t bytes) {
    size_t lead_bytes = -(uintptr_t)data % HUGE_PAGE_BYTES;
    if (bytes >= lead_bytes + HUGE_PAGE_BYTES)
        madvise(data + lead_bytes, (bytes - lead_bytes) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

/* Large blocks would all start at the same place in a page. A processor then takes a kernel's store to one
 * for a store to what it is about to load from another. So each starts after a lead of its own length, which
 * ends with the address to free. */
static void *allocate(size_t bytes) {
    enum { LEAST_COLOURED_BYTES = 64 << 10, COLOUR_STEP = 1088, COLOUR_COUNT = 4 };
    static atomic_uint turn;
    size_t lead_bytes =
        WEFT_CACHE_LINE_BYTES + (bytes < LEAST_COLOURED_BYTES ? 0 : turn++ % COLOUR_COUNT * COLOUR_STEP);
    char *start = weft_allocate_bulk(lead_bytes + bytes);
    if (!start) {
        weft_storage_flush();
        start = weft_allocate_bulk(lead_bytes + bytes);
    }
    if (!start)
        return NULL;
    ask_for_huge_pages(start, lead_bytes + bytes);
    memcpy(start + lead_bytes - sizeof start, (void *)&start, sizeof start);
    return start + lead_bytes;
}

static void release(void *data) {
    weft_free(((void **)data)[-1]);
}

void *weft_storage_take(size_t bytes) {
    weft_size_class size = weft_class_of_size(bytes);
    pthread_mutex_lock(&kept.lock);
    block *found = kept.blocks[size.index];
    if (found) {
        kept.blocks[size.index] = found->next;
        kept.bytes -= size.bytes;
        ASAN_UNPOISON_MEMORY_REGION(found, size.bytes);
    }
    pthread_mutex_unlock(&kept.lock);
    return found ? found : allocate(size.bytes);
}

/* Frees blocks, the largest first, until at most `bytes` are kept. The caller holds the lock. */
static void shrink_to(size_t bytes) {
    for (size_t index = WEFT_SIZE_CLASS_COUNT - 1; kept.bytes > bytes;) {
        block *first = kept.blocks[index];
        if (!first) {
            index--;
            continue;
        }
        size_t steps = 1U << WEFT_SIZE_STEP_BITS;
        kept.blocks[index] = first->next;
        kept.bytes -= (steps + index % steps + 1) << (index / steps - 1);
        release(first);
    }
}

void weft_storage_give(void *data, size_t bytes) {
    weft_size_class size = weft_class_of_size(bytes);
    if (size.bytes > MAX_KEPT_BYTES) {
        release(data);
        return;
    }
    block *given = data;
    ASAN_POISON_MEMORY_REGION(given + 1, size.bytes - sizeof *given);
    pthread_mutex_lock(&kept.lock);
    shrink_to(MAX_KEPT_BYTES - size.bytes);
    given->next = kept.blocks[size.index];
    kept.blocks[size.index] = given;
    kept.bytes += size.bytes;
    pthread_mutex_unlock(&kept.lock);
}

void weft_storage_flush(void) {
    pthread_mutex_lock(&kept.lock);
    shrink_to(0);
    pthread_mutex_unlock(&kept.lock);
}
