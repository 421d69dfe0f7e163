/* Declares the part of Weft's column that tests/codegen/spills uses. */
#ifndef BENCH_COLUMNS_COMPILE_H
#define BENCH_COLUMNS_COMPILE_H

#include "column.h"

/* Compiles every step of the job for the trial's device, and runs none. */
void bench_compile_job(bench_trial *trial);

#endif
