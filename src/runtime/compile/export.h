/* A kernel as JavaScript that needs nothing from Weft: the format "js" of weft_kernel_emit. */
#ifndef WEFT_RUNTIME_COMPILE_EXPORT_H
#define WEFT_RUNTIME_COMPILE_EXPORT_H

#include "runtime/compile/variant.h"

/* `call` is a sample, which gives the kinds of the inputs. The text is for weft_free. */
weft_status weft_export_call(weft_sources sources, const weft_call *call, char **text, weft_error *error);

#endif
