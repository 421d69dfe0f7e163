#include "front/artefacts/rewriter.h"

/* Coverage tools may run last, so counters go first. */
static void rewrite(weft_walker *walker, weft_node *node) {
    weft_rewriter *rewriter = (weft_rewriter *)walker;
    weft_remove_counters(rewriter, node);
    weft_undo_helper_call(rewriter, node);
    weft_restore_for_of(rewriter, node);
}

weft_nodes weft_undo_artefacts(weft_job *job, weft_node *function, const weft_map *declared) {
    weft_rewriter rewriter = {.walker = {.job = job, .leave = rewrite}, .declared = declared};
    weft_walk(&rewriter.walker, function);
    return rewriter.steps;
}
