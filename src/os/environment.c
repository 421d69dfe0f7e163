/* Parses WEFT_DISABLE and WEFT_THREADS. */
#include "os/environment.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/host.h"

#define AS_NAME(id, name) #name,
#define AS_LISTED(id, name) " `" #name "`"

static weft_status read_disabled(unsigned *disabled, const char *list, weft_error *error) {
    static const char *const names[] = {WEFT_OPTIMIZATIONS(AS_NAME)};
    for (size_t length = 0; list && *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        size_t i = 0;
        while (i < WEFT_COUNT_OF(names) &&
               (strlen(names[i]) != length || strncmp(list, names[i], length) != 0))
            i++;
        if (i == WEFT_COUNT_OF(names))
            return weft_fail(error, WEFT_ERROR_DEVICE,
                             "WEFT_DISABLE has `%.*s`; it can list any of" WEFT_OPTIMIZATIONS(AS_LISTED),
                             (int)length, list);
        *disabled |= 1U << i;
    }
    return WEFT_OK;
}

weft_status weft_read_environment(unsigned *disabled, uint32_t *thread_count, weft_error *error) {
    WEFT_TRY(read_disabled(disabled, getenv("WEFT_DISABLE"), error));
    const char *threads = getenv("WEFT_THREADS");
    if (!threads || !*threads)
        return WEFT_OK;
    char *end = NULL;
    long count = strtol(threads, &end, 10);
    if (*end || count < 1 || count > WEFT_MAX_THREADS)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "WEFT_THREADS is `%s`; it must be a whole number from 1 to %d", threads,
                         WEFT_MAX_THREADS);
    *thread_count = (uint32_t)count;
    return WEFT_OK;
}
