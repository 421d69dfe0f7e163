/* An account of how a kernel runs, for its author. */
#include "base/memory.h"
#include "runtime/kernel.h"

typedef struct account {
    const weft_variant *variant;
    const char *text;
} account;

static void write_account(weft_job *job, void *context) {
    account *a = context;
    const weft_device *device = a->variant->device;
    weft_text text = {.job = job};
    weft_text_append(&text, "Device: %s (%s)\n", device->name, device->description);
    if (a->variant->fallback_reason)
        weft_text_append(&text, "No better device: %s\n", a->variant->fallback_reason);
    if (device->backend->explain)
        device->backend->explain(a->variant->code, &text);
    a->text = text.bytes;
}

weft_status weft_kernel_explain(const weft_kernel *kernel, char **text, weft_error *error) {
    if (!kernel || !text)
        return weft_fail(error, WEFT_ERROR_ARGUMENT, "The kernel or the place for the text is NULL");
    if (!kernel->variant)
        return weft_fail(
            error, WEFT_ERROR_ARGUMENT,
            "The kernel has no code to explain, since that depends on its arguments; run it first");
    weft_job job = {.error = error};
    account a = {.variant = kernel->variant};
    weft_status status = weft_job_run(&job, write_account, &a);
    char *copy = status == WEFT_OK ? weft_duplicate(a.text) : NULL;
    weft_job_release(&job);
    WEFT_TRY(status);
    if (!copy)
        return weft_fail_memory(error);
    *text = copy;
    return WEFT_OK;
}
