/* Makes a nest of minima and maxima cheaper where its value is only compared, as in a ray's test of a box.
 * JavaScript's `min` takes several instructions, to keep a NaN and to order the zeros. A comparison cannot
 * tell the zeros apart, and any NaN among the leaves decides it.
 *
 *   max(a, b) <= min(c, d)   becomes   (b < a ? a : b) <= (c < d ? c : d) && no leaf is NaN
 *
 * A minimum is also one instruction wherever ranges rule out NaN and -0, as in a table of whole numbers. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/ranges.h"
#include "passes/passes.h"

/* This bounds the time to list the leaves of one comparison. */
enum { MAX_NODES = 32 };

typedef struct relaxer {
    weft_rewriter r;
    bool *is_exact;    /* whether each value must keep its bits, by id */
    bool *is_ordinary; /* whether each value is a minimum or a maximum that meets no NaN or -0 */
} relaxer;

typedef struct nest {
    const weft_inst *leaves[MAX_NODES + 2];
    uint32_t leaf_count, node_count;
} nest;

static bool is_extreme(const weft_inst *inst) {
    return (inst->op == WEFT_OP_MIN || inst->op == WEFT_OP_MAX) && weft_is_float(inst->type);
}

static void add_leaves(const bool *is_exact, const weft_inst *user, nest *n) {
    for (uint32_t i = 0; i < 2 && n->node_count <= MAX_NODES; i++) {
        const weft_inst *value = user->operands[i];
        if (is_extreme(value) && !is_exact[value->id]) {
            n->node_count++;
            add_leaves(is_exact, value, n);
            continue;
        }
        bool is_new = is_extreme(user) && (value->op != WEFT_OP_CONST || isnan(weft_constant_number(value)));
        for (uint32_t k = 0; k < n->leaf_count; k++)
            is_new &= n->leaves[k] != value;
        if (is_new)
            n->leaves[n->leaf_count++] = value;
    }
}

static bool is_ordering(const weft_inst *inst) {
    return inst->op == WEFT_OP_LT || inst->op == WEFT_OP_LE;
}

/* A single minimum costs no more than its tests for NaN would. */
static bool *find_exact(weft_job *job, const weft_func *fn, bool *has_work) {
    bool *is_exact = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    for (uint32_t id = fn->insts.count; id-- > 0;) {
        const weft_inst *inst = fn->insts.items[id];
        nest n = {0};
        if (is_ordering(inst))
            add_leaves(is_exact, inst, &n);
        bool relaxes = is_extreme(inst) ? !is_exact[id] : n.node_count >= 2 && n.node_count <= MAX_NODES;
        *has_work |= relaxes && is_extreme(inst);
        for (uint32_t i = 0; !relaxes && i < inst->operand_count; i++)
            is_exact[inst->operands[i]->id] = true;
    }
    return is_exact;
}

/* One with a constant is one instruction already. */
static bool *find_ordinary(weft_job *job, const weft_func *fn, bool *has_work) {
    bool *is_ordinary = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    const weft_ranges *ranges = NULL;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (!is_extreme(inst) || inst->operands[1]->op == WEFT_OP_CONST)
            continue;
        ranges = ranges ? ranges : weft_find_ranges(job, fn);
        unsigned flags =
            weft_range_of_operand(ranges, inst, 0).flags | weft_range_of_operand(ranges, inst, 1).flags;
        is_ordinary[id] = !(flags & (WEFT_MAY_BE_NAN | WEFT_MAY_BE_NEGATIVE_ZERO));
        *has_work |= is_ordinary[id];
    }
    return is_ordinary;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    weft_builder *b = &r->build;
    const bool *is_exact = ((relaxer *)r)->is_exact;
    if (is_extreme(old) && (!is_exact[old->id] || ((relaxer *)r)->is_ordinary[old->id])) {
        weft_inst *x = weft_new_operand(r, old, 0), *y = weft_new_operand(r, old, 1);
        bool is_min = old->op == WEFT_OP_MIN;
        return weft_build_select(b, weft_build_binary(b, WEFT_OP_LT, is_min ? x : y, is_min ? y : x), x, y);
    }
    weft_inst *value = weft_rewrite_copy(r, old);
    nest n = {0};
    if (is_ordering(old))
        add_leaves(is_exact, old, &n);
    /* Two numbers are in some order unless one is NaN, and x86-64 tests that in one instruction. */
    weft_inst *are_numbers = NULL;
    for (uint32_t i = 0; i < n.leaf_count; i += 2) {
        weft_inst *x = r->map[n.leaves[i]->id], *y = r->map[n.leaves[i + (i + 1 < n.leaf_count)]->id];
        weft_inst *pair = weft_build_binary(b, WEFT_OP_OR, weft_build_binary(b, WEFT_OP_LE, x, y),
                                            weft_build_binary(b, WEFT_OP_LE, y, x));
        are_numbers = are_numbers ? weft_build_binary(b, WEFT_OP_AND, are_numbers, pair) : pair;
    }
    return are_numbers ? weft_build_binary(b, WEFT_OP_AND, are_numbers, value) : value;
}

const weft_func *weft_relax_extremes(weft_job *job, const weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    bool has_work = false;
    relaxer state = {.is_exact = find_exact(job, fn, &has_work)};
    state.is_ordinary = find_ordinary(job, fn, &has_work);
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &state.r, &hooks)) : fn;
}
