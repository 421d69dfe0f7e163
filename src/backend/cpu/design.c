#include "backend/cpu/design.h"

#include "passes/interior.h"
#include "passes/passes.h"
#include "passes/regrid.h"
#include "passes/tape.h"

/* More functions for a larger one would cost more in compiling than they are likely to save. */
enum { MAX_SPLIT_SIZE = 1500 };

static uint32_t lane_count(const weft_host *host) {
    return host->isa->vector_bytes / sizeof(float);
}

/* Each cell of a scatter must run just once, and whole. So it has neither an interior nor a tape. Partial
 * results are too few to repay either. */
static bool may_be_split(const weft_func *fn) {
    return fn->insts.count <= MAX_SPLIT_SIZE && fn->interface->folding.kind != WEFT_SCATTERING &&
           !fn->interface->folding.is_of_partials;
}

static bool may_have_interior(const weft_func *fn, const weft_host *host) {
    weft_range width = weft_grid_of(fn->interface)[0].range;
    return may_be_split(fn) && !(host->disabled & WEFT_WITHOUT_INTERIOR) && width.low >= lane_count(host) &&
           width.high >= 2 * lane_count(host);
}

/* A border is too thin for a row's or a column's tape to be played often. */
static unsigned tape_kinds(const weft_func *fn, const weft_host *host, bool is_border) {
    unsigned hoisting = host->disabled & WEFT_WITHOUT_HOISTING ? 0 : WEFT_PLANE_TAPE | WEFT_ROW_TAPE;
    unsigned packing = host->disabled & (WEFT_WITHOUT_PACKING | WEFT_WITHOUT_STRIPS) ? 0 : WEFT_COLUMN_TAPE;
    return !may_be_split(fn) ? 0 : is_border ? hoisting & WEFT_PLANE_TAPE : hoisting | packing;
}

static void design_zone(weft_job *job, const weft_func *fn, const weft_host *host, bool is_border,
                        weft_routine *routines) {
    weft_tape tape = weft_make_tape(job, fn, tape_kinds(fn, host, is_border), lane_count(host));
    weft_tile tile = is_border ? weft_tile_of(job, tape.player, host, 1, 1)
                               : weft_choose_tile(job, tape.player, host, tape.axes);
    routines[WEFT_PLAYER] = (weft_routine){tape.player, tile, tape.axes};
    if (tape.recorder)
        routines[WEFT_RECORDER] =
            (weft_routine){tape.recorder,
                           weft_tile_of(job, tape.recorder, host, tape.axes & WEFT_ALONG_Y ? tile.rows : 1,
                                        tape.axes & WEFT_ALONG_X ? tile.vectors : 1),
                           tape.axes};
}

weft_design weft_make_design(weft_job *job, const weft_func *fn, const weft_host *host) {
    const weft_func *joined = host->disabled & WEFT_WITHOUT_JOINS ? fn : weft_join_exits(job, fn);
    const weft_func *general =
        host->disabled & WEFT_WITHOUT_REGRID ? joined : weft_regrid(job, joined, lane_count(host));
    weft_design design = {.has_own_grid = general != joined, .has_joined_exits = joined != fn};
    const weft_func *interior =
        may_have_interior(general, host) ? weft_make_interior(job, general, &design.assumptions) : NULL;
    design_zone(job, general, host, interior, design.routines[WEFT_GENERAL]);
    if (interior)
        design_zone(job, interior, host, false, design.routines[WEFT_INTERIOR]);
    else
        design.assumptions = (weft_assumptions){0};
    return design;
}
