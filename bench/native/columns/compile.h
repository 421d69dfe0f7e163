/* The part of Weft's column that the test for spills uses. */
#ifndef BENCH_COLUMNS_COMPILE_H
#define BENCH_COLUMNS_COMPILE_H

#include "column.h"

/* Has Weft compile every step of the job for the trial's device, and runs none. */
void bench_compile_job(bench_trial *trial);

#endif
