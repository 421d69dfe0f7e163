/* Offers a kernel to each of its device's choices in turn, and records why the better ones refused it. */
#include "runtime/compile/device_selection.h"

#include "runtime/compile/cpu_retry.h"
#include "runtime/device/devices.h"

static bool has_glsl(weft_sources sources) {
    for (uint32_t i = 0; i < sources.count; i++)
        if (sources.items[i].flags & WEFT_FUNCTION_GLSL)
            return true;
    return false;
}

static weft_status create_with_retry(const weft_variant_spec *spec, const weft_device *host,
                                     weft_variant **variant, weft_error *error) {
    weft_variant *made = NULL;
    WEFT_TRY(weft_variant_create(spec, &made, error));
    weft_status status = spec->device == host ? WEFT_OK : weft_prepare_cpu_retry(made, spec, host, error);
    if (status == WEFT_OK)
        *variant = made;
    else
        weft_variant_release(made);
    return status;
}

weft_status weft_compile_on_best_device(weft_sources sources, const weft_call *call, const weft_range *ranges,
                                        bool may_specialize, weft_variant **variant, weft_error *error) {
    const weft_device *asked = call->settings.device;
    weft_choices choices = weft_choices_of(asked);
    weft_variant_spec spec = {sources,
                              call,
                              ranges,
                              .may_specialize = may_specialize,
                              .fallback_reason = choices.why_no_better,
                              .warning = choices.warning};
    weft_error refusals[WEFT_MAX_CHOICES];
    weft_error *refusal = refusals;
    weft_status status = WEFT_ERROR_DEVICE;
    for (uint32_t i = 0; i < choices.count && status == WEFT_ERROR_DEVICE; i++) {
        refusal = &refusals[i];
        spec.device = choices.devices[i];
        spec.has_fallback = i + 1 < choices.count;
        status = create_with_retry(&spec, choices.devices[choices.count - 1], variant, refusal);
        spec.fallback_reason = refusal->message;
    }
    if (status == WEFT_ERROR_DEVICE && !asked->backend && has_glsl(sources)) {
        weft_error why_not;
        if (weft_open_glsl_device(&spec.device, &why_not) != WEFT_OK)
            return weft_fail(error, status, "%.500s. %.500s", refusal->message, why_not.message);
        spec.fallback_reason = choices.why_no_better;
        return weft_variant_create(&spec, variant, error);
    }
    if (status != WEFT_OK && error)
        *error = *refusal;
    return status;
}
