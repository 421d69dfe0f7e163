/* How the CPU's code for a scatter keeps its bins. */
#ifndef WEFT_BACKEND_SIMD_BINS_H
#define WEFT_BACKEND_SIMD_BINS_H

#include "ir/ir.h"

typedef enum weft_bin_format {
    WEFT_FLOAT_BINS,
    /* The bins are int64s until the launch ends, since an addition to one waits less for the last. */
    WEFT_INTEGER_BINS,
    /* The scatter is sparse, and its result can hold any one value exactly. So the first value for a place
     * goes straight to the result, and only later ones to its bin. */
    WEFT_OVERFLOW_BINS
} weft_bin_format;

/* The second of the `results` of code with WEFT_OVERFLOW_BINS points to this. */
typedef struct weft_direct_result {
    void *data;     /* It starts as the fold's identity. */
    int32_t length; /* It is 0 where several threads run, since they would race for a place. */
} weft_direct_result;

weft_bin_format weft_choose_bin_format(weft_job *job, const weft_func *fn);

#endif
