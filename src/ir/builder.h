/* Builds an IR function from top to bottom. Pure instructions go through constant folding and common
 * subexpression elimination as they are added, so the builder may return an existing value. It drops whatever
 * is added where control cannot reach. */
#ifndef WEFT_IR_BUILDER_H
#define WEFT_IR_BUILDER_H

#include "ir/ir.h"

enum { WEFT_MAX_PURE_OPERANDS = 4 };

typedef struct weft_builder {
    weft_job *job;
    weft_func *fn;
    weft_region *region; /* the region that instructions are appended to */
    weft_inst **known;   /* a hash table of the pure instructions */
    uint32_t known_count, known_capacity;
} weft_builder;

/* Starts an empty function that has `model`'s interface, reports and precision. It gets copies of the locals,
 * since passes renumber and retype them while `model` may stay in use. A GET or a SET that is built with one
 * of `model`'s locals refers to the copy. */
weft_builder weft_builder_start(weft_job *job, const weft_func *model);

/* Adds an instruction without trying to simplify it. A pure one may still be shared. */
weft_inst *weft_build_verbatim(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                               weft_inst *const *operands);

/* Returns the value of an instruction, which it adds unless the rules of peephole.c find a simpler one. */
weft_inst *weft_build(weft_builder *b, weft_op op, weft_type type, weft_detail detail,
                      weft_inst *const *operands);

weft_inst *weft_build_constant(weft_builder *b, weft_type type, double number);
weft_inst *weft_build_leaf(weft_builder *b, weft_op op, weft_type type, uint32_t index);

/* These build ops whose type follows from their operands. */
weft_inst *weft_build_unary(weft_builder *b, weft_op op, weft_inst *operand);
weft_inst *weft_build_binary(weft_builder *b, weft_op op, weft_inst *left, weft_inst *right);
weft_inst *weft_build_with(weft_builder *b, weft_op op, weft_inst *left, double right);
weft_inst *weft_build_select(weft_builder *b, weft_inst *condition, weft_inst *if_true, weft_inst *if_false);

/* Builds a CONVERT, an UNSIGNED, a TO_INT32 or a TO_INDEX. */
weft_inst *weft_build_cast(weft_builder *b, weft_op op, weft_type type, weft_inst *operand);
weft_inst *weft_build_convert(weft_builder *b, weft_type type, weft_inst *operand);

weft_local *weft_build_local(weft_builder *b, weft_type type, uint32_t length);
weft_inst *weft_build_get(weft_builder *b, weft_local *local, weft_inst *guard, weft_inst *index);
void weft_build_set(weft_builder *b, weft_local *local, weft_inst *guard, weft_inst *index, weft_inst *value);

/* Builds code that fails the launch with this notice wherever `condition` holds. */
void weft_build_failure(weft_builder *b, weft_inst *condition, weft_notice notice);

/* Adds a construct and goes into its first region. A loop's carried values exist from here on. */
weft_inst *weft_build_open(weft_builder *b, weft_op op, weft_inst *const *operands, uint32_t count);
void weft_build_else(weft_builder *b, weft_inst *branch);
void weft_build_exit(weft_builder *b, weft_inst *construct, weft_inst *const *values, uint32_t count);
void weft_build_repeat(weft_builder *b, weft_inst *const *values, uint32_t count);

/* Ends the construct and continues after it, where its results are visible. Like weft_build_else, it adds an
 * exit with no values to a region whose end can still be reached. */
void weft_build_close(weft_builder *b, weft_inst *construct);

/* Opens a loop whose first carried value counts up to `end`, and whose results are the other carried values.
 */
weft_inst *weft_build_open_counted(weft_builder *b, weft_inst *const *first, uint32_t count, weft_inst *end);

/* Closes such a loop. It fills in the first of the `next` values. */
void weft_build_close_counted(weft_builder *b, weft_inst *loop, weft_inst **next, uint32_t count);

static inline bool weft_is_reachable(const weft_builder *b) {
    return !b->region->is_ended;
}

#endif
