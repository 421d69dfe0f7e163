/* Finds out whether a trip of a loop is counted, which means that it brought the loop nearer its end.
 *
 * It did if a test made on every trip compares a counter with an unchanging, finite bound, and the counter
 * has just moved towards it, or with a second counter that moves the other way. A counter is a carried value
 * that gains the same unchanging amount on every path. All this is read from values, so `for`, `while` and
 * minified spellings come out alike.
 *
 *   loop (%i) { if (not (lt %i, %n)) exit; %j = add %i, %s }   gives   %i < %j && abs(%n) < Infinity
 *
 * Ranges usually prove the answer true. In a loop with no counter it is false. */
#ifndef WEFT_PASSES_ANALYSIS_LOOP_COUNTERS_H
#define WEFT_PASSES_ANALYSIS_LOOP_COUNTERS_H

#include "ir/rewrite.h"

/* Builds the answer for one trip. `loop` belongs to `fn`, which `r` has rewritten up to the end of that
 * loop's body. */
weft_inst *weft_build_is_counted(weft_rewriter *r, const weft_func *fn, const weft_inst *loop);

#endif
