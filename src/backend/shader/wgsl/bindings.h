/* Describes a compute shader to the host that binds and dispatches it; compute.h has the scheme. */
#ifndef WEFT_BACKEND_SHADER_WGSL_BINDINGS_H
#define WEFT_BACKEND_SHADER_WGSL_BINDINGS_H

#include "backend/shader/quirks.h"
#include "backend/shader/words.h"

enum {
    WEFT_GROUP_THREADS = 64,
    WEFT_MAX_STORAGE_BINDINGS = 16, /* This is Weft's own upper bound. */
    WEFT_BUDGET_UNIT = 1 << 12
};

/* The words of the status buffer, which starts as zeros. */
enum {
    WEFT_STATUS_FAULT,  /* the greatest status word of a launch's threads; later launches then do nothing */
    WEFT_STATUS_LAUNCH, /* that launch's WEFT_WORD_LAUNCH */
    WEFT_STATUS_NEXT_GROUP, /* a metered launch's counter */
    WEFT_STATUS_SPENT,      /* what a metered dispatch has used of its budget */
    WEFT_STATUS_WORDS
};

typedef enum weft_binding_kind {
    WEFT_BIND_ARRAY,
    WEFT_BIND_ARRAY_PACK,
    /* The rest are written. */
    WEFT_BIND_RESULT,
    WEFT_BIND_RESULT_PACK,
    WEFT_BIND_STATUS,
    WEFT_BIND_BINS, /* a scatter's bins, in the shader's own form */
    WEFT_BIND_SPILL /* the tables, and then the local arrays of a dispatch's threads, that are too large for
                       one */
} weft_binding_kind;

typedef struct weft_binding {
    weft_binding_kind kind;
    uint32_t index; /* which array or result it is */
} weft_binding;

/* As the binding of an array, this says that nothing reads it. */
enum { WEFT_UNBOUND = 0 };

typedef struct weft_compute_shader {
    const char
        *text; /* Its entry is `main`. A scatter also has `finish`, which writes each bin as a float64. */
    weft_cell_code cell;
    uint32_t rows, columns;                           /* the tile of a thread */
    uint32_t group_size[WEFT_AXIS_COUNT];             /* in threads */
    weft_binding bindings[WEFT_MAX_STORAGE_BINDINGS]; /* those that are only read come first */
    uint32_t binding_count;
    uint8_t *binding_of; /* the binding number of each array, and then of each result */

    uint32_t bin_words; /* the words in a bin, for a scatter */
    bool has_two_passes;
    WEFT_VECTOR(uint32_t) spilled_tables;
    uint32_t spilled_words; /* for each thread */
} weft_compute_shader;

#endif
