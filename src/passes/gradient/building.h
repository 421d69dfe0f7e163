/* What the files of this folder share to build IR, and to recognise the loops that single_exits.c leaves. */
#ifndef WEFT_PASSES_GRADIENT_BUILDING_H
#define WEFT_PASSES_GRADIENT_BUILDING_H

#include "ir/derivative.h"
#include "ir/rewrite.h"

/* Returns the type in which gradients are computed. */
static inline weft_type weft_arithmetic_type(const weft_func *fn) {
    return fn->is_single ? WEFT_F32 : WEFT_F64;
}

weft_inst *weft_i32_of(weft_builder *b, double number);
weft_inst *weft_true(weft_builder *b);
weft_inst *weft_thread_of(weft_builder *b, uint32_t axis);

/* Returns `a && b`, where NULL stands for true. */
weft_inst *weft_both(weft_builder *b, weft_inst *left, weft_inst *right);

/* Returns `so_far + value`, as an FMA if the value is a product and the device has that. */
weft_inst *weft_add_on(weft_builder *b, const weft_derivation *d, weft_inst *so_far, weft_inst *value);

/* A variable is a local of one element. It holds 0 each time that control enters the region where it is made.
 */
weft_local *weft_new_variable(weft_builder *b, weft_type type);
weft_inst *weft_value_in(weft_builder *b, weft_local *variable);
void weft_put_in(weft_builder *b, weft_local *variable, weft_inst *value);

/* Starts a function like `model`, in which variables may be made, and ends it by promoting those. */
weft_builder weft_start_with_variables(weft_job *job, const weft_func *model);
weft_func *weft_finish_with_variables(weft_builder *b);

/* Opens a loop that makes `count` trips, and closes it. The first gives the i32 number of the trip. */
weft_inst *weft_open_trips(weft_builder *b, weft_inst *count, weft_inst **trip);
void weft_close_trips(weft_builder *b, weft_inst *loop);

void weft_leave_if(weft_builder *b, weft_inst *condition, weft_inst *construct);

/* Reads a number from an array, at three i32 indices, or gives 0 outside it. */
weft_inst *weft_read_array(weft_builder *b, uint32_t array, weft_inst *const *indices, uint32_t component);

/* Returns which arm of an instruction does nothing but leave `loop`, if it is an IF whose other arm does
 * nothing at all; or else -1. */
int weft_leaving_arm(const weft_inst *inst, const weft_inst *loop);

/* Returns a loop's test, which is its one way out, or NULL if it never ends. */
const weft_inst *weft_test_of(const weft_inst *loop);

/* Returns the whole constant by which each trip changes an exact carried value, or NaN. */
double weft_counter_step(const weft_inst *carried);

/* Returns what such a counter holds in a trip, given as any exact number. */
weft_inst *weft_counter_at(weft_rewriter *r, const weft_inst *carried, weft_inst *trip);

#endif
