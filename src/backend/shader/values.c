/* Writes references to IR values, and assigns the words of the uniform array that hold params. */
#include <inttypes.h>

#include "backend/shader/zeros.h"

/* Returns the component of `weft_words` that holds the word, which is allocated on its first use. */
static const char *word_bits(weft_writer *w, weft_word word) {
    uint32_t key[] = {word.kind, word.index, word.type};
    void **name = weft_map_slot(w->job, &w->word_names, key, sizeof key);
    uint32_t at = w->out.words.count;
    if (*name)
        return *name;
    if (at == w->can->words)
        WEFT_SHADER_REFUSE(
            w,
            "The kernel has too many numbers among its arguments and constants: this %s device "
            "takes %" PRIu32,
            w->dialect->device, at);
    WEFT_PUSH(w->job, w->out.words, word);
    return *name = WEFT_SHADER(w, "weft_words[%" PRIu32 "].%c", at / 4, "xyzw"[at % 4]);
}

const char *weft_shader_word(weft_writer *w, weft_word_kind kind, uint32_t index) {
    return WEFT_SHADER(w, "int(%s)", word_bits(w, (weft_word){kind, index, WEFT_I32}));
}

const char *weft_shader_size(weft_writer *w, uint32_t param) {
    weft_range range = w->fn->interface->params[param].range;
    return weft_range_is_single(range) ? WEFT_SHADER(w, "%" PRId32, (int32_t)range.low)
                                       : weft_shader_word(w, WEFT_WORD_PARAM, param);
}

static const char *param_value(weft_writer *w, const weft_inst *param) {
    weft_word word = {WEFT_WORD_PARAM, param->detail.index, param->type};
    const char *low = word_bits(w, word);
    if (param->type != WEFT_I64 && param->type != WEFT_F64)
        return WEFT_SHADER(w, "%s(%s)",
                           param->type == WEFT_F32 ? "uintBitsToFloat" : weft_shader_type(param->type), low);
    word.kind = WEFT_WORD_PARAM_HIGH;
    return WEFT_SHADER(w, "uvec2(%s, %s)", low, word_bits(w, word));
}

/* Returns the first cell of the tile that is sure to have the same value as the cell in hand. */
static uint32_t owner_of(const weft_writer *w, const weft_inst *value) {
    return w->tile.lanes ? weft_owner_in_tile(&w->tile, value, w->cell) : 0;
}

void weft_shader_next_cell(weft_writer *w, const weft_inst *value) {
    do
        w->cell++;
    while (w->cell < w->end_cell && owner_of(w, value) != w->cell);
}

const char *weft_shader_coordinate(weft_writer *w, uint32_t axis, uint32_t cell) {
    uint32_t step = axis == 0 ? cell % w->tile.columns : axis == 1 ? cell / w->tile.columns : 0;
    return WEFT_SHADER(w, step ? "%c%" PRIu32 : "%c", "xyz"[axis], step);
}

const char *weft_shader_value(weft_writer *w, const weft_inst *value) {
    if (value->op == WEFT_OP_CONST)
        return weft_shader_safe_constant(w, value->detail.constant, value->type);
    if (value->op == WEFT_OP_PARAM)
        return param_value(w, value);
    if (value->op == WEFT_OP_THREAD)
        return weft_shader_convert(w, weft_shader_coordinate(w, value->detail.index, w->cell), WEFT_I32,
                                   value->type);
    uint32_t owner = owner_of(w, value);
    return WEFT_SHADER(w, owner ? "v%" PRIu32 "_%" PRIu32 : "v%" PRIu32, value->id, owner);
}
