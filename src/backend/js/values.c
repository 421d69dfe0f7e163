#include "backend/js/values.h"

#include <inttypes.h>
#include <string.h>

#include "backend/js/forms.h"

/* Keeps lines readable, and a long sum from overflowing the stack of whoever parses it. */
enum { MAX_HEIGHT = 4 };

static uint32_t count_places(const char *form, uint32_t which) {
    if (!form)
        return 1;
    uint32_t count = 0;
    for (const char *place = strchr(form, '$'); place; place = strchr(place + 1, '$'))
        count += (uint32_t)(place[1] - '0') == which;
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
        values[id].form = weft_script_form(job, fn, inst);
        for (uint32_t i = 0; i < inst->operand_count; i++) {
            weft_script_value *operand = &values[inst->operands[i]->id];
            operand->use_count += count_places(values[id].form, i);
            operand->user = inst;
        }
    }
    for (uint32_t id = 0; id < fn->insts.count; id++)
        values[id].height = height_of(values, fn->insts.items[id]);
    return values;
}

/* Whether there is a binary operator outside all brackets. Forms put spaces around those. */
static bool is_compound(const weft_script_value *values, const weft_inst *value) {
    if (!values[value->id].height)
        return false;
    const char *form = values[value->id].form;
    if (strcmp(form, "$0") == 0)
        return is_compound(values, value->operands[0]);
    int depth = 0;
    for (const char *next = form; *next; next++) {
        depth += (*next == '(' || *next == '[') - (*next == ')' || *next == ']');
        if (*next == ' ' && depth == 0)
            return true;
    }
    return value->op == WEFT_OP_NEG; /* or two would make `--` */
}

/* Whether the place for an operand is all of an argument, an index, an assigned value or the form. */
static bool stands_alone(const char *form, const char *place) {
    bool opens = place == form || strchr("([", place[-1]) ||
                 (place - form >= 3 && (place[-2] == ',' || strncmp(place - 3, " = ", 3) == 0));
    return opens && (place[2] == '\0' || strchr(")],", place[2]));
}

void weft_script_write_form(weft_text *text, const weft_script_value *values, const weft_inst *inst) {
    const char *form = values[inst->id].form;
    const char *rest = form;
    for (const char *place = strchr(rest, '$'); place; rest = place + 2, place = strchr(rest, '$')) {
        const weft_inst *operand = inst->operands[place[1] - '0'];
        bool needs_brackets = is_compound(values, operand) && !stands_alone(form, place);
        weft_text_append(text, "%.*s%s", (int)(place - rest), rest, needs_brackets ? "(" : "");
        weft_script_write_value(text, values, operand);
        weft_text_append(text, "%s", needs_brackets ? ")" : "");
    }
    weft_text_append(text, "%s", rest);
}

void weft_script_write_value(weft_text *text, const weft_script_value *values, const weft_inst *value) {
    if (values[value->id].height)
        weft_script_write_form(text, values, value);
    else
        weft_text_append(text, "v%" PRIu32, value->id);
}
