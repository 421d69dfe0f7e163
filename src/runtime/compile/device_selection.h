/* Selects the device for a new variant. It is the first of the kernel's choices that can compile the kernel
 * and makes no soft refusal of it. */
#ifndef WEFT_RUNTIME_COMPILE_DEVICE_SELECTION_H
#define WEFT_RUNTIME_COMPILE_DEVICE_SELECTION_H

#include "runtime/compile/variant.h"

/* Calls weft_variant_create for each of the call's choices in turn, until one succeeds. */
weft_status weft_compile_on_best_device(weft_sources sources, const weft_call *call, const weft_range *ranges,
                                        bool may_specialize, weft_variant **variant, weft_error *error);

#endif
