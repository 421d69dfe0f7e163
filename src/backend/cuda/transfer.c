/* Copies arrays to and from a CUDA device, through the staging buffer of pinned memory. */
#include "backend/cuda/transfer.h"

#include <string.h>

#include "backend/cpu/pool.h"
#include "backend/cuda/queue.h"

/* One core copies several times more slowly than the bus carries, so a few share a large copy. */
enum { MAX_COPYING_THREADS = 4, MIN_SHARE_BYTES = 128 << 10 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

typedef struct host_copy {
    char *to;
    const char *from;
} host_copy;

static void copy_share(void *context, size_t first, size_t end, uint32_t worker) {
    (void)worker;
    const host_copy *copy = context;
    memcpy(copy->to + first, copy->from + first, end - first);
}

static void copy_on_host(const weft_cuda *cuda, host_copy copy, size_t bytes) {
    size_t thread_count = least(least(cuda->host_thread_count, MAX_COPYING_THREADS), bytes / MIN_SHARE_BYTES);
    if (thread_count > 1)
        weft_pool_run(copy_share, &copy, bytes, MIN_SHARE_BYTES, (uint32_t)thread_count);
    else
        copy_share(&copy, 0, bytes, 0);
}

static char *half_of(const weft_cuda *cuda, size_t half) {
    return cuda->staging.memory + half * WEFT_CUDA_HALF_BYTES;
}

static weft_status record_event(weft_cuda *cuda, size_t half, weft_error *error) {
    return weft_cuda_require(cuda, weft_cu.EventRecord(cuda->staging.is_free[half], cuda->stream),
                             "mark a copy", error);
}

static weft_status wait_for_half(weft_cuda *cuda, size_t half, weft_error *error) {
    return weft_cuda_await(cuda, cuda->staging.is_free[half], error);
}

/* Copies bytes to the device. Small uploads share a half of the staging buffer, so that they do not wait for
 * the kernels between them. */
static weft_status send(weft_cuda *cuda, const char *from, CUdeviceptr to, size_t bytes, weft_error *error) {
    weft_cuda_staging *staging = &cuda->staging;
    WEFT_TRY(weft_cuda_flush(cuda, error));
    for (size_t done = 0, count = 0; done < bytes; done += count) {
        count = least(bytes - done, WEFT_CUDA_HALF_BYTES);
        if (staging->used_bytes + count > WEFT_CUDA_HALF_BYTES) {
            WEFT_TRY(record_event(cuda, staging->half, error));
            staging->half = !staging->half;
            staging->used_bytes = 0;
            WEFT_TRY(wait_for_half(cuda, staging->half, error));
        }
        char *pinned = half_of(cuda, staging->half) + staging->used_bytes;
        copy_on_host(cuda, (host_copy){pinned, from + done}, count);
        staging->used_bytes +=
            (count + WEFT_CACHE_LINE_BYTES - 1) / WEFT_CACHE_LINE_BYTES * WEFT_CACHE_LINE_BYTES;
        WEFT_TRY(weft_cuda_require(cuda, weft_cu.MemcpyHtoDAsync(to + done, pinned, count, cuda->stream),
                                   "copy to the card", error));
    }
    return WEFT_OK;
}

weft_status weft_cuda_upload(weft_cuda *cuda, const weft_array *from, weft_cuda_block **block,
                             weft_error *error) {
    size_t bytes = weft_array_extent_bytes(from);
    weft_cuda_block *taken = NULL;
    WEFT_TRY(weft_cuda_take(cuda, bytes, &taken, error));
    weft_status status = send(cuda, from->data, taken->address, bytes, error);
    if (status == WEFT_OK)
        *block = taken;
    else
        weft_cuda_release_block(taken);
    return status;
}

static size_t row_bytes_of(const weft_array *array) {
    return array->size[0] * (size_t)array->components * weft_element_bytes(array->element);
}

/* Copies `count` bytes of dense data, which start at byte `start` of the whole, to their places in an array
 * that may have gaps. */
static void unpack(const weft_cuda *cuda, const weft_array *to, size_t start, const char *from,
                   size_t count) {
    size_t row_bytes = weft_is_dense(to) ? SIZE_MAX : row_bytes_of(to);
    for (size_t at = start, length = 0; at < start + count; at += length, from += length) {
        size_t row = at / row_bytes, within = at % row_bytes;
        size_t first = row % to->size[1] * to->row_stride + row / to->size[1] * to->plane_stride;
        length = least(row_bytes - within, start + count - at);
        char *place = (char *)to->data + first * weft_element_bytes(to->element) + within;
        copy_on_host(cuda, (host_copy){place, from}, length);
    }
}

/* The GPU fills one half of the staging buffer while the host empties the other. Any uploads from those
 * halves are earlier in the stream, so they are not overwritten. */
weft_status weft_cuda_download(weft_cuda *cuda, const weft_cuda_block *block, const weft_array *to,
                               weft_error *error) {
    size_t bytes = row_bytes_of(to) * to->size[1] * to->size[2];
    size_t piece_count = (bytes + WEFT_CUDA_HALF_BYTES - 1) / WEFT_CUDA_HALF_BYTES;
    WEFT_TRY(weft_cuda_flush(cuda, error));
    for (size_t piece = 0; piece <= piece_count; piece++) {
        size_t start = piece * WEFT_CUDA_HALF_BYTES;
        if (piece < piece_count) {
            CUresult result =
                weft_cu.MemcpyDtoHAsync(half_of(cuda, piece % 2), block->address + start,
                                        least(bytes - start, WEFT_CUDA_HALF_BYTES), cuda->stream);
            WEFT_TRY(weft_cuda_require(cuda, result, "copy from the card", error));
        }
        if (piece + 1 < piece_count)
            WEFT_TRY(record_event(cuda, piece % 2, error));
        if (piece > 0) {
            start -= WEFT_CUDA_HALF_BYTES;
            WEFT_TRY(piece < piece_count ? wait_for_half(cuda, (piece - 1) % 2, error)
                                         : weft_cuda_await_stream(cuda, error));
            unpack(cuda, to, start, half_of(cuda, (piece - 1) % 2),
                   least(bytes - start, WEFT_CUDA_HALF_BYTES));
            cuda->staging.used_bytes = 0;
        }
    }
    return WEFT_OK;
}
