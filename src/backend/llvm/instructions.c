/* LIR's arithmetic and memory accesses as LLVM instructions and intrinsics.
 *
 * No fast-math flag is ever set, so LLVM neither regroups nor fuses. LIR has no poison, so what LLVM would
 * leave undefined is frozen. */
#include "backend/llvm/instructions.h"

#include <stdio.h>

/* ---- Arithmetic ---- */

/* Calls an intrinsic that is overloaded on the type of its first operand. */
static LLVMValueRef call(const weft_translator *t, const char *name, LLVMValueRef *operands) {
    unsigned count = operands[2] ? 3 : operands[1] ? 2 : 1;
    return weft_llvm_intrinsic(t, name, (LLVMTypeRef[]){LLVMTypeOf(operands[0])}, 1, operands, count);
}

/* The intrinsics `abs` and `ctlz` take a flag that would let them give poison. */
static LLVMValueRef call_without_poison(const weft_translator *t, const char *name, LLVMValueRef operand) {
    return call(t, name, (LLVMValueRef[]){operand, LLVMConstNull(LLVMInt1TypeInContext(t->context)), NULL});
}

static LLVMValueRef arithmetic(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands,
                               LLVMOpcode on_floats, LLVMOpcode on_integers) {
    LLVMValueRef result = LLVMBuildBinOp(t->builder, weft_lir_is_float(value->type) ? on_floats : on_integers,
                                         operands[0], operands[1], "");
    if (value->flags & WEFT_LIR_NO_WRAP && LLVMIsAInstruction(result))
        LLVMSetNSW(result, true);
    if (value->flags & WEFT_LIR_NO_UNSIGNED_WRAP && LLVMIsAInstruction(result))
        LLVMSetNUW(result, true);
    return result;
}

static LLVMValueRef compare(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands,
                            LLVMRealPredicate on_floats, LLVMIntPredicate on_integers) {
    return weft_lir_is_float(value->operands[0]->type)
               ? LLVMBuildFCmp(t->builder, on_floats, operands[0], operands[1], "")
               : LLVMBuildICmp(t->builder, on_integers, operands[0], operands[1], "");
}

/* `a < b ? a : b` is one instruction, but it gives b for NaN and for equal zeros. This takes that, or the
 * same with `>`, both ways round, and joins the bits. */
static LLVMValueRef join_both_orders(const weft_translator *t, weft_lir_type type, LLVMRealPredicate order,
                                     LLVMOpcode join, const LLVMValueRef *operands) {
    LLVMBuilderRef builder = t->builder;
    LLVMTypeRef bits = weft_llvm_shaped(
        LLVMIntTypeInContext(t->context, 8 * weft_lir_bytes(weft_lir_element(type))), operands[0]);
    LLVMValueRef chosen[2];
    for (int i = 0; i < 2; i++) {
        LLVMValueRef a = operands[i], b = operands[!i];
        chosen[i] = LLVMBuildBitCast(
            builder, LLVMBuildSelect(builder, LLVMBuildFCmp(builder, order, a, b, ""), a, b, ""), bits, "");
    }
    return LLVMBuildBitCast(builder, LLVMBuildBinOp(builder, join, chosen[0], chosen[1], ""),
                            LLVMTypeOf(operands[0]), "");
}

/* In an OR, a NaN stays a NaN and -0 wins. */
static LLVMValueRef float_minimum(const weft_translator *t, weft_lir_type type, LLVMValueRef a,
                                  LLVMValueRef b) {
    if (t->has_float_extremes && type == WEFT_LIR_F32)
        return call(t, "llvm.minimum", (LLVMValueRef[]){a, b, NULL});
    return join_both_orders(t, type, LLVMRealOLT, LLVMOr, (LLVMValueRef[]){a, b});
}

/* Negations cancel along a chain of vectors, but LLVM would negate a scalar in an integer register. There,
 * taking away the bits that differ turns the -0 into 0, if a 0 was there. */
static LLVMValueRef float_maximum(const weft_translator *t, weft_lir_type type, LLVMValueRef a,
                                  LLVMValueRef b) {
    if (t->has_float_extremes && type == WEFT_LIR_F32)
        return call(t, "llvm.maximum", (LLVMValueRef[]){a, b, NULL});
    if (!weft_lir_is_vector(type)) {
        LLVMValueRef either = join_both_orders(t, type, LLVMRealOGT, LLVMOr, (LLVMValueRef[]){a, b});
        return LLVMBuildFSub(t->builder, either,
                             join_both_orders(t, type, LLVMRealOGT, LLVMXor, (LLVMValueRef[]){a, b}), "");
    }
    a = LLVMBuildFNeg(t->builder, a, "");
    return LLVMBuildFNeg(t->builder, float_minimum(t, type, a, LLVMBuildFNeg(t->builder, b, "")), "");
}

static LLVMValueRef convert(const weft_translator *t, const weft_lir_value *value, LLVMValueRef operand) {
    LLVMBuilderRef b = t->builder;
    LLVMTypeRef type = weft_llvm_type(t, value->type);
    bool is_signed = value->op == WEFT_LIR_CONVERT;
    if (weft_lir_is_float(value->operands[0]->type))
        return weft_lir_is_float(value->type) ? LLVMBuildFPCast(b, operand, type, "")
                                              : LLVMBuildFreeze(b, LLVMBuildFPToSI(b, operand, type, ""), "");
    if (weft_lir_is_float(value->type))
        return (is_signed ? LLVMBuildSIToFP : LLVMBuildUIToFP)(b, operand, type, "");
    return LLVMBuildIntCast2(b, operand, type, is_signed, "");
}

/* ---- Lanes ---- */

static LLVMValueRef shuffle(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands) {
    LLVMValueRef lanes[WEFT_LIR_MAX_LANES];
    uint32_t count = weft_lir_lanes(value->type);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = weft_llvm_i32(t, value->detail.lanes[i]);
    return LLVMBuildShuffleVector(t->builder, operands[0], operands[1], LLVMConstVector(lanes, count), "");
}

/* LLVM turns a comparison of a mask's bits into one test, where it would expand a reduction into shuffles. */
static LLVMValueRef test_mask(const weft_translator *t, LLVMValueRef mask, bool needs_all) {
    LLVMTypeRef type = LLVMIntTypeInContext(t->context, weft_llvm_lanes(mask));
    return LLVMBuildICmp(t->builder, needs_all ? LLVMIntEQ : LLVMIntNE,
                         LLVMBuildBitCast(t->builder, mask, type, ""),
                         needs_all ? LLVMConstAllOnes(type) : LLVMConstNull(type), "");
}

static LLVMValueRef read_gpu_index(const weft_translator *t, const weft_lir_value *value) {
    static const char *const registers[] = {
        [WEFT_THREAD_IN_BLOCK] = "tid", [WEFT_BLOCK_SIZE] = "ntid", [WEFT_BLOCK_IN_GRID] = "ctaid"};
    char name[40];
    (void)snprintf(name, sizeof name, "llvm.nvvm.read.ptx.sreg.%s.%c", registers[value->detail.gpu.kind],
                   "xyz"[value->detail.gpu.axis]);
    return weft_llvm_intrinsic(t, name, NULL, 0, NULL, 0);
}

/* ---- Memory ---- */

/* With a vector of indices, this gives a vector of addresses. */
static LLVMValueRef offset(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands) {
    LLVMTypeRef step = LLVMArrayType2(LLVMInt8TypeInContext(t->context), value->detail.scale);
    LLVMValueRef index = LLVMBuildSExtOrBitCast(
        t->builder, operands[1], weft_llvm_shaped(LLVMInt64TypeInContext(t->context), operands[1]), "");
    return (value->flags & WEFT_LIR_NO_WRAP ? LLVMBuildInBoundsGEP2
                                            : LLVMBuildGEP2)(t->builder, step, operands[0], &index, 1, "");
}

static bool points_to_stack(const weft_lir_value *address) {
    while (address->op == WEFT_LIR_OFFSET)
        address = address->operands[0];
    return address->op == WEFT_LIR_STACK;
}

static LLVMValueRef load(const weft_translator *t, const weft_lir_value *value, LLVMValueRef address,
                         LLVMValueRef mask) {
    LLVMTypeRef type = weft_llvm_type(t, value->type);
    if (mask)
        return weft_llvm_intrinsic(
            t, "llvm.masked.load", (LLVMTypeRef[]){type, LLVMTypeOf(address)}, 2,
            (LLVMValueRef[]){address, weft_llvm_i32(t, value->detail.alignment), mask, LLVMConstNull(type)},
            4);
    LLVMValueRef loaded = LLVMBuildLoad2(t->builder, type, address, "");
    LLVMSetAlignment(loaded, value->detail.alignment);
    LLVMSetVolatile(loaded, (value->flags & WEFT_LIR_VOLATILE) != 0);
    /* Some lanes of a vector on the stack may never have been set. */
    bool may_be_unset = weft_lir_is_vector(value->type) && points_to_stack(value->operands[0]);
    return may_be_unset ? LLVMBuildFreeze(t->builder, loaded, "") : loaded;
}

/* LLVM's masked store takes only vectors, though they may have one lane. */
static LLVMValueRef as_vector(const weft_translator *t, LLVMValueRef value) {
    return weft_llvm_lanes(value)
               ? value
               : LLVMBuildBitCast(t->builder, value, LLVMVectorType(LLVMTypeOf(value), 1), "");
}

static LLVMValueRef store(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands) {
    if (operands[2]) {
        LLVMValueRef elements = as_vector(t, operands[1]);
        return weft_llvm_intrinsic(
            t, "llvm.masked.store", (LLVMTypeRef[]){LLVMTypeOf(elements), LLVMTypeOf(operands[0])}, 2,
            (LLVMValueRef[]){elements, operands[0], weft_llvm_i32(t, value->detail.alignment),
                             as_vector(t, operands[2])},
            4);
    }
    LLVMValueRef stored = LLVMBuildStore(t->builder, operands[1], operands[0]);
    LLVMSetAlignment(stored, value->detail.alignment);
    if (value->flags & WEFT_LIR_ATOMIC)
        LLVMSetOrdering(stored, LLVMAtomicOrderingMonotonic);
    if (value->flags & WEFT_LIR_STREAMING)
        weft_llvm_attach(t, stored, "nontemporal",
                         LLVMMDNodeInContext2(
                             t->context, (LLVMMetadataRef[]){LLVMValueAsMetadata(weft_llvm_i32(t, 1))}, 1));
    return stored;
}

static LLVMValueRef mask_or_all(const weft_translator *t, LLVMValueRef mask, LLVMValueRef model) {
    return mask ? mask : LLVMConstAllOnes(weft_llvm_shaped(LLVMInt1TypeInContext(t->context), model));
}

/* LLVM's own expansion would first make a vector of whole addresses. */
static LLVMValueRef gather_by_lane(const weft_translator *t, const weft_lir_value *value,
                                   LLVMValueRef *operands) {
    LLVMTypeRef type = weft_llvm_type(t, value->type);
    LLVMValueRef vector = LLVMGetPoison(type);
    for (uint32_t i = 0; i < weft_lir_lanes(value->type); i++) {
        LLVMValueRef lane = weft_llvm_i32(t, i),
                     index = LLVMBuildExtractElement(t->builder, operands[1], lane, "");
        LLVMValueRef loaded = LLVMBuildLoad2(t->builder, LLVMGetElementType(type),
                                             offset(t, value, (LLVMValueRef[]){operands[0], index}), "");
        LLVMSetAlignment(loaded, value->detail.scale);
        vector = LLVMBuildInsertElement(t->builder, vector, loaded, lane, "");
    }
    return vector;
}

static LLVMValueRef gather(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands) {
    if (!operands[2] &&
        !(t->isa->has_gather && weft_lir_bytes(weft_lir_element(value->type)) >= sizeof(float)))
        return gather_by_lane(t, value, operands);
    LLVMValueRef addresses = offset(t, value, operands),
                 zeros = LLVMConstNull(weft_llvm_type(t, value->type));
    return weft_llvm_intrinsic(t, "llvm.masked.gather",
                               (LLVMTypeRef[]){LLVMTypeOf(zeros), LLVMTypeOf(addresses)}, 2,
                               (LLVMValueRef[]){addresses, weft_llvm_i32(t, value->detail.scale),
                                                mask_or_all(t, operands[2], zeros), zeros},
                               4);
}

static LLVMValueRef scatter(const weft_translator *t, const weft_lir_value *value, LLVMValueRef *operands) {
    LLVMValueRef addresses = offset(t, value, operands), elements = operands[2];
    return weft_llvm_intrinsic(t, "llvm.masked.scatter",
                               (LLVMTypeRef[]){LLVMTypeOf(elements), LLVMTypeOf(addresses)}, 2,
                               (LLVMValueRef[]){elements, addresses, weft_llvm_i32(t, value->detail.scale),
                                                mask_or_all(t, operands[3], elements)},
                               4);
}

static LLVMValueRef clear(const weft_translator *t, const weft_lir_value *value, LLVMValueRef address) {
    return LLVMBuildMemSet(t->builder, address, LLVMConstNull(LLVMInt8TypeInContext(t->context)),
                           LLVMConstInt(LLVMInt64TypeInContext(t->context), value->detail.bytes, false),
                           LLVMIsAAllocaInst(address) ? LLVMGetAlignment(address) : sizeof(float));
}

static LLVMValueRef compare_exchange(const weft_translator *t, LLVMValueRef *operands) {
    LLVMValueRef outcome =
        LLVMBuildAtomicCmpXchg(t->builder, operands[0], operands[1], operands[2], LLVMAtomicOrderingMonotonic,
                               LLVMAtomicOrderingMonotonic, false);
    return LLVMBuildExtractValue(t->builder, outcome, 0, "");
}

LLVMValueRef weft_llvm_translate_instruction(const weft_translator *t, const weft_lir_value *value,
                                             LLVMValueRef *operands) {
    LLVMBuilderRef builder = t->builder;
    LLVMValueRef a = operands[0], b = operands[1];
    bool is_float = weft_lir_is_float(value->type);
    switch (value->op) {
    case WEFT_LIR_GPU_INDEX: return read_gpu_index(t, value);
    case WEFT_LIR_ADD: return arithmetic(t, value, operands, LLVMFAdd, LLVMAdd);
    case WEFT_LIR_SUB: return arithmetic(t, value, operands, LLVMFSub, LLVMSub);
    case WEFT_LIR_MUL: return arithmetic(t, value, operands, LLVMFMul, LLVMMul);
    case WEFT_LIR_DIV: return arithmetic(t, value, operands, LLVMFDiv, LLVMSDiv);
    case WEFT_LIR_NEG: return (is_float ? LLVMBuildFNeg : LLVMBuildNeg)(builder, a, "");
    case WEFT_LIR_ABS:
        return is_float ? call(t, "llvm.fabs", operands) : call_without_poison(t, "llvm.abs", a);
    case WEFT_LIR_MIN: return is_float ? float_minimum(t, value->type, a, b) : call(t, "llvm.smin", operands);
    case WEFT_LIR_MAX: return is_float ? float_maximum(t, value->type, a, b) : call(t, "llvm.smax", operands);
    case WEFT_LIR_UMIN: return call(t, "llvm.umin", operands);
    case WEFT_LIR_FMA: return call(t, "llvm.fma", operands);
    case WEFT_LIR_SQRT: return call(t, "llvm.sqrt", operands);
    case WEFT_LIR_FLOOR: return call(t, "llvm.floor", operands);
    case WEFT_LIR_CEIL: return call(t, "llvm.ceil", operands);
    case WEFT_LIR_TRUNC: return call(t, "llvm.trunc", operands);
    case WEFT_LIR_NEAREST: return call(t, "llvm.rint", operands);
    case WEFT_LIR_COPYSIGN: return call(t, "llvm.copysign", operands);
    case WEFT_LIR_LIBRARY: return t->call_library(t, value->detail.function, operands);
    case WEFT_LIR_AND: return LLVMBuildAnd(builder, a, b, "");
    case WEFT_LIR_OR: return LLVMBuildOr(builder, a, b, "");
    case WEFT_LIR_XOR: return LLVMBuildXor(builder, a, b, "");
    case WEFT_LIR_NOT: return LLVMBuildNot(builder, a, "");
    case WEFT_LIR_SHL: return LLVMBuildShl(builder, a, b, "");
    case WEFT_LIR_SHR: return LLVMBuildAShr(builder, a, b, "");
    case WEFT_LIR_USHR: return LLVMBuildLShr(builder, a, b, "");
    case WEFT_LIR_CLZ: return call_without_poison(t, "llvm.ctlz", a);
    case WEFT_LIR_LT: return compare(t, value, operands, LLVMRealOLT, LLVMIntSLT);
    case WEFT_LIR_LE: return compare(t, value, operands, LLVMRealOLE, LLVMIntSLE);
    case WEFT_LIR_EQ: return compare(t, value, operands, LLVMRealOEQ, LLVMIntEQ);
    case WEFT_LIR_NE: return compare(t, value, operands, LLVMRealUNE, LLVMIntNE);
    case WEFT_LIR_ULT: return LLVMBuildICmp(builder, LLVMIntULT, a, b, "");
    case WEFT_LIR_SELECT: return LLVMBuildSelect(builder, a, b, operands[2], "");
    case WEFT_LIR_CONVERT:
    case WEFT_LIR_UCONVERT: return convert(t, value, a);
    case WEFT_LIR_BITCAST:
        return (value->operands[0]->type == WEFT_LIR_PTR ? LLVMBuildPtrToInt : LLVMBuildBitCast)(
            builder, a, weft_llvm_type(t, value->type), "");
    case WEFT_LIR_SPLAT: return weft_llvm_splat(t, a, weft_lir_lanes(value->type));
    case WEFT_LIR_EXTRACT:
        return LLVMBuildExtractElement(builder, a, weft_llvm_i32(t, value->detail.index), "");
    case WEFT_LIR_INSERT:
        return LLVMBuildInsertElement(builder, a, operands[1], weft_llvm_i32(t, value->detail.index), "");
    case WEFT_LIR_SHUFFLE: return shuffle(t, value, operands);
    case WEFT_LIR_PERMUTE: return weft_llvm_intrinsic(t, t->isa->permute, NULL, 0, operands, 2);
    case WEFT_LIR_ANY:
    case WEFT_LIR_ALL: return test_mask(t, a, value->op == WEFT_LIR_ALL);
    case WEFT_LIR_OFFSET: return offset(t, value, operands);
    case WEFT_LIR_LOAD: return load(t, value, a, b);
    case WEFT_LIR_STORE: return store(t, value, operands);
    case WEFT_LIR_GATHER: return gather(t, value, operands);
    case WEFT_LIR_SCATTER: return scatter(t, value, operands);
    case WEFT_LIR_CLEAR: return clear(t, value, a);
    case WEFT_LIR_ATOMIC_ADD:
        return LLVMBuildAtomicRMW(builder, is_float ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd, a, b,
                                  LLVMAtomicOrderingMonotonic, false);
    case WEFT_LIR_COMPARE_EXCHANGE: return compare_exchange(t, operands);
    case WEFT_LIR_FENCE: return LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    case WEFT_LIR_CONST:
    case WEFT_LIR_RAMP:
    case WEFT_LIR_ARGUMENT:
    case WEFT_LIR_DATA:
    case WEFT_LIR_STACK:
    case WEFT_LIR_GET:
    case WEFT_LIR_SET:
    case WEFT_LIR_CALL:
    case WEFT_LIR_BLOCK:
    case WEFT_LIR_LOOP:
    case WEFT_LIR_IF:
    case WEFT_LIR_BRANCH:
    case WEFT_LIR_BRANCH_IF:
    case WEFT_LIR_RETURN: break;
    }
    return NULL;
}
