/* A plan that gives the gradient of another. Its steps are those of the other, and then for each of them,
 * from last to first, the sweeps that pass a gradient on to its arguments. Which sweeps those are depends on
 * the inputs, so the steps are recorded again whenever the plan has to be compiled again. */
#ifndef WEFT_RUNTIME_GRADIENT_RECORD_H
#define WEFT_RUNTIME_GRADIENT_RECORD_H

#include "runtime/gradient/backward.h"

/* Returns the recorder for a plan whose `recorder` is that of a weft_gradient. */
weft_recorder weft_gradient_recorder(void);

#endif
