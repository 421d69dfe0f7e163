#include "backend/cpu/jit.h"

#include <dlfcn.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include "backend/cpu/generator.h"

/* The code is already vector code, so LLVM has only to tidy it, hoist from loops and unroll short ones.
 * InstCombine is left out: it gains nothing measurable here, and takes quadratic time on long chains of
 * vector operations. */
static const char all_passes[] = "function(sroa,early-cse,simplifycfg,loop-mssa(loop-rotate,licm),"
                                 "loop(indvars,loop-unroll-full),sroa,early-cse,simplifycfg,loop-mssa(licm))";
static const char *const passes[] = {[WEFT_EFFORT_FULL] = all_passes,
                                     [WEFT_EFFORT_NO_UNROLLING] = "function(mem2reg,early-cse,simplifycfg)",
                                     [WEFT_EFFORT_LEAST] = "function(mem2reg,early-cse)"};

/* Set once by weft_jit_open. */
static struct {
    LLVMOrcLLJITRef jit;
    LLVMTargetRef target;
    const char *triple, *cpu, *features, *tuning;
} process;

static weft_status check(LLVMErrorRef failure, weft_status status, const char *doing, weft_error *error) {
    if (!failure)
        return WEFT_OK;
    char *message = LLVMGetErrorMessage(failure);
    weft_fail(error, status, "The CPU device failed to %s: %s", doing, message);
    LLVMDisposeErrorMessage(message);
    return status;
}

static weft_status check_message(bool has_failed, char *message, const char *doing, weft_error *error) {
    weft_status status = has_failed ? weft_fail(error, WEFT_ERROR_INTERNAL,
                                                "A fault in Weft, please report it: LLVM "
                                                "failed to %s: %s",
                                                doing, message)
                                    : WEFT_OK;
    LLVMDisposeMessage(message);
    return status;
}

/* ORC would print these. The look-up that met one fails too, and is reported. */
static void ignore_failure(void *context, LLVMErrorRef failure) {
    (void)context;
    LLVMConsumeError(failure);
}

static weft_status start_jit(weft_error *error) {
    LLVMOrcDefinitionGeneratorRef sleef = NULL;
    WEFT_TRY(
        check(LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&sleef, WEFT_SLEEF_LIBRARY, '\0', NULL, NULL),
              WEFT_ERROR_DEVICE, "load the SLEEF math library (on Debian, the package libsleef3)", error));
    /* LLVM closes its libraries when the process exits, and a queue may still be running a kernel then. */
    dlopen(WEFT_SLEEF_LIBRARY, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    weft_status status =
        check(LLVMOrcCreateLLJIT(&process.jit, NULL), WEFT_ERROR_DEVICE, "start LLVM", error);
    if (status != WEFT_OK) {
        LLVMOrcDisposeDefinitionGenerator(sleef);
        return status;
    }
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(process.jit), sleef);
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(process.jit), ignore_failure,
                                            NULL);
    return WEFT_OK;
}

weft_status weft_jit_open(const weft_host *host, weft_error *error) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    WEFT_TRY(start_jit(error));
    process.triple = LLVMOrcLLJITGetTripleString(process.jit);
    process.tuning = host->cpu_name ? host->cpu_name : LLVMGetHostCPUName();
    process.cpu = host->cpu_name ? host->isa->llvm_name : process.tuning;
    process.features = host->cpu_name ? "" : LLVMGetHostCPUFeatures();
    char *message = NULL;
    bool has_failed = LLVMGetTargetFromTriple(process.triple, &process.target, &message);
    return check_message(has_failed, message, "find the target", error);
}

const char *weft_jit_cpu_name(void) {
    return process.tuning;
}

weft_compilation weft_compilation_begin(weft_effort effort) {
    weft_compilation made = {.context = LLVMContextCreate(), .effort = effort};
    made.module = LLVMModuleCreateWithNameInContext("kernel", made.context);
    made.builder = LLVMCreateBuilderInContext(made.context);
    made.machine =
        LLVMCreateTargetMachine(process.target, process.triple, process.cpu, process.features,
                                effort == WEFT_EFFORT_LEAST ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
                                LLVMRelocPIC, LLVMCodeModelSmall);
    LLVMSetTarget(made.module, process.triple);
    LLVMSetDataLayout(made.module, LLVMOrcLLJITGetDataLayoutStr(process.jit));
    return made;
}

void weft_compilation_end(weft_compilation *compilation) {
    LLVMDisposeBuilder(compilation->builder);
    LLVMDisposeModule(compilation->module);
    LLVMDisposeTargetMachine(compilation->machine);
    LLVMContextDispose(compilation->context);
}

weft_status weft_jit_optimize(const weft_compilation *compilation, weft_error *error) {
#ifndef NDEBUG
    char *message = NULL;
    bool is_broken = LLVMVerifyModule(compilation->module, LLVMReturnStatusAction, &message);
    WEFT_TRY(check_message(is_broken, message, "verify the code", error));
#endif
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure =
        LLVMRunPasses(compilation->module, passes[compilation->effort], compilation->machine, options);
    LLVMDisposePassBuilderOptions(options);
    return check(failure, WEFT_ERROR_INTERNAL, "optimise", error);
}

weft_status weft_jit_emit(const weft_compilation *compilation, LLVMCodeGenFileType type,
                          LLVMMemoryBufferRef *output, weft_error *error) {
    char *message = NULL;
    bool has_failed = LLVMTargetMachineEmitToMemoryBuffer(compilation->machine, compilation->module, type,
                                                          &message, output);
    return check_message(has_failed, message, "generate code", error);
}

weft_status weft_jit_load(LLVMMemoryBufferRef object, const char *const *symbols, uint32_t count,
                          LLVMOrcResourceTrackerRef *tracker, uintptr_t *addresses, weft_error *error) {
    *tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(process.jit));
    LLVMErrorRef failure = LLVMOrcLLJITAddObjectFileWithRT(process.jit, *tracker, object);
    for (uint32_t i = 0; !failure && i < count; i++) {
        LLVMOrcExecutorAddress found = 0;
        failure = LLVMOrcLLJITLookup(process.jit, &found, symbols[i]);
        addresses[i] = (uintptr_t)found;
    }
    if (failure)
        weft_jit_unload(*tracker);
    return check(failure, WEFT_ERROR_DEVICE, "load the compiled code", error);
}

void weft_jit_unload(LLVMOrcResourceTrackerRef tracker) {
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(process.jit)));
}
