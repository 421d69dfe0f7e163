/* Chooses a sweep for each site, and the grid of each sum sweep. */
#include "passes/gradient/arrange.h"

#include <string.h>

#include "passes/gradient/seeds.h"

enum {
    MAX_GATHERED_PIECES = 400, /* Each is a copy of some code, so the sites after these are scattered. */
    MAX_SAVE_SWEEPS = 8,
    MOST_DIRECT_TRIPS = 16, /* A gather adds up this many values for an index without a sum sweep. */
    LEAST_LANES = 16,
    LANES = 32,
    LEAST_CELLS = 4096, /* A sum sweep has enough cells for all threads, */
    MOST_TRIPS = 8192,  /* and each adds up few enough numbers for float32, */
    LEAST_TRIPS = 64,   /* but enough to repay its store. */
    MOST_PARTIAL_CELLS = 1 << 21
};

double weft_target_size(const weft_arrangement *a, uint32_t target, uint32_t axis) {
    weft_gradient_target own = a->d->targets[target];
    return own.is_array ? weft_pin_param(a->backward, a->d->own->arrays[own.index].first_param +
                                                          WEFT_ARRAY_PARAM_SIZE + axis)
                        : 1;
}

uint32_t weft_target_components(const weft_arrangement *a, uint32_t target) {
    return a->d->targets[target].is_array ? a->d->own->arrays[a->d->targets[target].index].components : 1;
}

/* ---- Solving indices ---- */

uint32_t weft_open_digits(const weft_domain *domain, const weft_linear *index, uint32_t known) {
    uint32_t digits = 0;
    for (uint32_t i = 0; i < domain->digit_count; i++)
        digits |= (uint32_t)(domain->digits[i].extent > 1 && (!index || index->factors[i] != 0)) << i;
    return digits & ~known;
}

uint32_t weft_sort_digits(const weft_linear *index, uint32_t digits, uint32_t *sorted) {
    uint32_t count = 0;
    for (; digits; digits &= digits - 1) {
        uint32_t digit = (uint32_t)__builtin_ctz(digits), at = count++;
        for (; at > 0 && fabs(index->factors[sorted[at - 1]]) > fabs(index->factors[digit]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = digit;
    }
    return count;
}

static double count_values(const weft_domain *domain, uint32_t digits) {
    double count = 1;
    for (; digits; digits &= digits - 1)
        count *= domain->digits[__builtin_ctz(digits)].extent;
    return count;
}

static bool is_positional(const weft_domain *domain, const weft_linear *index, uint32_t digits) {
    uint32_t sorted[WEFT_MAX_DIGITS], count = weft_sort_digits(index, digits, sorted);
    double span = 0;
    for (uint32_t i = 0; i < count; i++) {
        double factor = fabs(index->factors[sorted[i]]);
        if (factor <= span)
            return false;
        span += factor * (domain->digits[sorted[i]].extent - 1);
    }
    return true;
}

uint32_t weft_solvable_digits(const weft_domain *domain, const weft_linear *index, uint32_t open) {
    uint32_t best = 0;
    for (uint32_t subset = open; subset; subset = (subset - 1) & open)
        if (count_values(domain, subset) >= count_values(domain, best) &&
            is_positional(domain, index, subset))
            best = subset;
    return best;
}

/* ---- Batches ---- */

/* A sum sweep has a cell for each value of the indexed digits, which must not be many more than the elements.
 */
static weft_batch batch_for(const weft_piece *piece) {
    const weft_domain *domain = &piece->domain;
    weft_batch batch = {0};
    bool is_one_to_one = true;
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        uint32_t open = weft_open_digits(domain, &piece->indices[axis], batch.indexed);
        is_one_to_one &= weft_solvable_digits(domain, &piece->indices[axis], open) == open;
        batch.indexed |= open;
    }
    batch.is_summed =
        count_values(domain, weft_open_digits(domain, NULL, batch.indexed)) > MOST_DIRECT_TRIPS &&
        (is_one_to_one || count_values(domain, batch.indexed) <= LEAST_CELLS);
    return batch;
}

static bool are_same_bytes(const void *a, const void *b, size_t count) {
    return memcmp(a, b, count) == 0;
}

static bool may_join(const weft_batch *batch, const weft_batch *wanted, const weft_piece *piece) {
    const weft_piece *first = batch->pieces.items[0];
    if (batch->is_summed != wanted->is_summed || batch->indexed != wanted->indexed ||
        batch->pieces.count == WEFT_MAX_COMPONENTS ||
        weft_loop_around(first->site) != weft_loop_around(piece->site) ||
        !are_same_bytes(&first->domain, &piece->domain, sizeof piece->domain))
        return false;
    for (uint32_t i = 0; i < batch->pieces.count; i++)
        if (batch->pieces.items[i]->site == piece->site)
            return false;
    return batch->is_summed || (first->site->detail.index == piece->site->detail.index &&
                                are_same_bytes(first->indices, piece->indices, sizeof piece->indices) &&
                                are_same_bytes((const void *)first->offsets, (const void *)piece->offsets,
                                               sizeof piece->offsets));
}

static void add_to_batch(weft_arrangement *a, weft_piece *piece, uint32_t *sum_count) {
    weft_batch wanted = batch_for(piece);
    uint32_t at = 0;
    while (at < a->batches.count && !may_join(&a->batches.items[at], &wanted, piece))
        at++;
    if (at == a->batches.count) {
        wanted.is_summed &= *sum_count < WEFT_MAX_EARLY_SWEEPS - MAX_SAVE_SWEEPS - 2;
        *sum_count += wanted.is_summed;
        WEFT_PUSH(a->job, a->batches, wanted);
    }
    WEFT_PUSH(a->job, a->batches.items[at].pieces, piece);
}

static void save_cuts(weft_arrangement *a) {
    for (uint32_t i = 0; i < a->slicer.cuts.count; i++) {
        weft_inst *cut = a->slicer.cuts.items[i];
        if (a->saved_at[cut->id])
            continue;
        WEFT_PUSH(a->job, a->saved, cut);
        a->saved_at[cut->id] = a->saved.count;
    }
}

static bool has_memory(const weft_func *fn) {
    for (uint32_t i = 0; i < fn->locals.count; i++)
        if (!fn->locals.items[i]->table)
            return true;
    return false;
}

static void divide_sites(weft_arrangement *a) {
    const weft_func *fn = a->backward;
    weft_pieces pieces = {0};
    uint32_t sum_count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++) {
        const weft_inst *site = fn->insts.items[id];
        if (site->op != WEFT_OP_UPDATE)
            continue;
        uint32_t first = pieces.count;
        weft_begin_slice(&a->slicer, site);
        a->is_scattered[id] = first >= MAX_GATHERED_PIECES || !weft_add_to_slice(&a->slicer, site) ||
                              a->saved.count + a->slicer.cuts.count > MAX_SAVE_SWEEPS * WEFT_MAX_COMPONENTS ||
                              !weft_find_pieces(a->job, fn, a->d, a->is_uniform, site, &pieces);
        if (a->is_scattered[id])
            a->first_bins[site->detail.index] = 0;
        else
            save_cuts(a);
        for (; first < pieces.count; first++)
            add_to_batch(a, pieces.items[first], &sum_count);
    }
    /* If each cell is evaluated just once, there is nothing to gain by saving. */
    if (a->batches.count == 1 && !weft_loop_around(pieces.items[0]->site) && !has_memory(fn)) {
        a->slicer.is_savable = NULL;
        a->saved.count = 0;
    }
}

/* ---- The grid of a sum sweep ---- */

static void add_part(weft_batch *batch, uint32_t axis, uint32_t digit, bool is_lane, double extent) {
    *(is_lane ? &batch->divisions[digit].lanes : &batch->divisions[digit].chunks) = extent;
    batch->divisions[digit].steps = ceil(batch->divisions[digit].steps / extent);
    batch->parts[batch->part_count++] = (weft_grid_part){axis, digit, is_lane, extent};
}

/* Lists the indexed digits, from the one that moves least through the first piece's array. */
static uint32_t list_indexed(const weft_batch *batch, uint32_t *listed) {
    const weft_piece *piece = batch->pieces.items[0];
    uint32_t count = 0, known = 0;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++) {
        uint32_t open = weft_open_digits(&piece->domain, &piece->indices[axis], known);
        count += weft_sort_digits(&piece->indices[axis], open, listed + count);
        known |= open;
    }
    return count;
}

/* The kernel's own x suits its reads, and the first indexed digit suits the gradient. If neither is long and
 * indexed, the lanes share out the kernel's x, or else the longest digit. */
static uint32_t choose_lanes(const weft_batch *batch, const weft_domain *domain, const uint32_t *indexed,
                             uint32_t count) {
    bool is_x_long = domain->digits[0].extent >= LEAST_LANES;
    if (is_x_long && batch->indexed & 1)
        return 0;
    if (count && domain->digits[indexed[0]].extent >= LEAST_LANES)
        return indexed[0];
    /* The seed is read along the grid's axes alone, so its rows are packed once for all the other digits. */
    for (uint32_t i = 0; i < count; i++) {
        weft_digit digit = domain->digits[indexed[i]];
        if (digit.source < WEFT_AXIS_COUNT && digit.extent >= LEAST_LANES &&
            count_values(domain, batch->indexed) >= digit.extent * LEAST_LANES)
            return indexed[i];
    }
    bool has_room = count_values(domain, batch->indexed) * LANES <= MOST_PARTIAL_CELLS;
    uint32_t longest = count ? indexed[0] : 0;
    for (uint32_t i = 0; i < domain->digit_count; i++)
        if ((has_room || batch->indexed >> i & 1) &&
            domain->digits[i].extent > domain->digits[longest].extent)
            longest = i;
    return is_x_long && has_room ? 0 : longest;
}

static void lay_out_sum(weft_batch *batch) {
    const weft_domain *domain = &batch->pieces.items[0]->domain;
    for (uint32_t i = 0; i < domain->digit_count; i++)
        batch->divisions[i] = (weft_division){1, domain->digits[i].extent, 1};
    uint32_t indexed[WEFT_MAX_DIGITS], count = list_indexed(batch, indexed);
    uint32_t across = choose_lanes(batch, domain, indexed, count);
    double extent = domain->digits[across].extent;
    bool is_lane = !(batch->indexed >> across & 1);
    add_part(batch, 0, across, is_lane, is_lane ? fmin(extent, LANES) : extent);
    /* What the rows share is packed once for each plane, so the other indexed digits all make up y. */
    for (uint32_t i = 0; i < count; i++)
        if (indexed[i] != across)
            add_part(batch, 1, indexed[i], false, domain->digits[indexed[i]].extent);
    uint32_t order[WEFT_MAX_DIGITS];
    weft_order_digits(domain, order);
    for (uint32_t i = 0; i < domain->digit_count; i++) {
        double cells = 1, trips = 1, steps = batch->divisions[order[i]].steps;
        for (uint32_t k = 0; k < domain->digit_count; k++) {
            cells *= batch->divisions[k].lanes * batch->divisions[k].chunks;
            trips *= batch->divisions[k].steps;
        }
        double wanted = fmin(fmax(LEAST_CELLS / cells, trips / MOST_TRIPS),
                             fmin(trips / LEAST_TRIPS, MOST_PARTIAL_CELLS / cells));
        if (fmin(wanted, steps) >= 2)
            add_part(batch, batch->part_count > 1 ? 2 : 1, order[i], false,
                     ceil(steps / ceil(steps / floor(fmin(wanted, steps)))));
    }
}

void weft_order_digits(const weft_domain *domain, uint32_t *order) {
    weft_linear ranks = {0};
    for (uint32_t i = 0; i < domain->digit_count; i++) {
        weft_digit digit = domain->digits[i];
        double place = digit.source < WEFT_AXIS_COUNT ? WEFT_AXIS_COUNT - 1 - digit.source : digit.source;
        ranks.factors[i] = place + 1 / (digit.weight + 1);
    }
    weft_sort_digits(&ranks, (1U << domain->digit_count) - 1, order);
}

/* ---- The list of sweeps ---- */

static uint32_t add_sweep(weft_arrangement *a, weft_sweep sweep) {
    a->d->adjoint.sweeps[a->d->adjoint.sweep_count] = sweep;
    return a->d->adjoint.sweep_count++;
}

static void add_bins(weft_arrangement *a, weft_sweep_kind kind, double count) {
    if (count > WEFT_MAX_ELEMENTS - WEFT_SPARE_BINS)
        weft_job_fail(a->job, WEFT_ERROR_LIMIT, (weft_span){0},
                      "The arrays whose gradients are scattered have %.0f elements, and the limit is %d",
                      count, WEFT_MAX_ELEMENTS - WEFT_SPARE_BINS);
    add_sweep(a, (weft_sweep){kind, {1, {(size_t)fmax(count, 1), 1, 1}}, .components = 1});
}

static void add_ties_sweep(weft_arrangement *a) {
    const weft_array_info *result = &a->d->own->arrays[a->d->result];
    double count = result->components;
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        count *= weft_pin_param(a->backward, result->first_param + WEFT_ARRAY_PARAM_SIZE + axis);
    add_bins(a, WEFT_SWEEP_TIES, count);
}

static void add_scatter_sweep(weft_arrangement *a) {
    double count = 0;
    bool is_needed = false;
    for (uint32_t target = 0; target < a->d->target_count; target++) {
        if (a->first_bins[target] < 0)
            continue;
        is_needed = true;
        a->first_bins[target] = count;
        count += weft_target_components(a, target) * weft_target_size(a, target, 0) *
                 weft_target_size(a, target, 1) * weft_target_size(a, target, 2);
    }
    a->scatter_sweep = a->d->adjoint.sweep_count;
    if (is_needed)
        add_bins(a, WEFT_SWEEP_SCATTER, count);
}

static void add_save_sweeps(weft_arrangement *a) {
    const weft_param *sizes = weft_grid_of(a->backward->interface);
    weft_grid grid = {a->d->setting.rank,
                      {(size_t)sizes[0].value, (size_t)sizes[1].value, (size_t)sizes[2].value}};
    a->first_save_sweep = a->d->adjoint.sweep_count;
    for (uint32_t first = 0; first < a->saved.count; first += WEFT_MAX_COMPONENTS)
        add_sweep(a, (weft_sweep){WEFT_SWEEP_SAVE, grid,
                                  .components = (int)fmin(a->saved.count - first, WEFT_MAX_COMPONENTS)});
}

static void add_sum_sweep(weft_arrangement *a, weft_batch *batch) {
    lay_out_sum(batch);
    weft_grid grid = {(int)batch->parts[batch->part_count - 1].axis + 1, {1, 1, 1}};
    for (uint32_t i = 0; i < batch->part_count; i++)
        grid.size[batch->parts[i].axis] *= (size_t)batch->parts[i].extent;
    batch->sweep = add_sweep(a, (weft_sweep){WEFT_SWEEP_SUM, grid, .components = (int)batch->pieces.count});
}

static void add_gathers(weft_arrangement *a) {
    bool *has_piece = WEFT_NEW_ARRAY(a->job, bool, a->d->target_count);
    for (uint32_t i = 0; i < a->batches.count; i++)
        for (uint32_t k = 0; k < a->batches.items[i].pieces.count; k++)
            has_piece[a->batches.items[i].pieces.items[k]->site->detail.index] = true;
    for (uint32_t target = 0; target < a->d->target_count; target++)
        if (has_piece[target] || a->first_bins[target] >= 0)
            add_sweep(a, (weft_sweep){WEFT_SWEEP_GATHER, .components = (int)weft_target_components(a, target),
                                      .target = target});
}

weft_arrangement weft_arrange(weft_job *job, const weft_func *forward, const weft_func *backward,
                              weft_derivation *d) {
    const bool *is_uniform = weft_find_uniform(job, backward);
    weft_arrangement a = {job,
                          d,
                          forward,
                          backward,
                          weft_new_slicer(job, backward, is_uniform),
                          is_uniform,
                          .saved_at = WEFT_NEW_ARRAY(job, uint32_t, backward->insts.count),
                          .is_scattered = WEFT_NEW_ARRAY(job, bool, backward->insts.count),
                          .first_bins = WEFT_NEW_ARRAY(job, double, d->target_count)};
    for (uint32_t target = 0; target < d->target_count; target++)
        a.first_bins[target] = -1;
    divide_sites(&a);
    d->adjoint.sweeps = WEFT_NEW_ARRAY(job, weft_sweep, WEFT_MAX_EARLY_SWEEPS + d->target_count);
    if (weft_has_ties(d))
        add_ties_sweep(&a);
    add_save_sweeps(&a);
    add_scatter_sweep(&a);
    for (uint32_t i = 0; i < a.batches.count; i++)
        if (a.batches.items[i].is_summed)
            add_sum_sweep(&a, &a.batches.items[i]);
    add_gathers(&a);
    return a;
}
