/* The cores that this process may use. */
#ifndef BENCH_CORES_H
#define BENCH_CORES_H

int bench_core_count(void);

/* Gives each a core of its own: two that share one spin away a time slice at every barrier. OMP_PROC_BIND
 * would do so as the program starts, and so confine Weft's threads too. */
void bench_pin_openmp_threads(void);

#endif
