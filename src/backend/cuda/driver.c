/* Loads NVIDIA's driver library at run time, checks its version, and counts its devices. */
#include "backend/cuda/driver.h"

#include <dlfcn.h>

enum { LEAST_VERSION = 12000 };

weft_cuda_driver weft_cu;

weft_status weft_cuda_check(CUresult result, const char *doing, weft_error *error) {
    if (result == CUDA_SUCCESS)
        return WEFT_OK;
    const char *words = NULL;
    if (weft_cu.GetErrorString(result, &words) != CUDA_SUCCESS)
        words = "unknown error";
    return weft_fail(error, result == CUDA_ERROR_OUT_OF_MEMORY ? WEFT_ERROR_MEMORY : WEFT_ERROR_DEVICE,
                     "CUDA failed to %s: %s (%u)", doing, words, result);
}

static void *find(void *library, const char *symbol, const char **missing) {
    void *function = dlsym(library, symbol);
    *missing = function ? *missing : symbol;
    return function;
}

/* The library is never closed, as it has threads and exit handlers of its own. */
static weft_status load(weft_error *error) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return weft_fail(error, WEFT_ERROR_DEVICE, "CUDA needs NVIDIA's driver (%s)", dlerror());
    const char *missing = NULL;
#define FIND(name, suffix, parameters) \
    weft_cu.name = (__typeof__(weft_cu.name))find(library, "cu" #name #suffix, &missing);
    WEFT_CUDA_FUNCTIONS(FIND)
#undef FIND
    if (missing)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "NVIDIA's driver is too old: it lacks %s, and Weft needs one for CUDA 12.0 or later",
                         missing);
    WEFT_TRY(weft_cuda_check(weft_cu.DriverGetVersion(&weft_cu.version), "tell its version", error));
    if (weft_cu.version < LEAST_VERSION)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "NVIDIA's driver is too old: it is for CUDA %d.%d, and Weft needs 12.0 or later",
                         weft_cu.version / 1000, weft_cu.version % 1000 / 10);
    return WEFT_OK;
}

weft_status weft_cuda_count_devices(uint32_t *count, uint32_t *real_count, weft_error *error) {
    int found = 0;
    WEFT_TRY(load(error));
    WEFT_TRY(weft_cuda_check(weft_cu.Init(0), "start", error));
    WEFT_TRY(weft_cuda_check(weft_cu.DeviceGetCount(&found), "count its devices", error));
    *count = *real_count = (uint32_t)found;
    return found > 0 ? WEFT_OK : weft_fail(error, WEFT_ERROR_DEVICE, "CUDA finds no device");
}
