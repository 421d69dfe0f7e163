/* Where a buffer's values are. They live where they were last written, and are copied to any other place on
 * its first read. */
#include <string.h>

#include "runtime/memory/buffer.h"

static const weft_memory *memory_of(const weft_resident *resident) {
    return resident->device->backend->memory;
}

/* With the lock held. Only a result is ever away from the host, and it is the first resident. */
static weft_status download(weft_buffer *buffer, weft_error *error) {
    if (!atomic_load(&buffer->is_host_stale))
        return WEFT_OK;
    WEFT_TRY(memory_of(buffer->residents)->download(buffer->residents, &buffer->array, error));
    atomic_store(&buffer->is_host_stale, false);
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

weft_status weft_bring_to_device(weft_buffer *buffer, const weft_device *device,
                                 const weft_resident **resident, weft_error *error) {
    pthread_mutex_lock(&buffer->lock);
    weft_resident **link = &buffer->residents;
    while (*link && (*link)->device != device)
        link = &(*link)->next;
    weft_status status = *link ? WEFT_OK : download(buffer, error);
    if (!*link && status == WEFT_OK)
        status = device->backend->memory->upload(device, &buffer->array, link, error);
    *resident = *link;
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
        memory_of(old)->release(old);
    }
    buffer->residents = resident;
    atomic_store_explicit(&buffer->is_host_stale, resident != NULL, memory_order_relaxed);
}
