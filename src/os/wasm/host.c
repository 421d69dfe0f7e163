/* Describes WebAssembly as a processor. It has 128-bit vectors and no FMA, and it always keeps subnormal
 * numbers. */
#include "os/host.h"

#include "os/clock.h"
#include "os/environment.h"

/* Returns how many cores there are, or 0 if workers cannot share this memory. */
__attribute__((import_module("host"), import_name("cores"))) uint32_t weft_js_count_cores(void);

__attribute__((import_module("host"), import_name("milliseconds"))) double weft_js_milliseconds(void);

/* Writes why there is no addon, or why there is only one thread; or else an empty text. */
__attribute__((import_module("host"), import_name("remark"))) void weft_js_remark(char *text,
                                                                                  size_t capacity);

weft_status weft_find_host(weft_host *host, weft_error *error) {
    /* An x86-64 under it has 16 vector registers, and an AArch64 has more. */
    static const weft_isa simd = {.vector_bytes = 16, .register_count = 16, .is_webassembly = true};
    uint32_t cores = weft_js_count_cores();
    static char remark[400];
    weft_js_remark(remark, sizeof remark);
    *host = (weft_host){.isa = &simd, .remark = *remark ? remark : NULL, .thread_count = cores};
    WEFT_TRY(weft_read_environment(&host->disabled, &host->thread_count, error));
    host->thread_count = cores ? host->thread_count : 1;
    return WEFT_OK;
}

int64_t weft_nanoseconds(void) {
    return (int64_t)(weft_js_milliseconds() * 1e6);
}

/* WebAssembly has no instruction that marks a spin. */
void weft_relax(void) {}

uint64_t weft_flush_subnormals(void) {
    return 0;
}

void weft_restore_subnormals(uint64_t saved) {
    (void)saved;
}
