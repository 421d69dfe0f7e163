/* What the parts of the shader writer share. */
#ifndef WEFT_BACKEND_SHADER_WRITER_H
#define WEFT_BACKEND_SHADER_WRITER_H

#include "backend/shader/bindings.h"
#include "backend/shader/library.h"
#include "passes/analysis/ranges.h"

typedef struct weft_glsl {
    weft_job *job;
    const weft_func *fn;
    const weft_gl_abilities *can;
    const weft_ranges *ranges;
    weft_gl_shaders out;
    weft_glsl_library library;
    weft_map word_names;
    uint32_t *samplers; /* by array: its sampler's number plus 1, or 0 */

    weft_text text;        /* where lines go */
    uint32_t depth;        /* of braces */
    bool has_decisions;    /* see write_pins in shader.c */
    bool has_unknown_zero; /* see grouping.c */
    double trips;          /* the most times that the code in hand may run */
    double total_trips;    /* the most that all loops so far may make */
} weft_glsl;

#define WEFT_GLSL(w, ...) weft_job_format((w)->job, __VA_ARGS__)
#define WEFT_GLSL_LINE(w, ...)                                       \
    (weft_text_append(&(w)->text, "\n%*s", 2 * (int)(w)->depth, ""), \
     weft_text_append(&(w)->text, __VA_ARGS__))
#define WEFT_GLSL_REFUSE(w, ...) weft_job_fail((w)->job, WEFT_ERROR_DEVICE, (weft_span){0}, __VA_ARGS__)

/* values.c. Each gives text that can be an operand without parentheses. An i64 or an f64 is a uvec2 of its
 * bits. */
const char *weft_glsl_type(weft_type type);
const char *weft_glsl_constant(weft_glsl *w, weft_scalar value, weft_type type);
const char *weft_glsl_value(weft_glsl *w, const weft_inst *value);
const char *weft_glsl_word(weft_glsl *w, weft_gl_word_kind kind, uint32_t index); /* as an int */
const char *weft_glsl_size(weft_glsl *w, uint32_t param);                         /* likewise */

/* A call to the library, or NULL if it has no such function. */
const char *weft_glsl_call(weft_glsl *w, const char *name, const char *arguments);
const char *weft_glsl_convert(weft_glsl *w, const char *operand, weft_type from, weft_type to);

/* grouping.c. An operand's value, which the driver's compiler cannot merge into the instruction. */
const char *weft_glsl_operand(weft_glsl *w, const weft_inst *inst, uint32_t which);

/* forms.c. Writes any instruction but control flow. */
void weft_glsl_write_inst(weft_glsl *w, const weft_inst *inst);

/* control.c */
void weft_glsl_write_body(weft_glsl *w);

/* addressing.c */
const char *weft_glsl_load(weft_glsl *w, const weft_inst *load);
void weft_glsl_declare_samplers(weft_glsl *w);

/* Declares `x`, `y` and `z` for the cell at `offset` in this fragment's texel. */
void weft_glsl_write_thread(weft_glsl *w, uint32_t texel_cells, const char *offset);

#endif
