/* A GPU has a lower limit on a loop's trips than the CPU. Where the automatic device chose the GPU, a launch
 * that fails at that limit is made again on the CPU. The call may be long gone by then, so the CPU's IR is
 * made together with the GPU's, and compiled when it is first needed. */
#ifndef WEFT_RUNTIME_COMPILE_CPU_RETRY_H
#define WEFT_RUNTIME_COMPILE_CPU_RETRY_H

#include "runtime/compile/variant.h"

/* Gives the variant, which has just been made for `order`, a rerun on `host` if it may need one. */
weft_status weft_prepare_cpu_retry(weft_variant *variant, const weft_variant_spec *spec,
                                   const weft_device *host, weft_error *error);

/* Any thread may call this. The variant lasts as long as `rerun`, and takes the params of the GPU's. */
weft_status weft_compile_cpu_retry(weft_cpu_retry *retry, weft_variant **variant, weft_error *error);

/* Returns the variant's rerun if that is `on_host`, which may have been released, and else the variant. */
const weft_variant *weft_variant_that_ran(const weft_variant *variant, const weft_variant *retried_variant);

#endif
