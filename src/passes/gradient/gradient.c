/* Runs the steps of differentiation in order, and refuses what has no gradient. */
#include "passes/gradient/gradient.h"

#include "base/map.h"
#include "passes/gradient/activity.h"
#include "passes/gradient/arrange.h"
#include "passes/gradient/reverse.h"
#include "passes/gradient/single_exits.h"
#include "passes/run.h"

static void refuse_inst(weft_job *job, const weft_func *fn, const weft_derivation *d, const weft_inst *inst) {
    if (inst->op == WEFT_OP_STORE || inst->op == WEFT_OP_UPDATE)
        WEFT_REFUSE(job, fn->reads->items[inst->detail.read].span,
                    "A write in place has no gradient; return the new value instead");
    if (inst->op == WEFT_OP_LOAD && weft_target_of(d, inst) >= 0 &&
        weft_element_is_integer(fn->interface->arrays[inst->detail.index].element))
        WEFT_REFUSE(
            job, fn->reads->items[inst->detail.read].span,
            "This reads an array of integers, which has no gradient; pass it as a Float32Array, or take it "
            "out of `wrt`");
}

static bool is_check(const weft_inst *inst) {
    return inst->op == WEFT_OP_IF && inst->detail.construct->regions[0].first->op == WEFT_OP_REPORT;
}

static weft_inst *drop_check(weft_rewriter *r, const weft_inst *old) {
    if (old->op == WEFT_OP_COUNTED)
        return weft_true(&r->build);
    if (old->op == WEFT_OP_REPORT || old->op == WEFT_OP_PRINT)
        return NULL;
    if (!is_check(old))
        return weft_rewrite_copy(r, old);
    weft_inst **condition = &r->map[old->operands[0]->id], *own = *condition;
    *condition = weft_build_constant(&r->build, WEFT_BOOL, false);
    weft_inst *copy = weft_rewrite_copy(r, old);
    *condition = own;
    return copy;
}

weft_func *weft_prepare_for_gradient(weft_job *job, weft_func *fn, const weft_derivation *d) {
    static const weft_rewrite_hooks hooks = {.rewrite = drop_check};
    for (uint32_t id = 0; id < fn->insts.count; id++)
        refuse_inst(job, fn, d, fn->insts.items[id]);
    weft_rewriter r;
    return weft_prune(job, weft_rewrite(job, fn, &r, &hooks));
}

static uint64_t mix(uint64_t hash, uint64_t more) {
    return weft_hash((uint64_t[]){hash, more}, 2 * sizeof hash);
}

/* The numbers of arrays and params differ from sweep to sweep, and so does the order of the leaves. So those
 * are left out. */
static uint64_t sign(weft_job *job, const weft_func *backward) {
    uint64_t hash = 0, *hashes = WEFT_NEW_ARRAY(job, uint64_t, backward->insts.count);
    for (uint32_t id = 0; id < backward->insts.count; id++) {
        const weft_inst *inst = backward->insts.items[id];
        hashes[id] = mix(weft_is(inst, WEFT_LEAF) ? 0 : hash, (uint64_t)inst->op << 8 | inst->type);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            hashes[id] = mix(hashes[id], hashes[inst->operands[i]->id]);
        hash = weft_is(inst, WEFT_LEAF) ? hash : hashes[id];
    }
    return hash;
}

static weft_func *describe(weft_arrangement *a) {
    weft_adjoint *adjoint = &a->d->adjoint;
    for (uint32_t index = 0; index < adjoint->sweep_count; index++) {
        const weft_func *fn = weft_build_sweep(a, index);
        for (uint32_t id = 0; id < fn->insts.count; id++)
            if (fn->insts.items[id]->op == WEFT_OP_LOAD)
                adjoint->sweeps[index].read_arguments |=
                    a->d->argument_bits[fn->insts.items[id]->detail.index];
    }
    return weft_builder_start(a->job, a->backward).fn;
}

weft_func *weft_differentiate(weft_job *job, weft_func *fn, weft_derivation *d) {
    fn->reads = NULL;
    RUN(weft_hoist_reads);
    RUN(weft_simplify);
    RUN(weft_make_single_exits);
    RUN(weft_convert_ifs);
    RUN(weft_simplify);
    const weft_func *backward = weft_reverse(job, fn, d);
    weft_arrangement a = weft_arrange(job, fn, backward, d);
    d->adjoint.signature = sign(job, backward);
    d->adjoint.is_single = fn->is_single;
    d->own->result_count = 1;
    if (d->setting.sweep == WEFT_DESCRIBES_ADJOINT) {
        fn = describe(&a);
    } else if (d->adjoint.signature == d->setting.signature) {
        fn = weft_build_sweep(&a, d->setting.sweep - WEFT_FIRST_SWEEP);
        d->own->result_components[0] =
            (uint8_t)d->adjoint.sweeps[d->setting.sweep - WEFT_FIRST_SWEEP].components;
    } else {
        weft_job_fail(
            job, WEFT_ERROR_DEVICE, (weft_span){0},
            "The GPU rounds the kernel in other places than the CPU, for which its gradient was planned");
    }
    fn->interface = d->own;
    return fn;
}
