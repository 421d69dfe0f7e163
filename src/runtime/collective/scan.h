/* Expands the ready-made collectives of weft_primitive: scans, compactions and counts, and through sort.h
 * sorts. */
#ifndef WEFT_RUNTIME_COLLECTIVE_SCAN_H
#define WEFT_RUNTIME_COLLECTIVE_SCAN_H

#include "runtime/collective/helper.h"

/* Appends the user's launch, which has no code, as a placeholder, and then the helpers that do its work. */
void weft_expand_primitive(weft_expander *e, weft_scheduled_launch launch);

#endif
