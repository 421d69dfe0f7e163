/* Stores a long list of like records by field, so that the time to compile does not grow with it. */
#ifndef WEFT_RUNTIME_MEMORY_COLUMNS_H
#define WEFT_RUNTIME_MEMORY_COLUMNS_H

#include "base/job.h"

/* Whether it is such a list: its records have the same fields, which are scalars or such records in their
 * turn. */
bool weft_suits_columns(const weft_value *value);

/* Makes a WEFT_COLUMNS of such a list, in the job's arena but for its names. */
weft_status weft_make_columns(weft_job *job, weft_value *list);

#endif
