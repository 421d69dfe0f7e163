/* The state of the shader generator, and what its files offer each other.
 *
 * The code for a cell is written in what GLSL ES 3.00 and WGSL have in common, with GLSL's names for types
 * and its form of declarations, which wgsl/declarations.c turns around. So it has `select` in place of `?:`,
 * `weft_and` and `weft_or` in place of `&&` and `||`, braces after each `if`, unsigned counts for shifts, and
 * parentheses wherever bit operators meet others. A dialect supplies the rest. None of the user's names reach
 * the text, apart from those in their own GLSL. */
#ifndef WEFT_BACKEND_SHADER_WRITER_H
#define WEFT_BACKEND_SHADER_WRITER_H

#include "backend/shader/library.h"
#include "backend/shader/quirks.h"
#include "backend/shader/words.h"
#include "passes/analysis/thread_tile.h"

typedef struct weft_writer weft_writer;

typedef struct weft_dialect {
    const char *device; /* what a refusal calls the device */

    /* Returns the expression or the statement for an instruction that touches anything outside the cell, or
     * NULL to leave it to the common code. */
    const char *(*form_of)(weft_writer *w, const weft_inst *inst);
} weft_dialect;

/* Each dialect's own writer begins with this struct. */
struct weft_writer {
    weft_job *job;
    const weft_func *fn;
    const weft_dialect *dialect;
    const weft_shader_quirks *can;
    const weft_ranges *ranges;
    weft_cell_code out;
    weft_shader_library library;
    bool has_math_function[WEFT_OP_COUNT]; /* By op: it has been added to the library's text. */
    weft_map word_names;

    weft_thread_tile tile; /* Its cells are numbered along its rows. It has no `lanes` if it is one cell. */
    uint32_t first_cell, end_cell; /* The cells that code is being written for: all, or just one. */
    uint32_t cell;                 /* The one whose values are named. */

    weft_text text;     /* The text that lines are added to. */
    uint32_t depth;     /* How many braces are open. */
    bool has_decisions; /* See anchor_to_target in glsl/fragment.c. */
    double trips;       /* The most times that the code in hand may run. */
    double total_trips; /* The most trips that all the loops so far may make. */
};

#define WEFT_SHADER(w, ...) weft_job_format((w)->job, __VA_ARGS__)
#define WEFT_SHADER_LINE(w, ...)                                     \
    (weft_text_append(&(w)->text, "\n%*s", 2 * (int)(w)->depth, ""), \
     weft_text_append(&(w)->text, __VA_ARGS__))
#define WEFT_SHADER_REFUSE(w, ...) weft_job_fail((w)->job, WEFT_ERROR_DEVICE, (weft_span){0}, __VA_ARGS__)

/* An expression that these functions return can be an operand without parentheses. An i64 or an f64 is a
 * uvec2 of its bits. */

/* ---- thread.c ---- */

/* Returns a writer for threads of one cell. `fn` must be optimised and have no FMA. */
weft_writer weft_shader_begin(weft_job *job, const weft_func *fn, const weft_dialect *dialect,
                              const weft_shader_quirks *can);

/* Returns the text in hand, and starts another. */
const char *weft_shader_take_text(weft_writer *w, uint32_t depth);

/* Declares the variables that the code for the cells needs, and sets `weft_zero`. That code must have been
 * written by now. */
void weft_shader_write_prologue(weft_writer *w);

/* Returns the elements of a table, with commas between. */
const char *weft_shader_table(weft_writer *w, const weft_local *table);

/* Returns whether the driver may cut short the loops that have been written, when a thread runs them this
 * many times. The other function writes the test of whether it has, which sets a bit of `status`. */
bool weft_shader_may_be_cut_short(const weft_writer *w, double runs);
void weft_shader_write_canary(weft_writer *w);

/* ---- syntax.c ---- */

const char *weft_shader_type(weft_type type);
const char *weft_shader_constant(weft_writer *w, weft_scalar value, weft_type type);
const char *weft_shader_convert(weft_writer *w, const char *operand, weft_type from, weft_type to);

/* Converts an int that is to be read as unsigned. */
const char *weft_shader_unsigned(weft_writer *w, const char *operand, weft_type to);

/* Returns a call to the library, or NULL if it has no such function. */
const char *weft_shader_call(weft_writer *w, const char *name, const char *arguments);

/* ---- values.c ---- */

const char *weft_shader_value(weft_writer *w, const weft_inst *value);
void weft_shader_next_cell(weft_writer *w, const weft_inst *value);

/* Returns the name of the int that is a cell's index along an axis, which the dialect declares. */
const char *weft_shader_coordinate(weft_writer *w, uint32_t axis, uint32_t cell);

/* These return a uniform, and a size that may have been compiled in, as ints. */
const char *weft_shader_word(weft_writer *w, weft_word_kind kind, uint32_t index);
const char *weft_shader_size(weft_writer *w, uint32_t param);

/* ---- grouping.c ---- */

/* Returns an operand in a form that the driver's compiler cannot merge into the instruction. */
const char *weft_shader_operand(weft_writer *w, const weft_inst *inst, uint32_t which);

/* ---- math_functions.c ---- */

/* Returns the name of the float32 function for an inexact op, which is written the first time that it is
 * asked for. */
const char *weft_shader_math_function(weft_writer *w, weft_op op);

/* ---- expressions.c ---- */

/* Writes any instruction but control flow, for the cell in hand. */
void weft_shader_write_inst(weft_writer *w, const weft_inst *inst);

/* The first operand of a LOAD, a GET, a SET or a SCATTER is its guard. These return an index that is 0, a
 * value that is 0, and a statement that does nothing, unless the guard holds. */
const char *weft_shader_guarded_index(weft_writer *w, const weft_inst *inst, const char *index);
const char *weft_shader_guarded_value(weft_writer *w, const weft_inst *inst, const char *value);
const char *weft_shader_guarded_statement(weft_writer *w, const weft_inst *inst, const char *statement);

/* ---- control.c ---- */

void weft_shader_write_body(weft_writer *w);

#endif
