/* Gives a function a second version for the tiles that lie within one period of a division by a param. There
 * the quotient is the same in all lanes and the remainder steps with them, so one scalar division serves the
 * tile, and reads at such indices are plain loads.
 *
 *   a[div(x, s) * 2 * s + rem(x, s)]   becomes   if (any lane leaves the period of the first) the same
 *                                                else a[div(first x, s) * 2 * s + rem(first x, s) + lane] */
#include "ir/rewrite.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

enum { MAX_SIZE = 300, MAX_DEPTH = 6, LEAST_PERIOD = 64, MAX_STRIDE = 2 };

typedef struct versioner {
    weft_rewriter r;
    const weft_func *fn;
    bool *is_divided;   /* whether each instruction is such a DIV or REM, by id */
    weft_inst **shared; /* what stands for each of those in the second version, or NULL for the first */
} versioner;

static bool needs_only_leaves(const weft_inst *value, int depth) {
    bool is_so = weft_is(value, WEFT_PURE) && value->op != WEFT_OP_LOAD && depth < MAX_DEPTH;
    for (uint32_t i = 0; is_so && i < value->operand_count; i++)
        is_so = needs_only_leaves(value->operands[i], depth + 1);
    return is_so;
}

static bool has_long_period(const weft_ranges *ranges, const weft_lanes *lanes, const weft_inst *inst) {
    weft_lanes dividend = lanes[inst->operands[0]->id];
    return dividend.variation == WEFT_LINEAR && dividend.stride > 0 && dividend.stride <= MAX_STRIDE &&
           lanes[inst->operands[1]->id].variation == WEFT_UNIFORM &&
           weft_range_of_operand(ranges, inst, 0).low >= 0 &&
           weft_range_of_operand(ranges, inst, 1).high >= LEAST_PERIOD && needs_only_leaves(inst, 0);
}

static weft_inst *compute_first(weft_rewriter *r, const weft_inst *value) {
    for (uint32_t i = 0; i < value->operand_count; i++)
        r->map[value->operands[i]->id] = compute_first(r, value->operands[i]);
    return weft_rewrite_copy(r, value);
}

/* Returns what a division gives within the first lane's period, and adds to `strays` the test of leaving it.
 * A dividend that is not negative has just one remainder below the divisor, so the test proves the values. */
static weft_inst *divide_once(weft_rewriter *r, const weft_inst *old, weft_inst **strays) {
    weft_builder *b = &r->build;
    weft_inst *dividend = compute_first(r, old->operands[0]), *divisor = compute_first(r, old->operands[1]);
    weft_inst *first =
        weft_build_verbatim(b, WEFT_OP_FIRST, WEFT_I32, (weft_detail){0}, (weft_inst *[4]){dividend});
    weft_inst *remainder =
        weft_build_binary(b, WEFT_OP_ADD, weft_build_binary(b, WEFT_OP_REM, first, divisor),
                          weft_build_binary(b, WEFT_OP_SUB, dividend, first));
    weft_inst *is_inside =
        weft_build_binary(b, WEFT_OP_INSIDE, remainder, weft_build_with(b, WEFT_OP_MAX, divisor, 0));
    *strays = weft_build_binary(b, WEFT_OP_OR, *strays, weft_build_unary(b, WEFT_OP_NOT, is_inside));
    return old->op == WEFT_OP_REM ? remainder : weft_build_binary(b, WEFT_OP_DIV, first, divisor);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const versioner *v = (versioner *)r;
    if (v->shared && v->shared[old->id])
        return v->shared[old->id];
    return old->op == WEFT_OP_OUTPUT ? NULL : weft_rewrite_copy(r, old);
}

/* Builds the function's body, and leaves the branch with what it would output. */
static void copy_version(versioner *v, weft_inst *branch) {
    weft_rewriter *r = &v->r;
    weft_rewrite_contents(r, &v->fn->body);
    r->passed.count = 0;
    WEFT_EACH_INST (inst, &v->fn->body)
        if (inst->op == WEFT_OP_OUTPUT)
            WEFT_PUSH(r->build.job, r->passed, weft_new_operand(r, inst, 0));
    if (weft_is_reachable(&r->build))
        weft_build_exit(&r->build, branch, r->passed.items, r->passed.count);
}

static weft_func *version(weft_job *job, versioner *v) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    const weft_insts *insts = &v->fn->insts;
    weft_builder *b = &v->r.build;
    v->r = (weft_rewriter){.build = weft_builder_start(job, v->fn),
                           .hooks = &hooks,
                           .map = WEFT_NEW_ARRAY(job, weft_inst *, insts->count)};
    weft_inst **shared = WEFT_NEW_ARRAY(job, weft_inst *, insts->count);
    weft_inst *strays = weft_build_constant(b, WEFT_BOOL, false);
    for (uint32_t id = 0; id < insts->count; id++) {
        if (weft_is(insts->items[id], WEFT_LEAF))
            v->r.map[id] = weft_rewrite_copy(&v->r, insts->items[id]);
        else if (v->is_divided[id])
            shared[id] = divide_once(&v->r, insts->items[id], &strays);
    }
    strays = weft_build_verbatim(b, WEFT_OP_ANY, WEFT_BOOL, (weft_detail){0}, (weft_inst *[4]){strays});
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &strays, 1);
    copy_version(v, branch);
    weft_build_else(b, branch);
    v->shared = shared;
    copy_version(v, branch);
    weft_build_close(b, branch);
    uint32_t count = 0;
    WEFT_EACH_INST (inst, &v->fn->body)
        if (inst->op == WEFT_OP_OUTPUT && weft_is_reachable(b))
            weft_build_verbatim(b, inst->op, inst->type, inst->detail,
                                (weft_inst *[4]){branch->detail.construct->results.items[count++]});
    return b->fn;
}

static bool divides_by_variable(const weft_inst *inst) {
    return (inst->op == WEFT_OP_DIV || inst->op == WEFT_OP_REM) && inst->type == WEFT_I32 &&
           inst->operands[1]->op != WEFT_OP_CONST;
}

const weft_func *weft_version_quotients(weft_job *job, const weft_func *fn) {
    bool has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        has_work |= divides_by_variable(fn->insts.items[id]);
    if (!has_work || fn->insts.count > MAX_SIZE)
        return fn;
    const weft_ranges *ranges = weft_find_ranges(job, fn);
    const weft_lanes *lanes = weft_classify_lanes(job, fn, ranges, false);
    versioner v = {.fn = fn, .is_divided = WEFT_NEW_ARRAY(job, bool, fn->insts.count)};
    has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        has_work |= v.is_divided[id] = divides_by_variable(inst) && has_long_period(ranges, lanes, inst);
    }
    return has_work ? weft_prune(job, version(job, &v)) : fn;
}
