/* Matches the IR of the checks that stop a loop, or a nest of loops, at the limit on idle trips. */
#include "passes/analysis/limit_check.h"

bool weft_is_limit_check(const weft_inst *inst) {
    if (inst->op != WEFT_OP_IF || inst->operands[0]->op != WEFT_OP_LE ||
        weft_checked_report(inst)->op != WEFT_OP_REPORT)
        return false;
    const weft_inst *count = weft_checked_count(inst);
    const weft_inst *last = inst->detail.construct->regions[0].last;
    return count->op == WEFT_OP_CARRIED && count->detail.target == weft_parent(inst) &&
           last->op == WEFT_OP_EXIT && last->detail.target == weft_parent(inst);
}

const weft_inst *weft_limit_check_of(const weft_inst *loop) {
    WEFT_EACH_INST (inst, &loop->detail.construct->regions[0])
        if (weft_is_limit_check(inst))
            return loop->detail.construct->repeat ? inst : NULL;
    return NULL;
}

bool weft_checks_every_trip(const weft_inst *check) {
    return weft_incoming(weft_checked_count(check), 1)->op == WEFT_OP_ADD;
}

bool weft_is_nest_check(const weft_inst *inst) {
    return inst->op == WEFT_OP_IF && inst->operands[0]->op == WEFT_OP_LT && weft_parent(inst) &&
           weft_parent(inst)->op == WEFT_OP_LOOP && weft_checked_report(inst)->op == WEFT_OP_REPORT &&
           weft_is(weft_checked_limit(inst), WEFT_LEAF) && weft_checked_count(inst)->type == WEFT_I32;
}

bool weft_limits_inner_loops(const weft_inst *loop, const weft_inst *limit) {
    WEFT_EACH_INST (inst, &loop->detail.construct->regions[0])
        if (weft_is_nest_check(inst) && weft_checked_limit(inst) == limit)
            return true;
    return false;
}
