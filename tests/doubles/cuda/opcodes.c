/* Decodes a PTX opcode into a name, modifiers and types, and looks it up in the tables of instruction
 * forms. */
#include <stdio.h>

#include "ptx.h"

static const struct {
    const char *word;
    ptx_type type;
} types[] = {
    {"pred", {PREDICATE, 1}}, {"b8", {BITS, 8}},     {"b16", {BITS, 16}},     {"b32", {BITS, 32}},
    {"b64", {BITS, 64}},      {"u8", {UNSIGNED, 8}}, {"u16", {UNSIGNED, 16}}, {"u32", {UNSIGNED, 32}},
    {"u64", {UNSIGNED, 64}},  {"s8", {SIGNED, 8}},   {"s16", {SIGNED, 16}},   {"s32", {SIGNED, 32}},
    {"s64", {SIGNED, 64}},    {"f32", {REAL, 32}},   {"f64", {REAL, 64}},
};

static const struct {
    const char *word;
    unsigned bits;
} modifiers[] = {
    {"rn", NEAREST},
    {"rz", TO_ZERO},
    {"rm", DOWN},
    {"rp", UP},
    {"rni", TO_WHOLE | NEAREST},
    {"rzi", TO_WHOLE | TO_ZERO},
    {"rmi", TO_WHOLE | DOWN},
    {"rpi", TO_WHOLE | UP},
    {"approx", APPROXIMATE},
    {"ftz", FLUSH},
    {"sat", SATURATE},
    {"NaN", KEEP_NAN},
    {"eq", IF_EQUAL},
    {"ne", IF_LESS | IF_GREATER},
    {"lt", IF_LESS},
    {"le", IF_LESS | IF_EQUAL},
    {"gt", IF_GREATER},
    {"ge", IF_GREATER | IF_EQUAL},
    {"equ", IF_UNORDERED | IF_EQUAL},
    {"neu", IF_UNORDERED | IF_LESS | IF_GREATER},
    {"ltu", IF_UNORDERED | IF_LESS},
    {"leu", IF_UNORDERED | IF_LESS | IF_EQUAL},
    {"gtu", IF_UNORDERED | IF_GREATER},
    {"geu", IF_UNORDERED | IF_GREATER | IF_EQUAL},
    {"num", IF_LESS | IF_EQUAL | IF_GREATER},
    {"nan", IF_UNORDERED},
    {"global", GLOBAL},
    {"local", LOCAL},
    {"param", PARAMETER},
    {"const", CONSTANT},
    {"nc", CACHED},
    {"v2", PAIR},
    {"v4", QUAD},
    {"uni", UNIFORM},
    {"cc", SET_CARRY},
    {"volatile", VOLATILE},
};

static bool is_word(const char *word, const char *text, size_t length) {
    return word[0] == text[0] && strncmp(word, text, length) == 0 && word[length] == '\0';
}

ptx_type type_named(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (is_word(types[i].word, name, length))
            return types[i].type;
    return (ptx_type){0};
}

static unsigned modifier_named(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (is_word(modifiers[i].word, name, length))
            return modifiers[i].bits;
    return 0;
}

static const ptx_form *find_form(const ptx_form *form, const char *name, ptx_type type) {
    for (; form->name; form++)
        if ((form->classes & type.class || form->classes == type.class) && strcmp(form->name, name) == 0)
            return form;
    return NULL;
}

static bool is_sound_conversion(const ptx_instruction *i) {
    bool is_to_real = i->type.class == REAL, is_from_real = i->source_type.class == REAL;
    unsigned rounding = i->modifiers & (ROUNDING | TO_WHOLE);
    if (!is_to_real)
        return is_from_real ? rounding & TO_WHOLE : !i->modifiers;
    if (!is_from_real || i->type.bits < i->source_type.bits)
        return rounding && !(rounding & TO_WHOLE);
    return !rounding || rounding & TO_WHOLE;
}

static const char *check_form(const ptx_instruction *i) {
    const ptx_form *form = i->form;
    if (form->needs && !(i->modifiers & form->needs))
        return form->needs & NEAREST ? "has no rounding modifier, so ptxas may contract it"
                                     : "lacks a modifier";
    if (i->modifiers & ~(form->needs | form->allows))
        return "has a modifier that it cannot take";
    bool is_conversion = strchr(form->operands, 's') != NULL;
    if (is_conversion != (i->source_type.bits != 0) || (is_conversion && !is_sound_conversion(i)))
        return "has the wrong types or rounding";
    if ((i->modifiers & SET_CARRY || form->action == COMPUTE_WITH_CARRY) && i->type.bits != 32)
        return "has a carry that the double does not know";
    return NULL;
}

const char *decode_opcode(const char *opcode, size_t length, ptx_instruction *instruction) {
    char name[32] = "";
    for (const char *word = opcode, *end = opcode + length; word < end;) {
        const char *dot = memchr(word, '.', (size_t)(end - word));
        size_t size = (size_t)((dot ? dot : end) - word), used = strlen(name);
        ptx_type type = type_named(word, size);
        unsigned modifier = type.bits ? 0 : modifier_named(word, size);
        if (type.bits)
            *(instruction->type.bits ? &instruction->source_type : &instruction->type) = type;
        else if (modifier)
            instruction->modifiers |= modifier;
        else
            snprintf(name + used, sizeof name - used, "%s%.*s", used ? "." : "", (int)size, word);
        word += size + 1;
    }
    const ptx_form *form = find_form(integer_forms, name, instruction->type);
    instruction->form = form ? form : find_form(real_forms, name, instruction->type);
    if (!instruction->form)
        return "is not an instruction that the double knows";
    instruction->action = instruction->form->action;
    instruction->operation = instruction->form->operation;
    return check_form(instruction);
}
