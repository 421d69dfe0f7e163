/* The GLSL functions in library/, of which a shader gets those that it calls. They supply what GLSL lacks:
 * 64-bit numbers, and JavaScript's meaning for the exact operations. The inexact `Math` functions come from
 * src/math/.
 *
 * A file there is a series of paragraphs with one blank line between. Each holds a comment, a function or a
 * global whose name starts with `weft_`, or both. */
#ifndef WEFT_BACKEND_SHADER_LIBRARY_H
#define WEFT_BACKEND_SHADER_LIBRARY_H

#include "base/map.h"
#include "base/text.h"

typedef struct weft_glsl_library {
    weft_text text; /* The paragraphs used so far, each after those that it uses. */
    weft_map paragraphs;
} weft_glsl_library;

weft_glsl_library weft_glsl_open_library(weft_job *job);

typedef enum weft_glsl_use { WEFT_GLSL_MISSING, WEFT_GLSL_STRAIGHT, WEFT_GLSL_LOOPS } weft_glsl_use;

/* The most trips that the loops in one call make. */
enum { WEFT_GLSL_LIBRARY_TRIPS = 300 };

/* Adds the paragraph with this name to the text, if there is one. */
weft_glsl_use weft_glsl_use_paragraph(weft_glsl_library *library, const char *name);

bool weft_glsl_is_paragraph_used(const weft_glsl_library *library, const char *name);

#endif
