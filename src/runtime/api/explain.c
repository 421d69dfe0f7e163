/* Implements weft_kernel_explain and weft_plan_explain, which tell an author how their code runs. */
#include "base/memory.h"
#include "runtime/graph/plan.h"

enum { MAX_LISTED_STEPS = 40 };

typedef struct explanation {
    const weft_variant *variant; /* Only one of these two is set. */
    const weft_schedule *schedule;
    const char *fallback_reason;
    const weft_plan *plan;
    weft_text text;
} explanation;

static void explain_variant(weft_text *text, const weft_variant *variant, const char *fallback_reason) {
    const weft_device *device = variant->device;
    weft_text_append(text, "Device: %s (%s)\n", device->name, device->description);
    if (fallback_reason)
        weft_text_append(text, "No better device: %s\n", fallback_reason);
    if (device->backend->explain && variant->code)
        device->backend->explain(variant->code, text);
}

/* A collective counts as one launch, so its helper launches are left out. */
static void explain_schedule(weft_text *text, const weft_schedule *schedule, const char *fallback_reason) {
    uint32_t step = 0, fused_count = 0;
    weft_text_append(text, "Steps: %u\nFused into a later step:", schedule->call_count);
    for (uint32_t i = 0; i < schedule->launches.count; i++) {
        const weft_scheduled_launch *launch = &schedule->launches.items[i];
        const char *rerun_reason = launch->shared ? atomic_load(&launch->shared->rerun_reason) : NULL;
        fallback_reason = rerun_reason ? rerun_reason : fallback_reason;
        step += launch->shared != NULL;
        if (launch->is_fused_away && fused_count++ < MAX_LISTED_STEPS)
            weft_text_append(text, "%s %u", fused_count > 1 ? "," : "", step);
    }
    const char *ending = !fused_count ? " none" : fused_count > MAX_LISTED_STEPS ? ", ..." : "";
    weft_text_append(text, "%s\nLaunches: %u\n", ending, schedule->call_count - fused_count);
    if (atomic_load(&schedule->was_blocked))
        weft_text_append(text, "Blocking: several launches run together, on a few rows at a time\n");
    if (fallback_reason)
        weft_text_append(text, "No better device: %s\n", fallback_reason);
}

/* The author cannot ask the kernels of a gradient, so each is explained at the first step that runs it. */
static void explain_kernels(weft_text *text, const weft_plan *plan, const weft_schedule *schedule) {
    weft_map seen = {0};
    const weft_step *step = plan->steps.items;
    for (uint32_t i = 0; i < schedule->launches.count && seen.count < MAX_LISTED_STEPS; i++) {
        const weft_scheduled_launch *launch = &schedule->launches.items[i];
        const weft_variant *variant = launch->fused ? launch->fused : launch->variant;
        step += launch->shared != NULL;
        uintptr_t key = (uintptr_t)variant;
        void **known = launch->shared && !launch->is_fused_away
                           ? weft_map_slot(text->job, &seen, &key, sizeof key)
                           : NULL;
        if (!known || *known)
            continue;
        *known = text;
        const weft_array *grid = &step[-1].grid;
        weft_text_append(text, "\nStep %u gives %zu x %zu x %zu cells of %d\n",
                         (uint32_t)(step - plan->steps.items), grid->size[0], grid->size[1], grid->size[2],
                         grid->components);
        explain_variant(text, variant, NULL);
    }
}

static void write_explanation(weft_job *job, void *context) {
    explanation *a = context;
    a->text.job = job;
    if (a->variant)
        explain_variant(&a->text, a->variant, a->fallback_reason);
    else
        explain_schedule(&a->text, a->schedule, a->fallback_reason);
    if (a->plan && a->plan->recorder) {
        a->plan->recorder->explain(a->plan, &a->text);
        explain_kernels(&a->text, a->plan, a->schedule);
    }
}

static weft_status explain(explanation a, const char *subject, char **text, weft_error *error) {
    if (!a.variant && !a.schedule)
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "The %s has no code to explain yet, since that depends on its arguments; run it first", subject);
    weft_job job = {.error = error};
    weft_status status = weft_job_run(&job, write_explanation, &a);
    char *copy = status == WEFT_OK ? weft_duplicate(a.text.bytes) : NULL;
    weft_job_release(&job);
    WEFT_TRY(status);
    if (!copy)
        return weft_fail_memory(error);
    *text = copy;
    return WEFT_OK;
}

weft_status weft_kernel_explain(const weft_kernel *kernel, char **text, weft_error *error) {
    if (!kernel || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the place for the text is NULL");
    bool was_rerun = kernel->variant && kernel->variant->device != weft_kernel_device(kernel);
    return explain((explanation){was_rerun ? kernel->other_variant : kernel->variant,
                                 .fallback_reason = weft_kernel_fallback_reason(kernel)},
                   "kernel", text, error);
}

weft_status weft_plan_explain(const weft_plan *plan, char **text, weft_error *error) {
    if (!plan || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan or the place for the text is NULL");
    return explain((explanation){.schedule = plan->compiled[plan->last_side].schedule,
                                 .fallback_reason = plan->fallback_reason,
                                 .plan = plan},
                   "plan", text, error);
}
