/* Translates a module for LLVM's NVPTX target, links in libdevice, optimises it and writes it out. */
#include "backend/llvm/nvptx.h"

#include <limits.h>

#include "backend/llvm/libdevice.h"
#include "backend/llvm/module.h"
#include "backend/llvm/translate.h"

static const char TRIPLE[] = "nvptx64-nvidia-cuda";

/* Short loops are unrolled first, while the equal indices of neighbouring cells still look alike. Loads are
 * joined last. The code generator does that too, but only after rewriting a loop's addresses, which hides
 * many neighbours. */
static const char FULL_PASSES[] = "function(mem2reg,simplifycfg,loop(loop-rotate,loop-unroll-full)),"
                                  "default<O2>,"
                                  "function(separate-const-offset-from-gep,early-cse,load-store-vectorizer)";

enum {
    GLOBAL_SPACE = 1, /* NVPTX's address space for the card's memory. */
    KERNEL_CONVENTION = 71,
    BLOCK_ALIGNMENT = 256 /* cuMemAlloc gives at least this. Knowing it lets LLVM join neighbouring loads. */
};

void weft_nvptx_open(void) {
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
}

weft_math_library weft_nvptx_math_library(void) {
    char path[PATH_MAX];
    return weft_find_libdevice(path, sizeof path) ? WEFT_LIBDEVICE : WEFT_NO_MATH_LIBRARY;
}

static void annotate(const weft_translator *t, LLVMValueRef entry, const char *name, uint32_t number) {
    LLVMMetadataRef note[] = {LLVMValueAsMetadata(entry), weft_llvm_metadata_text(t, name),
                              LLVMValueAsMetadata(weft_llvm_i32(t, number))};
    LLVMAddNamedMetadataOperand(t->module, "nvvm.annotations",
                                LLVMMetadataAsValue(t->context, LLVMMDNodeInContext2(t->context, note, 3)));
}

static void mark_entry(const weft_translator *t, const weft_lir_function *fn,
                       const weft_nvptx_options *options) {
    LLVMValueRef entry = LLVMGetNamedFunction(t->module, fn->name);
    LLVMSetFunctionCallConv(entry, KERNEL_CONVENTION);
    annotate(t, entry, "maxntidx", options->most_block_threads);
    if (options->takes_all_registers)
        annotate(t, entry, "minctasm", 1);
    for (uint32_t i = 0; i < fn->arguments.count; i++)
        if (fn->arguments.items[i]->type == WEFT_LIR_PTR)
            LLVMSetParamAlignment(LLVMGetParam(entry, i), BLOCK_ALIGNMENT);
}

/* This comes after linking, so that it covers the functions of libdevice too. */
static void mark_functions(LLVMModuleRef module, bool flushes_subnormals) {
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
        if (flushes_subnormals)
            weft_llvm_set_option(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
}

static weft_status compile(const weft_translator *t, LLVMTargetMachineRef machine,
                           const weft_lir_module *module, const weft_nvptx_options *options,
                           const char **text) {
    weft_error *error = module->job->error;
    WEFT_TRY(weft_llvm_translate(t, module));
    mark_entry(t, module->functions.items[0], options);
    WEFT_TRY(weft_link_libdevice(t->module, error));
    mark_functions(t->module, options->flushes_subnormals);
    /* LLVM's full list of passes takes quadratic time on a huge kernel, and the driver has its own. */
    const char *passes =
        module->target.prefers_less_code ? "function(mem2reg,early-cse,simplifycfg)" : FULL_PASSES;
    WEFT_TRY(weft_llvm_run_passes(machine, t->module, passes, error));
    return weft_llvm_list(module->job, machine, t->module, !options->stops_at_llvm, text);
}

/* LLVM would print the diagnostic, and exit if it is an error. The call that met it fails too. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic, (void)context;
}

weft_status weft_nvptx_compile(const weft_lir_module *module, const weft_nvptx_options *options,
                               const char **text) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    weft_translator t = {.context = context,
                         .module = LLVMModuleCreateWithNameInContext("kernel", context),
                         .builder = LLVMCreateBuilderInContext(context),
                         .address_space = GLOBAL_SPACE,
                         .has_float_extremes = options->has_float_extremes,
                         .call_library = weft_call_libdevice};
    LLVMTargetMachineRef machine = LLVMCreateTargetMachine(
        LLVMGetTargetFromName("nvptx64"), TRIPLE, options->architecture, options->version,
        LLVMCodeGenLevelDefault, LLVMRelocDefault, LLVMCodeModelDefault);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(t.module, TRIPLE);
    LLVMSetModuleDataLayout(t.module, layout);
    LLVMDisposeTargetData(layout);
    weft_status status = compile(&t, machine, module, options, text);
    LLVMDisposeBuilder(t.builder);
    LLVMDisposeModule(t.module);
    LLVMDisposeTargetMachine(machine);
    LLVMContextDispose(context);
    return status;
}
