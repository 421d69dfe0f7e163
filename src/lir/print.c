/* Writes an LIR module as text. Constants stand where they are used, and other values are named by their ids.
 */
#include "lir/print.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"

static void print_name(weft_text *text, const weft_lir_value *value) {
    if (value->op == WEFT_LIR_RAMP)
        weft_text_append(text, "ramp(%" PRId32 ", %" PRId32 ")", value->detail.ramp.first,
                         value->detail.ramp.step);
    else if (value->op == WEFT_LIR_DATA)
        weft_text_append(text, "data%u", value->detail.data->index);
    else if (value->op != WEFT_LIR_CONST)
        weft_text_append(text, "%%%u", value->id);
    else if (weft_lir_element(value->type) == WEFT_LIR_BOOL)
        weft_text_append(text, "%s", value->detail.integer ? "true" : "false");
    else if (weft_lir_is_float(value->type))
        weft_text_append(text, "%.*g", weft_lir_element(value->type) == WEFT_LIR_F32 ? 9 : 17,
                         value->detail.real);
    else
        weft_text_append(text, "%" PRId64, value->detail.integer);
}

static void print_definition(weft_text *text, const weft_lir_value *value) {
    weft_text_append(text, "%%%u:%s", value->id, weft_lir_type_name(text->job, value->type));
}

static void print_detail(weft_text *text, const weft_lir_value *value) {
    static const char *const gpu_indices[] = {"thread", "block_size", "block"};
    weft_lir_detail detail = value->detail;
    switch (value->op) {
    case WEFT_LIR_STACK:
        weft_text_append(text, " %s[%u]", weft_lir_type_name(text->job, detail.stack.type),
                         detail.stack.count);
        break;
    case WEFT_LIR_GPU_INDEX:
        weft_text_append(text, " %s.%c", gpu_indices[detail.gpu.kind], "xyz"[detail.gpu.axis]);
        break;
    case WEFT_LIR_LIBRARY: weft_text_append(text, " %s", weft_ops[detail.function].text); break;
    case WEFT_LIR_INSERT:
    case WEFT_LIR_EXTRACT: weft_text_append(text, " [%u]", detail.index); break;
    case WEFT_LIR_SHUFFLE:
        for (uint32_t i = 0; i < weft_lir_lanes(value->type); i++)
            weft_text_append(text, "%s%u", i ? " " : " [", detail.lanes[i]);
        weft_text_append(text, "]");
        break;
    case WEFT_LIR_OFFSET:
    case WEFT_LIR_GATHER:
    case WEFT_LIR_SCATTER: weft_text_append(text, " scale=%u", detail.scale); break;
    case WEFT_LIR_LOAD:
    case WEFT_LIR_STORE: weft_text_append(text, " align=%u", detail.alignment); break;
    case WEFT_LIR_CLEAR: weft_text_append(text, " bytes=%u", detail.bytes); break;
    case WEFT_LIR_GET:
    case WEFT_LIR_SET: weft_text_append(text, " $%u", detail.variable->index); break;
    case WEFT_LIR_CALL: weft_text_append(text, " %s", detail.callee->name); break;
    case WEFT_LIR_BLOCK:
    case WEFT_LIR_LOOP:
    case WEFT_LIR_IF: weft_text_append(text, " @%u", value->id); break;
    case WEFT_LIR_BRANCH:
    case WEFT_LIR_BRANCH_IF: weft_text_append(text, " @%u", detail.target->id); break;
    default: break;
    }
}

static void print_region(weft_text *text, const weft_lir_region *region, int depth);

static void print_instruction(weft_text *text, const weft_lir_value *value, int depth) {
    static const char *const flags[] = {"no_wrap", "no_unsigned_wrap", "read_only", "volatile",
                                        "atomic",  "streaming",        "likely"};
    weft_text_append(text, "%*s", 2 * depth, "");
    if (value->type != WEFT_LIR_VOID) {
        print_definition(text, value);
        weft_text_append(text, " = ");
    }
    weft_text_append(text, "%s", weft_lir_op_names[value->op]);
    for (size_t i = 0; i < WEFT_COUNT_OF(flags); i++)
        if (value->flags >> i & 1)
            weft_text_append(text, ".%s", flags[i]);
    print_detail(text, value);
    if (value->unrolled_trips)
        weft_text_append(text, " unroll=%u", value->unrolled_trips);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        weft_text_append(text, i ? ", " : " ");
        print_name(text, value->operands[i]);
    }
    for (uint32_t i = 0; i < weft_lir_region_count(value) && (i == 0 || value->detail.regions[i].first);
         i++) {
        weft_text_append(text, "%s {\n", i ? " else" : "");
        print_region(text, &value->detail.regions[i], depth + 1);
        weft_text_append(text, "%*s}", 2 * depth, "");
    }
    weft_text_append(text, "\n");
}

static void print_region(weft_text *text, const weft_lir_region *region, int depth) {
    WEFT_LIR_EACH (value, region)
        print_instruction(text, value, depth);
}

static void print_function(weft_text *text, const weft_lir_function *fn) {
    static const char *const linkages[] = {"entry", "function", "pure function"};
    weft_text_append(text, "%s%s %s(", text->length ? "\n" : "", linkages[fn->linkage], fn->name);
    for (uint32_t i = 0; i < fn->arguments.count; i++) {
        weft_text_append(text, "%s", i ? ", " : "");
        print_definition(text, fn->arguments.items[i]);
    }
    weft_text_append(text, ") {\n");
    for (uint32_t i = 0; i < fn->variables.count; i++)
        weft_text_append(text, "  variable $%u:%s\n", i,
                         weft_lir_type_name(text->job, fn->variables.items[i]->type));
    for (uint32_t id = 0; id < fn->values.count; id++)
        if (fn->values.items[id]->op == WEFT_LIR_STACK && fn->values.items[id]->is_live)
            print_instruction(text, fn->values.items[id], 1);
    print_region(text, &fn->prologue, 1);
    print_region(text, &fn->body, 1);
    weft_text_append(text, "}\n");
}

typedef struct listing {
    const weft_lir_module *module;
    const char **text;
} listing;

static void print_module(weft_job *job, void *context) {
    const weft_lir_module *module = ((listing *)context)->module;
    weft_text text = {.job = job};
    for (uint32_t i = 0; i < module->data.count; i++) {
        const weft_lir_data *data = module->data.items[i];
        weft_text_append(&text, "data%u: %s[%u] =%s", i, weft_lir_type_name(text.job, data->element),
                         data->length, data->numbers ? "" : " zeros");
        for (uint32_t k = 0; data->numbers && k < data->length; k++)
            weft_text_append(&text, " %.17g", data->numbers[k]);
        weft_text_append(&text, "\n");
    }
    for (uint32_t i = 0; i < module->functions.count; i++)
        print_function(&text, module->functions.items[i]);
    *((listing *)context)->text = text.bytes;
}

weft_status weft_lir_print(const weft_lir_module *module, const char **text) {
    return weft_job_run(module->job, print_module, &(listing){module, text});
}
