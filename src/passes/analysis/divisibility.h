/* Proves that a quotient of whole numbers is itself whole, whatever their values.
 *
 *   (v - v % n) / n               the remainder has been taken off
 *   k * (k + 1) / 2               the dividend is a multiple of 2 for both residues of k
 *   n * (n + 1) * (2 * n + 1) / 6 likewise, for all six */
#ifndef WEFT_PASSES_ANALYSIS_DIVISIBILITY_H
#define WEFT_PASSES_ANALYSIS_DIVISIBILITY_H

#include "ir/ir.h"

/* Returns whether `inst` is `(v - v % n) / n`. */
bool weft_divides_without_remainder(const weft_inst *inst);

/* Returns whether `inst` is a quotient that is whole if its operands are. */
bool weft_divides_evenly(const weft_inst *inst);

#endif
