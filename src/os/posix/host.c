/* Detects the instruction set of an x86-64 or AArch64 processor, controls its floating-point mode, and reads
 * the environment variables that limit what Weft uses. */
#include "os/host.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/cores.h"
#include "os/environment.h"

typedef struct named_cpu {
    const char *name;
    size_t level;
} named_cpu;

#if defined(__x86_64__)
#include <xmmintrin.h>

static const weft_isa levels[] = {
    {"x86-64", 16, 16, false, false, false, false, false, NULL},
    {"x86-64-v2", 16, 16, false, false, false, false, false, NULL},
    {"x86-64-v3", 32, 16, true, false, true, false, false, "llvm.x86.avx2.permd"},
    {"x86-64-v4", 64, 32, true, true, true, true, false, "llvm.x86.avx512.permvar.si.512"},
};

static const named_cpu cpus[] = {
    {"x86-64", 0},         {"x86-64-v2", 1},      {"x86-64-v3", 2},      {"x86-64-v4", 3},
    {"core2", 0},          {"nehalem", 1},        {"westmere", 1},       {"sandybridge", 1},
    {"ivybridge", 1},      {"haswell", 2},        {"broadwell", 2},      {"skylake", 2},
    {"alderlake", 2},      {"znver1", 2},         {"znver2", 2},         {"znver3", 2},
    {"znver4", 3},         {"znver5", 3},         {"skylake-avx512", 3}, {"cascadelake", 3},
    {"icelake-server", 3}, {"sapphirerapids", 3},
};

static size_t host_level(void) {
    if (!__builtin_cpu_supports("sse4.2") || !__builtin_cpu_supports("popcnt"))
        return 0;
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2"))
        return 1;
    bool has_avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
    return has_avx512 ? 3 : 2;
}

/* AVX2's gather is quicker than separate loads only on Intel's processors. */
static const weft_isa *host_isa(void) {
    static const weft_isa with_gather = {"x86-64-v3",          32, 16, true, true, true, false, false,
                                         "llvm.x86.avx2.permd"};
    return host_level() == 2 && __builtin_cpu_is("intel") ? &with_gather : &levels[host_level()];
}

uint64_t weft_flush_subnormals(void) {
    enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
    unsigned saved = _mm_getcsr();
    _mm_setcsr(saved | FLUSH_RESULTS | FLUSH_OPERANDS);
    return saved;
}

void weft_restore_subnormals(uint64_t saved) {
    _mm_setcsr((unsigned)saved);
}

void weft_relax(void) {
    _mm_pause();
}

#elif defined(__aarch64__)

static const weft_isa levels[] = {{"generic", 16, 32, true, false, false, false, false, NULL}};
static const named_cpu cpus[] = {{"generic", 0}, {"cortex-a72", 0}, {"neoverse-n1", 0}, {"neoverse-v2", 0}};

static size_t host_level(void) {
    return 0;
}

static const weft_isa *host_isa(void) {
    return levels;
}

uint64_t weft_flush_subnormals(void) {
    enum { FLUSH = 1 << 24 };
    uint64_t saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    weft_restore_subnormals(saved | FLUSH);
    return saved;
}

void weft_restore_subnormals(uint64_t saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"(saved));
}

void weft_relax(void) {
    __asm__ volatile("yield");
}

#else
#error "Weft's CPU backend is for x86-64 and AArch64"
#endif

/* Applies WEFT_CPU. Only the names in `cpus` are accepted, because LLVM prints a warning for a name that it
 * does not know, and may abort. */
static weft_status choose_cpu(weft_host *host, const char *name, weft_error *error) {
    for (size_t i = 0; i < WEFT_COUNT_OF(cpus); i++) {
        if (strcmp(cpus[i].name, name) != 0)
            continue;
        if (cpus[i].level > host_level())
            return weft_fail(
                error, WEFT_ERROR_DEVICE,
                "WEFT_CPU is `%s`, but this processor lacks its instructions; it goes up to `%s`", name,
                host->isa->llvm_name);
        host->isa = &levels[cpus[i].level];
        host->cpu_name = cpus[i].name;
        return WEFT_OK;
    }
    return weft_fail(error, WEFT_ERROR_DEVICE, "WEFT_CPU is `%s`, which Weft does not know; try `%s`", name,
                     host->isa->llvm_name);
}

weft_status weft_find_host(weft_host *host, weft_error *error) {
    *host = (weft_host){.isa = host_isa()};
    WEFT_TRY(weft_read_environment(&host->disabled, &host->thread_count, error));
    host->thread_count = host->thread_count ? host->thread_count : weft_count_usable_cores();
    const char *cpu = getenv("WEFT_CPU");
    return cpu && *cpu ? choose_cpu(host, cpu, error) : WEFT_OK;
}

int64_t weft_nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}
