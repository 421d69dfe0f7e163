/* The table of functions through which Weft calls NVIDIA's driver, which is loaded at run time. */
#ifndef WEFT_BACKEND_CUDA_DRIVER_H
#define WEFT_BACKEND_CUDA_DRIVER_H

#include "backend/cuda/functions.h"
#include "backend/cuda/types.h"
#include "base/error.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define WEFT_AS_MEMBER(name, suffix, parameters) CUresult(*name) parameters;
typedef struct weft_cuda_driver {
    WEFT_CUDA_FUNCTIONS(WEFT_AS_MEMBER)
    int version; /* the driver's CUDA version, such as 12040 for 12.4 */
} weft_cuda_driver;
#undef WEFT_AS_MEMBER

/* weft_cuda_count_devices fills this in once. */
extern weft_cuda_driver weft_cu;

/* Implements `count` of weft_backend, and loads the driver. */
weft_status weft_cuda_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error);

/* Converts a driver's result to a status: WEFT_ERROR_MEMORY for a lack of memory, and WEFT_ERROR_DEVICE for
 * any other failure. `doing` completes the message "CUDA failed to ...". */
weft_status weft_cuda_check(CUresult result, const char *doing, weft_error *error);

#endif
