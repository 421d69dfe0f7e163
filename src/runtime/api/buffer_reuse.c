/* Decides whether the buffer of an earlier result may be overwritten by the next one. */
#include "weft.h"

static bool has_layout(const weft_buffer *buffer, const weft_array *layout) {
    weft_array held = weft_buffer_layout(buffer);
    if (held.rank != layout->rank || held.element != layout->element || held.flags != layout->flags ||
        held.components != (layout->components ? layout->components : 1))
        return false;
    for (int axis = 0; axis < held.rank; axis++)
        if (held.size[axis] != layout->size[axis])
            return false;
    return true;
}

weft_status weft_buffer_reuse(weft_device *device, const weft_array *layout, weft_buffer *earlier,
                              weft_buffer **buffer, weft_error *error) {
    if (!earlier || !layout || !buffer || weft_buffer_is_shared(earlier) || !has_layout(earlier, layout))
        return weft_buffer_allocate(device, layout, buffer, error);
    *buffer = weft_buffer_retain(earlier);
    return WEFT_OK;
}
