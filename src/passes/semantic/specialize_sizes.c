/* Specialises a kernel for the sizes by which it decodes a long 1-D grid, even if they were to stay free.
 *
 *   Math.floor(this.thread.x / n), with n in [1, 4096]   becomes the same with n in [512, 512]
 *
 * The pass changes only the ranges of params, which bind_params.c then compiles in. Only then can
 * passes/grid/reshape.c split the grid into its rows, which in a kernel with a loop gains far more than
 * another compile costs. */
#include "passes/analysis/loop_statistics.h"
#include "passes/passes.h"

enum { MIN_CELLS = 1 << 16, MAX_DEPTH = 6 };

/* Returns whether the value is computed by a few pure steps from constants, params and, if `may_follow_x`,
 * x. */
static bool is_simple(const weft_inst *value, bool may_follow_x, bool *follows_x, int depth) {
    if (value->op == WEFT_OP_THREAD)
        return *follows_x = may_follow_x;
    if (depth == MAX_DEPTH || !weft_is(value, WEFT_PURE) || value->operand_count > 2)
        return false;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (!is_simple(value->operands[i], may_follow_x, follows_x, depth + 1))
            return false;
    return true;
}

static void specialize(weft_param *param) {
    if (param->is_whole)
        param->range = weft_range_of(param->value);
}

static void specialize_params_of(weft_interface *interface, const weft_inst *value) {
    if (value->op == WEFT_OP_PARAM)
        specialize(&interface->params[value->detail.index]);
    for (uint32_t i = 0; i < value->operand_count; i++)
        specialize_params_of(interface, value->operands[i]);
}

/* Returns the division in `a % b` or `floor(a / b)`, or NULL. */
static const weft_inst *division_in(const weft_inst *inst) {
    if (inst->op == WEFT_OP_REM)
        return inst;
    bool rounds = inst->op == WEFT_OP_FLOOR || inst->op == WEFT_OP_TRUNC || inst->op == WEFT_OP_TO_INT32;
    return rounds && inst->operands[0]->op == WEFT_OP_DIV ? inst->operands[0] : NULL;
}

weft_func *weft_specialize_row_lengths(weft_job *job, weft_func *fn) {
    (void)job;
    weft_param *grid = &fn->interface->params[WEFT_PARAM_GRID_SIZE];
    if (!fn->interface->may_specialize || grid[0].value < MIN_CELLS || grid[1].range.high > 1 ||
        grid[2].range.high > 1 || !weft_has_loop(fn))
        return fn;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *division = division_in(fn->insts.items[id]);
        bool follows_x = false;
        if (division && division->type == WEFT_F64 && is_simple(division->operands[0], true, &follows_x, 0) &&
            follows_x && is_simple(division->operands[1], false, &follows_x, 0)) {
            specialize_params_of(fn->interface, division->operands[1]);
            specialize(&grid[0]);
        }
    }
    return fn;
}
