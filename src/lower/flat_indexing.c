/* Decides whether `m[i]` means a row, as in JavaScript, or the element at a flat index, as in gpu.js. The
 * question arises where the kernel returns it, or keeps it in the place of a number.
 *
 *   return palette[a[x]]                      a row
 *   return m[x]    with 2 rows and 6 cells    element x of the whole array, since there are no such rows
 *
 * It is flat only where JavaScript's reading cannot be meant. That may rest on the sizes of the array and the
 * grid, for which the code is then specialised. */
#include <math.h>

#include "base/limits.h"
#include "lower/lowerer.h"

/* A row that has been read flat into a holder that also takes numbers, with no sign yet that this was
 * meant. */
typedef struct weft_ambiguous_row {
    const weft_object *holder;
    const weft_input_array *array;
    weft_span span;
} ambiguous_row;

/* Returns how many values lie from the least that an index takes to the greatest, going by a sample of the
 * grid's cells; or 0 if the index depends on data. */
static double measure_extent(weft_lowerer *l, const weft_inst *index) {
    enum { SAMPLES = 64, SHIFT_PER_AXIS = 2 };
    static const double irrational_steps[] = {0.8191725134, 0.6710436067, 0.5497004779};
    double low = INFINITY, high = -INFINITY;
    for (int sample = 0; sample < 2 * SAMPLES; sample++) {
        double cell[WEFT_AXIS_COUNT] = {0}, value = 0;
        for (int axis = 0; axis < l->request->grid_rank; axis++) {
            double size = l->request->interface->params[l->request->grid_param + (uint32_t)axis].value;
            double near_an_end[] = {0, 1, size - 2, size - 1};
            double place = sample < SAMPLES ? near_an_end[sample >> SHIFT_PER_AXIS * axis & 3]
                                            : floor(fmod(sample * irrational_steps[axis], 1) * size);
            cell[axis] = fmax(fmin(place, size - 1), 0);
        }
        if (!weft_sample_number(l, index, cell, &value))
            return 0;
        low = fmin(low, trunc(value));
        high = fmax(high, trunc(value));
    }
    return high >= low ? high - low + 1 : 0;
}

static void specialize_grid(weft_lowerer *l) {
    for (uint32_t axis = 0; axis < (uint32_t)l->request->grid_rank; axis++)
        weft_specialize_number(l, weft_param_value(l, l->request->grid_param + axis), &(double){0});
}

/* Returns whether an index takes more values than there are rows. A grid may be longer than the rows if the
 * kernel tests its index first. Then the reading is flat only if the index comes nearer to covering all the
 * elements. */
static bool outruns_rows(weft_lowerer *l, const weft_object *row, uint32_t depth, double extent) {
    double length = 0, total = 0;
    if (extent <= 1 || row->likely_array->is_measured ||
        !weft_specialize_number(l, weft_likely_length(l, row, depth), &length))
        return false;
    specialize_grid(l);
    bool may_be_tested = l->build.region->depth > 0 && row->shape->depth == 1;
    if (extent <= length || !may_be_tested)
        return extent > length;
    return weft_specialize_number(l, weft_element_count(l, row->likely_array), &total) &&
           2 * extent > length + total;
}

static bool is_indexed_flat(weft_lowerer *l, const weft_object *row, bool *follows_data) {
    weft_array_info *elements = row->likely_array->elements;
    elements->depends_on_is_column = true;
    if (row->likely_array->is_used_as_number || elements->is_column || weft_view_axes_left(row) > 1)
        return true;
    for (uint32_t depth = 0; depth < row->shape->depth; depth++) {
        double extent = measure_extent(l, row->parts[WEFT_VIEW_FIRST_INDEX + depth]);
        if (extent == 1)
            specialize_grid(l);
        if (outruns_rows(l, row, depth, extent))
            return true;
        *follows_data |= extent == 0;
    }
    return false;
}

bool weft_are_compared_as_rows(weft_lowerer *l, const weft_object *left, const weft_object *right) {
    bool follows_data = false;
    return left->name || right->name ||
           (left->likely_array == right->likely_array && !is_indexed_flat(l, left, &follows_data) &&
            !is_indexed_flat(l, right, &follows_data));
}

bool weft_is_meant_flat(weft_lowerer *l, const weft_object *row) {
    bool follows_data = false;
    if (!weft_can_read_flat(row))
        return false;
    if (is_indexed_flat(l, row, &follows_data))
        return true;
    double width = 0;
    return follows_data && weft_specialize_number(l, weft_likely_length(l, row, row->shape->depth), &width) &&
           width > WEFT_MAX_COMPONENTS;
}

static _Noreturn void refuse_mixture(weft_lowerer *l, weft_span span) {
    WEFT_REFUSE(
        l->job, span,
        "A row of an array is kept here in a place that also holds a number; use `null` or a vector of the "
        "same length for no row, or give every index to read one element");
}

weft_js weft_keep_row_as_number(weft_lowerer *l, weft_object *holder, const weft_object *row,
                                weft_span span) {
    if (!weft_can_read_flat(row))
        refuse_mixture(l, span);
    if (!holder->is_used_as_number && !weft_is_meant_flat(l, row))
        WEFT_PUSH(l->job, l->ambiguous_rows, (ambiguous_row){holder, row->likely_array, span});
    return weft_read_flat(l, row, span);
}

void weft_check_ambiguous_rows(weft_lowerer *l) {
    enum { MAX_COPIES = 16 };
    for (uint32_t i = 0; i < l->ambiguous_rows.count; i++) {
        const ambiguous_row *open = &l->ambiguous_rows.items[i];
        bool is_number = open->array->is_used_as_number;
        int count = 0;
        for (const weft_object *holder = open->holder; holder && count < MAX_COPIES;
             holder = holder->copied_to, count++)
            is_number |= holder->is_used_as_number;
        if (!is_number)
            refuse_mixture(l, open->span);
    }
}
