/* Reads each loop's counter and bound as a formula for its trips, and adds up the costs of a cell by it. */
#include "passes/analysis/work.h"

#include <math.h>

#include "passes/analysis/cost.h"
#include "passes/analysis/facts.h"
#include "passes/analysis/limit_check.h"

enum { MAX_STEPS = 64 }; /* the most values that are looked at for one exit test */

/* These are guesses, which measured calls correct. */
enum { LIKELY_IRREGULAR_TRIPS = 32, EARLY_EXIT_SAVING = 4 };

/* A cell that cannot cost more than the first needs no meter, nor does a loop that cannot cost the second. */
static const double most_unmetered_cost = 0x1p17, most_uncharged_cost = 0x1p10;

typedef struct finder {
    weft_job *job;
    const weft_ranges *ranges;
    weft_work_formula formula;
    const weft_inst *loop;
    uint32_t trips; /* the loop's bound so far, as in weft_loop_work */
    int steps;
} finder;

/* Each function that returns a term returns 1 plus its index, or 0 if there is none. */
static uint32_t add_term(finder *f, weft_work_term term) {
    WEFT_PUSH(f->job, f->formula.terms, term);
    return f->formula.terms.count;
}

static uint32_t constant(finder *f, double number) {
    return add_term(f, (weft_work_term){WEFT_OP_CONST, .constant = number});
}

static uint32_t combine(finder *f, weft_op op, uint32_t left, uint32_t right) {
    return left && right ? add_term(f, (weft_work_term){op, {left - 1, right - 1}, 0}) : 0;
}

static uint32_t rounded(finder *f, weft_op op, uint32_t term) {
    return term ? combine(f, op, term, constant(f, 0)) : 0;
}

/* Looks through what changes a count of trips by at most one. */
static const weft_inst *strip_roundings(const weft_inst *value) {
    for (;; value = value->operands[0]) {
        switch (value->op) {
        case WEFT_OP_CONVERT:
        case WEFT_OP_TO_INT32:
        case WEFT_OP_FLOOR:
        case WEFT_OP_CEIL:
        case WEFT_OP_TRUNC:
        case WEFT_OP_ROUND: continue;
        default: return value;
        }
    }
}

/* Returns the term for a value that depends on the params alone. */
static uint32_t uniform_term(finder *f, const weft_inst *value) {
    if (++f->steps > MAX_STEPS)
        return 0;
    switch (value->op) {
    case WEFT_OP_CONVERT: return uniform_term(f, value->operands[0]);
    case WEFT_OP_TO_INT32:
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC:
    case WEFT_OP_ROUND: return rounded(f, value->op, uniform_term(f, value->operands[0]));
    case WEFT_OP_CONST: return constant(f, weft_constant_number(value));
    case WEFT_OP_PARAM: return add_term(f, (weft_work_term){WEFT_OP_PARAM, {value->detail.index}, 0});
    case WEFT_OP_NEG: return combine(f, WEFT_OP_SUB, constant(f, 0), uniform_term(f, value->operands[0]));
    case WEFT_OP_ADD:
    case WEFT_OP_SUB:
    case WEFT_OP_MUL:
    case WEFT_OP_DIV:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
    case WEFT_OP_SHL:
    case WEFT_OP_SHR: {
        uint32_t left = uniform_term(f, value->operands[0]);
        uint32_t term = combine(f, value->op, left, left ? uniform_term(f, value->operands[1]) : 0);
        return value->op == WEFT_OP_DIV && !weft_is_float(value->type) ? rounded(f, WEFT_OP_TRUNC, term)
                                                                       : term;
    }
    default: return 0;
    }
}

/* A value written as another value, which may be NULL, plus a term. */
typedef struct sum {
    const weft_inst *base;
    uint32_t term;
} sum;

/* Writes a value as a sum. `clamp` is MIN if an upper bound on the value will do, MAX if a lower one will,
 * and else CONST. So the ends of a window around a cell have the same base, even if they are kept inside a
 * grid. */
static sum split(finder *f, const weft_inst *value, weft_op clamp) {
    uint32_t whole = uniform_term(f, value);
    if (whole)
        return (sum){NULL, whole};
    value = strip_roundings(value);
    bool has_base = value->op == WEFT_OP_ADD || value->op == WEFT_OP_SUB || value->op == clamp;
    for (uint32_t side = 0; has_base && f->steps < MAX_STEPS && side < (value->op == WEFT_OP_SUB ? 1 : 2);
         side++) {
        uint32_t other = uniform_term(f, value->operands[!side]);
        if (!other)
            continue;
        sum inner = split(f, value->operands[side], clamp);
        return value->op == clamp ? inner : (sum){inner.base, combine(f, value->op, inner.term, other)};
    }
    return (sum){value, constant(f, 0)};
}

/* Bounds the loop's repeats if `tested` is a counter, which must stay below or above `bound`. */
static void try_counter(finder *f, const weft_inst *tested, const weft_inst *bound, bool stays_below) {
    f->steps = 0;
    sum counter = split(f, tested, WEFT_OP_CONST);
    if (!counter.base || counter.base->op != WEFT_OP_CARRIED || counter.base->detail.target != f->loop)
        return;
    sum next = split(f, weft_incoming(counter.base, 1), WEFT_OP_CONST);
    sum first = split(f, weft_incoming(counter.base, 0), stays_below ? WEFT_OP_MAX : WEFT_OP_MIN);
    sum last = split(f, bound, stays_below ? WEFT_OP_MIN : WEFT_OP_MAX);
    if (next.base != counter.base || first.base != last.base)
        return;
    uint32_t start = combine(f, WEFT_OP_ADD, first.term, counter.term);
    uint32_t distance = combine(f, WEFT_OP_SUB, last.term, start);
    /* A step away from the bound counts as none, and so gives no end. */
    uint32_t step = combine(f, stays_below ? WEFT_OP_MAX : WEFT_OP_MIN, next.term,
                            constant(f, stays_below ? DBL_MIN : -DBL_MIN));
    uint32_t repeats = combine(f, WEFT_OP_DIV, distance, step);
    f->trips = f->trips ? combine(f, WEFT_OP_MIN, f->trips, repeats) : repeats;
}

static void try_test(void *context, const weft_inst *condition, bool truth) {
    if (condition->op != WEFT_OP_LT && condition->op != WEFT_OP_LE)
        return;
    try_counter(context, condition->operands[0], condition->operands[1], truth);
    try_counter(context, condition->operands[1], condition->operands[0], !truth);
}

static weft_loop_work describe_loop(finder *f, const weft_inst *loop) {
    const weft_construct *parts = loop->detail.construct;
    weft_loop_work work = {.most_trips = weft_most_repeats(f->ranges, loop) + 1};
    uint32_t exit_count = parts->exits.count;
    f->loop = loop;
    f->trips = 0;
    WEFT_EACH_INST (inst, &parts->regions[0]) {
        if (inst->op != WEFT_OP_IF || !parts->repeat)
            continue;
        exit_count -= weft_is_limit_check(inst);
        for (uint32_t i = 0; i < 2 && !weft_is_limit_check(inst); i++) {
            const weft_inst *last = inst->detail.construct->regions[i].last;
            if (last->op != WEFT_OP_EXIT || last->detail.target != loop)
                continue;
            weft_visit_facts(inst->operands[0], i == 1, try_test, f);
            work.may_end_early |=
                !weft_is(inst->operands[0], WEFT_COMPARES) && inst->operands[0]->op != WEFT_OP_NOT;
        }
    }
    work.trips = f->trips;
    work.may_end_early |= exit_count > 1;
    return work;
}

/* Adds the region's loops to the formula, and returns the cost of the rest. */
static double add_region(finder *f, const weft_region *region) {
    double cost = 0;
    WEFT_EACH_INST (inst, region) {
        cost += weft_cost_of(inst);
        if (inst->op != WEFT_OP_LOOP) {
            for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
                cost += add_region(f, &inst->detail.construct->regions[i]);
            continue;
        }
        uint32_t index = f->formula.loops.count;
        weft_loop_work loop = describe_loop(f, inst);
        WEFT_PUSH(f->job, f->formula.loops, loop);
        loop.trip_cost = add_region(f, &inst->detail.construct->regions[0]);
        loop.end = f->formula.loops.count;
        f->formula.loops.items[index] = loop;
        f->formula.is_guess |=
            (!loop.trips || loop.may_end_early) && loop.most_trips > LIKELY_IRREGULAR_TRIPS;
    }
    return cost;
}

/* A param is NaN if `params` is NULL, and so is whatever depends on it. */
static double evaluate(const weft_work_term *terms, uint32_t index, const double *params) {
    const weft_work_term *term = &terms[index];
    if (term->op == WEFT_OP_CONST || term->op == WEFT_OP_PARAM)
        return term->op == WEFT_OP_CONST ? term->constant : params ? params[term->operands[0]] : NAN;
    double left = evaluate(terms, term->operands[0], params),
           right = evaluate(terms, term->operands[1], params);
    switch (term->op) {
    case WEFT_OP_ADD: return left + right;
    case WEFT_OP_SUB: return left - right;
    case WEFT_OP_MUL: return left * right;
    case WEFT_OP_DIV: return left / right;
    case WEFT_OP_MIN: return left < right || isnan(left) ? left : right;
    case WEFT_OP_MAX: return left > right || isnan(left) ? left : right;
    case WEFT_OP_FLOOR: return floor(left);
    case WEFT_OP_CEIL: return ceil(left);
    case WEFT_OP_TRUNC: return trunc(left);
    case WEFT_OP_ROUND: return floor(left + 0.5);
    case WEFT_OP_TO_INT32: return remainder(trunc(left), 0x1p32);
    case WEFT_OP_SHL: return left * exp2(right);
    default: return floor(left * exp2(-right));
    }
}

double weft_evaluate_repeats(const weft_work_formula *formula, uint32_t index, const double *params) {
    uint32_t trips = formula->loops.items[index].trips;
    return trips ? evaluate(formula->terms.items, trips - 1, params) : INFINITY;
}

/* Adds up the loops from `first` to `end`. Without params, a loop whose trips depend on one makes a single.
 */
static weft_cell_work add_loops(const weft_work_formula *formula, uint32_t first, uint32_t end,
                                const double *params) {
    weft_cell_work total = {0, 0};
    for (uint32_t i = first; i < end; i = formula->loops.items[i].end) {
        const weft_loop_work *loop = &formula->loops.items[i];
        double repeats = weft_evaluate_repeats(formula, i, params);
        double most = repeats < 0 || (isnan(repeats) && !params) ? 1
                      : repeats + 1 < loop->most_trips           ? repeats + 1
                                                                 : loop->most_trips;
        double likely = !loop->trips          ? LIKELY_IRREGULAR_TRIPS
                        : loop->may_end_early ? LIKELY_IRREGULAR_TRIPS + most / EARLY_EXIT_SAVING
                                              : most;
        weft_cell_work inner = add_loops(formula, i + 1, loop->end, params);
        total.likely += (likely < most ? likely : most) * (loop->trip_cost + inner.likely);
        total.most += most * (loop->trip_cost + inner.most);
    }
    return total;
}

weft_cell_work weft_evaluate_work(const weft_work_formula *formula, const double *params) {
    weft_cell_work loops = add_loops(formula, 0, formula->loops.count, params);
    return (weft_cell_work){formula->cost + loops.likely, formula->cost + loops.most};
}

weft_work_formula weft_find_work_formula(weft_job *job, const weft_func *fn, const weft_ranges *ranges) {
    finder f = {.job = job, .ranges = ranges};
    f.formula.cost = add_region(&f, &fn->body);
    bool is_regular = true;
    for (uint32_t i = 0; i < f.formula.loops.count; i++)
        is_regular &=
            f.formula.loops.items[i].trips || f.formula.loops.items[i].most_trips <= LIKELY_IRREGULAR_TRIPS;
    f.formula.needs_metering = !is_regular && weft_evaluate_work(&f.formula, NULL).most > most_unmetered_cost;
    return f.formula;
}

weft_work_formula weft_copy_work_formula(weft_job *job, weft_work_formula formula) {
    formula.loops.items = WEFT_COPY(job, formula.loops.items, formula.loops.count);
    formula.terms.items = WEFT_COPY(job, formula.terms.items, formula.terms.count);
    return formula;
}

/* Returns the cost of the region together with its brief loops, or INFINITY for one that is not brief unless
 * `skips_charged` is set. */
static double brief_cost(const weft_region *region, const weft_ranges *ranges, bool skips_charged) {
    double cost = 0;
    WEFT_EACH_INST (inst, region) {
        double inside = 0;
        for (uint32_t i = 0; weft_is(inst, WEFT_CONSTRUCT) && i < weft_region_count(inst); i++)
            inside += brief_cost(&inst->detail.construct->regions[i], ranges,
                                 skips_charged && inst->op != WEFT_OP_LOOP);
        if (inst->op == WEFT_OP_LOOP)
            inside *= weft_most_repeats(ranges, inst) + 1;
        bool is_charged = inst->op == WEFT_OP_LOOP && inside > most_uncharged_cost;
        cost += weft_cost_of(inst) + (!is_charged ? inside : skips_charged ? 0 : INFINITY);
    }
    return cost;
}

uint32_t weft_trip_charge(const weft_inst *loop, const weft_ranges *ranges) {
    const weft_region *body = &loop->detail.construct->regions[0];
    bool is_brief =
        brief_cost(body, ranges, false) * (weft_most_repeats(ranges, loop) + 1) <= most_uncharged_cost;
    return is_brief ? 0 : (uint32_t)brief_cost(body, ranges, true);
}
