/* Records the sweeps that reverse a step with a kernel of the user's. */
#ifndef WEFT_RUNTIME_GRADIENT_SWEEP_STEPS_H
#define WEFT_RUNTIME_GRADIENT_SWEEP_STEPS_H

#include "runtime/gradient/backward.h"

void weft_add_sweeps(weft_backward *w, uint32_t step);

#endif
