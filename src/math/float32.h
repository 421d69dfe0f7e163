/* JavaScript's inexact `Math` functions in float32, written once as LIR for every target.
 *
 * Each row of WEFT_LIBRARY_OPS in ir/ops.h has a function here, such as `weft_math_exp(x)` or
 * `weft_math_pow(base, exponent)`, which is defined in the file for its family. A lane's result depends on
 * its own operands alone, and a vector gives what scalars would.
 *
 * Each polynomial is a minimax fit for relative error, and the error that its comment gives is that of the
 * fit, with the coefficients rounded to float32. tests/codegen/math/accuracy.js has each function's total
 * error. */
#ifndef WEFT_MATH_FLOAT32_H
#define WEFT_MATH_FLOAT32_H

#include "lir/lir.h"

#define WEFT_MATH_OPERANDS_1 weft_lir_value *x
#define WEFT_MATH_OPERANDS_2 weft_lir_value *a, weft_lir_value *b
#define WEFT_DECLARE(id, name, operands) weft_lir_value *weft_math_##name(WEFT_MATH_OPERANDS_##operands);
WEFT_LIBRARY_OPS(WEFT_DECLARE)
#undef WEFT_DECLARE

/* Returns a^b in either precision, given `size`, which is |a|^b. */
weft_lir_value *weft_math_finish_power(weft_lir_value *a, weft_lir_value *b, weft_lir_value *size);

/* Returns `Math.pow` with JavaScript's special cases, but only as accurate as the target's own `pow`. */
weft_lir_value *weft_math_fast_pow(weft_lir_value *a, weft_lir_value *b);

#endif
