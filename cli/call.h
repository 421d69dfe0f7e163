/* A compiled kernel with its arguments, as the command line describes them. */
#ifndef WEFT_CLI_CALL_H
#define WEFT_CLI_CALL_H

#include "options.h"
#include "precision.h"

typedef struct call {
    const char *path; /* the kernel's file */
    weft_device *device;
    weft_kernel *kernel;
    weft_value *arguments;
    size_t argument_count;
    weft_array result;  /* the result's type and sizes, with no data */
    loss loss;          /* the worst that float32 would do to an argument or a constant */
    bool is_on_gl;      /* whether the user named a GL device, which has no float64 */
    bool has_open_type; /* whether the result is float32 only if that holds all its values exactly */
} call;

/* Reads the files that the options name, and compiles the kernel. */
call make_call(const options *o);

#endif
