/* The ordered list of devices to which a kernel is offered. */
#ifndef WEFT_RUNTIME_DEVICE_CHOICES_H
#define WEFT_RUNTIME_DEVICE_CHOICES_H

#include "backend/backend.h"

enum { WEFT_MAX_CHOICES = 3 };

typedef struct weft_choices {
    const weft_device *devices[WEFT_MAX_CHOICES]; /* the best first */
    uint32_t count;
    const char *why_no_better; /* why no better device heads the list, or NULL if that needs no reason */
    const char *warning;       /* a warning that a faulty GPU was left out, or NULL */
} weft_choices;

/* An automatic device has no backend, and stands for its choices. Every device without a backend is one. */
typedef struct weft_automatic_device {
    weft_device device;
    weft_choices choices;
} weft_automatic_device;

/* Returns the choices of an automatic device. Any other device is its own only choice. */
static inline weft_choices weft_choices_of(const weft_device *asked) {
    return asked->backend ? (weft_choices){{asked}, .count = 1}
                          : ((const weft_automatic_device *)asked)->choices;
}

#endif
