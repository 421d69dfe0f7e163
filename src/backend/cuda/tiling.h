/* Chooses the cells that a CUDA thread computes.
 *
 *   sum += a[y][i] * b[i][x]          a large tile, in which each read serves a row or a column
 *   sum += image[y + j][x + i]        a few rows and columns, which share reads once the loops are unrolled
 *   return a[x] + b[x]                a few cells, so that more reads are in flight
 *
 * Where the sizes allow it, neighbouring columns go to one thread, which reads and stores them as a vector.
 */
#ifndef WEFT_BACKEND_CUDA_TILING_H
#define WEFT_BACKEND_CUDA_TILING_H

#include "backend/cuda/shape.h"

/* Sets `tile` and `run_length`. `ptx` must have its ranges and its work formula. */
void weft_plan_tile(weft_job *job, const weft_func *fn, const weft_ptx_target *target, weft_ptx *ptx);

#endif
