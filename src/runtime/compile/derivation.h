/* Describes the call of a derived kernel to the compiler; see ir/derivative.h. */
#ifndef WEFT_RUNTIME_COMPILE_DERIVATION_H
#define WEFT_RUNTIME_COMPILE_DERIVATION_H

#include "runtime/call/call.h"

/* Changes a request for the derived kernel into one for the kernel itself, with its own arguments and grid.
 */
weft_derivation *weft_begin_derivation(weft_job *job, const weft_call *call, weft_request *request);

#endif
