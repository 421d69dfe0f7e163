/* Reverses loops. One that only accumulates runs forwards again, and stores nothing. Any other has to be gone
 * through from its last trip to its first, and so needs the state before each trip.
 *
 * Those states are kept as checkpoints. The number of a trip is read in base K, and its state goes in the
 * slot for its lowest digit that is not 0. After n trips the slots hold the last K states, every Kth of the
 * K² before those, and so on. Going backwards, each time the nearest run out they are computed again from the
 * checkpoint before them. So a loop of any length needs a few times K slots, and runs once more for each
 * digit of n. */
#include "passes/gradient/reverse.h"

/* A cell's checkpoints for one loop are held to this many numbers, if some base allows it. A loop makes at
 * most 2 to the TRIP_BITS trips. */
enum { CHECKPOINT_NUMBERS = 1536, TRIP_BITS = 31, MOST_DIGIT_BITS = 8 };

typedef struct looping {
    weft_reverser *v;
    weft_builder *b;
    const weft_inst *loop, *test;
    const weft_insts *carried;
    weft_local **state; /* a variable for each carried value */

    int digit_bits;
    weft_local **tapes;       /* the checkpoints of each carried value; NULL for a counter */
    weft_local **local_tapes; /* those of each local that the loop both reads and writes, by its index */
} looping;

static void compute(looping *l, const weft_inst *first, const weft_inst *end) {
    for (const weft_inst *inst = first; inst != end; inst = inst->next)
        l->v->r.map[inst->id] = l->v->r.hooks->rewrite(&l->v->r, inst);
}

static void take_state(looping *l) {
    for (uint32_t i = 0; i < l->carried->count; i++)
        l->v->r.map[l->carried->items[i]->id] = weft_value_in(l->b, l->state[i]);
}

static void set_state(looping *l, const weft_inst *setter) {
    for (uint32_t i = 0; i < l->carried->count; i++)
        weft_put_in(l->b, l->state[i], weft_new_operand(&l->v->r, setter, i));
}

static const weft_region *body_of(const looping *l) {
    return &l->loop->detail.construct->regions[0];
}

/* Computes the code before the test. If `copy` is not NULL, it leaves that where the test would. */
static void compute_head(looping *l, weft_inst *copy) {
    compute(l, body_of(l)->first, l->test);
    weft_inst *test = weft_new_operand(&l->v->r, l->test, 0);
    if (copy)
        weft_leave_if(l->b,
                      weft_leaving_arm(l->test, l->loop) ? weft_build_unary(l->b, WEFT_OP_NOT, test) : test,
                      copy);
}

static void advance(looping *l) {
    compute(l, l->test->next, body_of(l)->last);
    set_state(l, body_of(l)->last);
}

/* Returns the cotangents of the carried values as the loop ends. */
static weft_cotangent *take_results(looping *l) {
    const weft_construct *parts = l->loop->detail.construct;
    weft_reverser *v = l->v;
    const weft_region *outer = v->region;
    weft_cotangent *final = WEFT_NEW_ARRAY(l->b->job, weft_cotangent, l->carried->count);
    for (uint32_t i = 0; i < parts->results.count; i++) {
        const weft_inst *source = weft_incoming(parts->results.items[i], 0);
        v->region = weft_is_outside(source, l->loop) ? outer : source->region;
        weft_give(v, source, weft_take(v, parts->results.items[i]));
    }
    v->region = outer;
    for (uint32_t i = 0; i < l->carried->count; i++) {
        final[i] = v->direct[l->carried->items[i]->id];
        v->direct[l->carried->items[i]->id] = (weft_cotangent){0};
    }
    return final;
}

/* Each trip is computed twice, so the loop must not both read and write a local. */
static void reverse_in_any_order(looping *l, const weft_cotangent *final) {
    weft_inst *copy = weft_build_open(l->b, WEFT_OP_LOOP, NULL, 0);
    take_state(l);
    compute_head(l, copy);
    advance(l);
    weft_reverse_region(l->v, l->test->next, final);
    weft_build_repeat(l->b, NULL, 0);
    weft_build_close(l->b, copy);
}

/* ---- Checkpoints ---- */

static uint32_t count_slots(int digit_bits) {
    return (uint32_t)((TRIP_BITS + digit_bits - 1) / digit_bits) * ((1U << digit_bits) - 1) + 1;
}

static weft_local *new_tape(looping *l, weft_type type, uint32_t length) {
    weft_local *tape =
        weft_build_local(l->b, type == WEFT_BOOL ? WEFT_I32 : type, length * count_slots(l->digit_bits));
    tape->is_initialized = true;
    return tape;
}

static bool is_state(const looping *l, const weft_local *local) {
    return weft_accesses(l->v, l->loop, WEFT_OP_SET, local) &&
           weft_accesses(l->v, l->loop, WEFT_OP_GET, local);
}

static bool has_local_state(const looping *l) {
    const weft_func *fn = l->v->activity.fn;
    for (uint32_t i = 0; i < fn->locals.count; i++)
        if (is_state(l, fn->locals.items[i]))
            return true;
    return false;
}

static void make_tapes(looping *l) {
    const weft_func *fn = l->v->activity.fn;
    uint32_t numbers = 0;
    for (uint32_t i = 0; i < l->carried->count; i++)
        numbers += isnan(weft_counter_step(l->carried->items[i])) != 0;
    for (uint32_t i = 0; i < fn->locals.count; i++)
        numbers += is_state(l, fn->locals.items[i]) ? fn->locals.items[i]->length : 0;
    l->digit_bits = MOST_DIGIT_BITS;
    while (l->digit_bits > 1 && numbers * count_slots(l->digit_bits) > CHECKPOINT_NUMBERS)
        l->digit_bits--;
    l->tapes = WEFT_NEW_ARRAY(l->b->job, weft_local *, l->carried->count);
    l->local_tapes = WEFT_NEW_ARRAY(l->b->job, weft_local *, fn->locals.count);
    for (uint32_t i = 0; i < l->carried->count; i++)
        if (isnan(weft_counter_step(l->carried->items[i])))
            l->tapes[i] = new_tape(l, l->carried->items[i]->type, 1);
    for (uint32_t i = 0; i < fn->locals.count; i++)
        if (is_state(l, fn->locals.items[i]))
            l->local_tapes[i] = new_tape(l, fn->locals.items[i]->type, fn->locals.items[i]->length);
}

/* Returns how many of a number's lowest digits are 0. For 0 itself it is not above 0. */
static weft_inst *count_low_zeros(looping *l, weft_inst *number) {
    weft_builder *b = l->b;
    weft_inst *lowest_bit =
        weft_build_binary(b, WEFT_OP_AND, number, weft_build_unary(b, WEFT_OP_NEG, number));
    weft_inst *place =
        weft_build_binary(b, WEFT_OP_SUB, weft_i32_of(b, 31), weft_build_unary(b, WEFT_OP_CLZ, lowest_bit));
    return weft_build_with(b, WEFT_OP_DIV, weft_build_with(b, WEFT_OP_MAX, place, 0), l->digit_bits);
}

static weft_inst *slot_of(looping *l, weft_inst *trip) {
    weft_builder *b = l->b;
    double most_digit = (1 << l->digit_bits) - 1;
    weft_inst *level = count_low_zeros(l, trip);
    weft_inst *shifted =
        weft_build_binary(b, WEFT_OP_SHR, trip, weft_build_with(b, WEFT_OP_MUL, level, l->digit_bits));
    return weft_build_binary(b, WEFT_OP_ADD, weft_build_with(b, WEFT_OP_MUL, level, most_digit),
                             weft_build_with(b, WEFT_OP_AND, shifted, most_digit));
}

static void move_locals(looping *l, weft_inst *slot, bool saves) {
    weft_builder *b = l->b;
    const weft_func *fn = l->v->activity.fn;
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        weft_local *local = fn->locals.items[i], *tape = l->local_tapes[i];
        weft_inst *none = weft_i32_of(b, 0), *start = weft_build_with(b, WEFT_OP_MUL, slot, local->length);
        if (tape)
            weft_copy_elements(b, saves ? tape : local, saves ? start : none, saves ? local : tape,
                               saves ? none : start, local->length);
    }
}

static void save_state(looping *l, weft_inst *trip) {
    weft_builder *b = l->b;
    weft_inst *slot = slot_of(l, trip);
    for (uint32_t i = 0; i < l->carried->count; i++)
        if (l->tapes[i])
            weft_build_set(b, l->tapes[i], weft_true(b), slot,
                           weft_build_convert(b, l->tapes[i]->type, weft_value_in(b, l->state[i])));
    move_locals(l, slot, true);
}

static void restore_state(looping *l, weft_inst *trip) {
    weft_builder *b = l->b;
    weft_inst *slot = slot_of(l, trip);
    for (uint32_t i = 0; i < l->carried->count; i++) {
        const weft_inst *carried = l->carried->items[i];
        weft_inst *value = l->tapes[i] ? weft_build_get(b, l->tapes[i], weft_true(b), slot)
                                       : weft_counter_at(&l->v->r, carried, trip);
        weft_put_in(b, l->state[i],
                    carried->type == WEFT_BOOL ? weft_build_with(b, WEFT_OP_NE, value, 0) : value);
    }
    move_locals(l, slot, false);
}

/* Runs the loop and keeps its checkpoints. Returns the number of its trips. */
static weft_inst *run_and_save(looping *l) {
    weft_builder *b = l->b;
    weft_local *count = weft_new_variable(b, WEFT_I32);
    weft_inst *trip = NULL, *copy = weft_open_trips(b, weft_i32_of(b, INT32_MAX), &trip);
    take_state(l);
    compute_head(l, copy);
    save_state(l, trip);
    advance(l);
    weft_put_in(b, count, weft_build_with(b, WEFT_OP_ADD, trip, 1));
    weft_close_trips(b, copy);
    return weft_value_in(b, count);
}

/* Computes the checkpoints before `end` again, if the later trips have taken their slots. */
static void refill(looping *l, weft_inst *end, weft_inst *is_first) {
    weft_builder *b = l->b;
    weft_inst *span =
        weft_build_binary(b, WEFT_OP_SHL, weft_i32_of(b, 1),
                          weft_build_with(b, WEFT_OP_MUL, count_low_zeros(l, end), l->digit_bits));
    weft_inst *is_due =
        weft_both(b, weft_build_with(b, WEFT_OP_NE, span, 1), weft_build_unary(b, WEFT_OP_NOT, is_first));
    weft_inst *branch = weft_build_open(b, WEFT_OP_IF, &is_due, 1), *step = NULL;
    weft_inst *start = weft_build_binary(b, WEFT_OP_SUB, end, span);
    restore_state(l, start);
    weft_inst *copy = weft_open_trips(b, weft_build_with(b, WEFT_OP_SUB, span, 1), &step);
    take_state(l);
    compute_head(l, NULL);
    advance(l);
    save_state(l, weft_build_with(b, WEFT_OP_ADD, weft_build_binary(b, WEFT_OP_ADD, start, step), 1));
    weft_close_trips(b, copy);
    weft_build_close(b, branch);
}

/* Changes `cotangents` from those of the last carried values to those of the first. */
static void reverse_from_last_trip(looping *l, weft_cotangent *cotangents) {
    weft_builder *b = l->b;
    weft_reverser *v = l->v;
    weft_local **carried = WEFT_NEW_ARRAY(b->job, weft_local *, l->carried->count);
    for (uint32_t i = 0; i < l->carried->count; i++) {
        carried[i] = weft_new_variable(b, v->type);
        weft_put_in(b, carried[i], weft_settle(v, cotangents[i]));
    }
    make_tapes(l);
    weft_inst *count = run_and_save(l), *done = NULL, *copy = weft_open_trips(b, count, &done);
    weft_inst *end = weft_build_binary(b, WEFT_OP_SUB, count, done);
    refill(l, end, weft_build_with(b, WEFT_OP_EQ, done, 0));
    restore_state(l, weft_build_with(b, WEFT_OP_SUB, end, 1));
    take_state(l);
    compute_head(l, NULL);
    for (uint32_t i = 0; i < l->carried->count; i++)
        cotangents[i] = weft_unless_zero(v, weft_value_in(b, carried[i]));
    weft_reverse_region(v, l->test->next, cotangents);
    for (uint32_t i = 0; i < l->carried->count; i++)
        weft_put_in(b, carried[i], weft_settle(v, weft_take(v, l->carried->items[i])));
    weft_close_trips(b, copy);
    for (uint32_t i = 0; i < l->carried->count; i++)
        cotangents[i] = weft_unless_zero(v, weft_value_in(b, carried[i]));
}

void weft_reverse_loop(weft_reverser *v, const weft_inst *loop) {
    looping l = {v, &v->r.build, loop, weft_test_of(loop), .carried = &loop->detail.construct->carried};
    if (!l.test)
        return; /* It never ends, so no cell of a call that succeeded came here. */
    if (body_of(&l)->last->op != WEFT_OP_REPEAT || weft_leaving_arm(l.test, loop) < 0)
        weft_job_fail(l.b->job, WEFT_ERROR_INTERNAL, (weft_span){0},
                      "A fault in Weft, please report it: a loop has no single exit to be reversed from");
    weft_cotangent *cotangents = take_results(&l);
    l.state = WEFT_NEW_ARRAY(l.b->job, weft_local *, l.carried->count);
    for (uint32_t i = 0; i < l.carried->count; i++)
        l.state[i] = weft_new_variable(l.b, l.carried->items[i]->type);
    set_state(&l, loop);
    if (!has_local_state(&l) && weft_only_accumulates(l.b->job, &v->activity, loop))
        reverse_in_any_order(&l, cotangents);
    else
        reverse_from_last_trip(&l, cotangents);
    for (uint32_t i = 0; i < l.carried->count; i++)
        weft_give(v, loop->operands[i], cotangents[i]);
}
