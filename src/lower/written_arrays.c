/* Finds the arrays that a kernel writes. A variable may hold any array of its shape as far as lowering knows,
 * so a write through it has a guarded STORE for each. SSA form shows which of those can run. */
#include "ir/choices.h"
#include "lower/in_place.h"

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
    weft_choices *choices = l->has_written ? weft_find_choices(l->job, fn) : NULL;
    bool has_new = false;
    mark_arguments(l, &l->request->arguments);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        interface->logs |= inst->op == WEFT_OP_PRINT;
        if (!choices || (inst->op != WEFT_OP_STORE && inst->op != WEFT_OP_UPDATE) ||
            interface->arrays[inst->detail.index].is_written || !weft_may_hold(choices, inst->operands[0]))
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
