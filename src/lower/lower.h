/* Lowering: from source text to IR that means what the JavaScript means.
 *
 * Every call is inlined. Every number is an f64 and every variable a local, for the passes to improve on. The
 * result depends on the kinds of the inputs and not on their values, except where a value sizes an array:
 * then that param's range is cut down to the one value. */
#ifndef WEFT_LOWER_LOWER_H
#define WEFT_LOWER_LOWER_H

#include "ir/ir.h"

/* An argument or a constant, as far as the compiler knows it. */
typedef struct weft_input {
    weft_kind kind;   /* never WEFT_BUFFER, which is an array here */
    const char *name; /* of a constant or a field */
    uint32_t index;   /* of its param or its array */
    uint32_t count;   /* of items */
    const struct weft_input *items;
} weft_input;

typedef struct weft_request {
    const weft_source *kernel;
    const weft_source *functions;
    uint32_t function_count;
    weft_input arguments; /* a list */
    weft_input constants; /* a record */
    weft_interface *interface;
    int grid_rank;
    uint32_t grid_param; /* of the grid that the user sees */
    bool is_graphical;   /* the result is an image */
    bool has_loop_limit; /* the user set one */
    bool runs_glsl;      /* the device does */
    unsigned flags;      /* of weft_kernel_set_flags */
    /* Promotes the variables and checks the claims about their kinds, which is part of accepting a kernel. */
    weft_func *(*settle)(weft_job *job, weft_func *fn);
} weft_request;

weft_func *weft_lower(weft_job *job, const weft_request *request, weft_notices *warnings);

#endif
