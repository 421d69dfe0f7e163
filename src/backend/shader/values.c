/* Writes references to IR values in GLSL, and assigns the words of the uniform array that hold params. */
#include <inttypes.h>

#include "backend/shader/zeros.h"

/* Returns the component of `weft_words` that holds the word, which is allocated on its first use. */
static const char *word_bits(weft_glsl *w, weft_gl_word word) {
    uint32_t key[] = {word.kind, word.index, word.type};
    void **name = weft_map_slot(w->job, &w->word_names, key, sizeof key);
    uint32_t at = w->out.words.count;
    if (*name)
        return *name;
    if (at == w->can->words)
        WEFT_GLSL_REFUSE(w,
                         "The kernel has too many numbers among its arguments and constants: this GL device "
                         "takes %" PRIu32,
                         at);
    WEFT_PUSH(w->job, w->out.words, word);
    return *name = WEFT_GLSL(w, "weft_words[%" PRIu32 "].%c", at / 4, "xyzw"[at % 4]);
}

const char *weft_glsl_word(weft_glsl *w, weft_gl_word_kind kind, uint32_t index) {
    return WEFT_GLSL(w, "int(%s)", word_bits(w, (weft_gl_word){kind, index, WEFT_I32}));
}

const char *weft_glsl_size(weft_glsl *w, uint32_t param) {
    weft_range range = w->fn->interface->params[param].range;
    return weft_range_is_single(range) ? WEFT_GLSL(w, "%" PRId32, (int32_t)range.low)
                                       : weft_glsl_word(w, WEFT_GL_WORD_PARAM, param);
}

static const char *param_value(weft_glsl *w, const weft_inst *param) {
    weft_gl_word word = {WEFT_GL_WORD_PARAM, param->detail.index, param->type};
    const char *low = word_bits(w, word);
    if (param->type != WEFT_I64 && param->type != WEFT_F64)
        return WEFT_GLSL(w, "%s(%s)",
                         param->type == WEFT_F32 ? "uintBitsToFloat" : weft_glsl_type(param->type), low);
    word.kind = WEFT_GL_WORD_PARAM_HIGH;
    return WEFT_GLSL(w, "uvec2(%s, %s)", low, word_bits(w, word));
}

const char *weft_glsl_value(weft_glsl *w, const weft_inst *value) {
    switch (value->op) {
    case WEFT_OP_CONST: return weft_glsl_safe_constant(w, value->detail.constant, value->type);
    case WEFT_OP_PARAM: return param_value(w, value);
    case WEFT_OP_THREAD:
        return weft_glsl_convert(w, WEFT_GLSL(w, "%c", "xyz"[value->detail.index]), WEFT_I32, value->type);
    default: return WEFT_GLSL(w, "v%" PRIu32, value->id);
    }
}
