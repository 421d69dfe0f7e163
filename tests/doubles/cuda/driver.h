/* What the parts of the double share. One lock covers all of it. */
#ifndef WEFT_TESTS_CUDA_DOUBLE_DRIVER_H
#define WEFT_TESTS_CUDA_DOUBLE_DRIVER_H

#include "control.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* ---- Calls ---- */

struct CUctx_st {
    int card, references;
    size_t used_bytes;
    CUresult loss;
};

typedef enum call_needs { NOTHING, INITIALISATION, CONTEXT } call_needs;

CUresult begin_call(driver_call call, call_needs needs);
void end_call(const CUresult *status);
CUcontext current_context(void);

/* Holds the lock to the end of the function, and declares `status`. A call that frees something goes on
 * whatever that is; the others use ENTER. */
#define ENTER_TO_FREE(name, needs) \
    __attribute__((cleanup(end_call))) const CUresult status = begin_call(CALL_##name, needs)

#define ENTER(name, needs)      \
    ENTER_TO_FREE(name, needs); \
    if (status != CUDA_SUCCESS) \
    return status

/* Something that a correct program never does. It ends the process, so that no fallback can hide it. */
__attribute__((format(printf, 2, 3))) CUresult misuse(CUresult status, const char *format, ...);

#define REQUIRE(condition, status, ...) \
    if (!(condition))                   \
    return misuse(status, __VA_ARGS__)

/* Zeroed memory, or the end of the process. */
void *allocate(size_t bytes);

/* Makes room for an item at the end of an array, and is that item. */
#define APPEND(items, count) (*((items) = grow(items, count, sizeof *(items)), &(items)[(count)++]))
void *grow(void *items, size_t count, size_t item_bytes);

/* ---- Handles ---- */

/* Each object behind a handle begins with this. */
typedef struct object {
    object_kind kind;
    CUcontext context;
    struct object *next;
} object;

extern object *newest_object;

void *create_object(object_kind kind, size_t bytes);
void destroy_object(void *handle);

/* It exists, and belongs to the current context. */
bool is_usable(const void *handle, object_kind kind);

#define REQUIRE_USABLE(handle, kind)                                                                     \
    REQUIRE(is_usable(handle, kind), CUDA_ERROR_INVALID_HANDLE, "%s: no such " #kind " in this context", \
            __func__)

/* ---- Memory ---- */

typedef struct span {
    uint64_t start, end;
} span;

typedef struct allocation {
    CUcontext context;
    unsigned char *data; /* NULL once it is freed */
    size_t bytes;
    uint64_t launch;      /* the last to use it, */
    span written, cached; /* and what that wrote, and read through the cache that sees no writes */
} allocation;

/* Addresses are never used again, and lie far apart. */
CUdeviceptr create_allocation(CUcontext context, size_t bytes);
void destroy_allocation(CUdeviceptr address);

/* NULL unless all of the bytes are in one allocation of this context. */
allocation *find_allocation(CUcontext context, CUdeviceptr address, size_t bytes, size_t *offset);
bool is_pinned(const void *data, size_t bytes);

/* ---- Work ---- */

enum { MOST_PARAMETER_BYTES = 4096 };

typedef struct launch {
    CUfunction function;
    unsigned grid[3], block[3];
    unsigned char parameters[MOST_PARAMETER_BYTES];
} launch;

/* Checks a launch, and copies its parameters. */
CUresult describe_launch(const CUDA_KERNEL_NODE_PARAMS *given, launch *described);
CUresult queue_launch(CUstream stream, const launch *described);
CUresult run_launch(const launch *described);

bool is_queued(CUfunction function);
void drain_context(CUcontext context);

#endif
