/* A program is the source text of a kernel and its functions, with the variants compiled from it. The process
 * has one program for each text. It outlives its kernels for a while, because many applications make a new
 * kernel for every call. Any thread may use a program. */
#ifndef WEFT_RUNTIME_COMPILE_PROGRAM_H
#define WEFT_RUNTIME_COMPILE_PROGRAM_H

#include <pthread.h>

#include "runtime/compile/variant.h"

typedef struct weft_program {
    struct weft_program *next_in_bucket;
    size_t references; /* The registry's lock guards this. */
    uint64_t hash;
    weft_job storage; /* the arena of `sources` */
    weft_sources sources;

    pthread_mutex_t lock;         /* It guards `families`. */
    struct weft_family *families; /* the cached variants, with the most recently used family first */
} weft_program;

/* Finds or compiles a variant that serves `call`, and gives the caller a reference to it. */
weft_status weft_program_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                 weft_error *error);
/* Releases all the cached variants. */
void weft_program_drop_variants(weft_program *program);

#endif
