/* Propagates uniformity and divergence through a function until nothing changes, and then adds the stride
 * analyses. */
#include "passes/analysis/uniformity.h"

#include <math.h>
#include <stdlib.h>

#include "passes/analysis/induction_stride.h"
#include "passes/analysis/stride_speculation.h"

/* Lane 0 of a linear i32 may be masked off and out of range. Within these limits it has at least not
 * wrapped. */
enum { MAX_STRIDE = 1 << 16, MAX_UNWRAPPED = 1 << 30 };

typedef struct classifier {
    const weft_func *fn;
    const weft_ranges *ranges;
    weft_lanes *lanes;
    bool has_rows, has_changed;
} classifier;

static const weft_lanes varying = {.variation = WEFT_VARYING};

static weft_lanes with_stride(int64_t stride) {
    if (llabs(stride) > MAX_STRIDE)
        return varying;
    return (weft_lanes){.variation = stride ? WEFT_LINEAR : WEFT_UNIFORM, .stride = (int32_t)stride};
}

static weft_lanes join(weft_lanes a, weft_lanes b) {
    if (a.variation == WEFT_UNSEEN || b.variation == WEFT_UNSEEN)
        return a.variation == WEFT_UNSEEN ? b : a;
    weft_lanes joined = a.variation == b.variation && a.stride == b.stride ? a : varying;
    joined.differs_by_row = a.differs_by_row || b.differs_by_row;
    return joined;
}

/* Classifies a choice between values like `arms`, where lanes choose differently. */
static weft_lanes mixed(weft_lanes arms) {
    return (weft_lanes){.variation = WEFT_VARYING, .differs_by_row = arms.differs_by_row};
}

/* Classifies an integer op that has a linear operand and no varying one. */
static weft_lanes step_through(const classifier *c, const weft_inst *inst, weft_lanes a, weft_lanes b) {
    const weft_inst *right = inst->operands[inst->operand_count - 1];
    int64_t constant = right->detail.constant.integer;
    bool is_by_constant = right->op == WEFT_OP_CONST && constant >= -MAX_STRIDE && constant <= MAX_STRIDE;
    switch (inst->op) {
    case WEFT_OP_ADD: return with_stride(a.stride + b.stride);
    case WEFT_OP_SUB: return with_stride(a.stride - b.stride);
    case WEFT_OP_NEG: return with_stride(-a.stride);
    case WEFT_OP_MUL: return is_by_constant ? with_stride(a.stride * constant) : varying;
    case WEFT_OP_SHL:
        return is_by_constant ? with_stride(a.stride * ((int64_t)1 << (constant & 31))) : varying;
    case WEFT_OP_CONVERT:
        return inst->type == WEFT_I32 || weft_range_is_whole_within(weft_range_of_operand(c->ranges, inst, 0),
                                                                    -MAX_UNWRAPPED, MAX_UNWRAPPED)
                   ? with_stride(a.stride)
                   : varying;
    default: return varying;
    }
}

static weft_lanes classify_op(const classifier *c, const weft_inst *inst) {
    weft_variation widest = WEFT_UNIFORM;
    bool differs_by_row = false;
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        weft_lanes operand = c->lanes[inst->operands[i]->id];
        widest = operand.variation > widest ? operand.variation : widest;
        differs_by_row |= operand.differs_by_row;
    }
    weft_lanes result = with_stride(0);
    if (widest != WEFT_UNIFORM) {
        weft_lanes a = c->lanes[inst->operands[0]->id];
        weft_lanes b = c->lanes[inst->operands[inst->operand_count - 1]->id];
        if (inst->op == WEFT_OP_SELECT) {
            weft_lanes arms = join(c->lanes[inst->operands[1]->id], b);
            result = a.variation == WEFT_UNIFORM ? arms : mixed(arms);
        } else {
            result =
                widest == WEFT_LINEAR && weft_is_integer(inst->type) ? step_through(c, inst, a, b) : varying;
        }
    }
    result.differs_by_row = differs_by_row;
    return result;
}

static weft_lanes classify_value(const classifier *c, const weft_inst *inst) {
    if (inst->op == WEFT_OP_THREAD) {
        weft_lanes thread = with_stride(inst->detail.index == 0);
        thread.differs_by_row = c->has_rows && inst->detail.index == 1;
        return thread;
    }
    if ((inst->op == WEFT_OP_GET && !inst->detail.local->table) || weft_reads_written(inst))
        return (weft_lanes){.variation = WEFT_VARYING, .differs_by_row = c->has_rows};
    if (inst->op == WEFT_OP_ANY || inst->op == WEFT_OP_GREATEST || inst->op == WEFT_OP_ELECT ||
        inst->op == WEFT_OP_LANE)
        return with_stride(0);
    if (inst->op == WEFT_OP_TOP || inst->op == WEFT_OP_ROW)
        return (weft_lanes){.variation = WEFT_UNIFORM, .differs_by_row = inst->op == WEFT_OP_ROW};
    if (inst->op == WEFT_OP_FIRST)
        return (weft_lanes){.variation = WEFT_UNIFORM,
                            .differs_by_row = c->lanes[inst->operands[0]->id].differs_by_row};
    if (inst->op == WEFT_OP_RELOAD)
        return (weft_lanes){.variation =
                                inst->detail.precomputed->axes & WEFT_ALONG_X ? WEFT_VARYING : WEFT_UNIFORM,
                            .differs_by_row = c->has_rows && inst->detail.precomputed->axes & WEFT_ALONG_Y};
    if (!weft_is(inst, WEFT_MERGES))
        return classify_op(c, inst);
    weft_lanes merged = {0};
    for (uint32_t i = 0; i < weft_incoming_count(inst); i++)
        merged = join(merged, c->lanes[weft_incoming(inst, i)->id]);
    if (inst->op == WEFT_OP_RESULT && c->lanes[inst->detail.target->id].is_divergent) {
        merged = mixed(merged);
        merged.differs_by_row = c->has_rows;
    }
    return merged;
}

static void set_flag(classifier *c, bool *flag) {
    c->has_changed |= !*flag;
    *flag = true;
}

/* An exit is divergent if a construct between it and its target has masked some lanes off. */
static void classify_exit(classifier *c, const weft_inst *exit) {
    const weft_inst *target = exit->detail.target;
    bool is_partial = c->lanes[target->id].is_divergent;
    for (const weft_inst *at = weft_parent(exit); at != target; at = weft_parent(at))
        is_partial |= c->lanes[at->id].is_divergent;
    if (!is_partial)
        return;
    set_flag(c, &c->lanes[target->id].is_divergent);
    for (const weft_inst *at = weft_parent(exit); at != target; at = weft_parent(at))
        set_flag(c, &c->lanes[at->id].has_partial_exit);
}

static void classify(classifier *c, const weft_inst *inst) {
    weft_lanes *known = &c->lanes[inst->id];
    if (inst->op == WEFT_OP_IF) {
        weft_lanes condition = c->lanes[inst->operands[0]->id];
        if (condition.variation != WEFT_UNIFORM || condition.differs_by_row)
            set_flag(c, &known->is_divergent);
    } else if (inst->op == WEFT_OP_EXIT) {
        classify_exit(c, inst);
    } else if (inst->type != WEFT_VOID) {
        weft_lanes joined = join(*known, classify_value(c, inst));
        c->has_changed |=
            joined.variation != known->variation || joined.differs_by_row != known->differs_by_row;
        *known = joined;
    }
}

static bool never_wraps(const weft_ranges *ranges, const weft_inst *inst) {
    if (inst->type != WEFT_I32 ||
        (inst->op != WEFT_OP_ADD && inst->op != WEFT_OP_SUB && inst->op != WEFT_OP_MUL))
        return false;
    weft_range a = weft_range_of_operand(ranges, inst, 0), b = weft_range_of_operand(ranges, inst, 1);
    double left = fmax(-a.low, a.high), right = fmax(-b.low, b.high);
    return weft_range_has_numbers(a) && weft_range_has_numbers(b) &&
           (inst->op == WEFT_OP_MUL ? left * right : left + right) <= MAX_UNWRAPPED;
}

const weft_lanes *weft_single_lane(weft_job *job, const weft_func *fn, const weft_ranges *ranges) {
    weft_lanes *lanes = WEFT_NEW_ARRAY(job, weft_lanes, fn->insts.count);
    for (uint32_t i = 0; i < fn->insts.count; i++)
        lanes[i] =
            (weft_lanes){.variation = WEFT_UNIFORM, .never_wraps = never_wraps(ranges, fn->insts.items[i])};
    return lanes;
}

const weft_lanes *weft_classify_lanes(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                      bool has_rows) {
    classifier c = {fn, ranges, WEFT_NEW_ARRAY(job, weft_lanes, fn->insts.count), has_rows, true};
    while (c.has_changed) {
        c.has_changed = false;
        for (uint32_t i = 0; i < fn->insts.count; i++)
            classify(&c, fn->insts.items[i]);
    }
    for (uint32_t i = 0; i < fn->insts.count; i++)
        c.lanes[i].never_wraps = never_wraps(ranges, fn->insts.items[i]);
    weft_guess_strides(fn, ranges, c.lanes);
    weft_find_induction_strides(fn, ranges, c.lanes);
    return c.lanes;
}

bool weft_load_stride(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load, int64_t *stride) {
    const weft_array_info *array = &fn->interface->arrays[load->detail.index];
    const weft_param *strides = &fn->interface->params[array->first_param + WEFT_ARRAY_PARAM_STRIDE];
    *stride = 0;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        weft_lanes index = lanes[load->operands[1 + axis]->id];
        if (index.variation == WEFT_UNIFORM)
            continue;
        if (index.variation == WEFT_VARYING || (axis > 0 && !weft_range_is_single(strides[axis - 1].range)))
            return false;
        *stride += index.stride * (axis == 0 ? array->components : (int64_t)strides[axis - 1].range.low);
    }
    return true;
}
