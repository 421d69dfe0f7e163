/* Alias analysis for local objects, which repeats each write on the other copies of the object; see object.h.
 *
 *   const a = [1, 2]; let b = a; b[0] = 5;   also stores 5 in a[0], if the identities of a and b are equal
 *
 * Storage that is ever copied to other storage shares a class with it, as do the elements of a class
 * (Steensgaard's analysis). A copy in a loop's later lines affects a write in its earlier ones, so each write
 * leaves an empty block behind, and the blocks are filled when the classes are complete. */
#include "lower/lowerer.h"

typedef struct weft_alias_class {
    struct weft_alias_class *merged_into;
    struct weft_alias_class *elements;
    weft_object *first, *last;
    uint32_t size;
} alias_class;

typedef struct weft_write {
    weft_object *object;
    weft_inst *identity;
    weft_element_place place;
    weft_js value;
    weft_span span;
    uint32_t time;
    weft_inst *block;
} pending_write;

static alias_class *leader(alias_class *group) {
    while (group->merged_into)
        group = group->merged_into;
    return group;
}

static void append(alias_class *group, weft_object *first, weft_object *last) {
    *(group->last ? &group->last->next_alias : &group->first) = first;
    group->last = last;
}

static void merge(alias_class *a, alias_class *b) {
    while (a && b && leader(a) != leader(b)) {
        alias_class *large = leader(a)->size >= leader(b)->size ? leader(a) : leader(b);
        alias_class *small = large == leader(a) ? leader(b) : leader(a);
        small->merged_into = large;
        large->size += small->size;
        if (small->first)
            append(large, small->first, small->last);
        a = large->elements;
        b = small->elements;
        if (!a)
            large->elements = b;
    }
}

void weft_alias_as_element(weft_lowerer *l, weft_object *child) {
    if (!child->parent->aliases)
        return;
    alias_class *parents = leader(child->parent->aliases);
    if (!parents->elements)
        parents->elements = WEFT_NEW(l->job, alias_class);
    merge(parents->elements, child->aliases);
}

void weft_track_aliases(weft_lowerer *l, weft_object *object) {
    object->aliases = WEFT_NEW(l->job, alias_class);
    *object->aliases = (alias_class){.first = object, .last = object, .size = 1};
    if (object->parent)
        weft_alias_as_element(l, object);
}

void weft_may_alias(weft_object *a, weft_object *b) {
    merge(a->aliases, b->aliases);
}

static bool is_current(const weft_lifetime *lifetime) {
    return lifetime && lifetime->end == UINT32_MAX;
}

void weft_note_name(weft_object *object, const weft_binding *name, const weft_lifetime *lifetime) {
    if (!is_current(object->named_for)) {
        object->name = name;
        object->named_for = lifetime;
    } else if (!is_current(object->named_twice_for)) {
        object->named_twice_for = lifetime;
    }
}

static const weft_object *root_of(const weft_object *object) {
    while (object->parent)
        object = object->parent;
    return object;
}

static void warn_of_sharing(weft_lowerer *l, const weft_object *object, weft_span span) {
    const weft_shape *shape = object->shape;
    if (shape->kind == WEFT_SHAPE_LIST && !shape->typed && shape->length >= 2 &&
        shape->length <= WEFT_MAX_VECTOR)
        weft_warn(l, span,
                  "This writes to a vector that may have another name. Weft follows JavaScript, where both "
                  "names see the write; gpu.js on a GPU copies a vector when it is assigned or passed. If a "
                  "copy was meant, make one with `[...v]`");
}

void weft_write_element(weft_lowerer *l, weft_object *object, weft_element_place place, weft_js value,
                        weft_span span) {
    if (object->may_be_input_copy)
        weft_build_failure(&l->build, weft_is_input_copy(l, object),
                           (weft_notice){"This writes to a part of an argument or a constant, and those are "
                                         "read-only; work on a copy, such as `[...v]`",
                                         span});
    if (is_current(root_of(object)->named_twice_for) && !l->frame->function->is_library)
        warn_of_sharing(l, object, span);
    weft_store_element(l, object, place, value, span);
    if (!weft_is_reachable(&l->build) || object->is_being_filled)
        return;

    pending_write *write = WEFT_NEW(l->job, pending_write);
    *write =
        (pending_write){object, weft_get_scalar(l, object->identity), place, value, span, l->clock++, NULL};
    write->block = weft_build_open(&l->build, WEFT_OP_BLOCK, NULL, 0);
    weft_build_close(&l->build, write->block);
    WEFT_PUSH(l->job, l->writes, write);
}

static bool encloses(const weft_region *outer, const weft_region *region) {
    while (region->depth > outer->depth)
        region = region->owner->region;
    return region == outer;
}

static bool may_be_same(const pending_write *write, const weft_object *other) {
    const weft_object *object = write->object;
    return other != object && other->shape == object->shape && !(other->is_original && object->is_original) &&
           other->created_at <= write->time && write->time < root_of(other)->lifetime->end &&
           (other->column || encloses(other->numbers->scope, write->block->region));
}

static void write_to_copy(weft_lowerer *l, const pending_write *write, weft_object *other) {
    weft_builder *b = &l->build;
    if (other->column) {
        weft_write_to_listed(l, other->column, write->identity, write->place, write->value, write->span);
        return;
    }
    weft_inst *is_same =
        weft_build_binary(b, WEFT_OP_EQ, write->identity, weft_get_scalar(l, other->identity));
    weft_element_place place = {weft_build_binary(b, WEFT_OP_AND, write->place.guard, is_same),
                                write->place.index};
    weft_store_element(l, other, place, write->value, write->span);
    weft_check_size(l, write->span);

    const weft_binding *name = root_of(write->object)->name;
    const weft_binding *other_name = root_of(other)->name;
    if ((name || write->object->was_returned) && other_name && name != other_name)
        warn_of_sharing(l, other, write->span);
}

static void finish_write(weft_lowerer *l, const pending_write *write) {
    weft_construct *block = write->block->detail.construct;
    weft_region *region = &block->regions[0];
    weft_inst *exit = region->last;
    *region = (weft_region){.owner = write->block, .depth = region->depth, .is_open = true};
    l->build.region = region;
    for (weft_object *other = leader(write->object->aliases)->first; other; other = other->next_alias)
        if (may_be_same(write, other))
            write_to_copy(l, write, other);
    *(region->last ? &region->last->next : &region->first) = exit;
    region->last = exit;
    region->is_open = false;
    region->is_ended = true;
}

void weft_finish_writes(weft_lowerer *l) {
    l->is_finishing_writes = true;
    /* Otherwise the builder would reuse values that are defined after the block. */
    l->build.fn->body.is_open = false;
    for (uint32_t i = 0; i < l->writes.count; i++)
        finish_write(l, l->writes.items[i]);
}
