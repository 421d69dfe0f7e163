/* Holds the two short sequences of passes that clean up after another pass has rewritten a function. */
#include "passes/run.h"

weft_func *weft_prune(weft_job *job, weft_func *fn) {
    fn = weft_verified(job, fn, "a rewrite");
    RUN(weft_simplify);
    return fn;
}

weft_func *weft_reoptimize(weft_job *job, weft_func *fn) {
    fn = weft_prune(job, fn);
    RUN(weft_rebase_counters);
    RUN(weft_fold_by_ranges);
    RUN(weft_convert_ifs);
    RUN(weft_simplify);
    return fn;
}
