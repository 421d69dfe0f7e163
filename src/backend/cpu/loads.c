/* Reads from arrays: a broadcast, a vector load or a gather, by how the lanes' addresses are related.
 *
 * An index is known to be valid only in lanes that are running and whose guard is true, so no other lane may
 * touch memory. */
#include <llvm-c/Target.h>

#include "backend/cpu/generator.h"

typedef struct reading {
    weft_generator *g;
    const weft_inst *load;
    const weft_array_info *array;
    LLVMTypeRef element;
    weft_part part;
} reading;

static LLVMValueRef alignment_of(const weft_generator *g, LLVMTypeRef element) {
    return weft_constant(g, WEFT_I32,
                         (double)LLVMABISizeOfType(LLVMGetModuleDataLayout(g->emit.module), element));
}

LLVMValueRef weft_offset_pointer(const weft_generator *g, LLVMTypeRef element, LLVMValueRef base,
                                 LLVMValueRef offset) {
    offset = weft_llvm_convert(&g->emit, offset, weft_llvm_type(&g->emit, WEFT_I64), true);
    return LLVMBuildGEP2(g->emit.builder, element, base, &offset, 1, "");
}

LLVMValueRef weft_gather(weft_generator *g, LLVMTypeRef element, LLVMValueRef base, LLVMValueRef offsets,
                         LLVMValueRef mask) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef zeros = LLVMConstNull(weft_llvm_shaped(element, offsets));
    LLVMValueRef every_lane =
        LLVMConstAllOnes(weft_llvm_shaped(weft_llvm_type(&g->emit, WEFT_BOOL), offsets));
    LLVMValueRef alignment = alignment_of(g, element);
    /* LLVM spells out a gather that the processor lacks, with a branch for each lane if it has a mask. */
    bool is_native = g->isa->has_gather && LLVMConstIntGetZExtValue(alignment) >= sizeof(float);
    if (mask && !is_native)
        offsets = LLVMBuildSelect(b, mask, offsets, weft_llvm_like(offsets, 0), "");
    LLVMValueRef pointers = weft_offset_pointer(g, element, base, offsets);
    LLVMValueRef values = weft_llvm_intrinsic(
        &g->emit, "llvm.masked.gather", (LLVMTypeRef[]){LLVMTypeOf(zeros), LLVMTypeOf(pointers)}, 2,
        (LLVMValueRef[]){pointers, alignment, mask && is_native ? mask : every_lane, zeros}, 4);
    return mask && !is_native ? LLVMBuildSelect(b, mask, values, zeros, "") : values;
}

static LLVMValueRef axis_stride(const reading *r, uint32_t axis, weft_type type) {
    return axis == 0
               ? weft_constant(r->g, type, r->array->components)
               : weft_generate_param(r->g, r->array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1, type);
}

/* The address in the tile's first lane, leaving out the axes whose indices vary. */
static LLVMValueRef first_address(const reading *r) {
    weft_generator *g = r->g;
    LLVMValueRef offset = weft_constant(g, WEFT_I64, r->load->detail.component);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (weft_is_varying(g, index) || weft_is_constant(index, 0))
            continue;
        LLVMValueRef wide =
            weft_llvm_convert(&g->emit, weft_scalar_of(g, index, r->part), LLVMTypeOf(offset), true);
        offset = LLVMBuildAdd(g->emit.builder, offset,
                              LLVMBuildMul(g->emit.builder, wide, axis_stride(r, axis, WEFT_I64), ""), "");
    }
    return weft_offset_pointer(g, r->element, g->arrays[r->load->detail.index], offset);
}

/* The lanes that may read, or NULL for all. A value that serves all rows is read for the lanes of any. */
static LLVMValueRef reading_lanes(const reading *r) {
    weft_generator *g = r->g;
    const weft_inst *guard = r->load->operands[0];
    LLVMValueRef running = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t row = 1; running && !g->tile.lanes[r->load->id].differs_by_row && row < g->tile.rows; row++)
        running = LLVMBuildOr(g->emit.builder, running,
                              g->mask.parts[weft_part_index(g, (weft_part){row, r->part.column})], "");
    return weft_both(g, running, weft_is_constant(guard, 1) ? NULL : weft_vector_of(g, guard, r->part));
}

/* Loads `type` from `address`, or zeros if `is_valid`, which may be NULL, is false. */
static LLVMValueRef load_if(const reading *r, LLVMTypeRef type, LLVMValueRef address, LLVMValueRef is_valid) {
    const weft_emitter *e = &r->g->emit;
    if (is_valid) {
        LLVMValueRef zeros = LLVMGetNamedGlobal(e->module, "zeros");
        if (!zeros) {
            LLVMTypeRef widest = LLVMArrayType2(weft_llvm_type(e, WEFT_F64), r->g->tile.width);
            zeros = LLVMAddGlobal(e->module, widest, "zeros");
            LLVMSetInitializer(zeros, LLVMConstNull(widest));
            LLVMSetLinkage(zeros, LLVMPrivateLinkage);
        }
        address = LLVMBuildSelect(e->builder, is_valid, address, zeros, "");
    }
    LLVMValueRef value = LLVMBuildLoad2(e->builder, type, address, "");
    LLVMSetAlignment(value, (unsigned)weft_element_bytes(r->array->element));
    return value;
}

static LLVMValueRef uniform_guard(const reading *r) {
    return weft_is_constant(r->load->operands[0], 1) ? NULL
                                                     : weft_scalar_of(r->g, r->load->operands[0], r->part);
}

/* Some lane of the tile is always running, but in a tile of several rows it may be another row's. NULL for
 * true. */
static LLVMValueRef is_row_running(const reading *r) {
    weft_generator *g = r->g;
    if (!g->mask.parts[0] || !g->tile.lanes[r->load->id].differs_by_row)
        return NULL;
    LLVMValueRef lanes = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t column = 1; column < g->tile.vectors; column++)
        lanes = LLVMBuildOr(g->emit.builder, lanes,
                            g->mask.parts[weft_part_index(g, (weft_part){r->part.row, column})], "");
    return weft_llvm_any(&g->emit, lanes);
}

static LLVMValueRef broadcast(const reading *r) {
    const weft_emitter *e = &r->g->emit;
    if (!weft_is_varying(r->g, r->load))
        return load_if(r, r->element, first_address(r), weft_both(r->g, is_row_running(r), uniform_guard(r)));
    LLVMValueRef lanes = reading_lanes(r);
    LLVMValueRef scalar = load_if(r, r->element, first_address(r), lanes ? weft_llvm_any(e, lanes) : NULL);
    LLVMValueRef vector = weft_llvm_splat(e, scalar, r->g->tile.width);
    return lanes ? LLVMBuildSelect(e->builder, lanes, vector, weft_llvm_like(vector, 0), "") : vector;
}

static LLVMValueRef gather(const reading *r, LLVMValueRef lanes) {
    weft_generator *g = r->g;
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef offsets =
        weft_llvm_splat(&g->emit, weft_constant(g, WEFT_I32, r->load->detail.component), g->tile.width);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (weft_is_constant(index, 0))
            continue;
        LLVMValueRef stride = axis_stride(r, axis, WEFT_I32);
        LLVMValueRef step =
            weft_is_uniform(g, index)
                ? weft_llvm_splat(&g->emit, LLVMBuildMul(b, weft_scalar_of(g, index, r->part), stride, ""),
                                  g->tile.width)
                : LLVMBuildMul(b, weft_vector_of(g, index, r->part),
                               weft_llvm_splat(&g->emit, stride, g->tile.width), "");
        offsets = LLVMBuildAdd(b, offsets, step, "");
    }
    return weft_gather(g, r->element, g->arrays[r->load->detail.index], offsets, lanes);
}

static LLVMValueRef load_vector(const reading *r, LLVMValueRef address) {
    weft_generator *g = r->g;
    LLVMTypeRef type = LLVMVectorType(r->element, g->tile.width);
    if (!g->mask.parts[0] && weft_is_uniform(g, r->load->operands[0]))
        return load_if(r, type, address, uniform_guard(r));
    LLVMValueRef lanes = reading_lanes(r);
    if (g->isa->has_mask_registers ||
        (g->isa->has_masked_loads && weft_element_bytes(r->array->element) >= sizeof(float)))
        return weft_llvm_intrinsic(
            &g->emit, "llvm.masked.load", (LLVMTypeRef[]){type, LLVMTypeOf(address)}, 2,
            (LLVMValueRef[]){address, alignment_of(g, r->element), lanes, LLVMConstNull(type)}, 4);
    weft_fork fork = weft_llvm_fork(&g->emit, weft_llvm_all(&g->emit, lanes));
    weft_llvm_turn(&g->emit, &fork, load_if(r, type, address, NULL));
    return weft_llvm_join(&g->emit, &fork, gather(r, lanes));
}

/* A clamped or wrapped x is consecutive everywhere but at the edges, and testing for that beats a gather. */
static LLVMValueRef load_if_consecutive(const reading *r) {
    weft_generator *g = r->g;
    const weft_emitter *e = &g->emit;
    LLVMValueRef x = weft_vector_of(g, r->load->operands[1], r->part);
    LLVMValueRef first = LLVMBuildExtractElement(e->builder, x, weft_constant(g, WEFT_I32, 0), "");
    LLVMValueRef run = LLVMBuildAdd(e->builder, weft_llvm_pick(e, x, NULL, 0, 0, g->tile.width),
                                    weft_lane_numbers(g, WEFT_I32, 0, 1), "");
    weft_fork fork = weft_llvm_fork(e, weft_llvm_all(e, LLVMBuildICmp(e->builder, LLVMIntEQ, x, run, "")));
    weft_llvm_turn(e, &fork, load_vector(r, weft_offset_pointer(g, r->element, first_address(r), first)));
    return weft_llvm_join(e, &fork, gather(r, reading_lanes(r)));
}

static LLVMValueRef read_elements(const reading *r) {
    weft_generator *g = r->g;
    weft_inst *const *operands = r->load->operands;
    int64_t stride = 0;
    if (!weft_load_stride(g->fn, g->tile.lanes, r->load, &stride)) {
        bool is_worth_testing = !g->emit.saves_code && g->tile.lanes[operands[1]->id].is_often_consecutive &&
                                r->array->components == 1 && weft_is_uniform(g, operands[2]) &&
                                weft_is_uniform(g, operands[3]);
        return is_worth_testing ? load_if_consecutive(r) : gather(r, reading_lanes(r));
    }
    if (stride == 0)
        return broadcast(r);
    if (stride != 1)
        return gather(r, reading_lanes(r));
    LLVMValueRef lanes_before = weft_constant(g, WEFT_I64, r->part.column * g->tile.width);
    return load_vector(r, weft_offset_pointer(g, r->element, first_address(r), lanes_before));
}

LLVMValueRef weft_generate_load(weft_generator *g, const weft_inst *load, weft_part part) {
    const weft_array_info *array = &g->fn->interface->arrays[load->detail.index];
    reading r = {g, load, array, weft_llvm_element_type(&g->emit, array->element), part};
    return weft_llvm_convert(&g->emit, read_elements(&r), weft_llvm_type(&g->emit, load->type),
                             weft_element_range(array->element).low < 0);
}
