#include "passes/regrid.h"

#include "ir/rewrite.h"
#include "passes/passes.h"

/* A row that fills more than this fraction of the lanes gains less than it loses to gathers. */
enum { NARROW_FRACTION = 4 };

typedef struct regridder {
    weft_rewriter r;
    int64_t sizes[WEFT_AXIS_COUNT]; /* of the old grid */
    int64_t row_length;             /* of the new one, if it is being folded */
    weft_inst **rows;               /* by old id: `q`, for a value that is q * row_length + x with q >= 0 */
} regridder;

static weft_inst *thread(regridder *g, uint32_t axis) {
    return weft_build_leaf(&g->r.build, WEFT_OP_THREAD, WEFT_I32, axis);
}

static weft_inst *with(regridder *g, weft_op op, weft_inst *left, int64_t right) {
    if (right == 1 && (op == WEFT_OP_DIV || op == WEFT_OP_REM))
        return op == WEFT_OP_DIV ? left : weft_build_constant(&g->r.build, WEFT_I32, 0);
    return weft_build_with(&g->r.build, op, left, (double)right);
}

static weft_inst *unfold(weft_rewriter *r, const weft_inst *old) {
    regridder *g = (regridder *)r;
    if (old->op != WEFT_OP_THREAD)
        return weft_rewrite_copy(r, old);
    weft_inst *place = thread(g, 0);
    for (uint32_t axis = 0; axis < old->detail.index; axis++)
        place = with(g, WEFT_OP_DIV, place, g->sizes[axis]);
    return with(g, WEFT_OP_REM, place, g->sizes[old->detail.index]);
}

static bool is_remainder(const weft_inst *inst) {
    return inst->op == WEFT_OP_REM || inst->op == WEFT_OP_AND;
}

/* What an i32 is divided by, in an instruction that takes its quotient or remainder by a constant; else 0. */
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

static weft_inst *in_row(regridder *g, const weft_inst *old, weft_inst *row) {
    g->rows[old->id] = row;
    return weft_build_binary(&g->r.build, WEFT_OP_ADD, thread(g, 0),
                             with(g, WEFT_OP_MUL, row, g->row_length));
}

/* `v - floor(v / w) * w` is how some programs write `v % w`. */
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

static weft_inst *fold(weft_rewriter *r, const weft_inst *old) {
    regridder *g = (regridder *)r;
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

/* The least number that x, or a remainder of it, is divided by, of those that would make good rows; else 0.
 */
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

static const weft_func *on_grid(weft_job *job, weft_func *fn, int64_t width, int64_t height) {
    weft_interface *interface = weft_job_copy(job, fn->interface, 1, sizeof *interface);
    interface->params = WEFT_COPY(job, interface->params, interface->param_count);
    double sizes[] = {(double)width, (double)height, 1};
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        interface->params[WEFT_PARAM_GRID_SIZE + axis].value = sizes[axis];
        interface->params[WEFT_PARAM_GRID_SIZE + axis].range = weft_range_of(sizes[axis]);
    }
    fn->interface = interface;
    return weft_tidy(job, fn);
}

const weft_func *weft_regrid(weft_job *job, const weft_func *fn, uint32_t lane_count) {
    static const weft_rewrite_hooks unfolding = {.rewrite = unfold};
    static const weft_rewrite_hooks folding = {.rewrite = fold};
    const weft_param *params = fn->interface->params;
    for (int i = WEFT_PARAM_GRID_SIZE; i < WEFT_PARAM_RANDOM_KEY; i++)
        if (!weft_range_is_single(params[i].range) ||
            (i >= WEFT_PARAM_RESULT_GAP && params[i].range.low != 0))
            return fn;
    regridder g = {0};
    for (int axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        g.sizes[axis] = (int64_t)params[WEFT_PARAM_GRID_SIZE + axis].range.low;
    int64_t cells = g.sizes[0] * g.sizes[1] * g.sizes[2];
    if (cells > g.sizes[0])
        return g.sizes[0] * NARROW_FRACTION > lane_count
                   ? fn
                   : on_grid(job, weft_rewrite(job, fn, &g.r, &unfolding), cells, 1);

    g.row_length = find_row_length(job, fn, cells, lane_count);
    if (!g.row_length)
        return fn;
    g.rows = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count);
    return on_grid(job, weft_rewrite(job, fn, &g.r, &folding), g.row_length, cells / g.row_length);
}
