/* Checks that LIR is well formed. Builds without NDEBUG do so before they translate a module. */
#ifndef WEFT_LIR_VERIFY_H
#define WEFT_LIR_VERIFY_H

#include "lir/lir.h"

/* Fails the module's job with WEFT_ERROR_INTERNAL, naming the first instruction that breaks a rule. */
void weft_lir_verify(const weft_lir_module *module);

#endif
