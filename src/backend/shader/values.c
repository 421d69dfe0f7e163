/* Writes references to IR values in GLSL, and assigns the words of the uniform array that hold params. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/shader/zeros.h"

const char *weft_glsl_type(weft_type type) {
    return type == WEFT_BOOL ? "bool" : type == WEFT_I32 ? "int" : type == WEFT_F32 ? "float" : "uvec2";
}

/* Drivers' compilers round decimal literals differently, so only a small whole number is written as one. Any
 * other float is written as its bits. */
static const char *float_literal(weft_glsl *w, float number) {
    if (!signbit(number) && number < WEFT_EXACT_IN_F32 && number == truncf(number))
        return WEFT_GLSL(w, "%" PRId32 ".0", (int32_t)number);
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return WEFT_GLSL(w, "uintBitsToFloat(0x%08" PRIx32 "u /* %g */)", bits, (double)number);
}

const char *weft_glsl_constant(weft_glsl *w, weft_scalar value, weft_type type) {
    uint64_t bits = (uint64_t)value.integer;
    if (type == WEFT_BOOL)
        return bits ? "true" : "false";
    if (type == WEFT_F32)
        return float_literal(w, value.f32);
    if (type != WEFT_I32)
        return WEFT_GLSL(w, "uvec2(0x%" PRIx32 "u, 0x%" PRIx32 "u)", (uint32_t)bits, (uint32_t)(bits >> 32));
    if (value.integer == INT32_MIN)
        return "int(0x80000000u)";
    return WEFT_GLSL(w, value.integer < 0 ? "(%" PRId64 ")" : "%" PRId64, value.integer);
}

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

const char *weft_glsl_call(weft_glsl *w, const char *name, const char *arguments) {
    weft_glsl_use use = weft_glsl_use_paragraph(&w->library, name);
    if (use == WEFT_GLSL_LOOPS)
        w->total_trips += w->trips * WEFT_GLSL_LIBRARY_TRIPS;
    return use == WEFT_GLSL_MISSING ? NULL : WEFT_GLSL(w, "%s(%s)", name, arguments);
}

const char *weft_glsl_convert(weft_glsl *w, const char *operand, weft_type from, weft_type to) {
    if (from == WEFT_BOOL && to != WEFT_BOOL)
        return weft_glsl_convert(w, WEFT_GLSL(w, "int(%s)", operand), WEFT_I32, to);
    if (from == to)
        return operand;
    const char *call = weft_glsl_call(
        w, WEFT_GLSL(w, "weft_convert_%s_%s", weft_type_name(from), weft_type_name(to)), operand);
    return call ? call : WEFT_GLSL(w, "%s(%s)", weft_glsl_type(to), operand);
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
