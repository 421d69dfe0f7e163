/* Lowers loops, with the user's cap on trips and the limit that stops a loop which may never end.
 *
 * A trip is counted if it is known to bring the loop nearer its end, which the COUNTED op asks, and is
 * otherwise idle. Each loop counts its idle trips, and fails at the limit. In an ordinary `for` loop that
 * count is always 0, and the passes remove it and its test. passes/semantic/bound_loops.c adds up the counts
 * of nested loops. */
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "lower/lowerer.h"

/* This is gpu.js's default cap. A user who sets a higher one means to lift it, so that one applies only to
 * idle trips. */
enum { GPUJS_CAP = 1000 };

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

static uint32_t device_limit(const weft_interface *interface) {
    return interface->trip_limit ? interface->trip_limit : WEFT_TRIP_LIMIT;
}

/* Returns the most that the user can raise the limit to. */
static uint32_t highest_limit(const weft_interface *interface) {
    return interface->most_repeats && interface->most_repeats <= WEFT_MAX_TRIP_LIMIT
               ? interface->most_repeats - 1
               : WEFT_MAX_TRIP_LIMIT;
}

/* Returns `loopMaxIterations`, or 0 if it is not set. The code depends on how it compares with each of a few
 * thresholds, here and on the CPU that may rerun the call, so it serves only values that compare alike. */
static double read_users_cap(weft_lowerer *l) {
    weft_interface *interface = l->request->interface;
    weft_param *cap = &interface->params[WEFT_PARAM_LOOP_LIMIT];
    if (!l->request->has_loop_limit)
        return 0;
    const double thresholds[] = {GPUJS_CAP, device_limit(interface), highest_limit(interface),
                                 WEFT_TRIP_LIMIT, WEFT_MAX_TRIP_LIMIT};
    for (size_t i = 0; i < WEFT_COUNT_OF(thresholds); i++)
        cap->range = weft_range_meet(cap->range, cap->value <= thresholds[i]
                                                     ? weft_range_whole(0, thresholds[i])
                                                     : weft_range_whole(thresholds[i] + 1, INT32_MAX));
    return cap->value;
}

static weft_inst *cap_param(weft_lowerer *l) {
    return weft_build_leaf(&l->build, WEFT_OP_PARAM, WEFT_I32, WEFT_PARAM_LOOP_LIMIT);
}

/* Returns the idle trips that a loop and those inside it may make. */
static weft_inst *find_limit(weft_lowerer *l, double cap) {
    const weft_interface *interface = l->request->interface;
    if (cap > highest_limit(interface))
        return weft_i32(l, (int32_t)highest_limit(interface));
    return cap > device_limit(interface) ? cap_param(l) : weft_i32(l, (int32_t)device_limit(interface));
}

static const char *describe_limit(weft_lowerer *l, const weft_inst *limit) {
    const char *trips = limit->op == WEFT_OP_CONST
                            ? weft_job_format(l->job, "%.0f trips", weft_constant_number(limit))
                            : "the limit on trips";
    return weft_job_format(
        l->job,
        "This loop does not end within %s for one cell, with those of the loops inside it. "
        "Check its condition and its step. To cap it, or to raise the limit, set "
        "`loopMaxIterations`%s",
        trips, l->request->interface->trip_limit ? "; the CPU and the default mode allow more" : "");
}

typedef struct trip_counts {
    weft_local *idle;
    /* the count that the user's cap applies to: all trips, or `idle`; NULL if this loop has no cap */
    weft_local *capped;
    weft_inst *limit;
    uint32_t report;
} trip_counts;

static weft_local *start_count(weft_lowerer *l) {
    weft_local *count = weft_build_local(&l->build, WEFT_I32, 1);
    weft_set_scalar(l, count, weft_i32(l, 0));
    return count;
}

static trip_counts start_counts(weft_lowerer *l, const weft_node *node) {
    weft_notices *reports = &l->build.fn->reports;
    double cap = read_users_cap(l);
    trip_counts counts = {.idle = start_count(l), .limit = find_limit(l, cap), .report = reports->count};
    WEFT_PUSH(l->job, *reports, (weft_notice){describe_limit(l, counts.limit), node->span});
    if (cap > 0 && cap <= highest_limit(l->request->interface) && node->kind != WEFT_NODE_FOR_OF &&
        weft_gpujs_caps_loop(node, l->request->flags))
        counts.capped = cap > GPUJS_CAP ? counts.idle : start_count(l);
    return counts;
}

/* Builds the test of the cap, or else of the limit, since a cap is never above the limit.
 * passes/analysis/limit_check.h relies on the form of the limit's test. */
static void test_counts(weft_lowerer *l, const trip_counts *counts, weft_inst *loop) {
    weft_builder *b = &l->build;
    if (counts->capped) {
        weft_exit_if(l, weft_build_binary(b, WEFT_OP_LE, cap_param(l), weft_get_scalar(l, counts->capped)),
                     loop);
        return;
    }
    weft_inst *branch =
        weft_open_if(l, weft_build_binary(b, WEFT_OP_LE, counts->limit, weft_get_scalar(l, counts->idle)));
    weft_build(b, WEFT_OP_REPORT, WEFT_VOID, (weft_detail){.index = counts->report}, NULL);
    weft_build_exit(b, loop, NULL, 0);
    weft_build_close(b, branch);
}

static weft_inst *ask_if_counted(weft_lowerer *l, const trip_counts *counts) {
    return weft_build(&l->build, WEFT_OP_COUNTED, WEFT_BOOL, (weft_detail){.index = counts->report},
                      (weft_inst *[]){weft_get_scalar(l, counts->idle), counts->limit});
}

static void count_trip(weft_lowerer *l, const trip_counts *counts) {
    weft_builder *b = &l->build;
    weft_inst *idle = weft_get_scalar(l, counts->idle);
    weft_inst *is_counted = ask_if_counted(l, counts);
    weft_set_scalar(l, counts->idle,
                    weft_build_select(b, is_counted, idle, weft_build_with(b, WEFT_OP_ADD, idle, 1)));
    if (counts->capped && counts->capped != counts->idle)
        weft_set_scalar(l, counts->capped,
                        weft_build_with(b, WEFT_OP_ADD, weft_get_scalar(l, counts->capped), 1));
}

void weft_lower_loop(weft_lowerer *l, const weft_node *node) {
    const weft_node *test = node->loop.test;
    bool tests_last = node->kind == WEFT_NODE_DO_WHILE;
    weft_open_scope(l, &node->loop.scope);
    if (node->loop.start)
        weft_lower_statement(l, node->loop.start);
    trip_counts counts = start_counts(l, node);

    weft_inst *loop = open_loop(l);
    if (test && !tests_last)
        exit_unless(l, weft_lower_condition(l, test), loop);
    test_counts(l, &counts, loop);
    lower_body(l, node, node->loop.body, loop);
    if (node->loop.step)
        weft_lower_for_effect(l, node->loop.step);
    if (tests_last)
        exit_unless(l, weft_lower_condition(l, test), loop);
    count_trip(l, &counts);
    close_loop(l, loop);
    weft_close_scope(l, &node->loop.scope);
}

/* What a `for...of` gives for each index. */
typedef enum iteration_kind { VALUES, KEYS, ENTRIES } iteration_kind;

typedef struct iteration {
    const weft_node *node;
    iteration_kind kind;
    weft_js array; /* the array, or no value for a range of the library's */
    weft_inst *first, *end, *step;
    bool is_unrolled;
} iteration;

/* Reads a `range(first, end, step)` or an `unrolled(...)`; see array_methods.c. */
static iteration read_range(weft_lowerer *l, const weft_node *node) {
    enum { MAX_UNROLLED_TRIPS = 12 };
    const weft_node *call = node->for_of.subject;
    const weft_nodes *bounds = &call->call.arguments;
    iteration range = {node, KEYS, .first = weft_lower_number(l, bounds->items[0])};
    range.end = weft_lower_number(l, bounds->items[1]);
    range.step = bounds->count > 2 ? weft_lower_number(l, bounds->items[2]) : weft_f64(l, 1);
    range.is_unrolled =
        range.first->op == WEFT_OP_CONST && range.end->op == WEFT_OP_CONST &&
        (strcmp(call->call.callee->name.text, "unrolled") == 0 ||
         weft_constant_number(range.end) - weft_constant_number(range.first) <= MAX_UNROLLED_TRIPS);
    return range;
}

static iteration read_subject(weft_lowerer *l, const weft_node *node) {
    const weft_node *subject = node->for_of.subject;
    iteration_kind kind = VALUES;
    if (subject->kind == WEFT_NODE_CALL && subject->call.callee->kind == WEFT_NODE_MEMBER &&
        subject->call.arguments.count == 0) {
        const char *method = subject->call.callee->member.name;
        kind = strcmp(method, "keys") == 0 ? KEYS : strcmp(method, "entries") == 0 ? ENTRIES : VALUES;
    }
    weft_js array = weft_lower_retained(l, kind == VALUES ? subject : subject->call.callee->member.operand);
    return (iteration){node,           kind, array, weft_f64(l, 0), weft_length_of(l, array, subject->span),
                       weft_f64(l, 1), false};
}

static void lower_trip(weft_lowerer *l, const iteration *each, weft_inst *index, weft_inst *loop) {
    const weft_node *node = each->node;
    weft_span span = node->for_of.subject->span;
    weft_open_scope(l, &node->for_of.scope);
    weft_js item =
        each->kind == KEYS ? weft_js_number(l, index) : weft_read_index(l, each->array, index, span);
    if (each->kind == ENTRIES) {
        weft_js entry[] = {weft_js_number(l, index), weft_retain(l, item, span)};
        item = weft_make_list(l, &(weft_js_values){entry, 2, 2}, NULL, span);
    }
    weft_bind_target(l, node->for_of.target, item, node->for_of.declares);
    lower_body(l, node, node->for_of.body, loop);
    weft_close_scope(l, &node->for_of.scope);
}

static void unroll(weft_lowerer *l, const iteration *range) {
    weft_inst *block = weft_build_open(&l->build, WEFT_OP_BLOCK, NULL, 0);
    int end = (int)weft_constant_number(range->end), step = (int)weft_constant_number(range->step);
    for (int i = (int)fmin(weft_constant_number(range->first), end); i < end && weft_is_reachable(&l->build);
         i += step)
        lower_trip(l, range, weft_f64(l, i), block);
    weft_build_close(&l->build, block);
}

void weft_lower_for_of(weft_lowerer *l, const weft_node *node) {
    weft_builder *b = &l->build;
    iteration each = (l->frame->function->is_library ? read_range : read_subject)(l, node);
    if (each.is_unrolled) {
        unroll(l, &each);
        return;
    }
    weft_local *counter = weft_build_local(b, WEFT_F64, 1);
    weft_set_scalar(l, counter, each.first);
    trip_counts counts = start_counts(l, node);

    weft_inst *loop = open_loop(l);
    weft_inst *index = weft_get_scalar(l, counter);
    bool may_grow = weft_has_shape(each.array, WEFT_SHAPE_GROWING);
    weft_inst *end = may_grow ? weft_length_of(l, each.array, node->span) : each.end;
    exit_unless(l, weft_build_binary(b, WEFT_OP_LT, index, end), loop);
    weft_set_scalar(l, counter, weft_build_binary(b, WEFT_OP_ADD, index, each.step));
    lower_trip(l, &each, index, loop);
    /* No list is endless, so no trip is idle. The COUNTED adds up the loops inside this one. */
    ask_if_counted(l, &counts);
    close_loop(l, loop);
}
