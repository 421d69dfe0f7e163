/* Scatters, as atomic updates of float64 bins. Blocks take turns over several rows of them, so that fewer
 * updates wait for the same line of the cache. */
#include "backend/cuda/generator.h"

/* The card's own min and max do not keep NaN. Few values change a bin, so most need no atomic at all. */
static void fold_by_exchange(weft_ptx_generator *g, LLVMValueRef bin, LLVMValueRef value,
                             LLVMBasicBlockRef after) {
    const weft_emitter *e = &g->emit;
    LLVMBuilderRef b = e->builder;
    LLVMTypeRef bits = weft_llvm_type(e, WEFT_I64);
    LLVMValueRef first = LLVMBuildLoad2(b, bits, bin, "");
    LLVMSetVolatile(first, true);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b), compare = weft_llvm_new_block(e, "compare"),
                      exchange = weft_llvm_new_block(e, "exchange");
    LLVMBuildBr(b, compare);
    LLVMPositionBuilderAtEnd(b, compare);
    LLVMValueRef seen = LLVMBuildPhi(b, bits, "");
    LLVMValueRef folded = weft_llvm_fold(e, g->fn->interface->collective.fold,
                                         LLVMBuildBitCast(b, seen, LLVMTypeOf(value), ""), value);
    folded = LLVMBuildBitCast(b, folded, bits, "");
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntEQ, folded, seen, ""), after, exchange);
    LLVMPositionBuilderAtEnd(b, exchange);
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(b, bin, seen, folded, LLVMAtomicOrderingMonotonic,
                                                  LLVMAtomicOrderingMonotonic, false);
    LLVMAddIncoming(seen, (LLVMValueRef[]){first, LLVMBuildExtractValue(b, outcome, 0, "")},
                    (LLVMBasicBlockRef[]){before, exchange}, 2);
    LLVMBuildCondBr(b, LLVMBuildExtractValue(b, outcome, 1, ""), after, compare);
}

static LLVMValueRef find_bin(const weft_ptx_generator *g, LLVMValueRef index) {
    LLVMBuilderRef b = g->emit.builder;
    uint32_t first = g->fn->interface->collective_param;
    LLVMValueRef copies = weft_ptx_param(g, first + WEFT_COLLECTIVE_PARAM_COPIES, WEFT_I32);
    LLVMValueRef bins = weft_ptx_param(g, first + WEFT_COLLECTIVE_PARAM_BINS, WEFT_I32);
    LLVMValueRef block =
        LLVMBuildAdd(b, weft_ptx_register(g, "ctaid", 0), weft_ptx_register(g, "ctaid", 1), "");
    LLVMValueRef row = LLVMBuildAnd(b, block, LLVMBuildSub(b, copies, weft_llvm_like(copies, 1), ""), "");
    LLVMValueRef stride = LLVMBuildAdd(b, bins, weft_llvm_like(bins, WEFT_SPARE_BINS), "");
    LLVMValueRef offset = LLVMBuildAdd(b, LLVMBuildMul(b, row, stride, ""), index, "");
    return LLVMBuildInBoundsGEP2(b, weft_llvm_type(&g->emit, WEFT_F64),
                                 weft_ptx_argument(g, (weft_slot){WEFT_SLOT_RESULT, 0, WEFT_VOID}), &offset,
                                 1, "");
}

void weft_generate_ptx_scatter(weft_ptx_generator *g, const weft_inst *scatter) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMBasicBlockRef update = weft_llvm_new_block(&g->emit, "scatter"),
                      after = weft_llvm_new_block(&g->emit, "after");
    LLVMBuildCondBr(b, *weft_ptx_value(g, scatter->operands[0], 0), update, after);
    LLVMPositionBuilderAtEnd(b, update);
    LLVMValueRef bin = find_bin(g, *weft_ptx_value(g, scatter->operands[1], 0));
    LLVMValueRef value = weft_llvm_convert(&g->emit, *weft_ptx_value(g, scatter->operands[2], 0),
                                           weft_llvm_type(&g->emit, WEFT_F64), true);
    if (g->fn->interface->collective.fold == WEFT_FOLD_SUM) {
        LLVMBuildAtomicRMW(b, LLVMAtomicRMWBinOpFAdd, bin, value, LLVMAtomicOrderingMonotonic, false);
        LLVMBuildBr(b, after);
    } else {
        fold_by_exchange(g, bin, value, after);
    }
    LLVMPositionBuilderAtEnd(b, after);
}
