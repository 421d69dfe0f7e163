/* Draws and erases the progress bar. */
#include "progress.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const char FULL[] = "##############################";
static const double FIRST_SECONDS = 0.5, SECONDS_BETWEEN = 0.1;

static double due;
static volatile sig_atomic_t is_shown;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

bool start_progress(void) {
    due = now() + FIRST_SECONDS;
    return isatty(STDERR_FILENO);
}

void show_progress(double fraction) {
    if (now() < due)
        return;
    int width = sizeof FULL - 1;
    due = now() + SECONDS_BETWEEN;
    is_shown = true;
    fprintf(stderr, "\r[%-*.*s] %3d%%", width, (int)(fraction * width), FULL, (int)(fraction * 100));
}

void clear_progress(void) {
    static const char ERASE_LINE[] = "\r\033[K";
    if (is_shown && write(STDERR_FILENO, ERASE_LINE, sizeof ERASE_LINE - 1) > 0)
        is_shown = false;
}
