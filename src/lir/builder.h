/* Builds LIR functions, in the order of their text.
 *
 * An instruction goes at the end of the current region of the function that its operands belong to. The
 * builder folds what is constant and shares equal pure values, so a target needs no optimiser for either, and
 * a code generator can ask whether a value came out constant. */
#ifndef WEFT_LIR_BUILDER_H
#define WEFT_LIR_BUILDER_H

#include "lir/lir.h"

/* ---- Modules and functions ---- */

weft_lir_module *weft_lir_new_module(weft_job *job, weft_lir_target target);
weft_lir_function *weft_lir_new_function(weft_lir_module *module, const char *name, weft_lir_linkage linkage);
weft_lir_value *weft_lir_new_argument(weft_lir_function *fn, weft_lir_type type);

/* Ends a function, and removes the values that no effect depends on. */
void weft_lir_finish(weft_lir_function *fn);

/* Builds a function's body from its arguments, and returns its result. */
typedef weft_lir_value *weft_lir_body_builder(weft_lir_value *const *arguments, const void *context);

/* Calls a function of the module, which `build` writes the first time that this name is used with a first
 * argument of this type. */
weft_lir_value *weft_lir_outline(const char *name, weft_lir_linkage linkage, weft_lir_value *const *arguments,
                                 uint32_t count, weft_lir_body_builder *build, const void *context);

/* Adds any instruction. The functions below are shorthand for this one. */
weft_lir_value *weft_lir_build(weft_lir_function *fn, weft_lir_op op, weft_lir_type type, unsigned flags,
                               weft_lir_detail detail, weft_lir_value *const *operands, uint32_t count);

/* ---- Leaves ---- */

/* These return a constant with the number in every lane. The last takes its type from `model`. */
weft_lir_value *weft_lir_integer(weft_lir_function *fn, weft_lir_type type, int64_t number);
weft_lir_value *weft_lir_constant(weft_lir_function *fn, weft_lir_type type, double number);
weft_lir_value *weft_lir_like(const weft_lir_value *model, double number);

weft_lir_value *weft_lir_ramp(weft_lir_function *fn, weft_lir_type type, int64_t first, int64_t step);

/* Returns the address of an array of constants, which are zeros if `numbers` is NULL. */
weft_lir_value *weft_lir_table(weft_lir_function *fn, weft_lir_type element, const double *numbers,
                               uint32_t length);

/* Returns the address of new stack memory for `count` values, aligned for their type. */
weft_lir_value *weft_lir_stack(weft_lir_function *fn, weft_lir_type type, uint32_t count);

/* ---- Arithmetic ---- */

weft_lir_value *weft_lir_unary(weft_lir_op op, weft_lir_value *a);

/* This builds comparisons too. */
weft_lir_value *weft_lir_binary(weft_lir_op op, weft_lir_value *a, weft_lir_value *b);
weft_lir_value *weft_lir_flagged(weft_lir_op op, unsigned flags, weft_lir_value *a, weft_lir_value *b);

/* Builds a binary op whose second operand is a constant. */
weft_lir_value *weft_lir_with(weft_lir_op op, weft_lir_value *a, double number);

weft_lir_value *weft_lir_fma(weft_lir_value *a, weft_lir_value *b, weft_lir_value *c);
weft_lir_value *weft_lir_select(weft_lir_value *condition, weft_lir_value *yes, weft_lir_value *no);

/* `b` is NULL for a function of one operand. */
weft_lir_value *weft_lir_library(weft_op function, weft_lir_value *a, weft_lir_value *b);

/* Builds a CONVERT, a UCONVERT or a BITCAST to another element type, with the same number of lanes. */
weft_lir_value *weft_lir_cast(weft_lir_op op, weft_lir_value *a, weft_lir_type element);

static inline weft_lir_value *weft_lir_add(weft_lir_value *a, weft_lir_value *b) {
    return weft_lir_binary(WEFT_LIR_ADD, a, b);
}

static inline weft_lir_value *weft_lir_sub(weft_lir_value *a, weft_lir_value *b) {
    return weft_lir_binary(WEFT_LIR_SUB, a, b);
}

static inline weft_lir_value *weft_lir_mul(weft_lir_value *a, weft_lir_value *b) {
    return weft_lir_binary(WEFT_LIR_MUL, a, b);
}

static inline weft_lir_value *weft_lir_not(weft_lir_value *a) {
    return weft_lir_unary(WEFT_LIR_NOT, a);
}

/* Returns `a & b`. A mask may be NULL, which stands for every lane. */
static inline weft_lir_value *weft_lir_and(weft_lir_value *a, weft_lir_value *b) {
    return a && b ? weft_lir_binary(WEFT_LIR_AND, a, b) : a ? a : b;
}

static inline weft_lir_value *weft_lir_or(weft_lir_value *a, weft_lir_value *b) {
    return weft_lir_binary(WEFT_LIR_OR, a, b);
}

static inline weft_lir_value *weft_lir_convert(weft_lir_value *a, weft_lir_type element) {
    return weft_lir_cast(WEFT_LIR_CONVERT, a, element);
}

/* ---- Lanes ---- */

weft_lir_value *weft_lir_splat(weft_lir_value *scalar, uint32_t lanes);
weft_lir_value *weft_lir_extract(weft_lir_value *vector, uint32_t lane);
weft_lir_value *weft_lir_insert(weft_lir_value *vector, uint32_t lane, weft_lir_value *scalar);
weft_lir_value *weft_lir_shuffle(weft_lir_value *a, weft_lir_value *b, const uint8_t *lanes, uint32_t count);

/* Shuffles together the lanes `first`, `first + step` and so on, of `a` followed by `b`. */
weft_lir_value *weft_lir_slice(weft_lir_value *a, weft_lir_value *b, uint32_t first, uint32_t step,
                               uint32_t count);

/* These return whether any lane, or every lane, of a mask is true. */
weft_lir_value *weft_lir_any(weft_lir_value *mask);
weft_lir_value *weft_lir_all(weft_lir_value *mask);

/* ---- Memory ---- */

/* How a LOAD or a STORE touches memory. All zeros means every lane, at an address that is aligned for the
 * type. */
typedef struct weft_lir_access {
    uint32_t alignment;
    unsigned flags;
    weft_lir_value *mask;
} weft_lir_access;

/* Returns `base + index * scale`. The index is a signed integer of any width. */
weft_lir_value *weft_lir_offset(weft_lir_value *base, weft_lir_value *index, uint32_t scale, unsigned flags);
weft_lir_value *weft_lir_advance(weft_lir_value *base, int64_t bytes);

weft_lir_value *weft_lir_load(weft_lir_type type, weft_lir_value *address, weft_lir_access access);
void weft_lir_store(weft_lir_value *address, weft_lir_value *value, weft_lir_access access);

/* Each lane's address is `base + index * scale`. The mask may be NULL. */
weft_lir_value *weft_lir_gather(weft_lir_type element, weft_lir_value *base, weft_lir_value *indices,
                                uint32_t scale, weft_lir_value *mask);
void weft_lir_scatter(weft_lir_value *base, weft_lir_value *indices, weft_lir_value *values,
                      weft_lir_value *mask);
void weft_lir_clear(weft_lir_value *address, uint32_t bytes);

/* ---- Variables ---- */

const weft_lir_variable *weft_lir_new_variable(weft_lir_function *fn, weft_lir_type type);

/* Returns a variable that may have been used before, so it must be set before it is read. Reuse matters
 * because building SSA form takes time in proportion to the number of variables times the length of the
 * function. */
const weft_lir_variable *weft_lir_take_variable(weft_lir_function *fn, weft_lir_type type);
void weft_lir_release_variable(weft_lir_function *fn, const weft_lir_variable *variable);

weft_lir_value *weft_lir_get(weft_lir_function *fn, const weft_lir_variable *variable);
void weft_lir_set(const weft_lir_variable *variable, weft_lir_value *value);

/* ---- Control flow ---- */

/* These open a construct and return it. What is built until the matching weft_lir_end goes inside. */
weft_lir_value *weft_lir_begin_block(weft_lir_function *fn);
weft_lir_value *weft_lir_begin_loop(weft_lir_function *fn);
weft_lir_value *weft_lir_begin_if(weft_lir_value *condition, unsigned flags);
void weft_lir_begin_else(const weft_lir_value *construct);
void weft_lir_end(const weft_lir_value *construct);

void weft_lir_branch(const weft_lir_value *target, unsigned flags);
void weft_lir_branch_if(const weft_lir_value *target, weft_lir_value *condition);

/* `result` is NULL in a function that has none. */
void weft_lir_return(weft_lir_function *fn, weft_lir_value *result);

/* Builds in the prologue until weft_lir_leave_prologue is given what this returned. */
weft_lir_region *weft_lir_enter_prologue(weft_lir_function *fn);
void weft_lir_leave_prologue(weft_lir_function *fn, weft_lir_region *interrupted);

/* A few values that are computed on a fast path if a condition holds, as it nearly always does, and otherwise
 * on a slow path. Begin the fast path and build it, begin the slow path and build it, and then join the two.
 */
enum { WEFT_LIR_MAX_JOINED = 4 };
typedef struct weft_lir_paths {
    weft_lir_value *construct;
    uint32_t count;
    const weft_lir_variable *variables[WEFT_LIR_MAX_JOINED];
} weft_lir_paths;

weft_lir_paths weft_lir_begin_fast_path(weft_lir_value *condition);
void weft_lir_begin_slow_path(weft_lir_paths *paths, weft_lir_value *const *fast, uint32_t count);

/* `values` holds the slow path's values, and is given the joined ones. */
void weft_lir_join_paths(const weft_lir_paths *paths, weft_lir_value **values);

#endif
