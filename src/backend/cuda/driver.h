/* NVIDIA's driver, loaded at run time. */
#ifndef WEFT_BACKEND_CUDA_DRIVER_H
#define WEFT_BACKEND_CUDA_DRIVER_H

#include "backend/cuda/functions.h"
#include "backend/cuda/types.h"
#include "base/error.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator */
#define WEFT_AS_MEMBER(name, suffix, parameters) CUresult(*name) parameters;
typedef struct weft_cuda_driver {
    WEFT_CUDA_FUNCTIONS(WEFT_AS_MEMBER)
    int version; /* 12040 for 12.4 */
} weft_cuda_driver;
#undef WEFT_AS_MEMBER

/* Set once, by weft_cuda_count_devices. */
extern weft_cuda_driver weft_cu;

/* As a backend's `count`. */
weft_status weft_cuda_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error);

/* A lack of memory is WEFT_ERROR_MEMORY, and any other failure WEFT_ERROR_DEVICE. */
weft_status weft_cuda_check(CUresult result, const char *doing, weft_error *error);

#endif
