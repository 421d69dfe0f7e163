/* The settings and counters through which a test controls the double of the CUDA driver. A test may touch
 * them only while no thread is in Weft. */
#ifndef WEFT_TESTS_CUDA_DOUBLE_CONTROL_H
#define WEFT_TESTS_CUDA_DOUBLE_CONTROL_H

#include <stdbool.h>
#include <stdint.h>

#include "backend/cuda/functions.h"
#include "backend/cuda/types.h"

/* The double needs these constants besides those that Weft declares. */
#define DOUBLE_CONSTANTS(X)                    \
    X(CUDA_ERROR_INVALID_VALUE, 1)             \
    X(CUDA_ERROR_NOT_INITIALIZED, 3)           \
    X(CUDA_ERROR_NO_DEVICE, 100)               \
    X(CUDA_ERROR_INVALID_DEVICE, 101)          \
    X(CUDA_ERROR_INVALID_CONTEXT, 201)         \
    X(CUDA_ERROR_INVALID_PTX, 218)             \
    X(CUDA_ERROR_INVALID_HANDLE, 400)          \
    X(CUDA_ERROR_NOT_FOUND, 500)               \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700)         \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701) \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702)          \
    X(CUDA_ERROR_LAUNCH_FAILED, 719)           \
    X(CUDA_ERROR_UNKNOWN, 999)

#define AS_CONSTANT(name, value) name = (value),
enum { DOUBLE_CONSTANTS(AS_CONSTANT) };

#define AS_CALL(name, suffix, parameters) CALL_##name,
typedef enum driver_call { WEFT_CUDA_FUNCTIONS(AS_CALL) ANY_CALL } driver_call;

typedef enum object_kind {
    DEVICE_MEMORY,
    PINNED_MEMORY,
    STREAM,
    EVENT,
    MODULE,
    GRAPH,
    EXECUTABLE_GRAPH,
    RETAINED_CONTEXT,
    PUSHED_CONTEXT,
    OBJECT_KIND_COUNT
} object_kind;

enum { MOST_CARDS = 4 };

typedef struct card_settings {
    int capability;      /* 75 for sm_75; the variable CUDA_DOUBLE_CAPABILITY gives the first value */
    int multiprocessors; /* 1 at first, so that even small grids get tiles */
    size_t memory_bytes;
    bool miscomputes; /* one bit of each value that it stores is wrong */

    /* If `instruction_rate` is set, the process's clock shows the time that the card would take. The rates
     * are for a nanosecond. */
    double instruction_rate, thread_rate, transfer_rate;
    double timeout; /* the nanoseconds of one launch after which the context is lost, or 0 */
} card_settings;

typedef struct double_settings {
    int driver_version, card_count;
    card_settings cards[MOST_CARDS];
    unsigned most_block_threads; /* the largest thread block that a kernel's registers allow */
    bool is_eager;               /* work runs when it is queued, and not as late as it may */
    bool runs_only_last_block;   /* for grids that are too large to interpret */
    bool is_slow;                /* an event is not ready until something waits for it */
    bool survives_misuse;        /* a misuse returns a status, and does not abort */

    /* This injects a failure: the call with this number from now, counting from 1, returns `status`. A call
     * that frees something still does so. CUDA_ERROR_LAUNCH_FAILED loses the context, as a fault in a kernel
     * does. */
    struct {
        driver_call of;
        int countdown;
        CUresult status;
    } failure;
} double_settings;

typedef struct double_counts {
    uint64_t calls[ANY_CALL];
    uint64_t bytes_uploaded, bytes_downloaded, bytes_stored;
    uint64_t kernels_run[MOST_CARDS];
    uint64_t spinning_waits;    /* the waits for which a real driver would keep a core busy */
    uint64_t furthest_store;    /* the highest offset within an allocation at which a store ended */
    unsigned grid[3], block[3]; /* the geometry of the last kernel that ran */
    const char *failed_call;    /* the name of the call that the injected failure hit */
    char misuse[256];           /* the message of the last misuse */
} double_counts;

#pragma GCC visibility push(default)

#define AS_PROTOTYPE(name, suffix, parameters) CUresult cu##name##suffix parameters;
WEFT_CUDA_FUNCTIONS(AS_PROTOTYPE)

extern double_settings pretended;
extern double_counts counted;
extern int live_objects[OBJECT_KIND_COUNT];

/* Restores every lost context. No real driver can, but it saves starting a process for each loss. */
void revive_contexts(void);

#pragma GCC visibility pop

#endif
