/* The internal declarations of the double of the CUDA driver. One lock guards all of its state. */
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

/* Takes the lock until the function returns, and declares `status`. A call that frees something uses this,
 * since it goes on whatever the status. The others use ENTER. */
#define ENTER_TO_FREE(name, needs) \
    __attribute__((cleanup(end_call))) const CUresult status = begin_call(CALL_##name, needs)

#define ENTER(name, needs)      \
    ENTER_TO_FREE(name, needs); \
    if (status != CUDA_SUCCESS) \
    return status

/* Reports something that a correct program never does. It ends the process, so that no fallback can hide
 * it. */
__attribute__((format(printf, 2, 3))) CUresult misuse(CUresult status, const char *format, ...);

#define REQUIRE(condition, status, ...) \
    if (!(condition))                   \
    return misuse(status, __VA_ARGS__)

/* Returns zeroed memory, or aborts. */
void *allocate(size_t bytes);

/* Makes room for an item at the end of an array, and evaluates to that item. */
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

/* Returns whether the object exists and belongs to the current context. */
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
    uint64_t launch;      /* the number of the last launch that used it */
    span written, cached; /* what that launch wrote, and what it read through the non-coherent cache */
} allocation;

/* Returns the address of a new allocation. Addresses are never reused, and lie far apart. */
CUdeviceptr create_allocation(CUcontext context, size_t bytes);
void destroy_allocation(CUdeviceptr address);

/* Returns the allocation of this context that holds all of the bytes, or NULL. */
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
