#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "runtime/array.h"

struct weft_buffer {
    atomic_size_t references;
    weft_array array; /* with no gaps */
};

weft_status weft_buffer_create(weft_device *device, const weft_array *array, weft_buffer **buffer,
                               weft_error *error) {
    if (!device || !array || !buffer)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The device, the array or the place for the buffer is NULL");
    weft_array source = *array;
    WEFT_TRY(weft_complete_array(&source, "The buffer", error));
    if (source.data)
        WEFT_TRY(weft_check_array_data(&source, "The buffer", error));

    weft_array dense = weft_dense_layout(&source);
    size_t bytes = weft_array_extent_bytes(&dense);
    weft_buffer *made = weft_allocate(sizeof *made);
    dense.data = made ? weft_allocate_bulk(bytes) : NULL;
    if (!dense.data) {
        weft_free(made);
        return weft_fail_memory(error);
    }
    if (source.data)
        weft_copy_densely(dense.data, &source);
    else
        memset(dense.data, 0, bytes);
    atomic_init(&made->references, 1);
    made->array = dense;
    *buffer = made;
    return WEFT_OK;
}

weft_buffer *weft_buffer_retain(weft_buffer *buffer) {
    if (buffer)
        atomic_fetch_add(&buffer->references, 1);
    return buffer;
}

void weft_buffer_release(weft_buffer *buffer) {
    if (buffer && atomic_fetch_sub(&buffer->references, 1) == 1) {
        weft_free(buffer->array.data);
        weft_free(buffer);
    }
}

const weft_array *weft_buffer_array(const weft_buffer *buffer) {
    return &buffer->array;
}

weft_array weft_buffer_layout(const weft_buffer *buffer) {
    weft_array layout = buffer->array;
    layout.data = NULL;
    layout.row_stride = layout.plane_stride = 0;
    return layout;
}

weft_status weft_buffer_read(const weft_buffer *buffer, void *data, size_t capacity_bytes,
                             weft_error *error) {
    size_t bytes = buffer ? weft_array_extent_bytes(&buffer->array) : 0;
    if (!buffer || (bytes && !data))
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The buffer or the place for its data is NULL");
    if (bytes > capacity_bytes)
        return weft_fail(error, WEFT_ERROR_ARGUMENT,
                         "The buffer holds %zu bytes, but the capacity is only %zu", bytes, capacity_bytes);
    if (bytes)
        memcpy(data, buffer->array.data, bytes);
    return WEFT_OK;
}
