/* Expands a sort or an argsort into helpers, for a backend that has no `sort` of its own. */
#ifndef WEFT_RUNTIME_COLLECTIVE_SORT_H
#define WEFT_RUNTIME_COLLECTIVE_SORT_H

#include "runtime/collective/helper.h"

/* Appends the launches that fill `result` with the values in order, or with their indices in that order. */
void weft_append_sort(weft_expander *e, weft_operand values, bool gives_indices, weft_operand result);

#endif
