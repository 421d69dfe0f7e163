/* Appends helper launches to a schedule. A helper is a small kernel of Weft's own, written in JavaScript,
 * that does one stage of a collective, so every device that has an accumulator can run it. Its variants are
 * cached with those of every other program. These functions fail by leaving the schedule's job. */
#ifndef WEFT_RUNTIME_COLLECTIVE_HELPER_H
#define WEFT_RUNTIME_COLLECTIVE_HELPER_H

#include "runtime/exec/schedule.h"

/* The state of the expansion of a schedule's collectives. */
typedef struct weft_expander {
    weft_schedule *schedule;

    /* These two are about the collective that is being expanded. */
    const weft_device *device;
    uint32_t scratch_count;

    /* These are about the last helper. They own memory outside the schedule, which a failure must not leak.
     */
    weft_call call;
    weft_program *program;
    weft_variant *variant;
} weft_expander;

/* An array that a launch reads or writes: its slot, and its completed layout. */
typedef struct weft_operand {
    uint32_t slot;
    weft_array layout;
    bool is_new_scratch; /* whether the launch that writes it must allocate it */
} weft_operand;

enum { WEFT_MAX_HELPER_ARRAYS = 3 };

typedef struct weft_helper {
    const char *source;
    const weft_operand *arrays[WEFT_MAX_HELPER_ARRAYS]; /* its first arguments; the unused ones are NULL */
    const weft_value *scalar;                           /* a last argument, or NULL */
    bool has_fixed_sizes; /* whether it gains enough from having its sizes compiled in */

    /* These are set only if the helper is itself a reduction. */
    weft_fold fold;
    weft_axis axis;
    const size_t *grid;  /* the three sizes of the grid that it reduces */
    bool is_of_partials; /* as in weft_collective */
} weft_helper;

/* Returns a new scratch slot for an array of the device's accumulators. Scratch slots must be first written
 * in the order in which they were made. */
weft_operand weft_new_scratch(weft_expander *e, weft_grid grid, int components);

/* Makes the launch write its result to `result`. */
void weft_set_result(weft_expander *e, weft_scheduled_launch *launch, const weft_operand *result);

/* Finds or compiles the helper's variant, and appends a launch of it that writes `result`. */
void weft_append_helper(weft_expander *e, weft_helper helper, const weft_operand *result);

/* Frees what the expander holds for its last helper. */
void weft_expander_release(weft_expander *e);

/* Returns the launch that was appended last. */
static inline weft_scheduled_launch *weft_last_launch(const weft_expander *e) {
    return &e->schedule->launches.items[e->schedule->launches.count - 1];
}

/* Returns where a collective's own launch writes the final result, as a 1-D array of `cell_count` cells. */
weft_operand weft_final_result(const weft_scheduled_launch *launch, size_t cell_count);

#endif
