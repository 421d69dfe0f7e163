/* Implements weft_release_caches, which empties the caches of every layer. */
#include "runtime/compile/program_registry.h"
#include "runtime/device/devices.h"
#include "runtime/memory/storage_pool.h"

void weft_release_caches(void) {
    weft_release_recent_programs();
    weft_storage_flush();
    weft_release_device_caches();
}
