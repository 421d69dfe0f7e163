/* This column runs the C of bench/native/loops/. All other columns' results are checked against its own. */
#include "column.h"
#include "cores.h"
#include "process.h"

#include <string.h>

typedef struct bound_loop {
    const bench_loop *loop;
    const bench_call *call;
} bound_loop;

static const bench_loop *find_loop(const bench_job *job) {
    const bench_loop *lists[] = {bench_compute_loops, bench_memory_loops, bench_chain_loops};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        for (const bench_loop *loop = lists[i]; loop->job; loop++)
            if (strcmp(loop->job, job->name) == 0)
                return loop;
    bench_fail("%s has no loop in bench/native/loops/", job->name);
}

static void *prepare(bench_trial *trial) {
    bench_pin_openmp_threads();
    bound_loop *bound = bench_allocate(sizeof *bound);
    *bound = (bound_loop){find_loop(trial->job), &trial->call};
    return bound;
}

static void run(void *state) {
    const bound_loop *bound = state;
    bound->loop->run(bound->call);
}

const bench_column bench_c = {.name = "c", .title = "C, OpenMP", .prepare = prepare, .run = run};
