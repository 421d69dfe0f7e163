/* Writes an IR function as a JavaScript function that loops over the grid. Blocks, branches and loops become
 * labelled statements, and the values that they merge become variables:
 *
 *   %9 = loop @3 (%4 = 0) {            let v9;
 *     if %6 { exit @3 (%4) }           loop3: for (let v4 = 0; ;) {
 *     repeat (%7)                        if (v6) { v9 = v4; break loop3; }
 *   }                                    v4 = v7;
 *                                      }
 */
#include "backend/js/function.h"

#include <inttypes.h>

#include "backend/js/expressions.h"
#include "backend/js/literals.h"
#include "backend/js/values.h"

/* Past this depth lines are indented no further, or the text would grow with the square of the depth. */
enum { MAX_INDENTS = 32 };

typedef struct writer {
    weft_job *job;
    const weft_func *fn;
    const weft_script_value *values;
    weft_text text;
    uint32_t depth;
} writer;

static void start_line(writer *w) {
    weft_text_append(&w->text, "\n%*s", 2 * (int)(w->depth < MAX_INDENTS ? w->depth : MAX_INDENTS), "");
}

#define LINE(w, ...) (start_line(w), weft_text_append(&(w)->text, __VA_ARGS__))

static void close_braces(writer *w) {
    w->depth--;
    LINE(w, "}");
}

static void finish_with_value(writer *w, const weft_inst *value) {
    weft_script_write_value(&w->text, w->values, value);
    weft_text_append(&w->text, ";");
}

static void write_statement(writer *w, const weft_inst *inst) {
    start_line(w);
    if (inst->type != WEFT_VOID)
        weft_text_append(&w->text, "const v%" PRIu32 " = ", inst->id);
    weft_script_write_template(&w->text, w->values, inst);
    weft_text_append(&w->text, ";");
}

/* Returns whether control reaches the exit's target without a `break`. */
static bool falls_out(const weft_inst *exit) {
    return exit->detail.target == weft_parent(exit) && exit->detail.target->op != WEFT_OP_LOOP;
}

static void write_exit(writer *w, const weft_inst *exit) {
    const weft_inst *target = exit->detail.target;
    for (uint32_t i = 0; i < exit->operand_count; i++) {
        LINE(w, "v%" PRIu32 " = ", weft_merges_set_by(exit)->items[i]->id);
        finish_with_value(w, exit->operands[i]);
    }
    if (!falls_out(exit))
        LINE(w, "break %s%" PRIu32 ";", weft_ops[target->op].text, target->id);
}

/* Returns whether the text of `value` reads a variable that `repeat` assigns before its operand at
 * `position`. */
static bool reads_earlier(const writer *w, const weft_inst *value, const weft_inst *repeat,
                          uint32_t position) {
    if (value->op == WEFT_OP_CARRIED)
        return value->detail.target == repeat->detail.target && value->position < position;
    for (uint32_t i = 0; w->values[value->id].height && i < value->operand_count; i++)
        if (reads_earlier(w, value->operands[i], repeat, position))
            return true;
    return false;
}

static void write_repeat(writer *w, const weft_inst *repeat) {
    const weft_insts *carried = weft_merges_set_by(repeat);
    for (uint32_t i = 0; i < carried->count; i++) {
        if (!reads_earlier(w, repeat->operands[i], repeat, i))
            continue;
        LINE(w, "const next%" PRIu32 " = ", carried->items[i]->id);
        finish_with_value(w, repeat->operands[i]);
    }
    for (uint32_t i = 0; i < carried->count; i++) {
        LINE(w, "v%" PRIu32 " = ", carried->items[i]->id);
        if (reads_earlier(w, repeat->operands[i], repeat, i))
            weft_text_append(&w->text, "next%" PRIu32 ";", carried->items[i]->id);
        else
            finish_with_value(w, repeat->operands[i]);
    }
}

static void write_region(writer *w, const weft_region *region);

static void write_braces(writer *w, const weft_region *region) {
    weft_text_append(&w->text, "{");
    w->depth++;
    write_region(w, region);
    close_braces(w);
}

static bool is_empty(const weft_region *region) {
    return region->first->op == WEFT_OP_EXIT && region->first->operand_count == 0 && falls_out(region->first);
}

static void write_branch(writer *w, const weft_inst *branch) {
    const weft_region *regions = branch->detail.construct->regions;
    bool is_negated = is_empty(&regions[0]);
    weft_text_append(&w->text, "if (%s", is_negated ? "!(" : "");
    weft_script_write_value(&w->text, w->values, branch->operands[0]);
    weft_text_append(&w->text, "%s) ", is_negated ? ")" : "");
    write_braces(w, &regions[is_negated]);
    if (is_empty(&regions[!is_negated]))
        return;
    weft_text_append(&w->text, " else ");
    write_braces(w, &regions[1]);
}

static void write_loop_header(writer *w, const weft_inst *loop) {
    weft_text_append(&w->text, "for (");
    for (uint32_t i = 0; i < loop->operand_count; i++) {
        weft_text_append(&w->text, "%sv%" PRIu32 " = ", i ? ", " : "let ",
                         weft_merges_set_by(loop)->items[i]->id);
        weft_script_write_value(&w->text, w->values, loop->operands[i]);
    }
    weft_text_append(&w->text, "; ;) ");
}

static bool needs_label(const weft_construct *construct) {
    for (uint32_t i = 0; i < construct->exits.count; i++)
        if (!falls_out(construct->exits.items[i]))
            return true;
    return false;
}

static void write_construct(writer *w, const weft_inst *inst) {
    const weft_construct *construct = inst->detail.construct;
    for (uint32_t i = 0; i < construct->results.count; i++)
        LINE(w, "let v%" PRIu32 ";", construct->results.items[i]->id);
    start_line(w);
    if (needs_label(construct))
        weft_text_append(&w->text, "%s%" PRIu32 ": ", weft_ops[inst->op].text, inst->id);
    if (inst->op == WEFT_OP_LOOP)
        write_loop_header(w, inst);
    if (inst->op == WEFT_OP_IF)
        write_branch(w, inst);
    else
        write_braces(w, &construct->regions[0]);
}

static void write_region(writer *w, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        if (weft_is(inst, WEFT_CONSTRUCT))
            write_construct(w, inst);
        else if (inst->op == WEFT_OP_EXIT)
            write_exit(w, inst);
        else if (inst->op == WEFT_OP_REPEAT)
            write_repeat(w, inst);
        else if (!w->values[inst->id].height)
            write_statement(w, inst);
    }
}

static void declare_extents(writer *w, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        if (!weft_range_is_single(w->fn->interface->params[i].range))
            LINE(w, "const param%" PRIu32 " = params[%" PRIu32 "] | 0;", i, i);
}

static void declare_inputs(writer *w) {
    const weft_interface *interface = w->fn->interface;
    declare_extents(w, WEFT_PARAM_GRID_SIZE, WEFT_PARAM_GRID_SIZE + WEFT_AXIS_COUNT);
    for (uint32_t i = 0; i < interface->array_count; i++) {
        uint32_t first = interface->arrays[i].first_param;
        LINE(w, "const array%" PRIu32 " = arrays[%" PRIu32 "];", i, i);
        declare_extents(w, first + WEFT_ARRAY_PARAM_STRIDE, first + WEFT_ARRAY_PARAM_BOUND);
    }
    for (uint32_t i = 0; i < interface->result_count; i++)
        LINE(w, "const result%" PRIu32 " = results[%" PRIu32 "];", i, i);
    for (uint32_t id = 0; id < w->fn->insts.count; id++)
        if (w->fn->insts.items[id]->op == WEFT_OP_PARAM && w->values[id].use_count)
            write_statement(w, w->fn->insts.items[id]);
}

static void declare_locals(writer *w) {
    static const weft_element elements[] = {[WEFT_BOOL] = WEFT_UINT8,
                                            [WEFT_I32] = WEFT_INT32,
                                            [WEFT_I64] = WEFT_FLOAT64,
                                            [WEFT_F32] = WEFT_FLOAT32,
                                            [WEFT_F64] = WEFT_FLOAT64};
    for (uint32_t i = 0; i < w->fn->locals.count; i++) {
        const weft_local *local = w->fn->locals.items[i];
        const char *contents = local->table ? weft_script_list_literal(w->job, local->table, local->length)
                                            : weft_script_number_literal(w->job, local->length);
        LINE(w, "const local%" PRIu32 " = new %s(%s);", local->index,
             weft_script_array_class(elements[local->type]), contents);
    }
}

static void write_cell(writer *w) {
    for (uint32_t i = 0; i < w->fn->locals.count; i++) {
        const weft_local *local = w->fn->locals.items[i];
        if (!local->is_initialized && !local->table)
            LINE(w, "local%" PRIu32 ".fill(0);", local->index);
    }
    write_region(w, &w->fn->body);
}

static const char *grid_size(const writer *w, uint32_t axis) {
    return weft_script_extent(w->job, w->fn, WEFT_PARAM_GRID_SIZE + axis);
}

static void write_grid(writer *w) {
    static const char *const loops[][2] = {
        {"x = 0; x", "x++, cell++"}, {"y = 0; y", "y++"}, {"z = 0, cell = 0; z", "z++"}};
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0; w->depth++)
        LINE(w, "for (let %s < %s; %s) {", loops[axis][0], grid_size(w, axis), loops[axis][1]);
    write_cell(w);
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        close_braces(w);
}

const char *weft_script_function(weft_job *job, const weft_func *fn, uint32_t depth) {
    writer w = {job, fn, .depth = depth + 1};
    w.values = weft_script_plan_values(job, fn);
    w.text.job = job;
    weft_text_append(&w.text, "function (params, arrays, results) {");
    declare_inputs(&w);
    declare_locals(&w);
    write_grid(&w);
    close_braces(&w);
    return w.text.bytes;
}
