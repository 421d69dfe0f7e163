/* Exports the functions that spare large results the cost of fresh pages.
 *
 * V8 takes a result's memory from malloc, and frees tens of megabytes of results at each collection. glibc
 * hands those back to the system, so a loop faults the same pages in again and again, which takes longer than
 * most kernels. A pool of our own would need external ArrayBuffers, which Node will not transfer, and which
 * it frees only from the event loop.
 *
 * But glibc shrinks its heap only from the top. So a small block above the results, the fence, keeps their
 * pages for the next ones. V8 still owns every result, and with another malloc the fence is merely useless.
 */
#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "exports.h"
#include "state.h"

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    MOST_KEPT_BYTES = 256 << 20,
    FEWEST_COLD_RESULTS = 4, /* Fewer are no sign of a loop. */

    /* These follow from how glibc works. */
    FENCE_BYTES = 2048,     /* A smaller block would go to a cache when freed, and still be in the way. */
    MAPPED_BYTES = 31 << 20 /* A larger block is mapped by itself, so no fence keeps it. */
};

/* Faulting a block in 4 KB at a time is slow. This is only advice, so a refusal does not matter. */
static void ask_for_huge_pages(char *data, size_t bytes) {
    size_t lead_bytes = -(uintptr_t)data % HUGE_PAGE_BYTES;
    if (bytes >= lead_bytes + HUGE_PAGE_BYTES)
        madvise(data + lead_bytes, (bytes - lead_bytes) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

/* Returns whether the last whole page of a block has yet to be faulted in. */
static bool is_cold(char *data, size_t bytes) {
    size_t page_bytes = (size_t)getpagesize();
    char *end = data + bytes;
    unsigned char residence = 1;
    if (bytes >= 2 * page_bytes)
        mincore(end - (uintptr_t)end % page_bytes - page_bytes, page_bytes, &residence);
    return !(residence & 1);
}

/* A small block would be put in the first hole. One of a result's size goes where the next result would. */
static void raise_fence(weft_addon_pages *pages, size_t bytes) {
    void *block = malloc(bytes);
    void *fence = block ? realloc(block, FENCE_BYTES) : NULL;
    pages->kept_bytes += bytes;
    if (!fence) {
        free(block);
        return;
    }
    free(pages->fence);
    pages->fence = fence;
}

napi_value weft_addon_prepare_pages(napi_env env, napi_callback_info call) {
    napi_value buffer;
    void *data;
    size_t bytes;
    weft_addon_state *state = weft_addon_enter(env, call, 1, &buffer);
    if (!state || !weft_addon_napi_ok(env, napi_get_arraybuffer_info(env, buffer, &data, &bytes)) ||
        !is_cold(data, bytes))
        return NULL;
    weft_addon_pages *pages = &state->pages;
    ask_for_huge_pages(data, bytes);
    if (bytes < MAPPED_BYTES && ++pages->cold_count >= FEWEST_COLD_RESULTS &&
        pages->kept_bytes + bytes <= MOST_KEPT_BYTES)
        raise_fence(pages, bytes);
    return NULL;
}

/* Returns 1 if there was a fence, and otherwise 0. */
napi_value weft_addon_remove_fence(napi_env env, napi_callback_info call) {
    weft_addon_state *state = weft_addon_enter(env, call, 0, NULL);
    if (!state)
        return NULL;
    bool had_fence = state->pages.fence;
    free(state->pages.fence);
    state->pages = (weft_addon_pages){0};
    return weft_addon_number(env, had_fence);
}

/* Gives the heap's free pages back to the system. Removing the fence does not, if other blocks have settled
 * above it. */
napi_value weft_addon_trim_heap(napi_env env, napi_callback_info call) {
    (void)env, (void)call;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    return NULL;
}
