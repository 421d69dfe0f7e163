/* Nearly every call differs from its kernel's last only in numbers and in where its arrays lie. Such a call
 * needs no taking apart and no search for a variant: the last one is brought up to date. */
#ifndef WEFT_RUNTIME_KERNEL_PATCH_CALL_H
#define WEFT_RUNTIME_KERNEL_PATCH_CALL_H

#include "runtime/kernel/kernel.h"

/* Does what weft_select_variant would do for WEFT_TO_RUN, or says that it cannot. Then the call must begin
 * anew, which also finds whatever is wrong with it. */
bool weft_patch_last_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid);

#endif
