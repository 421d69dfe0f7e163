/* Local arrays that stay in memory. Each element is a vector with a lane for each cell, so an index that all
 * lanes share is a plain load or store. Indices are clamped, because a lane that is masked off may hold any.
 */
#include "backend/simd/vectorizer.h"

/* More than this goes in the thread's scratch memory. On the stack, LLVM can still turn elements into
 * registers. */
enum { MAX_STACK_BYTES = 16 << 10, VECTOR_ALIGNMENT = 128 };

static LLVMTypeRef vector_type(const weft_vectorizer *g, const weft_local *local) {
    return LLVMVectorType(weft_llvm_type(&g->emit, local->type), g->tile.width);
}

static size_t bytes_of(const weft_vectorizer *g, const weft_local *local) {
    size_t lane_bytes = local->type == WEFT_F64 || local->type == WEFT_I64 ? 8 : 4;
    return lane_bytes * g->tile.width * local->length * weft_part_count(g);
}

void weft_allocate_locals(weft_vectorizer *g) {
    size_t stack_bytes = 0;
    g->locals = WEFT_NEW_ARRAY(g->job, LLVMValueRef, g->fn->locals.count);
    for (uint32_t i = 0; i < g->fn->locals.count; i++) {
        const weft_local *local = g->fn->locals.items[i];
        size_t bytes = bytes_of(g, local);
        if (local->table) {
            g->locals[i] = weft_llvm_table(&g->emit, g->job, local, 0);
        } else if (stack_bytes + bytes <= MAX_STACK_BYTES) {
            g->locals[i] = weft_stack_slot(
                g, LLVMArrayType2(vector_type(g, local), (uint64_t)local->length * weft_part_count(g)));
            stack_bytes += bytes;
        } else {
            g->locals[i] = weft_offset_pointer(g, LLVMInt8TypeInContext(g->emit.context), g->scratch,
                                               weft_constant(g, WEFT_I64, (double)g->scratch_bytes));
            g->scratch_bytes += (bytes + VECTOR_ALIGNMENT - 1) / VECTOR_ALIGNMENT * VECTOR_ALIGNMENT;
        }
    }
}

void weft_clear_locals(weft_vectorizer *g) {
    for (uint32_t i = 0; i < g->fn->locals.count; i++) {
        const weft_local *local = g->fn->locals.items[i];
        if (!local->is_initialized)
            LLVMBuildMemSet(g->emit.builder, g->locals[i],
                            LLVMConstNull(LLVMInt8TypeInContext(g->emit.context)),
                            weft_constant(g, WEFT_I64, (double)bytes_of(g, local)), sizeof(float));
    }
}

static LLVMValueRef clamped_index(weft_vectorizer *g, const weft_inst *access, weft_part part) {
    const weft_inst *index = access->operands[1];
    LLVMValueRef value = (weft_is_uniform(g, index) ? weft_scalar_of : weft_vector_of)(g, index, part);
    return weft_llvm_call(&g->emit, "llvm.umin", value,
                          weft_llvm_like(value, access->detail.local->length - 1), NULL);
}

static LLVMValueRef start_of_part(weft_vectorizer *g, const weft_local *local, weft_part part) {
    LLVMValueRef before = weft_constant(g, WEFT_I64, (double)weft_part_index(g, part) * local->length);
    return weft_offset_pointer(g, vector_type(g, local), g->locals[local->index], before);
}

static LLVMValueRef lane_offsets(weft_vectorizer *g, LLVMValueRef indices) {
    LLVMValueRef starts = LLVMBuildMul(g->emit.builder, indices, weft_llvm_like(indices, g->tile.width), "");
    return LLVMBuildAdd(g->emit.builder, starts, weft_lane_numbers(g, WEFT_I32, 0, 1), "");
}

static LLVMValueRef load_at(weft_vectorizer *g, LLVMTypeRef type, LLVMValueRef base, LLVMValueRef index) {
    LLVMValueRef value = LLVMBuildLoad2(g->emit.builder, type, weft_offset_pointer(g, type, base, index), "");
    LLVMSetAlignment(value, sizeof(float));
    return value;
}

static LLVMValueRef read_local(weft_vectorizer *g, const weft_local *local, LLVMValueRef index,
                               weft_part part) {
    LLVMTypeRef element = weft_llvm_type(&g->emit, local->type);
    if (local->table)
        return weft_llvm_lanes(index) ? weft_gather(g, element, g->locals[local->index], index, NULL)
                                      : load_at(g, element, g->locals[local->index], index);
    LLVMValueRef base = start_of_part(g, local, part);
    return weft_llvm_lanes(index) ? weft_gather(g, element, base, lane_offsets(g, index), NULL)
                                  : load_at(g, vector_type(g, local), base, index);
}

LLVMValueRef weft_generate_get(weft_vectorizer *g, const weft_inst *get, weft_part part) {
    LLVMValueRef value = read_local(g, get->detail.local, clamped_index(g, get, part), part);
    bool is_varying = weft_is_varying(g, get);
    if (is_varying && !weft_llvm_lanes(value))
        value = weft_llvm_splat(&g->emit, value, g->tile.width);
    LLVMValueRef guard = (is_varying ? weft_vector_of : weft_scalar_of)(g, get->operands[0], part);
    return LLVMBuildSelect(g->emit.builder, guard, value, weft_llvm_like(value, 0), "");
}

static void set_part(weft_vectorizer *g, const weft_inst *set, weft_part part) {
    const weft_local *local = set->detail.local;
    LLVMValueRef index = clamped_index(g, set, part);
    LLVMValueRef value = weft_vector_of(g, set->operands[2], part);
    LLVMValueRef lanes =
        weft_both(g, g->mask.parts[weft_part_index(g, part)], weft_vector_of(g, set->operands[0], part));
    LLVMValueRef base = start_of_part(g, local, part);
    if (weft_llvm_lanes(index)) {
        LLVMValueRef pointers =
            weft_offset_pointer(g, weft_llvm_lane_type(value), base, lane_offsets(g, index));
        weft_llvm_intrinsic(
            &g->emit, "llvm.masked.scatter", (LLVMTypeRef[]){LLVMTypeOf(value), LLVMTypeOf(pointers)}, 2,
            (LLVMValueRef[]){value, pointers, weft_constant(g, WEFT_I32, sizeof(float)), lanes}, 4);
        return;
    }
    /* Frozen, since the lanes that are kept may never have been set. */
    LLVMValueRef old = LLVMBuildFreeze(g->emit.builder, load_at(g, LLVMTypeOf(value), base, index), "");
    LLVMValueRef blended = LLVMBuildSelect(g->emit.builder, lanes, value, old, "");
    LLVMSetAlignment(
        LLVMBuildStore(g->emit.builder, blended, weft_offset_pointer(g, LLVMTypeOf(value), base, index)),
        sizeof(float));
}

void weft_generate_set(weft_vectorizer *g, const weft_inst *set) {
    for (uint32_t i = 0; i < weft_part_count(g); i++)
        set_part(g, set, weft_part_at(g, i));
}
