/* Finds the elements of rectangular arrays, irregular (ragged or mixed) arrays and images, and builds their
 * reads and bounds checks. */
#include "lower/lowerer.h"

enum { ELEMENTS_ITEM, KINDS_ITEM, FIRST_STARTS_ITEM };

/* An array with more than 3 axes keeps this many as they are, and folds the others into z. */
enum { ROW_AND_COLUMN = 2 };

static weft_array_info *array_of(weft_lowerer *l, const weft_input *input) {
    return input->kind == WEFT_ARRAY ? &l->request->interface->arrays[input->index] : NULL;
}

static bool describe_outer_axes(const weft_input *input, weft_input_array *array) {
    array->outer_sizes = &input->items[FIRST_STARTS_ITEM];
    array->rank = input->count - FIRST_STARTS_ITEM + ROW_AND_COLUMN;
    for (uint32_t i = FIRST_STARTS_ITEM; i < input->count; i++)
        if (input->items[i].kind != WEFT_NUMBER)
            return false;
    return array->elements->rank == WEFT_AXIS_COUNT && array->rank > WEFT_AXIS_COUNT;
}

static bool describe_starts(weft_lowerer *l, const weft_input *input, weft_input_array *array) {
    if (input->count >= FIRST_STARTS_ITEM + WEFT_AXIS_COUNT)
        return false;
    for (uint32_t i = FIRST_STARTS_ITEM; i < input->count; i++, array->rank++) {
        weft_array_info *starts = array->starts[i - FIRST_STARTS_ITEM] = array_of(l, &input->items[i]);
        if (!starts || starts->element != WEFT_INT32 || starts->rank != 1 || array->elements->rank != 1)
            return false;
    }
    return true;
}

static bool describe_irregular(weft_lowerer *l, const weft_input *input, weft_input_array *array) {
    const weft_input *kinds = &input->items[KINDS_ITEM];
    array->kinds = array_of(l, kinds);
    array->tag = kinds->kind == WEFT_BOOLEAN ? WEFT_TAG_BOOLEAN : WEFT_TAG_NUMBER;
    bool has_sizes = input->count > FIRST_STARTS_ITEM && input->items[FIRST_STARTS_ITEM].kind == WEFT_NUMBER;
    if (!(has_sizes ? describe_outer_axes(input, array) : describe_starts(l, input, array)))
        return false;
    if (!array->kinds)
        return kinds->kind == WEFT_NUMBER || kinds->kind == WEFT_BOOLEAN;
    return array->kinds->element == WEFT_UINT8 && array->kinds->rank == array->elements->rank &&
           array->kinds->components == array->elements->components;
}

weft_input_array *weft_describe_array(weft_lowerer *l, const weft_input *input) {
    bool is_irregular = input->kind == WEFT_IRREGULAR && input->count >= FIRST_STARTS_ITEM &&
                        input->count <= FIRST_STARTS_ITEM + WEFT_MAX_RANK - ROW_AND_COLUMN;
    const weft_input *elements = is_irregular ? &input->items[ELEMENTS_ITEM] : input;
    weft_array_info *info = array_of(l, elements);
    if (info) {
        weft_input_array *array = &l->arrays[elements->index];
        array->elements = info;
        array->rank = info->rank;
        array->tag = WEFT_TAG_NUMBER;
        if (!is_irregular || (!info->is_image && describe_irregular(l, input, array)))
            return array;
    }
    weft_job_fail(
        l->job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN,
        "A WEFT_IRREGULAR or a column of WEFT_COLUMNS does not have the form that weft.h describes");
}

static weft_inst *size_of(weft_lowerer *l, const weft_array_info *array, uint32_t axis) {
    return axis < array->rank ? weft_param_value(l, array->first_param + WEFT_ARRAY_PARAM_SIZE + axis)
                              : weft_f64(l, 1);
}

static weft_inst *count_cells(weft_lowerer *l, const weft_array_info *array) {
    weft_inst *plane = weft_build_binary(&l->build, WEFT_OP_MUL, size_of(l, array, 0), size_of(l, array, 1));
    return weft_build_binary(&l->build, WEFT_OP_MUL, plane, size_of(l, array, 2));
}

weft_inst *weft_element_count(weft_lowerer *l, const weft_input_array *array) {
    return count_cells(l, array->elements);
}

static weft_inst *and_inside(weft_lowerer *l, weft_inst *guard, weft_inst *index, weft_inst *size) {
    return weft_build_binary(&l->build, WEFT_OP_AND, guard,
                             weft_build_binary(&l->build, WEFT_OP_INSIDE, index, size));
}

/* Gives the i32 indices of an access, x first, and adds its bounds checks to its guard. A read is flat if it
 * has a `reach`, which x must stay below. */
static void check_bounds(weft_lowerer *l, const weft_array_info *array, weft_access *at, weft_inst *reach,
                         weft_inst **indices) {
    for (uint32_t axis = 0; axis < WEFT_AXIS_COUNT; axis++)
        indices[axis] = weft_i32(l, 0);
    /* The outer axes go first, as their checks tend to be the same for neighbouring cells, and can be made
     * once. */
    for (uint32_t i = 0; i < at->count; i++) {
        uint32_t axis = at->count - 1 - i;
        at->guard = and_inside(l, at->guard, at->indices[i], reach ? reach : size_of(l, array, axis));
        if (axis < array->rank)
            indices[axis] = weft_build_cast(&l->build, WEFT_OP_TO_INDEX, WEFT_I32, at->indices[i]);
    }
}

static weft_detail detail_of(const weft_lowerer *l, const weft_array_info *array, const weft_access *at) {
    return (weft_detail){.index = (uint32_t)(array - l->request->interface->arrays),
                         .component = at->component,
                         .read = at->read};
}

/* Builds an ELEMENT, and adds its bounds checks to the access's guard. */
static weft_inst *name_element(weft_lowerer *l, const weft_array_info *array, weft_access *at) {
    weft_builder *b = &l->build;
    weft_inst *operands[WEFT_AXIS_COUNT + 1];
    check_bounds(l, array, at, NULL, operands);
    weft_inst *offset = weft_build_with(b, WEFT_OP_MUL, operands[0], array->components);
    for (uint32_t axis = 1; axis < array->rank; axis++) {
        weft_inst *stride = weft_param_value(l, array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1);
        offset =
            weft_build_binary(b, WEFT_OP_ADD, offset,
                              weft_build_binary(b, WEFT_OP_MUL, operands[axis], weft_to_int32(l, stride)));
    }
    operands[WEFT_AXIS_COUNT] = weft_build_with(b, WEFT_OP_ADD, offset, at->component);
    return weft_build(b, WEFT_OP_ELEMENT, WEFT_I32, detail_of(l, array, at), operands);
}

weft_inst *weft_build_access(weft_lowerer *l, weft_op op, weft_type type, weft_update update,
                             weft_inst *const *operands) {
    weft_detail detail = operands[1]->detail;
    detail.component = update;
    return weft_build(&l->build, op, type, detail, operands);
}

static weft_inst *fetch(weft_lowerer *l, weft_inst *guard, weft_inst *element) {
    return weft_build_access(l, WEFT_OP_FETCH, WEFT_F64, WEFT_UPDATE_ADD, (weft_inst *[]){guard, element});
}

/* Builds a LOAD or a FETCH, and adds its bounds checks to the access's guard. */
static weft_inst *load(weft_lowerer *l, weft_array_info *array, weft_access *at, weft_inst *reach) {
    if (array->is_written && reach)
        WEFT_REFUSE(l->job, l->build.fn->reads->items[at->read].span,
                    "The kernel writes to this array, so give an index for each of its axes to read it");
    if (array->is_written) {
        weft_inst *element = name_element(l, array, at);
        return fetch(l, at->guard, element);
    }
    weft_inst *operands[1 + WEFT_AXIS_COUNT];
    array->is_read_flat |= reach && array->rank > 1;
    check_bounds(l, array, at, reach, operands + 1);
    operands[0] = at->guard;
    return weft_build(&l->build, WEFT_OP_LOAD, WEFT_F64, detail_of(l, array, at), operands);
}

/* Each row has a kind other than WEFT_NUMBER, and its tag. */
static const int32_t other_kinds[][2] = {
    {WEFT_BOOLEAN, WEFT_TAG_BOOLEAN}, {WEFT_NULL, WEFT_TAG_NULL}, {WEFT_UNDEFINED, WEFT_TAG_UNDEFINED}};

static weft_inst *translate(weft_lowerer *l, weft_inst *given, int from, int32_t otherwise) {
    weft_inst *result = weft_i32(l, otherwise);
    for (size_t i = 0; i < sizeof other_kinds / sizeof *other_kinds; i++)
        result =
            weft_build_select(&l->build, weft_build_with(&l->build, WEFT_OP_EQ, given, other_kinds[i][from]),
                              weft_i32(l, other_kinds[i][1 - from]), result);
    return result;
}

static weft_inst *tag_of_kind(weft_lowerer *l, weft_inst *kind) {
    return translate(l, kind, 0, WEFT_TAG_NUMBER);
}

weft_inst *weft_kind_of_tag(weft_lowerer *l, weft_inst *tag) {
    return translate(l, tag, 1, WEFT_NUMBER);
}

/* Loads an element and its tag. `at` addresses the array's elements as they are stored. */
static weft_js load_value(weft_lowerer *l, const weft_input_array *array, weft_access at, weft_inst *reach) {
    weft_access kind_at = at;
    weft_js value = {.tag = weft_i32(l, array->tag), .number = load(l, array->elements, &at, reach)};
    if (array->kinds && reach)
        reach = weft_build_binary(&l->build, WEFT_OP_MIN, reach, count_cells(l, array->kinds));
    if (array->kinds)
        value.tag = tag_of_kind(l, load(l, array->kinds, &kind_at, reach));
    return weft_or_outside(l, at.guard, value);
}

static weft_access with_index(weft_access at, weft_inst *index) {
    at.indices[0] = index;
    at.count = 1;
    return at;
}

/* ---- Ragged arrays ---- */

/* One list of a ragged array, as a segment of the next level. */
typedef struct segment {
    weft_inst *start;  /* its first position, as an i32 */
    weft_inst *length; /* its length, as an f64 */
    weft_inst *exists;
} segment;

static weft_inst *load_start(weft_lowerer *l, weft_array_info *starts, weft_access at, weft_inst *position) {
    at = with_index(at, weft_build_convert(&l->build, WEFT_F64, position));
    at.component = 0;
    return weft_to_int32(l, load(l, starts, &at, NULL));
}

/* Follows some indices down from `level`. Past the last level, `start` is the position of an element. */
static segment descend(weft_lowerer *l, const weft_input_array *array, uint32_t level, weft_access at) {
    weft_builder *b = &l->build;
    weft_inst *lists = weft_build_with(b, WEFT_OP_SUB, size_of(l, array->starts[level], 0), 1);
    segment list = {weft_i32(l, 0), weft_build_with(b, WEFT_OP_MAX, lists, 0), at.guard};
    uint32_t i = 0;
    for (; at.count - i > array->rank; i++)
        list.exists = and_inside(l, list.exists, at.indices[i], weft_f64(l, 1));
    for (; i < at.count; i++, level++) {
        at.guard = list.exists = and_inside(l, list.exists, at.indices[i], list.length);
        weft_inst *position = list.start = weft_build_binary(
            b, WEFT_OP_ADD, list.start, weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, at.indices[i]));
        if (level + 1 == array->rank)
            break;
        list.start = load_start(l, array->starts[level], at, position);
        weft_inst *end =
            load_start(l, array->starts[level], at, weft_build_with(b, WEFT_OP_ADD, position, 1));
        weft_inst *length = weft_build_binary(b, WEFT_OP_SUB, end, list.start);
        list.length = weft_build_convert(b, WEFT_F64, weft_build_with(b, WEFT_OP_MAX, length, 0));
    }
    return list;
}

/* Returns the access to a ragged array's elements as they are stored. */
static weft_access straighten(weft_lowerer *l, const weft_input_array *array, uint32_t level,
                              weft_access at) {
    segment element = descend(l, array, level, at);
    at.guard = element.exists;
    return with_index(at, weft_build_convert(&l->build, WEFT_F64, element.start));
}

static weft_js load_ragged(weft_lowerer *l, const weft_input_array *array, uint32_t level, weft_access at) {
    return load_value(l, array, straighten(l, array, level, at), NULL);
}

/* ---- Arrays with more than 3 axes ---- */

/* Returns the length of the lists that `depth` indices select in any array that is not ragged. */
static weft_inst *length_at(weft_lowerer *l, const weft_input_array *array, uint32_t depth) {
    uint32_t axis = array->rank - depth - 1;
    return array->outer_sizes && axis >= ROW_AND_COLUMN ? weft_param_value(l, array->outer_sizes[depth].index)
                                                        : size_of(l, array->elements, axis);
}

/* Takes an index for each axis, and returns the access to the elements as they are stored. That checks z
 * again, so sizes that do not match it lead to no read outside. */
static weft_access fold_outer_axes(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    weft_builder *b = &l->build;
    uint32_t outer_count = array->rank - ROW_AND_COLUMN;
    weft_inst *z = weft_i32(l, 0);
    for (uint32_t i = 0; i < outer_count; i++) {
        weft_inst *size = length_at(l, array, i);
        at.guard = and_inside(l, at.guard, at.indices[i], size);
        z = weft_build_binary(b, WEFT_OP_ADD, weft_build_binary(b, WEFT_OP_MUL, z, weft_to_int32(l, size)),
                              weft_build_cast(b, WEFT_OP_TO_INDEX, WEFT_I32, at.indices[i]));
    }
    at.indices[0] = weft_build_convert(b, WEFT_F64, z);
    for (at.count = 1; at.count < WEFT_AXIS_COUNT; at.count++)
        at.indices[at.count] = at.indices[outer_count + at.count - 1];
    return at;
}

/* ---- Places to write to ---- */

weft_location weft_locate(weft_lowerer *l, weft_input_array *array, weft_access at) {
    if (array->starts[0])
        at = straighten(l, array, 0, at);
    if (array->outer_sizes)
        at = fold_outer_axes(l, array, at);
    weft_location place = {.array = array, .element = name_element(l, array->elements, &at)};
    place.kind = array->kinds ? name_element(l, array->kinds, &at) : NULL;
    place.guard = at.guard;
    return place;
}

weft_js weft_fetch(weft_lowerer *l, weft_location place) {
    weft_js value = {.tag = place.kind ? tag_of_kind(l, fetch(l, place.guard, place.kind))
                                       : weft_i32(l, place.array->tag),
                     .number = fetch(l, place.guard, place.element)};
    return weft_or_outside(l, place.guard, value);
}

/* ---- The readers ---- */

weft_js weft_load_length(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    array->elements->is_row_measured |= at.count > 0;
    return weft_js_number(l,
                          array->starts[0] ? descend(l, array, 0, at).length : length_at(l, array, at.count));
}

weft_js weft_load_existence(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    array->elements->is_row_measured |= at.count > 1;
    if (array->starts[0])
        return weft_js_boolean(l, descend(l, array, 0, at).exists);
    for (uint32_t i = 0; i < at.count; i++)
        at.guard = and_inside(l, at.guard, at.indices[i], length_at(l, array, i));
    return weft_js_boolean(l, at.guard);
}

weft_inst *weft_count_from_end(weft_lowerer *l, weft_inst *index, weft_inst *size) {
    return weft_build_binary(&l->build, WEFT_OP_SUB, weft_build_with(&l->build, WEFT_OP_SUB, size, 1), index);
}

weft_js weft_load_element(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    weft_array_info *elements = array->elements;
    if (array->starts[0])
        return load_ragged(l, array, 0, at);
    if (array->outer_sizes)
        return load_value(l, array, fold_outer_axes(l, array, at), NULL);
    weft_inst **row_then_column = &at.indices[at.count < 2 ? 0 : at.count - 2];
    bool is_first_row = array->rank == 2 && !array->is_field && !elements->is_written &&
                        weft_is_constant(row_then_column[0], 0);
    elements->depends_on_is_column |= is_first_row;
    if (elements->is_column && is_first_row) {
        row_then_column[0] = row_then_column[1]; /* `t[0][x]` of a column addresses it flat. */
        row_then_column[1] = weft_f64(l, 0);
    }
    if (!elements->is_image)
        return load_value(l, array, at, NULL);
    row_then_column[0] = weft_count_from_end(
        l, weft_build_unary(&l->build, WEFT_OP_TRUNC, row_then_column[0]), size_of(l, elements, 1));
    weft_js channel = load_value(l, array, at, NULL);
    channel.number = weft_build_with(&l->build, WEFT_OP_DIV, channel.number, UINT8_MAX);
    return channel;
}

weft_js weft_load_flat(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    weft_builder *b = &l->build;
    if (array->starts[0] && at.count > 1)
        return load_ragged(l, array, 1, at);
    weft_inst *index = at.indices[0];
    if (at.count > 1) {
        weft_inst *row = weft_build_binary(b, WEFT_OP_MUL, weft_build_unary(b, WEFT_OP_TRUNC, index),
                                           size_of(l, array->elements, 0));
        index = weft_build_binary(b, WEFT_OP_ADD, row, weft_build_unary(b, WEFT_OP_TRUNC, at.indices[1]));
    }
    return load_value(l, array, with_index(at, index), weft_element_count(l, array));
}

weft_js weft_load_along_grid(weft_lowerer *l, const weft_input_array *array, weft_access at) {
    weft_builder *b = &l->build;
    array->elements->depends_on_is_column = true;
    if (array->starts[0] || array->elements->is_image || array->elements->is_column ||
        array->elements->is_written) {
        weft_inst *index = at.indices[0];
        for (at.count = 0; at.count < array->rank; at.count++)
            at.indices[at.count] = at.count + 1 < array->rank ? weft_f64(l, 0) : index;
        return weft_load_element(l, array, at);
    }
    weft_inst *total = weft_element_count(l, array);
    weft_inst *is_as_long =
        weft_build_binary(b, WEFT_OP_EQ, total, weft_param_value(l, l->request->grid_param));
    weft_inst *width = weft_build_binary(b, WEFT_OP_MIN, size_of(l, array->elements, 0), total);
    return load_value(l, array, at, weft_build_select(b, is_as_long, total, width));
}
