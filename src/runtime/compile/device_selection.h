/* Which device gets a variant: the first of the kernel's choices that can take it, and has no objection to
 * it. */
#ifndef WEFT_RUNTIME_COMPILE_DEVICE_SELECTION_H
#define WEFT_RUNTIME_COMPILE_DEVICE_SELECTION_H

#include "runtime/compile/variant.h"

/* weft_variant_create, on whichever device it should be. */
weft_status weft_compile_on_best_device(weft_sources sources, const weft_call *call, const weft_range *ranges,
                                        bool may_specialize, weft_variant **variant, weft_error *error);

#endif
