/* Checks a call of a collective, and chooses the grid of its first launch. */
#ifndef WEFT_RUNTIME_CALL_COLLECTIVE_GRID_H
#define WEFT_RUNTIME_CALL_COLLECTIVE_GRID_H

#include "runtime/call/call.h"

/* Prepares a call of a collective over the three sizes in `grid`, before the call is flattened. It checks the
 * call's result, fills in the collective's settings and params, and sets the grid in the call's inputs to
 * that of the first launch. */
weft_status weft_lay_out_collective(weft_call *call, const size_t *grid, weft_error *error);

/* Checks the arguments and the result of a flattened call of a scan, a compaction, a count or a sort. */
weft_status weft_check_primitive(const weft_call *call, weft_error *error);

#endif
