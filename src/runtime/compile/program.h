/* A program: the text of a kernel and its functions, with the variants compiled from it. There is one for
 * each text in the process, and it outlives its kernels for a while, because many programs make a new kernel
 * for every call. Any thread may use one. */
#ifndef WEFT_RUNTIME_COMPILE_PROGRAM_H
#define WEFT_RUNTIME_COMPILE_PROGRAM_H

#include <pthread.h>

#include "runtime/compile/variant.h"

typedef struct weft_program {
    struct weft_program *next_in_bucket;
    size_t references; /* under the registry's lock */
    uint64_t hash;
    weft_job storage; /* holds the sources */
    weft_sources sources;

    pthread_mutex_t lock;         /* of the rest */
    struct weft_family *families; /* the latest used first */
} weft_program;

/* program.c. Finds or compiles a variant that serves `call`, and gives the caller a reference to it. */
weft_status weft_program_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                 weft_error *error);
void weft_program_drop_variants(weft_program *program);

#endif
