/* Declares the loop that measures read bandwidth, by doing as little as it can with each byte. */
#ifndef BENCH_READ_H
#define BENCH_READ_H

#include <stddef.h>
#include <stdint.h>

enum { BENCH_MOST_STREAMS = 8 };

/* Returns the exclusive or of all 32-bit words of both arrays. Each core follows `streams` parts of each
 * array at once, which some prefetchers need to reach full speed. The arrays start on a cache line, and
 * `bytes` is a multiple of `streams` lines. */
uint32_t bench_read(const void *a, const void *b, size_t bytes, int streams);

#endif
