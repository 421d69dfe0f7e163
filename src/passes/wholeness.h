/* Which numbers are whole by the way that they are made, and which of those must be exact.
 *
 *   a[y * width + x] * (x + 1)    `y * width + x` is whole and reaches an index, so it is exact;
 *                                 `x + 1` is whole, but only reaches a product with a fraction
 *
 * docs/language.md states the rule. It looks at no value but a literal's, so ranges cannot change its answer.
 */
#ifndef WEFT_PASSES_WHOLENESS_H
#define WEFT_PASSES_WHOLENESS_H

#include "ir/ir.h"

typedef enum weft_assumption {
    WEFT_ASSUME_NOTHING,
    WEFT_ASSUME_WHOLE_PARAMS,  /* to learn which params' wholeness matters */
    WEFT_ASSUME_WHOLE_ELEMENTS /* to learn the same of arrays */
} weft_assumption;

/* Both are indexed by an instruction's id, or by weft_local_id. */
typedef struct weft_wholeness {
    bool *is_whole, *is_exact;
} weft_wholeness;

weft_wholeness weft_find_wholeness(weft_job *job, const weft_func *fn, weft_assumption assumption);

static inline uint32_t weft_local_id(const weft_func *fn, const weft_local *local) {
    return fn->insts.count + local->index;
}

#endif
