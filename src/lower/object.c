/* Makes the storage of local objects out of IR locals, and reads, sets and copies their elements. */
#include <limits.h>

#include "lower/lowerer.h"

/* Longer arrays are walked by a loop. Shorter ones are unrolled, so that they can live in registers. */
enum { MAX_UNROLLED_LENGTH = 16 };

static bool has_identity(const weft_shape *shape) {
    return shape->kind == WEFT_SHAPE_LIST || shape->kind == WEFT_SHAPE_RECORD;
}

weft_js weft_object_value(weft_lowerer *l, weft_object *object, weft_ownership ownership) {
    return (weft_js){.tag = weft_i32(l, object->shape->tag), .object = object, .ownership = ownership};
}

weft_js weft_static_value(weft_lowerer *l, weft_shape shape) {
    weft_object *object = WEFT_NEW(l->job, weft_object);
    object->shape = weft_intern_shape(l, shape);
    return weft_object_value(l, object, WEFT_SHARED);
}

static weft_local *new_local(weft_lowerer *l, weft_type type, uint32_t length, const weft_object *parent) {
    weft_local *local = weft_build_local(&l->build, type, length);
    if (parent)
        local->scope = parent->numbers->scope;
    return local;
}

static weft_object *new_storage(weft_lowerer *l, const weft_shape *shape, weft_object *parent) {
    weft_object *object = WEFT_NEW(l->job, weft_object);
    *object = (weft_object){.shape = shape,
                            .parent = parent,
                            .created_at = parent ? parent->created_at : l->clock,
                            .lifetime = l->lifetime};
    if (shape->kind == WEFT_SHAPE_VIEW) {
        object->numbers = new_local(l, WEFT_F64, WEFT_VIEW_FIRST_INDEX + shape->depth, parent);
    } else if (shape->kind < WEFT_SHAPE_VIEW) {
        object->tags = new_local(l, WEFT_I32, shape->length, parent);
        object->numbers = new_local(l, WEFT_F64, shape->length, parent);
    }
    if (has_identity(shape)) {
        object->identity = new_local(l, WEFT_I64, 1, parent);
        weft_track_aliases(l, object);
    }
    return object;
}

static weft_inst *new_identity(weft_lowerer *l) {
    if (l->loop_depth == 0)
        return weft_build_constant(&l->build, WEFT_I64, (double)--l->last_identity);
    weft_inst *identity = weft_build_with(&l->build, WEFT_OP_ADD, weft_get_scalar(l, l->next_identity), 1);
    weft_set_scalar(l, l->next_identity, identity);
    return identity;
}

weft_object *weft_new_object(weft_lowerer *l, weft_shape shape) {
    weft_object *object = new_storage(l, weft_intern_shape(l, shape), NULL);
    assert(object->tags && object->numbers);
    object->is_original = object->numbers->is_initialized = object->tags->is_initialized = true;
    weft_set_scalar(l, object->identity, new_identity(l));
    return object;
}

weft_object *weft_new_holder(weft_lowerer *l) {
    static const weft_shape holder = {.kind = WEFT_SHAPE_HOLDER, .length = 1};
    return new_storage(l, &holder, NULL);
}

weft_element_place weft_place_at(weft_lowerer *l, uint32_t index) {
    return (weft_element_place){weft_bool(l, true), weft_i32(l, (int32_t)index)};
}

void weft_for_each_place(weft_lowerer *l, uint32_t length, bool has_objects, weft_element_visitor *visit,
                         void *context) {
    if (has_objects || length <= MAX_UNROLLED_LENGTH) {
        for (uint32_t i = 0; i < length; i++)
            visit(l, weft_place_at(l, i), context);
        return;
    }
    weft_builder *b = &l->build;
    weft_inst *loop = weft_build_open(b, WEFT_OP_LOOP, (weft_inst *[]){weft_i32(l, 0)}, 1);
    weft_inst *index = loop->detail.construct->carried.items[0];
    weft_exit_if(l, weft_build_binary(b, WEFT_OP_LE, weft_i32(l, (int32_t)length), index), loop);
    visit(l, (weft_element_place){weft_bool(l, true), index}, context);
    weft_build_repeat(b, (weft_inst *[]){weft_build_with(b, WEFT_OP_ADD, index, 1)}, 1);
    weft_build_close(b, loop);
}

/* Returns the first of the elements that a place may address, and sets `end` to one past the last. */
static uint32_t span_of(const weft_object *object, weft_element_place place, uint32_t *end) {
    if (place.index->op != WEFT_OP_CONST) {
        *end = object->shape->length;
        return 0;
    }
    uint32_t index = (uint32_t)place.index->detail.constant.integer;
    *end = index < object->shape->length ? index + 1 : index;
    return index;
}

static weft_inst *guard_for(weft_lowerer *l, weft_element_place place, uint32_t index) {
    return weft_build_binary(&l->build, WEFT_OP_AND, place.guard,
                             weft_build_with(&l->build, WEFT_OP_EQ, place.index, index));
}

typedef struct copying {
    weft_object *to, *from;
    weft_inst *guard;
    weft_span span;
} copying;

/* Returns the bit of a place among an object's `nullish_elements`, or 0 if it has none. */
static uint64_t bit_of(weft_element_place place) {
    uint64_t index = (uint64_t)place.index->detail.constant.integer;
    return place.index->op == WEFT_OP_CONST && index < sizeof index * CHAR_BIT ? (uint64_t)1 << index : 0;
}

/* Copies one element. An element that is missing, like a loop's exit code that carries nothing, must not hide
 * the object that the copy holds there on another path. */
static void copy_element(weft_lowerer *l, weft_element_place place, void *context) {
    const copying *copy = context;
    weft_js value = weft_read_element(l, copy->from, place, copy->span);
    uint64_t is_nullish = copy->from->nullish_elements & bit_of(place);
    weft_slot *slot = copy->to->slots && (is_nullish || weft_is_exit_shape(copy->to->shape))
                          ? &copy->to->slots[place.index->detail.constant.integer]
                          : NULL;
    weft_object *held = slot ? slot->current : NULL;
    weft_store_element(l, copy->to, (weft_element_place){copy->guard, place.index}, value, copy->span);
    copy->to->nullish_elements |= is_nullish;
    if (slot && !slot->current)
        slot->current = held;
}

static void copy_object(weft_lowerer *l, weft_object *to, weft_object *from, weft_inst *guard,
                        weft_span span) {
    weft_job_descend(l->job, span);
    weft_check_size(l, span);
    if (from->shape->kind == WEFT_SHAPE_VIEW) {
        to->likely_array = from->likely_array;
        for (uint32_t i = 0; i <= from->shape->depth; i++)
            weft_build_set(&l->build, to->numbers, guard, weft_i32(l, (int32_t)i), from->parts[i]);
    } else if (has_identity(from->shape)) {
        to->is_original = false;
        to->may_be_input_copy |= from->may_be_input_copy;
        to->may_have_holes |= from->may_have_holes;
        to->origin = from->origin;
        weft_may_alias(to, from);
        weft_build_set(&l->build, to->identity, guard, weft_i32(l, 0), weft_get_scalar(l, from->identity));
        weft_for_each_place(l, from->shape->length, from->slots || to->slots, copy_element,
                            &(copying){to, from, guard, span});
    }
    weft_job_ascend(l->job);
}

weft_js weft_retain(weft_lowerer *l, weft_js value, weft_span span) {
    if (value.ownership != WEFT_BORROWED)
        return value;
    weft_object *copy = new_storage(l, value.object->shape, NULL);
    copy->is_read_only = value.object->is_read_only;
    copy_object(l, copy, value.object, weft_bool(l, true), span);
    return (weft_js){.tag = value.tag, .object = copy, .ownership = WEFT_FRESH};
}

void weft_extend_life(weft_js value, weft_lifetime *lifetime) {
    weft_object *object = value.object;
    if (object && has_identity(object->shape) && lifetime->depth < object->lifetime->depth)
        object->lifetime = lifetime;
}

/* Returns the value that a slot's storage holds at this point. */
static weft_js open_storage(weft_lowerer *l, weft_object *storage) {
    if (storage->shape->kind != WEFT_SHAPE_VIEW)
        return weft_object_value(l, storage, has_identity(storage->shape) ? WEFT_BORROWED : WEFT_SHARED);
    weft_object *view = WEFT_NEW(l->job, weft_object);
    view->shape = storage->shape;
    view->likely_array = storage->likely_array;
    view->name = storage->parent ? storage->parent->name : NULL;
    for (uint32_t i = 0; i <= view->shape->depth; i++)
        view->parts[i] =
            weft_build_get(&l->build, storage->numbers, weft_bool(l, true), weft_i32(l, (int32_t)i));
    return weft_object_value(l, view, WEFT_SHARED);
}

typedef struct clearing {
    weft_object *object;
    weft_inst *guard;
} clearing;

static void clear_element(weft_lowerer *l, weft_element_place place, void *context) {
    const clearing *clear = context;
    weft_build_set(&l->build, clear->object->numbers, clear->guard, place.index, weft_f64(l, 0));
    weft_build_set(&l->build, clear->object->tags, clear->guard, place.index, weft_i32(l, WEFT_TAG_OUTSIDE));
}

/* Storage starts as zeros, but an array that stays in memory would keep what a loop's last trip put there. */
static void clear_long_arrays(weft_lowerer *l, weft_object *object, weft_inst *guard) {
    if (object->shape->kind == WEFT_SHAPE_LIST && object->shape->length > WEFT_MAX_VECTOR)
        weft_for_each_place(l, object->shape->length, false, clear_element, &(clearing){object, guard});
    for (uint32_t i = 0; object->slots && i < object->shape->length; i++)
        if (object->slots[i].current)
            clear_long_arrays(l, object->slots[i].current, guard);
}

/* Returns a copy of the object at a place that is known only at run time, or no value if the elements there
 * are scalars. */
static weft_js gather_object(weft_lowerer *l, weft_object *list, weft_element_place place, weft_span span) {
    weft_object *gathered = NULL;
    for (uint32_t end = 0, i = span_of(list, place, &end); i < end; i++) {
        weft_object *element = list->slots[i].current;
        if (!element)
            continue;
        if (!gathered) {
            gathered = new_storage(l, element->shape, NULL);
            gathered->is_read_only = element->is_read_only;
        } else if (gathered->shape != element->shape) {
            WEFT_REFUSE(l->job, span,
                        "The elements of this array differ in shape, so its index must be a plain number; "
                        "give them all the same length or the same fields");
        }
        copy_object(l, gathered, open_storage(l, element).object, guard_for(l, place, i), span);
    }
    if (!gathered)
        return (weft_js){0};
    if (l->loop_depth > 0)
        clear_long_arrays(l, gathered, weft_build_unary(&l->build, WEFT_OP_NOT, place.guard));
    weft_js value = open_storage(l, gathered);
    value.ownership = WEFT_FRESH;
    return value;
}

static weft_js read_object(weft_lowerer *l, weft_object *object, weft_element_place place, weft_span span) {
    if (!object->slots)
        return (weft_js){0};
    uint32_t end = 0;
    uint32_t first = span_of(object, place, &end);
    if (first + 1 != end || !weft_is_constant(place.guard, 1))
        return gather_object(l, object, place, span);
    return object->slots[first].current ? open_storage(l, object->slots[first].current) : (weft_js){0};
}

/* Returns the element of an input that is at a fixed place, or NULL. It can then size an array, and the code
 * that would read from a null is skipped. */
static const weft_js *find_input(const weft_object *object, weft_element_place place) {
    uint32_t end = 0;
    uint32_t first = span_of(object, place, &end);
    bool is_fixed = first + 1 == end && weft_is_constant(place.guard, 1);
    return object->inputs && object->is_original && is_fixed ? &object->inputs[first].value : NULL;
}

/* The element is assumed to have the shape that was last put there in the order of the source. The EXPECT has
 * check_kinds.c prove that for every path that leads here. */
weft_js weft_read_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_span span) {
    weft_builder *b = &l->build;
    const weft_js *input = find_input(object, place);
    if (input && (!input->object || weft_has_shape(*input, WEFT_SHAPE_VIEW)))
        return *input;
    weft_js value = read_object(l, object, place, span);
    if (input && value.object)
        return weft_object_value(l, value.object, WEFT_SHARED);
    if (!value.object)
        value.number = weft_build_get(b, object->numbers, place.guard, place.index);
    if (object->shape->typed)
        return weft_or_outside(l, place.guard, weft_js_number(l, value.number));

    value.tag = weft_build_get(b, object->tags, place.guard, place.index);
    value = weft_or_outside(l, place.guard, value);
    value.holder = object->shape->kind == WEFT_SHAPE_HOLDER && !value.object ? object : NULL;
    weft_expect_shape(
        l, value, object->shape->kind == WEFT_SHAPE_HOLDER && object->name ? object->name->name : NULL, span);
    return value;
}

void weft_expect_shape(weft_lowerer *l, weft_js value, const char *name, weft_span span) {
    weft_assertion assertion = {value.object ? value.object->shape->tag : WEFT_TAG_NUMBER, span, name, NULL,
                                0};
    weft_build(&l->build, WEFT_OP_EXPECT, WEFT_VOID,
               (weft_detail){.assertion = WEFT_COPY(l->job, &assertion, 1)}, &value.tag);
}

static weft_slot *slot_at(weft_lowerer *l, weft_object *object, uint32_t index) {
    if (!object->slots)
        object->slots = WEFT_NEW_ARRAY(l->job, weft_slot, object->shape->length);
    return &object->slots[index];
}

/* Once the writes to aliases are being added, new storage would have no reader, so this may return NULL. */
weft_object *weft_storage_for(weft_lowerer *l, weft_object *object, uint32_t index, const weft_shape *shape) {
    weft_slot *slot = slot_at(l, object, index);
    weft_object *storage = slot->first;
    while (storage && storage->shape != shape)
        storage = storage->sibling;
    if (l->is_finishing_writes)
        return storage;
    if (!storage) {
        storage = new_storage(l, shape, object);
        storage->sibling = slot->first;
        slot->first = storage;
    }
    slot->current = storage;
    return storage;
}

void weft_store_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span) {
    if (value.deferred_error && !value.deferred_error->may_be_kept)
        weft_require_present(l, value);
    if (weft_has_shape(value, WEFT_SHAPE_FUNCTION) && value.object->shape->frame &&
        object->shape->kind != WEFT_SHAPE_HOLDER)
        WEFT_REFUSE(l->job, span, "A function cannot be kept in an array or an object; call it by its name");
    if (weft_has_shape(value, WEFT_SHAPE_GROWING))
        weft_check_list_keeper(l, value.object->shape, object, span);
    if (!object->shape->typed)
        weft_build_set(&l->build, object->tags, place.guard, place.index, value.tag);

    object->nullish_elements &= ~bit_of(place);
    object->nullish_elements |= weft_is_surely_nullish(value.tag) ? bit_of(place) : 0;

    uint32_t end = 0;
    uint32_t first = span_of(object, place, &end);
    if (!value.object) {
        weft_build_set(&l->build, object->numbers, place.guard, place.index, value.number);
        if (object->slots && first + 1 == end && !weft_is_surely_nullish(value.tag) &&
            !l->is_finishing_writes)
            object->slots[first].current = NULL;
        return;
    }
    for (uint32_t i = first; i < end; i++) {
        weft_object *storage = weft_storage_for(l, object, i, value.object->shape);
        if (storage)
            copy_object(l, storage, value.object, guard_for(l, place, i), span);
        if (object->shape->kind != WEFT_SHAPE_HOLDER)
            weft_infer_from_element(l, &object->slots[i]);
    }
}

void weft_initialize_element(weft_lowerer *l, weft_object *object, uint32_t index, weft_js value,
                             weft_span span) {
    weft_element_place place = weft_place_at(l, index);
    if (value.ownership != WEFT_FRESH || !has_identity(value.object->shape)) {
        weft_store_element(l, object, place, value, span);
        return;
    }
    weft_build_set(&l->build, object->tags, place.guard, place.index, value.tag);
    value.object->parent = object;
    value.object->sibling = NULL;
    *slot_at(l, object, index) = (weft_slot){value.object, value.object};
    weft_alias_as_element(l, value.object);
}
