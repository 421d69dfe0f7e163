/* Declares the lowering of calls to native functions, which the user writes in GLSL. */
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

/* ---- native_texts.c: the GLSL texts ---- */
/* Returns the text that defines a function of this name, or NULL. It prefers the text that was added under
 * that name, and then the latest. */
const weft_glsl_text *weft_find_native_text(weft_lowerer *l, const char *name);

/* Returns the shape of a type that `text` names, following any macros, or NULL if a kernel has no such
 * values. */
const weft_glsl_shape *weft_resolve_native_type(weft_lowerer *l, const weft_glsl_text *text,
                                                const char *type);

/* Gives the IR function the code of the natives that it calls. */
void weft_gather_native_code(weft_lowerer *l);

/* ---- native_call.c: calls ---- */
void weft_start_natives(weft_lowerer *l);
weft_js weft_call_native(weft_lowerer *l, const weft_source *entry, const weft_js_values *arguments,
                         weft_span span);

#endif
