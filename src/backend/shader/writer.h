/* The state of the shader generator, and what its files offer each other. */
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
    bool has_math_function[WEFT_OP_COUNT]; /* By op: it has been added to the library's text. */
    weft_map word_names;
    uint32_t *samplers; /* By array: its sampler's number plus 1, or 0. */

    weft_text text;     /* The text that lines are added to. */
    uint32_t depth;     /* How many braces are open. */
    bool has_decisions; /* See anchor_to_target in shader.c. */
    double trips;       /* The most times that the code in hand may run. */
    double total_trips; /* The most trips that all the loops so far may make. */
} weft_glsl;

#define WEFT_GLSL(w, ...) weft_job_format((w)->job, __VA_ARGS__)
#define WEFT_GLSL_LINE(w, ...)                                       \
    (weft_text_append(&(w)->text, "\n%*s", 2 * (int)(w)->depth, ""), \
     weft_text_append(&(w)->text, __VA_ARGS__))
#define WEFT_GLSL_REFUSE(w, ...) weft_job_fail((w)->job, WEFT_ERROR_DEVICE, (weft_span){0}, __VA_ARGS__)

/* An expression that these functions return can be an operand without parentheses. An i64 or an f64 is a
 * uvec2 of its bits. */

/* ---- syntax.c ---- */

const char *weft_glsl_type(weft_type type);
const char *weft_glsl_constant(weft_glsl *w, weft_scalar value, weft_type type);
const char *weft_glsl_convert(weft_glsl *w, const char *operand, weft_type from, weft_type to);

/* Returns a call to the library, or NULL if it has no such function. */
const char *weft_glsl_call(weft_glsl *w, const char *name, const char *arguments);

/* ---- values.c ---- */

const char *weft_glsl_value(weft_glsl *w, const weft_inst *value);

/* These return a uniform, and a size that may have been compiled in, as ints. */
const char *weft_glsl_word(weft_glsl *w, weft_gl_word_kind kind, uint32_t index);
const char *weft_glsl_size(weft_glsl *w, uint32_t param);

/* ---- grouping.c ---- */

/* Returns an operand in a form that the driver's compiler cannot merge into the instruction. */
const char *weft_glsl_operand(weft_glsl *w, const weft_inst *inst, uint32_t which);

/* ---- math_functions.c ---- */

/* Returns the name of the float32 function for an inexact op, which is written the first time that it is
 * asked for. */
const char *weft_glsl_math_function(weft_glsl *w, weft_op op);

/* ---- expressions.c ---- */

/* Writes any instruction but control flow. */
void weft_glsl_write_inst(weft_glsl *w, const weft_inst *inst);

/* ---- control.c ---- */

void weft_glsl_write_body(weft_glsl *w);

/* ---- addressing.c ---- */

const char *weft_glsl_load(weft_glsl *w, const weft_inst *load);
void weft_glsl_declare_samplers(weft_glsl *w);

/* Declares `x`, `y` and `z` for the cell at `offset` in this fragment's texel. */
void weft_glsl_write_thread(weft_glsl *w, uint32_t texel_cells, const char *offset);

#endif
