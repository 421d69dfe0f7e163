/* Clamps an index that is rounded data, plus or minus a little, so that it can be computed in float32.
 *
 *   a[Math.floor(u) + 1]   becomes   a[min(max(Math.floor(u), -2^23), 2^23) + 1]
 *
 * The sum needs float64 to be exact for a huge u, but it is then outside the array whatever its last bits. So
 * the one unbounded term is clamped, where the array's size and all the other terms together stay below the
 * clamp. NaN passes through. Every TO_INDEX of an unbounded value must still have its INSIDE, as it has
 * before fold_by_ranges.c runs. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/ranges.h"
#include "passes/passes.h"

enum { MAX_TERMS = 8 };
static const double limit = WEFT_EXACT_IN_F32 / 2;

typedef struct saturator {
    weft_rewriter r;
    const weft_ranges *ranges;
    double *largest_size; /* the largest size that each value indexes, or 0, by old id */
} saturator;

static double magnitude(const saturator *s, const weft_inst *value) {
    weft_range range = weft_range_of_value(s->ranges, value);
    return range.flags & WEFT_MAY_BE_FRACTION ? INFINITY : fmax(-range.low, range.high);
}

/* Returns `value` with its unbounded term clamped, or NULL. `room` is what the bounded ones may still add up
 * to. */
static weft_inst *saturate(saturator *s, const weft_inst *value, double room, int terms) {
    weft_builder *b = &s->r.build;
    weft_op op = value->op;
    if (room <= 0 || terms == MAX_TERMS)
        return NULL;
    if (op != WEFT_OP_ADD && op != WEFT_OP_SUB && op != WEFT_OP_MIN && op != WEFT_OP_MAX) {
        unsigned flags = weft_range_of_value(s->ranges, value).flags;
        if (terms == 0 || flags & (WEFT_MAY_NEED_F64 | WEFT_MAY_BE_FRACTION) || magnitude(s, value) <= limit)
            return NULL;
        return weft_build_with(b, WEFT_OP_MIN, weft_build_with(b, WEFT_OP_MAX, s->r.map[value->id], -limit),
                               limit);
    }
    bool is_second = magnitude(s, value->operands[0]) < magnitude(s, value->operands[1]);
    for (int tries = 0; tries < 2; tries++, is_second = !is_second) {
        weft_inst *operands[] = {weft_new_operand(&s->r, value, 0), weft_new_operand(&s->r, value, 1)};
        operands[is_second] = saturate(s, value->operands[is_second],
                                       room - magnitude(s, value->operands[!is_second]), terms + 1);
        if (operands[is_second])
            return weft_build_binary(b, op, operands[0], operands[1]);
    }
    return NULL;
}

static bool is_index_use(const weft_inst *inst) {
    return (inst->op == WEFT_OP_INSIDE || inst->op == WEFT_OP_TO_INDEX) &&
           inst->operands[0]->type == WEFT_F64;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    saturator *s = (saturator *)r;
    double size = is_index_use(old) ? s->largest_size[old->operands[0]->id] : 0;
    weft_inst *index = size > 0 ? saturate(s, old->operands[0], limit - size, 0) : NULL;
    if (!index)
        return weft_rewrite_copy(r, old);
    weft_inst *operands[] = {index, old->op == WEFT_OP_INSIDE ? weft_new_operand(r, old, 1) : NULL};
    return weft_build(&r->build, old->op, old->type, old->detail, operands);
}

static bool rounds_data(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_CONVERT && inst->type == WEFT_F64 && inst->operands[0]->type == WEFT_F32)
            return true;
    }
    return false;
}

weft_func *weft_saturate_indices(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (!rounds_data(fn))
        return fn;
    saturator s = {.ranges = weft_find_ranges(job, fn),
                   .largest_size = WEFT_NEW_ARRAY(job, double, fn->insts.count)};
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op != WEFT_OP_INSIDE || !is_index_use(inst))
            continue;
        double *largest = &s.largest_size[inst->operands[0]->id];
        *largest = fmax(*largest, magnitude(&s, inst->operands[1]));
    }
    return weft_rewrite(job, fn, &s.r, &hooks);
}
