/* The state of the generator of compute shaders. */
#ifndef WEFT_BACKEND_SHADER_WGSL_WRITER_H
#define WEFT_BACKEND_SHADER_WGSL_WRITER_H

#include "backend/shader/wgsl/bindings.h"
#include "backend/shader/writer.h"

typedef enum weft_bin_form {
    WEFT_BINS_OF_WHOLES,
    WEFT_BINS_OF_SUMS,
    WEFT_BINS_OF_KEYS,
    WEFT_BINS_OF_WIDE_KEYS
} weft_bin_form;

typedef struct weft_wgsl_writer {
    weft_writer common;
    weft_compute_shader out;
    const weft_inst *outputs[WEFT_MAX_RESULTS][WEFT_MAX_COMPONENTS];
    uint32_t *spilled_at; /* By local: 1 plus its first word among the tables or a thread's words, or 0. */
    weft_bin_form bin_form;
} weft_wgsl_writer;

static inline weft_wgsl_writer *weft_wgsl(const weft_writer *w) {
    return (weft_wgsl_writer *)w;
}

/* ---- declarations.c ---- */

/* Returns the text with each declaration that starts a line in WGSL's form. */
const char *weft_wgsl_turn_declarations(weft_job *job, const char *text);

/* Returns WGSL's definitions of those of GLSL's names that the text has. */
const char *weft_wgsl_define_names(weft_job *job, const char *text);

/* ---- buffers.c ---- */

/* The first must follow weft_wgsl_place_locals, and the second the writing of the cell's code. */
void weft_wgsl_assign_bindings(weft_writer *w, uint32_t most_bindings);
void weft_wgsl_declare_buffers(weft_writer *w);

const char *weft_wgsl_load(weft_writer *w, const weft_inst *load);

/* Stores the results of the cell in hand. */
void weft_wgsl_store_cell(weft_writer *w);

/* ---- locals.c ---- */

/* The first chooses the local arrays that are spilled to a buffer, and the second declares or clears each. */
void weft_wgsl_place_locals(weft_writer *w);
void weft_wgsl_write_locals(weft_writer *w);

/* Returns the form of a GET or a SET of a spilled local, or NULL for any other. */
const char *weft_wgsl_spilled_access(weft_writer *w, const weft_inst *access);

/* ---- scatter.c ---- */

void weft_wgsl_choose_bins(weft_writer *w);
const char *weft_wgsl_scatter(weft_writer *w, const weft_inst *scatter);

/* Writes the body of the entry `finish`, given `int group`. */
void weft_wgsl_write_finish(weft_writer *w);

#endif
