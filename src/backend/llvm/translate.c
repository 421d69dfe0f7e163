/* Turns LIR's functions into LLVM's. Structured control flow becomes basic blocks, and each variable becomes
 * a stack slot, which LLVM's own passes then promote to SSA form. */
#include "backend/llvm/translate.h"

#include <llvm-c/DebugInfo.h>

#include "backend/llvm/instructions.h"
#include "lir/verify.h"

enum {
    MAX_BLOCK_LENGTH = 512,      /* LLVM's instruction selection takes quadratic time in a basic block. */
    MAX_POOLED_CONSTANTS = 1024, /* See load_constant. */
    LOOP_ALIGNMENT = 64, /* A short loop that straddles more lines of code than it must is a sixth slower. */
    MAX_OPERANDS = 4
};

typedef struct translation {
    const weft_translator *t;
    const weft_lir_module *module;
    LLVMValueRef *functions, *data; /* By index. */

    /* The rest is for the function in hand. */
    LLVMValueRef function;
    LLVMValueRef *values, *constant_homes; /* By id. */
    LLVMValueRef *variables;               /* The stack slots, by index. */
    LLVMBasicBlockRef *labels;             /* By id: where a branch to a construct goes, once there is one. */
    uint32_t block_length;
} translation;

/* ---- Leaves ---- */

static LLVMValueRef scalar_constant(const translation *x, weft_lir_type element, double real,
                                    int64_t integer) {
    LLVMTypeRef type = weft_llvm_type(x->t, element);
    return weft_lir_is_float(element) ? LLVMConstReal(type, real)
                                      : LLVMConstInt(type, (uint64_t)integer, true);
}

static LLVMValueRef constant(const translation *x, const weft_lir_value *value) {
    weft_lir_type element = weft_lir_element(value->type);
    weft_lir_detail detail = value->detail;
    LLVMValueRef lanes[WEFT_LIR_MAX_LANES] = {0};
    for (uint32_t i = 0; i < weft_lir_lanes(value->type); i++)
        lanes[i] = value->op == WEFT_LIR_RAMP
                       ? scalar_constant(x, element, 0, detail.ramp.first + (int64_t)i * detail.ramp.step)
                   : i ? lanes[0]
                       : scalar_constant(x, element, detail.real, detail.integer);
    return weft_lir_is_vector(value->type) ? LLVMConstVector(lanes, weft_lir_lanes(value->type)) : lanes[0];
}

static LLVMValueRef add_constant_global(const translation *x, const char *name, LLVMValueRef contents) {
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(x->t->module, LLVMTypeOf(contents), name, x->t->address_space);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    return global;
}

static LLVMValueRef translate_data(const translation *x, const weft_lir_data *data) {
    LLVMTypeRef type = weft_llvm_type(x->t, data->element);
    if (!data->numbers) {
        /* If LLVM knew these for zeros, it would turn a choice between addresses back into a branch. */
        LLVMValueRef zeros =
            add_constant_global(x, "zeros", LLVMConstNull(LLVMArrayType2(type, data->length)));
        LLVMSetGlobalConstant(zeros, false);
        return zeros;
    }
    LLVMValueRef *elements = WEFT_NEW_ARRAY(x->module->job, LLVMValueRef, data->length);
    for (uint32_t i = 0; i < data->length; i++)
        elements[i] = scalar_constant(x, data->element, data->numbers[i],
                                      weft_lir_is_float(data->element) ? 0 : (int64_t)data->numbers[i]);
    return add_constant_global(x, "table", LLVMConstArray2(type, elements, data->length));
}

static LLVMValueRef translate_leaf(const translation *x, const weft_lir_value *leaf) {
    switch (leaf->op) {
    case WEFT_LIR_ARGUMENT: return LLVMGetParam(x->function, leaf->detail.index);
    case WEFT_LIR_DATA: return x->data[leaf->detail.data->index];
    case WEFT_LIR_STACK:
        return LLVMBuildAlloca(
            x->t->builder,
            LLVMArrayType2(weft_llvm_type(x->t, leaf->detail.stack.type), leaf->detail.stack.count), "");
    default: return constant(x, leaf);
    }
}

static bool is_pooled(const weft_lir_value *value) {
    return value->op == WEFT_LIR_CONST && weft_lir_is_vector(value->type) &&
           weft_lir_element(value->type) != WEFT_LIR_BOOL;
}

/* LLVM compares each constant vector with all the earlier ones in its function, which takes seconds where
 * there are thousands. It does not see one that is loaded like this. */
static LLVMValueRef load_constant(const translation *x, const weft_lir_value *value) {
    LLVMValueRef *home = &x->constant_homes[value->id];
    if (!*home)
        *home = add_constant_global(
            x, "",
            scalar_constant(x, weft_lir_element(value->type), value->detail.real, value->detail.integer));
    LLVMValueRef loaded = LLVMBuildLoad2(x->t->builder, LLVMGlobalGetValueType(*home), *home, "");
    LLVMSetVolatile(loaded, true);
    return weft_llvm_splat(x->t, loaded, weft_lir_lanes(value->type));
}

/* A vector is divided or shifted quickly only by what LLVM knows to be a constant. */
static LLVMValueRef operand_of(const translation *x, const weft_lir_value *user, uint32_t which) {
    const weft_lir_value *operand = user->operands[which];
    bool must_be_known = user->op == WEFT_LIR_SHL || user->op == WEFT_LIR_SHR || user->op == WEFT_LIR_USHR ||
                         (user->op == WEFT_LIR_DIV && weft_lir_is_integer(user->type));
    return x->constant_homes && is_pooled(operand) && !must_be_known ? load_constant(x, operand)
                                                                     : x->values[operand->id];
}

/* ---- Masks and variables ---- */

/* Without mask registers, a mask is kept as comparisons make it, with 32 bits to a lane. LLVM would pack a
 * vector of single bits into the least register that holds it, and unpack it again at each use. */
static bool is_widened(const translation *x, weft_lir_type type) {
    return weft_lir_element(type) == WEFT_LIR_BOOL && weft_lir_is_vector(type) && x->t->isa &&
           !x->t->isa->has_mask_registers;
}

static LLVMTypeRef kept_type(const translation *x, weft_lir_type type) {
    return weft_llvm_type(x->t,
                          is_widened(x, type) ? weft_lir_vector(WEFT_LIR_I32, weft_lir_lanes(type)) : type);
}

static LLVMValueRef widen(const translation *x, weft_lir_type type, LLVMValueRef value) {
    return is_widened(x, type) ? LLVMBuildSExtOrBitCast(x->t->builder, value, kept_type(x, type), "") : value;
}

/* Returns an operand in the form that its user takes. Bit operators and moves work on a mask as it is kept.
 */
static LLVMValueRef narrow_for(const translation *x, const weft_lir_value *user, uint32_t which,
                               LLVMValueRef operand) {
    weft_lir_op op = user->op;
    if (op == WEFT_LIR_SPLAT && is_widened(x, user->type))
        return LLVMBuildSExt(x->t->builder, operand, weft_llvm_type(x->t, WEFT_LIR_I32), "");
    bool takes_wide = op == WEFT_LIR_AND || op == WEFT_LIR_OR || op == WEFT_LIR_XOR || op == WEFT_LIR_NOT ||
                      op == WEFT_LIR_SHUFFLE || op == WEFT_LIR_SET || (op == WEFT_LIR_SELECT && which > 0);
    return is_widened(x, user->operands[which]->type) && !takes_wide
               ? LLVMBuildICmp(x->t->builder, LLVMIntSLT, operand, LLVMConstNull(LLVMTypeOf(operand)), "")
               : operand;
}

static LLVMValueRef declare_variable(const translation *x, const weft_lir_variable *variable) {
    LLVMValueRef slot = LLVMBuildAlloca(x->t->builder, kept_type(x, variable->type), "");
    LLVMBuildStore(x->t->builder, LLVMConstNull(LLVMGetAllocatedType(slot)), slot);
    return slot;
}

/* ---- Control flow ---- */

static LLVMBasicBlockRef new_block(const translation *x, const char *name) {
    return LLVMAppendBasicBlockInContext(x->t->context, x->function, name);
}

/* Goes on in a block, which is moved so that the blocks keep the order of the text. */
static void continue_in(translation *x, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetLastBasicBlock(x->function));
    LLVMPositionBuilderAtEnd(x->t->builder, block);
    x->block_length = 0;
}

static void fall_into(translation *x, LLVMBasicBlockRef block) {
    LLVMBuildBr(x->t->builder, block);
    continue_in(x, block);
}

static LLVMBasicBlockRef label_of(const translation *x, const weft_lir_value *construct) {
    LLVMBasicBlockRef *label = &x->labels[construct->id];
    return *label = *label ? *label : new_block(x, "end");
}

static LLVMValueRef branch_on(const translation *x, const weft_lir_value *condition, LLVMBasicBlockRef yes,
                              LLVMBasicBlockRef no) {
    return condition->op == WEFT_LIR_NOT ? branch_on(x, condition->operands[0], no, yes)
                                         : LLVMBuildCondBr(x->t->builder, x->values[condition->id], yes, no);
}

static void mark_likely(const translation *x, LLVMValueRef branch, LLVMBasicBlockRef likely) {
    LLVMMetadataRef weights[] = {weft_llvm_metadata_text(x->t, "branch_weights"), NULL, NULL};
    for (unsigned i = 0; i < 2; i++)
        weights[1 + i] =
            LLVMValueAsMetadata(weft_llvm_i32(x->t, LLVMGetSuccessor(branch, i) == likely ? 100 : 1));
    weft_llvm_attach(x->t, branch, "prof", LLVMMDNodeInContext2(x->t->context, weights, 3));
}

/* Gives a hint, with its number, to the loop that a branch repeats. */
static void hint_loop(const translation *x, LLVMValueRef branch, const char *name, uint32_t number) {
    LLVMContextRef context = x->t->context;
    LLVMMetadataRef hint[] = {weft_llvm_metadata_text(x->t, name),
                              LLVMValueAsMetadata(weft_llvm_i32(x->t, number))};
    LLVMMetadataRef itself = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef loop =
        LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){itself, LLVMMDNodeInContext2(context, hint, 2)}, 2);
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    weft_llvm_attach(x->t, branch, "llvm.loop", loop);
}

/* This and the next three return whether control can go on past what they translated. */
static bool translate_region(translation *x, const weft_lir_region *region);

/* Ends a BLOCK or an IF. `falls_through` says whether control reaches the end of its last region. */
static bool end_construct(translation *x, const weft_lir_value *construct, bool falls_through) {
    LLVMBasicBlockRef end = x->labels[construct->id];
    if (end)
        (falls_through ? fall_into : continue_in)(x, end);
    return end || falls_through;
}

static bool translate_if(translation *x, const weft_lir_value *construct) {
    bool is_likely = construct->flags & WEFT_LIR_LIKELY;
    LLVMBasicBlockRef yes = new_block(x, is_likely ? "usual" : "then"),
                      no = new_block(x, is_likely ? "unusual" : "else");
    LLVMValueRef branch = branch_on(x, construct->operands[0], yes, no);
    if (is_likely)
        mark_likely(x, branch, yes);
    continue_in(x, yes);
    if (translate_region(x, &construct->detail.regions[0]))
        LLVMBuildBr(x->t->builder, label_of(x, construct));
    continue_in(x, no);
    return end_construct(x, construct, translate_region(x, &construct->detail.regions[1]));
}

static LLVMValueRef translate_value(const translation *x, const weft_lir_value *value) {
    LLVMValueRef operands[MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = narrow_for(x, value, i, operand_of(x, value, i));
    switch (value->op) {
    case WEFT_LIR_GET:
        return LLVMBuildLoad2(x->t->builder, kept_type(x, value->type),
                              x->variables[value->detail.variable->index], "");
    case WEFT_LIR_SET:
        return LLVMBuildStore(x->t->builder, operands[0], x->variables[value->detail.variable->index]);
    case WEFT_LIR_RETURN:
        return operands[0] ? LLVMBuildRet(x->t->builder, operands[0]) : LLVMBuildRetVoid(x->t->builder);
    case WEFT_LIR_CALL: {
        LLVMValueRef callee = x->functions[value->detail.callee->index];
        return LLVMBuildCall2(x->t->builder, LLVMGlobalGetValueType(callee), callee, operands,
                              value->operand_count, "");
    }
    default: return weft_llvm_translate_instruction(x->t, value, operands);
    }
}

static bool translate_statement(translation *x, const weft_lir_value *value) {
    switch (value->op) {
    case WEFT_LIR_BLOCK: return end_construct(x, value, translate_region(x, value->detail.regions));
    case WEFT_LIR_IF: return translate_if(x, value);
    case WEFT_LIR_LOOP:
        fall_into(x, x->labels[value->id] = new_block(x, "loop"));
        return translate_region(x, value->detail.regions);
    case WEFT_LIR_BRANCH: {
        LLVMValueRef branch = LLVMBuildBr(x->t->builder, label_of(x, value->detail.target));
        if (value->detail.target->unrolled_trips)
            hint_loop(x, branch, "llvm.loop.unroll.count", value->detail.target->unrolled_trips);
        else if (value->detail.target->op == WEFT_LIR_LOOP && x->t->isa)
            hint_loop(x, branch, "llvm.loop.align", LOOP_ALIGNMENT);
        return false;
    }
    case WEFT_LIR_BRANCH_IF: {
        LLVMBasicBlockRef next = new_block(x, "next");
        branch_on(x, value->operands[0], label_of(x, value->detail.target), next);
        continue_in(x, next);
        return true;
    }
    default:
        x->values[value->id] = widen(x, value->type, translate_value(x, value));
        return value->op != WEFT_LIR_RETURN;
    }
}

static bool translate_region(translation *x, const weft_lir_region *region) {
    WEFT_LIR_EACH (value, region) {
        if (++x->block_length == MAX_BLOCK_LENGTH)
            fall_into(x, new_block(x, "more"));
        if (!translate_statement(x, value))
            return false;
    }
    return true;
}

/* ---- Functions ---- */

static LLVMValueRef declare_function(const translation *x, const weft_lir_function *fn) {
    LLVMTypeRef *types = WEFT_NEW_ARRAY(x->module->job, LLVMTypeRef, fn->arguments.count);
    for (uint32_t i = 0; i < fn->arguments.count; i++)
        types[i] = weft_llvm_type(x->t, fn->arguments.items[i]->type);
    LLVMValueRef function = LLVMAddFunction(
        x->t->module, fn->name,
        LLVMFunctionType(weft_llvm_type(x->t, fn->result), types, fn->arguments.count, false));
    weft_llvm_set_flag(function, LLVMAttributeFunctionIndex, "nounwind");
    if (fn->linkage != WEFT_LIR_ENTRY) {
        LLVMSetLinkage(function, LLVMInternalLinkage);
        weft_llvm_set_flag(function, LLVMAttributeFunctionIndex, "willreturn");
    }
    /* With the value 0, this says that it touches no memory, so calls can be shared and hoisted from loops.
     */
    if (fn->linkage == WEFT_LIR_PURE)
        weft_llvm_set_flag(function, LLVMAttributeFunctionIndex, "memory");
    for (uint32_t i = 0; fn->linkage == WEFT_LIR_ENTRY && i < fn->arguments.count; i++) {
        if (fn->arguments.items[i]->type == WEFT_LIR_PTR)
            weft_llvm_set_flag(function, i + 1, "noalias");
        if (fn->arguments.items[i]->flags & WEFT_LIR_READ_ONLY)
            weft_llvm_set_flag(function, i + 1, "readonly");
    }
    return function;
}

static void translate_function(translation *x, const weft_lir_function *fn) {
    weft_job *job = x->module->job;
    x->function = x->functions[fn->index];
    x->values = WEFT_NEW_ARRAY(job, LLVMValueRef, fn->values.count);
    x->labels = WEFT_NEW_ARRAY(job, LLVMBasicBlockRef, fn->values.count);
    x->variables = WEFT_NEW_ARRAY(job, LLVMValueRef, fn->variables.count);
    continue_in(x, new_block(x, "prologue"));
    for (uint32_t i = 0; i < fn->variables.count; i++)
        x->variables[i] = declare_variable(x, fn->variables.items[i]);
    uint32_t pooled_count = 0;
    for (uint32_t id = 0; id < fn->values.count; id++) {
        const weft_lir_value *value = fn->values.items[id];
        if (value->is_live && weft_lir_has(value, WEFT_LIR_IS_LEAF))
            x->values[id] = widen(x, value->type, translate_leaf(x, value));
        pooled_count += value->is_live && is_pooled(value);
    }
    x->constant_homes =
        pooled_count > MAX_POOLED_CONSTANTS ? WEFT_NEW_ARRAY(job, LLVMValueRef, fn->values.count) : NULL;
    if (translate_region(x, &fn->prologue) && translate_region(x, &fn->body))
        LLVMBuildRetVoid(x->t->builder);
}

static void translate_module(weft_job *job, void *context) {
    translation *x = context;
    const weft_lir_module *module = x->module;
#ifndef NDEBUG
    weft_lir_verify(module);
#endif
    x->data = WEFT_NEW_ARRAY(job, LLVMValueRef, module->data.count);
    x->functions = WEFT_NEW_ARRAY(job, LLVMValueRef, module->functions.count);
    for (uint32_t i = 0; i < module->data.count; i++)
        x->data[i] = translate_data(x, module->data.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++)
        x->functions[i] = declare_function(x, module->functions.items[i]);
    for (uint32_t i = 0; i < module->functions.count; i++)
        translate_function(x, module->functions.items[i]);
}

weft_status weft_llvm_translate(const weft_translator *t, const weft_lir_module *module) {
    return weft_job_run(module->job, translate_module, &(translation){.t = t, .module = module});
}
