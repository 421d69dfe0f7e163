/* A slice is the part of the backward function that some sites need in one trip of the loops around them. It
 * can be evaluated for any cell and trip, unless it depends on an earlier trip or on a local array. What is
 * slow to compute and is the same for the whole cell is read from an earlier sweep instead. */
#ifndef WEFT_PASSES_GRADIENT_SLICES_H
#define WEFT_PASSES_GRADIENT_SLICES_H

#include "passes/gradient/building.h"
#include "passes/gradient/pieces.h"

typedef struct weft_slicer {
    weft_job *job;
    const weft_func *fn;
    const bool *is_savable; /* whether each value may be read from an earlier sweep, by id */
    uint32_t *marks, mark;  /* An instruction is in the last slice if it has that slice's mark. */
    weft_insts cuts;        /* the savable values at which the last slice ends */
    weft_insts work;
    const weft_inst *loops[WEFT_MAX_NEST];
    uint32_t loop_count;
} weft_slicer;

weft_slicer weft_new_slicer(weft_job *job, const weft_func *fn, const bool *is_uniform);

/* Starts an empty slice, for sites that have the same loops around them as this one. */
void weft_begin_slice(weft_slicer *s, const weft_inst *site);

/* Adds what a site needs. Returns false if that cannot be evaluated by itself, or only at a great cost. */
bool weft_add_to_slice(weft_slicer *s, const weft_inst *site);

/* Where a slice is evaluated. */
typedef struct weft_point {
    weft_inst *sources[WEFT_MAX_SOURCES]; /* the cell's place and the loops' trips, as f64s */
    weft_inst **known;                    /* the values that need not be computed, by id; the cuts must be */
    weft_local **totals;                  /* the variable that each site in the slice adds to, by id */
} weft_point;

void weft_evaluate_slice(weft_builder *b, const weft_slicer *s, const weft_derivation *d,
                         const weft_point *at);

#endif
