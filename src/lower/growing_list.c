/* Lowers the local lists that change length, such as the stack with which a kernel walks a tree.
 *
 *   stack.push({node, depth})    stores node and depth in a column each, at the list's length
 *
 * Such a list is too large to copy, so unlike other objects it exists once: its shape points to its columns,
 * and nothing that could outlast them may keep it. The objects in it are copies as usual (object.h). Each
 * column of objects has a stand-in among their aliases, through which alias.c repeats a write on them. */
#include "lower/lowerer.h"

/* The values at one position of the list's elements: the elements themselves, or one field of them. */
typedef struct weft_column {
    struct weft_growing_list *list;
    weft_local *tags, *numbers, *identities;
    weft_object *stand_in;      /* an object with the shape of those in the column, or NULL for scalars */
    struct weft_column *fields; /* a column for each element of such an object, or each part of a view */
} column;

typedef struct weft_growing_list {
    column elements;
    weft_local *length;
    uint32_t capacity;
    const weft_typed_array *typed; /* its class, if `filter` or `map` has made it from a typed array */
    const weft_node *origin;
    /* Its length is known for as long as all its changes are in the region where it was made. */
    const weft_region *region;
    double known_length;
    uint32_t loop_depth, created_at;
    int visitors;
    bool has_been_set;
    const weft_object *keeper; /* the holder of the one variable that it has been stored in, or NULL */
} growing_list;

static weft_local *new_storage(weft_lowerer *l, weft_type type, uint32_t length) {
    weft_local *local = weft_build_local(&l->build, type, length);
    local->scope = &l->build.fn->body;
    local->is_initialized = true;
    return local;
}

static void start_column(weft_lowerer *l, column *made, growing_list *list) {
    *made = (column){
        list, new_storage(l, WEFT_I32, list->capacity), new_storage(l, WEFT_F64, list->capacity), NULL, NULL,
        NULL};
}

static uint32_t field_count(const weft_shape *shape) {
    return shape->kind == WEFT_SHAPE_VIEW ? shape->depth + 1U : shape->length;
}

static void make_room_for(weft_lowerer *l, column *to, const weft_shape *shape, weft_object *parent,
                          weft_span span) {
    if (to->stand_in && to->stand_in->shape == shape)
        return;
    if (to->stand_in || shape->kind > WEFT_SHAPE_VIEW || l->is_finishing_writes)
        WEFT_REFUSE(
            l->job, span,
            "A list that changes length holds numbers, or arrays of one fixed length, or objects with "
            "the same fields; this value is not like the others");
    weft_lifetime *whole_cell = l->lifetime;
    while (whole_cell->outer)
        whole_cell = whole_cell->outer;
    to->stand_in = WEFT_NEW(l->job, weft_object);
    *to->stand_in = (weft_object){.shape = shape,
                                  .parent = parent,
                                  .column = to,
                                  .created_at = to->list->created_at,
                                  .lifetime = whole_cell};
    if (shape->kind != WEFT_SHAPE_VIEW) {
        to->identities = new_storage(l, WEFT_I64, to->list->capacity);
        weft_track_aliases(l, to->stand_in);
    }
    to->fields = WEFT_NEW_ARRAY(l->job, column, field_count(shape));
    for (uint32_t i = 0; i < field_count(shape); i++)
        start_column(l, &to->fields[i], to->list);
}

static void make_room_like(weft_lowerer *l, column *to, const weft_object *model, weft_object *parent) {
    if (!model)
        return;
    make_room_for(l, to, weft_intern_shape(l, *model->shape), parent, to->list->origin->span);
    to->stand_in->likely_array = weft_same_array(l, model->likely_array);
    for (uint32_t i = 0; model->slots && i < model->shape->length; i++)
        make_room_like(l, &to->fields[i], model->slots[i].current, to->stand_in);
}

static void store(weft_lowerer *l, column *to, weft_object *parent, weft_element_place place, weft_js value,
                  weft_span span) {
    weft_builder *b = &l->build;
    weft_check_size(l, span);
    if (value.deferred_error && !value.deferred_error->may_be_kept)
        weft_require_present(l, value);
    weft_build_set(b, to->tags, place.guard, place.index, value.tag);
    weft_object *object = value.object;
    if (!object) {
        weft_build_set(b, to->numbers, place.guard, place.index, value.number);
        return;
    }
    make_room_for(l, to, object->shape, parent, span);
    if (to->identities) {
        to->stand_in->may_be_input_copy |= object->may_be_input_copy;
        weft_may_alias(to->stand_in, object);
        weft_build_set(b, to->identities, place.guard, place.index, weft_get_scalar(l, object->identity));
    } else {
        to->stand_in->likely_array = object->likely_array;
    }
    for (uint32_t i = 0; i < field_count(object->shape); i++)
        store(l, &to->fields[i], to->stand_in, place,
              to->identities ? weft_read_element(l, object, weft_place_at(l, i), span)
                             : weft_js_number(l, object->parts[i]),
              span);
}

static weft_js load(weft_lowerer *l, const column *from, weft_element_place place, weft_span span);

static weft_js load_object(weft_lowerer *l, const column *from, weft_element_place place, weft_span span) {
    const weft_shape *shape = from->stand_in->shape;
    if (!from->identities) {
        weft_js view = weft_static_value(l, *shape);
        view.object->likely_array = from->stand_in->likely_array;
        for (uint32_t i = 0; i < field_count(shape); i++)
            view.object->parts[i] = load(l, &from->fields[i], place, span).number;
        return view;
    }
    weft_object *copy = weft_new_object(l, *shape);
    for (uint32_t i = 0; i < shape->length; i++)
        weft_initialize_element(l, copy, i, load(l, &from->fields[i], place, span), span);
    weft_set_scalar(l, copy->identity, weft_build_get(&l->build, from->identities, place.guard, place.index));
    copy->is_original = false;
    copy->may_be_input_copy = from->stand_in->may_be_input_copy;
    weft_may_alias(copy, from->stand_in);
    return weft_object_value(l, copy, WEFT_FRESH);
}

static weft_js load(weft_lowerer *l, const column *from, weft_element_place place, weft_span span) {
    weft_builder *b = &l->build;
    weft_js value = from->stand_in
                        ? load_object(l, from, place, span)
                        : (weft_js){.number = weft_build_get(b, from->numbers, place.guard, place.index)};
    value.tag = weft_build_get(b, from->tags, place.guard, place.index);
    value = weft_or_outside(l, place.guard, value);
    weft_expect_shape(l, value, NULL, span);
    return value;
}

void weft_write_to_listed(weft_lowerer *l, column *objects, weft_inst *identity, weft_element_place place,
                          weft_js value, weft_span span) {
    weft_builder *b = &l->build;
    weft_inst *length = weft_to_int32(l, weft_get_scalar(l, objects->list->length));
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, (weft_inst *[]){weft_i32(l, 0)}, 1);
    weft_inst *index = loop->detail.construct->carried.items[0];
    weft_exit_if(l, weft_build_binary(b, WEFT_OP_LE, length, index), loop);
    weft_inst *listed = weft_build_get(b, objects->identities, weft_bool(l, true), index);
    weft_inst *is_same =
        weft_build_binary(b, WEFT_OP_AND, place.guard, weft_build_binary(b, WEFT_OP_EQ, listed, identity));
    for (uint32_t i = 0; i < objects->stand_in->shape->length; i++) {
        weft_inst *is_written =
            weft_build_binary(b, WEFT_OP_AND, is_same, weft_build_with(b, WEFT_OP_EQ, place.index, i));
        if (!weft_is_constant(is_written, 0))
            store(l, &objects->fields[i], objects->stand_in, (weft_element_place){is_written, index}, value,
                  span);
    }
    weft_build_repeat(b, (weft_inst *[]){weft_build_with(b, WEFT_OP_ADD, index, 1)}, 1);
    weft_build_close(b, loop);
}

/* ---- The list ---- */

static _Noreturn void refuse_growth(weft_lowerer *l, const char *subject, weft_span span) {
    WEFT_REFUSE(l->job, span, "%s cannot change length; copy it to a local list, as in `[...a]`", subject);
}

weft_inst *weft_list_length(weft_lowerer *l, growing_list *list) {
    return list->region && list->loop_depth == l->loop_depth ? weft_f64(l, list->known_length)
                                                             : weft_get_scalar(l, list->length);
}

static void set_length(weft_lowerer *l, growing_list *list, weft_inst *length, weft_span span) {
    if (list->visitors)
        WEFT_REFUSE(l->job, span,
                    "A list cannot change length while one of its methods is calling back; use a loop");
    if (list->region == l->build.region && length->op == WEFT_OP_CONST)
        list->known_length = weft_constant_number(length);
    else
        list->region = NULL;
    weft_set_scalar(l, list->length, length);
}

static weft_element_place place_below(weft_lowerer *l, weft_inst *index, weft_inst *end) {
    return (weft_element_place){weft_build_binary(&l->build, WEFT_OP_INSIDE, index, end),
                                weft_build_cast(&l->build, WEFT_OP_TO_INDEX, WEFT_I32, index)};
}

weft_js weft_read_listed(weft_lowerer *l, growing_list *list, weft_inst *index, weft_span span) {
    bool may_be_filled_later =
        !list->has_been_set && !list->elements.stand_in && l->loop_depth > list->loop_depth;
    if (may_be_filled_later && weft_assume_empty(l, list->origin))
        return weft_js_undefined(l);
    return load(l, &list->elements, place_below(l, index, weft_list_length(l, list)), span);
}

static weft_inst *build_not(weft_lowerer *l, weft_inst *truth) {
    return weft_build_unary(&l->build, WEFT_OP_NOT, truth);
}

/* Sets an element, or with no index appends one. */
void weft_set_listed(weft_lowerer *l, growing_list *list, weft_inst *index, weft_js value, weft_span span) {
    weft_builder *b = &l->build;
    weft_inst *length = weft_list_length(l, list), *one_more = weft_build_with(b, WEFT_OP_ADD, length, 1);
    weft_inst *end = weft_build_with(b, WEFT_OP_MIN, one_more, list->capacity);
    index = index ? index : length;
    bool is_appended = index == length;
    if (list->typed) {
        value = weft_as_element(l, &(weft_shape){.typed = list->typed}, value, span);
        if (!l->frame->function->is_library) { /* JavaScript drops a write outside a typed array. */
            store(l, &list->elements, NULL, place_below(l, index, length), value, span);
            return;
        }
    }
    weft_element_place place = place_below(l, index, is_appended ? weft_f64(l, list->capacity) : end);
    const char *cause = weft_job_format(
        l->job, "This %s grow past %u elements, the limit%s; for more, use an array of a fixed size",
        is_appended ? "makes a list" : "writes beyond the end of a list, or makes it", list->capacity,
        list->capacity < WEFT_MAX_LIST_LENGTH ? " on a GPU" : "");
    weft_build_failure(b, build_not(l, place.guard), (weft_notice){cause, span});
    store(l, &list->elements, NULL, place, value, span);
    list->has_been_set |= !l->is_trial || value.object;
    weft_note_model(l, list->origin, value.object);
    if (is_appended || !list->visitors)
        set_length(l, list,
                   is_appended
                       ? end
                       : weft_build_select(b, weft_build_binary(b, WEFT_OP_LE, length, index), end, length),
                   span);
    else
        weft_build_failure(
            b, weft_build_binary(b, WEFT_OP_LE, length, index),
            (weft_notice){"A list cannot grow while one of its methods is calling back", span});
}

weft_js weft_pop(weft_lowerer *l, growing_list *list, weft_span span) {
    weft_inst *last = weft_build_with(&l->build, WEFT_OP_SUB, weft_list_length(l, list), 1);
    weft_js item = weft_read_listed(l, list, last, span);
    set_length(l, list, weft_build_with(&l->build, WEFT_OP_MAX, last, 0), span);
    return item;
}

void weft_shorten_list(weft_lowerer *l, growing_list *list, weft_inst *length, weft_span span) {
    weft_builder *b = &l->build;
    if (list->typed)
        refuse_growth(l, "A typed array", span);
    weft_inst *old = weft_list_length(l, list), *whole = weft_build_unary(b, WEFT_OP_TRUNC, length);
    weft_inst *is_valid =
        weft_build_binary(b, WEFT_OP_AND, weft_build_binary(b, WEFT_OP_EQ, whole, length),
                          place_below(l, length, weft_build_with(b, WEFT_OP_ADD, old, 1)).guard);
    weft_build_failure(
        b, build_not(l, is_valid),
        (weft_notice){"A list's `length` can only be lowered, to a whole number; use `push` to add to it",
                      span});
    set_length(l, list, weft_build_select(b, is_valid, whole, old), span);
}

weft_js weft_note_origin(weft_lowerer *l, const weft_node *node, weft_js made) {
    if (!weft_has_shape(made, WEFT_SHAPE_LIST) || made.object->origin || made.ownership != WEFT_FRESH)
        return made;
    made.object->origin = node;
    if (!weft_is_known_to_grow(l, node))
        return made;
    growing_list *list = WEFT_NEW(l->job, growing_list);
    *list = (growing_list){.length = new_storage(l, WEFT_F64, 1),
                           .capacity = l->request->interface->trip_limit ? WEFT_GPU_LIST_LENGTH
                                                                         : WEFT_MAX_LIST_LENGTH,
                           .typed = made.object->shape->typed,
                           .origin = node,
                           .region = l->build.region,
                           .loop_depth = l->loop_depth,
                           .created_at = l->clock};
    start_column(l, &list->elements, list);
    make_room_like(l, &list->elements, weft_model_of(l, node), NULL);
    set_length(l, list, weft_f64(l, 0), node->span);
    for (uint32_t i = 0; i < made.object->shape->length; i++)
        weft_set_listed(l, list, NULL, weft_read_element(l, made.object, weft_place_at(l, i), node->span),
                        node->span);
    weft_js value =
        weft_static_value(l, (weft_shape){.kind = WEFT_SHAPE_GROWING, .list = list, .typed = list->typed});
    value.object->may_have_holes = made.object->may_have_holes;
    return value;
}

growing_list *weft_require_growing(weft_lowerer *l, weft_js value, weft_span span) {
    const weft_object *object = value.object;
    if (weft_has_shape(value, WEFT_SHAPE_GROWING))
        return object->shape->list;
    if (object->shape->typed && !l->frame->function->is_library)
        refuse_growth(l, "A typed array", span);
    if (object->shape->kind != WEFT_SHAPE_LIST || object->may_be_input_copy)
        refuse_growth(l, "An argument or a constant", span);
    weft_infer_growth(l, object, span);
}

void weft_count_visitors(weft_js array, int change) {
    if (weft_has_shape(array, WEFT_SHAPE_GROWING))
        array.object->shape->list->visitors += change;
}

void weft_check_list_keeper(weft_lowerer *l, const weft_shape *list, const weft_object *keeper,
                            weft_span span) {
    const weft_binding *name = keeper->name;
    bool is_holder = keeper->shape->kind == WEFT_SHAPE_HOLDER;
    if (is_holder && (!name || name->owner->is_library))
        return;
    if (!is_holder || name->write_count > 1 || name->is_assigned ||
        (list->list->keeper && list->list->keeper != keeper))
        WEFT_REFUSE(
            l->job, span,
            "A list that changes length cannot be assigned to a variable again, or kept in an array or "
            "an object; declare it with `const`, and empty it with `list.length = 0`");
    list->list->keeper = keeper;
}
