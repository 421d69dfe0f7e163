/* Finds the gradient of each value that a cell hands out, from that of the kernel's result, which is the
 * seed. A sum passes its gradient to each of its terms. A minimum or a maximum shares it equally among the
 * values that equal it. */
#include "passes/gradient/seeds.h"

/* The element of the result that an OUTPUT or a SCATTER goes to. */
typedef struct destination {
    weft_inst *guard, *indices[WEFT_AXIS_COUNT];
    uint32_t component;
} destination;

static destination destination_of(weft_rewriter *r, const weft_derivation *d, const weft_inst *old) {
    weft_builder *b = &r->build;
    weft_inst *none = weft_i32_of(b, 0);
    if (old->op == WEFT_OP_SCATTER)
        return (destination){weft_new_operand(r, old, 0), {weft_new_operand(r, old, 1), none, none}, 0};
    weft_collective collective = d->setting.collective;
    destination to = {weft_true(b), {none, none, none}, old->detail.component};
    for (uint32_t axis = 0, count = 0; axis < d->setting.rank && !collective.is_of_all; axis++)
        if (!collective.kind || axis != collective.axis)
            to.indices[count++] = weft_thread_of(b, axis);
    return to;
}

static weft_inst *is_extremum(weft_rewriter *r, const weft_derivation *d, const weft_inst *old,
                              destination to) {
    weft_builder *b = &r->build;
    weft_inst *value = weft_new_operand(r, old, old->operand_count - 1);
    weft_type type = d->setting.result_element == WEFT_FLOAT32 ? WEFT_F32 : weft_arithmetic_type(b->fn);
    weft_inst *result = weft_build_convert(b, type, weft_read_array(b, d->result, to.indices, to.component));
    return weft_both(b, to.guard,
                     weft_build_binary(b, WEFT_OP_EQ, weft_build_convert(b, type, value), result));
}

static weft_inst *bin_of(weft_builder *b, const weft_derivation *d, destination to) {
    const weft_array_info *result = &b->fn->interface->arrays[d->result];
    weft_inst *width =
        weft_build_leaf(b, WEFT_OP_PARAM, WEFT_I32, result->first_param + WEFT_ARRAY_PARAM_SIZE);
    weft_inst *cell = weft_build_binary(
        b, WEFT_OP_ADD, weft_build_binary(b, WEFT_OP_MUL, to.indices[1], width), to.indices[0]);
    return weft_build_with(b, WEFT_OP_ADD, weft_build_with(b, WEFT_OP_MUL, cell, result->components),
                           to.component);
}

weft_cotangent weft_seed_of(weft_reverser *v, const weft_inst *old) {
    weft_builder *b = &v->r.build;
    const weft_derivation *d = v->d;
    destination to = destination_of(&v->r, d, old);
    weft_inst *seed = weft_read_array(b, d->seed, to.indices, to.component);
    weft_cotangent cotangent =
        d->setting.has_cut_seed ? weft_unless_zero(v, seed) : (weft_cotangent){.value = seed};
    if (!weft_has_ties(d))
        return (weft_cotangent){
            seed, .is_live = weft_both(b, cotangent.is_live, old->op == WEFT_OP_SCATTER ? to.guard : NULL)};
    weft_inst *bin[] = {bin_of(b, d, to), to.indices[2], to.indices[2]};
    return (weft_cotangent){weft_build_binary(b, WEFT_OP_DIV, seed, weft_read_array(b, d->ties, bin, 0)),
                            .is_live = weft_both(b, cotangent.is_live, is_extremum(&v->r, d, old, to))};
}

typedef struct tie_counter {
    weft_rewriter r;
    const weft_derivation *d;
} tie_counter;

static weft_inst *count_tie(weft_rewriter *r, const weft_inst *old) {
    if (old->op != WEFT_OP_OUTPUT && old->op != WEFT_OP_SCATTER)
        return weft_rewrite_copy(r, old);
    weft_builder *b = &r->build;
    const weft_derivation *d = ((tie_counter *)r)->d;
    destination to = destination_of(r, d, old);
    weft_inst *is_tied = is_extremum(r, d, old, to), *branch = weft_build_open(b, WEFT_OP_IF, &is_tied, 1);
    weft_build(b, WEFT_OP_SCATTER, WEFT_VOID, (weft_detail){0},
               (weft_inst *[]){is_tied, bin_of(b, d, to), weft_build_constant(b, WEFT_F32, 1)});
    weft_build_close(b, branch);
    return NULL;
}

weft_func *weft_count_ties(weft_job *job, const weft_func *fn, const weft_derivation *d) {
    static const weft_rewrite_hooks hooks = {.rewrite = count_tie};
    tie_counter counter = {.d = d};
    return weft_rewrite(job, fn, &counter.r, &hooks);
}
