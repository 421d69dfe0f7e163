/* Describes WebAssembly as a processor: it has one thread and no FMA, and it always keeps subnormal
 * numbers. */
#include "os/host.h"

weft_status weft_find_host(weft_host *host, weft_error *error) {
    static const weft_isa plain = {0};
    (void)error;
    *host = (weft_host){.isa = &plain, .thread_count = 1};
    return WEFT_OK;
}

uint64_t weft_flush_subnormals(void) {
    return 0;
}

void weft_restore_subnormals(uint64_t saved) {
    (void)saved;
}
