/* Turns a value into a linear sum by following its operands. A step that is not linear, or that may round or
 * wrap, gives a new unknown, of which only the range is known. */
#include "passes/analysis/linear_index.h"

#include <string.h>

/* Each level of the walk holds several sums on the stack, so the steps are few. */
enum { MAX_STEPS = 400, MAX_LEVELS = 24, MAX_BIT_RUNS = 3, PLACE_COUNT = 2 * WEFT_AXIS_COUNT };

static const weft_linear NOTHING_KNOWN = {.constant = NAN};

weft_linearizer *weft_new_linearizer(weft_job *job, const weft_func *fn) {
    bool *is_shared = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        is_shared[id] = weft_is(inst, WEFT_PURE) && inst->op != WEFT_OP_THREAD;
        for (uint32_t i = 0; i < inst->operand_count; i++)
            is_shared[id] &= is_shared[inst->operands[i]->id];
    }
    weft_linearizer *z = WEFT_NEW(job, weft_linearizer);
    z->fn = fn;
    z->ranges = weft_find_ranges(job, fn);
    z->is_shared = is_shared;
    z->is_param_used = WEFT_NEW_ARRAY(job, bool, fn->interface->param_count);
    return z;
}

static weft_linear number(double constant) {
    return (weft_linear){.constant = constant};
}

static weft_linear sum(weft_linear a, double scale, weft_linear b) {
    return weft_linear_sum(&a, scale, &b);
}

static weft_linear times(double scale, weft_linear a) {
    return sum(number(0), scale, a);
}

static weft_linear unknown_at(uint32_t index) {
    weft_linear unknown = {0};
    unknown.factors[index] = 1;
    return unknown;
}

/* A bound as wide as a type's says nothing of use, and its products would soon be too large. */
static void bound(weft_linearizer *z, weft_linear value, double low, double high) {
    static const double widest = 0x1p30;
    if (low > -widest)
        weft_constrain(&z->system, sum(value, -1, number(low)), false);
    if (high < widest)
        weft_constrain(&z->system, sum(number(high), -1, value), false);
}

weft_linear weft_linear_place(int cell, uint32_t axis) {
    return unknown_at((uint32_t)cell * WEFT_AXIS_COUNT + axis);
}

void weft_reset_linearizer(weft_linearizer *z) {
    memset(z->is_param_used, 0, z->fn->interface->param_count);
    z->step_count = z->system.count = 0;
    z->system.unknown_count = PLACE_COUNT;
    for (uint32_t i = 0; i < PLACE_COUNT; i++)
        bound(z, unknown_at(i), 0, weft_grid_of(z->fn->interface)[i % WEFT_AXIS_COUNT].range.high - 1);
}

/* Finds or makes an unknown, and returns whether it is new. */
static bool find_unknown(weft_linearizer *z, weft_unknown key, weft_linear *found) {
    key.cell = z->is_shared[key.value->id] ? 0 : key.cell;
    uint32_t index = PLACE_COUNT;
    while (index < z->system.unknown_count &&
           (z->unknowns[index].value != key.value || z->unknowns[index].cell != key.cell ||
            z->unknowns[index].divisor != key.divisor))
        index++;
    *found = index < WEFT_MAX_UNKNOWNS ? unknown_at(index) : NOTHING_KNOWN;
    if (index < z->system.unknown_count || index == WEFT_MAX_UNKNOWNS)
        return false;
    z->unknowns[z->system.unknown_count++] = key;
    return true;
}

static void note_params(weft_linearizer *z, const weft_inst *value, int depth) {
    enum { MAX_DEPTH = 6 };
    if (value->op == WEFT_OP_PARAM)
        z->is_param_used[value->detail.index] = true;
    bool is_followed = depth < MAX_DEPTH && value->op != WEFT_OP_LOAD && weft_is(value, WEFT_PURE);
    for (uint32_t i = 0; is_followed && i < value->operand_count; i++)
        note_params(z, value->operands[i], depth + 1);
}

/* Within this magnitude, a type's sums and products are exact, and its quotients round to no other whole. */
static double exact_limit(weft_type type) {
    return type == WEFT_F32 ? 0x1p22 : type == WEFT_I32 ? INT32_MAX : 0x1p50;
}

static weft_range range_of(const weft_linearizer *z, const weft_inst *value) {
    return weft_range_of_value(z->ranges, value);
}

static bool is_whole(const weft_linearizer *z, const weft_inst *value) {
    double limit = exact_limit(value->type);
    return weft_range_has_numbers(range_of(z, value)) &&
           weft_range_is_whole_within(range_of(z, value), -limit - 1, limit);
}

static double magnitude(const weft_linearizer *z, const weft_inst *value) {
    return is_whole(z, value) ? fmax(-range_of(z, value).low, range_of(z, value).high) : INFINITY;
}

static weft_linear opaque(weft_linearizer *z, const weft_inst *value, int cell) {
    weft_linear unknown;
    if (!find_unknown(z, (weft_unknown){value, cell, 0}, &unknown))
        return unknown;
    note_params(z, value, 0);
    bound(z, unknown, range_of(z, value).low, range_of(z, value).high);
    for (uint32_t i = 0; (value->op == WEFT_OP_MIN || value->op == WEFT_OP_MAX) && i < 2; i++) {
        weft_linear excess = sum(unknown, -1, weft_linearize(z, value->operands[i], cell));
        weft_constrain(&z->system, times(value->op == WEFT_OP_MAX ? 1 : -1, excess), false);
    }
    return unknown;
}

static weft_linear quotient(weft_linearizer *z, const weft_inst *dividend, int cell, double divisor,
                            bool is_floored) {
    weft_linear whole = weft_linearize(z, dividend, cell), unknown = whole;
    is_floored |= range_of(z, dividend).low >= 0;
    if (divisor > 1 && !isnan(whole.constant) &&
        find_unknown(z, (weft_unknown){dividend, cell, is_floored ? divisor : -divisor}, &unknown))
        bound(z, sum(whole, -divisor, unknown), is_floored ? 0 : 1 - divisor, divisor - 1);
    return unknown;
}

static double constant_operand(const weft_inst *inst) {
    return inst->operands[1]->op == WEFT_OP_CONST ? weft_constant_number(inst->operands[1]) : NAN;
}

static bool is_divisor(double divisor) {
    return divisor >= 1 && divisor <= INT32_MAX && weft_is_whole(divisor);
}

/* Returns a float without its fraction, if it is a whole, or a whole's quotient by a constant. */
static weft_linear rounded(weft_linearizer *z, const weft_inst *value, int cell, bool is_floored) {
    if (is_whole(z, value) || (value->op != WEFT_OP_DIV && value->op != WEFT_OP_MUL))
        return weft_linearize(z, value, cell);
    double operand = constant_operand(value), divisor = value->op == WEFT_OP_DIV ? operand : 1 / operand;
    bool is_exact = value->op == WEFT_OP_DIV || frexp(operand, &(int){0}) == 0.5;
    return is_divisor(divisor) && is_exact ? quotient(z, value->operands[0], cell, divisor, is_floored)
                                           : NOTHING_KNOWN;
}

/* Each run of ones in the mask takes the difference of two quotients by powers of two. */
static weft_linear masked(weft_linearizer *z, const weft_inst *value, int cell, int32_t mask) {
    uint32_t edges = (uint32_t)mask ^ (uint32_t)mask << 1;
    if (__builtin_popcount(edges) > 2 * MAX_BIT_RUNS)
        return NOTHING_KNOWN;
    weft_linear total = number(0);
    for (int sign = 1; edges; edges &= edges - 1, sign = -sign) {
        double weight = ldexp(1, __builtin_ctz(edges));
        total = sum(total, sign * weight, quotient(z, value, cell, weight, true));
    }
    return total;
}

/* `a | b` is `a + b` less `a & b`, and `a ^ b` is `a + b` less twice that. */
static weft_linear bitwise(weft_linearizer *z, const weft_inst *inst, int cell) {
    double mask = constant_operand(inst);
    if (inst->type != WEFT_I32 || isnan(mask))
        return NOTHING_KNOWN;
    weft_linear common = masked(z, inst->operands[0], cell, (int32_t)mask);
    if (inst->op == WEFT_OP_AND)
        return common;
    return sum(sum(weft_linearize(z, inst->operands[0], cell), mask, number(1)),
               inst->op == WEFT_OP_OR ? -1 : -2, common);
}

static weft_linear scaled(weft_linearizer *z, const weft_inst *inst, int cell, double scale) {
    if (!weft_is_whole(scale) || !(magnitude(z, inst->operands[0]) * fabs(scale) <= exact_limit(inst->type)))
        return NOTHING_KNOWN;
    return times(scale, weft_linearize(z, inst->operands[0], cell));
}

static weft_linear by_constant(weft_linearizer *z, const weft_inst *inst, int cell) {
    const weft_inst *left = inst->operands[0];
    double right = constant_operand(inst);
    if (isnan(right))
        return NOTHING_KNOWN;
    if (inst->op == WEFT_OP_MUL)
        return scaled(z, inst, cell, right);
    if (inst->op == WEFT_OP_REM)
        return is_divisor(right)
                   ? sum(weft_linearize(z, left, cell), -right, quotient(z, left, cell, right, false))
                   : NOTHING_KNOWN;
    double weight = ldexp(1, (int32_t)right & 31);
    if (inst->op == WEFT_OP_SHL)
        return scaled(z, inst, cell, weight);
    return inst->op == WEFT_OP_SHR || range_of(z, left).low >= 0 ? quotient(z, left, cell, weight, true)
                                                                 : NOTHING_KNOWN;
}

/* A counter is its first value, plus its step for each trip so far. */
static weft_linear counter(weft_linearizer *z, const weft_inst *carried, int cell) {
    const weft_inst *next = weft_incoming(carried, weft_incoming_count(carried) - 1);
    if ((next->op != WEFT_OP_ADD && next->op != WEFT_OP_SUB) || !weft_is_float(next->type))
        return NOTHING_KNOWN;
    note_params(z, next, 0);
    double step = next->op == WEFT_OP_ADD ? constant_operand(next) : -constant_operand(next);
    if (next->operands[0] != carried || !isfinite(step) || !weft_is_whole(step))
        return NOTHING_KNOWN;
    weft_linear trips;
    if (find_unknown(z, (weft_unknown){carried->detail.target, cell, 0}, &trips))
        bound(z, trips, 0, INFINITY);
    return sum(weft_linearize(z, weft_incoming(carried, 0), cell), step, trips);
}

static weft_linear converted(weft_linearizer *z, const weft_inst *value, int cell) {
    const weft_inst *operand = value->operands[0];
    weft_range range = range_of(z, operand);
    if (range.flags & WEFT_MAY_BE_NAN || fmax(-range.low, range.high) > exact_limit(value->type) ||
        (value->op == WEFT_OP_UNSIGNED && range.low < 0))
        return NOTHING_KNOWN;
    return weft_is_float(value->type) ? weft_linearize(z, operand, cell) : rounded(z, operand, cell, false);
}

static weft_linear follow(weft_linearizer *z, const weft_inst *value, int cell) {
    weft_inst *const *operands = value->operands;
    switch (value->op) {
    case WEFT_OP_CARRIED: return counter(z, value, cell);
    case WEFT_OP_ADD:
    case WEFT_OP_SUB:
        if (magnitude(z, operands[0]) + magnitude(z, operands[1]) > exact_limit(value->type))
            return NOTHING_KNOWN;
        return sum(weft_linearize(z, operands[0], cell), value->op == WEFT_OP_ADD ? 1 : -1,
                   weft_linearize(z, operands[1], cell));
    case WEFT_OP_NEG: return scaled(z, value, cell, -1);
    case WEFT_OP_MUL:
    case WEFT_OP_REM:
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
    case WEFT_OP_USHR: return by_constant(z, value, cell);
    case WEFT_OP_AND:
    case WEFT_OP_OR:
    case WEFT_OP_XOR: return bitwise(z, value, cell);
    case WEFT_OP_FLOOR:
    case WEFT_OP_TRUNC: return rounded(z, operands[0], cell, value->op == WEFT_OP_FLOOR);
    case WEFT_OP_UNSIGNED:
    case WEFT_OP_CONVERT:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return converted(z, value, cell);
    default: return NOTHING_KNOWN;
    }
}

weft_linear weft_linearize(weft_linearizer *z, const weft_inst *value, int cell) {
    if (!is_whole(z, value)) {
        note_params(z, value, 0);
        return NOTHING_KNOWN;
    }
    if (value->op == WEFT_OP_CONST)
        return number(weft_constant_number(value));
    if (value->op == WEFT_OP_THREAD)
        return weft_linear_place(cell, value->detail.index);
    z->level++;
    weft_linear linear =
        ++z->step_count > MAX_STEPS || z->level > MAX_LEVELS ? NOTHING_KNOWN : follow(z, value, cell);
    linear = isnan(linear.constant) ? opaque(z, value, cell) : linear;
    z->level--;
    return linear;
}

weft_linear weft_linearize_index(weft_linearizer *z, const weft_inst *index, int cell) {
    weft_linear linear =
        index->op == WEFT_OP_TO_INDEX ? rounded(z, index->operands[0], cell, false) : NOTHING_KNOWN;
    return isnan(linear.constant) ? weft_linearize(z, index, cell) : linear;
}
