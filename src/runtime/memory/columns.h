/* Stores a long list of similar records as one array for each field, so that the time to compile a kernel
 * that reads it does not grow with its length. */
#ifndef WEFT_RUNTIME_MEMORY_COLUMNS_H
#define WEFT_RUNTIME_MEMORY_COLUMNS_H

#include "base/job.h"

/* Returns whether the value is a long list of records that all have the same fields, each of which is a
 * scalar or such a record. */
bool weft_suits_columns(const weft_value *value);

/* Replaces such a list with a WEFT_COLUMNS value in the job's arena. The names still belong to the list. */
weft_status weft_make_columns(weft_job *job, weft_value *list);

#endif
