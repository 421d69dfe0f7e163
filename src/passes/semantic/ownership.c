/* Proves that no cell can see what another writes in place, or refuses the kernel.
 *
 *   a[x] = 2 * a[x]      stands: each cell owns its element
 *   a[x] = a[x + 1]      is refused: the result would depend on the order of the cells
 *   a[x] += v            becomes a FETCH, an ADD and a STORE, since the cell owns the element
 *   a[bin] += v          stays an UPDATE, which is indivisible
 *
 * Lowering names each element by its indices, in an ELEMENT. This pass leaves only its offset. If a proof
 * needs the value of a param, such as the length of a row, the code is specialised for that value. */
#include "base/position.h"
#include "base/text.h"
#include "ir/choices.h"
#include "ir/result_conversion.h"
#include "ir/rewrite.h"
#include "passes/analysis/overlap.h"
#include "passes/analysis/ranges.h"
#include "passes/run.h"

typedef struct checker {
    weft_rewriter r;
    weft_job *job;
    const weft_func *fn;
    const weft_ranges *ranges;
    weft_overlap_finder *finder;
    weft_insts *accesses; /* the accesses to each array, but for those that cannot run */
    bool *is_used;        /* whether each instruction is an operand of another, by id */
    uint32_t pair_count;
} checker;

static checker start_checking(weft_job *job, const weft_func *fn) {
    checker c = {.job = job,
                 .fn = fn,
                 .finder = weft_new_overlap_finder(job, fn),
                 .accesses = WEFT_NEW_ARRAY(job, weft_insts, fn->interface->array_count),
                 .is_used = WEFT_NEW_ARRAY(job, bool, fn->insts.count)};
    weft_choices *choices = weft_find_choices(job, fn);
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        weft_inst *inst = fn->insts.items[id];
        if (weft_is_in_place(inst) && fn->interface->arrays[inst->detail.index].is_written &&
            weft_may_hold(choices, inst->operands[0]))
            WEFT_PUSH(job, c.accesses[inst->detail.index], inst);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            c.is_used[inst->operands[i]->id] = true;
    }
    return c;
}

static weft_span span_of(const checker *c, const weft_inst *access) {
    return c->fn->reads->items[access->detail.read].span;
}

static bool may_overlap(checker *c, const weft_inst *a, const weft_inst *b) {
    if (++c->pair_count > WEFT_MAX_ACCESS_PAIRS)
        weft_job_fail(c->job, WEFT_ERROR_LIMIT, span_of(c, a),
                      "The kernel reads and writes this array in too many places once its functions are "
                      "inlined (the limit is %d pairs); use a loop in place of repeated code",
                      WEFT_MAX_ACCESS_PAIRS);
    return weft_may_overlap(c->finder, a, b);
}

/* Returns whether `read` may show whether another cell has made `write` yet. Updates do not show that to each
 * other, since any order of theirs is as good as another. */
static bool may_race(checker *c, const weft_inst *write, const weft_inst *read) {
    return weft_reads_written(read) && write->op != read->op && may_overlap(c, write, read);
}

typedef struct race {
    const weft_inst *write, *read;
} race;

static race find_race(checker *c) {
    for (uint32_t array = 0; array < c->fn->interface->array_count; array++) {
        const weft_insts *accesses = &c->accesses[array];
        for (uint32_t i = 0; i < accesses->count; i++)
            for (uint32_t k = 0; accesses->items[i]->op != WEFT_OP_FETCH && k < accesses->count; k++)
                if (may_race(c, accesses->items[i], accesses->items[k]))
                    return (race){accesses->items[i], accesses->items[k]};
    }
    return (race){0};
}

static _Noreturn void refuse(const checker *c, race found) {
    weft_span span = span_of(c, found.read);
    weft_position position = {0};
    weft_move_position(&position, span);
    weft_text excerpt = {.job = c->job};
    weft_append_excerpt(&excerpt, span);
    const char *name = span.source->name;
    WEFT_REFUSE(
        c->job, span_of(c, found.write),
        "This writes an element that another cell may read, as `%s` at line %d, column %d of %s%.100s. "
        "Cells run in no order, so write to another array, or return the value; or touch the element "
        "only with `+=`, `++` or `Atomics`",
        excerpt.bytes, position.line, position.column, name ? "function " : "the kernel", name ? name : "");
}

static bool specialize(weft_param *param) {
    if (weft_range_is_single(param->range) || !param->is_whole || !isfinite(param->value))
        return false;
    param->range = weft_range_of(param->value);
    param->is_argument = false;
    return weft_range_is_single(param->range);
}

/* Fixes the params on which the last overlap rested, or else the grid's sizes. Returns false if that leaves
 * nothing more known. */
static bool specialize_for_race(const checker *c) {
    weft_interface *interface = c->fn->interface;
    bool knows_more = false;
    for (uint32_t i = 0; i < interface->param_count; i++)
        if (i != WEFT_PARAM_RANDOM_KEY && i != WEFT_PARAM_RANDOM_KEY + 1 &&
            weft_overlap_rests_on(c->finder, i))
            knows_more |= specialize(&interface->params[i]);
    if (knows_more)
        return true;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        knows_more |= specialize(&interface->params[interface->grid_param + axis]);
    return knows_more;
}

/* ---- Rewriting the accesses ---- */

static bool is_owned(checker *c, const weft_inst *update) {
    const weft_insts *accesses = &c->accesses[update->detail.index];
    for (uint32_t i = 0; i < accesses->count; i++)
        if (accesses->items[i]->op == WEFT_OP_UPDATE &&
            (++c->pair_count > WEFT_MAX_ACCESS_PAIRS ||
             weft_may_overlap(c->finder, update, accesses->items[i])))
            return false;
    return true;
}

/* Builds another access to the element of `old`. */
static weft_inst *access_like(checker *c, const weft_inst *old, weft_op op, weft_type type,
                              weft_inst *value) {
    weft_inst *operands[] = {weft_new_operand(&c->r, old, 0), weft_new_operand(&c->r, old, 1), value,
                             old->op == WEFT_OP_UPDATE ? weft_new_operand(&c->r, old, 3) : NULL};
    return weft_build(&c->r.build, op, type, old->detail, operands);
}

static void store(checker *c, const weft_inst *old, weft_inst *value) {
    weft_type type = weft_type_of_element(c->fn->interface->arrays[old->detail.index].element);
    access_like(c, old, WEFT_OP_STORE, WEFT_VOID, weft_build_convert(&c->r.build, type, value));
}

/* Returns an UPDATE's value in the type in which it is applied. Whole numbers are added to integers as
 * integers. */
static weft_inst *operand_of_update(checker *c, const weft_inst *old) {
    const weft_array_info *array = &c->fn->interface->arrays[old->detail.index];
    weft_inst *value = weft_new_operand(&c->r, old, 2);
    if (value->type == WEFT_I32 || array->element == WEFT_FLOAT32)
        return value;
    bool is_whole =
        weft_range_is_whole_within(weft_range_of_value(c->ranges, old->operands[2]), -0x1p52, 0x1p52);
    return weft_element_is_integer(array->element) && !(array->form & WEFT_ARRAY_CLAMPED) && is_whole
               ? weft_build_cast(&c->r.build, WEFT_OP_TO_INT32, WEFT_I32, value)
               : weft_build_convert(&c->r.build, WEFT_F64, value);
}

static weft_inst *rewrite_update(checker *c, const weft_inst *old) {
    weft_builder *b = &c->r.build;
    const weft_array_info *array = &c->fn->interface->arrays[old->detail.index];
    weft_update update = old->detail.component;
    weft_inst *value = operand_of_update(c, old);
    if (update <= WEFT_UPDATE_XOR && is_owned(c, old)) {
        weft_inst *before = access_like(c, old, WEFT_OP_FETCH, old->type, NULL);
        weft_inst *after = weft_build_binary(
            b, weft_updating_op(update),
            value->type == old->type ? before : access_like(c, old, WEFT_OP_FETCH, value->type, NULL), value);
        store(c, old,
              value->type == WEFT_I32 ? after : weft_build_stored(b, array->element, array->form, after));
        return before;
    }
    b->fn->interface->has_shared_updates = true;
    if (!c->is_used[old->id])
        return access_like(c, old, WEFT_OP_UPDATE, WEFT_VOID, value);
    weft_inst *before = access_like(c, old, WEFT_OP_UPDATE, weft_type_of_element(array->element), value);
    return array->element == WEFT_UINT32 && old->type != WEFT_I32
               ? weft_build_cast(b, WEFT_OP_UNSIGNED, old->type, before)
               : weft_build_convert(b, old->type, before);
}

/* Lowering has shown that no access to an array that is not `is_written` can run. */
static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    checker *c = (checker *)r;
    if (old->op == WEFT_OP_ELEMENT)
        return weft_new_operand(r, old, WEFT_AXIS_COUNT);
    if (weft_is_in_place(old) && !c->fn->interface->arrays[old->detail.index].is_written)
        return old->type == WEFT_VOID ? NULL : weft_build_constant(&r->build, old->type, 0);
    if (old->op == WEFT_OP_UPDATE)
        return rewrite_update(c, old);
    if (old->op != WEFT_OP_STORE)
        return weft_rewrite_copy(r, old);
    store(c, old, weft_new_operand(r, old, 2));
    return NULL;
}

static bool has_element(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (fn->insts.items[id]->op == WEFT_OP_ELEMENT)
            return true;
    return false;
}

weft_func *weft_check_ownership(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (!has_element(fn))
        return fn;
    checker c = start_checking(job, fn);
    for (race found = find_race(&c); found.write; found = find_race(&c)) {
        if (!specialize_for_race(&c))
            refuse(&c, found);
        RUN(weft_bind_params);
        RUN(weft_simplify);
        c = start_checking(job, fn);
    }
    c.ranges = weft_find_ranges(job, fn);
    c.pair_count = 0;
    return weft_prune(job, weft_rewrite(job, fn, &c.r, &hooks));
}
