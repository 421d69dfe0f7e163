/* Running a kernel case on one device, in one precision and with one set of flags. */
#ifndef WEFT_TESTS_CASES_RUN_H
#define WEFT_TESTS_CASES_RUN_H

#include "values.h"

typedef struct setup {
    weft_device *device;
    weft_precision precision;
    unsigned flags;
} setup;

typedef struct outcome {
    weft_status status;
    weft_error error;
    numbers result; /* widened to float64, which loses nothing */
    int warning_count;
    char warning[1024]; /* the latest warning */
} outcome;

bool is_gl(const weft_device *device);
bool is_gpu(const weft_device *device);
bool lacks_libdevice(const outcome *seen);
outcome run_case(pool *memory, const cJSON *test, setup way);

#endif
