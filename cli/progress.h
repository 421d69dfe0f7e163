/* A progress bar on standard error. It appears only at a terminal, and only once the work has taken half a
 * second. */
#ifndef WEFT_CLI_PROGRESS_H
#define WEFT_CLI_PROGRESS_H

#include <stdbool.h>

/* Starts the clock, and returns whether there is a terminal to show the bar on. */
bool start_progress(void);
void show_progress(double fraction);

/* Erases the bar. A signal handler may call this. */
void clear_progress(void);

#endif
