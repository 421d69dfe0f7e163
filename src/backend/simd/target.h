/* Describes a processor to LIR and to the `Math` functions. */
#ifndef WEFT_BACKEND_SIMD_TARGET_H
#define WEFT_BACKEND_SIMD_TARGET_H

#include "math/functions.h"
#include "math/operators.h"
#include "os/host.h"

static inline weft_lir_target weft_simd_target(const weft_host *host) {
    return (weft_lir_target){.index = sizeof(void *) == sizeof(int64_t) ? WEFT_LIR_I64 : WEFT_LIR_I32,
                             .library = host->isa->is_webassembly ? WEFT_FLOAT64_LIBM : WEFT_LIBM,
                             .has_fma = host->isa->has_fma,
                             .has_64_bits = true,
                             .keeps_subnormals = host->isa->is_webassembly,
                             .lacks_optimizer = host->isa->is_webassembly,
                             .keeps_order = true,
                             .lacks_stack = host->isa->is_webassembly,
                             .prefers_library = host->disabled & WEFT_WITHOUT_MATH};
}

/* Returns whether an instruction is a `Math` function that becomes a call to the math library. */
static inline bool weft_calls_math_library(const weft_host *host, const weft_inst *inst) {
    weft_lir_target target = weft_simd_target(host);
    return weft_is(inst, WEFT_INEXACT) &&
           !weft_math_has_own_code(&target, inst->op, weft_lower_type(inst->type));
}

#endif
