/* Steps through the cells that one thread of a shader computes. */
#ifndef WEFT_BACKEND_SHADER_CELLS_H
#define WEFT_BACKEND_SHADER_CELLS_H

#include "backend/shader/writer.h"

/* Runs a statement with `w->cell` at each of the cells in hand that has its own copy of the value. */
#define WEFT_EACH_CELL(w, value)                                                                         \
    for ((w)->cell = (w)->first_cell; (w)->cell < (w)->end_cell || ((w)->cell = (w)->first_cell, false); \
         weft_shader_next_cell(w, value))

#endif
