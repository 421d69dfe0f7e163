/* What a kernel shares with the plans and tasks that were made from it, and so may outlive it: its stream of
 * random numbers, and the warnings that it has given. */
#ifndef WEFT_RUNTIME_LINEAGE_H
#define WEFT_RUNTIME_LINEAGE_H

#include "base/map.h"
#include "runtime/program.h"

typedef struct weft_lineage {
    atomic_size_t references;
    uint64_t seed, run_count;
    const struct weft_variant *_Atomic on_host; /* what ran its last launch, if that was a rerun; else NULL */
    weft_warning_handler *on_warning;
    void *warning_user;
    weft_job storage; /* holds `warned` */
    weft_map warned;
} weft_lineage;

/* NULL when memory is short. */
weft_lineage *weft_lineage_create(void);
weft_lineage *weft_lineage_retain(weft_lineage *lineage);
void weft_lineage_release(weft_lineage *lineage);

/* The key of Math.random() in the next run. */
uint64_t weft_random_key(const weft_lineage *lineage);

/* The notice's position, if it has one, is in `program`. */
void weft_warn_once(weft_lineage *lineage, const weft_program *program, const weft_notice *notice);

#endif
