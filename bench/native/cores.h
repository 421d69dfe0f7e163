/* Counts the cores that this process may use, and pins OpenMP's threads to them. */
#ifndef BENCH_CORES_H
#define BENCH_CORES_H

int bench_core_count(void);

/* Pins each of OpenMP's threads to a core of its own, because two that share a core spin away a time slice at
 * every barrier. OMP_PROC_BIND would pin the main thread at start-up, and so confine Weft's threads. */
void bench_pin_openmp_threads(void);

#endif
