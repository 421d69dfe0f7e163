/* Device memory and pinned memory in the double of the CUDA driver. Device addresses are not the host's, and
 * both kinds of memory start filled with garbage. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "driver.h"

enum { GARBAGE = 0x6b, INDEX_SHIFT = 36 };

/* Each allocation begins just under a multiple of 2^32, so arithmetic that drops a carry shows. */
static const uint64_t FIRST_OFFSET = ((uint64_t)1 << 32) - 256;

/* Larger allocations are not filled. They are for `runs_only_last_block`, and most of their pages must stay
 * untouched. */
static const size_t MOST_GARBAGE_BYTES = (size_t)1 << 30;

static allocation *allocations;
static size_t allocation_count;

typedef struct pinned {
    object base;
    unsigned char *data;
    size_t bytes;
} pinned;

static unsigned char *map_garbage(size_t bytes) {
    if (bytes <= MOST_GARBAGE_BYTES)
        return memset(allocate(bytes), GARBAGE, bytes);
    void *data =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (data == MAP_FAILED)
        abort();
    return data;
}

static void unmap_garbage(unsigned char *data, size_t bytes) {
    if (bytes <= MOST_GARBAGE_BYTES)
        free(data);
    else
        munmap(data, bytes);
}

CUdeviceptr create_allocation(CUcontext context, size_t bytes) {
    APPEND(allocations, allocation_count) =
        (allocation){.context = context, .data = map_garbage(bytes), .bytes = bytes};
    return ((CUdeviceptr)allocation_count << INDEX_SHIFT) + FIRST_OFFSET;
}

void destroy_allocation(CUdeviceptr address) {
    allocation *destroyed = &allocations[(address >> INDEX_SHIFT) - 1];
    unmap_garbage(destroyed->data, destroyed->bytes);
    destroyed->data = NULL;
}

allocation *find_allocation(CUcontext context, CUdeviceptr address, size_t bytes, size_t *offset) {
    uint64_t index = (address >> INDEX_SHIFT) - 1;
    *offset = address % ((uint64_t)1 << INDEX_SHIFT) - FIRST_OFFSET;
    if (index >= allocation_count)
        return NULL;
    allocation *found = &allocations[index];
    bool is_inside = *offset <= found->bytes && bytes <= found->bytes - *offset;
    return found->data && found->context == context && is_inside ? found : NULL;
}

static pinned *find_pinned(const void *data, size_t bytes) {
    for (object *item = newest_object; item; item = item->next) {
        if (item->kind != PINNED_MEMORY)
            continue;
        pinned *block = (pinned *)item;
        size_t offset = (uintptr_t)data - (uintptr_t)block->data;
        if (offset < block->bytes && bytes <= block->bytes - offset)
            return block;
    }
    return NULL;
}

bool is_pinned(const void *data, size_t bytes) {
    return find_pinned(data, bytes) != NULL;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    ENTER(MemAlloc, CONTEXT);
    REQUIRE(bytes > 0, CUDA_ERROR_INVALID_VALUE, "cuMemAlloc of no bytes");
    CUcontext context = current_context();
    size_t capacity = pretended.cards[context->card].memory_bytes;
    if (bytes > capacity || context->used_bytes > capacity - bytes)
        return CUDA_ERROR_OUT_OF_MEMORY;
    context->used_bytes += bytes;
    live_objects[DEVICE_MEMORY]++;
    *address = create_allocation(context, bytes);
    return CUDA_SUCCESS;
}

/* The driver waits for the card before it frees either kind of memory. */
CUresult cuMemFree_v2(CUdeviceptr address) {
    ENTER_TO_FREE(MemFree, CONTEXT);
    size_t offset;
    const allocation *found = find_allocation(current_context(), address, 0, &offset);
    REQUIRE(found && offset == 0, CUDA_ERROR_INVALID_VALUE, "cuMemFree of %#llx, which is no allocation",
            address);
    drain_context(found->context);
    found->context->used_bytes -= found->bytes;
    live_objects[DEVICE_MEMORY]--;
    destroy_allocation(address);
    return status;
}

CUresult cuMemHostAlloc(void **data, size_t bytes, unsigned flags) {
    ENTER(MemHostAlloc, CONTEXT);
    REQUIRE(bytes > 0 && flags == 0, CUDA_ERROR_INVALID_VALUE, "cuMemHostAlloc of no bytes, or with flags");
    pinned *block = create_object(PINNED_MEMORY, sizeof *block);
    *data = block->data = map_garbage(bytes);
    block->bytes = bytes;
    return CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void *data) {
    ENTER_TO_FREE(MemFreeHost, CONTEXT);
    pinned *block = find_pinned(data, 0);
    REQUIRE(block && block->data == data, CUDA_ERROR_INVALID_VALUE, "cuMemFreeHost of other memory");
    drain_context(block->base.context);
    unmap_garbage(block->data, block->bytes);
    destroy_object(block);
    return status;
}
