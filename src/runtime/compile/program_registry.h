/* Finds programs by their source text, and counts the references to them. Any thread may call these. */
#ifndef WEFT_RUNTIME_COMPILE_PROGRAM_REGISTRY_H
#define WEFT_RUNTIME_COMPILE_PROGRAM_REGISTRY_H

#include "runtime/compile/program.h"

/* Finds or creates the program with these sources, and gives the caller a reference to it. */
weft_status weft_program_acquire(weft_sources sources, weft_program **out, weft_error *error);

/* These two accept NULL. */
void weft_program_retain(weft_program *program);
void weft_program_release(weft_program *program);

/* Drops the references by which the registry keeps the most recently used programs alive. */
void weft_release_recent_programs(void);

#endif
