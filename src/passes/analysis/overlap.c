/* Asks the integer solver for two different cells in which both accesses run, at equal indices. */
#include "passes/analysis/overlap.h"

#include "passes/analysis/facts.h"
#include "passes/analysis/linear_index.h"

/* An inequation doubles the systems to be solved. */
enum { MAX_INEQUATIONS = 4, MAX_TESTS = 12 };

struct weft_overlap_finder {
    weft_linearizer *z;
    /* the last IF before each instruction in its region that has a surviving arm, by id; or NULL */
    const weft_inst **earlier_test;
    int cell;
    uint32_t inequation_count;
    weft_linear inequations[MAX_INEQUATIONS]; /* sums that are not 0 */
    weft_integer_system scratch;
};

static bool is_in_region(const weft_inst *inst, const weft_region *region) {
    while (inst->region->depth > region->depth)
        inst = weft_parent(inst);
    return inst->region == region;
}

/* Returns the only arm of an IF from which control goes on to what follows the IF, or -1. */
static int surviving_arm(const weft_inst *branch) {
    const weft_construct *parts = branch->detail.construct;
    uint32_t from_else = 0;
    for (uint32_t i = 0; i < parts->exits.count; i++)
        from_else += is_in_region(parts->exits.items[i], &parts->regions[1]);
    return from_else == 0 ? 0 : from_else == parts->exits.count ? 1 : -1;
}

weft_overlap_finder *weft_new_overlap_finder(weft_job *job, const weft_func *fn) {
    weft_overlap_finder *f = WEFT_NEW(job, weft_overlap_finder);
    f->z = weft_new_linearizer(job, fn);
    f->earlier_test = WEFT_NEW_ARRAY(job, const weft_inst *, fn->insts.count);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->next)
            f->earlier_test[inst->next->id] =
                inst->op == WEFT_OP_IF && surviving_arm(inst) >= 0 ? inst : f->earlier_test[id];
    }
    return f;
}

static void assume(void *context, const weft_inst *test, bool truth) {
    weft_overlap_finder *f = context;
    if (!weft_is(test, WEFT_COMPARES) || test->op == WEFT_OP_INSIDE)
        return;
    weft_linear left = weft_linearize(f->z, test->operands[0], f->cell);
    weft_linear right =
        test->op == WEFT_OP_TRUTHY ? (weft_linear){0} : weft_linearize(f->z, test->operands[1], f->cell);
    weft_linear gap = truth ? weft_linear_sum(&right, -1, &left) : weft_linear_sum(&left, -1, &right);
    if (test->op == WEFT_OP_LT || test->op == WEFT_OP_LE) {
        gap.constant -= (test->op == WEFT_OP_LT) == truth;
        weft_constrain(&f->z->system, gap, false);
    } else if ((test->op == WEFT_OP_EQ) == truth) {
        weft_constrain(&f->z->system, gap, true);
    } else if (!isnan(gap.constant) && f->inequation_count < MAX_INEQUATIONS) {
        f->inequations[f->inequation_count++] = gap;
    }
}

/* Assumes the outcomes of the tests that a cell has passed if it makes the access, the nearest first. */
static void assume_reached(weft_overlap_finder *f, const weft_inst *access, int cell) {
    f->cell = cell;
    weft_visit_facts(access->operands[0], true, assume, f);
    int count = 0;
    for (const weft_inst *at = access; at && count < MAX_TESTS; at = weft_parent(at)) {
        for (const weft_inst *test = f->earlier_test[at->id]; test && count++ < MAX_TESTS;
             test = f->earlier_test[test->id])
            weft_visit_facts(test->operands[0], surviving_arm(test) == 0, assume, f);
        const weft_inst *parent = weft_parent(at);
        if (parent && parent->op == WEFT_OP_IF && count++ < MAX_TESTS)
            weft_visit_facts(parent->operands[0], at->region == parent->detail.construct->regions, assume, f);
    }
}

static bool may_hold(weft_overlap_finder *f, uint32_t first_inequation);

/* Returns whether there may be a solution in which this sum is not 0. */
static bool may_differ(weft_overlap_finder *f, const weft_linear *sum, uint32_t first_inequation) {
    weft_integer_system *system = &f->z->system;
    uint32_t count = system->count;
    bool may = false;
    for (int sign = -1; !may && sign <= 1; sign += 2) {
        weft_constrain(system, weft_linear_sum(&(weft_linear){.constant = -1}, sign, sum), false);
        may = may_hold(f, first_inequation);
        system->count = count;
    }
    return may;
}

static bool may_hold(weft_overlap_finder *f, uint32_t first_inequation) {
    return weft_may_be_solved(&f->z->system, &f->scratch) &&
           (first_inequation == f->inequation_count ||
            may_differ(f, &f->inequations[first_inequation], first_inequation + 1));
}

static bool may_cells_differ(weft_overlap_finder *f) {
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        weft_linear first = weft_linear_place(0, axis), second = weft_linear_place(1, axis);
        weft_linear distance = weft_linear_sum(&first, -1, &second);
        if (weft_grid_of(f->z->fn->interface)[axis].range.high > 1 && may_differ(f, &distance, 0))
            return true;
    }
    return false;
}

bool weft_may_overlap(weft_overlap_finder *f, const weft_inst *a, const weft_inst *b) {
    const weft_inst *first = a->operands[1], *second = b->operands[1];
    if (first->detail.component != second->detail.component)
        return false;
    weft_reset_linearizer(f->z);
    f->inequation_count = 0;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        weft_linear left = weft_linearize_index(f->z, first->operands[axis], 0);
        weft_linear right = weft_linearize_index(f->z, second->operands[axis], 1);
        weft_constrain(&f->z->system, weft_linear_sum(&left, -1, &right), true);
    }
    if (!may_cells_differ(f))
        return false;
    assume_reached(f, a, 0);
    assume_reached(f, b, 1);
    return may_cells_differ(f);
}

bool weft_overlap_rests_on(const weft_overlap_finder *f, uint32_t param) {
    return f->z->is_param_used[param];
}
