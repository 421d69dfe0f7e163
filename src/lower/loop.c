/* Loops, with the cap on those that may never end.
 *
 * A loop counts its idle trips: those in a row on which it is not known to be making its way (COUNTED). For a
 * counted loop that is always 0, and the passes remove the count and the cap. */
#include "base/limits.h"
#include "lower/lowerer.h"

static weft_inst *open_loop(weft_lowerer *l) {
    l->loop_depth++;
    return weft_build_open(&l->build, WEFT_OP_LOOP, NULL, 0);
}

static void close_loop(weft_lowerer *l, weft_inst *loop) {
    weft_build_repeat(&l->build, NULL, 0);
    weft_build_close(&l->build, loop);
    l->loop_depth--;
}

static void lower_body(weft_lowerer *l, const weft_node *node, const weft_node *body, weft_inst *loop) {
    weft_jump_target target = {l->frame->targets, node, loop,
                               weft_build_open(&l->build, WEFT_OP_BLOCK, NULL, 0)};
    l->frame->targets = &target;
    weft_lower_statement(l, body);
    l->frame->targets = target.outer;
    weft_build_close(&l->build, target.on_continue);
}

static void exit_unless(weft_lowerer *l, weft_inst *condition, weft_inst *loop) {
    weft_exit_if(l, weft_build_unary(&l->build, WEFT_OP_NOT, condition), loop);
}

typedef struct loop_cap {
    weft_local *idle_trips;
    bool is_gpujs_capped, is_users;
} loop_cap;

static loop_cap start_cap(weft_lowerer *l, const weft_node *node) {
    loop_cap cap = {weft_build_local(&l->build, WEFT_I32, 1), weft_gpujs_caps_loop(node, l->request->flags),
                    false};
    cap.is_users = cap.is_gpujs_capped && l->request->has_loop_limit;
    weft_set_scalar(l, cap.idle_trips, weft_i32(l, 0));
    return cap;
}

static void test_cap(weft_lowerer *l, const weft_node *node, const loop_cap *cap, weft_inst *loop) {
    weft_inst *last = cap->is_users
                          ? weft_build_leaf(&l->build, WEFT_OP_PARAM, WEFT_I32, WEFT_PARAM_LOOP_LIMIT)
                          : weft_i32(l, WEFT_DEFAULT_LOOP_LIMIT);
    weft_inst *branch =
        weft_open_if(l, weft_build_binary(&l->build, WEFT_OP_LE, last, weft_get_scalar(l, cap->idle_trips)));
    if (!cap->is_users)
        weft_report(
            l, node->span,
            cap->is_gpujs_capped
                ? "This loop was stopped after 1000 trips that did not bring it nearer a known end, so some "
                  "results are unfinished. Step a whole counter "
                  "towards a fixed bound, or set `loopMaxIterations`"
                : "This loop was stopped after 1000 trips in which its counter did not advance, so some "
                  "results are unfinished. Count with a whole number instead");
    weft_build_exit(&l->build, loop, NULL, 0);
    weft_build_close(&l->build, branch);
}

static void count_trip(weft_lowerer *l, const loop_cap *cap) {
    weft_builder *b = &l->build;
    weft_inst *trips = weft_build_with(b, WEFT_OP_ADD, weft_get_scalar(l, cap->idle_trips), 1);
    if (!cap->is_users) {
        weft_detail trust = {.index = cap->is_gpujs_capped ? WEFT_LOOP_DOUBTED : WEFT_LOOP_TRUSTED};
        trips = weft_build_select(b, weft_build(b, WEFT_OP_COUNTED, WEFT_BOOL, trust, NULL), weft_i32(l, 0),
                                  trips);
    }
    weft_set_scalar(l, cap->idle_trips, trips);
}

void weft_lower_loop(weft_lowerer *l, const weft_node *node) {
    const weft_node *test = node->loop.test;
    bool tests_last = node->kind == WEFT_NODE_DO_WHILE;
    weft_open_scope(l, &node->loop.scope);
    if (node->loop.start)
        weft_lower_statement(l, node->loop.start);
    loop_cap cap = start_cap(l, node);

    weft_inst *loop = open_loop(l);
    if (test && !tests_last)
        exit_unless(l, weft_lower_condition(l, test), loop);
    test_cap(l, node, &cap, loop);
    lower_body(l, node, node->loop.body, loop);
    if (node->loop.step)
        weft_lower_for_effect(l, node->loop.step);
    if (tests_last)
        exit_unless(l, weft_lower_condition(l, test), loop);
    count_trip(l, &cap);
    close_loop(l, loop);
    weft_close_scope(l, &node->loop.scope);
}

void weft_lower_for_of(weft_lowerer *l, const weft_node *node) {
    weft_builder *b = &l->build;
    weft_span span = node->for_of.subject->span;
    weft_js array = weft_lower_retained(l, node->for_of.subject);
    weft_inst *length = weft_length_of(l, array, span);
    weft_local *counter = weft_build_local(b, WEFT_F64, 1);
    weft_set_scalar(l, counter, weft_f64(l, 0));

    weft_inst *loop = open_loop(l);
    weft_inst *index = weft_get_scalar(l, counter);
    exit_unless(l, weft_build_binary(b, WEFT_OP_LT, index, length), loop);
    weft_set_scalar(l, counter, weft_build_with(b, WEFT_OP_ADD, index, 1));
    weft_open_scope(l, &node->for_of.scope);
    weft_bind_target(l, node->for_of.target, weft_read_index(l, array, index, span), node->for_of.declares);
    lower_body(l, node, node->for_of.body, loop);
    weft_close_scope(l, &node->for_of.scope);
    close_loop(l, loop);
}
