/* Induction variable substitution: a second counter of a loop with fixed trips becomes a function of the
 * first, so that later passes see which element each trip reads.
 *
 *   for (j = 0; j < 3; j++) for (i = 0; i < 5; i++) use(w[k++])   becomes   ... use(w[k + 5 * j + i])
 *
 * One round removes a counter from an inner loop, after which it is a plain counter of the next one out. */
#include <stdlib.h>

#include "ir/rewrite.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

enum { MAX_ROUNDS = 4 };

/* Returns the number of trips of a loop that counts by one and has no other exit, or else -1. */
static int64_t count_trips(const weft_inst *loop, weft_trip_count *match) {
    *match = weft_match_trip_count(loop);
    return match->test && abs(match->step) == 1 && loop->detail.construct->exits.count == 1
               ? weft_count_trips(match, weft_incoming(match->counter, 0), match->bound)
               : -1;
}

static bool is_second_counter(const weft_inst *value) {
    weft_trip_count match;
    return weft_step_of(value) && count_trips(value->detail.target, &match) >= 0 && value != match.counter;
}

/* Returns a second counter's value after so many trips. Like the sum that it replaces, it may wrap. */
static weft_inst *after_trips(weft_rewriter *r, const weft_inst *counter, weft_inst *trips) {
    return weft_build_binary(&r->build, WEFT_OP_ADD, r->map[weft_incoming(counter, 0)->id],
                             weft_build_with(&r->build, WEFT_OP_MUL, trips, weft_step_of(counter)));
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    weft_builder *b = &r->build;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = values[i];
    weft_trip_count match;
    int64_t count = old->op == WEFT_OP_LOOP ? count_trips(old, &match) : -1;
    for (uint32_t i = 0; count >= 0 && i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        const weft_inst *counter = merge->op == WEFT_OP_RESULT ? weft_incoming(merge, 0) : merge;
        if (!is_second_counter(counter) || counter->detail.target != old)
            continue;
        weft_inst *trips =
            merge->op == WEFT_OP_RESULT
                ? weft_build_constant(b, WEFT_I32, (int32_t)(uint32_t)count)
                : weft_build_with(b, WEFT_OP_MUL,
                                  weft_build_binary(b, WEFT_OP_SUB, r->map[match.counter->id],
                                                    weft_new_operand(r, old, match.counter->position)),
                                  match.step);
        r->map[merge->id] = after_trips(r, counter, trips);
    }
}

static bool has_second_counter(const weft_func *fn) {
    for (uint32_t id = 0; id < fn->insts.count; id++)
        if (is_second_counter(fn->insts.items[id]))
            return true;
    return false;
}

weft_func *weft_merge_counters(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.take_values = take_values};
    for (int round = 0; round < MAX_ROUNDS && has_second_counter(fn); round++)
        fn = weft_reoptimize(job, weft_rewrite(job, fn, &(weft_rewriter){0}, &hooks));
    return fn;
}
