/* Finds which of the grid's axes each instruction depends on: through its operands, through the tests that
 * decide whether and how often it runs, and through local arrays. Cells that differ only along other axes run
 * it equally often, with the same results in the same order.
 *
 *   Math.exp(a[y][0])   depends on y alone          if (x > 0) Math.exp(a[y][0])   depends on x and y */
#ifndef WEFT_PASSES_ANALYSIS_DEPENDENCE_H
#define WEFT_PASSES_ANALYSIS_DEPENDENCE_H

#include "ir/ir.h"

/* Returns the axes of each instruction, by id. */
const weft_axes *weft_find_dependence(weft_job *job, const weft_func *fn);

#endif
