/* The kernel and its values, as the command line gives them. */
#ifndef WEFT_CLI_CALL_H
#define WEFT_CLI_CALL_H

#include "options.h"
#include "precision.h"

typedef struct call {
    const char *path; /* of the kernel */
    weft_device *device;
    weft_kernel *kernel;
    weft_value *arguments;
    size_t argument_count;
    weft_array result;  /* with no data */
    loss loss;          /* the worst that float32 would do to an argument or a constant */
    bool is_on_gl;      /* the device was named, and has no float64 */
    bool has_open_type; /* the result is to be float32 only if that holds all of it */
} call;

/* Reads the files, and compiles. */
call make_call(const options *o);

#endif
