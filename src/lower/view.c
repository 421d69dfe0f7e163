/* Array arguments and constants, and their rows and planes.
 *
 * A view is the number of an array and the indices given so far. After `const src = flag ? a : b` that number
 * is a run-time value, and a read becomes one guarded load for each array of the same shape. */
#include "lower/lowerer.h"

static weft_js make_view(weft_lowerer *l, weft_shape shape, weft_inst *const *parts) {
    weft_js view = weft_static_value(l, shape);
    for (uint32_t i = 0; i <= shape.depth; i++)
        view.object->parts[i] = parts[i];
    return view;
}

uint32_t weft_view_axes_left(const weft_object *view) {
    return (uint32_t)(view->shape->rank - view->shape->depth);
}

static weft_inst *size_of(weft_lowerer *l, const weft_array_info *array, uint32_t axis) {
    return axis < array->rank ? weft_param_value(l, array->first_param + WEFT_ARRAY_PARAM_SIZE + axis)
                              : weft_f64(l, 1);
}

/* A read from one array. `indices` are f64s, x first. */
typedef struct access {
    weft_inst *indices[WEFT_AXIS_COUNT];
    uint32_t count;
    uint32_t component, read;
} access;

typedef weft_inst *array_reader(weft_lowerer *l, weft_array_info *array, weft_inst *is_chosen,
                                const access *at);

static weft_inst *read_chosen_array(weft_lowerer *l, const weft_object *view, array_reader *read,
                                    const access *at) {
    const weft_interface *interface = l->request->interface;
    weft_inst *chosen = view->parts[WEFT_VIEW_ARRAY];
    if (chosen->op == WEFT_OP_CONST)
        return read(l, &interface->arrays[(uint32_t)weft_constant_number(chosen)], weft_bool(l, true), at);
    weft_inst *value = NULL;
    for (uint32_t i = 0; i < interface->array_count; i++) {
        weft_array_info *array = &interface->arrays[i];
        if (array->rank != view->shape->rank || array->components != view->shape->components)
            continue;
        weft_inst *is_chosen = weft_build_with(&l->build, WEFT_OP_EQ, chosen, i);
        weft_inst *candidate = read(l, array, is_chosen, at);
        value = value ? weft_build_select(&l->build, is_chosen, candidate, value) : candidate;
    }
    return value;
}

static weft_inst *load(weft_lowerer *l, const weft_array_info *array, weft_inst *guard, const access *at,
                       weft_inst *const *sizes) {
    weft_builder *b = &l->build;
    weft_inst *operands[] = {guard, weft_i32(l, 0), weft_i32(l, 0), weft_i32(l, 0)};
    /* Outer axes first: their checks tend to be the same for neighbouring cells, and can be made once. */
    for (uint32_t axis = at->count; axis-- > 0;) {
        weft_inst *is_inside = weft_build_binary(b, WEFT_OP_INSIDE, at->indices[axis], sizes[axis]);
        operands[0] = weft_build_binary(b, WEFT_OP_AND, operands[0], is_inside);
        if (axis < array->rank)
            operands[1 + axis] = weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, at->indices[axis]);
    }
    weft_detail detail = {.index = (uint32_t)(array - l->request->interface->arrays),
                          .component = at->component,
                          .read = at->read};
    return weft_build(b, WEFT_OP_LOAD, WEFT_F64, detail, operands);
}

weft_inst *weft_count_from_end(weft_lowerer *l, weft_inst *index, weft_inst *size) {
    return weft_build_binary(&l->build, WEFT_OP_SUB, weft_build_with(&l->build, WEFT_OP_SUB, size, 1), index);
}

static weft_inst *read_by_axes(weft_lowerer *l, weft_array_info *array, weft_inst *is_chosen,
                               const access *at) {
    weft_inst *sizes[] = {size_of(l, array, 0), size_of(l, array, 1), size_of(l, array, 2)};
    access turned = *at;
    bool is_first_row = array->rank == 2 && weft_is_constant(at->indices[1], 0);
    array->needs_columnness |= is_first_row;
    if (array->is_column && is_first_row) {
        turned.indices[0] = at->indices[1]; /* `t[0][x]` of a column addresses it flat */
        turned.indices[1] = at->indices[0];
    }
    if (!array->is_image)
        return load(l, array, is_chosen, &turned, sizes);
    turned.indices[1] =
        weft_count_from_end(l, weft_build_unary(&l->build, WEFT_OP_TRUNC, turned.indices[1]), sizes[1]);
    return weft_build_with(&l->build, WEFT_OP_DIV, load(l, array, is_chosen, &turned, sizes), UINT8_MAX);
}

static weft_inst *read_flat(weft_lowerer *l, weft_array_info *array, weft_inst *is_chosen, const access *at) {
    weft_builder *b = &l->build;
    weft_inst *width = size_of(l, array, 0);
    weft_inst *plane = weft_build_binary(b, WEFT_OP_MUL, width, size_of(l, array, 1));
    weft_inst *total = weft_build_binary(b, WEFT_OP_MUL, plane, size_of(l, array, 2));
    access flat = {{at->indices[0]}, .count = 1, .read = at->read};
    if (at->count > 1) {
        weft_inst *row =
            weft_build_binary(b, WEFT_OP_MUL, weft_build_unary(b, WEFT_OP_TRUNC, at->indices[1]), width);
        flat.indices[0] =
            weft_build_binary(b, WEFT_OP_ADD, row, weft_build_unary(b, WEFT_OP_TRUNC, at->indices[0]));
    }
    array->is_read_flat = true;
    return load(l, array, is_chosen, &flat, &total);
}

static weft_inst *read_size(weft_lowerer *l, weft_array_info *array, weft_inst *is_chosen, const access *at) {
    (void)is_chosen;
    return size_of(l, array, array->rank - at->count - 1);
}

/* The view's own indices and `count` more, which are given outermost first. */
static access access_through(const weft_object *view, weft_inst *const *indices, uint32_t count) {
    access at = {.count = view->shape->depth + count};
    for (uint32_t i = 0; i < at.count; i++)
        at.indices[at.count - 1 - i] =
            i < view->shape->depth ? view->parts[WEFT_VIEW_FIRST_INDEX + i] : indices[i - view->shape->depth];
    return at;
}

static uint32_t add_read(weft_lowerer *l, weft_span span) {
    weft_reads *reads = l->build.fn->reads;
    WEFT_PUSH(l->job, *reads, (weft_read){span, reads->count});
    return reads->count - 1;
}

static weft_js read_cell(weft_lowerer *l, const weft_object *view, access at, weft_span span) {
    at.read = add_read(l, span);
    weft_js_values components = {0};
    for (; at.component < view->shape->components; at.component++)
        WEFT_PUSH(l->job, components, weft_js_number(l, read_chosen_array(l, view, read_by_axes, &at)));
    return components.count == 1 ? components.items[0] : weft_make_list(l, &components, NULL, WEFT_NO_SPAN);
}

weft_js weft_index_view(weft_lowerer *l, const weft_object *view, weft_inst *const *indices, uint32_t count,
                        weft_span span) {
    if (count >= weft_view_axes_left(view))
        return read_cell(l, view, access_through(view, indices, count), span);
    weft_builder *b = &l->build;
    weft_shape shape = *view->shape;
    weft_inst *parts[WEFT_VIEW_PART_COUNT] = {view->parts[0], view->parts[1]};
    weft_inst *exists = weft_bool(l, true);
    for (uint32_t i = 0; i < count; i++) {
        weft_inst *size = read_chosen_array(l, view, read_size, &(access){.count = shape.depth});
        exists =
            weft_build_binary(b, WEFT_OP_AND, exists, weft_build_binary(b, WEFT_OP_INSIDE, indices[i], size));
        parts[WEFT_VIEW_FIRST_INDEX + shape.depth++] = indices[i];
    }
    weft_js row = make_view(l, shape, parts);
    row.tag = weft_build_select(b, exists, row.tag, weft_i32(l, WEFT_TAG_UNDEFINED)); /* for `if (m[y])` */
    return row;
}

weft_js weft_view_of_array(weft_lowerer *l, uint32_t array) {
    const weft_array_info *info = &l->request->interface->arrays[array];
    weft_shape shape = {.kind = WEFT_SHAPE_VIEW, .rank = info->rank, .components = info->components};
    weft_js view = make_view(l, shape, (weft_inst *[]){weft_f64(l, array)});
    return info->rank ? view : read_cell(l, view.object, (access){0}, WEFT_NO_SPAN);
}

weft_js weft_view_as_vector(weft_lowerer *l, weft_js view, weft_span span) {
    weft_js_values elements = {0};
    weft_spread(l, view, &elements, span);
    weft_js vector = weft_make_list(l, &elements, NULL, span);
    vector.object->may_stand_for_input = true;
    return vector;
}

static weft_inst *read_length(weft_lowerer *l, weft_array_info *array, weft_inst *is_chosen,
                              const access *at) {
    array->is_row_measured |= at->count > 0;
    return read_size(l, array, is_chosen, at);
}

weft_inst *weft_view_length(weft_lowerer *l, const weft_object *view) {
    return read_chosen_array(l, view, read_length, &(access){.count = view->shape->depth});
}

weft_inst *weft_view_as_number(weft_lowerer *l, const weft_object *view, weft_span span) {
    if (view->shape->depth == 0 || view->shape->components > 1)
        return NULL;
    access at = access_through(view, NULL, 0);
    at.read = add_read(l, span);
    return read_chosen_array(l, view, read_flat, &at);
}
