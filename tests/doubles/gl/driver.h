/* The internal declarations of the double of the GL driver. */
#ifndef WEFT_TESTS_GL_DOUBLE_DRIVER_H
#define WEFT_TESTS_GL_DOUBLE_DRIVER_H

#include "backend/gl/api.h"
#include "control.h"

/* Each device has its own thread, and these are its real functions and its letter. */
extern _Thread_local weft_gl_api real;
extern _Thread_local char device_letter;

/* Returns the double's version of a GL function, or NULL if it has none. */
void *find_patched(const char *name);

/* ---- card.c: these do nothing to the clock unless a card is being played ---- */

/* Real work stands between these two. The second returns the real time that it took. */
void begin_real_work(void);
double end_real_work(void);

void play_starting(void);
void play_compiling(void);
void play_transfer(double bytes);
void play_waiting(void);

/* Draws, and returns false if the watchdog has fired. */
bool play_draw(region drawn, bool is_first_of_program);
void play_flush(void);

#endif
