/* The fast path of binding. Nearly every call differs from its kernel's last one only in scalar values and in
 * the addresses of its arrays. Such a call patches the last one, and needs no flattening and no search for a
 * variant. */
#ifndef WEFT_RUNTIME_KERNEL_PATCH_CALL_H
#define WEFT_RUNTIME_KERNEL_PATCH_CALL_H

#include "runtime/kernel/kernel.h"

/* Does what weft_select_variant does for WEFT_TO_RUN, or returns false. The call must then take the full
 * path, which also reports anything that is wrong with it. */
bool weft_patch_last_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid);

#endif
