/* Prints LIR as text, for `emit('lir')`, tests and debugging. The text is the same in every process. */
#ifndef WEFT_LIR_PRINT_H
#define WEFT_LIR_PRINT_H

#include "lir/lir.h"

/* Gives the text of a module whose functions are finished, in the module's arena. */
weft_status weft_lir_print(const weft_lir_module *module, const char **text);

#endif
