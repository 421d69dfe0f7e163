/* Exports a kernel as JavaScript that needs nothing from Weft. This is the format "js"
 * of weft_kernel_emit. */
#ifndef WEFT_RUNTIME_COMPILE_EXPORT_H
#define WEFT_RUNTIME_COMPILE_EXPORT_H

#include "runtime/compile/variant.h"

/* Writes the JavaScript for inputs of the kinds that the sample `call` has. The caller frees it with
 * weft_free. */
weft_status weft_export_call(weft_sources sources, const weft_call *call, char **text, weft_error *error);

#endif
