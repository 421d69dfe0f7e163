/* Executes a site's loop tests and index symbolically. Where a comparison may go either way it takes one, and
 * a later run takes the other. Where a quotient needs another digit, it starts again with that. A sum whose
 * constant is NaN stands for a value that is not linear. */
#include "passes/gradient/pieces.h"

#include <string.h>

#include "ir/evaluate.h"
#include "passes/gradient/building.h"

enum {
    MAX_PIECES = 32,
    MAX_RUNS = 256,
    MAX_CHOICES = 24,
    MAX_STEPS = 2000,
    MAX_LEVELS = 32,
    MAX_QUOTIENTS = 3
};

static const double UNBOUNDED = 0x1p31;
static const weft_linear NOT_LINEAR = {.constant = NAN};

typedef struct executor {
    const weft_func *fn;
    const weft_derivation *d;
    const bool *is_uniform;
    const weft_inst *loops[WEFT_MAX_NEST];
    uint32_t loop_count;
    weft_domain start; /* the digits, before any constraint */
    uint32_t choices;  /* a bit for each choice, set if the sum is taken to be negative */

    /* These are for one run. */
    weft_piece piece;
    uint32_t choice_count, step_count, level;
    bool is_empty, has_failed, has_new_digit;
} executor;

const bool *weft_find_uniform(weft_job *job, const weft_func *fn) {
    bool *is_uniform = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        is_uniform[id] =
            inst->op == WEFT_OP_CONST || inst->op == WEFT_OP_PARAM || weft_can_evaluate(inst->op);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            is_uniform[id] &= is_uniform[inst->operands[i]->id];
    }
    return is_uniform;
}

uint32_t weft_list_nest(const weft_inst *inst, const weft_inst **loops) {
    uint32_t count = 0;
    for (const weft_inst *loop = weft_loop_around(inst); loop; loop = weft_loop_around(loop))
        count++;
    for (uint32_t i = count; count <= WEFT_MAX_NEST && i-- > 0;)
        inst = loops[i] = weft_loop_around(inst);
    return count;
}

/* ---- Values that are the same in every cell ---- */

double weft_pin_param(const weft_func *fn, uint32_t index) {
    weft_param *param = &fn->interface->params[index];
    param->range = weft_range_of(param->value);
    param->is_argument = false;
    return param->value;
}

static weft_scalar evaluate(executor *e, const weft_inst *value) {
    if (value->op == WEFT_OP_CONST)
        return value->detail.constant;
    uint32_t index = value->detail.index;
    e->has_failed |=
        ++e->step_count > MAX_STEPS ||
        (value->op == WEFT_OP_PARAM &&
         (e->d->is_restless[index] || index == WEFT_PARAM_RANDOM_KEY || index == WEFT_PARAM_RANDOM_KEY + 1));
    if (e->has_failed)
        return (weft_scalar){0};
    if (value->op == WEFT_OP_PARAM)
        return weft_scalar_from(weft_pin_param(e->fn, index), value->type);
    weft_scalar operands[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = evaluate(e, value->operands[i]);
    return weft_evaluate(value->op, value->type, value->operands[0]->type, operands);
}

/* Returns NaN unless the value is uniform. */
static double number_of(executor *e, const weft_inst *value) {
    return e->is_uniform[value->id] ? weft_scalar_number(evaluate(e, value), value->type) : NAN;
}

static bool is_surely_whole(executor *e, const weft_inst *value) {
    switch (++e->step_count > MAX_STEPS ? WEFT_OP_COUNT : value->op) {
    case WEFT_OP_CONST: return weft_is_whole(weft_constant_number(value));
    case WEFT_OP_PARAM: return weft_is_whole_param(&e->fn->interface->params[value->detail.index]);
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND: return true;
    case WEFT_OP_NEG:
    case WEFT_OP_ABS:
    case WEFT_OP_CONVERT:
    case WEFT_OP_ADD:
    case WEFT_OP_SUB:
    case WEFT_OP_MUL:
    case WEFT_OP_REM:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        return !weft_is_float(value->type) || (is_surely_whole(e, value->operands[0]) &&
                                               is_surely_whole(e, value->operands[value->operand_count - 1]));
    default: return !weft_is_float(value->type);
    }
}

/* ---- Sums ---- */

static weft_linear constant(double number) {
    return (weft_linear){.constant = weft_is_whole(number) && fabs(number) < 0x1p40 ? number : NAN};
}

static weft_linear sum(weft_linear a, double scale, weft_linear b) {
    return isnan(constant(scale).constant) ? NOT_LINEAR : weft_linear_sum(&a, scale, &b);
}

static weft_linear times(double scale, weft_linear a) {
    return sum(constant(0), scale, a);
}

static weft_linear source_sum(const executor *e, uint32_t source) {
    weft_linear total = {0};
    for (uint32_t i = 0; i < e->start.digit_count; i++)
        total.factors[i] = e->start.digits[i].source == source ? e->start.digits[i].weight : 0;
    return total;
}

static weft_linear as_offset(executor *e, const weft_inst *value) {
    for (uint32_t i = 0; i < WEFT_MAX_OFFSETS; i++) {
        if (e->piece.offsets[i] && e->piece.offsets[i] != value)
            continue;
        e->piece.offsets[i] = value;
        weft_linear offset = {0};
        offset.factors[WEFT_MAX_DIGITS + i] = 1;
        return offset;
    }
    return constant(number_of(e, value));
}

/* Returns the greatest value of a sum of digits, or with a `sign` of -1 the least. */
static double extreme(const weft_domain *domain, const weft_linear *a, double sign) {
    double total = a->constant;
    for (uint32_t i = 0; i < domain->digit_count; i++) {
        weft_digit digit = domain->digits[i];
        total += a->factors[i] * (digit.low + (a->factors[i] * sign > 0 ? digit.extent - 1 : 0));
    }
    return total;
}

/* Narrows each digit to the values that the constraint leaves it. */
static void tighten(executor *e, const weft_linear *constraint) {
    weft_domain *domain = &e->piece.domain;
    double slack = extreme(domain, constraint, 1);
    e->is_empty |= slack < 0;
    for (uint32_t i = 0; !e->is_empty && i < domain->digit_count; i++) {
        weft_digit *digit = &domain->digits[i];
        double factor = constraint->factors[i];
        double extent = factor == 0 ? digit->extent : fmin(digit->extent, floor(slack / fabs(factor)) + 1);
        digit->low += factor > 0 ? digit->extent - extent : 0;
        digit->extent = extent;
    }
}

static void require(executor *e, weft_linear constraint) {
    weft_domain *domain = &e->piece.domain;
    e->has_failed |= isnan(constraint.constant) || domain->constraint_count == WEFT_MAX_PIECE_CONSTRAINTS;
    if (e->has_failed)
        return;
    domain->constraints[domain->constraint_count++] = constraint;
    uint32_t kept = 0;
    for (uint32_t i = domain->constraint_count; i-- > 0;)
        tighten(e, &domain->constraints[i]);
    for (uint32_t i = 0; i < domain->constraint_count; i++)
        if (extreme(domain, &domain->constraints[i], -1) < 0)
            domain->constraints[kept++] = domain->constraints[i];
    memset(&domain->constraints[kept], 0, (domain->constraint_count - kept) * sizeof constraint);
    domain->constraint_count = kept;
}

/* Returns whether a sum is at least 0 in this run. */
static bool decide(executor *e, weft_linear a) {
    if (extreme(&e->piece.domain, &a, -1) >= 0 || extreme(&e->piece.domain, &a, 1) < 0 || e->is_empty)
        return extreme(&e->piece.domain, &a, 1) >= 0;
    e->has_failed |= e->choice_count == MAX_CHOICES;
    bool holds = e->has_failed || !(e->choices >> e->choice_count++ & 1);
    require(e, holds ? a : sum(constant(-1), -1, a));
    return holds;
}

/* Splits the digit that keeps `rest` from lying within a few multiples of the divisor. */
static void add_digit(executor *e, const weft_linear *rest, double divisor) {
    weft_domain *start = &e->start;
    for (uint32_t i = 0; i < start->digit_count && start->digit_count < WEFT_MAX_DIGITS; i++) {
        weft_digit *digit = &start->digits[i];
        double base = divisor / fabs(rest->factors[i]);
        bool is_top = digit->weight * digit->extent >= UNBOUNDED;
        if (e->piece.domain.digits[i].extent <= base || !weft_is_whole(base) || base < 2 ||
            (!is_top && fmod(digit->extent, base) != 0))
            continue;
        start->digits[start->digit_count++] =
            (weft_digit){digit->source, digit->weight * base, 0, ceil(digit->extent / base)};
        digit->extent = base;
        e->has_new_digit = true;
        break;
    }
    e->has_failed = true;
}

static weft_linear floored(executor *e, weft_linear a, double divisor) {
    if (isnan(sum(a, divisor, a).constant) || divisor < 1 || e->has_failed)
        return NOT_LINEAR;
    weft_linear quotient = {0};
    for (uint32_t i = 0; i < WEFT_MAX_DIGITS; i++)
        quotient.factors[i] = fmod(a.factors[i], divisor) == 0 ? a.factors[i] / divisor : 0;
    weft_linear rest = sum(a, -divisor, quotient);
    double last = floor(extreme(&e->piece.domain, &rest, 1) / divisor);
    quotient.constant = floor(extreme(&e->piece.domain, &rest, -1) / divisor);
    if (last - quotient.constant >= MAX_QUOTIENTS)
        add_digit(e, &rest, divisor);
    while (!e->has_failed && quotient.constant < last &&
           decide(e, sum(rest, -divisor, constant(quotient.constant + 1))))
        quotient.constant++;
    return quotient;
}

static weft_linear truncated(executor *e, weft_linear a, double divisor) {
    return decide(e, a) ? floored(e, a, divisor) : times(-1, floored(e, times(-1, a), divisor));
}

/* ---- Values ---- */

/* Where `keeps_offsets`, the value is only added to, and so the params in it need not be compiled in. */
static weft_linear execute(executor *e, const weft_inst *value, bool keeps_offsets);

/* Returns the sum that is at least 0 where `left < right`, or with `or_equal` where `left <= right`. One side
 * may be a fraction, if it is uniform. */
static weft_linear gap_between(executor *e, const weft_inst *left, const weft_inst *right, bool or_equal) {
    bool is_left_known = e->is_uniform[left->id];
    if (!is_left_known && !e->is_uniform[right->id])
        return sum(sum(execute(e, right, false), -1, execute(e, left, false)), -1, constant(!or_equal));
    const weft_inst *other = is_left_known ? right : left;
    double sign = is_left_known ? -1 : 1, bound = sign * number_of(e, is_left_known ? left : right);
    if (other->op == WEFT_OP_CONVERT && other->type == WEFT_F32 && fabs(bound) < WEFT_EXACT_IN_F32)
        other = other->operands[0];
    return sum(constant(or_equal ? floor(bound) : ceil(bound) - 1), -sign, execute(e, other, false));
}

static bool holds(executor *e, const weft_inst *test) {
    weft_inst *const *in = test->operands;
    e->has_failed |= ++e->step_count > MAX_STEPS;
    if (e->is_uniform[test->id] || e->has_failed)
        return evaluate(e, test).integer;
    switch (test->op) {
    case WEFT_OP_NOT: return !holds(e, in[0]);
    case WEFT_OP_AND: return holds(e, in[0]) && holds(e, in[1]);
    case WEFT_OP_OR: return holds(e, in[0]) || holds(e, in[1]);
    case WEFT_OP_SELECT: return holds(e, in[holds(e, in[0]) ? 1 : 2]);
    case WEFT_OP_LT:
    case WEFT_OP_LE: return decide(e, gap_between(e, in[0], in[1], test->op == WEFT_OP_LE));
    case WEFT_OP_EQ:
    case WEFT_OP_NE:
        return (decide(e, gap_between(e, in[0], in[1], true)) &&
                decide(e, gap_between(e, in[1], in[0], true))) == (test->op == WEFT_OP_EQ);
    case WEFT_OP_TRUTHY: {
        weft_linear value = execute(e, in[0], false);
        return !decide(e, value) || !decide(e, times(-1, value));
    }
    case WEFT_OP_INSIDE:
        return decide(e, execute(e, in[0], false)) && decide(e, gap_between(e, in[0], in[1], false));
    default: e->has_failed = true; return false;
    }
}

/* Returns a value without its fraction, where it may be a quotient by a uniform whole. */
static weft_linear rounded(executor *e, const weft_inst *value, bool is_floored, bool keeps_offsets) {
    double factor =
        value->op == WEFT_OP_DIV || value->op == WEFT_OP_MUL ? number_of(e, value->operands[1]) : 1;
    bool is_quotient = value->op == WEFT_OP_DIV || (factor < 1 && frexp(factor, &(int){0}) == 0.5);
    if (!is_quotient || e->is_uniform[value->id])
        return execute(e, value, keeps_offsets);
    const weft_inst *dividend = value->operands[0];
    if (value->op == WEFT_OP_MUL && dividend->op == WEFT_OP_CONVERT && dividend->type == WEFT_F32)
        dividend = dividend->operands[0];
    weft_linear whole = execute(e, dividend, false);
    if (value->type == WEFT_F32 &&
        !(fmax(extreme(&e->piece.domain, &whole, 1), -extreme(&e->piece.domain, &whole, -1)) < 0x1p22))
        return NOT_LINEAR;
    return (is_floored ? floored : truncated)(e, whole, value->op == WEFT_OP_DIV ? factor : 1 / factor);
}

static weft_linear counter(executor *e, const weft_inst *carried, bool keeps_offsets) {
    for (uint32_t depth = 0; depth < e->loop_count; depth++)
        if (e->loops[depth] == carried->detail.target)
            return sum(execute(e, weft_incoming(carried, 0), keeps_offsets), weft_counter_step(carried),
                       source_sum(e, WEFT_AXIS_COUNT + depth));
    return NOT_LINEAR;
}

static weft_linear choose(executor *e, const weft_inst *value) {
    weft_linear a = execute(e, value->operands[0], false);
    weft_linear b = value->op == WEFT_OP_ABS ? times(-1, a) : execute(e, value->operands[1], false);
    if (value->op == WEFT_OP_MIN)
        return decide(e, sum(b, -1, a)) ? a : b;
    return decide(e, sum(a, -1, b)) ? a : b;
}

static weft_linear by_uniform(executor *e, const weft_inst *value, bool keeps_offsets) {
    bool is_swapped = weft_is(value, WEFT_COMMUTES) && e->is_uniform[value->operands[0]->id];
    double right = number_of(e, value->operands[!is_swapped]);
    if (isnan(constant(right).constant))
        return NOT_LINEAR;
    weft_linear a = execute(e, value->operands[is_swapped], keeps_offsets && value->op == WEFT_OP_MUL);
    double weight = ldexp(1, (int)((int64_t)right & 31));
    switch (value->op) {
    case WEFT_OP_MUL: return times(right, a);
    case WEFT_OP_SHL: return times(weight, a);
    case WEFT_OP_SHR: return floored(e, a, weight);
    case WEFT_OP_USHR: return decide(e, a) ? floored(e, a, weight) : NOT_LINEAR;
    case WEFT_OP_REM: return sum(a, -right, truncated(e, a, right));
    default:
        return right >= 0 && frexp(right + 1, &(int){0}) == 0.5 ? sum(a, -right - 1, floored(e, a, right + 1))
                                                                : NOT_LINEAR;
    }
}

static weft_linear follow(executor *e, const weft_inst *value, bool keeps_offsets) {
    weft_inst *const *in = value->operands;
    switch (value->op) {
    case WEFT_OP_THREAD: return source_sum(e, value->detail.index);
    case WEFT_OP_CARRIED: return counter(e, value, keeps_offsets);
    case WEFT_OP_ADD:
    case WEFT_OP_SUB: {
        weft_linear left = execute(e, in[0], keeps_offsets);
        return sum(left, value->op == WEFT_OP_ADD ? 1 : -1, execute(e, in[1], keeps_offsets));
    }
    case WEFT_OP_NEG: return times(-1, execute(e, in[0], keeps_offsets));
    case WEFT_OP_MUL:
    case WEFT_OP_SHL:
    case WEFT_OP_SHR:
    case WEFT_OP_USHR:
    case WEFT_OP_REM:
    case WEFT_OP_AND: return by_uniform(e, value, keeps_offsets);
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_ABS: return choose(e, value);
    case WEFT_OP_SELECT: return execute(e, in[holds(e, in[0]) ? 1 : 2], keeps_offsets);
    case WEFT_OP_FLOOR: return rounded(e, in[0], true, keeps_offsets);
    case WEFT_OP_TRUNC:
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX: return rounded(e, in[0], false, keeps_offsets);
    case WEFT_OP_CONVERT:
        return in[0]->type == WEFT_BOOL ? constant(holds(e, in[0])) : execute(e, in[0], keeps_offsets);
    case WEFT_OP_UNSIGNED: {
        weft_linear bits = execute(e, in[0], false);
        return decide(e, bits) ? bits : NOT_LINEAR;
    }
    default: return NOT_LINEAR;
    }
}

/* An i32 or an f32 is linear only while it can neither wrap nor round. */
static weft_linear execute(executor *e, const weft_inst *value, bool keeps_offsets) {
    e->has_failed |= ++e->step_count > MAX_STEPS || e->level == MAX_LEVELS;
    if (e->has_failed || e->is_empty)
        return e->is_empty ? constant(0) : NOT_LINEAR;
    if (e->is_uniform[value->id])
        return keeps_offsets && value->op != WEFT_OP_CONST && is_surely_whole(e, value)
                   ? as_offset(e, value)
                   : constant(number_of(e, value));
    bool is_narrow = value->type != WEFT_F64 && value->op != WEFT_OP_CARRIED && value->op != WEFT_OP_THREAD;
    e->level++;
    weft_linear result = follow(e, value, keeps_offsets && !is_narrow);
    e->level--;
    double limit = value->type == WEFT_F32 ? WEFT_EXACT_IN_F32 : INT32_MAX;
    return is_narrow && fmax(extreme(&e->piece.domain, &result, 1), -extreme(&e->piece.domain, &result, -1)) >
                            limit
               ? NOT_LINEAR
               : result;
}

/* ---- Sites ---- */

static bool is_counter_of(const weft_inst *value, const weft_inst *loop, const bool *is_uniform) {
    if (value->op == WEFT_OP_CARRIED)
        return value->detail.target == loop;
    bool is_shifted =
        (value->op == WEFT_OP_ADD || value->op == WEFT_OP_SUB) && is_uniform[value->operands[1]->id];
    return (is_shifted || value->op == WEFT_OP_CONVERT) &&
           is_counter_of(value->operands[0], loop, is_uniform);
}

static bool depends_on(executor *e, const weft_inst *value, const weft_inst *loop) {
    if (weft_is_outside(value, loop))
        return false;
    bool does = !weft_is(value, WEFT_PURE) || ++e->step_count > MAX_STEPS;
    for (uint32_t i = 0; !does && i < value->operand_count; i++)
        does = depends_on(e, value->operands[i], loop);
    return does;
}

/* A trip is made if its own test passes, provided that a test which has failed can never pass again. */
static void require_trip(executor *e, uint32_t depth, const weft_inst *test, bool truth) {
    const weft_inst *loop = e->loops[depth];
    weft_inst *const *in = test->operands;
    if (test->op == WEFT_OP_NOT || test->op == (truth ? WEFT_OP_AND : WEFT_OP_OR)) {
        for (uint32_t i = 0; i < test->operand_count; i++)
            require_trip(e, depth, in[i], truth != (test->op == WEFT_OP_NOT));
        return;
    }
    if (!depends_on(e, test, loop)) {
        e->is_empty |= holds(e, test) != truth && !e->has_failed;
        return;
    }
    bool is_order = test->op == WEFT_OP_LT || test->op == WEFT_OP_LE;
    int own = is_order && is_counter_of(in[1], loop, e->is_uniform);
    e->has_failed |=
        !is_order || !is_counter_of(in[own], loop, e->is_uniform) || depends_on(e, in[1 - own], loop);
    weft_linear gap =
        e->has_failed ? NOT_LINEAR : gap_between(e, in[!truth], in[truth], (test->op == WEFT_OP_LE) == truth);
    e->has_failed |= !e->is_empty && !(gap.factors[WEFT_AXIS_COUNT + depth] < 0);
    require(e, gap);
}

static weft_linear execute_index(executor *e, const weft_inst *index) {
    return index->op == WEFT_OP_TO_INDEX && !e->is_uniform[index->id]
               ? rounded(e, index->operands[0], false, true)
               : execute(e, index, true);
}

static void run(executor *e, const weft_inst *site) {
    const weft_interface *interface = e->fn->interface;
    e->piece = (weft_piece){.site = site, .domain = e->start};
    e->choice_count = e->step_count = 0;
    e->is_empty = e->has_failed = e->has_new_digit = false;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        require(e, sum(constant(weft_grid_of(interface)[axis].value - 1), -1, source_sum(e, axis)));
    for (uint32_t depth = 0; depth < e->loop_count; depth++) {
        const weft_inst *test = weft_test_of(e->loops[depth]);
        require_trip(e, depth, test->operands[0], weft_leaving_arm(test, e->loops[depth]) == 1);
    }
    weft_linear *indices = e->piece.indices;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        indices[axis] = execute_index(e, site->operands[1]->operands[axis]);
        e->has_failed |=
            !(extreme(&e->piece.domain, &indices[axis], 1) - extreme(&e->piece.domain, &indices[axis], -1) <
              INT32_MAX);
    }
    weft_gradient_target target = e->d->targets[site->detail.index];
    for (uint32_t axis = WEFT_AXIS_COUNT;
         target.is_array && interface->arrays[target.index].is_read_flat && --axis > 0;) {
        double size = weft_pin_param(e->fn, interface->arrays[target.index].first_param +
                                                WEFT_ARRAY_PARAM_SIZE + axis - 1);
        indices[axis - 1] = sum(indices[axis - 1], size, indices[axis]);
        indices[axis] = constant(0);
    }
    for (uint32_t i = 0; i < e->start.digit_count; i++)
        e->has_failed |= e->piece.domain.digits[i].extent * e->piece.domain.digits[i].weight > UNBOUNDED - 1;
}

/* Moves on to the next way to make the choices, depth first. Returns false if there is none. */
static bool choose_again(executor *e) {
    while (e->choice_count > 0 && e->choices >> (e->choice_count - 1) & 1)
        e->choices &= ~(1U << --e->choice_count);
    e->choices |= e->choice_count ? 1U << (e->choice_count - 1) : 0;
    return e->choice_count > 0;
}

static bool has_plain_tests(const executor *e) {
    for (uint32_t depth = 0; depth < e->loop_count; depth++) {
        const weft_inst *loop = e->loops[depth], *test = weft_test_of(loop);
        if (loop->detail.construct->exits.count != 1 || weft_leaving_arm(test, loop) < 0 ||
            weft_parent(test) != loop)
            return false;
    }
    return true;
}

bool weft_find_pieces(weft_job *job, const weft_func *fn, const weft_derivation *d, const bool *is_uniform,
                      const weft_inst *site, weft_pieces *pieces) {
    executor *e = WEFT_NEW(job, executor);
    *e = (executor){.fn = fn, .d = d, .is_uniform = is_uniform};
    e->loop_count = weft_list_nest(site, e->loops);
    if (e->loop_count > WEFT_MAX_NEST || !has_plain_tests(e))
        return false;
    for (; e->start.digit_count < WEFT_AXIS_COUNT + e->loop_count; e->start.digit_count++)
        e->start.digits[e->start.digit_count] = (weft_digit){e->start.digit_count, 1, 0, UNBOUNDED};
    uint32_t first = pieces->count;
    for (int runs = 0; runs < MAX_RUNS && pieces->count - first <= MAX_PIECES; runs++) {
        run(e, site);
        if (e->has_new_digit) {
            e->choices = 0;
            pieces->count = first;
            continue;
        }
        if (e->has_failed && !e->is_empty)
            break;
        if (!e->is_empty)
            WEFT_PUSH(job, *pieces, WEFT_COPY(job, &e->piece, 1));
        if (!choose_again(e))
            return true;
    }
    pieces->count = first;
    return false;
}
