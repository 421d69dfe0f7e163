/* What the files that generate reads from arrays share. */
#ifndef WEFT_BACKEND_SIMD_READING_H
#define WEFT_BACKEND_SIMD_READING_H

#include "backend/simd/vectorizer.h"

enum { WEFT_MAX_SHUFFLED_STRIDE = 8 };

/* A read of some components of one cell in each lane of a part. Memory is read in units. A unit is an
 * element, or a whole cell that fits in 32 bits, as a pixel does. Offsets are always in elements. */
typedef struct weft_reading {
    weft_vectorizer *g;
    const weft_inst *load; /* any of the LOADs, which differ only in their components */
    const weft_array_info *array;
    LLVMTypeRef element, unit;
    uint32_t unit_elements;
    uint32_t count, places[WEFT_MAX_VECTOR]; /* of the units that are wanted, within the cell */
    weft_part part;
} weft_reading;

/* A value for each unit that is wanted. */
typedef struct weft_units {
    LLVMValueRef items[WEFT_MAX_VECTOR];
} weft_units;

static inline void weft_note_load_kind(const weft_reading *r, weft_load_kinds way) {
    if (r->g->load_kinds)
        r->g->load_kinds[r->load->detail.read] |= way | (r->g->is_precomputing ? WEFT_LOAD_PRECOMPUTED : 0);
}

/* addresses.c */

/* An i64: the cell's offset in the tile's first lane, from the axes that are no more spread than `widest`. */
LLVMValueRef weft_first_offset(const weft_reading *r, weft_variation widest);

/* An i32 for each lane, from the axes that are at least as spread as `narrowest`. */
LLVMValueRef weft_lane_offsets(const weft_reading *r, weft_variation narrowest);

/* An i64: the elements from the array's first to its last, gaps included. A constant if the shape is. */
LLVMValueRef weft_array_extent(const weft_reading *r);
LLVMValueRef weft_element_address(const weft_reading *r, LLVMValueRef offset);

/* The lanes that may read, or NULL for all. */
LLVMValueRef weft_reading_lanes(const weft_reading *r);

/* `address`, or that of enough zeros for any read if `is_valid`, which may be NULL, is false. */
LLVMValueRef weft_address_if(const weft_reading *r, LLVMValueRef address, LLVMValueRef is_valid);

/* Of a vector of units, `skipped` units after `address`. `lanes` may be NULL; the others give 0. */
LLVMValueRef weft_load_units(const weft_reading *r, LLVMValueRef address, uint32_t skipped,
                             LLVMValueRef lanes);
bool weft_can_mask_loads(const weft_reading *r);

/* shuffles.c. Strides are in units. */

/* The units from the start of the lowest lane's cell to the end of the highest one's. */
uint32_t weft_strided_span(const weft_reading *r, int32_t stride);

/* Reads just that span, which starts at `lowest`. */
weft_units weft_load_strided(const weft_reading *r, LLVMValueRef lowest, int32_t stride);

/* Two vectors of memory around the first lane's cell, or the whole of a shorter array. */
typedef struct weft_window {
    LLVMValueRef start;   /* an i64 offset */
    LLVMValueRef deltas;  /* from there to each lane's cell */
    LLVMValueRef has_all; /* the cells of `lanes` are inside; NULL if that is certain */
} weft_window;

bool weft_can_use_window(const weft_reading *r);
bool weft_is_array_within_window(const weft_reading *r);
weft_window weft_place_window(const weft_reading *r, LLVMValueRef lanes);
weft_units weft_load_window(const weft_reading *r, const weft_window *window);

/* walks.c. For cells of one element. Lanes that may not read are left with anything. */
weft_units weft_load_walking(const weft_reading *r, bool is_backward);

#endif
