/* Creates, reads and frees buffers, and moves their contents between the host and devices. */
#include "runtime/memory/buffer.h"

#include <string.h>

#include "base/memory.h"
#include "ir/array.h"
#include "runtime/memory/storage_pool.h"

weft_status weft_buffer_like(const weft_array *array, weft_buffer **buffer, weft_error *error) {
    weft_array dense = weft_dense_layout(array);
    weft_buffer *made = weft_allocate(sizeof *made);
    dense.data = made ? weft_storage_take(weft_array_extent_bytes(&dense)) : NULL;
    if (!dense.data) {
        weft_free(made);
        return weft_fail_memory(error);
    }
    atomic_init(&made->references, 1);
    atomic_init(&made->sides, 1U << WEFT_ON_CPU);
    pthread_mutex_init(&made->lock, NULL);
    made->array = dense;
    *buffer = made;
    return WEFT_OK;
}

weft_status weft_buffer_copy_of(const weft_array *array, weft_buffer **buffer, weft_error *error) {
    WEFT_TRY(weft_buffer_like(array, buffer, error));
    weft_copy_densely((*buffer)->array.data, array);
    return WEFT_OK;
}

static weft_status read_request(const weft_device *device, const weft_array *array, weft_buffer **buffer,
                                weft_array *completed, weft_error *error) {
    if (!device || !array || !buffer)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The device, the array or the place for the buffer is NULL");
    *completed = *array;
    return weft_complete_array(completed, "The buffer", error);
}

weft_status weft_buffer_allocate(weft_device *device, const weft_array *layout, weft_buffer **buffer,
                                 weft_error *error) {
    weft_array completed = {0};
    WEFT_TRY(read_request(device, layout, buffer, &completed, error));
    return weft_buffer_like(&completed, buffer, error);
}

weft_status weft_buffer_create(weft_device *device, const weft_array *array, weft_buffer **buffer,
                               weft_error *error) {
    weft_array source = {0};
    WEFT_TRY(read_request(device, array, buffer, &source, error));
    if (source.data) {
        WEFT_TRY(weft_check_array_data(&source, "The buffer", error));
        return weft_buffer_copy_of(&source, buffer, error);
    }
    WEFT_TRY(weft_buffer_like(&source, buffer, error));
    memset((*buffer)->array.data, 0, weft_buffer_bytes(*buffer));
    return WEFT_OK;
}

weft_buffer *weft_buffer_retain(weft_buffer *buffer) {
    if (buffer)
        atomic_fetch_add(&buffer->references, 1);
    return buffer;
}

void weft_buffer_release(weft_buffer *buffer) {
    if (buffer && atomic_fetch_sub(&buffer->references, 1) == 1) {
        weft_note_written(buffer, NULL);
        weft_history_release(buffer->producer);
        pthread_mutex_destroy(&buffer->lock);
        weft_storage_give(buffer->array.data, weft_buffer_bytes(buffer));
        weft_free(buffer);
    }
}

bool weft_buffer_is_shared(const weft_buffer *buffer) {
    return atomic_load(&buffer->references) > 1;
}

weft_array weft_buffer_layout(const weft_buffer *buffer) {
    weft_array layout = buffer->array;
    layout.data = NULL;
    layout.row_stride = layout.plane_stride = 0;
    return layout;
}

size_t weft_buffer_bytes(const weft_buffer *buffer) {
    return weft_array_extent_bytes(&buffer->array);
}

weft_status weft_check_readable(const weft_buffer *buffer, weft_error *error) {
    if (buffer && atomic_load(&buffer->is_invalid))
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "A buffer has no contents, because the call that was to fill it failed or was stopped");
    return WEFT_OK;
}

weft_status weft_buffer_read(const weft_buffer *buffer, void *data, size_t capacity_bytes,
                             weft_error *error) {
    size_t bytes = buffer ? weft_buffer_bytes(buffer) : 0;
    if (!buffer || (bytes && !data))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The buffer or the place for its data is NULL");
    if (bytes > capacity_bytes)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The buffer holds %zu bytes, but the capacity is only %zu", bytes, capacity_bytes);
    WEFT_TRY(weft_check_readable(buffer, error));
    weft_note_wanted(buffer, WEFT_ON_CPU);
    return bytes ? weft_copy_out(buffer, data, error) : WEFT_OK;
}

/* ---- Moving the contents between the host and devices ---- */

static const weft_memory *memory_of(const weft_resident *resident) {
    return resident->device->backend->memory;
}

/* Brings the host's copy up to date. It is stale only after a device has written the buffer, and that
 * device's copy is the first in the list. The caller holds the lock. */
static weft_status download(weft_buffer *buffer, weft_error *error) {
    if (!atomic_load(&buffer->is_host_stale))
        return WEFT_OK;
    WEFT_TRY(memory_of(buffer->residents)->download(buffer->residents, &buffer->array, error));
    atomic_store(&buffer->is_host_stale, false);
    atomic_fetch_or(&buffer->sides, 1U << WEFT_ON_CPU);
    return WEFT_OK;
}

weft_status weft_bring_to_host(weft_buffer *buffer, weft_error *error) {
    if (!atomic_load(&buffer->is_host_stale))
        return WEFT_OK;
    pthread_mutex_lock(&buffer->lock);
    weft_status status = download(buffer, error);
    pthread_mutex_unlock(&buffer->lock);
    return status;
}

static weft_resident **link_to_copy(weft_buffer *buffer, const weft_device *device) {
    weft_resident **link = &buffer->residents;
    while (*link && (*link)->device != device)
        link = &(*link)->next;
    return link;
}

weft_resident *weft_copy_on(weft_buffer *buffer, const weft_device *device) {
    return *link_to_copy(buffer, device);
}

weft_status weft_bring_to_device(weft_buffer *buffer, const weft_device *device,
                                 const weft_resident **resident, weft_error *error) {
    pthread_mutex_lock(&buffer->lock);
    weft_resident **link = link_to_copy(buffer, device);
    bool (*is_void)(const weft_resident *) = device->backend->memory->is_void;
    if (*link && is_void && !atomic_load(&buffer->is_host_stale) && is_void(*link)) {
        weft_resident *old = *link;
        *link = old->next;
        memory_of(old)->release(old);
        link = link_to_copy(buffer, device);
    }
    weft_status status = *link ? WEFT_OK : download(buffer, error);
    if (!*link && status == WEFT_OK)
        status = device->backend->memory->upload(device, &buffer->array, link, error);
    *resident = *link;
    atomic_fetch_or(&buffer->sides, *link ? 1U << WEFT_ON_GPU : 0);
    pthread_mutex_unlock(&buffer->lock);
    return status;
}

weft_status weft_copy_out(const weft_buffer *buffer, void *data, weft_error *error) {
    weft_array to = buffer->array;
    to.data = data;
    if (atomic_load(&buffer->is_host_stale))
        return memory_of(buffer->residents)->download(buffer->residents, &to, error);
    memcpy(data, buffer->array.data, weft_buffer_bytes(buffer));
    return WEFT_OK;
}

void weft_note_written(weft_buffer *buffer, weft_resident *resident) {
    for (weft_resident *old = buffer->residents, *next = NULL; old; old = next) {
        next = old->next;
        old->next = NULL;
        if (old != resident)
            memory_of(old)->release(old);
    }
    buffer->residents = resident;
    atomic_store_explicit(&buffer->is_host_stale, resident != NULL, memory_order_relaxed);
    atomic_store_explicit(&buffer->sides, 1U << (resident ? WEFT_ON_GPU : WEFT_ON_CPU), memory_order_relaxed);
}

void weft_note_producer(weft_buffer *buffer, weft_history *history, weft_side side) {
    weft_history_retain(history);
    weft_history_release(buffer->producer);
    buffer->producer = history;
    atomic_store_explicit(&buffer->sides, 1U << side, memory_order_relaxed);
}

void weft_note_wanted(const weft_buffer *buffer, weft_side side) {
    if (buffer->producer)
        weft_note_use(buffer->producer, side);
}
