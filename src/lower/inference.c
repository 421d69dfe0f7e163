/* Iterative type inference: it records what one attempt at lowering finds out, for the next attempt to use.
 *
 * Lowering reads the source once, in order, but two things about a variable show only further on:
 *
 *   let p = m[y];  p = add(p, v);     whether `m[y]` is a row, a vector or a number (see flat_indexing.c)
 *   let best = null;  for (...) if (!best || d < best.d) best = {d, i};        what object it will hold
 *
 * Likewise a short array among the inputs, or a row in a field or an element, is first taken for what it is,
 * and if that fails, for a vector; and a local list is taken to keep its length until something is pushed to
 * it.
 *
 * An attempt that fails after inferring something is made again. The second case takes a trial attempt, which
 * assumes that the variable stays empty. That skips the guarded reads and finds the assignment. The IR of a
 * trial is thrown away. */
#include "lower/lowerer.h"

typedef enum row_reading { AS_ROW, AS_NUMBER, AS_VECTOR } row_reading;

typedef struct inferred_type {
    row_reading reading;
    int reading_from;         /* the first attempt that uses `reading` */
    int trial_attempt;        /* the attempt that is this variable's trial, or 0 */
    const weft_object *model; /* the object that the trial saw it being given */
    uint32_t
        vector_length; /* for an input array, the length of the vectors that its rows share a field with */
    bool grows;        /* whether the list that this expression makes changes length */
} inferred_type;

static inferred_type *find_inferred(const weft_lowerer *l, const void *site) {
    return weft_map_get(&l->inference->inferred, (const void *)&site, sizeof site);
}

static inferred_type *inferred_at(weft_lowerer *l, const void *site) {
    void **slot = weft_map_slot(l->job, &l->inference->inferred, (const void *)&site, sizeof site);
    if (!*slot)
        *slot = WEFT_NEW(l->job, inferred_type);
    return *slot;
}

weft_js weft_read_row_as_inferred(weft_lowerer *l, weft_object *holder, const void *site, weft_js row,
                                  weft_span span) {
    const inferred_type *known = find_inferred(l, site);
    if (!known || known->reading == AS_ROW || l->inference->attempt < known->reading_from)
        return row;
    if (known->reading == AS_VECTOR)
        return weft_view_as_vector(l, row, span);
    return weft_keep_row_as_number(l, holder, row.object, span);
}

static row_reading reading_for(const weft_object *holder) {
    bool has_view = false;
    bool has_list = false;
    uint32_t row_shapes = 0;
    for (const weft_object *held = holder->slots ? holder->slots[0].first : NULL; held;
         held = held->sibling) {
        has_view |= held->shape->kind == WEFT_SHAPE_VIEW;
        has_list |= held->shape->kind == WEFT_SHAPE_LIST;
        row_shapes += held->shape->kind == WEFT_SHAPE_VIEW && weft_view_axes_left(held) == 1;
    }
    if (has_view && (has_list || row_shapes > 1))
        return AS_VECTOR;
    return has_view && holder->has_held_number ? AS_NUMBER : AS_ROW;
}

static bool is_row(const weft_object *object) {
    return object->shape->kind == WEFT_SHAPE_VIEW && !object->shape->columns && object->likely_array &&
           weft_view_axes_left(object) == 1;
}

void weft_infer_from_element(weft_lowerer *l, const weft_slot *slot) {
    const weft_object *list = slot->first;
    while (list && list->shape->kind != WEFT_SHAPE_LIST)
        list = list->sibling;
    for (const weft_object *held = slot->first; list && held; held = held->sibling) {
        inferred_type *known = is_row(held) ? inferred_at(l, held->likely_array->elements) : NULL;
        if (known && known->reading == AS_ROW) {
            known->reading = AS_VECTOR;
            known->reading_from = l->inference->attempt + 1;
            known->vector_length = list->shape->length;
            l->inference->has_new_facts = true;
        }
    }
}

weft_js weft_keep_row_as_inferred(weft_lowerer *l, weft_js value, weft_span span) {
    if (!value.object || !is_row(value.object))
        return value;
    const weft_array_info *elements = value.object->likely_array->elements;
    const inferred_type *known = find_inferred(l, elements);
    double length = 0;
    bool is_vector =
        known && l->inference->attempt >= known->reading_from && !elements->is_written &&
        weft_specialize_number(l, weft_likely_length(l, value.object, value.object->shape->depth), &length) &&
        length == known->vector_length;
    return is_vector ? weft_view_as_vector(l, value, span) : value;
}

void weft_note_model(weft_lowerer *l, const void *site, const weft_object *model) {
    inferred_type *known = find_inferred(l, site);
    if (known && known->trial_attempt == l->inference->attempt && !known->model)
        known->model = model;
}

const weft_object *weft_model_of(const weft_lowerer *l, const void *site) {
    const inferred_type *known = find_inferred(l, site);
    return known ? known->model : NULL;
}

weft_input_array *weft_same_array(weft_lowerer *l, const weft_input_array *earlier) {
    return earlier ? &l->arrays[earlier->elements - l->request->interface->arrays] : NULL;
}

void weft_infer_growth(weft_lowerer *l, const weft_object *list, weft_span span) {
    inferred_type *known = list->origin ? inferred_at(l, list->origin) : NULL;
    if (known && !known->grows)
        known->grows = l->inference->has_new_growing_list = true;
    WEFT_REFUSE(l->job, span, "This array cannot change length; make a list for that with `const list = []`");
}

bool weft_is_known_to_grow(const weft_lowerer *l, const weft_node *origin) {
    const inferred_type *known = find_inferred(l, origin);
    return known && known->grows;
}

void weft_infer_from_store(weft_lowerer *l, const weft_object *holder, const void *site, weft_js value) {
    row_reading reading = reading_for(holder);
    inferred_type *known = reading == AS_ROW ? find_inferred(l, site) : inferred_at(l, site);
    if (!known)
        return;
    weft_note_model(l, site, value.object);
    if (reading != AS_ROW && known->reading == AS_ROW) {
        known->reading = reading;
        known->reading_from = l->inference->attempt + 1;
        l->inference->has_new_facts = true;
    }
}

bool weft_assume_empty(weft_lowerer *l, const void *site) {
    weft_inference *inference = l->inference;
    inferred_type *known = inferred_at(l, site);
    if (!known->trial_attempt && inference->attempt + 1 < WEFT_MAX_ATTEMPTS)
        known->trial_attempt = inference->attempt + 1;
    inference->has_new_facts |= known->trial_attempt >= inference->attempt;
    l->is_trial |= known->trial_attempt == inference->attempt;
    return known->trial_attempt == inference->attempt;
}

static void make_storage_like(weft_lowerer *l, weft_object *object, uint32_t index,
                              const weft_object *model) {
    if (!model || model->shape->kind > WEFT_SHAPE_VIEW)
        return;
    weft_object *storage = weft_storage_for(l, object, index, weft_intern_shape(l, *model->shape));
    storage->likely_array = weft_same_array(l, model->likely_array);
    for (uint32_t i = 0; model->slots && i < model->shape->length; i++)
        make_storage_like(l, storage, i, model->slots[i].current);
}

void weft_prepare_holder(weft_lowerer *l, weft_object *holder, const weft_binding *binding) {
    make_storage_like(l, holder, 0, weft_model_of(l, binding));
}
