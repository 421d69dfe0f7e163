/* The functions in library/, of which a shader gets those that it calls. They keep to what writer.h allows,
 * and supply what shaders lack: 64-bit numbers, and JavaScript's meaning for the exact operations. The
 * inexact `Math` functions come from src/math/.
 *
 * A file there is a series of paragraphs with one blank line between. Each holds a comment, a function or a
 * global whose name starts with `weft_`, or both. */
#ifndef WEFT_BACKEND_SHADER_LIBRARY_H
#define WEFT_BACKEND_SHADER_LIBRARY_H

#include "base/map.h"
#include "base/text.h"

typedef struct weft_shader_library {
    weft_text text; /* The paragraphs used so far, each after those that it uses. */
    weft_map paragraphs;
} weft_shader_library;

weft_shader_library weft_shader_open_library(weft_job *job);

typedef enum weft_shader_use { WEFT_SHADER_MISSING, WEFT_SHADER_STRAIGHT, WEFT_SHADER_LOOPS } weft_shader_use;

/* The most trips that the loops in one call make. */
enum { WEFT_SHADER_LIBRARY_TRIPS = 300 };

/* Adds the paragraph with this name to the text, if there is one. */
weft_shader_use weft_shader_use_paragraph(weft_shader_library *library, const char *name);

bool weft_shader_is_paragraph_used(const weft_shader_library *library, const char *name);

#endif
