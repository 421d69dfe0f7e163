/* The kernel and its values, as the command line gives them. */
#ifndef WEFT_CLI_CALL_H
#define WEFT_CLI_CALL_H

#include "options.h"

typedef struct call {
    const char *path; /* of the kernel */
    weft_device *device;
    weft_kernel *kernel;
    weft_value *arguments;
    size_t argument_count;
    weft_array result; /* with no data */
} call;

/* Reads the files, and compiles. */
call make_call(const options *o);

#endif
