/* The state of the generator of fragment shaders. */
#ifndef WEFT_BACKEND_SHADER_GLSL_WRITER_H
#define WEFT_BACKEND_SHADER_GLSL_WRITER_H

#include "backend/shader/glsl/bindings.h"
#include "backend/shader/writer.h"

typedef struct weft_glsl_writer {
    weft_writer common;
    const weft_gl_abilities *can;
    weft_gl_shaders out;
    uint32_t *samplers; /* By array: its sampler's number plus 1, or 0. */
} weft_glsl_writer;

static inline weft_glsl_writer *weft_glsl(const weft_writer *w) {
    return (weft_glsl_writer *)w;
}

/* ---- addressing.c ---- */

const char *weft_glsl_load(weft_writer *w, const weft_inst *load);
void weft_glsl_declare_samplers(weft_writer *w);

/* Declares `x`, `y` and `z` for the cell at `offset` in this fragment's texel. */
void weft_glsl_write_thread(weft_writer *w, uint32_t texel_cells, const char *offset);

#endif
