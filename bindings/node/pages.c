/* Exports the function that asks the system to back a large array with huge pages. */
#include <sys/mman.h>

#include "exports.h"
#include "state.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* A large block is fresh from the system, and faulting it in 4 KB at a time can take longer than the kernel
 * that fills it. This is only advice, so a refusal does not matter. */
static void ask_for_huge_pages(char *data, size_t bytes) {
    size_t lead_bytes = -(uintptr_t)data % HUGE_PAGE_BYTES;
    if (bytes >= lead_bytes + HUGE_PAGE_BYTES)
        madvise(data + lead_bytes, (bytes - lead_bytes) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

napi_value weft_addon_prefer_huge_pages(napi_env env, napi_callback_info call) {
    napi_value buffer;
    void *data;
    size_t bytes;
    if (weft_addon_enter(env, call, 1, &buffer) &&
        weft_addon_napi_ok(env, napi_get_arraybuffer_info(env, buffer, &data, &bytes)))
        ask_for_huge_pages(data, bytes);
    return NULL;
}
