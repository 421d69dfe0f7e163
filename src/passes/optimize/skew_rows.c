/* Loop skewing between the rows of a tile. In a window that slides down an array, each row of cells reads
 * what the row above reads one trip later. If each row runs one trip behind the last, they all read the same
 * at once, and one load serves them. Each row makes its own trips in their own order, so no result changes.
 *
 *   for (j = 0; j < n; j++) use(a[y + j], w[j])
 *   becomes   for (t = 0; t < n + rows - 1; t++) if (0 <= t - row < n) use(a[top + t], w[t - row])
 *
 * The trips in which only some rows take part are peeled, so that test is a constant for each row. */
#include <stdlib.h>

#include "ir/rewrite.h"
#include "passes/analysis/affine.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/trip_count.h"
#include "passes/analysis/uniformity.h"
#include "passes/passes.h"

/* A trip is built almost twice for each row, so a long one costs too much to compile. A costly one does not
 * wait for its loads. The units are those of cost.h. */
enum { MAX_TRIP_SIZE = 80, MOST_COST_A_SHARED_LOAD = 40, MAX_BOUND = 1 << 20 };

/* What a value of a skewed loop is made from, that differs from row to row or from trip to trip. */
enum { FROM_ROW = 1, FROM_COUNTER = 2, FROM_WINDOW = 4, FROM_STATE = 8 };

typedef struct window {
    weft_trip_count match;
    int64_t trip_count;
    int direction;   /* It is 1 if the rows share `y + j`, and -1 if they share `y - j`. */
    bool *is_shared; /* whether each value is such a sum, by id */
} window;

typedef struct skewer {
    weft_rewriter r;
    uint32_t rows;
    window **windows; /* by the id of a loop */
    const window *open;
    weft_inst *time; /* the first row's counter, in the trip that is being built */
} skewer;

static bool is_y(const weft_inst *value) {
    return value->op == WEFT_OP_THREAD && value->detail.index == 1;
}

/* Returns the direction in which a sum of y, the counter and what all rows share is a window, or else 0. */
static int direction_of(const weft_inst *sum, const weft_inst *counter, const uint8_t *sources) {
    weft_affine terms;
    if (sum->type != WEFT_I32 || (sum->op != WEFT_OP_ADD && sum->op != WEFT_OP_SUB) ||
        !weft_as_affine(sum, &terms))
        return 0;
    uint32_t of_y = 0, of_counter = 0;
    for (uint32_t i = 0; i < terms.count; i++) {
        if (is_y(terms.values[i]))
            of_y = terms.factors[i];
        else if (terms.values[i] == counter)
            of_counter = terms.factors[i];
        else if (sources[terms.values[i]->id])
            return 0;
    }
    return !of_y ? 0 : of_y == of_counter ? 1 : of_y == -of_counter ? -1 : 0;
}

static uint8_t sources_of(const weft_inst *inst, const window *w, const uint8_t *sources) {
    if (inst == w->match.counter)
        return FROM_COUNTER;
    if (weft_is(inst, WEFT_MERGES))
        return weft_step_of(inst) && inst->detail.target != weft_parent(w->match.test)
                   ? sources[weft_incoming(inst, 0)->id]
                   : FROM_STATE;
    uint8_t all = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        all |= sources[inst->operands[i]->id];
    return all;
}

/* A row that takes no part in a trip may still compute it, with the counter of one of its own trips. So each
 * read must be one that some cell of the tile makes anyway, and no test may tell the rows apart. */
static bool may_be_skewed(const weft_inst *inst, const window *w, uint8_t sources) {
    if (inst->op == WEFT_OP_LOAD)
        return sources != FROM_STATE && (sources & (sources - 1)) == 0;
    if (inst->op == WEFT_OP_IF)
        return inst == w->match.test || !sources;
    if (inst->op == WEFT_OP_EXIT)
        return weft_is_within(inst->detail.target, weft_parent(w->match.test));
    return weft_is(inst, WEFT_PURE | WEFT_CONSTRUCT | WEFT_JUMPS | WEFT_MERGES);
}

/* Finds the sums that the rows will share, and returns whether the loop can be skewed and will gain by it. */
static bool survey_trip(weft_job *job, const weft_func *fn, const weft_lanes *lanes, window *w) {
    const weft_inst *loop = weft_parent(w->match.test);
    uint8_t *sources = WEFT_NEW_ARRAY(job, uint8_t, fn->insts.count);
    w->is_shared = WEFT_NEW_ARRAY(job, bool, fn->insts.count);
    uint32_t cost = 0, shared_count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        sources[id] = lanes[id].differs_by_row ? FROM_ROW : 0;
    for (uint32_t id = loop->id + 1; id < loop->detail.construct->repeat->id; id++) {
        const weft_inst *inst = fn->insts.items[id];
        if (weft_is(inst, WEFT_LEAF))
            continue;
        int direction = direction_of(inst, w->match.counter, sources);
        w->direction = w->direction ? w->direction : direction;
        w->is_shared[id] = direction && direction == w->direction;
        sources[id] = w->is_shared[id] ? FROM_WINDOW : sources_of(inst, w, sources);
        if (!may_be_skewed(inst, w, sources[id]))
            return false;
        bool is_vector_load = inst->op == WEFT_OP_LOAD && lanes[id].variation == WEFT_VARYING;
        if (is_vector_load && sources[id] == FROM_COUNTER)
            return false; /* The rows share this load as they are. */
        shared_count += is_vector_load && sources[id] == FROM_WINDOW;
        cost += lanes[id].variation == WEFT_VARYING && sources[id] != FROM_WINDOW ? weft_cost_of(inst) : 0;
    }
    return shared_count > 0 && cost <= shared_count * MOST_COST_A_SHARED_LOAD;
}

static bool match_window(weft_job *job, const weft_func *fn, const weft_lanes *lanes, const weft_inst *loop,
                         window *w) {
    const weft_construct *parts = loop->detail.construct;
    w->match = weft_match_trip_count(loop);
    if (!w->match.test || abs(w->match.step) != 1 || parts->exits.count > 1 ||
        parts->repeat->id - loop->id > MAX_TRIP_SIZE)
        return false;
    const weft_inst *first = weft_incoming(w->match.counter, 0);
    w->trip_count = weft_count_trips(&w->match, first, w->match.bound);
    return w->trip_count > 0 && w->trip_count < MAX_BOUND &&
           llabs(first->detail.constant.integer) < MAX_BOUND && survey_trip(job, fn, lanes, w);
}

/* Returns a shared sum as the first row has it. */
static weft_inst *build_shared(skewer *s, const weft_inst *sum) {
    weft_builder *b = &s->r.build;
    weft_affine terms;
    weft_as_affine(sum, &terms);
    weft_inst *total = weft_build_constant(b, WEFT_I32, (int32_t)terms.constant);
    for (uint32_t i = 0; i < terms.count; i++) {
        weft_inst *term = s->r.map[terms.values[i]->id];
        if (is_y(terms.values[i]))
            term = weft_build_verbatim(b, WEFT_OP_TOP, WEFT_I32, (weft_detail){0}, (weft_inst *[4]){term});
        else if (terms.values[i] == s->open->match.counter)
            term = s->time;
        total = weft_build_binary(b, WEFT_OP_ADD, total,
                                  weft_build_with(b, WEFT_OP_MUL, term, (int32_t)terms.factors[i]));
    }
    return total;
}

/* Rewrites the loop's body as far as `end`, apart from its test, for these carried values. */
static void copy_until(skewer *s, weft_inst *const *values, const weft_inst *end) {
    const weft_inst *test = s->open->match.test;
    const weft_insts *carried = &weft_parent(test)->detail.construct->carried;
    for (uint32_t i = 0; i < carried->count; i++)
        s->r.map[carried->items[i]->id] = values[i];
    weft_rewrite_around(&s->r, test, end);
}

/* Builds one trip of each row. `values` are the carried ones before and after, and the counter's is the first
 * row's. */
static void build_trip(skewer *s, weft_inst **values, bool has_all_rows) {
    weft_builder *b = &s->r.build;
    const window *w = s->open;
    const weft_inst *repeat = weft_parent(w->match.test)->detail.construct->repeat;
    uint32_t place = w->match.counter->position;
    s->time = values[place];
    weft_inst *row = weft_build_verbatim(b, WEFT_OP_ROW, WEFT_I32, (weft_detail){0}, (weft_inst *[4]){0});
    weft_inst *own = values[place] =
        weft_build_binary(b, w->direction > 0 ? WEFT_OP_SUB : WEFT_OP_ADD, s->time, row);
    if (!has_all_rows) {
        double first = weft_constant_number(weft_incoming(w->match.counter, 0));
        double last = first + (double)(w->trip_count - 1) * w->match.step;
        values[place] =
            weft_build_with(b, WEFT_OP_MIN, weft_build_with(b, WEFT_OP_MAX, own, first < last ? first : last),
                            first < last ? last : first);
    }
    weft_inst *takes_part = has_all_rows ? weft_build_constant(b, WEFT_BOOL, true)
                                         : weft_build_binary(b, WEFT_OP_EQ, own, values[place]);
    copy_until(s, values, repeat);
    for (uint32_t i = 0; i < repeat->operand_count; i++)
        values[i] = i == place
                        ? weft_build_with(b, WEFT_OP_ADD, s->time, w->match.step)
                        : weft_build_select(b, takes_part, weft_new_operand(&s->r, repeat, i), values[i]);
    s->time = NULL;
}

/* Builds the loop over the trips that all rows make. `values` are as for build_trip. */
static void build_steady_trips(skewer *s, weft_inst **values, uint32_t count) {
    weft_builder *b = &s->r.build;
    const weft_trip_count *match = &s->open->match;
    uint32_t place = match->counter->position;
    weft_inst *bound = weft_build_with(b, WEFT_OP_ADD, values[place],
                                       (double)(s->open->trip_count - s->rows + 1) * match->step);
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, values, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = loop->detail.construct->carried.items[i];
    weft_inst *is_done = weft_build_binary(b, WEFT_OP_LE, match->step > 0 ? bound : values[place],
                                           match->step > 0 ? values[place] : bound);
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_done, 1);
    weft_build_exit(b, loop, values, count);
    weft_build_close(b, branch);
    build_trip(s, values, true);
    weft_build_repeat(b, values, count);
    weft_build_close(b, loop);
    for (uint32_t i = 0; i < count; i++)
        values[i] = i == place ? bound : loop->detail.construct->results.items[i];
}

static weft_inst *skew(skewer *s, const weft_inst *old) {
    weft_builder *b = &s->r.build;
    const window *w = s->open = s->windows[old->id];
    uint32_t place = w->match.counter->position;
    weft_inst **values = WEFT_NEW_ARRAY(b->job, weft_inst *, old->operand_count);
    for (uint32_t i = 0; i < old->operand_count; i++)
        values[i] = weft_new_operand(&s->r, old, i);
    weft_inst *first = values[place];
    weft_inst *block = s->r.map[old->id] = weft_build_open(b, WEFT_OP_BLOCK, NULL, 0);
    if (w->direction != w->match.step) /* The last row leads. */
        values[place] = weft_build_with(b, WEFT_OP_SUB, first, (s->rows - 1.0) * w->match.step);
    for (uint32_t trip = 1; trip < s->rows; trip++)
        build_trip(s, values, false);
    build_steady_trips(s, values, old->operand_count);
    for (uint32_t trip = 1; trip < s->rows; trip++)
        build_trip(s, values, false);

    values[place] = weft_build_with(b, WEFT_OP_ADD, first, (double)w->trip_count * w->match.step);
    copy_until(s, values, w->match.test);
    weft_rewrite_rest(&s->r, w->match.test->detail.construct->regions[0].first);
    weft_build_close(b, block);
    weft_rewrite_results(&s->r, block, &old->detail.construct->results);
    s->open = NULL;
    return block;
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    skewer *s = (skewer *)r;
    if (s->time && s->open->is_shared[old->id])
        return build_shared(s, old);
    return !s->open && s->windows[old->id] ? skew(s, old) : weft_rewrite_copy(r, old);
}

static bool reads_y_in_loop(const weft_func *fn, const weft_lanes *lanes) {
    bool reads = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        if (lanes[id].is_divergent)
            return false;
        reads |= fn->insts.items[id]->op == WEFT_OP_LOAD && lanes[id].differs_by_row &&
                 weft_loop_around(fn->insts.items[id]);
    }
    return reads;
}

const weft_func *weft_skew_rows(weft_job *job, const weft_func *fn, uint32_t *rows) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite};
    const weft_lanes *lanes = weft_classify_lanes(job, fn, weft_find_ranges(job, fn), true);
    if (!reads_y_in_loop(fn, lanes))
        return fn;
    skewer s = {.rows = *rows, .windows = WEFT_NEW_ARRAY(job, window *, fn->insts.count)};
    bool has_work = false;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        window w = {0};
        if (fn->insts.items[id]->op != WEFT_OP_LOOP ||
            !match_window(job, fn, lanes, fn->insts.items[id], &w) || w.trip_count < 2)
            continue;
        while (s.rows > w.trip_count)
            s.rows /= 2;
        s.windows[id] = WEFT_COPY(job, &w, 1);
        has_work = true;
    }
    *rows = s.rows;
    return has_work ? weft_prune(job, weft_rewrite(job, fn, &s.r, &hooks)) : fn;
}
