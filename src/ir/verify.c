/* Checks that an IR function is well formed: its types agree, its operands are visible, and its regions end
 * properly. Debug builds run it after every pass. */
#include <inttypes.h>

#include "ir/ir.h"

typedef struct verifier {
    weft_job *job;
    const weft_func *fn;
    const char *stage;
    bool *is_visible; /* whether each value is visible, or the walk is inside each construct, by id */
} verifier;

static _Noreturn void fail(const verifier *v, const weft_inst *inst, const char *rule) {
    weft_job_fail(v->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                  "A fault in Weft, please report it: after %s, %%%" PRIu32 " (%s) breaks the rule that %s",
                  v->stage, inst->id, weft_ops[inst->op].text, rule);
}

static void require(const verifier *v, const weft_inst *inst, bool holds, const char *rule) {
    if (!holds)
        fail(v, inst, rule);
}

static bool have_type(weft_inst *const *values, uint32_t count, weft_type type) {
    for (uint32_t i = 0; i < count; i++)
        if (values[i]->type != type)
            return false;
    return true;
}

static bool matches_merges(const weft_inst *setter) {
    const weft_insts *merges = weft_merges_set_by(setter);
    for (uint32_t i = 0; i < merges->count && i < setter->operand_count; i++)
        if (setter->operands[i]->type != merges->items[i]->type)
            return false;
    return merges->count == setter->operand_count;
}

static bool is_well_typed(const weft_inst *inst) {
    weft_inst *const *in = inst->operands;
    if (weft_is(inst, WEFT_SAME_TYPE))
        return have_type(in, inst->operand_count, inst->type) &&
               (!weft_is(inst, WEFT_INEXACT) || weft_is_float(inst->type));
    if (weft_is(inst, WEFT_COMPARES))
        return inst->type == WEFT_BOOL && have_type(in, inst->operand_count, in[0]->type);
    switch (inst->op) {
    case WEFT_OP_SELECT: return in[0]->type == WEFT_BOOL && have_type(in + 1, 2, inst->type);
    case WEFT_OP_CONVERT: return inst->type != WEFT_BOOL;
    case WEFT_OP_UNSIGNED: return in[0]->type == WEFT_I32 && inst->type != WEFT_I32;
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return weft_is_float(in[0]->type) && inst->type == WEFT_I32;
    case WEFT_OP_LOAD: return in[0]->type == WEFT_BOOL && have_type(in + 1, 3, WEFT_I32);
    case WEFT_OP_GET:
    case WEFT_OP_SET:
        return in[0]->type == WEFT_BOOL && in[1]->type == WEFT_I32 &&
               (inst->op == WEFT_OP_GET ? inst : in[2])->type == inst->detail.local->type;
    case WEFT_OP_SCATTER:
        return in[0]->type == WEFT_BOOL && in[1]->type == WEFT_I32 && weft_is_float(in[2]->type);
    case WEFT_OP_ELEMENT: return have_type(in, inst->operand_count, WEFT_I32);
    case WEFT_OP_FETCH:
    case WEFT_OP_STORE:
    case WEFT_OP_UPDATE: return in[0]->type == WEFT_BOOL && in[1]->type == WEFT_I32;
    case WEFT_OP_PRINT: return in[0]->type == WEFT_I32 && weft_is_float(in[1]->type);
    case WEFT_OP_IF: return in[0]->type == WEFT_BOOL;
    case WEFT_OP_LOOP:
    case WEFT_OP_EXIT:
    case WEFT_OP_REPEAT: return matches_merges(inst);
    default: return true;
    }
}

static void set_visible(const verifier *v, const weft_insts *values, bool is_visible) {
    for (uint32_t i = 0; i < values->count; i++)
        v->is_visible[values->items[i]->id] = is_visible;
}

static void verify_region(const verifier *v, const weft_region *region);

static void verify_construct(const verifier *v, const weft_inst *inst) {
    const weft_construct *construct = inst->detail.construct;
    v->is_visible[inst->id] = true;
    set_visible(v, &construct->carried, true);
    for (uint32_t i = 0; i < weft_region_count(inst); i++) {
        const weft_inst *last = construct->regions[i].last;
        require(v, inst, last && weft_is(last, WEFT_JUMPS | WEFT_CONSTRUCT), "a region has an end");
        verify_region(v, &construct->regions[i]);
    }
    set_visible(v, &construct->carried, false);
    v->is_visible[inst->id] = false;
    set_visible(v, &construct->results, true);
    bool is_dead_end = construct->exits.count == 0;
    require(v, inst, is_dead_end ? !inst->next : inst->next || !weft_parent(inst),
            "code follows just the constructs that are exited");
}

static void verify_inst(const verifier *v, const weft_inst *inst) {
    require(v, inst, inst->id < v->fn->insts.count && v->fn->insts.items[inst->id] == inst, "ids are dense");
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const weft_inst *operand = inst->operands[i];
        if (!operand || operand->id >= v->fn->insts.count || v->fn->insts.items[operand->id] != operand)
            fail(v, inst, "operands belong to the function");
        require(v, inst, weft_is(operand, WEFT_LEAF) || v->is_visible[operand->id], "operands are visible");
    }
    if (inst->op == WEFT_OP_GET || inst->op == WEFT_OP_SET) {
        const weft_local *local = inst->detail.local;
        require(v, inst, local->index < v->fn->locals.count && v->fn->locals.items[local->index] == local,
                "locals belong to the function");
    }
    require(v, inst, is_well_typed(inst), "types agree");
    if (weft_is(inst, WEFT_JUMPS)) {
        require(v, inst, !inst->next, "a jump ends its region");
        require(v, inst, v->is_visible[inst->detail.target->id], "a jump goes to an enclosing construct");
        require(v, inst, inst->op == WEFT_OP_EXIT || weft_parent(inst) == inst->detail.target,
                "a loop repeats from its own body");
    }
    if (weft_is(inst, WEFT_CONSTRUCT))
        verify_construct(v, inst);
    else
        v->is_visible[inst->id] = true;
}

static void verify_region(const verifier *v, const weft_region *region) {
    WEFT_EACH_INST (inst, region) {
        require(v, inst, inst->region == region, "an instruction knows its region");
        verify_inst(v, inst);
    }
    WEFT_EACH_INST (inst, region) {
        v->is_visible[inst->id] = false;
        if (weft_is(inst, WEFT_CONSTRUCT))
            set_visible(v, &inst->detail.construct->results, false);
    }
}

void weft_verify(weft_job *job, const weft_func *fn, const char *stage) {
    verifier v = {job, fn, stage, WEFT_NEW_ARRAY(job, bool, fn->insts.count)};
    verify_region(&v, &fn->body);
}
