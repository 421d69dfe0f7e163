/* A bar on standard error, once work at a terminal has turned out long. */
#ifndef WEFT_CLI_PROGRESS_H
#define WEFT_CLI_PROGRESS_H

#include <stdbool.h>

/* Says whether there is a terminal to show it on. */
bool start_progress(void);
void show_progress(double fraction);

/* A signal handler may call this. */
void clear_progress(void);

#endif
