/* Contracts a float32 product and its addition into one fused multiply-add, in a sum that a loop accumulates.
 *
 *   loop (%s) { repeat add %s, (mul a, b) }   becomes   loop (%s) { repeat fma a, b, %s }
 *
 * Anywhere else, rounding one product and not another would keep `a * a - b * b` from being 0 when `a` equals
 * `b`. For the same reason a sum that both gains and loses products is left alone. This changes the rounding,
 * so it is done once, before any value is compiled in; no backend contracts by itself. */
#include "ir/rewrite.h"
#include "passes/passes.h"

enum { MAX_DEPTH = 256, GAINS = 1, LOSES = 2 };

/* What is known of a value, for the last accumulator whose search met it. */
typedef struct visit {
    const weft_inst *accumulator;
    bool holds_it;
} visit;

typedef struct contractor {
    weft_rewriter r;
    weft_job *job;
    uint32_t *use_counts;
    const weft_inst **products; /* the product to contract into each sum or difference, or NULL, by id */
    visit *visits;

    /* These hold the search in hand: its accumulator, which is a CARRIED or the SET of a local's element, and
     * what it has found. */
    const weft_inst *accumulator;
    weft_insts steps;
    unsigned directions;
} contractor;

static bool is_accumulator(const contractor *f, const weft_inst *value) {
    const weft_inst *set = f->accumulator;
    return value == set ||
           (set->op == WEFT_OP_SET && value->op == WEFT_OP_GET && value->detail.local == set->detail.local &&
            value->operands[1] == set->operands[1]);
}

static bool holds_accumulator(contractor *f, weft_inst *value, int depth);

static bool adds_to_accumulator(contractor *f, weft_inst *sum, int depth) {
    for (uint32_t side = 0; side < (sum->op == WEFT_OP_ADD ? 2U : 1U); side++) {
        if (!holds_accumulator(f, sum->operands[side], depth))
            continue;
        const weft_inst *term = sum->operands[1 - side];
        if (term->op == WEFT_OP_MUL)
            f->directions |= sum->op == WEFT_OP_ADD ? GAINS : LOSES;
        if (term->op == WEFT_OP_MUL && f->use_counts[term->id] == 1) {
            WEFT_PUSH(f->job, f->steps, sum);
            WEFT_PUSH(f->job, f->steps, sum->operands[1 - side]);
        }
        return true;
    }
    return false;
}

/* Returns whether `value` is, on some path, the accumulator plus or minus some terms. */
static bool holds_accumulator(contractor *f, weft_inst *value, int depth) {
    visit *seen = &f->visits[value->id];
    if (is_accumulator(f, value))
        return true;
    if (seen->accumulator == f->accumulator)
        return seen->holds_it;
    if (depth == MAX_DEPTH || (f->accumulator->op == WEFT_OP_CARRIED && value->id < f->accumulator->id))
        return false;
    *seen = (visit){f->accumulator, false};
    if (value->op == WEFT_OP_ADD || value->op == WEFT_OP_SUB)
        seen->holds_it = adds_to_accumulator(f, value, depth + 1);
    for (uint32_t i = 1; value->op == WEFT_OP_SELECT && i < value->operand_count; i++)
        seen->holds_it |= holds_accumulator(f, value->operands[i], depth + 1);
    for (uint32_t i = 0; weft_is(value, WEFT_MERGES) && i < weft_incoming_count(value); i++)
        if (value->op == WEFT_OP_RESULT || i == 0)
            seen->holds_it |= holds_accumulator(f, weft_incoming(value, i), depth + 1);
    return seen->holds_it;
}

static void find_products(contractor *f, const weft_inst *accumulator, weft_inst *next) {
    f->accumulator = accumulator;
    f->steps.count = f->directions = 0;
    if (next->type == WEFT_F32 && holds_accumulator(f, next, 0) && f->directions != (GAINS | LOSES))
        for (uint32_t i = 0; i < f->steps.count; i += 2)
            f->products[f->steps.items[i]->id] = f->steps.items[i + 1];
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    const weft_inst *product = ((contractor *)r)->products[old->id];
    if (!product)
        return weft_rewrite_copy(r, old);
    weft_inst *factor = weft_new_operand(r, product, 1);
    weft_inst *operands[4] = {weft_new_operand(r, product, 0),
                              old->op == WEFT_OP_SUB ? weft_build_unary(&r->build, WEFT_OP_NEG, factor)
                                                     : factor,
                              weft_new_operand(r, old, old->operands[0] == product)};
    return weft_build(&r->build, WEFT_OP_FMA, WEFT_F32, (weft_detail){0}, operands);
}

weft_func *weft_contract_fma(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    contractor f = {.job = job,
                    .use_counts = WEFT_NEW_ARRAY(job, uint32_t, fn->insts.count),
                    .products = WEFT_NEW_ARRAY(job, const weft_inst *, fn->insts.count),
                    .visits = WEFT_NEW_ARRAY(job, visit, fn->insts.count)};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        for (uint32_t i = 0; i < fn->insts.items[id]->operand_count; i++)
            f.use_counts[fn->insts.items[id]->operands[i]->id]++;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_CARRIED && weft_incoming_count(inst) == 2)
            find_products(&f, inst, weft_incoming(inst, 1));
        else if (inst->op == WEFT_OP_SET && weft_loop_around(inst))
            find_products(&f, inst, inst->operands[2]);
    }
    return weft_rewrite(job, fn, &f.r, &hooks);
}
