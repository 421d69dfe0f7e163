/* Finds the numbers that must have exactly JavaScript's value, from the way that they are made and used.
 *
 *   (t[x + 1] - t[x]) * 0.5       with integer elements the difference is exact, and is then rounded
 *   Math.floor(t / 1000 / 60)     both quotients are exact, since they are made from wholes and then rounded
 *   x / 100 < 2                   the quotient is not, since it stays a fraction
 *
 * docs/language.md states the rule. It looks at no value but a literal's, so ranges cannot change its answer.
 */
#ifndef WEFT_PASSES_ANALYSIS_WHOLENESS_H
#define WEFT_PASSES_ANALYSIS_WHOLENESS_H

#include "ir/ir.h"

/* These serve to learn which inputs' wholeness matters. */
enum {
    WEFT_ASSUME_WHOLE_PARAMS = 1,
    WEFT_ASSUME_WHOLE_ELEMENTS = 2,
    WEFT_ONLY_DISCRETE_USES = 4 /* indices, bit operators and the like, but not arithmetic by itself */
};

/* Each is indexed by an instruction's id, or by weft_local_id. */
typedef struct weft_wholeness {
    bool *is_whole;
    bool *is_from_wholes; /* it is whole, or made from wholes by quotients, roots and logarithms */
    bool *is_exact;
} weft_wholeness;

typedef struct weft_number_graph weft_number_graph;

/* Links each number to those that it is made from, once for any number of questions. */
const weft_number_graph *weft_link_numbers(weft_job *job, const weft_func *fn);
weft_wholeness weft_find_wholeness(weft_job *job, const weft_number_graph *graph, unsigned assumptions);

static inline uint32_t weft_local_id(const weft_func *fn, const weft_local *local) {
    return fn->insts.count + local->index;
}

#endif
