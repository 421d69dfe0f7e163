/* The checks on the outcome of a kernel case. Each prints what is wrong, and returns whether all is well. */
#ifndef WEFT_TESTS_CASES_CHECK_H
#define WEFT_TESTS_CASES_CHECK_H

#include "run.h"

/* Checks the error that the case states, or else its answer and warning. */
bool is_as_stated(pool *memory, const cJSON *test, setup way, const outcome *seen);

/* Checks that two ways of running the case gave the same result. The bits must match if `is_exact` and the
 * device is no GPU. Otherwise the case's tolerance applies. */
bool agrees_with(const cJSON *test, setup way, const outcome *seen, const outcome *other,
                 const char *other_name, bool is_exact);

#endif
