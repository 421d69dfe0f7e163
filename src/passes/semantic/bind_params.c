/* Specialises the function, by replacing each param that has one value in this variant with a constant.
 *
 *   with param0 in [640, 640]:   mul %y, param0   becomes   mul %y, 640
 *
 * An argument keeps its range only if it is whole and must be exact, as a size or an offset must. Any other
 * is likely to change and gains little, so its range is opened up here for the runtime to see. */
#include "ir/rewrite.h"
#include "passes/passes.h"

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    if (old->op == WEFT_OP_PARAM) {
        weft_range range = r->build.fn->interface->params[old->detail.index].range;
        if (weft_range_is_single(range))
            return weft_build_constant(&r->build, old->type, range.low);
    }
    return weft_rewrite_copy(r, old);
}

weft_func *weft_bind_params(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    for (uint32_t i = 0; i < fn->interface->param_count; i++) {
        weft_param *param = &fn->interface->params[i];
        if (param->is_argument && !weft_is_whole_param(param))
            param->range = weft_range_full();
    }
    weft_rewriter r;
    return weft_rewrite(job, fn, &r, &hooks);
}
