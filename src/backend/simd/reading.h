/* One read from an array while it is being vectorised, and the ways of doing it that loads.c chooses from. */
#ifndef WEFT_BACKEND_SIMD_READING_H
#define WEFT_BACKEND_SIMD_READING_H

#include "backend/simd/vectorizer.h"

enum { WEFT_MAX_SHUFFLED_STRIDE = 8 };

/* A read of some components of one cell in each lane of a part. Memory is read in units. A unit is an
 * element, or a whole cell that fits in 32 bits, as a pixel does. Offsets are always in elements. */
typedef struct weft_reading {
    const weft_vectorizer *g;
    const weft_inst *load; /* Any of the LOADs, which differ only in their components. */
    const weft_array_info *array;
    weft_lir_type element, unit;
    uint32_t unit_elements;
    uint32_t count, places[WEFT_MAX_VECTOR]; /* The units of the cell that are wanted. */
    weft_part part;
} weft_reading;

/* A value for each unit that is wanted. */
typedef struct weft_units {
    weft_lir_value *items[WEFT_MAX_VECTOR];
} weft_units;

static inline bool weft_has_separate_rows(const weft_reading *r) {
    return r->array->form & WEFT_ARRAY_OF_ROWS;
}

/* Records a kind of code that the read became, for `explain()`. */
static inline void weft_note_load_kind(const weft_reading *r, weft_load_kinds kind) {
    if (r->g->load_kinds)
        r->g->load_kinds[r->load->detail.read] |= kind | (r->g->is_precomputing ? WEFT_LOAD_PRECOMPUTED : 0);
}

/* ---- addresses.c ---- */

/* Returns the offset of the cell in the tile's first lane, counting only the axes whose indices vary no more
 * than `widest`. */
weft_lir_value *weft_first_offset(const weft_reading *r, weft_variation widest);

/* Returns an i32 offset for each lane, counting only the axes whose indices vary at least as much as
 * `narrowest`. */
weft_lir_value *weft_lane_offsets(const weft_reading *r, weft_variation narrowest);

/* Returns the number of elements from the array's first to its last, gaps included. It is a constant if the
 * shape was compiled in. */
weft_lir_value *weft_array_extent(const weft_reading *r);

/* Returns the address that offsets count from. An array whose rows lie apart is treated as the one row that
 * all lanes read. */
weft_lir_value *weft_array_start(const weft_reading *r);

weft_lir_value *weft_element_address(const weft_reading *r, weft_lir_value *offset);

/* Returns the address of one lane's cell. No index may be varying. */
weft_lir_value *weft_lane_address(const weft_reading *r, uint32_t lane);

/* Returns the lanes that may read, or NULL for all. */
weft_lir_value *weft_reading_lanes(const weft_reading *r);

/* Returns whether the guard holds in all lanes, worked out from scalars; or NULL if that cannot be done. */
weft_lir_value *weft_all_lanes_pass(const weft_reading *r, const weft_inst *guard);

/* Returns `address`, or where `is_valid` is false, that of enough zeros for any read. `is_valid` may be NULL.
 */
weft_lir_value *weft_address_if(const weft_reading *r, weft_lir_value *address, weft_lir_value *is_valid);

/* Loads a vector of units, `skipped` units after `address`. Unless `lanes` is NULL, the other lanes give 0.
 */
weft_lir_value *weft_load_units(const weft_reading *r, weft_lir_value *address, uint32_t skipped,
                                weft_lir_value *lanes);
bool weft_can_mask_loads(const weft_reading *r);

/* ---- shuffles.c, where strides are in units ---- */

/* Returns the number of units from the start of the lowest lane's cell to the end of the highest one's. */
uint32_t weft_strided_span(const weft_reading *r, int32_t stride);

/* Reads that span, which starts at the offset `lowest`; or zeros, if `is_valid` is given and is false. */
weft_units weft_load_span(const weft_reading *r, weft_lir_value *lowest, int32_t stride,
                          weft_lir_value *is_valid);

/* A window is two vectors of memory around the first lane's cell, or the whole of a shorter array. */
typedef struct weft_window {
    weft_lir_value *start;   /* Its offset. */
    weft_lir_value *deltas;  /* The distance from there to each lane's cell. */
    weft_lir_value *has_all; /* Whether the cells of all the lanes are inside, or NULL if that is certain. */
} weft_window;

bool weft_can_use_window(const weft_reading *r);
bool weft_is_array_within_window(const weft_reading *r);
weft_window weft_place_window(const weft_reading *r, weft_lir_value *lanes);
weft_units weft_load_window(const weft_reading *r, const weft_window *window);

/* ---- grouped_loads.c ---- */

/* The four elements of each lane's row that a read is loaded with. */
typedef struct weft_load_group {
    const weft_inst *leader; /* The group's first LOAD, from whose address they are found. */
    int32_t start;           /* The distance from the leader's element to the first of the four. */
    uint32_t place;          /* Which of the four is wanted. */
} weft_load_group;

bool weft_find_load_group(const weft_vectorizer *g, const weft_inst *load, weft_load_group *group);
weft_units weft_load_grouped(const weft_reading *r, const weft_load_group *group);

/* ---- transposed_loads.c ---- */

/* Reads cells of one element. A lane that may not read is left with any value. */
weft_units weft_load_transposed(const weft_reading *r, bool is_backward);

#endif
