/* Looks up fused kernels by their parts, and fuses and compiles those that are missing. */
#include "runtime/graph/fusion_cache.h"

#include "passes/optimize/kernel_fusion.h"

enum {
    MIN_CELLS = 1 << 18, /* A smaller result stays in a core's own cache, so fusing gains little. */
    MAX_FUSIONS = 256
};

struct weft_fusion {
    const weft_func *fn; /* NULL if its parts are better left apart */
    const weft_device *device;
    weft_variant *variant; /* This reference also keeps its address, which is a key, from being reused. */
    uint64_t last_round;
};

typedef struct parts {
    const void *producer, *consumer; /* two entries, or else a variant and NULL */
    uintptr_t array;
} parts;

typedef struct search {
    weft_fusion_cache *known;
    parts key;
    const weft_kernel *kernel;
    weft_fusion *found;
} search;

static weft_fusion make_fusion(weft_job *job, const search *s) {
    if (s->kernel)
        return (weft_fusion){
            weft_variant_function(job, s->kernel->variant, weft_sources_of(s->kernel), &s->kernel->call),
            s->kernel->variant->device, .variant = s->kernel->variant};
    const weft_fusion *producer = s->key.producer, *consumer = s->key.consumer;
    if (producer->device != consumer->device)
        return (weft_fusion){0};
    return (weft_fusion){weft_fuse_kernels(job, producer->fn, consumer->fn, (uint32_t)s->key.array),
                         .device = consumer->device};
}

static void find_or_make(weft_job *job, void *context) {
    search *s = context;
    s->found = weft_map_get(&s->known->by_parts, &s->key, sizeof s->key);
    if (s->found || s->known->all.count == MAX_FUSIONS)
        return;
    weft_fusion *made = WEFT_NEW(job, weft_fusion);
    *made = make_fusion(job, s);
    WEFT_PUSH(job, s->known->all, made);
    if (made->variant)
        weft_variant_retain(made->variant);
    s->found = *weft_map_slot(job, &s->known->by_parts, &s->key, sizeof s->key) = made;
}

static weft_status look_up(search s, weft_fusion **fusion, weft_error *error) {
    s.known->storage.error = error;
    WEFT_TRY(weft_job_run(&s.known->storage, find_or_make, &s));
    if (s.found && s.found->last_round != s.known->round) {
        s.found->last_round = s.known->round;
        s.known->used_count++;
    }
    *fusion = s.found && s.found->fn ? s.found : NULL;
    return WEFT_OK;
}

/* A reduction is as large as the grid that it reduces. */
static bool is_large(const weft_kernel *kernel) {
    const size_t *size =
        kernel->settings.collective.kind ? kernel->collective_grid : kernel->call.inputs.grid.size;
    return size[0] * size[1] * size[2] >= MIN_CELLS;
}

weft_status weft_fusion_of_call(weft_fusion_cache *known, const weft_kernel *kernel, weft_fusion **fusion,
                                weft_error *error) {
    *fusion = NULL;
    if (!kernel->variant->device->fuses || kernel->settings.collective.kind > WEFT_REDUCING ||
        !is_large(kernel))
        return WEFT_OK;
    return look_up((search){known, {.producer = kernel->variant}, .kernel = kernel}, fusion, error);
}

weft_status weft_fuse(weft_fusion_cache *known, weft_fusion *producer, weft_fusion *consumer, uint32_t array,
                      weft_fusion **fused, weft_error *error) {
    return look_up((search){known, .key = {producer, consumer, array}}, fused, error);
}

weft_status weft_fusion_variant(weft_fusion *fusion, weft_variant **variant, weft_error *error) {
    if (!fusion->variant)
        WEFT_TRY(weft_variant_of_function(fusion->device, fusion->fn, &fusion->variant, error));
    *variant = fusion->variant;
    return WEFT_OK;
}

void weft_fusion_cache_begin_round(weft_fusion_cache *known) {
    if (known->all.count == MAX_FUSIONS && known->used_count < MAX_FUSIONS)
        weft_fusion_cache_clear(known);
    known->round++;
    known->used_count = 0;
}

void weft_fusion_cache_clear(weft_fusion_cache *known) {
    for (uint32_t i = 0; i < known->all.count; i++)
        weft_variant_release(known->all.items[i]->variant);
    weft_job_release(&known->storage);
    *known = (weft_fusion_cache){0};
}
