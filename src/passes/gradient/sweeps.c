/* Builds the sweeps. A save or a scatter sweep is the backward function itself, with other effects. A sum or
 * a gather sweep finds values for a piece's digits, in loops and by solving its indices, and evaluates its
 * slice at each. Digits are f64s, which narrow.c later turns into integers. */
#include "passes/gradient/arrange.h"
#include "passes/gradient/seeds.h"

typedef struct sweeper {
    weft_rewriter r;
    weft_arrangement *a;
    uint32_t index;
    weft_sweep *sweep;
    weft_local *totals[WEFT_MAX_COMPONENTS]; /* the components of the result */
    weft_insts open;                         /* the constructs that are open, outermost first */
    const weft_piece *piece;                 /* the piece whose digits these are */
    weft_inst *digits[WEFT_MAX_DIGITS];
} sweeper;

static weft_inst *f64(sweeper *s, double number) {
    return weft_build_constant(&s->r.build, WEFT_F64, number);
}

static weft_inst *place_along(sweeper *s, uint32_t axis) {
    return weft_build_convert(&s->r.build, WEFT_F64, weft_thread_of(&s->r.build, axis));
}

static weft_inst *add_multiple(sweeper *s, weft_inst *so_far, double factor, weft_inst *value) {
    weft_builder *b = &s->r.build;
    if (factor == 0 || weft_is_constant(value, 0))
        return so_far;
    value = weft_build_with(b, WEFT_OP_MUL, value, fabs(factor));
    return factor > 0 && weft_is_constant(so_far, 0)
               ? value
               : weft_build_binary(b, factor > 0 ? WEFT_OP_ADD : WEFT_OP_SUB, so_far, value);
}

static weft_inst *quotient_of(sweeper *s, weft_inst *value, double divisor) {
    weft_builder *b = &s->r.build;
    return divisor == 1 ? value
                        : weft_build_unary(b, WEFT_OP_FLOOR, weft_build_with(b, WEFT_OP_DIV, value, divisor));
}

/* Until the sweep's own call is compiled there is no such array, and the seed stands in. */
static weft_inst *read_earlier(sweeper *s, uint32_t earlier, weft_inst *const *place, uint32_t component) {
    weft_builder *b = &s->r.build;
    const weft_derivation *d = s->a->d;
    uint64_t bit = (uint64_t)1 << earlier;
    s->sweep->earlier_sweeps |= bit;
    weft_inst *indices[WEFT_AXIS_COUNT];
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        indices[axis] = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, place[axis]);
    uint32_t array = d->first_early + (uint32_t)__builtin_popcountll(d->setting.earlier_sweeps & (bit - 1));
    return weft_read_array(b, d->setting.earlier_sweeps & bit ? array : d->seed, indices, component);
}

/* ---- Loops and tests, which stay open until the piece is done ---- */

static weft_inst *for_each(sweeper *s, double count) {
    weft_builder *b = &s->r.build;
    if (count == 1)
        return f64(s, 0);
    weft_inst *trip = NULL;
    WEFT_PUSH(b->job, s->open, weft_open_trips(b, weft_i32_of(b, count), &trip));
    return weft_build_convert(b, WEFT_F64, trip);
}

static void only_if(sweeper *s, weft_inst *condition) {
    WEFT_PUSH(s->a->job, s->open, weft_build_open(&s->r.build, WEFT_OP_IF, &condition, 1));
}

static void only_below(sweeper *s, weft_inst *whole, double end) {
    only_if(s, weft_build_with(&s->r.build, WEFT_OP_INSIDE, whole, end));
}

static void close_down_to(sweeper *s, uint32_t count) {
    while (s->open.count > count) {
        weft_inst *construct = s->open.items[--s->open.count];
        (construct->op == WEFT_OP_LOOP ? weft_close_trips : weft_build_close)(&s->r.build, construct);
    }
}

/* ---- Digits ---- */

static void begin_piece(sweeper *s, const weft_piece *piece) {
    s->piece = piece;
    for (uint32_t i = 0; i < piece->domain.digit_count; i++)
        s->digits[i] = piece->domain.digits[i].extent == 1 ? f64(s, piece->domain.digits[i].low) : NULL;
}

static void set_digit(sweeper *s, uint32_t digit, weft_inst *above_low) {
    s->digits[digit] = add_multiple(s, f64(s, s->piece->domain.digits[digit].low), 1, above_low);
}

static void for_each_digit(sweeper *s, uint32_t digits) {
    const weft_domain *domain = &s->piece->domain;
    uint32_t order[WEFT_MAX_DIGITS];
    weft_order_digits(domain, order);
    for (uint32_t i = 0; i < domain->digit_count; i++)
        if (digits >> order[i] & 1)
            set_digit(s, order[i], for_each(s, domain->digits[order[i]].extent));
}

static weft_inst *copy_uniform(weft_builder *b, const weft_inst *value) {
    weft_inst *operands[WEFT_MAX_PURE_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = copy_uniform(b, value->operands[i]);
    return weft_build(b, value->op, value->type, value->detail, operands);
}

/* Returns `so_far + sign * sum`, without the digits that are not set. */
static weft_inst *add_sum(sweeper *s, weft_inst *so_far, double sign, const weft_linear *sum) {
    weft_builder *b = &s->r.build;
    for (uint32_t i = 0; i < WEFT_MAX_OFFSETS && s->piece->offsets[i]; i++)
        so_far = add_multiple(s, so_far, sign * sum->factors[WEFT_MAX_DIGITS + i],
                              weft_build_convert(b, WEFT_F64, copy_uniform(b, s->piece->offsets[i])));
    double constant = sum->constant;
    for (uint32_t i = 0; i < s->piece->domain.digit_count; i++) {
        if (s->digits[i] && s->digits[i]->op == WEFT_OP_CONST)
            constant += sum->factors[i] * weft_constant_number(s->digits[i]);
        else if (s->digits[i])
            so_far = add_multiple(s, so_far, sign * sum->factors[i], s->digits[i]);
    }
    return add_multiple(s, so_far, sign * constant, f64(s, 1));
}

/* Returns how far `wanted` is above the least that an index can be with these digits still open, and gives
 * how many values the index then spans. */
static weft_inst *excess_over(sweeper *s, weft_inst *wanted, weft_linear index, uint32_t open, double *span) {
    *span = 1;
    for (; open; open &= open - 1) {
        weft_digit digit = s->piece->domain.digits[__builtin_ctz(open)];
        double factor = index.factors[__builtin_ctz(open)];
        index.constant += factor * (digit.low + (factor < 0 ? digit.extent - 1 : 0));
        *span += fabs(factor) * (digit.extent - 1);
    }
    return add_sum(s, wanted, -1, &index);
}

/* Goes through the values of the index's digits at which it is `wanted`. */
static void solve(sweeper *s, const weft_linear *index, weft_inst *wanted, uint32_t *known) {
    const weft_domain *domain = &s->piece->domain;
    uint32_t open = weft_open_digits(domain, index, *known),
             solved = weft_solvable_digits(domain, index, open);
    double span = 0;
    if (solved != open) {
        weft_inst *excess = excess_over(s, wanted, *index, open, &span);
        only_below(s, excess, span);
        for_each_digit(s, open & ~solved);
    }
    weft_inst *rest = excess_over(s, wanted, *index, solved, &span);
    only_below(s, rest, span);
    uint32_t sorted[WEFT_MAX_DIGITS], count = weft_sort_digits(index, solved, sorted);
    for (uint32_t i = count; i-- > 0;) {
        double factor = index->factors[sorted[i]], extent = domain->digits[sorted[i]].extent;
        weft_inst *value = quotient_of(s, rest, fabs(factor));
        if (i + 1 < count)
            only_below(s, value, extent);
        set_digit(s, sorted[i], factor > 0 ? value : add_multiple(s, f64(s, extent - 1), -1, value));
        rest = fabs(factor) == 1 ? f64(s, 0) : weft_build_with(&s->r.build, WEFT_OP_REM, rest, fabs(factor));
    }
    if (count)
        only_if(s, weft_build_with(&s->r.build, WEFT_OP_EQ, rest, 0));
    *known |= open;
}

/* ---- Evaluating a batch at the digits that are set ---- */

/* Lets the slice take an index to be the element's own, so that its bounds check folds away. */
static void assume_indices(sweeper *s, const weft_inst *site, weft_inst **known) {
    weft_gradient_target target = s->a->d->targets[site->detail.index];
    for (uint32_t axis = 0;
         target.is_array && !s->a->d->own->arrays[target.index].is_read_flat && axis < WEFT_AXIS_COUNT;
         axis++) {
        const weft_inst *index = site->operands[1]->operands[axis];
        const weft_inst *number = index->op == WEFT_OP_TO_INDEX ? index->operands[0] : NULL;
        if (number && number->type == WEFT_F64 && (number->op == WEFT_OP_ADD || number->op == WEFT_OP_SUB) &&
            !s->a->is_uniform[number->id])
            known[number->id] = place_along(s, axis);
    }
}

static void evaluate_batch(sweeper *s, const weft_batch *batch) {
    weft_builder *b = &s->r.build;
    weft_arrangement *a = s->a;
    const weft_domain *domain = &s->piece->domain;
    for (uint32_t i = 0; i < domain->constraint_count; i++)
        only_if(s, weft_build_binary(b, WEFT_OP_LE, f64(s, 0),
                                     add_sum(s, f64(s, 0), 1, &domain->constraints[i])));
    weft_point at = {.known = WEFT_NEW_ARRAY(a->job, weft_inst *, a->backward->insts.count),
                     .totals = WEFT_NEW_ARRAY(a->job, weft_local *, a->backward->insts.count)};
    for (uint32_t source = 0; source < WEFT_MAX_SOURCES; source++)
        at.sources[source] = f64(s, 0);
    for (uint32_t i = 0; i < domain->digit_count; i++) {
        weft_inst **source = &at.sources[(int)domain->digits[i].source];
        *source = add_multiple(s, *source, domain->digits[i].weight, s->digits[i]);
    }
    weft_begin_slice(&a->slicer, s->piece->site);
    for (uint32_t i = 0; i < batch->pieces.count; i++) {
        const weft_inst *site = batch->pieces.items[i]->site;
        weft_add_to_slice(&a->slicer, site);
        at.totals[site->id] = s->totals[batch->is_summed ? i : site->operands[1]->detail.component];
        if (!batch->is_summed)
            assume_indices(s, site, at.known);
    }
    for (uint32_t i = 0; i < a->slicer.cuts.count; i++) {
        const weft_inst *cut = a->slicer.cuts.items[i];
        uint32_t position = a->saved_at[cut->id] - 1;
        weft_inst *saved = read_earlier(s, a->first_save_sweep + position / WEFT_MAX_COMPONENTS, at.sources,
                                        position % WEFT_MAX_COMPONENTS);
        at.known[cut->id] = cut->type == WEFT_BOOL ? weft_build_with(b, WEFT_OP_NE, saved, 0) : saved;
    }
    weft_evaluate_slice(b, &a->slicer, a->d, &at);
}

/* ---- Sum sweeps ---- */

static void build_sum(sweeper *s, const weft_batch *batch) {
    begin_piece(s, batch->pieces.items[0]);
    const weft_domain *domain = &s->piece->domain;
    weft_inst *starts[WEFT_MAX_DIGITS], *rest[] = {place_along(s, 0), place_along(s, 1), place_along(s, 2)};
    for (uint32_t i = 0; i < domain->digit_count; i++)
        starts[i] = f64(s, 0);
    for (uint32_t i = 0; i < batch->part_count; i++) {
        weft_grid_part part = batch->parts[i];
        weft_division division = batch->divisions[part.digit];
        weft_inst *value = rest[part.axis];
        if (i + 1 < batch->part_count && batch->parts[i + 1].axis == part.axis) {
            rest[part.axis] = quotient_of(s, value, part.extent);
            value = weft_build_with(&s->r.build, WEFT_OP_REM, value, part.extent);
        }
        starts[part.digit] =
            add_multiple(s, starts[part.digit], part.is_lane ? 1 : division.steps * division.lanes, value);
    }
    uint32_t order[WEFT_MAX_DIGITS];
    weft_order_digits(domain, order);
    for (uint32_t i = 0; i < domain->digit_count; i++) {
        weft_division division = batch->divisions[order[i]];
        weft_inst *value = add_multiple(s, starts[order[i]], division.lanes, for_each(s, division.steps));
        if (division.lanes * division.steps * division.chunks > domain->digits[order[i]].extent)
            only_below(s, value, domain->digits[order[i]].extent);
        set_digit(s, order[i], value);
    }
    evaluate_batch(s, batch);
    close_down_to(s, 0);
}

/* ---- Gather sweeps ---- */

static void add_to_total(sweeper *s, uint32_t component, weft_inst *value) {
    weft_builder *b = &s->r.build;
    weft_inst *so_far = weft_value_in(b, s->totals[component]);
    weft_put_in(b, s->totals[component],
                weft_build_binary(b, WEFT_OP_ADD, so_far, weft_build_convert(b, so_far->type, value)));
}

/* Adds up what the sum sweep has for the indexed digits that are set. There may be thousands of chunks and
 * lanes, so that is done in float64 where the device has it. */
static void add_partial_sums(sweeper *s, const weft_batch *batch, uint32_t component) {
    weft_builder *b = &s->r.build;
    uint32_t open_count = s->open.count;
    bool is_wide =
        !b->fn->interface->lacks_float64 && batch->part_count > (uint32_t)__builtin_popcount(batch->indexed);
    weft_local *total = weft_new_variable(b, is_wide ? WEFT_F64 : weft_arithmetic_type(b->fn));
    weft_inst *place[] = {f64(s, 0), f64(s, 0), f64(s, 0)};
    for (uint32_t i = batch->part_count; i-- > 0;) {
        weft_grid_part part = batch->parts[i];
        weft_inst *value =
            batch->indexed >> part.digit & 1
                ? add_multiple(s, s->digits[part.digit], -s->piece->domain.digits[part.digit].low, f64(s, 1))
                : for_each(s, part.extent);
        weft_inst **along = &place[part.axis];
        *along = add_multiple(s, value, part.extent, *along);
    }
    weft_inst *partial = weft_build_convert(b, total->type, read_earlier(s, batch->sweep, place, component));
    weft_put_in(b, total, weft_build_binary(b, WEFT_OP_ADD, weft_value_in(b, total), partial));
    close_down_to(s, open_count);
    add_to_total(s, s->piece->site->operands[1]->detail.component, weft_value_in(b, total));
}

/* Returns the position of this cell among all those of the target. */
static weft_inst *flat_place(sweeper *s) {
    weft_inst *place = f64(s, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;)
        place = add_multiple(s, place_along(s, axis), weft_target_size(s->a, s->sweep->target, axis), place);
    return place;
}

static void gather_piece(sweeper *s, const weft_batch *batch, uint32_t position) {
    weft_gradient_target target = s->a->d->targets[s->sweep->target];
    bool is_flat = target.is_array && s->a->d->own->arrays[target.index].is_read_flat;
    begin_piece(s, batch->pieces.items[position]);
    uint32_t known = 0;
    /* The loops over a window are short, and read neighbouring elements, so the others go around them. */
    if (!batch->is_summed) {
        known = weft_open_digits(&s->piece->domain, NULL, batch->indexed);
        for_each_digit(s, known);
    }
    for (uint32_t axis = is_flat ? 1 : WEFT_AXIS_COUNT; axis-- > 0;)
        solve(s, &s->piece->indices[axis], is_flat ? flat_place(s) : place_along(s, axis), &known);
    if (batch->is_summed)
        add_partial_sums(s, batch, position);
    else
        evaluate_batch(s, batch);
    close_down_to(s, 0);
}

static void build_gather(sweeper *s) {
    weft_builder *b = &s->r.build;
    const weft_arrangement *a = s->a;
    uint32_t target = s->sweep->target;
    for (uint32_t i = 0; i < a->batches.count; i++) {
        const weft_batch *batch = &a->batches.items[i];
        for (uint32_t k = 0; k < (batch->is_summed ? batch->pieces.count : 1); k++)
            if (batch->pieces.items[k]->site->detail.index == target)
                gather_piece(s, batch, k);
    }
    weft_inst *own[] = {weft_thread_of(b, 0), weft_thread_of(b, 1), weft_thread_of(b, 2)};
    for (uint32_t i = 0; i < (uint32_t)s->sweep->components; i++) {
        if (a->first_bins[target] >= 0) {
            weft_inst *bin =
                add_multiple(s, f64(s, a->first_bins[target] + i), s->sweep->components, flat_place(s));
            add_to_total(s, i,
                         read_earlier(s, a->scatter_sweep, (weft_inst *[]){bin, f64(s, 0), f64(s, 0)}, 0));
        }
        if (a->d->prior != UINT32_MAX)
            add_to_total(s, i, weft_read_array(b, a->d->prior, own, i));
    }
}

/* ---- Save and scatter sweeps ---- */

static weft_inst *saved(sweeper *s, const weft_inst *old, weft_inst *value) {
    uint32_t position = s->a->saved_at[old->id] - 1;
    if (s->sweep->kind == WEFT_SWEEP_SAVE && s->a->saved_at[old->id] &&
        s->a->first_save_sweep + position / WEFT_MAX_COMPONENTS == s->index) {
        weft_local *total = s->totals[position % WEFT_MAX_COMPONENTS];
        weft_put_in(&s->r.build, total, weft_build_convert(&s->r.build, total->type, value));
    }
    return value;
}

static void scatter(sweeper *s, const weft_inst *site) {
    weft_builder *b = &s->r.build;
    const weft_inst *element = site->operands[1];
    uint32_t target = site->detail.index;
    weft_inst *bin = weft_i32_of(b, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;)
        bin = weft_build_binary(b, WEFT_OP_ADD,
                                weft_build_with(b, WEFT_OP_MUL, bin, weft_target_size(s->a, target, axis)),
                                weft_new_operand(&s->r, element, axis));
    bin = weft_build_with(b, WEFT_OP_ADD,
                          weft_build_with(b, WEFT_OP_MUL, bin, weft_target_components(s->a, target)),
                          s->a->first_bins[target] + element->detail.component);
    weft_build(b, WEFT_OP_SCATTER, WEFT_VOID, (weft_detail){0},
               (weft_inst *[]){weft_new_operand(&s->r, site, 0), bin, weft_new_operand(&s->r, site, 2)});
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    sweeper *s = (sweeper *)r;
    if (old->op != WEFT_OP_UPDATE)
        return saved(s, old, weft_rewrite_copy(r, old));
    if (s->sweep->kind == WEFT_SWEEP_SCATTER && s->a->is_scattered[old->id])
        scatter(s, old);
    return NULL;
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    for (uint32_t i = 0; i < merges->count; i++)
        r->map[merges->items[i]->id] = saved((sweeper *)r, merges->items[i], values[i]);
}

static void build_body(sweeper *s) {
    static const weft_rewrite_hooks hooks = {.rewrite = rewrite, .take_values = take_values};
    const weft_arrangement *a = s->a;
    if (s->sweep->kind == WEFT_SWEEP_GATHER) {
        build_gather(s);
    } else if (s->sweep->kind == WEFT_SWEEP_SUM) {
        const weft_batch *batch = a->batches.items;
        while (!batch->is_summed || batch->sweep != s->index)
            batch++;
        build_sum(s, batch);
    } else {
        weft_builder b = s->r.build;
        weft_rewrite_into(&b, a->backward, &s->r, &hooks);
    }
}

weft_func *weft_build_sweep(weft_arrangement *a, uint32_t index) {
    weft_sweep *sweep = &a->d->adjoint.sweeps[index];
    if (sweep->kind == WEFT_SWEEP_TIES)
        return weft_count_ties(a->job, a->forward, a->d);
    sweeper s = {{.build = weft_start_with_variables(a->job, a->backward)}, a, index, .sweep = sweep};
    weft_builder *b = &s.r.build;
    for (int i = 0; i < sweep->components; i++)
        s.totals[i] = weft_new_variable(b, weft_arithmetic_type(a->backward));
    build_body(&s);
    for (uint32_t i = 0; sweep->kind != WEFT_SWEEP_SCATTER && i < (uint32_t)sweep->components; i++)
        weft_build(b, WEFT_OP_OUTPUT, WEFT_VOID, (weft_detail){.component = i},
                   (weft_inst *[]){weft_value_in(b, s.totals[i])});
    return weft_finish_with_variables(b);
}
