/* Makes the arguments, constants and answers that a case describes. */
#ifndef WEFT_TESTS_CASES_VALUES_H
#define WEFT_TESTS_CASES_VALUES_H

#include <cjson/cJSON.h>

#include "weft.h"

/* A pool's memory is released together. Each piece is an allocation of its own, so sanitizers see its
 * ends. */
typedef struct pool {
    void **pieces;
    size_t count;
} pool;

/* Returns zeroed memory. */
void *pool_allocate(pool *memory, size_t count, size_t item_bytes);
void pool_release(pool *memory);

typedef struct numbers {
    double *items;
    size_t count;
} numbers;

/* Returns the numbers of a nested array in order, with short rows padded. */
numbers flatten(pool *memory, const cJSON *nested);

/* Returns the value that `json` describes. The elements of a plain Array are converted to `plain_element`. */
weft_value make_value(pool *memory, const cJSON *json, weft_element plain_element);

#endif
