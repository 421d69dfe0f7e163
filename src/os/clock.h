/* Reads the operating system's monotonic clock. */
#ifndef WEFT_OS_CLOCK_H
#define WEFT_OS_CLOCK_H

#include <stdint.h>

/* Returns the time since some fixed moment. In a browser its steps may be as long as a millisecond. */
int64_t weft_nanoseconds(void);

#endif
