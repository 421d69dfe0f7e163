/* From the IR to fragment shaders in GLSL ES 3.00. It calls no GL function, and none of the user's names
 * reach the text, apart from their own GLSL. */
#ifndef WEFT_BACKEND_SHADER_SHADER_H
#define WEFT_BACKEND_SHADER_SHADER_H

#include "backend/shader/layout.h"
#include "ir/ir.h"

/* All of a shader's uniforms are 32-bit words in the one array `weft_words`. */
typedef enum weft_gl_word_kind {
    WEFT_GL_WORD_PARAM,
    WEFT_GL_WORD_PARAM_HIGH, /* the second word of a 64-bit one */
    WEFT_GL_WORD_STRIDE,     /* this and the next four: of a weft_gl_shape */
    WEFT_GL_WORD_WIDTH,
    WEFT_GL_WORD_HEIGHT,
    WEFT_GL_WORD_SHIFT,
    WEFT_GL_WORD_LAYER_SHIFT,
    WEFT_GL_WORD_FIRST_ROW, /* of the layer that is being drawn */
    WEFT_GL_WORD_ALLOWANCE, /* the idle trips that a loop may make in this draw; see status.h */
    WEFT_GL_WORD_SECRET     /* WEFT_GL_SECRET, which the driver's compiler cannot know */
} weft_gl_word_kind;

enum { WEFT_GL_SECRET = 4, WEFT_GL_FIRST_ALLOWANCE = 1024 };

enum { WEFT_GL_OF_TARGETS = UINT16_MAX + 1 };

typedef struct weft_gl_word {
    weft_gl_word_kind kind;
    uint32_t index; /* of the param; or of the sampler, or WEFT_GL_OF_TARGETS */
    weft_type type; /* of the param */
} weft_gl_word;

/* A fragment's status word is 0 if all went well. */
enum {
    WEFT_GL_REPORT_BITS = 16, /* one for each of the first reports; above them, the number of a later one */
    WEFT_GL_LAST_REPORT = 0x7fff, /* that can be told from those after it */
    WEFT_GL_CUT_SHORT_BIT = 31    /* the driver ended the fragment's loops */
};

/* One draw over the whole grid. Its targets are its results, and then the status if there is one. */
typedef struct weft_gl_pass {
    const char *text;
    uint8_t results[WEFT_GL_MAX_TARGETS];
    uint32_t result_count;
} weft_gl_pass;

typedef struct weft_gl_shaders {
    WEFT_VECTOR(weft_gl_pass) passes;
    WEFT_VECTOR(weft_gl_word) words;
    WEFT_VECTOR(uint32_t) arrays; /* by sampler, which is called `weft_array` and its number */
    bool has_status, has_allowance;
    uint32_t first_doubt; /* the report, plus 1, of the first loop that is not known to end; or 0 */
    double cell_cost;     /* at the most, within the first allowance */
} weft_gl_shaders;

/* `fn` is optimised, and has no FMA. Fails with WEFT_ERROR_DEVICE if it needs more than the device has. */
weft_gl_shaders weft_gl_write_shaders(weft_job *job, const weft_func *fn, const weft_gl_abilities *can);

uint32_t weft_gl_measure(const weft_gl_shape *shape, weft_gl_word_kind kind);

weft_gl_format weft_gl_result_format(const weft_gl_abilities *can, const weft_interface *interface,
                                     uint32_t index);

#endif
