/* Where a read's cells lie, and which lanes may touch them. */
#include "backend/simd/reading.h"

enum { MAX_WIDENED_DEPTH = 4 };

LLVMValueRef weft_offset_pointer(const weft_vectorizer *g, LLVMTypeRef element, LLVMValueRef base,
                                 LLVMValueRef offset) {
    offset = weft_llvm_convert(&g->emit, offset, weft_llvm_type(&g->emit, WEFT_I64), true);
    return LLVMBuildGEP2(g->emit.builder, element, base, &offset, 1, "");
}

LLVMValueRef weft_element_address(const weft_reading *r, LLVMValueRef offset) {
    return weft_offset_pointer(r->g, r->element, r->g->arrays[r->load->detail.index], offset);
}

static LLVMValueRef axis_stride(const weft_reading *r, uint32_t axis, weft_type type) {
    return axis == 0
               ? weft_constant(r->g, type, r->array->components)
               : weft_generate_param(r->g, r->array->first_param + WEFT_ARRAY_PARAM_STRIDE + axis - 1, type);
}

/* An index that is not varying, worked out in 64 bits as far as that is the same. LLVM can then fold its
 * constants into the address, and step the rest along with the loops. */
static LLVMValueRef wide_index(const weft_reading *r, const weft_inst *index, int depth) {
    weft_vectorizer *g = r->g;
    LLVMBuilderRef b = g->emit.builder;
    if (index->op == WEFT_OP_THREAD) {
        uint32_t row = g->tile.lanes[index->id].differs_by_row ? r->part.row : 0;
        return LLVMBuildAdd(b, g->origin[index->detail.index], weft_constant(g, WEFT_I64, row), "");
    }
    if (!g->tile.lanes[index->id].never_wraps || depth == MAX_WIDENED_DEPTH || g->emit.saves_code)
        return weft_llvm_convert(&g->emit, weft_scalar_of(g, index, r->part),
                                 weft_llvm_type(&g->emit, WEFT_I64), true);
    LLVMValueRef left = wide_index(r, index->operands[0], depth + 1);
    LLVMOpcode op = index->op == WEFT_OP_ADD ? LLVMAdd : index->op == WEFT_OP_SUB ? LLVMSub : LLVMMul;
    return LLVMBuildBinOp(b, op, left, wide_index(r, index->operands[1], depth + 1), "");
}

LLVMValueRef weft_first_offset(const weft_reading *r, weft_variation widest) {
    weft_vectorizer *g = r->g;
    LLVMValueRef offset = weft_constant(g, WEFT_I64, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (g->tile.lanes[index->id].spread > widest || weft_is_constant(index, 0))
            continue;
        LLVMValueRef wide = wide_index(r, index, 0);
        offset = LLVMBuildAdd(g->emit.builder, offset,
                              LLVMBuildMul(g->emit.builder, wide, axis_stride(r, axis, WEFT_I64), ""), "");
    }
    return offset;
}

LLVMValueRef weft_lane_offsets(const weft_reading *r, weft_variation narrowest) {
    weft_vectorizer *g = r->g;
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef offsets = weft_lane_numbers(g, WEFT_I32, 0, 0);
    for (uint32_t axis = WEFT_AXIS_COUNT; axis-- > 0;) {
        const weft_inst *index = r->load->operands[1 + axis];
        if (g->tile.lanes[index->id].spread < narrowest || weft_is_constant(index, 0))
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
    return offsets;
}

LLVMValueRef weft_array_extent(const weft_reading *r) {
    weft_vectorizer *g = r->g;
    LLVMBuilderRef b = g->emit.builder;
    LLVMValueRef zero = weft_constant(g, WEFT_I64, 0);
    LLVMValueRef extent = axis_stride(r, 0, WEFT_I64);
    LLVMValueRef is_empty = weft_constant(g, WEFT_BOOL, 0);
    for (uint32_t axis = 0; axis < r->array->rank; axis++) {
        LLVMValueRef size =
            weft_generate_param(g, r->array->first_param + WEFT_ARRAY_PARAM_SIZE + axis, WEFT_I64);
        LLVMValueRef last = LLVMBuildSub(b, size, weft_llvm_like(size, 1), "");
        extent = LLVMBuildAdd(b, extent, LLVMBuildMul(b, last, axis_stride(r, axis, WEFT_I64), ""), "");
        is_empty = LLVMBuildOr(b, is_empty, LLVMBuildICmp(b, LLVMIntEQ, size, zero, ""), "");
    }
    return LLVMBuildSelect(b, is_empty, zero, extent, "");
}

/* A value that serves all rows is read for the lanes of any. */
LLVMValueRef weft_reading_lanes(const weft_reading *r) {
    weft_vectorizer *g = r->g;
    const weft_inst *guard = r->load->operands[0];
    LLVMValueRef running = g->mask.parts[weft_part_index(g, r->part)];
    for (uint32_t row = 1; running && !g->tile.lanes[r->load->id].differs_by_row && row < g->tile.rows; row++)
        running = LLVMBuildOr(g->emit.builder, running,
                              g->mask.parts[weft_part_index(g, (weft_part){row, r->part.column})], "");
    return weft_both(g, running, weft_is_constant(guard, 1) ? NULL : weft_vector_of(g, guard, r->part));
}

LLVMValueRef weft_address_if(const weft_reading *r, LLVMValueRef address, LLVMValueRef is_valid) {
    const weft_emitter *e = &r->g->emit;
    if (!is_valid)
        return address;
    LLVMValueRef zeros = LLVMGetNamedGlobal(e->module, "zeros");
    if (!zeros) {
        _Static_assert(WEFT_MAX_SHUFFLED_STRIDE * WEFT_MAX_LANES <= WEFT_MAX_COMPONENTS,
                       "a cell is the widest");
        LLVMTypeRef widest = LLVMArrayType2(weft_llvm_type(e, WEFT_F64), WEFT_MAX_COMPONENTS);
        zeros = LLVMAddGlobal(e->module, widest, "zeros");
        LLVMSetInitializer(zeros, LLVMConstNull(widest));
        LLVMSetLinkage(zeros, LLVMPrivateLinkage);
    }
    return LLVMBuildSelect(e->builder, is_valid, address, zeros, "");
}

bool weft_can_mask_loads(const weft_reading *r) {
    const weft_isa *isa = r->g->isa;
    return isa->has_mask_registers ||
           (isa->has_masked_loads &&
            weft_element_bytes(r->array->element) * r->unit_elements >= sizeof(float));
}

LLVMValueRef weft_load_units(const weft_reading *r, LLVMValueRef address, uint32_t skipped,
                             LLVMValueRef lanes) {
    const weft_vectorizer *g = r->g;
    LLVMTypeRef type = LLVMVectorType(r->unit, g->tile.width);
    unsigned alignment = (unsigned)weft_element_bytes(r->array->element);
    address = weft_offset_pointer(g, r->unit, address, weft_constant(g, WEFT_I64, skipped));
    if (lanes)
        return weft_llvm_intrinsic(
            &g->emit, "llvm.masked.load", (LLVMTypeRef[]){type, LLVMTypeOf(address)}, 2,
            (LLVMValueRef[]){address, weft_constant(g, WEFT_I32, alignment), lanes, LLVMConstNull(type)}, 4);
    LLVMValueRef units = LLVMBuildLoad2(g->emit.builder, type, address, "");
    LLVMSetAlignment(units, alignment);
    return units;
}
