/* The design of a kernel's code: which functions it has, and the tile of each. */
#ifndef WEFT_BACKEND_CPU_DESIGN_H
#define WEFT_BACKEND_CPU_DESIGN_H

#include "backend/cpu/tile.h"
#include "passes/box.h"

/* The general code is right for any cell. Where there is an interior it has just the border. */
enum { WEFT_GENERAL, WEFT_INTERIOR, WEFT_ZONE_COUNT };

/* See passes/tape.h. With no tape, the player does it all. */
enum { WEFT_PLAYER, WEFT_RECORDER, WEFT_ROLES_IN_ZONE };

typedef struct weft_routine {
    const weft_func *fn; /* NULL if there is none */
    weft_tile tile;
    weft_axes tape_axes;
} weft_routine;

typedef struct weft_design {
    weft_routine routines[WEFT_ZONE_COUNT][WEFT_ROLES_IN_ZONE];
    weft_assumptions assumptions; /* of the interior */
    bool has_own_grid;            /* see passes/regrid.h */
    bool has_joined_exits;        /* see passes/join_exits.c */
} weft_design;

weft_design weft_make_design(weft_job *job, const weft_func *fn, const weft_host *host);

#endif
