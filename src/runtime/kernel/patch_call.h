/* The fast path of binding. Nearly every call differs from its kernel's last one only in scalar values and in
 * the addresses of its arrays. Such a call patches the last one, and needs no flattening and no search for a
 * variant. */
#ifndef WEFT_RUNTIME_KERNEL_PATCH_CALL_H
#define WEFT_RUNTIME_KERNEL_PATCH_CALL_H

#include "runtime/kernel/kernel.h"

/* Does what weft_select_variant does for WEFT_TO_RUN, or returns false. The call must then take the full
 * path, which also reports anything that is wrong with it. */
bool weft_patch_last_call(weft_kernel *kernel, weft_arguments arguments, const weft_array *grid);

/* Keeps the launch of a call that has just succeeded with these results, if it is a plain one. Selecting a
 * variant drops it. */
void weft_keep_launch(weft_kernel *kernel, const weft_value *results);

/* Does what weft_select_variant and weft_bind do, by patching the launch that is kept, or returns false as
 * above. Either way the caller ends the call. It does not advance the stream of random numbers. */
bool weft_patch_kept_launch(weft_kernel *kernel, weft_arguments arguments, const weft_value *results,
                            size_t count);

#endif
