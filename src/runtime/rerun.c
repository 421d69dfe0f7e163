#include "runtime/rerun.h"

#include <pthread.h>

#include "base/memory.h"
#include "passes/analysis/cost.h"

struct weft_rerun {
    const weft_device *device;
    weft_job job; /* holds the function until it has been compiled */
    const weft_func *fn;
    double cell_cost;
    pthread_mutex_t lock; /* of the job and the variant */
    weft_variant *variant;
};

typedef struct preparation {
    weft_rerun *rerun;
    const weft_variant *variant;
    const weft_order *order;
} preparation;

static void make_function(weft_job *job, void *context) {
    const preparation *p = context;
    weft_variant on_host = {.device = p->rerun->device, .interface = p->variant->interface};
    const weft_func *fn = weft_variant_function(job, &on_host, p->order->sources, p->order->call);
    p->rerun->fn = fn;
    p->rerun->cell_cost = weft_cell_cost(fn, weft_find_ranges(job, fn));
}

weft_status weft_prepare_rerun(weft_variant *variant, const weft_order *order, const weft_device *host,
                               weft_error *error) {
    if (!variant->may_reach_limit)
        return WEFT_OK;
    weft_rerun *rerun = variant->rerun = weft_allocate(sizeof *rerun);
    if (!rerun)
        return weft_fail_memory(error);
    rerun->device = host;
    rerun->job.error = error;
    pthread_mutex_init(&rerun->lock, NULL);
    weft_status status = weft_job_run(&rerun->job, make_function, &(preparation){rerun, variant, order});
    if (status != WEFT_ERROR_DEVICE)
        return status;
    /* The CPU refuses a kernel that calls GLSL, which then stays within the GPU's limit. */
    weft_rerun_destroy(rerun);
    variant->rerun = NULL;
    return WEFT_OK;
}

static weft_status compile_once(weft_rerun *rerun, weft_error *error) {
    if (rerun->variant)
        return WEFT_OK;
    WEFT_TRY(weft_variant_of_function(rerun->device, rerun->fn, &rerun->variant, error));
    rerun->variant->cell_cost = rerun->cell_cost;
    rerun->variant->fallback_reason = "A loop made more trips than the GPU allows, so the CPU ran the call";
    weft_job_release(&rerun->job);
    return WEFT_OK;
}

weft_status weft_rerun_variant(weft_rerun *rerun, weft_variant **variant, weft_error *error) {
    pthread_mutex_lock(&rerun->lock);
    weft_status status = compile_once(rerun, error);
    *variant = rerun->variant;
    pthread_mutex_unlock(&rerun->lock);
    return status;
}

const weft_variant *weft_variant_that_ran(const weft_variant *variant, const weft_variant *on_host) {
    if (!on_host || !variant->rerun)
        return variant;
    pthread_mutex_lock(&variant->rerun->lock);
    bool is_its_own = variant->rerun->variant == on_host;
    pthread_mutex_unlock(&variant->rerun->lock);
    return is_its_own ? on_host : variant;
}

void weft_rerun_destroy(weft_rerun *rerun) {
    if (!rerun)
        return;
    weft_variant_release(rerun->variant);
    weft_job_release(&rerun->job);
    pthread_mutex_destroy(&rerun->lock);
    weft_free(rerun);
}
