/* Records the steps of a gradient whose kernels are Weft's own. */
#ifndef WEFT_RUNTIME_GRADIENT_HELPER_STEPS_H
#define WEFT_RUNTIME_GRADIENT_HELPER_STEPS_H

#include "runtime/gradient/backward.h"

/* Adds a step with a small kernel of Weft's own, on the device of a forward step. */
weft_value weft_add_helper_step(weft_backward *w, uint32_t step, const char *source, weft_value arguments,
                                const weft_array *grid);

void weft_reverse_primitive(weft_backward *w, uint32_t step);

#endif
