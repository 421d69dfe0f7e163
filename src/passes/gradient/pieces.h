/* States where a site adds, as linear sums of the cell's place and the trips of the loops around it.
 *
 * Those are the site's sources. A source is split into digits where the index divides it. An index that makes
 * a choice has a piece for each outcome, with the constraints under which that is the outcome:
 *
 *   a[Math.floor(x / 4)]     x = 4q + r, and the index is q
 *   a[Math.max(x - 1, 0)]    the index is x - 1 for x from 1 on, and is 0 for x = 0 */
#ifndef WEFT_PASSES_GRADIENT_PIECES_H
#define WEFT_PASSES_GRADIENT_PIECES_H

#include "ir/derivative.h"
#include "ir/ir.h"
#include "passes/analysis/integer_system.h"

enum {
    WEFT_MAX_NEST = 6, /* the loops around a site */
    WEFT_MAX_SOURCES = WEFT_AXIS_COUNT + WEFT_MAX_NEST,
    WEFT_MAX_DIGITS = 14,
    WEFT_MAX_OFFSETS = 6,
    WEFT_MAX_PIECE_CONSTRAINTS = 16
};

/* A source is the sum of its digits, each times its weight. */
typedef struct weft_digit {
    double source; /* an axis of the grid, or WEFT_AXIS_COUNT plus the depth of a loop */
    double weight;
    double low, extent; /* It takes `extent` values, from `low` on. */
} weft_digit;

/* The cells and trips in which a piece holds. It has no padding, because it is compared as bytes. */
typedef struct weft_domain {
    uint32_t digit_count, constraint_count;
    weft_digit digits[WEFT_MAX_DIGITS];
    weft_linear constraints[WEFT_MAX_PIECE_CONSTRAINTS]; /* sums of the digits that are at least 0 */
} weft_domain;

typedef struct weft_piece {
    const weft_inst *site;
    weft_domain domain;
    /* The unknowns of these are the digits, and from WEFT_MAX_DIGITS on the offsets. An array that is read
     * flat has the position of the cell in the first. */
    weft_linear indices[WEFT_AXIS_COUNT];
    const weft_inst *offsets[WEFT_MAX_OFFSETS]; /* whole numbers that are made from params alone */
} weft_piece;

typedef WEFT_VECTOR(weft_piece *) weft_pieces;

/* Returns whether each value of the backward function is made from params and constants alone, by id. */
const bool *weft_find_uniform(weft_job *job, const weft_func *fn);

/* Lists the loops around an instruction, outermost first, and returns how many there are. If they are more
 * than WEFT_MAX_NEST it lists none. */
uint32_t weft_list_nest(const weft_inst *inst, const weft_inst **loops);

/* Returns the value of a param, and compiles it in. */
double weft_pin_param(const weft_func *fn, uint32_t index);

/* Adds the pieces of a site, or returns false and adds none if its index is not of that kind. */
bool weft_find_pieces(weft_job *job, const weft_func *fn, const weft_derivation *d, const bool *is_uniform,
                      const weft_inst *site, weft_pieces *pieces);

#endif
