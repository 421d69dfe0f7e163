/* The bounded cache of a program's variants. It finds one that serves a call, or has one compiled. */
#include "runtime/compile/program.h"

#include "base/memory.h"
#include "runtime/compile/specialization.h"

enum { MAX_FAMILIES = 64, MAX_VARIANTS = 32, MAX_SPECIALIZED_VARIANTS = 12 };

/* WIDE and HIGH are the sizes of the largest tile. A grid of at most NARROW columns is better run as
 * one row. */
enum { WIDE = 64, HIGH = 4, NARROW = 4 };

/* A family is the variants for one set of input kinds. It always has at least one. */
typedef struct weft_family {
    struct weft_family *next;
    /* The oldest comes first, because later variants have wider ranges and so run slower. */
    weft_variant *variants[MAX_VARIANTS];
    uint64_t last_uses[MAX_VARIANTS], use_count;
    uint32_t variant_count;
    weft_param_history histories[]; /* one for each param */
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

/* Unlinks and returns the call's family. If there is none, it makes room for one and returns NULL. */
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

static weft_range keep_to_one_side(weft_range sizes, double size, double least_large) {
    return weft_range_meet(sizes, size < least_large ? weft_range_whole(0, least_large - 1)
                                                     : weft_range_whole(least_large, WEFT_EXACT_IN_F64));
}

/* Narrows the ranges of the grid's sizes so that small and large grids get different variants. Code that must
 * handle a narrow or low grid cannot use the best tiles. */
static void separate_grids(weft_range *ranges, const double *sizes) {
    bool is_column = sizes[0] <= NARROW && sizes[1] * sizes[2] >= WIDE;
    ranges[0] = is_column ? weft_range_of(sizes[0]) : keep_to_one_side(ranges[0], sizes[0], WIDE);
    ranges[1] = keep_to_one_side(ranges[1], sizes[1], HIGH);
}

static void drop_least_used(family *f) {
    uint32_t at = 0;
    for (uint32_t i = 1; i < f->variant_count; i++)
        at = f->last_uses[i] < f->last_uses[at] ? i : at;
    weft_variant_release(f->variants[at]);
    for (f->variant_count--; at < f->variant_count; at++) {
        f->variants[at] = f->variants[at + 1];
        f->last_uses[at] = f->last_uses[at + 1];
    }
}

static weft_status add_variant(const weft_program *program, family *f, const weft_call *call,
                               weft_error *error) {
    weft_range *ranges = weft_allocate(call->params.count * sizeof *ranges);
    if (!ranges)
        return weft_fail_memory(error);
    for (uint32_t i = 0; i < call->params.count; i++)
        ranges[i] =
            weft_choose_range(&f->histories[i], (weft_role)call->roles.items[i], call->params.items[i]);
    separate_grids(&ranges[WEFT_PARAM_GRID_SIZE], &call->params.items[WEFT_PARAM_GRID_SIZE]);
    weft_variant *variant = NULL;
    weft_variant_spec spec = {program->sources, call, ranges, call->settings.device,
                              .may_specialize = f->variant_count < MAX_SPECIALIZED_VARIANTS};
    weft_status status = weft_variant_create(&spec, &variant, error);
    weft_free(ranges);
    WEFT_TRY(status);
    if (f->variant_count == MAX_VARIANTS)
        drop_least_used(f);
    f->variants[f->variant_count++] = variant;
    return WEFT_OK;
}

static weft_status find_in_family(const weft_program *program, family *f, const weft_call *call,
                                  weft_variant **variant, weft_error *error) {
    uint32_t at = 0;
    while (at < f->variant_count && !weft_variant_serves(f->variants[at], call))
        at++;
    if (at == f->variant_count) {
        WEFT_TRY(add_variant(program, f, call, error));
        at = f->variant_count - 1;
    }
    f->last_uses[at] = ++f->use_count;
    *variant = weft_variant_retain(f->variants[at]);
    return WEFT_OK;
}

static weft_status find_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                weft_error *error) {
    family *f = take_family(program, call);
    if (!f)
        f = weft_allocate(sizeof *f + call->params.count * sizeof(weft_param_history));
    if (!f)
        return weft_fail_memory(error);
    weft_status status = find_in_family(program, f, call, variant, error);
    if (f->variant_count == 0) {
        weft_free(f);
        return status;
    }
    f->next = program->families;
    program->families = f;
    return status;
}

weft_status weft_program_variant(weft_program *program, const weft_call *call, weft_variant **variant,
                                 weft_error *error) {
    pthread_mutex_lock(&program->lock);
    weft_status status = find_variant(program, call, variant, error);
    pthread_mutex_unlock(&program->lock);
    return status;
}
