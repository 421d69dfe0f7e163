#ifndef WEFT_RUNTIME_EXECUTE_H
#define WEFT_RUNTIME_EXECUTE_H

#include "runtime/bind.h"

/* Brings the launch's buffers to its device, launches, and notes where the results now live. */
weft_status weft_execute(const weft_bound *bound, weft_error *error);

#endif
