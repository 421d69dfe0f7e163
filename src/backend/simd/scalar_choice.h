/* Judges whether a kernel would run faster one cell at a time than in vectors. */
#ifndef WEFT_BACKEND_SIMD_SCALAR_CHOICE_H
#define WEFT_BACKEND_SIMD_SCALAR_CHOICE_H

#include "backend/simd/tile.h"

typedef enum weft_scalar_prospect {
    WEFT_SCALARS_LOSE,
    WEFT_SCALARS_MAY_WIN,
    WEFT_SCALARS_WIN
} weft_scalar_prospect;

/* `tile` is the one that the function has as vector code. */
weft_scalar_prospect weft_judge_scalars(weft_job *job, const weft_tile *tile, const weft_func *fn);

#endif
