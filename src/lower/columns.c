/* Lowers reads from a list of records that is stored as one array for each field; see WEFT_COLUMNS.
 *
 *   points[i]   becomes   {x: xs[i], y: ys[i]}
 *
 * The list is a view, which takes its lengths from its first column. Fields that nothing uses are never
 * loaded. */
#include "lower/lowerer.h"

static _Noreturn void refuse_form(weft_lowerer *l) {
    weft_job_fail(
        l->job, WEFT_ERROR_ARGUMENT, WEFT_NO_SPAN,
        "A WEFT_COLUMNS must have one item, a record with at least one column; each column must have the "
        "axes of the lists around it, and 3 at the most");
}

/* Describes every column below `input`, which lies within `rank` lists, and returns the first or NULL. */
static weft_input_array *describe_columns(weft_lowerer *l, const weft_input *input, uint32_t rank) {
    if (input->kind != WEFT_RECORD && input->kind != WEFT_COLUMNS) {
        weft_input_array *column = weft_describe_array(l, input);
        column->is_field = true;
        if (column->rank < rank)
            refuse_form(l);
        return column;
    }
    weft_input_array *first = NULL;
    for (uint32_t i = 0; i < input->count; i++) {
        if (weft_note_opaque(l, &input->items[i]))
            continue;
        weft_input_array *column =
            describe_columns(l, &input->items[i], rank + (input->kind == WEFT_COLUMNS));
        first = first ? first : column;
    }
    if (!first || (input->kind == WEFT_COLUMNS && input->count != 1))
        refuse_form(l);
    return first;
}

weft_js weft_view_of_columns(weft_lowerer *l, const weft_input *columns, weft_inst *const *indices,
                             uint32_t count) {
    weft_input_array *first = describe_columns(l, columns, count);
    weft_shape shape = {
        .kind = WEFT_SHAPE_VIEW, .rank = (uint8_t)count, .components = 1, .depth = (uint8_t)count};
    for (; columns->kind == WEFT_COLUMNS; columns = columns->items)
        shape.rank++;
    if (columns->kind != WEFT_RECORD)
        refuse_form(l);
    shape.columns = columns;
    return weft_make_view(l, shape, first, indices);
}

static weft_js read_field(weft_lowerer *l, const weft_input *field, weft_inst *const *indices, uint32_t count,
                          weft_span span) {
    if (field->kind == WEFT_RECORD)
        return weft_read_columns(l, field, indices, count, span);
    if (field->kind == WEFT_COLUMNS)
        return weft_view_of_columns(l, field, indices, count);
    return weft_index_view(l, weft_view_of_array(l, weft_describe_array(l, field)).object, indices, count,
                           span);
}

weft_js weft_read_columns(weft_lowerer *l, const weft_input *record, weft_inst *const *indices,
                          uint32_t count, weft_span span) {
    WEFT_VECTOR(weft_field) fields = {0};
    for (uint32_t i = 0; i < record->count; i++) {
        const weft_input *field = &record->items[i];
        weft_check_size(l, span);
        if (field->kind != WEFT_OPAQUE)
            WEFT_PUSH(l->job, fields,
                      (weft_field){field->name, read_field(l, field, indices, count, span), i});
    }
    weft_js value = weft_make_record(l, fields.items, fields.count, span);
    weft_inst *first = weft_f64(l, (double)(describe_columns(l, record, count) - l->arrays + 1));
    weft_mark_input_copy(l, value.object, first, indices, count);
    value.object->is_read_only = true;
    return value;
}
