/* Joins the rows of a narrow grid into one, or splits a 1-D grid into the rows that its kernel decodes;
 * reshape.h has the contract. */
#include "passes/grid/reshape.h"

#include <math.h>
#include <string.h>

#include "ir/rewrite.h"
#include "passes/passes.h"

/* A row that fills more than this fraction of the lanes gains less than it loses to gathers. Targets with the
 * fewest lanes have no masked loads, so there a row that does not fill them is gathered anyway. */
enum { NARROW_FRACTION = 4, FEWEST_LANES = 4 };

/* An i32 as multiples of the old x, y and z, plus a new value. Like the IR's own sums, it wraps. */
typedef struct linear {
    uint32_t factors[WEFT_AXIS_COUNT];
    weft_inst *rest; /* the new value, or NULL for an i32 that is no such sum */
} linear;

typedef struct reshaper {
    weft_rewriter r;
    int64_t row_length; /* the width of the new grid, when a row is being split */
    weft_inst **rows;   /* the `q` of each value that is q * row_length + x with q >= 0, by old id */
    linear *sums;       /* each value as a sum, by old id, when rows are being joined */
} reshaper;

static weft_inst *thread(reshaper *g, uint32_t axis) {
    return weft_build_leaf(&g->r.build, WEFT_OP_THREAD, WEFT_I32, axis);
}

static weft_inst *with(reshaper *g, weft_op op, weft_inst *left, int64_t right) {
    if (right == 1 && (op == WEFT_OP_DIV || op == WEFT_OP_REM))
        return op == WEFT_OP_DIV ? left : weft_build_constant(&g->r.build, WEFT_I32, 0);
    return weft_build_with(&g->r.build, op, left, (double)right);
}

static weft_inst *with_size(reshaper *g, weft_op op, weft_inst *left, uint32_t axis) {
    weft_builder *b = &g->r.build;
    weft_range size = weft_grid_of(b->fn->interface)[axis].range;
    if (weft_range_is_single(size))
        return with(g, op, left, (int64_t)size.low);
    return weft_build_binary(b, op, left,
                             weft_build_leaf(b, WEFT_OP_PARAM, WEFT_I32, WEFT_PARAM_GRID_SIZE + axis));
}

static linear sum_of_operand(const reshaper *g, const weft_inst *old, uint32_t which) {
    linear known = g->sums[old->operands[which]->id];
    return known.rest ? known : (linear){.rest = weft_new_operand(&g->r, old, which)};
}

/* Returns the new x, scaled and offset, for `(z * height + y) * width + x` however it is spelled; otherwise
 * NULL. */
static weft_inst *recompose(reshaper *g, const weft_inst *old) {
    bool scales = old->op == WEFT_OP_MUL && old->operands[1]->op == WEFT_OP_CONST;
    if (old->type != WEFT_I32 || (!scales && old->op != WEFT_OP_ADD && old->op != WEFT_OP_SUB))
        return NULL;
    weft_builder *b = &g->r.build;
    linear left = sum_of_operand(g, old, 0), right = sum_of_operand(g, old, 1), *sum = &g->sums[old->id];
    sum->rest = weft_build_binary(b, old->op, left.rest, right.rest);
    const weft_param *grid = weft_grid_of(b->fn->interface);
    bool is_flat = true;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        uint32_t own = left.factors[axis],
                 other = scales ? (uint32_t)old->operands[1]->detail.constant.integer : right.factors[axis];
        sum->factors[axis] = scales ? own * other : old->op == WEFT_OP_ADD ? own + other : own - other;
        if (axis > 0 && grid[axis].range.high > 1)
            is_flat &= weft_range_is_single(grid[axis - 1].range) &&
                       sum->factors[axis] ==
                           sum->factors[0] * (uint32_t)(grid[0].value * (axis == 2 ? grid[1].value : 1));
    }
    if (!is_flat || sum->factors[0] == 0)
        return NULL;
    return weft_build_binary(b, WEFT_OP_ADD, with(g, WEFT_OP_MUL, thread(g, 0), (int32_t)sum->factors[0]),
                             sum->rest);
}

static weft_inst *join_rows(weft_rewriter *r, const weft_inst *old) {
    reshaper *g = (reshaper *)r;
    if (old->op != WEFT_OP_THREAD) {
        weft_inst *flat = recompose(g, old);
        return flat ? flat : weft_rewrite_copy(r, old);
    }
    g->sums[old->id].factors[old->detail.index] = 1;
    g->sums[old->id].rest = weft_build_constant(&r->build, WEFT_I32, 0);
    weft_inst *place = thread(g, 0);
    bool is_outermost = true;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        if (axis < old->detail.index)
            place = with_size(g, WEFT_OP_DIV, place, axis);
        is_outermost &=
            axis <= old->detail.index || weft_grid_of(r->build.fn->interface)[axis].range.high == 1;
    }
    return is_outermost ? place : with_size(g, WEFT_OP_REM, place, old->detail.index);
}

static bool is_remainder(const weft_inst *inst) {
    return inst->op == WEFT_OP_REM || inst->op == WEFT_OP_AND;
}

/* Returns the divisor of an instruction that takes an i32's quotient or remainder by a constant, and
 * otherwise 0. */
static int64_t divisor_of(const weft_inst *inst) {
    if (inst->type != WEFT_I32 || inst->operand_count != 2 || !weft_is(inst, WEFT_PURE) ||
        inst->operands[1]->op != WEFT_OP_CONST)
        return 0;
    int64_t constant = inst->operands[1]->detail.constant.integer;
    switch (inst->op) {
    case WEFT_OP_DIV:
    case WEFT_OP_REM: return constant > 0 ? constant : 0;
    case WEFT_OP_AND: return constant > 0 && (constant & (constant + 1)) == 0 ? constant + 1 : 0;
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return (int64_t)1 << (constant & 31);
    default: return 0;
    }
}

static weft_inst *in_row(reshaper *g, const weft_inst *old, weft_inst *row) {
    g->rows[old->id] = row;
    return weft_build_binary(&g->r.build, WEFT_OP_ADD, thread(g, 0),
                             with(g, WEFT_OP_MUL, row, g->row_length));
}

/* Returns the `w` of `v - floor(v / w) * w`, which is how some programs write `v % w`; otherwise 0. */
static int64_t spelled_out_divisor(const weft_inst *inst) {
    const weft_inst *product = inst->op == WEFT_OP_SUB && inst->type == WEFT_I32 ? inst->operands[1] : NULL;
    if (!product || product->op != WEFT_OP_MUL)
        return 0;
    const weft_inst *quotient = product->operands[0];
    int64_t divisor = divisor_of(quotient);
    bool is_so = divisor && !is_remainder(quotient) && quotient->operands[0] == inst->operands[0] &&
                 weft_is_constant(product->operands[1], (double)divisor);
    return is_so ? divisor : 0;
}

static weft_inst *split_row(weft_rewriter *r, const weft_inst *old) {
    reshaper *g = (reshaper *)r;
    if (old->op == WEFT_OP_THREAD)
        return old->detail.index == 0 ? in_row(g, old, thread(g, 1))
                                      : weft_build_constant(&r->build, WEFT_I32, 0);
    int64_t divisor = old->op == WEFT_OP_SUB ? spelled_out_divisor(old) : divisor_of(old);
    weft_inst *row = divisor ? g->rows[old->operands[0]->id] : NULL;
    if (!row || divisor % g->row_length != 0 || divisor > INT32_MAX)
        return weft_rewrite_copy(r, old);
    if (is_remainder(old) || old->op == WEFT_OP_SUB)
        return in_row(g, old, with(g, WEFT_OP_REM, row, divisor / g->row_length));
    return with(g, WEFT_OP_DIV, row, divisor / g->row_length);
}

/* Returns the least divisor of x, or of a remainder of x, that would make good rows; or 0 if there is
 * none. */
static int64_t find_row_length(weft_job *job, const weft_func *fn, int64_t cells, uint32_t lane_count) {
    bool *follows_x = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    int64_t least = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        int64_t divisor = inst->op == WEFT_OP_SUB ? spelled_out_divisor(inst) : divisor_of(inst);
        bool divides_x = divisor && follows_x[inst->operands[0]->id];
        follows_x[id] = (inst->op == WEFT_OP_THREAD && inst->detail.index == 0) ||
                        (divides_x && (is_remainder(inst) || inst->op == WEFT_OP_SUB));
        if (divides_x && divisor >= lane_count && divisor < cells && cells % divisor == 0 &&
            (!least || divisor < least))
            least = divisor;
    }
    return least;
}

static weft_param size_of(double value) {
    return (weft_param){weft_range_of(value), value, .is_whole = true};
}

static const weft_func *on_grid(weft_job *job, weft_func *fn, weft_param width, double height) {
    const weft_interface *old = fn->interface;
    weft_interface *interface = fn->interface = weft_job_copy(job, old, 1, sizeof *old);
    interface->grid_param = old->param_count;
    interface->param_count += WEFT_AXIS_COUNT;
    interface->params = WEFT_NEW_ARRAY(job, weft_param, interface->param_count);
    memcpy(interface->params, old->params, old->param_count * sizeof(weft_param));
    memcpy(interface->params + old->param_count, (weft_param[]){width, size_of(height), size_of(1)},
           WEFT_AXIS_COUNT * sizeof(weft_param));
    return weft_reoptimize(job, fn);
}

static weft_param count_cells(const weft_param *grid) {
    weft_param cells = size_of(grid[0].value * grid[1].value * grid[2].value);
    cells.range = weft_range_whole(
        grid[0].range.low * grid[1].range.low * grid[2].range.low,
        fmin(grid[0].range.high * grid[1].range.high * grid[2].range.high, WEFT_MAX_ELEMENTS));
    return cells;
}

const weft_func *weft_reshape_grid(weft_job *job, const weft_func *fn, uint32_t lane_count) {
    static const weft_rewrite_hooks joining = {.rewrite = join_rows};
    static const weft_rewrite_hooks splitting = {.rewrite = split_row};
    const weft_param *grid = weft_grid_of(fn->interface),
                     *gaps = &fn->interface->params[WEFT_PARAM_RESULT_GAP];
    if (!weft_range_is_single(grid[0].range) || !weft_range_is_whole_within(gaps[0].range, 0, 0) ||
        !weft_range_is_whole_within(gaps[1].range, 0, 0))
        return fn;
    reshaper g = {0};
    weft_param cells = count_cells(grid);
    if (cells.range.high > grid[0].value) {
        if (grid[0].value > (lane_count == FEWEST_LANES ? FEWEST_LANES - 1 : lane_count / NARROW_FRACTION))
            return fn;
        g.sums = WEFT_NEW_ARRAY(job, linear, fn->insts.count);
        return on_grid(job, weft_rewrite(job, fn, &g.r, &joining), cells, 1);
    }

    g.row_length = find_row_length(job, fn, (int64_t)cells.value, lane_count);
    if (!g.row_length)
        return fn;
    g.rows = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count);
    return on_grid(job, weft_rewrite(job, fn, &g.r, &splitting), size_of((double)g.row_length),
                   cells.value / (double)g.row_length);
}
