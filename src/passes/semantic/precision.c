/* Gives each number its type: f64 if it must be exact (see wholeness.h), and otherwise the arithmetic type.
 *
 *   mul.f64 (load.f64 ...), (add.f64 x, 1)   becomes   mul.f32 (load.f32 ...), (convert (add.f64 x, 1))
 *
 * An f64 here only says what the value is; narrow.c finds it a cheaper storage type. This pass also tells the
 * runtime which inputs reach an exact use. */
#include "ir/rewrite.h"
#include "passes/analysis/wholeness.h"
#include "passes/passes.h"

typedef struct typer {
    weft_rewriter r;
    weft_wholeness is;
} typer;

/* An argument that is only computed with, such as a time or a position, is likely to change at each call. So
 * its first value is not compiled in, but has a range in which squares and their sums still fit an int32. */
static void leave_free(weft_param *param) {
    static const double most = 0x1p13;
    if (param->is_argument && weft_range_is_single(param->range) &&
        weft_range_is_whole_within(param->range, -most, most))
        param->range = weft_range_whole(-most, most);
}

static void note_exact_params(weft_job *job, const weft_func *fn, const weft_number_graph *graph) {
    const bool *is_discrete =
        weft_find_wholeness(job, graph, WEFT_ASSUME_WHOLE_PARAMS | WEFT_ONLY_DISCRETE_USES).is_exact;
    const bool *is_exact =
        fn->is_single ? weft_find_wholeness(job, graph, WEFT_ASSUME_WHOLE_PARAMS).is_exact : is_discrete;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op != WEFT_OP_PARAM || !is_exact[id])
            continue;
        weft_param *param = &fn->interface->params[inst->detail.index];
        param->needs_wholeness = true;
        if (!is_discrete[id])
            leave_free(param);
    }
}

static void note_exact_arrays(weft_job *job, const weft_func *fn, const weft_number_graph *graph) {
    const bool *is_exact =
        weft_find_wholeness(job, graph, WEFT_ASSUME_WHOLE_PARAMS | WEFT_ASSUME_WHOLE_ELEMENTS).is_exact;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (inst->op != WEFT_OP_LOAD || !is_exact[id])
            continue;
        fn->interface->arrays[inst->detail.index].has_exact_use = true;
        weft_bound_of(fn->interface, inst->detail.index)->needs_wholeness = true;
    }
}

static weft_type type_of(const typer *t, const weft_inst *old) {
    if (old->type != WEFT_F64)
        return old->type;
    /* A remainder is exact in any type, so it may as well have its whole operands as they are. */
    bool is_exact = t->is.is_exact[old->id] ||
                    (old->op == WEFT_OP_REM &&
                     (t->is.is_exact[old->operands[0]->id] || t->is.is_exact[old->operands[1]->id]));
    return is_exact ? WEFT_F64 : WEFT_F32;
}

static weft_type operand_type(const typer *t, const weft_inst *old, uint32_t which) {
    const weft_inst *operand = old->operands[which];
    if (operand->type != WEFT_F64 || old->op == WEFT_OP_INSIDE)
        return operand->type;
    if (weft_is(old, WEFT_COMPARES))
        return t->is.is_exact[old->operands[0]->id] &&
                       t->is.is_exact[old->operands[old->operand_count - 1]->id]
                   ? WEFT_F64
                   : WEFT_F32;
    if (old->op == WEFT_OP_SET)
        return old->detail.local->type;
    if (old->op == WEFT_OP_PASS ||
        (old->op == WEFT_OP_OUTPUT && !weft_has_exact_results(t->r.build.fn->interface)))
        return WEFT_F32;
    return type_of(t, old->type == WEFT_F64 && old->op != WEFT_OP_UPDATE ? old : operand);
}

static weft_inst *operand_as(typer *t, const weft_inst *old, uint32_t which, weft_type type) {
    weft_inst *operand = weft_new_operand(&t->r, old, which);
    return weft_is_float(type) ? weft_build_convert(&t->r.build, type, operand) : operand;
}

/* Returns whether a quotient takes an exact dividend unrounded, as when a total is divided by a count. */
static bool divides_exact_number(const typer *t, const weft_inst *old) {
    return old->op == WEFT_OP_DIV && !t->r.build.fn->interface->lacks_float64 &&
           t->is.is_exact[old->operands[0]->id] && t->is.is_whole[old->operands[0]->id] &&
           (t->is.is_whole[old->operands[1]->id] || old->operands[1]->op == WEFT_OP_PARAM);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    typer *t = (typer *)r;
    if (weft_is(old, WEFT_CONSTRUCT))
        return weft_rewrite_copy(r, old);
    if (old->op == WEFT_OP_CONST && old->type == WEFT_F64)
        return weft_build_constant(&r->build, type_of(t, old), weft_constant_number(old));
    if (divides_exact_number(t, old)) {
        weft_inst *divisor = operand_as(t, old, 1, WEFT_F64);
        return weft_build_convert(
            &r->build, type_of(t, old),
            weft_build_binary(&r->build, WEFT_OP_DIV, weft_new_operand(r, old, 0), divisor));
    }
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++)
        operands[i] = operand_as(t, old, i, operand_type(t, old, i));
    weft_type type = old->op == WEFT_OP_GET ? old->detail.local->type : type_of(t, old);
    return weft_build(&r->build, old->op, type, old->detail, operands);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    typer *t = (typer *)r;
    for (uint32_t i = 0; i < old->operand_count; i++)
        WEFT_PUSH(r->build.job, *values,
                  operand_as(t, old, i, type_of(t, weft_merges_set_by(old)->items[i])));
}

weft_func *weft_assign_precision(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite, .pass_values = pass_values};
    const weft_number_graph *graph = weft_link_numbers(job, fn);
    if (fn->is_single)
        note_exact_arrays(job, fn, graph);
    note_exact_params(job, fn, graph);
    fn->is_typed = true;
    if (!fn->is_single)
        return fn;
    typer t = {.is = weft_find_wholeness(job, graph, 0)};
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        weft_local *local = fn->locals.items[i];
        if (local->type == WEFT_F64 && !t.is.is_exact[weft_local_id(fn, local)])
            local->type = WEFT_F32;
    }
    return weft_rewrite(job, fn, &t.r, &hooks);
}
