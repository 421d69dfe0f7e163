/* A GPU allows a loop fewer trips than the CPU does. If the automatic device chose the GPU, a launch that
 * fails at that limit is retried on the CPU. The call's values may be gone by then, so the CPU's IR is built
 * together with the GPU's, and is compiled when it is first needed. */
#ifndef WEFT_RUNTIME_COMPILE_CPU_RETRY_H
#define WEFT_RUNTIME_COMPILE_CPU_RETRY_H

#include "runtime/compile/variant.h"

/* Gives the variant, which has just been compiled from `spec`, a retry on `host` if it may need one. */
weft_status weft_prepare_cpu_retry(weft_variant *variant, const weft_variant_spec *spec,
                                   const weft_device *host, weft_error *error);

/* Returns the CPU's variant, compiling it on first use. It takes the same params as the GPU's, and lasts as
 * long as `retry`. Any thread may call this. */
weft_status weft_compile_cpu_retry(weft_cpu_retry *retry, weft_variant **variant, weft_error *error);

/* Returns `on_cpu` if it is the variant's own retry, and otherwise the variant. `retried_variant` is
 * only compared, so it may have been released. */
const weft_variant *weft_variant_that_ran(const weft_variant *variant, const weft_variant *on_cpu);

#endif
