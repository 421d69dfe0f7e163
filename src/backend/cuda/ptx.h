/* Compiles the IR to PTX, the assembly that NVIDIA's driver takes. None of this needs the driver. */
#ifndef WEFT_BACKEND_CUDA_PTX_H
#define WEFT_BACKEND_CUDA_PTX_H

#include "backend/cuda/shape.h"

/* Describes a card, where `capability` is 90 for 9.0. It is called before the rest, by one thread at a time.
 */
weft_status weft_choose_ptx_target(int capability, int driver_version, uint32_t multiprocessor_count,
                                   weft_ptx_target *target, weft_error *error);

/* Which text to give. The LLVM IR has been optimised. */
typedef enum weft_ptx_stage { WEFT_STOP_AT_LIR, WEFT_STOP_AT_LLVM, WEFT_STOP_AT_PTX } weft_ptx_stage;

/* All that `ptx` is given lies in the job's arena. */
weft_status weft_write_ptx(weft_job *job, const weft_func *fn, const weft_ptx_target *target,
                           weft_ptx_stage stage, weft_ptx *ptx);

#endif
