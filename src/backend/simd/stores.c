/* The stores of a tile's results. */
#include <string.h>

#include "backend/simd/vectorizer.h"

/* One vector from `count` of them, with the first lane of each, then the second, and so on. */
static LLVMValueRef interleave(weft_vectorizer *g, LLVMValueRef *vectors, uint32_t count) {
    const weft_emitter *e = &g->emit;
    uint32_t width = g->tile.width;
    if (count == 1)
        return vectors[0];
    LLVMValueRef order[WEFT_MAX_VECTOR * WEFT_MAX_LANES];
    for (uint32_t i = 0; i < count * width; i++)
        order[i] = LLVMConstInt(weft_llvm_type(e, WEFT_I32), i % count * width + i / count, false);
    LLVMValueRef low = weft_llvm_pick(e, vectors[0], vectors[1], 0, 1, 2 * width);
    LLVMValueRef high = count > 2 ? weft_llvm_pick(e, vectors[2], vectors[count - 1], 0, 1, 2 * width) : low;
    return LLVMBuildShuffleVector(e->builder, low, high, LLVMConstVector(order, count * width), "");
}

static LLVMValueRef result_stride(weft_vectorizer *g, uint32_t result, uint32_t axis) {
    if (axis == 0)
        return weft_constant(g, WEFT_I64, g->fn->interface->result_components[result]);
    LLVMValueRef size = weft_generate_param(g, g->fn->interface->grid_param + axis - 1, WEFT_I64);
    LLVMValueRef filled = LLVMBuildMul(g->emit.builder, size, result_stride(g, result, axis - 1), "");
    if (result > 0)
        return filled;
    return LLVMBuildAdd(g->emit.builder, filled,
                        weft_generate_param(g, WEFT_PARAM_RESULT_GAP + axis - 1, WEFT_I64), "");
}

static LLVMValueRef first_cell_of(weft_vectorizer *g, uint32_t result, weft_part part, LLVMTypeRef element) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef address = g->results[result];
    double within_tile[] = {part.column * g->tile.width, part.row, 0};
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        if (weft_grid_of(g->fn->interface)[axis].range.high == 1)
            continue;
        LLVMValueRef index =
            LLVMBuildAdd(b, g->origin[axis], weft_constant(g, WEFT_I64, within_tile[axis]), "");
        address = weft_offset_pointer(g, element, address,
                                      LLVMBuildMul(b, index, result_stride(g, result, axis), ""));
    }
    return address;
}

/* `lanes` may be NULL. */
static void store(const weft_vectorizer *g, LLVMValueRef elements, LLVMValueRef address, LLVMValueRef lanes) {
    unsigned alignment = (unsigned)weft_element_bytes(g->fn->interface->result_element);
    if (lanes)
        weft_llvm_intrinsic(
            &g->emit, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(elements), LLVMTypeOf(address)}, 2,
            (LLVMValueRef[]){elements, address, weft_constant(g, WEFT_I32, alignment), lanes}, 4);
    else
        LLVMSetAlignment(LLVMBuildStore(g->emit.builder, elements, address), alignment);
}

/* A result that no cache can hold is written past the caches, which saves reading the lines that it replaces.
 * That takes whole lines, one after another. */
bool weft_streams_results(const weft_vectorizer *g) {
    enum { LEAST_BYTES = 48 << 20 };
    const weft_interface *interface = g->fn->interface;
    const weft_param *grid = weft_grid_of(interface);
    return interface->result_count == 1 && interface->result_components[0] == 1 && g->outputs[0][0] &&
           interface->result_element == WEFT_FLOAT32 && !g->tile.strip_tiles && g->tile.rows == 1 &&
           grid[0].range.low * grid[1].range.low * grid[2].range.low * sizeof(float) >= LEAST_BYTES;
}

static void stream_if_aligned(const weft_vectorizer *g, LLVMValueRef elements, LLVMValueRef address) {
    const weft_emitter *e = &g->emit;
    LLVMValueRef place = LLVMBuildPtrToInt(e->builder, address, weft_llvm_type(e, WEFT_I64), "");
    LLVMValueRef excess =
        LLVMBuildAnd(e->builder, place, weft_llvm_like(place, g->isa->vector_bytes - 1), "");
    weft_fork fork = weft_llvm_fork(e, LLVMBuildIsNull(e->builder, excess, ""));
    LLVMValueRef streamed = LLVMBuildStore(e->builder, elements, address);
    LLVMMetadataRef one = LLVMValueAsMetadata(weft_constant(g, WEFT_I32, 1));
    LLVMSetAlignment(streamed, g->isa->vector_bytes);
    LLVMSetMetadata(streamed, LLVMGetMDKindIDInContext(e->context, "nontemporal", strlen("nontemporal")),
                    LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, &one, 1)));
    weft_llvm_turn(e, &fork, place);
    store(g, elements, address, NULL);
    weft_llvm_join(e, &fork, place);
}

/* A wide cell is stored a few components at a time, lane by lane. */
static void store_part(weft_vectorizer *g, uint32_t result, weft_part part) {
    const weft_emitter *e = &g->emit;
    uint32_t total = g->fn->interface->result_components[result];
    LLVMTypeRef element = weft_llvm_element_type(e, g->fn->interface->result_element);
    LLVMValueRef mask = g->mask.parts[weft_part_index(g, part)];
    LLVMValueRef address = first_cell_of(g, result, part, element);
    for (uint32_t first = 0; first < total; first += WEFT_MAX_VECTOR) {
        uint32_t count = total - first < WEFT_MAX_VECTOR ? total - first : WEFT_MAX_VECTOR;
        LLVMValueRef components[WEFT_MAX_VECTOR] = {0};
        for (uint32_t i = 0; i < count; i++)
            components[i] =
                weft_llvm_convert(e, weft_vector_of(g, g->outputs[result][first + i], part), element, true);
        LLVMValueRef cells = interleave(g, components, count);
        if (!mask && weft_streams_results(g))
            stream_if_aligned(g, cells, address);
        else if (count == total)
            store(g, cells, address,
                  mask ? interleave(g, (LLVMValueRef[]){mask, mask, mask, mask}, count) : NULL);
        for (uint32_t lane = 0; count < total && lane < g->tile.width; lane++)
            store(g, weft_llvm_pick(e, cells, NULL, (int)(lane * count), 1, count),
                  weft_offset_pointer(g, element, address, weft_constant(g, WEFT_I64, lane * total + first)),
                  mask ? weft_llvm_pick(e, mask, NULL, (int)lane, 0, count) : NULL);
    }
}

void weft_store_results(weft_vectorizer *g) {
    for (uint32_t result = 0; result < g->fn->interface->result_count; result++)
        for (uint32_t i = 0; g->outputs[result][0] && i < weft_part_count(g); i++)
            store_part(g, result, weft_part_at(g, i));
}
