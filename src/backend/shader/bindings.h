/* The contract between generated shaders and the host that draws them: the passes, the uniforms and samplers
 * to bind, and the status word to read back. */
#ifndef WEFT_BACKEND_SHADER_BINDINGS_H
#define WEFT_BACKEND_SHADER_BINDINGS_H

#include "backend/shader/layout.h"
#include "passes/analysis/work.h"

/* All of a shader's uniforms are 32-bit words in the one array `weft_words`. */
typedef enum weft_gl_word_kind {
    WEFT_GL_WORD_PARAM,
    WEFT_GL_WORD_PARAM_HIGH, /* the upper word of a 64-bit param */
    WEFT_GL_WORD_STRIDE,     /* this and the next four are the fields of a weft_texture_shape */
    WEFT_GL_WORD_WIDTH,
    WEFT_GL_WORD_HEIGHT,
    WEFT_GL_WORD_SHIFT,
    WEFT_GL_WORD_LAYER_SHIFT,
    WEFT_GL_WORD_FIRST_ROW, /* the number of rows before the layer that is being drawn */
    WEFT_GL_WORD_ALLOWANCE, /* the work that a fragment may do in this draw; see gl/status.h */
    WEFT_GL_WORD_SECRET     /* always WEFT_GL_SECRET, which the driver's compiler cannot know */
} weft_gl_word_kind;

enum { WEFT_GL_SECRET = 4 };

/* As a word's index, this selects the shape of the render targets in place of a sampler's. */
enum { WEFT_SHADER_OF_TARGETS = UINT16_MAX + 1 };

typedef struct weft_gl_word {
    weft_gl_word_kind kind;
    uint32_t index; /* the index of the param or the sampler, or WEFT_SHADER_OF_TARGETS */
    weft_type type; /* the param's type */
} weft_gl_word;

/* These lay out a fragment's status word, which is 0 if the fragment had no fault. */
enum {
    /* the low bits stand for one report each; a later report's index is stored above them */
    WEFT_GL_REPORT_BITS = 16,
    WEFT_GL_LAST_REPORT = 0x3fff, /* the largest index that can be stored, which also stands for any larger */
    WEFT_GL_OVERSPENT_BIT = 30,   /* set if the fragment needed more than the draw's allowance */
    WEFT_GL_CUT_SHORT_BIT = 31    /* set if the device's limit ended the fragment's loops */
};

/* A pass is one draw over the whole grid. Its render targets are its results, followed by the status target
 * if there is one. */
typedef struct weft_gl_pass {
    const char *text;
    uint8_t results[WEFT_SHADER_MAX_TARGETS];
    uint32_t result_count;
} weft_gl_pass;

typedef struct weft_gl_shaders {
    WEFT_VECTOR(weft_gl_pass) passes;
    WEFT_VECTOR(weft_gl_word) words;
    WEFT_VECTOR(uint32_t) arrays; /* for each sampler `weft_array<n>`, the index of the array that it reads */
    bool has_status;
    uint32_t first_loop_report; /* 1 plus the report of the first loop that is not known to end, or 0 */
    weft_work_formula work;     /* If it needs metering, the shaders take an allowance. */
} weft_gl_shaders;

/* Returns the value of a word that holds a field of a texture's shape. */
static inline uint32_t weft_texture_shape_field(const weft_texture_shape *shape, weft_gl_word_kind kind) {
    switch (kind) {
    case WEFT_GL_WORD_STRIDE: return shape->stride;
    case WEFT_GL_WORD_WIDTH: return shape->width;
    case WEFT_GL_WORD_HEIGHT: return shape->height;
    case WEFT_GL_WORD_SHIFT: return shape->shift;
    default: return shape->layer_shift;
    }
}

#endif
