/* Wholeness analysis finds the numbers that must have exactly JavaScript's value, from the way that they are
 * made and used. A whole is a number with no fraction.
 *
 *   (t[x + 1] - t[x]) * 0.5       with integer elements the difference is exact, and is then rounded
 *   Math.floor(t / 1000 / 60)     both quotients are exact, since they are made from wholes and then rounded
 *   x / 100 < 2                   the quotient is not, since it stays a fraction
 *
 * docs/language.md states the rule. It looks at no value but a literal's, so ranges cannot change its
 * answer. */
#ifndef WEFT_PASSES_ANALYSIS_WHOLENESS_H
#define WEFT_PASSES_ANALYSIS_WHOLENESS_H

#include "ir/ir.h"

/* A caller makes these assumptions to learn which inputs' wholeness matters. */
enum {
    WEFT_ASSUME_WHOLE_PARAMS = 1,
    WEFT_ASSUME_WHOLE_ELEMENTS = 2,
    /* This counts indices, bit operators and the like, but not arithmetic by itself. */
    WEFT_ONLY_DISCRETE_USES = 4
};

/* The results, each of which is indexed by an instruction's id, or by weft_local_id. */
typedef struct weft_wholeness {
    bool *is_whole;
    bool *is_from_wholes; /* whether it is whole, or made from wholes by quotients, roots and logarithms */
    bool *is_exact;
} weft_wholeness;

typedef struct weft_number_graph weft_number_graph;

/* Builds the data-flow graph that links each number to those that it is made from. One graph serves any
 * number of queries. */
const weft_number_graph *weft_link_numbers(weft_job *job, const weft_func *fn);
weft_wholeness weft_find_wholeness(weft_job *job, const weft_number_graph *graph, unsigned assumptions);

static inline uint32_t weft_local_id(const weft_func *fn, const weft_local *local) {
    return fn->insts.count + local->index;
}

#endif
