/* A modelled clock, with which a double plays a device of any speed. It takes the place of the monotonic
 * clock in a process that is linked with the double, or that preloads it. */
#ifndef WEFT_TESTS_DOUBLES_CLOCK_H
#define WEFT_TESTS_DOUBLES_CLOCK_H

/* All times are in nanoseconds. */
double modelled_time(void);
double real_time(void);

/* The clock stands still between these two, while the double does what the device would. */
void stop_clock(void);
void start_clock(void);

void advance_clock(double nanoseconds);

#endif
