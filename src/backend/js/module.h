/* The description of an exported kernel, from which module.c writes JavaScript that runs without Weft. */
#ifndef WEFT_BACKEND_JS_MODULE_H
#define WEFT_BACKEND_JS_MODULE_H

#include "ir/ir.h"

/* The functions in a module are indented by this many levels. */
enum { WEFT_SCRIPT_MODULE_DEPTH = 1 };

/* This describes a value that each call supplies. The arguments come before the constants. */
typedef struct weft_script_input {
    weft_kind kind;       /* a number, a boolean or an array */
    const char *constant; /* the constant's name, or NULL for an argument */
    uint32_t index;       /* the index of its param or its array */
    /* If this is set, the choice of version depends on whether the input is whole or holds integers. */
    bool picks_version;
} weft_script_input;

/* A version is the function that runs for one combination of whole and fractional inputs. */
typedef struct weft_script_version {
    const char *wholes; /* '1' (whole) or '0' for each input that picks a version, or NULL for the default */
    uint32_t function;
} weft_script_version;

typedef struct weft_script_frozen_array {
    uint32_t index;
    const double *elements;
    size_t count;
} weft_script_frozen_array;

typedef struct weft_script_module {
    /* The arrays of this interface are dense. Where a param's range is a single value, a call that passes any
     * other value or size is refused. */
    const weft_interface *interface;
    int grid_rank;
    bool has_wide_constants; /* whether a frozen constant needs float64 */
    weft_notices reports;
    WEFT_VECTOR(weft_script_input) inputs;
    WEFT_VECTOR(weft_script_frozen_array) frozen_arrays;
    WEFT_VECTOR(const char *) functions;
    WEFT_VECTOR(weft_script_version) versions;
    /* This function serves the calls whose data needs float64. It is NULL if there is none. */
    const uint32_t *wide_function;
} weft_script_module;

/* Returns the text of one expression, whose value is `{ output, components, inputs, run }`; see
 * weft_kernel_emit. */
const char *weft_script_write_module(weft_job *job, const weft_script_module *module);

#endif
