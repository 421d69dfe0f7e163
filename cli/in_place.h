/* Finds and prepares the arrays that the command's kernel writes in place. */
#ifndef WEFT_CLI_IN_PLACE_H
#define WEFT_CLI_IN_PLACE_H

#include "call.h"

/* Takes a call that has been prepared, and prepares it again if it writes. Returns the array that stands for
 * the result of a kernel which returns nothing, or NULL for any other kernel. */
const weft_array *prepare_writes(call *c, const options *o);

#endif
