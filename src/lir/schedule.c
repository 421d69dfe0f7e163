/* Moves a vector down to its only user, where that is close by. The vectoriser builds each op for all the
 * parts of a tile in turn, and LLVM and V8 keep that order even if they then run out of registers.
 *
 *   mul a;  mul b;  add a;  add b     becomes     mul a;  add a;  mul b;  add b
 *
 * A user that has been given more than loads stays where it is. Otherwise a long sum would sink as a whole,
 * and all that it reads would have to wait for it. */
#include "lir/schedule.h"

/* The distance is in ids. It is about three ops for each part of the largest tile. */
enum { MAX_DISTANCE = 48 };

typedef struct placement {
    const weft_lir_value *user;
    uint32_t use_count;
    bool is_anchor;               /* Something other than a load has been moved to it. */
    weft_lir_value *first, **end; /* The list of what has been moved to it. */
} placement;

static bool may_sink(const weft_lir_value *value, const placement *own) {
    bool is_movable = weft_lir_has(value, WEFT_LIR_IS_PURE) || value->flags & WEFT_LIR_READ_ONLY;
    return is_movable && weft_lir_is_vector(value->type) && own->use_count == 1 && !own->is_anchor &&
           own->user->region == value->region && own->user->id - value->id <= MAX_DISTANCE;
}

static void schedule_region(weft_lir_region *region, placement *placements) {
    weft_lir_value **end = &region->first;
    for (weft_lir_value *value = region->first, *next; value; value = next) {
        placement *own = &placements[value->id];
        next = value->next;
        *own->end = value;
        weft_lir_value ***list_end = &end;
        if (may_sink(value, own)) {
            list_end = &placements[own->user->id].end;
            placements[own->user->id].is_anchor |= value->op != WEFT_LIR_LOAD;
        }
        **list_end = own->first;
        *list_end = &value->next;
        for (uint32_t i = 0; i < weft_lir_region_count(value); i++)
            schedule_region(&value->detail.regions[i], placements);
    }
    *end = NULL;
}

void weft_lir_schedule(weft_lir_function *fn) {
    placement *placements = WEFT_NEW_ARRAY(fn->module->job, placement, fn->values.count);
    for (uint32_t id = 0; id < fn->values.count; id++) {
        const weft_lir_value *value = fn->values.items[id];
        placements[id].end = &placements[id].first;
        for (uint32_t i = 0; value->is_live && i < value->operand_count; i++) {
            placement *used = &placements[value->operands[i]->id];
            used->use_count += used->user != value;
            used->user = value;
        }
    }
    schedule_region(&fn->body, placements);
}
