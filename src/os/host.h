/* Describes the processor that we run on, as WEFT_CPU, WEFT_THREADS and WEFT_DISABLE may have limited it. */
#ifndef WEFT_OS_HOST_H
#define WEFT_OS_HOST_H

#include "base/error.h"

enum { WEFT_MAX_THREADS = 1024, WEFT_CACHE_LINE_BYTES = 64 };

/* The features of one level of an instruction set, such as x86-64-v3. */
typedef struct weft_isa {
    const char *llvm_name;
    uint32_t vector_bytes, register_count;
    bool has_fma, has_gather, has_masked_loads, has_mask_registers;
    bool is_webassembly; /* The code is for an engine that has no optimiser to speak of, and no math library.
                          */
    const char *permute; /* the LLVM intrinsic that picks 32-bit lanes by a vector of indices, or NULL */
} weft_isa;

/* Lists the optimisations that WEFT_DISABLE can turn off, each with the name that the user types. */
#define WEFT_OPTIMIZATIONS(X)   \
    X(TILES, tiles)             \
    X(STRIPS, strips)           \
    X(REGRID, regrid)           \
    X(INTERIOR, interior)       \
    X(SHUFFLES, shuffles)       \
    X(TRANSPOSES, transposes)   \
    X(HOISTING, hoisting)       \
    X(PACKING, packing)         \
    X(JOINS, joins)             \
    X(SKIPPING, skipping)       \
    X(SINKING, sinking)         \
    X(UNROLLING, unrolling)     \
    X(SPECULATION, speculation) \
    X(PACKETS, packets)         \
    X(SKEWING, skewing)         \
    X(SCALARS, scalars)         \
    X(MATH, math)               \
    X(FUSION, fusion)           \
    X(BLOCKING, blocking)       \
    X(DRAFTS, drafts)
#define WEFT_AS_POSITION(id, name) WEFT_POSITION_OF_##id,
#define WEFT_AS_BIT(id, name) WEFT_WITHOUT_##id = 1 << WEFT_POSITION_OF_##id,
enum { WEFT_OPTIMIZATIONS(WEFT_AS_POSITION) };
enum { WEFT_OPTIMIZATIONS(WEFT_AS_BIT) };
#undef WEFT_AS_POSITION
#undef WEFT_AS_BIT

typedef struct weft_host {
    const weft_isa *isa;
    const char *cpu_name; /* the model that WEFT_CPU names, or NULL for the real one */
    const char *remark;   /* what users should know of why the code runs as it does, or NULL */
    uint32_t thread_count;
    unsigned disabled;
} weft_host;

weft_status weft_find_host(weft_host *host, weft_error *error);

/* Makes this thread treat subnormal numbers as zero, because they can be a hundred times slower. Returns the
 * earlier mode, which weft_restore_subnormals takes. */
uint64_t weft_flush_subnormals(void);
void weft_restore_subnormals(uint64_t saved);

/* Tells the processor that this thread is spinning in a wait loop. */
void weft_relax(void);

#endif
