/* Defines clock_gettime as the real clock plus an offset. */
#include "clock.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

static _Atomic int64_t offset, stopped_at;

static int read_real_clock(clockid_t clock, struct timespec *time) {
    static int (*_Atomic real)(clockid_t, struct timespec *);
    if (!real)
        real = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    return real(clock, time);
}

static int64_t real_nanoseconds(void) {
    struct timespec time;
    read_real_clock(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int64_t modelled_nanoseconds(void) {
    int64_t stopped = stopped_at;
    return (stopped ? stopped : real_nanoseconds()) + offset;
}

double real_time(void) {
    return (double)real_nanoseconds();
}

double modelled_time(void) {
    return (double)modelled_nanoseconds();
}

void stop_clock(void) {
    stopped_at = real_nanoseconds();
}

void start_clock(void) {
    offset -= real_nanoseconds() - stopped_at;
    stopped_at = 0;
}

void advance_clock(double nanoseconds) {
    offset += (int64_t)nanoseconds;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time) {
    if (clock != CLOCK_MONOTONIC)
        return read_real_clock(clock, time);
    int64_t now = modelled_nanoseconds();
    *time = (struct timespec){now / 1000000000, now % 1000000000};
    return 0;
}
