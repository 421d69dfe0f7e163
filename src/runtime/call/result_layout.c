/* Says what shape and element type the result of a reduction has, so that a caller can allocate it. */
#include "weft.h"

static weft_element natural_element(weft_fold fold, bool is_single_cell, weft_precision precision) {
    /* Reductions accumulate in float64, and one cell costs nothing to keep that way. */
    if (is_single_cell)
        return WEFT_FLOAT64;
    if (fold == WEFT_FOLD_ARGMIN || fold == WEFT_FOLD_ARGMAX)
        return WEFT_INT32;
    return precision == WEFT_PRECISION_DOUBLE ? WEFT_FLOAT64 : WEFT_FLOAT32;
}

weft_array weft_reduction_layout(weft_fold fold, weft_axis axis, weft_grid grid, weft_precision precision) {
    weft_array layout = {.size = {1, 1, 1}};
    int rank = 0;
    for (int each = 0; axis != WEFT_AXIS_ALL && each < grid.rank && each <= WEFT_AXIS_Z; each++)
        if (each != (int)axis)
            layout.size[rank++] = grid.size[each];
    layout.element = natural_element(fold, rank == 0, precision);
    layout.rank = rank > 0 ? rank : 1;
    return layout;
}
