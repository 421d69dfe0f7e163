/* If-conversion: it runs both sides of a cheap IF and selects between their results, which suits SIMD lanes
 * and turns `&&` into AND. It changes no result.
 *
 *   %r = if %c { exit (load true, %i) } else { exit (0) }   becomes   %r = select %c, (load %c, %i), 0
 *
 * A read keeps the branch's condition in its guard, since range analysis may have dropped a check on the
 * strength of that condition. */
#include "ir/rewrite.h"
#include "passes/analysis/cost.h"
#include "passes/passes.h"

/* This is about the price of a mispredicted branch. */
enum { MAX_CONVERTED_COST = 32 };

enum { EMULATED_SUM_COST = 100 };

typedef struct converter {
    weft_rewriter r;
    bool is_float64_slow;
    uint32_t *cost;  /* the cost of each IF once converted, by id */
    weft_inst *path; /* the condition under which the code at hand really runs; NULL outside a converted IF */
} converter;

static uint32_t converted_cost(const converter *f, const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    uint32_t cost = parts->results.count;
    for (uint32_t i = 0; i < 2; i++) {
        WEFT_EACH_INST (inst, &parts->regions[i]) {
            if (inst->op == WEFT_OP_IF && inst->next)
                cost += f->cost[inst->id];
            else if (weft_is(inst, WEFT_PURE) || inst->op == WEFT_OP_GET)
                cost += f->is_float64_slow && inst->type == WEFT_F64 && inst->op == WEFT_OP_ADD
                            ? EMULATED_SUM_COST
                            : weft_cost_of(inst);
            else if (inst->op != WEFT_OP_EXIT || inst->detail.target != branch)
                return MAX_CONVERTED_COST + 1;
        }
    }
    return cost > MAX_CONVERTED_COST ? MAX_CONVERTED_COST + 1 : cost;
}

static void convert(converter *f, const weft_inst *old) {
    weft_builder *b = &f->r.build;
    const weft_construct *parts = old->detail.construct;
    weft_inst *outer_path = f->path;
    weft_inst *condition = weft_new_operand(&f->r, old, 0);
    for (uint32_t i = 0; i < 2; i++) {
        f->path = i ? weft_build_unary(b, WEFT_OP_NOT, condition) : condition;
        if (outer_path)
            f->path = weft_build_binary(b, WEFT_OP_AND, outer_path, f->path);
        weft_rewrite_contents(&f->r, &parts->regions[i]);
    }
    f->path = outer_path;
    for (uint32_t i = 0; i < parts->results.count; i++)
        f->r.map[parts->results.items[i]->id] =
            weft_build_select(b, condition, weft_new_operand(&f->r, parts->regions[0].last, i),
                              weft_new_operand(&f->r, parts->regions[1].last, i));
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    converter *f = (converter *)r;
    if (old->op == WEFT_OP_IF && f->cost[old->id] <= MAX_CONVERTED_COST) {
        convert(f, old);
        return NULL;
    }
    if (!f->path || (old->op != WEFT_OP_LOAD && old->op != WEFT_OP_GET))
        return weft_rewrite_copy(r, old);
    weft_inst *operands[4] = {
        weft_build_binary(&r->build, WEFT_OP_AND, f->path, weft_new_operand(r, old, 0))};
    for (uint32_t i = 1; i < old->operand_count; i++)
        operands[i] = weft_new_operand(r, old, i);
    return weft_build(&r->build, old->op, old->type, old->detail, operands);
}

weft_func *weft_convert_ifs(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    converter f = {.is_float64_slow = fn->is_typed && fn->interface->lacks_float64,
                   .cost = WEFT_NEW_ARRAY(job, uint32_t, fn->insts.count)};
    bool has_work = false;
    for (uint32_t i = fn->insts.count; i-- > 0;) {
        if (fn->insts.items[i]->op == WEFT_OP_IF) {
            f.cost[i] = converted_cost(&f, fn->insts.items[i]);
            has_work |= f.cost[i] <= MAX_CONVERTED_COST;
        }
    }
    return has_work ? weft_rewrite(job, fn, &f.r, &hooks) : fn;
}
