/* A recording is a list of the commands in commands.h, with the memory that they read and fill. That memory
 * must stay as it is until the recording has ended. */
#ifndef WEFT_BACKEND_WEBGPU_RECORDING_H
#define WEFT_BACKEND_WEBGPU_RECORDING_H

#include "backend/webgpu/commands.h"
#include "backend/webgpu/device.h"

/* What became of a recording's uploads, or of its launches. The copies that they made share it, so that
 * whatever reads those later can tell whether they hold anything. */
typedef struct weft_outcome {
    atomic_uint references;
    bool has_ended;
    uint32_t loss_count; /* that of the GPUDevice which played it */
    weft_status status;
    char *message;      /* It is NULL if all went well, or if memory was short. */
    uint64_t needed_by; /* the serial number of the last recording that reads those copies */
} weft_outcome;

typedef struct weft_recording_part {
    void *data;
    size_t bytes;
    bool is_owned;
    /* If the recording is to fill the part, this is what from. Its later launches read that in the part's
     * place. */
    weft_resident *source;
} weft_recording_part;

/* Growing one of these may fail, which fails the whole recording. */
typedef struct weft_growing {
    char *bytes;
    size_t length, capacity;
} weft_growing;

typedef struct weft_recording {
    weft_webgpu *gpu;
    weft_growing commands, uniforms;
    weft_growing parts; /* each weft_recording_part after the fixed ones */
    weft_growing needs; /* a pointer to each earlier weft_outcome that it relies on */
    weft_outcome *uploads, *results;
    double unsent_nanoseconds; /* the longest that the commands since the last submission may take */
    bool uses_status, lacks_memory;
} weft_recording;

/* Returns the recording in hand, after starting one if need be. It is NULL if memory is short. */
weft_recording *weft_current_recording(weft_webgpu *gpu);

#define WEFT_RECORD(recording, ...) \
    weft_record_words(recording, (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / 4)
void weft_record_words(weft_recording *recording, const uint32_t *words, size_t count);

/* Adds a dispatch's uniforms, and returns their offset. */
uint32_t weft_record_uniforms(weft_recording *recording, const uint32_t *words, size_t count);

/* Returns the number of a new part. The recording takes over the part's source. */
uint32_t weft_add_part(weft_recording *recording, weft_recording_part part);

/* Returns the copy from which the recording is to fill this memory, or NULL. */
weft_resident *weft_source_of(const weft_recording *recording, const void *data);

/* Makes the recording fail unless this outcome, which may be NULL, is good. */
void weft_rely_on(weft_recording *recording, weft_outcome *outcome);

weft_outcome *weft_outcome_retain(weft_outcome *outcome);
void weft_outcome_release(weft_outcome *outcome);

/* Ends the writing of the recording in hand and returns it, or NULL if memory is short. */
weft_recording *weft_take_recording(weft_webgpu *gpu);

/* Returns an empty part if there is none with this number. */
weft_recording_part weft_part_of(const weft_recording *recording, uint32_t number);

/* Frees a recording that has been played on the GPUDevice with this `loss_count`. `status` and `error` say
 * how that went. Returns the same, unless the recording read something that an earlier one had failed to
 * make. */
weft_status weft_end_recording(weft_recording *recording, uint32_t loss_count, weft_status status,
                               weft_error *error);

#endif
