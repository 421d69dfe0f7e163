/* Calling the user's GLSL. */
#ifndef WEFT_LOWER_NATIVE_H
#define WEFT_LOWER_NATIVE_H

#include "front/glsl/glsl.h"
#include "lower/lowerer.h"

typedef struct weft_native_use {
    const weft_glsl_text *text;
    const weft_glsl_function *function;
} weft_native_use;

static inline bool weft_is_injected(const weft_source *source) {
    return source->flags & WEFT_FUNCTION_GLSL && !source->name[0];
}

/* native_texts.c */
/* The text that defines a function of this name: the one that was added under it, or else the latest. Or
 * NULL. */
const weft_glsl_text *weft_find_native_text(weft_lowerer *l, const char *name);

/* What a type that `text` names stands for, through any macros; NULL if a kernel has no such values. */
const weft_glsl_shape *weft_resolve_native_type(weft_lowerer *l, const weft_glsl_text *text,
                                                const char *type);

/* Gives the function the code of the natives that it calls. */
void weft_gather_native_code(weft_lowerer *l);

/* native_call.c */
void weft_start_natives(weft_lowerer *l);
weft_js weft_call_native(weft_lowerer *l, const weft_source *entry, const weft_js_values *arguments,
                         weft_span span);

#endif
