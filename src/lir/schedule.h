/* Orders the instructions of a finished function so that fewer vectors are live at once. */
#ifndef WEFT_LIR_SCHEDULE_H
#define WEFT_LIR_SCHEDULE_H

#include "lir/lir.h"

void weft_lir_schedule(weft_lir_function *fn);

#endif
