/* Prints an IR function as text, for `emit('ir')` and for tests. */
#include <inttypes.h>

#include "base/text.h"
#include "ir/ir.h"

static const char *const type_names[] = {[WEFT_VOID] = "void", [WEFT_BOOL] = "bool", [WEFT_I32] = "i32",
                                         [WEFT_I64] = "i64",   [WEFT_F32] = "f32",   [WEFT_F64] = "f64"};

static const char *const update_names[] = {"add", "and", "or", "xor", "exchange", "compare_exchange"};

/* Prints an operand. A leaf has no line of its own, so it is spelled out at each use. */
static void print_value(weft_text *text, const weft_inst *value) {
    if (value->op == WEFT_OP_CONST && value->type == WEFT_BOOL)
        weft_text_append(text, "%s", value->detail.constant.integer ? "true" : "false");
    else if (value->op == WEFT_OP_CONST)
        weft_text_append(text, "%.*g", value->type == WEFT_F32 ? 9 : 17, weft_constant_number(value));
    else if (value->op == WEFT_OP_PARAM)
        weft_text_append(text, "param%" PRIu32, value->detail.index);
    else if (value->op == WEFT_OP_THREAD)
        weft_text_append(text, "thread.%c", "xyz"[value->detail.index]);
    else
        weft_text_append(text, "%%%" PRIu32, value->id);
}

static void print_definitions(weft_text *text, weft_inst *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        weft_text_append(text, "%%%" PRIu32 ":%s%s", values[i]->id, type_names[values[i]->type],
                         i + 1 < count ? ", " : " = ");
}

static void print_detail(weft_text *text, const weft_inst *inst) {
    const weft_detail *detail = &inst->detail;
    if (weft_is(inst, WEFT_CONSTRUCT))
        weft_text_append(text, " @%" PRIu32, inst->id);
    else if (inst->op == WEFT_OP_EXIT)
        weft_text_append(text, " @%" PRIu32, detail->target->id);
    else if (inst->op == WEFT_OP_UPDATE)
        weft_text_append(text, ".%s array%" PRIu32, update_names[detail->component], detail->index);
    else if (weft_is_in_place(inst))
        weft_text_append(text, " array%" PRIu32, detail->index);
    else if (inst->op == WEFT_OP_LOAD || inst->op == WEFT_OP_ELEMENT)
        weft_text_append(text, " array%" PRIu32 ".%" PRIu32, detail->index, detail->component);
    else if (inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET)
        weft_text_append(text, " local%" PRIu32, detail->local->index);
    else if (inst->op == WEFT_OP_OUTPUT)
        weft_text_append(text, " result%" PRIu32 ".%" PRIu32, detail->index, detail->component);
    else if (inst->op == WEFT_OP_REPORT || inst->op == WEFT_OP_PASS || inst->op == WEFT_OP_NATIVE ||
             inst->op == WEFT_OP_RECEIVE || inst->op == WEFT_OP_PRINT)
        weft_text_append(text, " #%" PRIu32, detail->index);
}

const char *weft_type_name(weft_type type) {
    return type_names[type];
}

static void print_region(weft_text *text, const weft_region *region);

static void print_inst(weft_text *text, weft_inst *inst) {
    int indent = 2 * (int)inst->region->depth;
    const weft_construct *construct = weft_is(inst, WEFT_CONSTRUCT) ? inst->detail.construct : NULL;
    weft_text_append(text, "%*s", indent, "");
    if (construct)
        print_definitions(text, construct->results.items, construct->results.count);
    else
        print_definitions(text, &inst, inst->type != WEFT_VOID);
    weft_text_append(text, "%s", weft_ops[inst->op].text);
    print_detail(text, inst);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        weft_text_append(text, "%s", i ? ", " : " ");
        if (construct && inst->op == WEFT_OP_LOOP)
            print_definitions(text, &construct->carried.items[i], 1);
        print_value(text, inst->operands[i]);
    }
    for (uint32_t i = 0; construct && i < weft_region_count(inst); i++) {
        weft_text_append(text, "%s {\n", i ? " else" : "");
        print_region(text, &construct->regions[i]);
        weft_text_append(text, "%*s}", indent, "");
    }
    weft_text_append(text, "\n");
}

static void print_region(weft_text *text, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        print_inst(text, inst);
    }
}

const char *weft_print(weft_job *job, const weft_func *fn) {
    weft_text text = {.job = job};
    weft_text_append(&text, "%s", "");
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        const weft_local *local = fn->locals.items[i];
        weft_text_append(&text, "local%" PRIu32 ": %s[%" PRIu32 "]", i, type_names[local->type],
                         local->length);
        for (uint32_t k = 0; local->table && k < local->length; k++)
            weft_text_append(&text, "%s%.17g", k ? ", " : " = ", local->table[k]);
        weft_text_append(&text, "\n");
    }
    print_region(&text, &fn->body);
    return text.bytes;
}
