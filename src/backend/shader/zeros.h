/* Makes values opaque to the driver's compiler, so that its unsafe float rewrites cannot match them. zeros.c
 * lists those rewrites. */
#ifndef WEFT_BACKEND_SHADER_ZEROS_H
#define WEFT_BACKEND_SHADER_ZEROS_H

#include "backend/shader/writer.h"

/* Returns an expression with the value of the float in `text`, which the compiler cannot see through. */
const char *weft_shader_opaque(weft_writer *w, const char *text);

/* Does the same in another way, so that the compiler cannot tell that the two results are equal. */
const char *weft_shader_opaque_twin(weft_writer *w, const char *text);

/* Returns the name of a uint that is zero, which the compiler cannot know. */
const char *weft_shader_unknown_zero(weft_writer *w);

/* Returns a constant for use as an operand, made opaque if an unsafe rewrite could match it. */
const char *weft_shader_safe_constant(weft_writer *w, weft_scalar value, weft_type type);

/* Makes the variable of an instruction that has just been written opaque, if the compiler might fold it to
 * zero. */
void weft_shader_hide_zero(weft_writer *w, const weft_inst *inst, const char *name);

/* Returns a comparison of two floats that is right for NaN whatever the compiler assumes. `a` and `b` are its
 * operands, or NULL for one that is never NaN. */
const char *weft_shader_safe_comparison(weft_writer *w, const char *comparison, bool is_true_of_nan,
                                        const char *a, const char *b);

#endif
