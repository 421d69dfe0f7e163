/* Propagates the grid's axes along data dependences and control dependences, until nothing changes. */
#include "passes/analysis/dependence.h"

typedef struct finder {
    weft_axes *axes; /* the axes by id; for a construct, those that decide how it is exited */
    weft_axes
        *of_outer_exits; /* the axes that decide whether each construct is left for an outer one, by id */
    weft_axes *of_local; /* the axes of each local, by index */
    bool has_grown;
} finder;

static void add(finder *f, weft_axes *known, weft_axes more) {
    f->has_grown |= (more & ~*known) != 0;
    *known |= more;
}

static void walk_region(finder *f, const weft_region *region, weft_axes control);

static void walk_construct(finder *f, const weft_inst *construct, weft_axes control) {
    const weft_construct *parts = construct->detail.construct;
    if (construct->op == WEFT_OP_IF)
        control |= f->axes[construct->operands[0]->id];
    if (construct->op == WEFT_OP_LOOP)
        control |= f->axes[construct->id] | f->of_outer_exits[construct->id];
    for (uint32_t i = 0; i < parts->carried.count; i++)
        add(f, &f->axes[parts->carried.items[i]->id], control | f->axes[construct->operands[i]->id]);
    for (uint32_t i = 0; i < weft_region_count(construct); i++)
        walk_region(f, &parts->regions[i], control);
}

static void walk_jump(finder *f, const weft_inst *jump, weft_axes control) {
    const weft_inst *target = jump->detail.target;
    add(f, &f->axes[target->id], control);
    for (const weft_inst *at = weft_parent(jump); at != target; at = weft_parent(at))
        add(f, &f->of_outer_exits[at->id], control);
    for (uint32_t i = 0; i < jump->operand_count; i++)
        add(f, &f->axes[weft_merges_set_by(jump)->items[i]->id], control | f->axes[jump->operands[i]->id]);
}

static void walk_plain(finder *f, const weft_inst *inst, weft_axes control) {
    /* Any cell may take an ANY to be true. */
    for (uint32_t i = 0; inst->op != WEFT_OP_ANY && i < inst->operand_count; i++)
        control |= f->axes[inst->operands[i]->id];
    if (weft_reads_written(inst))
        control = WEFT_ALONG_ALL;
    if (inst->op == WEFT_OP_SET)
        add(f, &f->of_local[inst->detail.local->index], control);
    if (inst->op == WEFT_OP_GET)
        control |= f->of_local[inst->detail.local->index];
    add(f, &f->axes[inst->id], control);
}

/* `control` has the axes that decide whether, and how often, control comes here. */
static void walk_region(finder *f, const weft_region *region, weft_axes control) {
    WEFT_EACH_INST (inst, region) {
        if (weft_is(inst, WEFT_CONSTRUCT)) {
            walk_construct(f, inst, control);
            control |= f->of_outer_exits[inst->id];
        } else if (weft_is(inst, WEFT_JUMPS)) {
            walk_jump(f, inst, control);
        } else {
            walk_plain(f, inst, control);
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
