/* Decides whether linear constraints may have a solution in integers, in the manner of Pugh's Omega test.
 *
 *   2x = 2y + 1          has none, since the two sides differ in parity
 *   x < y, y < x + 1     has none, since no integer lies between
 *
 * The answer "none" is always right. Where the search grows too large it drops constraints, and so may say
 * "perhaps" of a system that has none. */
#ifndef WEFT_PASSES_ANALYSIS_INTEGER_SYSTEM_H
#define WEFT_PASSES_ANALYSIS_INTEGER_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

enum { WEFT_MAX_UNKNOWNS = 48, WEFT_MAX_CONSTRAINTS = 192 };

/* A sum of multiples of unknowns, and a constant. Every number in it is whole. */
typedef struct weft_linear {
    double constant;
    double factors[WEFT_MAX_UNKNOWNS];
} weft_linear;

/* It says that the sum is 0, or else that it is at least 0. */
typedef struct weft_constraint {
    weft_linear sum;
    bool is_equation;
} weft_constraint;

typedef struct weft_integer_system {
    uint32_t unknown_count, count;
    weft_constraint constraints[WEFT_MAX_CONSTRAINTS];
} weft_integer_system;

/* Returns `a + scale * b`. Its constant is NaN if a number has become too large to be exact. */
weft_linear weft_linear_sum(const weft_linear *a, double scale, const weft_linear *b);

/* Adds a constraint, unless there is no room or its constant is NaN. */
void weft_constrain(weft_integer_system *system, weft_linear sum, bool is_equation);

/* Returns false if the system has no solution. The system is left as it was; `scratch` is not. */
bool weft_may_be_solved(const weft_integer_system *system, weft_integer_system *scratch);

#endif
