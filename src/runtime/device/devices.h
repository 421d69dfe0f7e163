#ifndef WEFT_RUNTIME_DEVICE_DEVICES_H
#define WEFT_RUNTIME_DEVICE_DEVICES_H

#include "backend/backend.h"

enum { WEFT_MAX_CHOICES = 3 };

/* The devices that a kernel is offered to, in order. */
typedef struct weft_choices {
    const weft_device *devices[WEFT_MAX_CHOICES];
    uint32_t count;
    const char *why_no_better; /* than the first; NULL if that was asked for by name, or is the best kind */
    const char *warning;       /* that a GPU has been passed over for its faults, or NULL */
} weft_choices;

/* A device that was opened by name is its own only choice. */
weft_choices weft_choices_of(const weft_device *device);

/* Where the automatic device sends a kernel that calls GLSL, once every choice has refused it. */
weft_status weft_open_glsl_device(const weft_device **last, weft_error *error);

/* Leaves `device` alone if it has the format, and else puts one there that does. */
weft_status weft_find_emitter(const char *format, const weft_device **device, weft_error *error);

void weft_release_device_caches(void);

#endif
