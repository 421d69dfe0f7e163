/* A pass changes a function by building a new one from it, through the builder, which folds as it goes. The
 * rewriter walks the old function in order and copies whatever the pass's hooks leave alone. On the way it
 * drops branches on constants, and blocks that are only ever left at their end. */
#ifndef WEFT_IR_REWRITE_H
#define WEFT_IR_REWRITE_H

#include "ir/builder.h"

typedef struct weft_rewriter weft_rewriter;

/* Any of these may be NULL. A pass with state embeds the rewriter as its first member. */
typedef struct weft_rewrite_hooks {
    /* Returns the new value for any instruction but a jump or a merge. The default is weft_rewrite_copy. */
    weft_inst *(*rewrite)(weft_rewriter *r, const weft_inst *old);
    /* Pushes the values that a LOOP, an EXIT or a REPEAT passes. By default, its operands. */
    void (*pass_values)(weft_rewriter *r, const weft_inst *old, weft_insts *values);
    /* Takes those values where they arrive: as `old`'s carried values or as its results. */
    void (*take_values)(weft_rewriter *r, const weft_inst *old, const weft_insts *old_merges,
                        weft_inst *const *values);
    /* Comes before each region of an IF that stays one. */
    void (*enter_branch)(weft_rewriter *r, const weft_inst *old, uint32_t which);
} weft_rewrite_hooks;

struct weft_rewriter {
    weft_builder build;
    const weft_rewrite_hooks *hooks;
    weft_inst **map;   /* by old id: the new value, or the new construct */
    weft_insts passed; /* reused from jump to jump */
};

weft_func *weft_rewrite(weft_job *job, const weft_func *fn, weft_rewriter *r,
                        const weft_rewrite_hooks *hooks);

/* The same into a function that is being built, where its builder stands. */
void weft_rewrite_into(weft_builder *b, const weft_func *fn, weft_rewriter *r,
                       const weft_rewrite_hooks *hooks);

/* Copies an instruction that is no construct, but for its detail. */
weft_inst *weft_rewrite_as(weft_rewriter *r, const weft_inst *old, weft_detail detail);

/* Copies an instruction, or a construct with all that is in it. */
weft_inst *weft_rewrite_copy(weft_rewriter *r, const weft_inst *old);

/* Rewrites a region's instructions, but for its jump, where the builder stands. */
void weft_rewrite_contents(weft_rewriter *r, const weft_region *old);

static inline weft_inst *weft_new_operand(const weft_rewriter *r, const weft_inst *old, uint32_t which) {
    return r->map[old->operands[which]->id];
}

#endif
