/* The allocator of device memory. cuMemAlloc and cuMemFree both wait for the GPU, so released blocks are kept
 * as spares, in one free list for each size class. */
#include "backend/cuda/pool.h"

#include "backend/cuda/queue.h"
#include "base/memory.h"

/* Before a new allocation, the spares are trimmed to the GPU's memory divided by this. Other programs may
 * want the rest. */
enum { SPARE_SHARE = 8 };

/* The first few spares of a size are kept in order of address. Each run of a plan then gets the same blocks
 * as the last, whatever the order in which that released them, and its CUDA graph needs no update. */
enum { SORTED_SPARES = 32 };

/* Removes the first spare of a size class, if there is one. The caller holds `spares_lock`. */
static weft_cuda_block *unlink_spare(weft_cuda *cuda, size_t index) {
    weft_cuda_block *block = (weft_cuda_block *)cuda->spares[index];
    if (block) {
        cuda->spares[index] = block->resident.next;
        cuda->spare_bytes -= block->size.bytes;
        block->resident.next = NULL;
    }
    return block;
}

static weft_cuda_block *take_excess(weft_cuda *cuda, size_t kept_bytes) {
    weft_cuda_block *largest = NULL;
    pthread_mutex_lock(&cuda->spares_lock);
    for (size_t index = WEFT_SIZE_CLASS_COUNT; !largest && cuda->spare_bytes > kept_bytes;)
        largest = unlink_spare(cuda, --index);
    pthread_mutex_unlock(&cuda->spares_lock);
    return largest;
}

/* Queued work may still use a spare, so this waits for the GPU before it frees one. */
weft_status weft_cuda_free_spares(weft_cuda *cuda, size_t kept_bytes, weft_error *error) {
    for (weft_cuda_block *block; (block = take_excess(cuda, kept_bytes));) {
        weft_status status = weft_cuda_finish(cuda, error);
        if (status == WEFT_OK)
            status = weft_cuda_require(cuda, weft_cu.MemFree(block->address), "free memory", error);
        weft_free(block);
        WEFT_TRY(status);
    }
    return WEFT_OK;
}

static weft_status allocate(weft_cuda *cuda, weft_cuda_block *block, weft_error *error) {
    CUresult result = weft_cu.MemAlloc(&block->address, block->size.bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) {
        WEFT_TRY(weft_cuda_free_spares(cuda, 0, error));
        result = weft_cu.MemAlloc(&block->address, block->size.bytes);
    }
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return weft_fail(
            error, WEFT_ERROR_MEMORY,
            "The device `%s` is out of memory: it cannot give %zu more bytes; delete textures that are "
            "no longer needed, or use smaller arrays",
            cuda->device->name, block->size.bytes);
    return weft_cuda_require(cuda, result, "allocate memory", error);
}

weft_status weft_cuda_take(weft_cuda *cuda, size_t bytes, weft_cuda_block **block, weft_error *error) {
    weft_size_class size = weft_class_of_size(bytes);
    pthread_mutex_lock(&cuda->spares_lock);
    *block = unlink_spare(cuda, size.index);
    pthread_mutex_unlock(&cuda->spares_lock);
    if (*block)
        return WEFT_OK;
    WEFT_TRY(weft_cuda_free_spares(cuda, cuda->memory_bytes / SPARE_SHARE, error));
    weft_cuda_block *made = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(error);
    *made = (weft_cuda_block){.resident.device = cuda->device, .size = size};
    weft_status status = allocate(cuda, made, error);
    if (status == WEFT_OK)
        *block = made;
    else
        weft_free(made);
    return status;
}

void weft_cuda_release_block(weft_cuda_block *block) {
    if (!block)
        return;
    weft_cuda *cuda = block->resident.device->state;
    pthread_mutex_lock(&cuda->spares_lock);
    weft_resident **link = &cuda->spares[block->size.index];
    for (int i = 0; i < SORTED_SPARES && *link && ((weft_cuda_block *)*link)->address < block->address; i++)
        link = &(*link)->next;
    block->resident.next = *link;
    *link = &block->resident;
    cuda->spare_bytes += block->size.bytes;
    pthread_mutex_unlock(&cuda->spares_lock);
}
