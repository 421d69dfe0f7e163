/* Lowering turns a kernel's source into IR that means what the JavaScript means.
 *
 * Every call is inlined. Every number is an f64 and every variable a local, for the passes to improve on. The
 * result depends on the kinds of the inputs and not on their values, except where a value sizes an array: the
 * code is then specialised, by cutting that param's range down to the one value. */
#ifndef WEFT_LOWER_LOWER_H
#define WEFT_LOWER_LOWER_H

#include "ir/ir.h"

/* An argument or a constant, as far as the compiler knows it. */
typedef struct weft_input {
    weft_kind kind;   /* its kind; a WEFT_BUFFER appears here as an array */
    const char *name; /* the name of a constant or a field */
    uint32_t index;   /* the index of its param or its array */
    uint32_t count;   /* the number of its items */
    const struct weft_input *items;
    const weft_source *source; /* the text of a function or a value that is defined by one, or NULL */
} weft_input;

typedef struct weft_request {
    const weft_source *kernel;
    const weft_source *functions;
    uint32_t function_count;
    weft_input arguments; /* the arguments, as a list */
    weft_input constants; /* the constants, as a record */
    weft_interface *interface;
    int grid_rank;
    uint32_t grid_param; /* the first size param of the grid that the user sees */
    bool is_graphical;   /* whether the result is an image */
    bool has_loop_limit; /* whether the user set `loopMaxIterations` */
    bool runs_glsl;      /* whether the device can run native functions */
    bool is_derived;     /* whether the kernel is to be differentiated */
    unsigned flags;      /* the flags of weft_kernel_set_flags */
    /* This runs the passes that promote the variables and check their kinds. Those can refuse a kernel, so
     * they are part of each attempt at lowering. */
    weft_func *(*build_ssa)(weft_job *job, weft_func *fn);
} weft_request;

weft_func *weft_lower(weft_job *job, const weft_request *given, weft_notices *warnings);

#endif
