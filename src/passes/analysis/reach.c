/* Bounds each index relative to the cell's layer, and from those the offset of each read. */
#include "passes/analysis/reach.h"

#include <math.h>

#include "passes/analysis/ranges.h"

/* An integer that is `factor * layer` plus something from `low` to `high`. If `period` is not 0, that holds
 * only apart from some multiple of it. */
typedef struct relation {
    double factor, low, high, period;
} relation;

typedef struct finder {
    const weft_ranges *ranges;
    relation *relations; /* by id; the factor is 0 where only the value's range is known */
    double last_layer;
} finder;

/* Neither number is negative. A size that is not compiled in makes one NaN. */
static double common_divisor(double a, double b) {
    return b > 0 ? common_divisor(b, fmod(a, b)) : a;
}

static relation scale(relation a, double by) {
    return (relation){a.factor * by, fmin(a.low * by, a.high * by), fmax(a.low * by, a.high * by),
                      fabs(a.period * by)};
}

static relation add(relation a, relation b) {
    return (relation){a.factor + b.factor, a.low + b.low, a.high + b.high,
                      common_divisor(a.period, b.period)};
}

/* Returns a looser relation that has this factor. */
static relation with_factor(const finder *f, relation a, double factor) {
    double most = (a.factor - factor) * f->last_layer;
    return (relation){factor, a.low + fmin(most, 0), a.high + fmax(most, 0), a.period};
}

static relation of_operand(const finder *f, const weft_inst *user, uint32_t which) {
    const weft_inst *value = user->operands[which];
    if (f->relations[value->id].factor != 0)
        return f->relations[value->id];
    weft_range range =
        which < 2 ? weft_range_of_operand(f->ranges, user, which) : weft_range_of_value(f->ranges, value);
    return weft_range_has_numbers(range) ? (relation){.low = range.low, .high = range.high} : (relation){0};
}

static relation choose(const finder *f, weft_op op, relation a, relation b) {
    double factor = a.factor != 0 ? a.factor : b.factor, period = common_divisor(a.period, b.period);
    a = with_factor(f, a, factor);
    b = with_factor(f, b, factor);
    bool is_ordered = period == 0;
    return (relation){factor, (op == WEFT_OP_MAX && is_ordered ? fmax : fmin)(a.low, b.low),
                      (op == WEFT_OP_MIN && is_ordered ? fmin : fmax)(a.high, b.high), period};
}

/* An arm of a select that is taken in just one layer, as in `y === 0 ? last : y - 1`, is a step from that. */
static relation of_arm(const finder *f, const weft_inst *select, uint32_t which) {
    relation arm = of_operand(f, select, which);
    const weft_inst *test = select->operands[0];
    if (test->op != (which == 1 ? WEFT_OP_EQ : WEFT_OP_NE) || test->operands[1]->op != WEFT_OP_CONST)
        return arm;
    relation tested = f->relations[test->operands[0]->id];
    if (arm.factor != 0 || tested.factor != 1 || tested.period != 0)
        return arm;
    double at = weft_constant_number(test->operands[1]), count = f->last_layer + 1;
    double turns = round((arm.low - at) / count) * count;
    return (relation){1, arm.low - at + tested.low - turns, arm.high - at + tested.high - turns,
                      turns ? count : 0};
}

static relation relate(const finder *f, const weft_inst *inst) {
    relation a = inst->operand_count > 0 ? of_operand(f, inst, 0) : (relation){0};
    relation b = inst->operand_count > 1 ? of_operand(f, inst, 1) : (relation){0};
    bool is_by_constant = b.factor == 0 && b.low == b.high;
    int exponent = 0;
    switch (inst->op) {
    case WEFT_OP_ADD: return add(a, b);
    case WEFT_OP_SUB: return add(a, scale(b, -1));
    case WEFT_OP_MUL: return is_by_constant ? scale(a, b.low) : (relation){0};
    case WEFT_OP_MIN:
    case WEFT_OP_MAX: return choose(f, inst->op, a, b);
    case WEFT_OP_SELECT: return choose(f, inst->op, of_arm(f, inst, 1), of_arm(f, inst, 2));
    case WEFT_OP_REM:
        return is_by_constant && b.low >= 1 ? add(a, (relation){.period = b.low}) : (relation){0};
    case WEFT_OP_AND:
        return is_by_constant && frexp(b.low + 1, &exponent) == 0.5 ? add(a, (relation){.period = b.low + 1})
                                                                    : (relation){0};
    default: return (relation){0};
    }
}

/* The relation of an i32 is kept only if its arithmetic cannot have wrapped. */
static bool is_sound(const finder *f, const weft_inst *inst, relation r) {
    relation whole = with_factor(f, r, 0);
    bool may_wrap = whole.low < INT32_MIN || whole.high > INT32_MAX;
    if (r.period == 0 || (inst->op != WEFT_OP_ADD && inst->op != WEFT_OP_SUB && inst->op != WEFT_OP_MUL))
        return !may_wrap;
    return !may_wrap &&
           weft_range_is_whole_within(weft_range_of_value(f->ranges, inst), 1.0 + INT32_MIN, INT32_MAX - 1);
}

static double fixed(const weft_param *param) {
    return weft_range_is_single(param->range) ? param->range.low : NAN;
}

static uint32_t reach_of(const finder *f, const weft_interface *interface, const weft_inst *load) {
    const weft_array_info *array = &interface->arrays[load->detail.index];
    const weft_param *own = &interface->params[array->first_param], *grid = weft_grid_of(interface);
    relation offset = {0};
    double cells = 1, grid_cells = 1;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        if (axis > 0 && axis < array->rank &&
            fixed(&own[WEFT_ARRAY_PARAM_STRIDE + axis - 1]) != cells * array->components)
            return WEFT_ANY_REACH;
        relation index = of_operand(f, load, 1 + axis);
        if (index.factor == 0 && (axis > 0 || (array->rank > 1 && !array->is_read_flat)))
            index = (relation){.high = fixed(&own[axis]) - 1};
        offset = add(offset, scale(index, cells));
        cells *= fixed(&own[axis]);
        grid_cells *= fixed(&grid[axis]);
    }
    double count = f->last_layer + 1, layer = cells / count;
    if (cells != grid_cells || offset.factor != layer || fmod(offset.period, cells) != 0)
        return WEFT_ANY_REACH;
    double low = floor(offset.low / layer), high = floor(offset.high / layer);
    double turns = round((low + high) / 2 / count) * count;
    return (uint32_t)fmin(fmax(turns - low, high - turns), WEFT_ANY_REACH);
}

void weft_find_reaches(weft_job *job, const weft_func *fn, uint32_t *reaches) {
    uint32_t layer_axis = weft_grid_of(fn->interface)[2].value > 1 ? 2 : 1;
    finder f = {weft_find_ranges(job, fn), WEFT_NEW_ARRAY(job, relation, fn->insts.count),
                weft_grid_of(fn->interface)[layer_axis].range.high - 1};
    for (uint32_t i = 0; i < fn->interface->array_count; i++)
        reaches[i] = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op == WEFT_OP_LOAD) {
            uint32_t reach = reach_of(&f, fn->interface, inst), *most = &reaches[inst->detail.index];
            *most = reach > *most ? reach : *most;
        } else if (inst->op == WEFT_OP_THREAD) {
            f.relations[id].factor = inst->detail.index == layer_axis;
        } else if (inst->type == WEFT_I32) {
            relation r = relate(&f, inst);
            f.relations[id] = is_sound(&f, inst, r) ? r : (relation){0};
        }
    }
}
