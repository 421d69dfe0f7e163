/* Describes native functions, which are the functions in the user's GLSL that a kernel calls. A call passes
 * its arguments one number at a time, and takes its result in the same way, so no instruction has more than
 * one operand or value:
 *
 *   pass #0 %4    pass #1 %5    native #0    %9 = receive #0 */
#ifndef WEFT_IR_NATIVE_H
#define WEFT_IR_NATIVE_H

#include "base/job.h"

typedef struct weft_native_type {
    const char *name;       /* the type's name in GLSL */
    uint32_t rows, columns; /* its dimensions; `void` has 0 rows */
    bool is_float;          /* whether its numbers are passed as floats, and not as i32s */
} weft_native_type;

typedef struct weft_native {
    const char *name; /* the function's name in the translated code */
    uint32_t text;    /* the index of the text that defines it */
    weft_native_type result;
    WEFT_VECTOR(weft_native_type) parameters;
} weft_native;

typedef struct weft_native_text {
    const weft_source *source;
    const char *code;    /* the text, translated to GLSL ES 3.00 */
    uint32_t first_line; /* the number that `#line` gives to its first line; these rise from text to text */
} weft_native_text;

typedef struct weft_native_code {
    const char *preamble;
    WEFT_VECTOR(weft_native_text) texts;
    uint32_t start_count; /* the number of initialiser functions; see weft_glsl_translate */
} weft_native_code;

/* The front end writes this before the user's names that GLSL ES 3.00 would not take. */
#define WEFT_NATIVE_PREFIX "weft_user_"

#endif
