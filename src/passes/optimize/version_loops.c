/* Loop versioning: it gives a loop that counts from or to a float of unknown range a second version, for when
 * those are small whole numbers. Ranges then show that the copy ends and that its counter is an i32. It
 * changes no result, though it may flush a subnormal float32 as any code may.
 *
 *   for (k = start[x]; k < end[x]; k++) ...     becomes     if (both are small and whole) the loop on those
 *                                                           else the loop as it was
 *
 * The bound is computed before the loop, so reads must have their whole guards, as they have before
 * fold_by_ranges.c runs. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/loop_statistics.h"
#include "passes/analysis/ranges.h"
#include "passes/analysis/trip_count.h"
#include "passes/passes.h"

enum { MAX_SIZE = 700, MAX_ENDS = 4, MAX_DEPTH = 10, MAX_STEP = 1024 };

/* The values from and to which a loop's counters run, apart from those known to be small and whole. */
typedef struct ends {
    const weft_inst *items[MAX_ENDS];
    uint32_t count;
} ends;

typedef struct versioner {
    weft_rewriter r;
    const weft_ranges *ranges;
    ends *ends;           /* by the id of a loop */
    weft_inst **replaced; /* what stands for each end in the second version, by id */
    bool is_in_fallback;
} versioner;

/* The limit leaves rebase_counters.c room to subtract two ends as i32s. */
static double largest_end(weft_type type) {
    return type == WEFT_F32 ? WEFT_EXACT_IN_F32 / 2 : 0x1p28;
}

/* Returns whether `value` is the counter plus whole steps, on every path. */
static bool is_stepped(const weft_inst *value, const weft_inst *counter, int depth) {
    if (value == counter || depth >= MAX_DEPTH)
        return value == counter;
    if (value->op == WEFT_OP_SELECT)
        return is_stepped(value->operands[1], counter, depth + 1) &&
               is_stepped(value->operands[2], counter, depth + 1);
    if (value->op == WEFT_OP_RESULT) {
        uint32_t count = weft_incoming_count(value);
        for (uint32_t i = 0; i < count; i++)
            if (!is_stepped(weft_incoming(value, i), counter, depth + (int)count))
                return false;
        return true;
    }
    if ((value->op != WEFT_OP_ADD && value->op != WEFT_OP_SUB) || value->operands[1]->op != WEFT_OP_CONST)
        return false;
    double step = weft_constant_number(value->operands[1]);
    return fabs(step) <= MAX_STEP && step == floor(step) &&
           is_stepped(value->operands[0], counter, depth + 1);
}

static void add_end(const versioner *v, ends *found, const weft_inst *end) {
    double largest = largest_end(end->type);
    weft_range range = weft_range_of_value(v->ranges, end);
    bool is_needless = weft_is(end, WEFT_LEAF) || (range.low >= -largest && range.high <= largest);
    for (uint32_t i = 0; i < found->count; i++)
        is_needless |= found->items[i] == end;
    if (!is_needless && found->count < MAX_ENDS)
        found->items[found->count++] = end;
}

static ends find_ends(const versioner *v, const weft_inst *loop) {
    ends found = {0};
    const weft_construct *parts = loop->detail.construct;
    WEFT_EACH_INST (test, &parts->regions[0]) {
        for (uint32_t side = 0;
             parts->repeat && (test->op == WEFT_OP_LT || test->op == WEFT_OP_LE) && side < 2; side++) {
            const weft_inst *counter = test->operands[side], *bound = test->operands[!side];
            if (counter->op != WEFT_OP_CARRIED || counter->detail.target != loop ||
                !weft_is_float(counter->type) || !is_stepped(weft_incoming(counter, 1), counter, 0) ||
                !weft_is_invariant(bound, loop))
                continue;
            add_end(v, &found, weft_incoming(counter, 0));
            add_end(v, &found, bound);
        }
    }
    return found;
}

static weft_inst *compute_before(versioner *v, const weft_inst *value, const weft_inst *loop) {
    if (weft_is_outside(value, loop))
        return v->r.map[value->id];
    for (uint32_t i = 0; i < value->operand_count; i++)
        v->r.map[value->operands[i]->id] = compute_before(v, value->operands[i], loop);
    return weft_rewrite_copy(&v->r, value);
}

/* Returns a small whole number that equals `value` if any does, and adds the test of that to `fits`. */
static weft_inst *as_small_whole(weft_builder *b, weft_inst *value, weft_range range, weft_inst **fits) {
    weft_type type = value->type;
    if (value->op == WEFT_OP_CONVERT && value->operands[0]->type == WEFT_F32)
        value = value->operands[0];
    weft_inst *integer = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, value);
    integer = weft_build_with(b, WEFT_OP_MAX, weft_build_with(b, WEFT_OP_MIN, integer, largest_end(type)),
                              -largest_end(type));
    *fits = weft_build_binary(
        b, WEFT_OP_AND, *fits,
        weft_build_binary(b, WEFT_OP_EQ, weft_build_convert(b, value->type, integer), value));
    /* -0 equals 0, but has another reciprocal. */
    if (range.flags & WEFT_MAY_BE_NEGATIVE_ZERO) {
        weft_inst *reciprocal =
            weft_build_binary(b, WEFT_OP_DIV, weft_build_constant(b, value->type, 1), value);
        *fits =
            weft_build_binary(b, WEFT_OP_AND, *fits, weft_build_with(b, WEFT_OP_NE, reciprocal, -INFINITY));
    }
    return weft_build_convert(b, type, integer);
}

/* An end that is a step away from another value is tested by that value. The two ends of a window then share
 * their test, and their difference stays plain to see. */
static weft_inst *whole_end(versioner *v, const weft_inst *end, weft_inst **fits) {
    bool is_sum = (end->op == WEFT_OP_ADD || end->op == WEFT_OP_SUB) && is_stepped(end, end->operands[0], 0);
    const weft_inst *base = is_sum ? end->operands[0] : end;
    weft_builder *b = &v->r.build;
    weft_inst *whole = as_small_whole(b, v->r.map[base->id], weft_range_of_value(v->ranges, base), fits);
    return is_sum ? weft_build_binary(b, end->op, whole, weft_new_operand(&v->r, end, 1)) : whole;
}

static void copy_version(versioner *v, const weft_inst *loop, weft_inst *branch) {
    weft_rewrite_copy(&v->r, loop);
    weft_rewrite_exit(&v->r, branch, &loop->detail.construct->results);
}

static void version(versioner *v, const weft_inst *loop, const ends *found) {
    weft_builder *b = &v->r.build;
    weft_inst *fits = weft_build_constant(b, WEFT_BOOL, true), *given[MAX_ENDS], *wholes[MAX_ENDS],
              *outer[MAX_ENDS];
    for (uint32_t i = 0; i < found->count; i++) {
        given[i] = v->r.map[found->items[i]->id] = compute_before(v, found->items[i], loop);
        wholes[i] = whole_end(v, found->items[i], &fits);
    }
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &fits, 1);
    for (uint32_t i = 0; i < found->count; i++) {
        uint32_t id = found->items[i]->id;
        outer[i] = v->replaced[id];
        v->r.map[id] = v->replaced[id] = wholes[i];
    }
    copy_version(v, loop, branch);
    for (uint32_t i = 0; i < found->count; i++) {
        v->r.map[found->items[i]->id] = given[i];
        v->replaced[found->items[i]->id] = outer[i];
    }
    weft_build_else(b, branch);
    v->is_in_fallback = true;
    copy_version(v, loop, branch);
    v->is_in_fallback = false;
    weft_build_close(b, branch);
    weft_rewrite_results(&v->r, branch, &loop->detail.construct->results);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    versioner *v = (versioner *)r;
    if (v->replaced[old->id])
        return v->replaced[old->id];
    if (v->ends[old->id].count == 0 || v->is_in_fallback)
        return weft_rewrite_copy(r, old);
    version(v, old, &v->ends[old->id]);
    return NULL;
}

weft_func *weft_version_loops(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    if (fn->insts.count > MAX_SIZE || !weft_has_loop(fn))
        return fn;
    versioner v = {.ranges = weft_find_ranges(job, fn),
                   .ends = WEFT_NEW_ARRAY(job, ends, fn->insts.count),
                   .replaced = WEFT_NEW_ARRAY(job, weft_inst *, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        if (fn->insts.items[id]->op == WEFT_OP_LOOP)
            v.ends[id] = find_ends(&v, fn->insts.items[id]);
        has_work |= v.ends[id].count > 0;
    }
    return has_work ? weft_rewrite(job, fn, &v.r, &hooks) : fn;
}
