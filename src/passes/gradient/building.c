/* Implements the small helpers of building.h. */
#include "passes/gradient/building.h"

#include "passes/run.h"

weft_inst *weft_i32_of(weft_builder *b, double number) {
    return weft_build_constant(b, WEFT_I32, number);
}

weft_inst *weft_true(weft_builder *b) {
    return weft_build_constant(b, WEFT_BOOL, true);
}

weft_inst *weft_thread_of(weft_builder *b, uint32_t axis) {
    return weft_build_leaf(b, WEFT_OP_THREAD, WEFT_I32, axis);
}

weft_inst *weft_both(weft_builder *b, weft_inst *left, weft_inst *right) {
    return left && right ? weft_build_binary(b, WEFT_OP_AND, left, right) : left ? left : right;
}

weft_inst *weft_add_on(weft_builder *b, const weft_derivation *d, weft_inst *so_far, weft_inst *value) {
    if (!d->has_fma || value->op != WEFT_OP_MUL || value->type != WEFT_F32)
        return weft_build_binary(b, WEFT_OP_ADD, so_far, value);
    return weft_build(b, WEFT_OP_FMA, value->type, (weft_detail){0},
                      (weft_inst *[]){value->operands[0], value->operands[1], so_far});
}

weft_local *weft_new_variable(weft_builder *b, weft_type type) {
    return weft_build_local(b, type, 1);
}

weft_inst *weft_value_in(weft_builder *b, weft_local *variable) {
    return weft_build_get(b, variable, weft_true(b), weft_i32_of(b, 0));
}

void weft_put_in(weft_builder *b, weft_local *variable, weft_inst *value) {
    weft_build_set(b, variable, weft_true(b), weft_i32_of(b, 0), value);
}

weft_builder weft_start_with_variables(weft_job *job, const weft_func *model) {
    weft_builder b = weft_builder_start(job, model);
    for (uint32_t i = 0; i < b.fn->locals.count; i++)
        b.fn->locals.items[i]->scope = &b.fn->body;
    return b;
}

weft_func *weft_finish_with_variables(weft_builder *b) {
    weft_job *job = b->job;
    weft_func *fn = weft_verified(job, b->fn, "a step of differentiation");
    RUN(weft_promote_locals);
    RUN(weft_simplify);
    return fn;
}

weft_inst *weft_open_trips(weft_builder *b, weft_inst *count, weft_inst **trip) {
    weft_inst *loop = weft_build_open_counted(b, (weft_inst *[]){weft_i32_of(b, 0)}, 1, count);
    *trip = loop->detail.construct->carried.items[0];
    return loop;
}

void weft_close_trips(weft_builder *b, weft_inst *loop) {
    weft_build_close_counted(b, loop, (weft_inst *[1]){0}, 1);
}

void weft_leave_if(weft_builder *b, weft_inst *condition, weft_inst *construct) {
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &condition, 1);
    weft_build_exit(b, construct, NULL, 0);
    weft_build_close(b, branch);
}

weft_inst *weft_read_array(weft_builder *b, uint32_t array, weft_inst *const *indices, uint32_t component) {
    const weft_array_info *info = &b->fn->interface->arrays[array];
    weft_inst *operands[] = {weft_true(b), weft_i32_of(b, 0), weft_i32_of(b, 0), weft_i32_of(b, 0)};
    for (uint32_t axis = info->rank; axis-- > 0;) {
        weft_inst *size =
            weft_build_leaf(b, WEFT_OP_PARAM, WEFT_I32, info->first_param + WEFT_ARRAY_PARAM_SIZE + axis);
        operands[0] = weft_both(b, operands[0], weft_build_binary(b, WEFT_OP_INSIDE, indices[axis], size));
        operands[1 + axis] = indices[axis];
    }
    return weft_build(b, WEFT_OP_LOAD, weft_arithmetic_type(b->fn),
                      (weft_detail){.index = array, .component = component}, operands);
}

int weft_leaving_arm(const weft_inst *inst, const weft_inst *loop) {
    for (int arm = 0; inst->op == WEFT_OP_IF && arm < 2; arm++) {
        const weft_inst *leaves = inst->detail.construct->regions[arm].first;
        const weft_inst *stays = inst->detail.construct->regions[1 - arm].first;
        if (leaves->op == WEFT_OP_EXIT && leaves->detail.target == loop && stays->op == WEFT_OP_EXIT &&
            stays->detail.target == inst && stays->operand_count == 0)
            return arm;
    }
    return -1;
}

const weft_inst *weft_test_of(const weft_inst *loop) {
    const weft_insts *exits = &loop->detail.construct->exits;
    return exits->count ? weft_parent(exits->items[0]) : NULL;
}

double weft_counter_step(const weft_inst *carried) {
    const weft_inst *next = weft_incoming(carried, weft_incoming_count(carried) - 1);
    if ((next->op != WEFT_OP_ADD && next->op != WEFT_OP_SUB) || next->type == WEFT_F32 ||
        next->operands[0] != carried || next->operands[1]->op != WEFT_OP_CONST)
        return NAN;
    double step = weft_constant_number(next->operands[1]);
    return fabs(step) <= INT32_MAX && weft_is_whole(step) ? (next->op == WEFT_OP_ADD ? step : -step) : NAN;
}

weft_inst *weft_counter_at(weft_rewriter *r, const weft_inst *carried, weft_inst *trip) {
    weft_builder *b = &r->build;
    weft_inst *first = r->map[weft_incoming(carried, 0)->id];
    trip = weft_build_convert(b, carried->type, trip);
    double step = weft_counter_step(carried);
    if (step == 1 && weft_is_constant(first, 0))
        return trip;
    return weft_build_binary(b, step < 0 ? WEFT_OP_SUB : WEFT_OP_ADD, first,
                             weft_build_with(b, WEFT_OP_MUL, trip, fabs(step)));
}
