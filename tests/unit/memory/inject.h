/* Fault injection for allocations: a scenario is run once for each request that it makes, with that request
 * refused. */
#ifndef WEFT_TESTS_MEMORY_INJECT_H
#define WEFT_TESTS_MEMORY_INJECT_H

#include "../../api-c/api/support.h"

/* What a scenario makes goes here, and is destroyed however it ends. */
typedef struct objects {
    weft_kernel *kernels[2];
    weft_buffer *buffers[2];
    weft_plan *plan;
    weft_queue *queue;
    char *text;
} objects;

typedef void scenario(objects *made);

/* Every call in a scenario goes through this. The call must succeed, unless a request was refused and it says
 * so. The scenario then either ends there, or makes the call again with memory to spare. */
#define STEP(call)                                   \
    while (!has_succeeded(call, __FILE__, __LINE__)) \
        if (gives_up())                              \
    return
bool has_succeeded(weft_status status, const char *file, int line);
bool gives_up(void);

/* Refuses each request in turn, starting each run with nothing compiled. */
void inject_cold(scenario *play);

/* Refuses each request in turn, starting each run with the code compiled. That leaves the time to refuse
 * every use of an arena too. */
void inject_warm(scenario *play);

int run_out_of_memory_tests(void);
int run_storage_tests(void);

#endif
