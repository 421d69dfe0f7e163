/* Declares the one operation on kernels that plans need and weft.h does not have. */
#ifndef WEFT_RUNTIME_API_KERNEL_H
#define WEFT_RUNTIME_API_KERNEL_H

#include "weft.h"

/* Makes a copy of the kernel that later changes do not affect, even changes to the arrays in its constants.
 * The two have the same shared state. */
weft_status weft_kernel_snapshot(const weft_kernel *kernel, weft_kernel **snapshot, weft_error *error);

#endif
