/* Uniformity analysis classifies each value by how it differs between the cells of a tile, which run together
 * as SIMD lanes.
 *
 *   this.thread.y       uniform   one scalar serves every lane of a row
 *   this.thread.x + 3   linear    an index like this is one vector load
 *   a[this.thread.x]    varying   an index like this needs a gather
 *
 * It changes no instruction. Varying is always a safe answer. An answer holds among the lanes that are
 * running: a loop's counter is uniform even if lanes leave the loop at different times, but what they leave
 * with is not. */
#ifndef WEFT_PASSES_ANALYSIS_UNIFORMITY_H
#define WEFT_PASSES_ANALYSIS_UNIFORMITY_H

#include "passes/analysis/lanes.h"

/* Returns what is known of each instruction's lanes, by id. With `has_rows`, a tile is several rows high. */
const weft_lanes *weft_classify_lanes(weft_job *job, const weft_func *fn, const weft_ranges *ranges,
                                      bool has_rows);

/* Returns the same for a tile of one cell, in which everything is uniform. */
const weft_lanes *weft_single_lane(weft_job *job, const weft_func *fn, const weft_ranges *ranges);

/* Returns whether neighbouring lanes of a LOAD read a constant number of elements apart, and gives that
 * `stride`. */
bool weft_load_stride(const weft_func *fn, const weft_lanes *lanes, const weft_inst *load, int64_t *stride);

#endif
