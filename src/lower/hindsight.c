/* What one attempt at lowering learns for the next.
 *
 * Lowering reads the source once, in order, but two things about a variable show only further on:
 *
 *   let p = m[y];  p = add(p, v);           whether `m[y]` is a row, a vector or a number (see row.c)
 *   let best = null;  for (...) if (!best || d < best.d) best = {d, i};        what object it will hold
 *
 * Likewise a short array among the inputs is first taken for an array, and if that fails, for a vector.
 *
 * An attempt that fails after learning something is made again. For the second case an attempt scouts: it
 * takes the variable to stay empty, which skips the guarded reads and finds the assignment, and its result is
 * thrown away. */
#include "lower/lowerer.h"

typedef enum row_reading { AS_ROW, AS_NUMBER, AS_VECTOR } row_reading;

typedef struct lesson {
    row_reading reading;
    int reading_from;         /* the first attempt that goes by it */
    int scouting_in;          /* the attempt that scouts for this variable, or 0 */
    const weft_object *model; /* what that found */
} lesson;

static lesson *find_lesson(const weft_lowerer *l, const void *site) {
    return weft_map_get(&l->memory->lessons, (const void *)&site, sizeof site);
}

static lesson *lesson_at(weft_lowerer *l, const void *site) {
    void **slot = weft_map_slot(l->job, &l->memory->lessons, (const void *)&site, sizeof site);
    if (!*slot)
        *slot = WEFT_NEW(l->job, lesson);
    return *slot;
}

weft_js weft_read_row_as_learned(weft_lowerer *l, weft_object *cell, const void *site, weft_js row,
                                 weft_span span) {
    const lesson *learned = find_lesson(l, site);
    if (!learned || learned->reading == AS_ROW || l->memory->attempt < learned->reading_from)
        return row;
    if (learned->reading == AS_VECTOR)
        return weft_view_as_vector(l, row, span);
    return weft_keep_row_as_number(l, cell, row.object, span);
}

static row_reading reading_for(const weft_object *cell) {
    bool has_view = false;
    bool has_list = false;
    uint32_t row_shapes = 0;
    for (const weft_object *held = cell->slots ? cell->slots[0].first : NULL; held; held = held->sibling) {
        has_view |= held->shape->kind == WEFT_SHAPE_VIEW;
        has_list |= held->shape->kind == WEFT_SHAPE_LIST;
        row_shapes += held->shape->kind == WEFT_SHAPE_VIEW && weft_view_axes_left(held) == 1;
    }
    if (has_view && (has_list || row_shapes > 1))
        return AS_VECTOR;
    return has_view && cell->has_held_number ? AS_NUMBER : AS_ROW;
}

void weft_learn_from_store(weft_lowerer *l, const weft_object *cell, const void *site, weft_js value) {
    row_reading reading = reading_for(cell);
    lesson *learned = reading == AS_ROW ? find_lesson(l, site) : lesson_at(l, site);
    if (!learned)
        return;
    if (learned->scouting_in == l->memory->attempt && !learned->model)
        learned->model = value.object;
    if (reading != AS_ROW && learned->reading == AS_ROW) {
        learned->reading = reading;
        learned->reading_from = l->memory->attempt + 1;
        l->memory->has_learned = true;
    }
}

bool weft_scouts_for(weft_lowerer *l, const weft_binding *binding) {
    weft_memory_of_attempts *memory = l->memory;
    lesson *learned = lesson_at(l, binding);
    if (!learned->scouting_in && memory->attempt + 1 < WEFT_MAX_ATTEMPTS)
        learned->scouting_in = memory->attempt + 1;
    memory->has_learned |= learned->scouting_in >= memory->attempt;
    l->is_scouting |= learned->scouting_in == memory->attempt;
    return learned->scouting_in == memory->attempt;
}

static void make_storage_like(weft_lowerer *l, weft_object *object, uint32_t index,
                              const weft_object *model) {
    if (!model || model->shape->kind > WEFT_SHAPE_VIEW)
        return;
    weft_object *storage = weft_storage_for(l, object, index, weft_intern_shape(l, *model->shape));
    if (model->likely_array)
        storage->likely_array = &l->arrays[model->likely_array->elements - l->request->interface->arrays];
    for (uint32_t i = 0; model->slots && i < model->shape->length; i++)
        make_storage_like(l, storage, i, model->slots[i].current);
}

void weft_prepare_cell(weft_lowerer *l, weft_object *cell, const weft_binding *binding) {
    const lesson *learned = find_lesson(l, binding);
    if (learned)
        make_storage_like(l, cell, 0, learned->model);
}
