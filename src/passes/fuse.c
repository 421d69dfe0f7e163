/* Joins a float32 product that has one use to the sum or difference that uses it.
 *
 *   add (mul a, b), c   becomes   fma a, b, c
 *
 * This changes the rounding, so it is done once, before any value is compiled in; no backend fuses by itself.
 */
#include "ir/rewrite.h"
#include "passes/passes.h"

typedef struct fuser {
    weft_rewriter r;
    uint32_t *use_counts;
} fuser;

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    if (old->type != WEFT_F32 || (old->op != WEFT_OP_ADD && old->op != WEFT_OP_SUB))
        return weft_rewrite_copy(r, old);
    /* The later product first: in a running sum, that leaves one operation between one total and the next. */
    for (uint32_t side = 2; side-- > 0;) {
        const weft_inst *product = old->operands[side];
        if (product->op != WEFT_OP_MUL || ((fuser *)r)->use_counts[product->id] != 1)
            continue;
        weft_inst *operands[4] = {weft_new_operand(r, product, 0), weft_new_operand(r, product, 1),
                                  weft_new_operand(r, old, 1 - side)};
        if (old->op == WEFT_OP_SUB) {
            weft_inst **negated = &operands[side == 1 ? 1 : 2];
            *negated = weft_build_unary(&r->build, WEFT_OP_NEG, *negated);
        }
        return weft_build(&r->build, WEFT_OP_FMA, WEFT_F32, (weft_detail){0}, operands);
    }
    return weft_rewrite_copy(r, old);
}

weft_func *weft_fuse_multiplies(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    fuser f = {.use_counts = WEFT_NEW_ARRAY(job, uint32_t, fn->insts.count)};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        for (uint32_t i = 0; i < fn->insts.items[id]->operand_count; i++)
            f.use_counts[fn->insts.items[id]->operands[i]->id]++;
    return weft_rewrite(job, fn, &f.r, &hooks);
}
