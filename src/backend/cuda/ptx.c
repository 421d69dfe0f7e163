#include "backend/cuda/ptx.h"

#include <stdio.h>
#include <string.h>

#include "backend/cuda/generator.h"
#include "backend/llvm/module.h"
#include "base/memory.h"

static const char TRIPLE[] = "nvptx64-nvidia-cuda";

/* In instructions. LLVM's full list of passes takes quadratic time on a huge kernel, and the driver has its
 * own. */
enum { MAX_FULLY_OPTIMIZED_SIZE = 3000 };

/* The driver compiles PTX for any later card too. */
weft_status weft_choose_ptx_target(int capability, int driver_version, uint32_t multiprocessor_count,
                                   weft_ptx_target *target, weft_error *error) {
    static const int known[] = {90, 89, 87, 86, 80, 75, 72, 70, 62, 61, 60, 53, 52, 50};
    enum { PTX_OF_CUDA_12 = 80, NEWEST_MINOR = 5 };
    size_t at = 0;
    while (at < WEFT_COUNT_OF(known) && known[at] > capability)
        at++;
    if (at == WEFT_COUNT_OF(known))
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "The card's compute capability is %d.%d, and Weft needs 5.0", capability / 10,
                         capability % 10);
    int minor = (driver_version - 12000) / 10;
    *target = (weft_ptx_target){.multiprocessor_count = multiprocessor_count};
    (void)snprintf(target->architecture, sizeof target->architecture, "sm_%d", known[at]);
    (void)snprintf(target->version, sizeof target->version, "+ptx%u",
                   (uint8_t)(PTX_OF_CUDA_12 + (minor < NEWEST_MINOR ? minor : NEWEST_MINOR)));
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    return WEFT_OK;
}

typedef struct writing {
    weft_ptx_generator g;
    const weft_ptx_target *target;
    LLVMTargetMachineRef machine;
    const char *text;
    size_t length;
} writing;

static void generate(weft_job *job, void *context) {
    writing *w = context;
    w->g.ptx->tile = weft_choose_ptx_tile(job, w->g.fn, w->target);
    weft_generate_ptx_entry(&w->g);
}

static void keep_text(weft_job *job, void *context) {
    writing *w = context;
    w->g.ptx->text = weft_job_copy_text(job, w->text, w->length);
}

/* As on the CPU, float32 arithmetic flushes subnormals. */
static void prepare_functions(const weft_ptx_generator *g) {
    static const char name[] = "denormal-fp-math-f32", mode[] = "preserve-sign,preserve-sign";
    for (LLVMValueRef function = LLVMGetFirstFunction(g->emit.module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
        if (g->fn->is_single)
            LLVMAddAttributeAtIndex(
                function, LLVMAttributeFunctionIndex,
                LLVMCreateStringAttribute(g->emit.context, name, sizeof name - 1, mode, sizeof mode - 1));
    }
}

static weft_status write_out(weft_job *job, writing *w, bool as_llvm) {
    LLVMModuleRef module = w->g.emit.module;
    WEFT_TRY(weft_job_run(job, generate, w));
    WEFT_TRY(weft_link_libdevice(module, job->error));
    prepare_functions(&w->g);
    const char *passes = w->g.emit.saves_code ? "function(mem2reg,early-cse,simplifycfg)" : "default<O2>";
    WEFT_TRY(weft_llvm_run_passes(w->machine, module, passes, job->error));
    LLVMMemoryBufferRef assembly = NULL;
    char *printed = as_llvm ? LLVMPrintModuleToString(module) : NULL;
    if (!as_llvm)
        WEFT_TRY(weft_llvm_generate_code(w->machine, module, LLVMAssemblyFile, &assembly, job->error));
    w->text = as_llvm ? printed : LLVMGetBufferStart(assembly);
    w->length = as_llvm ? strlen(printed) : LLVMGetBufferSize(assembly);
    weft_status status = weft_job_run(job, keep_text, w);
    LLVMDisposeMemoryBuffer(assembly);
    LLVMDisposeMessage(printed);
    return status;
}

/* LLVM would print it, and exit if it is an error. The call that met it fails too. */
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic, (void)context;
}

weft_status weft_write_ptx(weft_job *job, const weft_func *fn, const weft_ptx_target *target, bool as_llvm,
                           weft_ptx *ptx) {
    LLVMTargetRef nvptx = LLVMGetTargetFromName("nvptx64");
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);
    *ptx = (weft_ptx){0};
    writing w = {.g = {.emit = {.context = context,
                                .module = LLVMModuleCreateWithNameInContext("kernel", context),
                                .builder = LLVMCreateBuilderInContext(context),
                                .has_fma = true,
                                .lacks_fmod = true,
                                .saves_code = fn->insts.count > MAX_FULLY_OPTIMIZED_SIZE,
                                .call_library = weft_call_libdevice},
                       .job = job,
                       .fn = fn,
                       .ptx = ptx},
                 .target = target,
                 .machine = LLVMCreateTargetMachine(nvptx, TRIPLE, target->architecture, target->version,
                                                    LLVMCodeGenLevelDefault, LLVMRelocDefault,
                                                    LLVMCodeModelDefault)};
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(w.machine);
    LLVMSetTarget(w.g.emit.module, TRIPLE);
    LLVMSetModuleDataLayout(w.g.emit.module, layout);
    LLVMDisposeTargetData(layout);
    weft_status status = write_out(job, &w, as_llvm);
    LLVMDisposeBuilder(w.g.emit.builder);
    LLVMDisposeModule(w.g.emit.module);
    LLVMDisposeTargetMachine(w.machine);
    LLVMContextDispose(context);
    return status;
}
