#include "backend/llvm/emitter.h"

#include <stdio.h>
#include <string.h>

enum { MAX_LANES = 64 };

LLVMTypeRef weft_llvm_type(const weft_emitter *e, weft_type type) {
    switch (type) {
    case WEFT_BOOL: return LLVMInt1TypeInContext(e->context);
    case WEFT_I32: return LLVMInt32TypeInContext(e->context);
    case WEFT_I64: return LLVMInt64TypeInContext(e->context);
    case WEFT_F32: return LLVMFloatTypeInContext(e->context);
    case WEFT_F64: return LLVMDoubleTypeInContext(e->context);
    case WEFT_VOID: break;
    }
    return LLVMVoidTypeInContext(e->context);
}

LLVMTypeRef weft_llvm_element_type(const weft_emitter *e, weft_element element) {
    if (weft_element_is_integer(element))
        return LLVMIntTypeInContext(e->context, 8 * (unsigned)weft_element_bytes(element));
    return weft_llvm_type(e, element == WEFT_FLOAT32 ? WEFT_F32 : WEFT_F64);
}

unsigned weft_llvm_lanes(LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 0;
}

LLVMTypeRef weft_llvm_lane_type(LLVMValueRef value) {
    return weft_llvm_lanes(value) ? LLVMGetElementType(LLVMTypeOf(value)) : LLVMTypeOf(value);
}

LLVMTypeRef weft_llvm_shaped(LLVMTypeRef scalar, LLVMValueRef model) {
    return weft_llvm_lanes(model) ? LLVMVectorType(scalar, weft_llvm_lanes(model)) : scalar;
}

static LLVMValueRef constant_splat(LLVMValueRef scalar, unsigned lanes) {
    LLVMValueRef copies[MAX_LANES];
    for (unsigned i = 0; i < lanes; i++)
        copies[i] = scalar;
    return lanes ? LLVMConstVector(copies, lanes) : scalar;
}

LLVMValueRef weft_llvm_like(LLVMValueRef model, double number) {
    LLVMTypeRef type = weft_llvm_lane_type(model);
    bool is_integer = LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
    return constant_splat(is_integer ? LLVMConstInt(type, (uint64_t)(int64_t)number, true)
                                     : LLVMConstReal(type, number),
                          weft_llvm_lanes(model));
}

LLVMValueRef weft_llvm_constant(const weft_emitter *e, const weft_inst *constant) {
    LLVMTypeRef type = weft_llvm_type(e, constant->type);
    return weft_is_float(constant->type)
               ? LLVMConstReal(type, weft_constant_number(constant))
               : LLVMConstInt(type, (uint64_t)constant->detail.constant.integer, true);
}

LLVMValueRef weft_llvm_table(const weft_emitter *e, weft_job *job, const weft_local *local,
                             unsigned address_space) {
    LLVMTypeRef type = weft_llvm_type(e, local->type);
    LLVMValueRef *elements = WEFT_NEW_ARRAY(job, LLVMValueRef, local->length);
    for (uint32_t i = 0; i < local->length; i++)
        elements[i] = weft_llvm_like(LLVMConstNull(type), local->table[i]);
    LLVMValueRef contents = LLVMConstArray2(type, elements, local->length);
    LLVMValueRef table = LLVMAddGlobalInAddressSpace(e->module, LLVMTypeOf(contents), "table", address_space);
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

LLVMValueRef weft_llvm_splat(const weft_emitter *e, LLVMValueRef scalar, unsigned lanes) {
    if (LLVMIsConstant(scalar))
        return constant_splat(scalar, lanes);
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(e->builder, empty, scalar, LLVMConstNull(weft_llvm_type(e, WEFT_I32)), "");
    return weft_llvm_pick(e, first, NULL, 0, 0, lanes);
}

LLVMValueRef weft_llvm_splatted(LLVMValueRef value) {
    if (!LLVMIsAShuffleVectorInst(value))
        return NULL;
    for (unsigned i = 0; i < weft_llvm_lanes(value); i++)
        if (LLVMGetMaskValue(value, i) != 0)
            return NULL;
    LLVMValueRef first = LLVMGetOperand(value, 0);
    bool sets_first = LLVMIsAInsertElementInst(first) && LLVMIsNull(LLVMGetOperand(first, 2));
    return sets_first ? LLVMGetOperand(first, 1) : NULL;
}

LLVMValueRef weft_llvm_pick(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b, int first, int step,
                            unsigned count) {
    LLVMValueRef lanes[MAX_LANES];
    for (unsigned i = 0; i < count; i++)
        lanes[i] = LLVMConstInt(weft_llvm_type(e, WEFT_I32), (unsigned)(first + (int)i * step), false);
    return LLVMBuildShuffleVector(e->builder, a, b ? b : LLVMGetPoison(LLVMTypeOf(a)),
                                  LLVMConstVector(lanes, count), "");
}

LLVMValueRef weft_llvm_intrinsic(const weft_emitter *e, const char *name, LLVMTypeRef *overloads,
                                 size_t overload_count, LLVMValueRef *arguments, unsigned argument_count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(e->module, id, overloads, overload_count);
    return LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(function), function, arguments, argument_count,
                          "");
}

LLVMValueRef weft_llvm_call(const weft_emitter *e, const char *name, LLVMValueRef a, LLVMValueRef b,
                            LLVMValueRef c) {
    return weft_llvm_intrinsic(e, name, (LLVMTypeRef[]){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b, c},
                               c   ? 3
                               : b ? 2
                                   : 1);
}

LLVMValueRef weft_llvm_call_pure(const weft_emitter *e, const char *name, LLVMValueRef *arguments,
                                 unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){type, type}, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(e->module, name);
    if (!function) {
        static const char *const flags[] = {"memory" /* with the value 0: touches none */, "nounwind",
                                            "willreturn", "speculatable"};
        function = LLVMAddFunction(e->module, name, signature);
        for (size_t i = 0; i < sizeof flags / sizeof flags[0]; i++)
            weft_llvm_set_flag(e, function, LLVMAttributeFunctionIndex, flags[i]);
    }
    return LLVMBuildCall2(e->builder, signature, function, arguments, count, "");
}

/* As bits of an integer: LLVM turns that into one test of a mask, where it expands a reduction into shuffles.
 */
static LLVMValueRef compare_bits(const weft_emitter *e, LLVMValueRef booleans, LLVMIntPredicate predicate,
                                 double with) {
    if (!weft_llvm_lanes(booleans))
        return booleans;
    LLVMValueRef bits = LLVMBuildBitCast(e->builder, booleans,
                                         LLVMIntTypeInContext(e->context, weft_llvm_lanes(booleans)), "");
    return LLVMBuildICmp(e->builder, predicate, bits, weft_llvm_like(bits, with), "");
}

LLVMValueRef weft_llvm_any(const weft_emitter *e, LLVMValueRef booleans) {
    return compare_bits(e, booleans, LLVMIntNE, 0);
}

LLVMValueRef weft_llvm_all(const weft_emitter *e, LLVMValueRef booleans) {
    return compare_bits(e, booleans, LLVMIntEQ, -1);
}

void weft_llvm_set_flag(const weft_emitter *e, LLVMValueRef function, LLVMAttributeIndex where,
                        const char *name) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, where, LLVMCreateEnumAttribute(e->context, kind, 0));
}

LLVMBasicBlockRef weft_llvm_new_block(const weft_emitter *e, const char *name) {
    return LLVMAppendBasicBlockInContext(e->context, LLVMGetBasicBlockParent(LLVMGetInsertBlock(e->builder)),
                                         name);
}

LLVMValueRef weft_llvm_begin_function(const weft_emitter *e, const char *name, LLVMTypeRef signature) {
    LLVMValueRef function = LLVMAddFunction(e->module, name, signature);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    weft_llvm_set_flag(e, function, LLVMAttributeFunctionIndex, "nounwind");
    weft_llvm_set_flag(e, function, LLVMAttributeFunctionIndex, "willreturn");
    LLVMPositionBuilderAtEnd(e->builder, LLVMAppendBasicBlockInContext(e->context, function, ""));
    return function;
}

LLVMValueRef weft_llvm_outline(weft_emitter *e, const char *name, LLVMTypeRef type, LLVMValueRef *arguments,
                               unsigned count, weft_body_builder *build, const void *context) {
    LLVMTypeRef operand = LLVMTypeOf(arguments[0]);
    LLVMTypeRef signature = LLVMFunctionType(type, (LLVMTypeRef[]){operand, operand}, count, false);
    char symbol[48];
    (void)snprintf(symbol, sizeof symbol, "%s.%d.%u", name,
                   LLVMGetTypeKind(weft_llvm_lane_type(arguments[0])), weft_llvm_lanes(arguments[0]));
    LLVMValueRef function = LLVMGetNamedFunction(e->module, symbol);
    if (!function) {
        LLVMBasicBlockRef here = LLVMGetInsertBlock(e->builder);
        function = weft_llvm_begin_function(e, symbol, signature);
        /* So that calls can be shared, and hoisted from loops. "memory" with the value 0 is none. */
        weft_llvm_set_flag(e, function, LLVMAttributeFunctionIndex, "memory");
        LLVMValueRef parameters[] = {LLVMGetFirstParam(function), LLVMGetLastParam(function), NULL};
        LLVMBuildRet(e->builder, build(e, parameters, context));
        LLVMPositionBuilderAtEnd(e->builder, here);
    }
    return LLVMBuildCall2(e->builder, signature, function, arguments, count, "");
}

weft_fork weft_llvm_fork(const weft_emitter *e, LLVMValueRef is_usual) {
    LLVMBasicBlockRef usual = weft_llvm_new_block(e, "usual");
    weft_fork fork = {.other = weft_llvm_new_block(e, "unusual"), .end = weft_llvm_new_block(e, "joined")};
    LLVMValueRef branch = LLVMBuildCondBr(e->builder, is_usual, usual, fork.other);
    LLVMTypeRef i32 = weft_llvm_type(e, WEFT_I32);
    LLVMMetadataRef weights[] = {
        LLVMMDStringInContext2(e->context, "branch_weights", strlen("branch_weights")),
        LLVMValueAsMetadata(LLVMConstInt(i32, 100, false)), LLVMValueAsMetadata(LLVMConstInt(i32, 1, false))};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(e->context, "prof", strlen("prof")),
                    LLVMMetadataAsValue(e->context, LLVMMDNodeInContext2(e->context, weights, 3)));
    LLVMPositionBuilderAtEnd(e->builder, usual);
    return fork;
}

void weft_llvm_turn(const weft_emitter *e, weft_fork *fork, LLVMValueRef usual) {
    fork->usual = usual;
    fork->usual_end = LLVMGetInsertBlock(e->builder);
    LLVMBuildBr(e->builder, fork->end);
    LLVMPositionBuilderAtEnd(e->builder, fork->other);
}

LLVMValueRef weft_llvm_join(const weft_emitter *e, const weft_fork *fork, LLVMValueRef other) {
    LLVMBasicBlockRef from[] = {fork->usual_end, LLVMGetInsertBlock(e->builder)};
    LLVMBuildBr(e->builder, fork->end);
    LLVMPositionBuilderAtEnd(e->builder, fork->end);
    LLVMValueRef joined = LLVMBuildPhi(e->builder, LLVMTypeOf(other), "");
    LLVMAddIncoming(joined, (LLVMValueRef[]){fork->usual, other}, from, 2);
    return joined;
}

LLVMValueRef weft_llvm_stack_slot(const weft_emitter *e, LLVMValueRef setup_end, LLVMTypeRef type) {
    LLVMBasicBlockRef here = LLVMGetInsertBlock(e->builder);
    LLVMPositionBuilderBefore(e->builder, setup_end);
    LLVMValueRef slot = LLVMBuildAlloca(e->builder, type, "");
    LLVMPositionBuilderAtEnd(e->builder, here);
    return slot;
}
