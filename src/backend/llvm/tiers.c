/* Tiered compilation of machine code with LLVM.
 *
 * Most kernels with tiny launches never win back the time that good code takes to compile. Such a kernel
 * starts in a baseline tier, which is the same module compiled with the least effort, so it gives the same
 * bits. Once the baseline has lost about as much time as compiling the final code takes, a thread compiles
 * that in the background. A launch that is not tiny waits for it. */
#include <llvm-c/BitWriter.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "backend/llvm/object.h"
#include "base/memory.h"
#include "os/thread.h"

struct weft_machine_code {
    atomic_int references;         /* The background thread has one. */
    weft_object *baseline, *final; /* Threads may still be in the baseline when the final code comes. */
    atomic_int_fast64_t work_left; /* How much more the baseline does before the final code is compiled. */
    atomic_bool has_tried_final;   /* Whether compiling it has ended, in success or failure. */
    atomic_bool is_baseline;       /* Whether no caller has yet been told of that. */

    /* The final code is compiled from these. */
    LLVMMemoryBufferRef bitcode;
    const char *const *names;
    weft_effort effort;
};

/* Baseline code loses up to half a nanosecond on a unit of work, and about half that as a rule. Final code
 * takes about 2.5 microseconds to compile for each byte of bitcode. */
enum { MOST_WORK_OF_TINY_LAUNCH = 20000, WORK_FOR_EACH_BYTE = 10000, WORK_OF_ENTERING = 50 };

/* Another thread may be compiling final code when the process exits and LLVM destroys its globals. */
static pthread_mutex_t compiling = PTHREAD_MUTEX_INITIALIZER;
static bool is_exiting;

/* A program cannot know of the background threads, so a fork waits until none holds any of LLVM's locks. */
static pthread_mutex_t in_background = PTHREAD_MUTEX_INITIALIZER;

static void hold_background(void) {
    pthread_mutex_lock(&in_background);
}

static void resume_background(void) {
    pthread_mutex_unlock(&in_background);
}

static void stop_compiling(void) {
    hold_background();
    pthread_mutex_lock(&compiling);
    is_exiting = true;
    pthread_mutex_unlock(&compiling);
    resume_background();
}

/* A forked child may have been left the lock by a thread that it does not have. */
static void forget_compilers(void) {
    pthread_mutex_init(&compiling, NULL);
    resume_background();
}

static void watch_for_exit(void) {
    (void)atexit(stop_compiling);
    (void)pthread_atfork(hold_background, resume_background, forget_compilers);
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
    atomic_init(&code->is_baseline, true);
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
    atomic_init(&made->references, 1);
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
    pthread_mutex_lock(&compiling);
    weft_compilation compilation;
    if (!is_exiting && !atomic_load(&code->has_tried_final) &&
        weft_compilation_resume(&compilation, code->effort, code->bitcode)) {
        (void)weft_object_obtain(&compilation, code->bitcode, code->names, &code->final, NULL);
        weft_compilation_end(&compilation);
    }
    atomic_store(&code->has_tried_final, true);
    pthread_mutex_unlock(&compiling);
}

static void *work_in_background(void *context) {
    hold_background();
    if (!is_exiting) {
        compile_final(context);
        weft_release_machine_code(context);
    }
    resume_background();
    return NULL;
}

static void compile_in_background(weft_machine_code *code) {
    pthread_t thread;
    atomic_fetch_add(&code->references, 1);
    if (weft_start_thread(&thread, work_in_background, code)) {
        pthread_detach(thread);
        return;
    }
    atomic_fetch_sub(&code->references, 1);
    compile_final(code);
}

void weft_share_machine_code(const weft_machine_code *code) {
    (void)code;
}

bool weft_is_baseline_code(const weft_machine_code *code) {
    return atomic_load_explicit(&code->is_baseline, memory_order_relaxed);
}

bool weft_count_baseline_work(weft_machine_code *code, double work) {
    if (work > MOST_WORK_OF_TINY_LAUNCH) {
        compile_final(code);
    } else {
        int_fast64_t spent = (int_fast64_t)work + WORK_OF_ENTERING,
                     left = atomic_fetch_sub(&code->work_left, spent);
        if (left > 0 && left <= spent)
            compile_in_background(code);
    }
    return atomic_load(&code->has_tried_final) && atomic_exchange(&code->is_baseline, false) && code->final;
}

void weft_release_machine_code(weft_machine_code *code) {
    if (!code || atomic_fetch_sub(&code->references, 1) > 1)
        return;
    weft_object_release(code->baseline);
    weft_object_release(code->final);
    LLVMDisposeMemoryBuffer(code->bitcode);
    weft_free(code);
}
