/* The function around the kernel's body: its inputs and the loops over tiles. */
#include <string.h>

#include "backend/simd/vectorizer.h"

enum {
    PARAMS,
    ARRAYS,
    RESULT,
    RESULTS,
    REPORT,
    SCRATCH,
    TAPE,
    X_START,
    X_END,
    Y_START,
    Y_END,
    Z,
    ARGUMENT_COUNT
};

LLVMValueRef weft_generate_param(weft_vectorizer *g, uint32_t index, weft_type type) {
    weft_range range = g->fn->interface->params[index].range;
    if (weft_range_is_single(range))
        return weft_constant(g, type, range.low);
    LLVMBuilderRef b = g->emit.builder;
    LLVMBasicBlockRef here = LLVMGetInsertBlock(b);
    LLVMPositionBuilderBefore(b, g->setup_end);
    LLVMTypeRef f64 = weft_llvm_type(&g->emit, WEFT_F64);
    LLVMValueRef value =
        LLVMBuildLoad2(b, f64, weft_offset_pointer(g, f64, g->params, weft_constant(g, WEFT_I64, index)), "");
    value = weft_llvm_convert(&g->emit, value, weft_llvm_type(&g->emit, type), true);
    LLVMPositionBuilderAtEnd(b, here);
    return value;
}

static LLVMValueRef declare_entry(weft_vectorizer *g, const char *name) {
    const weft_emitter *e = &g->emit;
    LLVMTypeRef types[ARGUMENT_COUNT];
    for (int i = 0; i < ARGUMENT_COUNT; i++)
        types[i] = i < X_START ? LLVMPointerTypeInContext(e->context, 0) : weft_llvm_type(e, WEFT_I64);
    LLVMValueRef entry = LLVMAddFunction(
        e->module, name, LLVMFunctionType(weft_llvm_type(e, WEFT_VOID), types, ARGUMENT_COUNT, false));
    for (unsigned i = 0; i < X_START; i++)
        weft_llvm_set_flag(e, entry, i + 1, "noalias");
    g->params = LLVMGetParam(entry, PARAMS);
    g->report = LLVMGetParam(entry, REPORT);
    g->scratch = LLVMGetParam(entry, SCRATCH);
    return entry;
}

static LLVMValueRef *load_pointers(weft_vectorizer *g, LLVMValueRef table, uint32_t count) {
    LLVMTypeRef pointer = LLVMTypeOf(table);
    LLVMValueRef *pointers = WEFT_NEW_ARRAY(g->job, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        pointers[i] =
            LLVMBuildLoad2(g->emit.builder, pointer,
                           weft_offset_pointer(g, pointer, table, weft_constant(g, WEFT_I64, i)), "");
    return pointers;
}

/* A loop that runs at least once. */
typedef struct tile_loop {
    LLVMBasicBlockRef head;
    LLVMValueRef counter;
    LLVMValueRef start; /* of this tile: the counter, or less at the rectangle's end */
    uint32_t step;
} tile_loop;

static tile_loop begin_tile_loop(weft_vectorizer *g, LLVMValueRef first, LLVMValueRef end, uint32_t axis,
                                 uint32_t step) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(b);
    tile_loop loop = {.head = weft_llvm_new_block(&g->emit, axis ? "rows" : "tiles"), .step = step};
    LLVMBuildBr(b, loop.head);
    LLVMPositionBuilderAtEnd(b, loop.head);
    loop.start = loop.counter = LLVMBuildPhi(b, LLVMTypeOf(first), "");
    LLVMAddIncoming(loop.counter, &first, &before, 1);

    if (step > 1 && !(axis == 0 && g->tile.is_masked))
        loop.start = weft_llvm_call(&g->emit, "llvm.smin", loop.counter,
                                    LLVMBuildSub(b, end, weft_llvm_like(end, step), ""), NULL);
    return loop;
}

static void end_tile_loop(weft_vectorizer *g, tile_loop loop, LLVMValueRef end) {
    LLVMBuilderRef b = g->emit.builder;
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(b);
    LLVMBasicBlockRef after = weft_llvm_new_block(&g->emit, "done");
    LLVMValueRef next = LLVMBuildNSWAdd(b, loop.counter, weft_llvm_like(end, loop.step), "");
    LLVMAddIncoming(loop.counter, &next, &latch, 1);
    LLVMBuildCondBr(b, LLVMBuildICmp(b, LLVMIntSLT, next, end, ""), loop.head, after);
    LLVMPositionBuilderAtEnd(b, after);
}

static LLVMValueRef generate_leaf(weft_vectorizer *g, const weft_inst *leaf, uint32_t row) {
    if (leaf->op == WEFT_OP_PARAM)
        return weft_generate_param(g, leaf->detail.index, leaf->type);
    if (leaf->op == WEFT_OP_CONST)
        return weft_llvm_constant(&g->emit, leaf);
    LLVMValueRef first = LLVMBuildTrunc(g->emit.builder, g->origin[leaf->detail.index],
                                        weft_llvm_type(&g->emit, WEFT_I32), "");
    return row ? LLVMBuildAdd(g->emit.builder, first, weft_llvm_like(first, row), "") : first;
}

static void begin_tile(weft_vectorizer *g, LLVMValueRef x_end) {
    for (uint32_t id = 0; id < g->fn->insts.count; id++) {
        const weft_inst *leaf = g->fn->insts.items[id];
        if (!weft_is(leaf, WEFT_LEAF))
            continue;
        g->values[id] = WEFT_NEW_ARRAY(g->job, LLVMValueRef, weft_copy_count(g, leaf));
        for (uint32_t row = 0; row < weft_copy_count(g, leaf); row++)
            g->values[id][row] = generate_leaf(g, leaf, row);
    }
    if (g->tile.is_masked) {
        LLVMBuilderRef b = g->emit.builder;
        LLVMValueRef left = LLVMBuildSub(b, x_end, g->origin[0], "");
        left = weft_llvm_splat(&g->emit, LLVMBuildTrunc(b, left, weft_llvm_type(&g->emit, WEFT_I32), ""),
                               g->tile.width);
        for (uint32_t i = 0; i < weft_part_count(g); i++)
            g->mask.parts[i] = LLVMBuildICmp(b, LLVMIntSLT, weft_lane_numbers(g, WEFT_I32, 0, 1), left, "");
    }
    weft_clear_locals(g);
}

/* Without these, LLVM splits 512-bit vectors on processors where it prefers 256. */
static void allow_full_vectors(weft_vectorizer *g) {
    static const char *const names[] = {"min-legal-vector-width", "prefer-vector-width"};
    const char *bits = weft_job_format(g->job, "%u", g->isa->vector_bytes * 8);
    for (LLVMValueRef function = LLVMGetFirstFunction(g->emit.module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        weft_llvm_set_flag(&g->emit, function, LLVMAttributeFunctionIndex, "nounwind");
        for (size_t i = 0; i < 2; i++)
            LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                    LLVMCreateStringAttribute(g->emit.context, names[i],
                                                              (unsigned)strlen(names[i]), bits,
                                                              (unsigned)strlen(bits)));
    }
}

static bool has_many_constants(const weft_func *fn) {
    enum { MAX_POOLED_CONSTANTS = 1024 };
    uint32_t count = 0;
    for (uint32_t id = 0; id < fn->insts.count; id++)
        count += fn->insts.items[id]->op == WEFT_OP_CONST;
    return count > MAX_POOLED_CONSTANTS;
}

void weft_generate_entry(weft_vectorizer *g, const char *name) {
    LLVMBuilderRef b = g->emit.builder;
    const weft_interface *interface = g->fn->interface;
    uint32_t count = g->fn->insts.count;
    g->values = WEFT_NEW_ARRAY(g->job, LLVMValueRef *, count);
    g->slots = WEFT_NEW_ARRAY(g->job, LLVMValueRef *, count);
    g->landings = WEFT_NEW_ARRAY(g->job, struct weft_landing *, count);
    g->loads_constants = has_many_constants(g->fn);

    LLVMValueRef entry = declare_entry(g, name);
    LLVMPositionBuilderAtEnd(b, LLVMAppendBasicBlockInContext(g->emit.context, entry, "setup"));
    LLVMBasicBlockRef start = weft_llvm_new_block(&g->emit, "start");
    g->setup_end = LLVMBuildBr(b, start);
    LLVMPositionBuilderAtEnd(b, start);
    g->arrays = load_pointers(g, LLVMGetParam(entry, ARRAYS), interface->array_count);
    g->results = load_pointers(g, LLVMGetParam(entry, RESULTS), interface->result_count);
    g->results[0] = LLVMGetParam(entry, RESULT);
    weft_allocate_locals(g);

    tile_loop rows =
        begin_tile_loop(g, LLVMGetParam(entry, Y_START), LLVMGetParam(entry, Y_END), 1, g->tile.rows);
    tile_loop columns = begin_tile_loop(g, LLVMGetParam(entry, X_START), LLVMGetParam(entry, X_END), 0,
                                        g->tile.vectors * g->tile.width);
    g->origin[0] = columns.start;
    g->origin[1] = rows.start;
    g->origin[2] = LLVMGetParam(entry, Z);
    g->first_fresh[0] = columns.counter;
    g->first_fresh[1] = rows.counter;
    begin_tile(g, LLVMGetParam(entry, X_END));
    weft_rewind_tape(g, LLVMGetParam(entry, TAPE));
    weft_generate_region(g, &g->fn->body);
    weft_store_results(g);
    end_tile_loop(g, columns, LLVMGetParam(entry, X_END));
    end_tile_loop(g, rows, LLVMGetParam(entry, Y_END));
    if (weft_streams_results(g))
        LLVMBuildFence(b, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    LLVMBuildRetVoid(b);
    allow_full_vectors(g);
}
