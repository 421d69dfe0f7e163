/* Summarises what a function's loops hold and share. From this a backend chooses how many cells to compute
 * together. */
#ifndef WEFT_PASSES_ANALYSIS_LOOP_STATISTICS_H
#define WEFT_PASSES_ANALYSIS_LOOP_STATISTICS_H

#include "passes/analysis/uniformity.h"

typedef struct weft_loop_statistics {
    uint32_t carried_registers; /* the most 32-bit values that a loop holds for each cell */
    uint32_t function_count;    /* the number of calls to the math library, in loops or not */
    bool has_local_memory;      /* whether a local array stays in memory, in loops or not */

    /* The remaining fields describe only what is inside loops. */
    uint32_t gather_count;    /* the number of gathers, long strides and transposed loads */
    bool has_distant_streams; /* whether lanes step along rows too far apart to be prefetched as one stream */
    bool
        may_alias_in_cache; /* whether such rows may be a multiple of a page apart, and so share cache sets */
    bool has_divergence;
    bool has_shared_column; /* whether a read differs along x, but not by row */
    bool has_shared_row;    /* whether a read does not differ along x */
} weft_loop_statistics;

bool weft_has_loop(const weft_func *fn);
weft_loop_statistics weft_find_loop_statistics(const weft_func *fn, const weft_lanes *lanes);

#endif
