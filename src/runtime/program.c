/* The bounded cache of a program's variants. */
#include "runtime/program.h"

#include <string.h>

#include "base/memory.h"
#include "runtime/history.h"
#include "runtime/placement.h"

enum { MAX_FAMILIES = 64, MAX_VARIANTS = 32 };

/* The variants for one set of kinds. It always has at least one. */
typedef struct weft_family {
    struct weft_family *next;
    weft_variant *variants[MAX_VARIANTS]; /* the latest used first */
    uint32_t variant_count;
    weft_history histories[]; /* by param */
} family;

static void destroy_families(family *first) {
    while (first) {
        family *next = first->next;
        for (uint32_t i = 0; i < first->variant_count; i++)
            weft_variant_release(first->variants[i]);
        weft_free(first);
        first = next;
    }
}

void weft_program_drop_variants(weft_program *program) {
    destroy_families(program->families);
    program->families = NULL;
}

/* Unlinks the call's family, if there is one. Otherwise makes room for it. */
static family *take_family(weft_program *program, const weft_call *call) {
    uint32_t count = 0;
    for (family **link = &program->families; *link; link = &(*link)->next) {
        family *f = *link;
        if (weft_variant_has_kinds(f->variants[0], call)) {
            *link = f->next;
            return f;
        }
        if (++count == MAX_FAMILIES) {
            *link = NULL;
            destroy_families(f);
            break;
        }
    }
    return NULL;
}

static weft_status add_variant(const weft_program *program, family *f, const weft_call *call,
                               weft_error *error) {
    weft_range *ranges = weft_allocate(call->params.count * sizeof *ranges);
    if (!ranges)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < call->params.count; i++)
        ranges[i] =
            weft_choose_range(&f->histories[i], (weft_role)call->roles.items[i], call->params.items[i]);
    weft_variant *variant = NULL;
    weft_status status = weft_place_variant(program->sources, call, ranges, &variant, error);
    weft_free(ranges);
    WEFT_TRY(status);
    if (f->variant_count == MAX_VARIANTS)
        weft_variant_release(f->variants[--f->variant_count]);
    f->variants[f->variant_count++] = variant;
    return WEFT_OK;
}

/* Leaves a variant that serves the call first in the family. */
static weft_status bring_forward(const weft_program *program, family *f, const weft_call *call,
                                 weft_error *error) {
    uint32_t at = 0;
    while (at < f->variant_count && !weft_variant_serves(f->variants[at], call))
        at++;
    if (at == f->variant_count) {
        WEFT_TRY(add_variant(program, f, call, error));
        at = f->variant_count - 1;
    }
    weft_variant *found = f->variants[at];
    memmove((void *)(f->variants + 1), (const void *)f->variants, at * sizeof(weft_variant *));
    f->variants[0] = found;
    return WEFT_OK;
}

static weft_status find_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                weft_error *error) {
    family *f = take_family(program, call);
    if (!f)
        f = weft_allocate(sizeof *f + call->params.count * sizeof(weft_history));
    if (!f)
        return weft_fail_memory(error);
    weft_status status = bring_forward(program, f, call, error);
    if (f->variant_count == 0) {
        weft_free(f);
        return status;
    }
    f->next = program->families;
    program->families = f;
    if (status == WEFT_OK)
        *variant = weft_variant_retain(f->variants[0]);
    return status;
}

weft_status weft_program_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                 weft_error *error) {
    pthread_mutex_lock(&program->lock);
    weft_status status = find_variant(program, call, variant, error);
    pthread_mutex_unlock(&program->lock);
    return status;
}
