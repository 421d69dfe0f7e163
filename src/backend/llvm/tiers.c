/* Tiered compilation of machine code with LLVM.
 *
 * Most kernels with tiny launches never win back the time that good code takes to compile. Such a kernel
 * starts in a baseline tier, which is the same module compiled with the least effort, so it gives the same
 * bits. The final code takes over once the baseline has lost about as much time as compiling that takes, or
 * for a launch that is not tiny. */
#include <llvm-c/BitWriter.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/llvm/object.h"
#include "base/memory.h"

struct weft_machine_code {
    weft_object *baseline, *final; /* Threads may still be in the baseline when the final code comes. */
    atomic_int_fast64_t work_left; /* How much more the baseline should do. */

    /* The final code is compiled from these. */
    LLVMMemoryBufferRef bitcode;
    const char *const *names;
    weft_effort effort;
};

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

weft_status weft_open_machine(const weft_host *host, const char **name, weft_error *error) {
    WEFT_TRY(weft_open_objects(error));
    return weft_jit_open(host, name, error);
}

static weft_status compile_first(weft_machine_code *code, const weft_compilation *compilation,
                                 const char *const *names, double work, weft_error *error) {
    code->bitcode = LLVMWriteBitcodeToMemoryBuffer(compilation->module);
    if (work > MOST_WORK_OF_TINY_LAUNCH || compilation->effort == WEFT_EFFORT_LEAST) {
        weft_status status = weft_object_obtain(compilation, code->bitcode, names, &code->final, error);
        LLVMDisposeMemoryBuffer(code->bitcode);
        code->bitcode = NULL;
        return status;
    }
    code->names = names;
    code->effort = compilation->effort;
    atomic_init(&code->work_left, (int_fast64_t)LLVMGetBufferSize(code->bitcode) * WORK_FOR_EACH_BYTE);
    weft_compilation quick = *compilation;
    quick.effort = WEFT_EFFORT_LEAST;
    WEFT_TRY(weft_object_obtain(&quick, code->bitcode, names, &code->baseline, error));
    /* Handlers run in reverse order, so ours must come after LLVM has made its globals. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    return WEFT_OK;
}

weft_status weft_compile_machine_code(const weft_lir_module *module, weft_effort effort,
                                      const char *const *names, double work, weft_machine_code **code) {
    weft_machine_code *made = *code = weft_allocate(sizeof *made);
    if (!made)
        return weft_fail_memory(module->job->error);
    weft_compilation compilation;
    WEFT_TRY(weft_compilation_begin(&compilation, effort, module));
    weft_status status = compile_first(made, &compilation, names, work, module->job->error);
    weft_compilation_end(&compilation);
    return status;
}

uintptr_t weft_entry_address(const weft_machine_code *code, uint32_t entry) {
    return weft_object_address(code->final ? code->final : code->baseline, entry);
}

static void compile_final(weft_machine_code *code) {
    weft_compilation compilation;
    if (!weft_compilation_resume(&compilation, code->effort, code->bitcode))
        return;
    (void)weft_object_obtain(&compilation, code->bitcode, code->names, &code->final, NULL);
    weft_compilation_end(&compilation);
}

void weft_share_machine_code(const weft_machine_code *code) {
    (void)code;
}

bool weft_is_baseline_code(const weft_machine_code *code) {
    return atomic_load_explicit(&code->work_left, memory_order_relaxed) > 0;
}

bool weft_count_baseline_work(weft_machine_code *code, double work) {
    bool is_tiny = work <= MOST_WORK_OF_TINY_LAUNCH;
    int_fast64_t spent = is_tiny ? (int_fast64_t)work + WORK_OF_ENTERING : INT_FAST64_MAX;
    int_fast64_t left =
        is_tiny ? atomic_fetch_sub(&code->work_left, spent) : atomic_exchange(&code->work_left, 0);
    if (left <= 0 || left > spent)
        return false;
    pthread_mutex_lock(&compiling);
    if (!is_exiting)
        compile_final(code);
    pthread_mutex_unlock(&compiling);
    return code->final != NULL;
}

void weft_release_machine_code(weft_machine_code *code) {
    if (!code)
        return;
    weft_object_release(code->baseline);
    weft_object_release(code->final);
    LLVMDisposeMemoryBuffer(code->bitcode);
    weft_free(code);
}
