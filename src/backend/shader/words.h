/* The 32-bit words that pass between a shader and its host, in either language: the uniforms, which are all
 * in the one array `weft_words`, and the status that a thread reports. */
#ifndef WEFT_BACKEND_SHADER_WORDS_H
#define WEFT_BACKEND_SHADER_WORDS_H

#include "passes/analysis/work.h"

typedef enum weft_word_kind {
    WEFT_WORD_PARAM,
    WEFT_WORD_PARAM_HIGH, /* the upper word of a 64-bit param */
    WEFT_WORD_ALLOWANCE,  /* the work that a thread may do, if the shader is metered */
    WEFT_WORD_SECRET,     /* always WEFT_SHADER_SECRET, which the driver's compiler cannot know */

    /* These are for fragment shaders. The first five are the fields of a weft_texture_shape. */
    WEFT_WORD_STRIDE,
    WEFT_WORD_WIDTH,
    WEFT_WORD_HEIGHT,
    WEFT_WORD_SHIFT,
    WEFT_WORD_LAYER_SHIFT,
    WEFT_WORD_FIRST_ROW, /* the number of rows before the layer that is being drawn */

    /* These are for compute shaders; see wgsl/compute.h. */
    WEFT_WORD_FIRST_GROUP, /* the number of workgroups that earlier dispatches have run */
    WEFT_WORD_GROUP_COUNT, /* the number of workgroups in the whole launch */
    WEFT_WORD_OFFSET,      /* the word at which an array starts in its pack */
    WEFT_WORD_LAUNCH,      /* the number by which a fault names the launch */
    WEFT_WORD_PASS,        /* 1 in the second pass of a scatter */
    WEFT_WORD_USUAL_WORK,  /* the work of a thread that does not count against the budget */
    WEFT_WORD_BUDGET       /* the further work, in WEFT_BUDGET_UNITs, after which no workgroup starts */
} weft_word_kind;

enum { WEFT_SHADER_SECRET = 4 };

typedef struct weft_word {
    weft_word_kind kind;
    uint32_t index; /* the index of the param, the sampler or the array that it is about */
    weft_type type; /* the param's type */
} weft_word;

/* These lay out a thread's status word, which is 0 if the thread had no fault. */
enum {
    WEFT_STATUS_REPORT_BITS =
        16, /* The low bits stand for one report each. A later one's index is above them. */
    WEFT_STATUS_LAST_REPORT =
        0x3fff, /* the largest index that can be stored, which also stands for any larger */
    WEFT_STATUS_OVERSPENT_BIT = 30, /* set if the thread needed more than its allowance */
    WEFT_STATUS_CUT_SHORT_BIT = 31  /* set if the device's limit ended the thread's loops */
};

/* What the host must know of the code for a cell. */
typedef struct weft_cell_code {
    WEFT_VECTOR(weft_word) words;
    bool has_status;
    uint32_t first_loop_report; /* 1 plus the report of the first loop that is not known to end, or 0 */
    weft_work_formula work;     /* If it needs metering, the shader takes an allowance. */
} weft_cell_code;

weft_cell_code weft_copy_cell_code(weft_job *job, weft_cell_code code);

/* Returns the value of a word of either of the kinds that hold a param. */
uint32_t weft_word_of_param(weft_word word, const double *params);

/* Returns the index of the report in a status word, plus 1; or 0 if it has none. */
uint32_t weft_report_of_status(uint32_t status);

#endif
