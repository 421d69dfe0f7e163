#include "passes/analysis/dependence.h"

typedef struct finder {
    weft_axes *axes;     /* by id; of a construct, what decides how it is left for its own end */
    weft_axes *leaks;    /* by id, of a construct: what decides whether it is left for an outer one */
    weft_axes *of_local; /* by index */
    bool has_grown;
} finder;

static void add(finder *f, weft_axes *known, weft_axes more) {
    f->has_grown |= (more & ~*known) != 0;
    *known |= more;
}

static void walk_region(finder *f, const weft_region *region, weft_axes reach);

static void walk_construct(finder *f, const weft_inst *construct, weft_axes reach) {
    const weft_construct *parts = construct->detail.construct;
    if (construct->op == WEFT_OP_IF)
        reach |= f->axes[construct->operands[0]->id];
    if (construct->op == WEFT_OP_LOOP)
        reach |= f->axes[construct->id] | f->leaks[construct->id];
    for (uint32_t i = 0; i < parts->carried.count; i++)
        add(f, &f->axes[parts->carried.items[i]->id], reach | f->axes[construct->operands[i]->id]);
    for (uint32_t i = 0; i < weft_region_count(construct); i++)
        walk_region(f, &parts->regions[i], reach);
}

static void walk_jump(finder *f, const weft_inst *jump, weft_axes reach) {
    const weft_inst *target = jump->detail.target;
    add(f, &f->axes[target->id], reach);
    for (const weft_inst *at = weft_parent(jump); at != target; at = weft_parent(at))
        add(f, &f->leaks[at->id], reach);
    for (uint32_t i = 0; i < jump->operand_count; i++)
        add(f, &f->axes[weft_merges_set_by(jump)->items[i]->id], reach | f->axes[jump->operands[i]->id]);
}

static void walk_plain(finder *f, const weft_inst *inst, weft_axes reach) {
    for (uint32_t i = 0; i < inst->operand_count; i++)
        reach |= f->axes[inst->operands[i]->id];
    if (inst->op == WEFT_OP_SET)
        add(f, &f->of_local[inst->detail.local->index], reach);
    if (inst->op == WEFT_OP_GET)
        reach |= f->of_local[inst->detail.local->index];
    add(f, &f->axes[inst->id], reach);
}

/* `reach` decides whether, and how often, control comes here. */
static void walk_region(finder *f, const weft_region *region, weft_axes reach) {
    WEFT_EACH_INST (inst, region) {
        if (weft_is(inst, WEFT_CONSTRUCT)) {
            walk_construct(f, inst, reach);
            reach |= f->leaks[inst->id];
        } else if (weft_is(inst, WEFT_JUMPS)) {
            walk_jump(f, inst, reach);
        } else {
            walk_plain(f, inst, reach);
        }
    }
}

const weft_axes *weft_find_dependence(weft_job *job, const weft_func *fn) {
    finder f = {WEFT_NEW_ARRAY(job, weft_axes, fn->insts.count),
                WEFT_NEW_ARRAY(job, weft_axes, fn->insts.count),
                WEFT_NEW_ARRAY(job, weft_axes, fn->locals.count), true};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_THREAD)
            f.axes[id] = 1U << fn->insts.items[id]->detail.index;
    while (f.has_grown) {
        f.has_grown = false;
        walk_region(&f, &fn->body, 0);
    }
    return f.axes;
}
