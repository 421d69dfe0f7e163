/* Drives LLVM for the CPU: its passes, its code generator and its JIT linker. */
#include "backend/llvm/jit.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/LLJIT.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "backend/llvm/libm.h"
#include "backend/llvm/module.h"
#include "backend/llvm/translate.h"
#include "base/memory.h"

/* The code is already vector code, so LLVM has only to tidy it, hoist from loops and unroll short ones.
 * InstCombine is left out: it gains nothing measurable here, and takes quadratic time on long chains of
 * vector operations. */
static const char all_passes[] = "function(sroa,early-cse,simplifycfg,loop-mssa(loop-rotate,licm),"
                                 "loop(indvars,loop-unroll-full),sroa,early-cse,simplifycfg,loop-mssa(licm))";
static const char *const passes[] = {[WEFT_EFFORT_FULL] = all_passes,
                                     [WEFT_EFFORT_NO_UNROLLING] = "function(mem2reg,early-cse,simplifycfg)",
                                     [WEFT_EFFORT_LEAST] = "function(mem2reg,early-cse)"};

/* weft_jit_open sets these, and nothing changes them afterwards. */
static struct {
    LLVMOrcLLJITRef jit;
    LLVMTargetRef target;
    const weft_isa *isa;
    const char *triple, *cpu, *features;
    weft_digest digest;
} process;

/* A target machine takes a millisecond to set up, and serves one thread at a time. One is kept for each level
 * of the code generator. */
static pthread_mutex_t spares_lock = PTHREAD_MUTEX_INITIALIZER;
static LLVMTargetMachineRef spare_machines[LLVMCodeGenLevelAggressive + 1];

/* ORC would print these. The look-up that met one fails too, and is reported. */
static void ignore_failure(void *context, LLVMErrorRef failure) {
    (void)context;
    LLVMConsumeError(failure);
}

/* LLVM itself makes calls to libm, as for `fmod`, and a program that loads Weft may have no libm of its own.
 */
static weft_status define_libraries(weft_error *error) {
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(process.jit);
    LLVMOrcDefinitionGeneratorRef libm = NULL;
    WEFT_TRY(weft_llvm_check(
        LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&libm, "libm.so.6", '\0', NULL, NULL),
        WEFT_ERROR_DEVICE, "load the C library's math functions", error));
    LLVMOrcJITDylibAddGenerator(library, libm);
    LLVMOrcCSymbolMapPair symbol = {
        LLVMOrcLLJITMangleAndIntern(process.jit, WEFT_LIBM_SYMBOL),
        {(uintptr_t)weft_apply_libm,
         {LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable, 0}}};
    return weft_llvm_check(LLVMOrcJITDylibDefine(library, LLVMOrcAbsoluteSymbols(&symbol, 1)),
                           WEFT_ERROR_DEVICE, "start", error);
}

static weft_status start_jit(weft_error *error) {
    WEFT_TRY(weft_llvm_check(LLVMOrcCreateLLJIT(&process.jit, NULL), WEFT_ERROR_DEVICE, "start", error));
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(process.jit), ignore_failure,
                                            NULL);
    return define_libraries(error);
}

static weft_digest digest_process(void) {
    unsigned llvm_version[3];
    LLVMGetVersion(&llvm_version[0], &llvm_version[1], &llvm_version[2]);
    weft_digest digest = weft_digest_of((weft_digest){0}, llvm_version, sizeof llvm_version);
    const char *const texts[] = {WEFT_VERSION, process.triple, process.cpu, process.features};
    for (size_t i = 0; i < WEFT_COUNT_OF(texts); i++)
        digest = weft_digest_of(digest, texts[i], strlen(texts[i]));
    return digest;
}

weft_status weft_jit_open(const weft_host *host, const char **cpu_name, weft_error *error) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    WEFT_TRY(start_jit(error));
    process.isa = host->isa;
    process.triple = LLVMOrcLLJITGetTripleString(process.jit);
    *cpu_name = host->cpu_name ? host->cpu_name : LLVMGetHostCPUName();
    process.cpu = host->cpu_name ? host->isa->llvm_name : *cpu_name;
    process.features = host->cpu_name ? "" : LLVMGetHostCPUFeatures();
    process.digest = digest_process();
    char *message = NULL;
    bool has_failed = LLVMGetTargetFromTriple(process.triple, &process.target, &message);
    return weft_llvm_check_message(has_failed, message, "find the target", error);
}

/* Without these options, LLVM splits 512-bit vectors on processors where it prefers 256. */
static void allow_full_vectors(LLVMModuleRef module) {
    char bits[16];
    (void)snprintf(bits, sizeof bits, "%u", process.isa->vector_bytes * 8);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        weft_llvm_set_option(function, "min-legal-vector-width", bits);
        weft_llvm_set_option(function, "prefer-vector-width", bits);
    }
}

weft_status weft_compilation_begin(weft_compilation *compilation, weft_effort effort,
                                   const weft_lir_module *module) {
    LLVMContextRef context = LLVMContextCreate();
    weft_translator t = {.context = context,
                         .module = LLVMModuleCreateWithNameInContext("kernel", context),
                         .builder = LLVMCreateBuilderInContext(context),
                         .isa = process.isa,
                         .call_library = weft_call_libm};
    *compilation = (weft_compilation){context, t.module, effort};
    LLVMSetTarget(t.module, process.triple);
    LLVMSetDataLayout(t.module, LLVMOrcLLJITGetDataLayoutStr(process.jit));
    weft_status status = weft_llvm_translate(&t, module);
    LLVMDisposeBuilder(t.builder);
    if (status == WEFT_OK)
        allow_full_vectors(t.module);
    else
        weft_compilation_end(compilation);
    return status;
}

bool weft_compilation_resume(weft_compilation *compilation, weft_effort effort, LLVMMemoryBufferRef bitcode) {
    *compilation = (weft_compilation){.context = LLVMContextCreate(), .effort = effort};
    if (!LLVMParseBitcodeInContext2(compilation->context, bitcode, &compilation->module))
        return true;
    LLVMContextDispose(compilation->context);
    return false;
}

void weft_compilation_end(weft_compilation *compilation) {
    LLVMDisposeModule(compilation->module);
    LLVMContextDispose(compilation->context);
}

weft_digest weft_jit_digest(weft_effort effort, LLVMMemoryBufferRef bitcode) {
    weft_digest digest = weft_digest_of(process.digest, &effort, sizeof effort);
    digest = weft_digest_of(digest, passes[effort], strlen(passes[effort]));
    return weft_digest_of(digest, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
}

static LLVMCodeGenOptLevel level_of(weft_effort effort) {
    return effort == WEFT_EFFORT_LEAST ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
}

static LLVMTargetMachineRef swap_spare(weft_effort effort, LLVMTargetMachineRef machine) {
    pthread_mutex_lock(&spares_lock);
    LLVMTargetMachineRef spare = spare_machines[level_of(effort)];
    spare_machines[level_of(effort)] = machine;
    pthread_mutex_unlock(&spares_lock);
    return spare;
}

static LLVMTargetMachineRef borrow_machine(weft_effort effort) {
    LLVMTargetMachineRef spare = swap_spare(effort, NULL);
    return spare ? spare
                 : LLVMCreateTargetMachine(process.target, process.triple, process.cpu, process.features,
                                           level_of(effort), LLVMRelocPIC, LLVMCodeModelSmall);
}

static void return_machine(weft_effort effort, LLVMTargetMachineRef machine) {
    LLVMDisposeTargetMachine(swap_spare(effort, machine));
}

weft_status weft_jit_optimize(const weft_compilation *compilation, weft_error *error) {
    LLVMTargetMachineRef machine = borrow_machine(compilation->effort);
    weft_status status =
        weft_llvm_run_passes(machine, compilation->module, passes[compilation->effort], error);
    return_machine(compilation->effort, machine);
    return status;
}

weft_status weft_jit_emit(const weft_compilation *compilation, LLVMCodeGenFileType type,
                          LLVMMemoryBufferRef *output, weft_error *error) {
    LLVMTargetMachineRef machine = borrow_machine(compilation->effort);
    weft_status status = weft_llvm_generate_code(machine, compilation->module, type, output, error);
    return_machine(compilation->effort, machine);
    return status;
}

weft_status weft_list_machine_code(const weft_lir_module *module, weft_effort effort, bool is_assembly,
                                   const char **text) {
    weft_compilation compilation;
    WEFT_TRY(weft_compilation_begin(&compilation, effort, module));
    weft_status status = weft_jit_optimize(&compilation, module->job->error);
    if (status == WEFT_OK) {
        LLVMTargetMachineRef machine = borrow_machine(effort);
        status = weft_llvm_list(module->job, machine, compilation.module, is_assembly, text);
        return_machine(effort, machine);
    }
    weft_compilation_end(&compilation);
    return status;
}

weft_status weft_jit_load(const char *bytes, size_t count, LLVMOrcResourceTrackerRef *tracker,
                          weft_error *error) {
    *tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(process.jit));
    LLVMMemoryBufferRef file = LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes, count, "kernel");
    return weft_llvm_check(LLVMOrcLLJITAddObjectFileWithRT(process.jit, *tracker, file), WEFT_ERROR_DEVICE,
                           "load the compiled code", error);
}

weft_status weft_jit_find(const char *symbol, uintptr_t *address, weft_error *error) {
    LLVMOrcExecutorAddress found = 0;
    LLVMErrorRef failure = LLVMOrcLLJITLookup(process.jit, &found, symbol);
    *address = (uintptr_t)found;
    return weft_llvm_check(failure, WEFT_ERROR_DEVICE, "load the compiled code", error);
}

void weft_jit_unload(LLVMOrcResourceTrackerRef tracker) {
    LLVMConsumeError(LLVMOrcResourceTrackerRemove(tracker));
    LLVMOrcReleaseResourceTracker(tracker);
    LLVMOrcSymbolStringPoolClearDeadEntries(
        LLVMOrcExecutionSessionGetSymbolStringPool(LLVMOrcLLJITGetExecutionSession(process.jit)));
}
