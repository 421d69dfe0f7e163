/* Prepares and compiles the CPU code for a launch that reaches a GPU's limit on loop trips. */
#include "runtime/compile/cpu_retry.h"

#include <pthread.h>

#include "base/memory.h"
#include "passes/analysis/cost.h"

typedef struct preparation {
    weft_cpu_retry *retry;
    const weft_variant *variant;
    const weft_variant_spec *spec;
} preparation;

static void make_function(weft_job *job, void *context) {
    const preparation *p = context;
    weft_variant on_cpu = {.device = p->retry->device, .interface = p->variant->interface};
    const weft_func *fn = weft_variant_function(job, &on_cpu, p->spec->sources, p->spec->call);
    p->retry->fn = fn;
    p->retry->cell_cost = weft_cell_cost(fn, weft_find_ranges(job, fn));
}

weft_status weft_prepare_cpu_retry(weft_variant *variant, const weft_variant_spec *spec,
                                   const weft_device *host, weft_error *error) {
    if (!variant->may_reach_limit)
        return WEFT_OK;
    weft_cpu_retry *retry = variant->retry = weft_allocate(sizeof *retry);
    if (!retry)
        return weft_fail_memory(error);
    retry->device = host;
    retry->job.error = error;
    pthread_mutex_init(&retry->lock, NULL);
    weft_status status = weft_job_run(&retry->job, make_function, &(preparation){retry, variant, spec});
    if (status != WEFT_ERROR_DEVICE)
        return status;
    /* The CPU refuses a kernel that calls GLSL, so such a kernel keeps the GPU's limit. */
    weft_cpu_retry_destroy(retry);
    variant->retry = NULL;
    return WEFT_OK;
}

static weft_status compile_once(weft_cpu_retry *retry, weft_error *error) {
    if (retry->variant)
        return WEFT_OK;
    WEFT_TRY(weft_variant_of_function(retry->device, retry->fn, &retry->variant, error));
    retry->variant->cell_cost = retry->cell_cost;
    retry->variant->fallback_reason = "A loop made more trips than the GPU allows, so the CPU ran the call";
    weft_job_release(&retry->job);
    return WEFT_OK;
}

weft_status weft_compile_cpu_retry(weft_cpu_retry *retry, weft_variant **variant, weft_error *error) {
    pthread_mutex_lock(&retry->lock);
    weft_status status = compile_once(retry, error);
    *variant = retry->variant;
    pthread_mutex_unlock(&retry->lock);
    return status;
}

const weft_variant *weft_variant_that_ran(const weft_variant *variant, const weft_variant *on_cpu) {
    if (!on_cpu || !variant->retry)
        return variant;
    pthread_mutex_lock(&variant->retry->lock);
    bool is_its_own = variant->retry->variant == on_cpu;
    pthread_mutex_unlock(&variant->retry->lock);
    return is_its_own ? on_cpu : variant;
}
