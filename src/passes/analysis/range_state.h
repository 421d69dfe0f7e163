/* Holds the state of range analysis, which ranges.c, range_refinement.c and induction.c share. */
#ifndef WEFT_PASSES_ANALYSIS_RANGE_STATE_H
#define WEFT_PASSES_ANALYSIS_RANGE_STATE_H

#include "passes/analysis/intervals.h"

typedef struct weft_value_ranges {
    weft_range defined;
    weft_range current; /* its range under the tests that enclose the walk */
    union {
        weft_range operands[2];
        struct {
            weft_range assumed; /* a CARRIED's range on every trip */
            weft_range next;    /* a CARRIED's range on every trip after the first */
        };
        double most_repeats; /* a LOOP's bound on its repeats */
    };
} weft_value_ranges;

typedef struct weft_refinement {
    uint32_t id;
    weft_range before;
} weft_refinement;

typedef struct weft_ranges {
    weft_job *job;
    const weft_func *fn;
    weft_value_ranges *values; /* the ranges of each instruction, by id */
    weft_range *locals;
    WEFT_VECTOR(weft_refinement) refinements;
    uint32_t at; /* the id that the walk has reached */
    int round;
    bool is_tightening, has_grown;
} weft_ranges;

/* ---- range_refinement.c ---- */
void weft_assume(weft_ranges *r, const weft_inst *condition, bool truth);
void weft_forget_since(weft_ranges *r, uint32_t refinement_count);

/* ---- induction.c ---- */
double weft_bound_repeats(const weft_ranges *r, const weft_inst *loop);
weft_range weft_bound_next(const weft_ranges *r, const weft_inst *carried);

/* Returns whether `low < high` holds because one is a carried value and the other is a step from it. */
bool weft_is_step_up(const weft_ranges *r, const weft_inst *low, const weft_inst *high);

#endif
