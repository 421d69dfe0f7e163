/* The vectoriser: turns the function for one cell into LIR that fills a rectangle of the grid, a tile at a
 * time.
 *
 *   %3 = load array0 thread.x        becomes      loop over the tiles {
 *   %4 = add %3, 1                                  %20:f32x8 = load (array0 + 4 * x)
 *   output %4                                       store (result + 4 * x), (add %20, 1)
 *                                                 }
 */
#ifndef WEFT_BACKEND_SIMD_VECTORIZE_H
#define WEFT_BACKEND_SIMD_VECTORIZE_H

#include "backend/simd/load_kinds.h"
#include "backend/simd/plan.h"
#include "lir/lir.h"

/* An entry computes the cells [x, x_end) by [y, y_end) of plane z. Its last tiles are moved back to end
 * there, if need be to before x or y. `scratch` and `precomputed` belong to the calling thread. `result`
 * repeats the first of `results`, since only an argument can promise that it overlaps nothing. */
typedef void weft_entry(const double *params, const void *const *arrays, void *result, void *const *results,
                        void *report, void *scratch, void *precomputed, ptrdiff_t x, ptrdiff_t x_end,
                        ptrdiff_t y, ptrdiff_t y_end, ptrdiff_t z, ptrdiff_t keeps_results_cached);

/* The names of the entries, by partition and then by stage, up to a NULL. */
extern const char *const weft_entry_names[];

/* What the caller has to know of the entries. */
typedef struct weft_vectorized {
    size_t scratch_bytes; /* The room that a thread's large local arrays need. */
    size_t precomputed_bytes[WEFT_PARTITION_COUNT];
    weft_load_kinds
        *load_kinds[WEFT_PARTITION_COUNT]; /* By read. They are NULL if the function lists no reads. */
    /* Whether the code is of no use, since it reads a WEFT_ARRAY_OF_ROWS in a way that needs one block. */
    bool needs_joined_rows;
} weft_vectorized;

/* Adds an entry to the module for each function of the plan. `reads` may be NULL. */
weft_vectorized weft_vectorize(weft_lir_module *module, const weft_codegen_plan *plan, const weft_host *host,
                               const weft_reads *reads);

#endif
