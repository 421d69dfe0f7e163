/* Finds the arrays that a kernel writes. A variable may hold any array of its shape as far as lowering knows,
 * so a write through it has a guarded STORE for each. SSA form shows which of those can run. */
#include "lower/in_place.h"

/* Returns whether a value, which may be a choice among constants, may be `number`. `seen` has the number of
 * the last search that came to each instruction. */
static bool may_be(weft_lowerer *l, const weft_inst *start, double number, uint32_t *seen, uint32_t search) {
    WEFT_VECTOR(const weft_inst *) work = {0};
    WEFT_PUSH(l->job, work, start);
    while (work.count) {
        const weft_inst *value = work.items[--work.count];
        if (seen[value->id] == search)
            continue;
        seen[value->id] = search;
        bool is_merge = weft_is(value, WEFT_MERGES), is_select = value->op == WEFT_OP_SELECT;
        if (value->op == WEFT_OP_CONST ? weft_constant_number(value) == number : !is_merge && !is_select)
            return true;
        for (uint32_t i = 0; is_merge && i < weft_incoming_count(value); i++)
            WEFT_PUSH(l->job, work, weft_incoming(value, i));
        for (uint32_t i = 1; is_select && i < value->operand_count; i++)
            WEFT_PUSH(l->job, work, value->operands[i]);
    }
    return false;
}

static bool may_hold(weft_lowerer *l, const weft_inst *guard, uint32_t *seen, uint32_t *search_count) {
    if (guard->op == WEFT_OP_AND)
        return may_hold(l, guard->operands[0], seen, search_count) &&
               may_hold(l, guard->operands[1], seen, search_count);
    return guard->op != WEFT_OP_EQ || guard->operands[1]->op != WEFT_OP_CONST ||
           may_be(l, guard->operands[0], weft_constant_number(guard->operands[1]), seen, ++*search_count);
}

static const char *objection_to_writing(const weft_lowerer *l, const weft_input_array *array) {
    if (!array->is_argument)
        return "Constants are read-only; pass this array as an argument to write to it";
    if (l->request->interface->collective.kind)
        return "A kernel that reduces or scatters cannot write to its arguments; use a kernel of its own for "
               "that";
    if (array->is_field)
        return "A list of records is read-only; pass a record of arrays to write to it";
    if (array->elements && array->elements->is_image)
        return "An image is read-only; draw a new one with `this.color`";
    return NULL;
}

static void mark_arguments(weft_lowerer *l, const weft_input *input) {
    if (input->kind == WEFT_ARRAY)
        l->arrays[input->index].is_argument = true;
    for (uint32_t i = 0; i < input->count; i++)
        mark_arguments(l, &input->items[i]);
}

bool weft_mark_written_arrays(weft_lowerer *l) {
    const weft_func *fn = l->build.fn;
    weft_interface *interface = fn->interface;
    uint32_t *seen = l->has_written ? WEFT_NEW_ARRAY(l->job, uint32_t, fn->insts.count) : NULL,
             search_count = 0;
    bool has_new = false;
    mark_arguments(l, &l->request->arguments);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        interface->logs |= inst->op == WEFT_OP_PRINT;
        if (!seen || (inst->op != WEFT_OP_STORE && inst->op != WEFT_OP_UPDATE) ||
            interface->arrays[inst->detail.index].is_written ||
            !may_hold(l, inst->operands[0], seen, &search_count))
            continue;
        const weft_input_array *array = &l->arrays[inst->detail.index];
        const char *objection = objection_to_writing(l, array);
        if (objection)
            WEFT_REFUSE(l->job, fn->reads->items[inst->detail.read].span, "%s", objection);
        if (array->elements)
            array->elements->lacks_kinds = !array->kinds && array->tag != WEFT_TAG_NUMBER;
        interface->arrays[inst->detail.index].is_written = interface->writes_in_place = has_new = true;
    }
    return has_new;
}
