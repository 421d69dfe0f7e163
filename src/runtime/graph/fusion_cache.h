/* Caches the results of fusing the kernels of a plan's steps (see passes/optimize/kernel_fusion.h). The cache
 * outlives each compiled form of the plan, so new inputs do not compile the same fusions again. */
#ifndef WEFT_RUNTIME_GRAPH_FUSION_CACHE_H
#define WEFT_RUNTIME_GRAPH_FUSION_CACHE_H

#include "base/map.h"
#include "runtime/kernel/kernel.h"

/* The IR of one variant, or of several that have been fused. */
typedef struct weft_fusion weft_fusion;

typedef struct weft_fusion_cache {
    weft_job storage;
    weft_map by_parts;
    WEFT_VECTOR(weft_fusion *) all;
    uint64_t round;      /* the number of times that the plan has been compiled */
    uint32_t used_count; /* how many of the entries the latest round has used */
} weft_fusion_cache;

/* Finds the entry for the call whose variant the kernel has selected. It gives NULL if the call cannot be
 * fused, or is too small to repay a compile. */
weft_status weft_fusion_of_call(weft_fusion_cache *known, const weft_kernel *kernel, weft_fusion **fusion,
                                weft_error *error);

/* Finds the fusion of two entries, where the consumer's `array` is the producer's result. It gives NULL if
 * they are better left apart. */
weft_status weft_fuse(weft_fusion_cache *known, weft_fusion *producer, weft_fusion *consumer, uint32_t array,
                      weft_fusion **fused, weft_error *error);

/* Finds the fusion's variant, compiling it on first use. The fusion keeps the reference. */
weft_status weft_fusion_variant(weft_fusion *fusion, weft_variant **variant, weft_error *error);

/* Begins a compilation of the plan. A full cache is emptied, unless the last round used every entry and so
 * would only compile the same ones again. */
void weft_fusion_cache_begin_round(weft_fusion_cache *known);
void weft_fusion_cache_clear(weft_fusion_cache *known);

#endif
