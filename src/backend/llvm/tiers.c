/* Compiles a module in the baseline tier or the final one, and decides when to move from the first to the
 * second. */
#include "backend/llvm/tiers.h"

#include <llvm-c/BitWriter.h>
#include <pthread.h>
#include <stdlib.h>

#include "backend/llvm/object.h"

/* Baseline code loses up to half a nanosecond on a unit of work, and about half that as a rule. Final code
 * takes about 2.5 microseconds to compile for each byte of bitcode. */
enum { MOST_WORK_OF_TINY_LAUNCH = 20000, WORK_FOR_EACH_BYTE = 10000, WORK_OF_ENTERING = 50 };

/* A queue's thread may be compiling final code when the process exits and LLVM destroys its globals. */
static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;
static bool is_exiting;

static void stop_compiling(void) {
    pthread_mutex_lock(&compiling);
    is_exiting = true;
    pthread_mutex_unlock(&compiling);
}

/* A forked child may have been left the lock by a thread that it does not have. */
static void forget_compiler(void) {
    pthread_mutex_init(&compiling, NULL);
}

static void watch_for_exit(void) {
    (void)atexit(stop_compiling);
    (void)pthread_atfork(NULL, NULL, forget_compiler);
}

weft_status weft_tiers_open(const weft_host *host, weft_error *error) {
    WEFT_TRY(weft_open_objects(error));
    return weft_jit_open(host, error);
}

static weft_status compile_first(weft_tiers *tiers, const weft_compilation *compilation,
                                 const char *const *names, double work, weft_error *error) {
    tiers->bitcode = LLVMWriteBitcodeToMemoryBuffer(compilation->module);
    if (work > MOST_WORK_OF_TINY_LAUNCH || compilation->effort == WEFT_EFFORT_LEAST) {
        weft_status status = weft_object_obtain(compilation, tiers->bitcode, names, &tiers->final, error);
        LLVMDisposeMemoryBuffer(tiers->bitcode);
        tiers->bitcode = NULL;
        return status;
    }
    tiers->names = names;
    tiers->effort = compilation->effort;
    atomic_init(&tiers->work_left, (int_fast64_t)LLVMGetBufferSize(tiers->bitcode) * WORK_FOR_EACH_BYTE);
    weft_compilation quick = *compilation;
    quick.effort = WEFT_EFFORT_LEAST;
    WEFT_TRY(weft_object_obtain(&quick, tiers->bitcode, names, &tiers->baseline, error));
    /* Handlers run in reverse order, so ours must come after LLVM has made its globals. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    return WEFT_OK;
}

weft_status weft_tiers_compile(weft_tiers *tiers, const weft_lir_module *module, weft_effort effort,
                               const char *const *names, double work) {
    weft_compilation compilation;
    WEFT_TRY(weft_compilation_begin(&compilation, effort, module));
    weft_status status = compile_first(tiers, &compilation, names, work, module->job->error);
    weft_compilation_end(&compilation);
    return status;
}

uintptr_t weft_tiers_address(const weft_tiers *tiers, uint32_t entry) {
    return weft_object_address(tiers->final ? tiers->final : tiers->baseline, entry);
}

static void compile_final(weft_tiers *tiers) {
    weft_compilation compilation;
    if (!weft_compilation_resume(&compilation, tiers->effort, tiers->bitcode))
        return;
    (void)weft_object_obtain(&compilation, tiers->bitcode, tiers->names, &tiers->final, NULL);
    weft_compilation_end(&compilation);
}

bool weft_tiers_count(weft_tiers *tiers, double work) {
    bool is_tiny = work <= MOST_WORK_OF_TINY_LAUNCH;
    int_fast64_t spent = is_tiny ? (int_fast64_t)work + WORK_OF_ENTERING : INT_FAST64_MAX;
    int_fast64_t left =
        is_tiny ? atomic_fetch_sub(&tiers->work_left, spent) : atomic_exchange(&tiers->work_left, 0);
    if (left <= 0 || left > spent)
        return false;
    pthread_mutex_lock(&compiling);
    if (!is_exiting)
        compile_final(tiers);
    pthread_mutex_unlock(&compiling);
    return tiers->final != NULL;
}

void weft_tiers_release(weft_tiers *tiers) {
    weft_object_release(tiers->baseline);
    weft_object_release(tiers->final);
    LLVMDisposeMemoryBuffer(tiers->bitcode);
}
