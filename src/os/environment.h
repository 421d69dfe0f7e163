/* Reads the environment variables that limit how the CPU is used. */
#ifndef WEFT_OS_ENVIRONMENT_H
#define WEFT_OS_ENVIRONMENT_H

#include "base/error.h"

/* Sets `disabled` from WEFT_DISABLE, and `thread_count` from WEFT_THREADS if that is given. */
weft_status weft_read_environment(unsigned *disabled, uint32_t *thread_count, weft_error *error);

#endif
