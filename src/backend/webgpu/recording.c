/* Writes recordings, and settles what became of them. */
#include "backend/webgpu/recording.h"

#include <string.h>

#include "base/memory.h"

/* Returns room for more bytes, which are zeros, or NULL. */
static void *extend(weft_recording *recording, weft_growing *list, size_t bytes) {
    if (!recording->lacks_memory && list->length + bytes > list->capacity) {
        size_t capacity = 2 * (list->length + bytes) + 256;
        char *larger = weft_allocate(capacity);
        recording->lacks_memory = !larger;
        if (!larger)
            return NULL;
        if (list->length)
            memcpy(larger, list->bytes, list->length);
        weft_free(list->bytes);
        *list = (weft_growing){larger, list->length, capacity};
    }
    if (recording->lacks_memory)
        return NULL;
    list->length += bytes;
    return list->bytes + list->length - bytes;
}

static bool append(weft_recording *recording, weft_growing *list, const void *data, size_t bytes,
                   size_t room) {
    void *end = extend(recording, list, room);
    if (end)
        memcpy(end, data, bytes);
    return end;
}

weft_outcome *weft_outcome_retain(weft_outcome *outcome) {
    if (outcome)
        atomic_fetch_add(&outcome->references, 1);
    return outcome;
}

void weft_outcome_release(weft_outcome *outcome) {
    if (!outcome || atomic_fetch_sub(&outcome->references, 1) > 1)
        return;
    weft_free(outcome->message);
    weft_free(outcome);
}

static void free_part(const weft_recording_part *part) {
    if (part->is_owned)
        weft_free(part->data);
    if (part->source)
        part->source->device->backend->memory->release(part->source);
}

static void free_recording(weft_recording *recording) {
    for (size_t at = 0; at < recording->parts.length; at += sizeof(weft_recording_part))
        free_part((const weft_recording_part *)(recording->parts.bytes + at));
    for (size_t at = 0; at < recording->needs.length; at += sizeof(weft_outcome *))
        weft_outcome_release(*(weft_outcome **)(recording->needs.bytes + at));
    weft_outcome_release(recording->uploads);
    weft_outcome_release(recording->results);
    weft_free(recording->commands.bytes);
    weft_free(recording->uniforms.bytes);
    weft_free(recording->parts.bytes);
    weft_free(recording->needs.bytes);
    weft_free(recording);
}

weft_recording *weft_current_recording(weft_webgpu *gpu) {
    if (gpu->recording)
        return gpu->recording;
    weft_recording *made = weft_allocate(sizeof *made);
    if (!made)
        return NULL;
    made->gpu = gpu;
    made->uploads = weft_outcome_retain(weft_allocate(sizeof(weft_outcome)));
    made->results = weft_outcome_retain(weft_allocate(sizeof(weft_outcome)));
    if (made->uploads && made->results)
        return gpu->recording = made;
    free_recording(made);
    return NULL;
}

void weft_record_words(weft_recording *recording, const uint32_t *words, size_t count) {
    append(recording, &recording->commands, words, 4 * count, 4 * count);
}

uint32_t weft_record_uniforms(weft_recording *recording, const uint32_t *words, size_t count) {
    size_t start = recording->uniforms.length;
    append(recording, &recording->uniforms, words, 4 * count,
           4 * ((count + WEFT_UNIFORM_ALIGNMENT - 1) / WEFT_UNIFORM_ALIGNMENT * WEFT_UNIFORM_ALIGNMENT));
    return (uint32_t)(start / 4);
}

uint32_t weft_add_part(weft_recording *recording, weft_recording_part part) {
    size_t number = WEFT_FIXED_PARTS + recording->parts.length / sizeof part;
    recording->lacks_memory |= !part.data;
    if (!append(recording, &recording->parts, &part, sizeof part, sizeof part))
        free_part(&part);
    return (uint32_t)number;
}

weft_resident *weft_source_of(const weft_recording *recording, const void *data) {
    const weft_recording_part *parts = (const weft_recording_part *)recording->parts.bytes;
    for (size_t i = recording->parts.length / sizeof *parts; i-- > 0;)
        if (parts[i].source && parts[i].data == data)
            return parts[i].source;
    return NULL;
}

weft_recording_part weft_part_of(const weft_recording *recording, uint32_t number) {
    const weft_growing *list = number == WEFT_PART_COMMANDS ? &recording->commands : &recording->uniforms;
    if (number < WEFT_FIXED_PARTS)
        return (weft_recording_part){.data = list->bytes, .bytes = list->length};
    return number - WEFT_FIXED_PARTS < recording->parts.length / sizeof(weft_recording_part)
               ? ((const weft_recording_part *)recording->parts.bytes)[number - WEFT_FIXED_PARTS]
               : (weft_recording_part){0};
}

void weft_rely_on(weft_recording *recording, weft_outcome *outcome) {
    if (!outcome || outcome == recording->uploads || outcome == recording->results ||
        outcome->needed_by == recording->gpu->serial)
        return;
    outcome->needed_by = recording->gpu->serial;
    if (append(recording, &recording->needs, (const void *)&outcome, sizeof(weft_outcome *),
               sizeof(weft_outcome *)))
        weft_outcome_retain(outcome);
}

static void free_retired(weft_recording *recording) {
    weft_webgpu *gpu = recording->gpu;
    pthread_mutex_lock(&gpu->lock);
    size_t count = 0;
    for (const weft_webgpu_object *object = gpu->retired; object; object = object->next)
        count++;
    uint32_t *words = count ? extend(recording, &recording->commands, count * 3 * sizeof *words) : NULL;
    for (weft_webgpu_object *object = NULL; words && gpu->retired; weft_free(object)) {
        object = gpu->retired;
        gpu->retired = object->next;
        *words++ = WEFT_COMMAND_FREE;
        *words++ = object->number;
        *words++ = object->is_exposed;
    }
    pthread_mutex_unlock(&gpu->lock);
}

weft_recording *weft_take_recording(weft_webgpu *gpu) {
    weft_recording *recording = weft_current_recording(gpu);
    if (!recording)
        return NULL;
    if (recording->uses_status)
        WEFT_RECORD(recording, WEFT_COMMAND_CHECK);
    free_retired(recording);
    gpu->recording = NULL;
    gpu->serial++;
    if (!recording->lacks_memory)
        return recording;
    weft_error error;
    weft_end_recording(recording, gpu->loss_count, weft_fail_memory(&error), &error);
    return NULL;
}

static void settle(weft_outcome *outcome, uint32_t loss_count, weft_status status, const weft_error *error) {
    outcome->has_ended = true;
    outcome->loss_count = loss_count;
    outcome->status = status;
    outcome->message = status == WEFT_OK ? NULL : weft_duplicate(error->message);
}

static weft_status check_need(const weft_outcome *need, uint32_t loss_count, weft_error *error) {
    static const char lead[] = "A texture has no contents, because the call that was to fill it failed: ";
    if (need->status != WEFT_OK) {
        const char *cause = need->message ? need->message : "Out of memory";
        return weft_fail(error, need->status == WEFT_ERROR_DEVICE ? WEFT_ERROR_DEVICE : WEFT_ERROR_ARGUMENT,
                         "%s%.900s", strncmp(cause, lead, strlen(lead)) == 0 ? "" : lead, cause);
    }
    return need->loss_count == loss_count
               ? WEFT_OK
               : weft_fail(
                     error, WEFT_ERROR_DEVICE,
                     "A texture has no contents, because they were on a WebGPU device that has been lost");
}

/* The player makes every upload of a recording that is stopped, and a kernel's fault does not spoil them. */
weft_status weft_end_recording(weft_recording *recording, uint32_t loss_count, weft_status status,
                               weft_error *error) {
    bool has_uploaded = status == WEFT_OK || status == WEFT_ERROR_STOPPED || status == WEFT_ERROR_LIMIT;
    settle(recording->uploads, loss_count, has_uploaded ? WEFT_OK : status, error);
    for (size_t at = 0; has_uploaded && at < recording->needs.length; at += sizeof(weft_outcome *)) {
        weft_status unmet = check_need(*(weft_outcome **)(recording->needs.bytes + at), loss_count, error);
        status = unmet == WEFT_OK ? status : unmet;
    }
    settle(recording->results, loss_count, status, error);
    free_recording(recording);
    return status;
}
