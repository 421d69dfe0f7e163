/* Pools a WebGPU device's buffers. Commands take effect in order, so a buffer may be used again as soon as
 * its last use has been recorded. */
#include "backend/webgpu/memory.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_SPARES = 256, MOST_SPARE_WORDS = 1 << 26 };

weft_webgpu_object *weft_webgpu_new_object(weft_webgpu *gpu) {
    weft_webgpu_object *object = weft_allocate(sizeof *object);
    if (object)
        object->number = ++gpu->last_number;
    return object;
}

static void push(weft_webgpu_object **list, weft_webgpu_object *object) {
    object->next = *list;
    *list = object;
}

void weft_webgpu_retire(weft_webgpu *gpu, weft_webgpu_object *object) {
    pthread_mutex_lock(&gpu->lock);
    if (object)
        push(&gpu->retired, object);
    pthread_mutex_unlock(&gpu->lock);
}

/* The caller of these two holds the lock. */
static weft_webgpu_object *unlink_spare(weft_webgpu *gpu, weft_webgpu_object **link) {
    weft_webgpu_object *spare = *link;
    *link = spare->next;
    gpu->spare_count--;
    gpu->spare_words -= spare->words;
    return spare;
}

static void keep_latest_spares(weft_webgpu *gpu, uint32_t most_count, uint64_t most_words) {
    weft_webgpu_object **link = &gpu->spares;
    for (uint64_t count = 0, words = 0; *link && count < most_count && words + (*link)->words <= most_words;
         count++) {
        words += (*link)->words;
        link = &(*link)->next;
    }
    while (*link)
        push(&gpu->retired, unlink_spare(gpu, link));
}

static void release_caches(const weft_device *device) {
    weft_webgpu *gpu = weft_webgpu_of(device);
    pthread_mutex_lock(&gpu->lock);
    keep_latest_spares(gpu, 0, 0);
    pthread_mutex_unlock(&gpu->lock);
}

void weft_webgpu_release(weft_webgpu_copy *copy) {
    if (!copy)
        return;
    weft_webgpu *gpu = weft_webgpu_of(copy->resident.device);
    weft_webgpu_object *buffer = copy->buffer;
    pthread_mutex_lock(&gpu->lock);
    if (buffer->is_exposed || buffer->words > MOST_SPARE_WORDS) {
        push(&gpu->retired, buffer);
    } else {
        push(&gpu->spares, buffer);
        gpu->spare_count++;
        gpu->spare_words += buffer->words;
    }
    if (gpu->spare_count > MOST_SPARES || gpu->spare_words > MOST_SPARE_WORDS)
        keep_latest_spares(gpu, MOST_SPARES / 2, MOST_SPARE_WORDS);
    pthread_mutex_unlock(&gpu->lock);
    weft_outcome_release(copy->outcome);
    weft_free(copy);
}

/* An upload overtakes the commands that have not been submitted, so it cannot have a buffer that those use.
 */
static weft_webgpu_object *take_spare(weft_webgpu *gpu, uint32_t words, bool is_for_upload) {
    pthread_mutex_lock(&gpu->lock);
    weft_webgpu_object **link = &gpu->spares;
    while (*link && ((*link)->words != words || (is_for_upload && (*link)->declared_in == gpu->serial)))
        link = &(*link)->next;
    weft_webgpu_object *spare = *link ? unlink_spare(gpu, link) : NULL;
    pthread_mutex_unlock(&gpu->lock);
    return spare;
}

/* Even an empty array has one element that may be read. */
static uint32_t words_for(uint64_t bytes) {
    return bytes == 0 ? 2 : bytes / 4 < UINT32_MAX ? (uint32_t)((bytes + 3) / 4) : UINT32_MAX;
}

static weft_webgpu_copy *copy_in(weft_webgpu *gpu, weft_webgpu_object *spare, uint32_t words) {
    weft_webgpu_object *buffer = spare ? spare : weft_webgpu_new_object(gpu);
    weft_webgpu_copy *copy = buffer ? weft_allocate(sizeof *copy) : NULL;
    if (!copy) {
        weft_webgpu_retire(gpu, buffer);
        return NULL;
    }
    buffer->words = words;
    *copy = (weft_webgpu_copy){{&gpu->device, NULL}, buffer, NULL};
    return copy;
}

weft_webgpu_copy *weft_webgpu_new_copy(weft_recording *recording, uint64_t bytes) {
    return copy_in(recording->gpu, take_spare(recording->gpu, words_for(bytes), false), words_for(bytes));
}

weft_webgpu_copy *weft_webgpu_adopt(weft_webgpu *gpu, size_t bytes) {
    weft_outcome *outcome = weft_outcome_retain(weft_allocate(sizeof *outcome));
    weft_webgpu_copy *copy = outcome ? copy_in(gpu, NULL, words_for(bytes)) : NULL;
    if (!copy) {
        weft_outcome_release(outcome);
        return NULL;
    }
    outcome->has_ended = true;
    outcome->loss_count = gpu->loss_count;
    copy->outcome = outcome;
    copy->buffer->is_exposed = true;
    return copy;
}

static uint32_t declare(weft_recording *recording, weft_webgpu_object *buffer) {
    if (buffer->declared_in != recording->gpu->serial)
        WEFT_RECORD(recording, WEFT_COMMAND_BUFFER, buffer->number, buffer->words);
    buffer->declared_in = recording->gpu->serial;
    return buffer->number;
}

uint32_t weft_webgpu_read(weft_recording *recording, const weft_webgpu_copy *copy) {
    weft_rely_on(recording, copy->outcome);
    return declare(recording, copy->buffer);
}

uint32_t weft_webgpu_overwrite(weft_recording *recording, weft_webgpu_copy *copy) {
    weft_outcome_release(copy->outcome);
    copy->outcome = weft_outcome_retain(recording->results);
    return declare(recording, copy->buffer);
}

/* WebGPU writes whole words, so the bytes after the last one go in a word of their own. */
weft_webgpu_copy *weft_webgpu_upload(weft_recording *recording, const void *data, size_t bytes,
                                     uint64_t room) {
    weft_webgpu_copy *copy =
        copy_in(recording->gpu, take_spare(recording->gpu, words_for(room), true), words_for(room));
    if (!copy)
        return NULL;
    copy->outcome = weft_outcome_retain(recording->uploads);
    uint32_t number = declare(recording, copy->buffer);
    size_t left = bytes % 4, whole = bytes - left;
    if (whole) {
        uint32_t part = weft_add_part(recording, (weft_recording_part){.data = (void *)data, .bytes = whole});
        WEFT_RECORD(recording, WEFT_COMMAND_WRITE, number, 0, part);
    }
    if (left) {
        void *word = weft_allocate(4);
        if (word)
            memcpy(word, (const char *)data + whole, left);
        uint32_t part =
            weft_add_part(recording, (weft_recording_part){.data = word, .bytes = 4, .is_owned = true});
        WEFT_RECORD(recording, WEFT_COMMAND_WRITE, number, (uint32_t)(whole / 4), part);
    }
    return copy;
}

static weft_status upload(const weft_device *device, const weft_array *from, weft_resident **resident,
                          weft_error *error) {
    weft_recording *recording = weft_current_recording(weft_webgpu_of(device));
    size_t bytes = weft_array_extent_bytes(from);
    *resident = recording ? (weft_resident *)weft_webgpu_upload(recording, from->data, bytes, bytes) : NULL;
    return *resident ? WEFT_OK : weft_fail_memory(error);
}

static weft_status download(const weft_resident *resident, const weft_array *to, weft_error *error) {
    (void)resident, (void)to;
    return weft_fail(
        error, WEFT_ERROR_ARGUMENT,
        "The data is on a WebGPU device, which cannot be read without waiting; pass the array that "
        "`await result.toArray()` gives");
}

static void release(weft_resident *resident) {
    weft_webgpu_release((weft_webgpu_copy *)resident);
}

static weft_status wait(const weft_device *device, weft_cancellation *cancellation, weft_error *error) {
    (void)device, (void)cancellation, (void)error;
    return WEFT_OK;
}

static bool is_void(const weft_resident *resident) {
    const weft_outcome *outcome = ((const weft_webgpu_copy *)resident)->outcome;
    return outcome && outcome->has_ended &&
           (outcome->status != WEFT_OK ||
            outcome->loss_count != weft_webgpu_of(resident->device)->loss_count);
}

const weft_memory weft_webgpu_memory = {upload, download, release, wait, release_caches, is_void};
