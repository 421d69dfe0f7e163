/* Subtracts one i32 from another symbolically, so that what they have in common cancels.
 *
 *   (x + 1) * 16  less  x * 16 + 3   is   13
 *
 * Like the IR's own sums, the answer is right modulo 2^32. */
#ifndef WEFT_PASSES_ANALYSIS_AFFINE_H
#define WEFT_PASSES_ANALYSIS_AFFINE_H

#include "ir/ir.h"

enum { WEFT_MAX_AFFINE_TERMS = 8 };

/* A constant plus multiples of some values. No factor is 0. */
typedef struct weft_affine {
    uint32_t constant, count;
    const weft_inst *values[WEFT_MAX_AFFINE_TERMS];
    uint32_t factors[WEFT_MAX_AFFINE_TERMS];
} weft_affine;

/* Takes an i32 apart into `terms`, or returns false if it has too many. */
bool weft_as_affine(const weft_inst *value, weft_affine *terms);

/* Sets `difference` to `a - b`, or returns false if that has too many terms. */
bool weft_subtract_affine(const weft_inst *a, const weft_inst *b, weft_affine *difference);

#endif
