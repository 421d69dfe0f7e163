/* Reverse-mode automatic differentiation. It turns a kernel into sweeps, which are ordinary kernels.
 *
 *   1. single_exits.c    gives each construct one way out, so that it can be run backwards
 *   2. reverse.c         builds the backward function of one cell. Each active read becomes a site, which
 *                        adds a value to the gradient of the element that was read
 *   3. pieces.c          states each site's index as linear sums of the cell's place and the loops' trips
 *   4. arrange.c         divides the sites among the sweeps
 *   5. sweeps.c          builds one sweep. To gather, it solves the indices for the cells and trips that read
 *                        an element, and evaluates the slice of the backward function that the site needs
 *
 * For `c[y][x] = sum over k of a[y][k] * b[k][x]`, the sites are `a[y][k] += g[y][x] * b[k][x]` and its twin,
 * and the sweep for the first has a cell for each y and k, and a loop over x.
 *
 * Nothing here looks at ranges, which differ between the variants of the sweeps. It goes by the values of
 * params, and compiles in those that it has looked at. */
#ifndef WEFT_PASSES_GRADIENT_GRADIENT_H
#define WEFT_PASSES_GRADIENT_GRADIENT_H

#include "ir/derivative.h"
#include "ir/ir.h"

/* Refuses what has no gradient, and removes the checks, which the kernel itself has passed. It takes what
 * lowering gives. */
weft_func *weft_prepare_for_gradient(weft_job *job, weft_func *fn, const weft_derivation *d);

/* Takes typed IR, sets the derivation's `adjoint`, and returns the sweep that is asked for. */
weft_func *weft_differentiate(weft_job *job, weft_func *fn, weft_derivation *d);

#endif
