/* Lowers the indexing of array arguments and constants, and of their rows and planes.
 *
 * A view is the number of an array and the indices given so far. After `const src = flag ? a : b` that number
 * is a run-time value, and a read becomes one guarded load for each array of the same shape. */
#include <math.h>

#include "lower/lowerer.h"

/* The identity of a copy of an input is negative. Its magnitude has the indices in this many low bits, and 1
 * plus the array's number above them. */
enum { INDEX_BITS = 48 };

uint32_t weft_view_axes_left(const weft_object *view) {
    return (uint32_t)(view->shape->rank - view->shape->depth);
}

weft_js weft_make_view(weft_lowerer *l, weft_shape shape, weft_input_array *array,
                       weft_inst *const *indices) {
    weft_js view = weft_static_value(l, shape);
    view.object->likely_array = array;
    view.object->parts[WEFT_VIEW_ARRAY] = weft_f64(l, (double)(array - l->arrays + 1));
    for (uint32_t i = 0; i < shape.depth; i++)
        view.object->parts[WEFT_VIEW_FIRST_INDEX + i] = indices[i];
    return view;
}

static bool may_be_viewed(const weft_input_array *array, const weft_shape *shape) {
    return array->elements && array->rank == shape->rank && array->elements->components == shape->components;
}

static weft_js read_chosen_array(weft_lowerer *l, const weft_object *view, weft_array_reader *read,
                                 weft_access at) {
    weft_builder *b = &l->build;
    weft_inst *chosen = view->parts[WEFT_VIEW_ARRAY];
    at.guard = weft_bool(l, true);
    if (chosen->op == WEFT_OP_CONST || view->shape->columns)
        return read(l, view->likely_array, at);
    weft_js value = {0};
    for (uint32_t i = 0; i < l->request->interface->array_count; i++) {
        if (!may_be_viewed(&l->arrays[i], view->shape))
            continue;
        at.guard = weft_build_with(b, WEFT_OP_EQ, chosen, i + 1);
        weft_js candidate = read(l, &l->arrays[i], at);
        value.tag = value.tag ? weft_build_select(b, at.guard, candidate.tag, value.tag) : candidate.tag;
        value.number =
            value.number ? weft_build_select(b, at.guard, candidate.number, value.number) : candidate.number;
    }
    return value;
}

/* Returns an access made of the view's own indices and `count` more. */
static weft_access access_through(const weft_object *view, weft_inst *const *indices, uint32_t count) {
    weft_access at = {.count = view->shape->depth + count};
    for (uint32_t i = 0; i < at.count; i++)
        at.indices[i] =
            i < view->shape->depth ? view->parts[WEFT_VIEW_FIRST_INDEX + i] : indices[i - view->shape->depth];
    return at;
}

static uint32_t add_read(weft_lowerer *l, weft_span span) {
    weft_reads *reads = l->build.fn->reads;
    WEFT_PUSH(l->job, *reads, (weft_read){span, reads->count});
    return reads->count - 1;
}

static weft_js read_cell(weft_lowerer *l, const weft_object *view, weft_array_reader *read, weft_access at,
                         weft_span span) {
    weft_js_values components = {0};
    at.read = add_read(l, span);
    do
        WEFT_PUSH(l->job, components, read_chosen_array(l, view, read, at));
    while (++at.component < view->shape->components);
    if (components.count == 1)
        return components.items[0];
    weft_inst *exists = weft_build_with(&l->build, WEFT_OP_NE, components.items[0].tag, WEFT_TAG_OUTSIDE);
    return weft_or_outside(l, exists, weft_make_list(l, &components, NULL, WEFT_NO_SPAN));
}

/* Reads a length or an existence, for which a ragged array needs LOADs. Those have no place in the source. */
static weft_js measure(weft_lowerer *l, const weft_object *view, weft_array_reader *read, weft_access at) {
    at.read = add_read(l, WEFT_NO_SPAN);
    return read_chosen_array(l, view, read, at);
}

weft_js weft_index_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices, uint32_t count,
                        weft_span span) {
    weft_access at = access_through(view, indices, count);
    weft_shape shape = *view->shape;
    if (at.count >= shape.rank && !shape.columns)
        return read_cell(l, view, weft_load_element, at, span);
    weft_inst *exists = weft_to_boolean(l, measure(l, view, weft_load_existence, at));
    if (at.count == shape.rank)
        return weft_or_outside(l, exists, weft_read_columns(l, shape.columns, at.indices, at.count, span));
    shape.depth = (uint8_t)at.count;
    weft_js row = weft_make_view(l, shape, view->likely_array, at.indices);
    row.object->parts[WEFT_VIEW_ARRAY] = view->parts[WEFT_VIEW_ARRAY];
    return weft_or_outside(l, exists, row);
}

weft_locations weft_locate_in_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices,
                                   uint32_t component, weft_span span) {
    weft_inst *chosen = view->parts[WEFT_VIEW_ARRAY];
    weft_access at = access_through(view, indices, weft_view_axes_left(view));
    at.component = component;
    at.read = add_read(l, span);
    weft_locations places = {0};
    for (uint32_t i = 0; i < l->request->interface->array_count; i++) {
        at.guard = weft_build_with(&l->build, WEFT_OP_EQ, chosen, i + 1);
        if (may_be_viewed(&l->arrays[i], view->shape) && !weft_is_constant(at.guard, 0))
            WEFT_PUSH(l->job, places, weft_locate(l, &l->arrays[i], at));
    }
    return places;
}

weft_js weft_view_of_array(weft_lowerer *l, weft_input_array *array) {
    weft_shape shape = {
        .kind = WEFT_SHAPE_VIEW, .rank = (uint8_t)array->rank, .components = array->elements->components};
    weft_js view = weft_make_view(l, shape, array, NULL);
    return array->rank ? view : weft_index_view(l, view.object, NULL, 0, WEFT_NO_SPAN);
}

weft_inst *weft_view_length(weft_lowerer *l, const weft_object *view) {
    return measure(l, view, weft_load_length, access_through(view, NULL, 0)).number;
}

weft_inst *weft_likely_length(weft_lowerer *l, const weft_object *view, uint32_t depth) {
    weft_access at = access_through(view, NULL, 0);
    at.count = depth;
    at.read = add_read(l, WEFT_NO_SPAN);
    at.guard = weft_bool(l, true);
    return weft_load_length(l, view->likely_array, at).number;
}

bool weft_specialize_view_length(weft_lowerer *l, const weft_object *view, double *length, weft_span span) {
    if (!weft_specialize_number(l, weft_likely_length(l, view, view->shape->depth), length))
        return false;
    if (view->parts[WEFT_VIEW_ARRAY]->op != WEFT_OP_CONST)
        weft_build_failure(
            &l->build, weft_build_with(&l->build, WEFT_OP_NE, weft_view_length(l, view), *length),
            (weft_notice){"This array is copied, so it must have the same length in every cell; "
                          "index it in place, or copy it with a loop",
                          span});
    return true;
}

void weft_mark_input_copy(weft_lowerer *l, weft_object *copy, weft_inst *array, weft_inst *const *indices,
                          uint32_t count) {
    weft_builder *b = &l->build;
    weft_inst *number = weft_build_with(b, WEFT_OP_ADD, weft_to_int32(l, array), 1);
    weft_inst *identity =
        weft_build_with(b, WEFT_OP_MUL, weft_build_convert(b, WEFT_I64, number), -ldexp(1, INDEX_BITS));
    for (uint32_t i = 0; i < count; i++) {
        weft_inst *index = weft_build_convert(b, WEFT_I64, weft_to_int32(l, indices[i]));
        identity = weft_build_binary(
            b, WEFT_OP_SUB, identity,
            weft_build_with(b, WEFT_OP_MUL, index, ldexp(1, (int)(INDEX_BITS / count * i))));
    }
    weft_set_scalar(l, copy->identity, identity);
    copy->may_be_input_copy = true;
}

weft_inst *weft_is_input_copy(weft_lowerer *l, const weft_object *object) {
    return weft_build_with(&l->build, WEFT_OP_LE, weft_get_scalar(l, object->identity),
                           -ldexp(1, INDEX_BITS - 1));
}

weft_js weft_view_as_vector(weft_lowerer *l, weft_js view, weft_span span) {
    if (view.object->likely_array->elements->is_written)
        WEFT_REFUSE(l->job, span,
                    "The kernel writes to this array, so a row of it cannot stand in for a vector; copy the "
                    "row with `[...row]`");
    weft_js_values elements = {0};
    weft_spread(l, weft_object_value(l, view.object, view.ownership), &elements, span);
    weft_js vector = weft_make_list(l, &elements, NULL, span);
    weft_inst *const *parts = view.object->parts;
    weft_mark_input_copy(l, vector.object, parts[WEFT_VIEW_ARRAY], parts + WEFT_VIEW_FIRST_INDEX,
                         view.object->shape->depth);
    vector.tag =
        weft_build_select(&l->build, weft_is_nullish(l, view), weft_as_missing(l, view).tag, vector.tag);
    return vector;
}

bool weft_can_read_flat(const weft_object *view) {
    return view->shape->depth > 0 && view->shape->components == 1 && !view->likely_array->is_field &&
           view->shape->rank <= WEFT_AXIS_COUNT;
}

weft_js weft_read_flat(weft_lowerer *l, const weft_object *view, weft_span span) {
    return read_cell(l, view, weft_load_flat, access_through(view, NULL, 0), span);
}

weft_js weft_read_along_grid(weft_lowerer *l, const weft_object *view, weft_inst *index, weft_span span) {
    return read_cell(l, view, weft_load_along_grid, access_through(view, &index, 1), span);
}
