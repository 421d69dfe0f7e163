/* Reads an element from a different address in each lane. */
#include "backend/simd/vectorizer.h"

/* A gather that the processor lacks is spelled out lane by lane, with a branch for each if it has a mask. It
 * is cheaper to have the idle lanes read the first element, and to drop what they read. */
weft_lir_value *weft_gather(const weft_vectorizer *g, weft_lir_type element, weft_lir_value *base,
                            weft_lir_value *offsets, uint32_t scale, weft_lir_value *mask) {
    if (!mask || (g->isa->has_gather && weft_lir_bytes(element) >= sizeof(float)))
        return weft_lir_gather(element, base, offsets, scale, mask);
    offsets = weft_lir_select(mask, offsets, weft_lir_like(offsets, 0));
    weft_lir_value *values = weft_lir_gather(element, base, offsets, scale, NULL);
    return weft_lir_select(mask, values, weft_lir_like(values, 0));
}
