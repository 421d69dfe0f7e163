/* Decides which IR values are written inline and which get a variable, and expands their templates. */
#include "backend/js/values.h"

#include <inttypes.h>
#include <string.h>

#include "backend/js/expressions.h"

/* This bound on the depth of an expression keeps lines readable, and keeps a long sum from overflowing the
 * stack of the JavaScript parser. */
enum { MAX_HEIGHT = 4 };

/* Returns how often the template mentions the operand at `which`. */
static uint32_t count_placeholders(const char *template, uint32_t which) {
    if (!template)
        return 1;
    uint32_t count = 0;
    for (const char *placeholder = strchr(template, '$'); placeholder;
         placeholder = strchr(placeholder + 1, '$'))
        count += (uint32_t)(placeholder[1] - '0') == which;
    return count;
}

static uint32_t height_of(const weft_script_value *values, const weft_inst *inst) {
    const weft_script_value *value = &values[inst->id];
    if (weft_is(inst, WEFT_LEAF))
        return inst->op != WEFT_OP_PARAM;
    if (!weft_is(inst, WEFT_PURE) || value->use_count != 1 || value->user->region != inst->region)
        return 0;
    uint32_t tallest = 1;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        uint32_t height = values[inst->operands[i]->id].height;
        tallest = height > tallest ? height : tallest;
    }
    return tallest < MAX_HEIGHT ? tallest + 1 : 0;
}

weft_script_value *weft_script_plan_values(weft_job *job, const weft_func *fn) {
    weft_script_value *values = WEFT_NEW_ARRAY(job, weft_script_value, fn->insts.count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        values[id].template = weft_script_template(job, fn, inst);
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            weft_script_value *operand = &values[inst->operands[i]->id];
            operand->use_count += count_placeholders(values[id].template, i);
            operand->user = inst;
        }
    }
    for (uint32_t id = 0; id < fn->insts.count; id++)
        values[id].height = height_of(values, fn->insts.items[id]);
    return values;
}

/* Returns whether the value's text has an operator outside all brackets. Templates put spaces around their
 * binary operators. */
static bool is_compound(const weft_script_value *values, const weft_inst *value) {
    if (!values[value->id].height)
        return false;
    const char *template = values[value->id].template;
    if (strcmp(template, "$0") == 0)
        return is_compound(values, value->operands[0]);
    int depth = 0;
    for (const char *next = template; *next; next++) {
        depth += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        if (*next == ' ' && depth == 0)
            return true;
    }
    return value->op == WEFT_OP_NEG; /* two negations in a row would make `--` */
}

/* Returns whether the placeholder is a whole argument, index, assigned value or template, so that its operand
 * needs no brackets. */
static bool stands_alone(const char *template, const char *placeholder) {
    bool opens =
        placeholder == template || strchr("([", placeholder[-1]) ||
        (placeholder - template >= 3 && (placeholder[-2] == ',' || strncmp(placeholder - 3, " = ", 3) == 0));
    return opens && (placeholder[2] == '\0' || strchr(")],", placeholder[2]));
}

void weft_script_write_template(weft_text *text, const weft_script_value *values, const weft_inst *inst) {
    const char *template = values[inst->id].template;
    const char *rest = template;
    for (const char *placeholder = strchr(rest, '$'); placeholder;
         rest = placeholder + 2, placeholder = strchr(rest, '$')) {
        const weft_inst *operand = inst->operands[placeholder[1] - '0'];
        bool needs_brackets = is_compound(values, operand) && !stands_alone(template, placeholder);
        weft_text_append(text, "%.*s%s", (int)(placeholder - rest), rest, needs_brackets ? "(" : "");
        weft_script_write_value(text, values, operand);
        weft_text_append(text, "%s", needs_brackets ? ")" : "");
    }
    weft_text_append(text, "%s", rest);
}

void weft_script_write_value(weft_text *text, const weft_script_value *values, const weft_inst *value) {
    if (values[value->id].height)
        weft_script_write_template(text, values, value);
    else
        weft_text_append(text, "v%" PRIu32, value->id);
}
