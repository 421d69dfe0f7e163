/* Accounts of how a kernel or a plan runs, for its author. */
#include "base/memory.h"
#include "runtime/plan.h"

enum { MAX_LISTED_STEPS = 40 };

typedef struct account {
    const weft_variant *variant; /* or else */
    const weft_schedule *schedule;
    weft_text text;
} account;

static void write_of_variant(weft_text *text, const weft_variant *variant) {
    const weft_device *device = variant->device;
    weft_text_append(text, "Device: %s (%s)\n", device->name, device->description);
    if (variant->fallback_reason)
        weft_text_append(text, "No better device: %s\n", variant->fallback_reason);
    if (device->backend->explain && variant->code)
        device->backend->explain(variant->code, text);
}

static void write_of_schedule(weft_text *text, const weft_schedule *schedule) {
    uint32_t absorbed = 0;
    weft_text_append(text, "Steps: %u\nFused into a later step:", schedule->launches.count);
    for (uint32_t i = 0; i < schedule->launches.count; i++)
        if (schedule->launches.items[i].is_absorbed && absorbed++ < MAX_LISTED_STEPS)
            weft_text_append(text, "%s %u", absorbed > 1 ? "," : "", i + 1);
    weft_text_append(text, "%s\nLaunches: %u\n",
                     !absorbed                     ? " none"
                     : absorbed > MAX_LISTED_STEPS ? ", ..."
                                                   : "",
                     schedule->launches.count - absorbed);
}

static void write_account(weft_job *job, void *context) {
    account *a = context;
    a->text.job = job;
    if (a->variant)
        write_of_variant(&a->text, a->variant);
    else
        write_of_schedule(&a->text, a->schedule);
}

static weft_status give_account(account a, const char *subject, char **text, weft_error *error) {
    if (!a.variant && !a.schedule)
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "The %s has no code to explain yet, since that depends on its arguments; run it first", subject);
    weft_job job = {.error = error};
    weft_status status = weft_job_run(&job, write_account, &a);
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
    return give_account((account){.variant = kernel->variant}, "kernel", text, error);
}

weft_status weft_plan_explain(const weft_plan *plan, char **text, weft_error *error) {
    if (!plan || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The plan or the place for the text is NULL");
    return give_account((account){.schedule = plan->outline.schedule}, "plan", text, error);
}
