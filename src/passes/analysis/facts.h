/* Lists the facts that follow from a condition being true or false.
 *
 *   and (lt %i, %n), (not %c)   being true gives   `lt %i, %n` is true, and %c is false */
#ifndef WEFT_PASSES_ANALYSIS_FACTS_H
#define WEFT_PASSES_ANALYSIS_FACTS_H

#include "ir/ir.h"

typedef void weft_fact_visitor(void *context, const weft_inst *condition, bool truth);

/* Visits `condition` and the conditions that it decides: both sides of a true `&&` or a false `||`, whether
 * or not those have been if-converted. It stops after a fixed number, so it takes constant time. */
void weft_visit_facts(const weft_inst *condition, bool truth, weft_fact_visitor *visit, void *context);

#endif
