/* An exported kernel: its functions, with the checks and the description that let them stand alone. */
#ifndef WEFT_BACKEND_JS_MODULE_H
#define WEFT_BACKEND_JS_MODULE_H

#include "ir/ir.h"

/* The indentation of the functions in a module. */
enum { WEFT_SCRIPT_MODULE_DEPTH = 1 };

/* A value that each call supplies. */
typedef struct weft_script_input {
    weft_kind kind;       /* a number, a boolean or an array */
    const char *constant; /* its name; NULL for an argument. The arguments come first */
    uint32_t index;       /* of its param or its array */
    bool picks_version;   /* by being whole, or an array of integers */
} weft_script_input;

typedef struct weft_script_version {
    const char *wholes; /* '1' or '0' for each input that picks; NULL for the version that serves the rest */
    uint32_t function;
} weft_script_version;

typedef struct weft_script_frozen_array {
    uint32_t index;
    const double *elements;
    size_t count;
} weft_script_frozen_array;

typedef struct weft_script_module {
    /* Arrays have no gaps. An input's value or size is refused if its range has been cut down to another. */
    const weft_interface *interface;
    int grid_rank;
    bool has_wide_constants; /* some that are frozen need float64 */
    weft_notices reports;
    WEFT_VECTOR(weft_script_input) inputs;
    WEFT_VECTOR(weft_script_frozen_array) frozen_arrays;
    WEFT_VECTOR(const char *) functions;
    WEFT_VECTOR(weft_script_version) versions;
    const uint32_t *wide_function; /* for calls whose data needs float64; NULL if they get no other */
} weft_script_module;

/* The text of one expression, whose value is `{ output, components, inputs, run }`; see weft_kernel_emit. */
const char *weft_script_write_module(weft_job *job, const weft_script_module *module);

#endif
