/* The in-memory cache of loaded machine code, keyed by a digest of its module. */
#include "backend/llvm/object.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

/* A small kernel compiles in a quarter of this time, and is not worth a file. */
enum { MILLISECONDS_WORTH_KEEPING = 20, BUCKET_COUNT = 256, SYMBOL_BYTES = 64 };

struct weft_object {
    weft_object *next; /* The next in its hash bucket. */
    weft_digest key;
    size_t references;
    LLVMOrcResourceTrackerRef tracker;
    uintptr_t addresses[WEFT_MAX_ENTRIES];
};

static weft_cache cache; /* weft_open_objects sets this. */

/* The lock is held while loading and unloading too, since the JIT takes each symbol only once. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static weft_object *buckets[BUCKET_COUNT];

typedef struct request {
    weft_digest key;
    char symbols[WEFT_MAX_ENTRIES][SYMBOL_BYTES]; /* An entry that the module lacks has "". */
} request;

weft_status weft_open_objects(weft_error *error) {
    return weft_find_cache(&cache, error);
}

/* Returns the link that points to the object with that key, or else to the end of its bucket. */
static weft_object **find_link(weft_digest key) {
    weft_object **link = &buckets[key.low % BUCKET_COUNT];
    while (*link && memcmp(&(*link)->key, &key, sizeof key) != 0)
        link = &(*link)->next;
    return link;
}

static weft_object *retain_loaded(weft_digest key) {
    pthread_mutex_lock(&lock);
    weft_object *found = *find_link(key);
    if (found)
        found->references++;
    pthread_mutex_unlock(&lock);
    return found;
}

/* Names with the key in them are the same in every process, and differ from those of all other objects. */
static void rename_entries(LLVMModuleRef module, const char *const *names, request *r) {
    for (uint32_t i = 0; names[i]; i++) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, names[i]);
        if (!entry)
            continue;
        (void)snprintf(r->symbols[i], SYMBOL_BYTES, "%.30s_%016" PRIx64 "%016" PRIx64, names[i], r->key.high,
                       r->key.low);
        LLVMSetValueName2(entry, r->symbols[i], strlen(r->symbols[i]));
    }
}

static weft_status load_new(const request *r, const char *bytes, size_t count, weft_object **out,
                            weft_error *error) {
    weft_object *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    made->key = r->key;
    weft_status status = weft_jit_load(bytes, count, &made->tracker, error);
    for (uint32_t i = 0; status == WEFT_OK && i < WEFT_MAX_ENTRIES; i++)
        if (*r->symbols[i])
            status = weft_jit_find(r->symbols[i], &made->addresses[i], error);
    if (status == WEFT_OK) {
        *out = made;
        return WEFT_OK;
    }
    weft_jit_unload(made->tracker);
    weft_free(made);
    return status;
}

/* Another thread may have loaded the same code while this one compiled. */
static weft_status load(const request *r, const char *bytes, size_t count, weft_object **out,
                        weft_error *error) {
    pthread_mutex_lock(&lock);
    weft_object **link = find_link(r->key);
    weft_status status = *link ? WEFT_OK : load_new(r, bytes, count, link, error);
    if (*link) {
        (*link)->references++;
        *out = *link;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static bool load_cached(const request *r, weft_object **out) {
    size_t count = 0;
    char *bytes = weft_cache_read(&cache, r->key, &count);
    bool has_loaded = bytes && load(r, bytes, count, out, NULL) == WEFT_OK;
    weft_free(bytes);
    return has_loaded;
}

static double milliseconds_worked(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static weft_status compile(const weft_compilation *compilation, const request *r, weft_object **out,
                           weft_error *error) {
    double start = milliseconds_worked();
    LLVMMemoryBufferRef file = NULL;
    WEFT_TRY(weft_jit_optimize(compilation, error));
    WEFT_TRY(weft_jit_emit(compilation, LLVMObjectFile, &file, error));
    weft_status status = load(r, LLVMGetBufferStart(file), LLVMGetBufferSize(file), out, error);
    if (status == WEFT_OK && milliseconds_worked() - start >= MILLISECONDS_WORTH_KEEPING)
        weft_cache_write(&cache, r->key, LLVMGetBufferStart(file), LLVMGetBufferSize(file));
    LLVMDisposeMemoryBuffer(file);
    return status;
}

weft_status weft_object_obtain(const weft_compilation *compilation, LLVMMemoryBufferRef bitcode,
                               const char *const *names, weft_object **out, weft_error *error) {
    request r = {.key = weft_jit_digest(compilation->effort, bitcode)};
    *out = retain_loaded(r.key);
    if (*out)
        return WEFT_OK;
    rename_entries(compilation->module, names, &r);
    return load_cached(&r, out) ? WEFT_OK : compile(compilation, &r, out, error);
}

uintptr_t weft_object_address(const weft_object *object, uint32_t entry) {
    return object->addresses[entry];
}

void weft_object_release(weft_object *object) {
    if (!object)
        return;
    pthread_mutex_lock(&lock);
    if (--object->references == 0) {
        *find_link(object->key) = object->next;
        weft_jit_unload(object->tracker);
        weft_free(object);
    }
    pthread_mutex_unlock(&lock);
}
