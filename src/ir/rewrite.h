/* The driver of every pass that transforms the IR. A pass changes a function by building a new one from it,
 * through the builder, which folds constants as it goes. The rewriter walks the old function in order and
 * copies whatever the pass's hooks leave alone. On the way it drops branches on constants, and blocks that
 * are only ever left at their end. */
#ifndef WEFT_IR_REWRITE_H
#define WEFT_IR_REWRITE_H

#include "ir/builder.h"

typedef struct weft_rewriter weft_rewriter;

/* The callbacks of a pass, any of which may be NULL. A pass with state embeds the rewriter as its first
 * member. */
typedef struct weft_rewrite_hooks {
    /* Returns the new value for any instruction but a jump or a merge. The default is weft_rewrite_copy. */
    weft_inst *(*rewrite)(weft_rewriter *r, const weft_inst *old);
    /* Pushes the values that a LOOP, an EXIT or a REPEAT passes to its merges. The default pushes its
     * operands. */
    void (*pass_values)(weft_rewriter *r, const weft_inst *old, weft_insts *values);
    /* Receives the new merges, which stand for `old`'s carried values or for its results. */
    void (*take_values)(weft_rewriter *r, const weft_inst *old, const weft_insts *old_merges,
                        weft_inst *const *values);
    /* Runs before each region of an IF that is not folded away. */
    void (*enter_branch)(weft_rewriter *r, const weft_inst *old, uint32_t which);
} weft_rewrite_hooks;

struct weft_rewriter {
    weft_builder build;
    const weft_rewrite_hooks *hooks;
    weft_inst **map;   /* the new value or the new construct, by old id */
    weft_insts passed; /* a scratch list for the operands of each jump */
};

weft_func *weft_rewrite(weft_job *job, const weft_func *fn, weft_rewriter *r,
                        const weft_rewrite_hooks *hooks);

/* Rewrites `fn` into a function that is being built, at its builder's position. */
void weft_rewrite_into(weft_builder *b, const weft_func *fn, weft_rewriter *r,
                       const weft_rewrite_hooks *hooks);

/* Copies an instruction that is not a construct, and gives the copy another detail. */
weft_inst *weft_rewrite_as(weft_rewriter *r, const weft_inst *old, weft_detail detail);

/* Copies an instruction, or a construct with all that is in it. */
weft_inst *weft_rewrite_copy(weft_rewriter *r, const weft_inst *old);

/* Computes a value of a loop at the builder's position, from the carried values and what is outside the loop.
 */
weft_inst *weft_rewrite_again(weft_rewriter *r, const weft_inst *old, const weft_inst *loop);

/* Rewrites a region's instructions, except its final jump, at the builder's position. */
void weft_rewrite_contents(weft_rewriter *r, const weft_region *old);

/* Rewrites the region that holds `skipped` from its start up to `end`, apart from that instruction. */
void weft_rewrite_around(weft_rewriter *r, const weft_inst *skipped, const weft_inst *end);

/* Rewrites the instructions from `first` to the end of its region, the final jump included. */
void weft_rewrite_rest(weft_rewriter *r, const weft_inst *first);

/* Leaves a new construct with what stands for some old values. It does nothing in unreachable code. */
void weft_rewrite_exit(weft_rewriter *r, weft_inst *construct, const weft_insts *old_values);

/* Makes the results of a new construct that has just been closed stand for some old values. It does nothing
 * in unreachable code. */
void weft_rewrite_results(weft_rewriter *r, const weft_inst *construct, const weft_insts *old_values);

static inline weft_inst *weft_new_operand(const weft_rewriter *r, const weft_inst *old, uint32_t which) {
    return r->map[old->operands[which]->id];
}

#endif
