/* Holds an outcome to what its case states. Each call prints what is wrong, and returns whether all is well.
 */
#ifndef WEFT_TESTS_CASES_JUDGE_H
#define WEFT_TESTS_CASES_JUDGE_H

#include "run.h"

/* The case's error, or else its answer and warning. */
bool is_as_stated(pool *memory, const cJSON *test, setup way, const outcome *seen);

/* The same result as another way of running the case. Within the case's tolerance on a GPU, or unless
 * `is_exact`. */
bool agrees_with(const cJSON *test, setup way, const outcome *seen, const outcome *other,
                 const char *other_name, bool is_exact);

#endif
