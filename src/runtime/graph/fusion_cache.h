/* What a plan knows of fusing its steps' code (passes/optimize/kernel_fusion.h). It outlives the plan's
 * outlines, so new inputs compile nothing again. */
#ifndef WEFT_RUNTIME_GRAPH_FUSION_CACHE_H
#define WEFT_RUNTIME_GRAPH_FUSION_CACHE_H

#include "base/map.h"
#include "runtime/kernel/kernel.h"

/* The function of one variant, or of several that are fused. */
typedef struct weft_fusion weft_fusion;

typedef struct weft_fusion_cache {
    weft_job storage;
    weft_map by_parts;
    WEFT_VECTOR(weft_fusion *) all;
    uint64_t round;      /* counts the outlines */
    uint32_t used_count; /* of all, by the latest outline */
} weft_fusion_cache;

/* The first two give NULL where there is no such thing, as for a step too small to repay a compile. */

/* For the call whose variant the kernel has selected. */
weft_status weft_fusion_of_call(weft_fusion_cache *known, const weft_kernel *kernel, weft_fusion **fusion,
                                weft_error *error);

/* The consumer's `array` is the producer's result. */
weft_status weft_fuse(weft_fusion_cache *known, weft_fusion *producer, weft_fusion *consumer, uint32_t array,
                      weft_fusion **fused, weft_error *error);

/* Compiles it on first need. The reference stays with `fusion`. */
weft_status weft_fusion_variant(weft_fusion *fusion, weft_variant **variant, weft_error *error);

/* Before each outline. Ends every fusion if there is no room for more, unless the last outline used them all:
 * it would only compile the same again. */
void weft_fusion_cache_begin_round(weft_fusion_cache *known);
void weft_fusion_cache_clear(weft_fusion_cache *known);

#endif
