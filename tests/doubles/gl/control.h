/* The settings through which a test controls the double of the GL driver; see README.md. */
#ifndef WEFT_TESTS_GL_DOUBLE_CONTROL_H
#define WEFT_TESTS_GL_DOUBLE_CONTROL_H

#include <stdbool.h>

#pragma GCC visibility push(default)

/* Sets the devices that the double lists, before any is opened. There is a letter for each: G claims to be an
 * integrated GPU and D a discrete one, x cannot be opened, e is listed as a GPU but turns out to be software,
 * and s is listed as software. */
void present_devices(const char *letters);
int tries_to_list(void);
int tries_to_open(void);

typedef enum failure_kind {
    OUT_OF_MEMORY,
    LOSS_BY_ERROR,       /* glGetError keeps reporting the loss */
    LOSS_BY_WEBGL_ERROR, /* glGetError reports the loss once */
    LOSS_BY_STATUS       /* only the reset status reports the loss */
} failure_kind;

/* Injects a failure at the call with this number, counting from 1 among the calls that can fail. That call
 * does nothing, and after a loss nor do the rest. */
void inject_failure(failure_kind kind, int call);

/* Cancels the injected failure, and returns whether it happened. */
bool end_failure(void);

/* Plays a driver whose compiler is at fault, by replacing each `from` in a shader's text with `to`. Up to
 * four such faults add up. */
void rewrite_shaders(const char *from, const char *to);

/* Returns how many textures, shaders and programs have been created and not deleted. */
int live_objects(void);

typedef struct region {
    int x, y, width, height;
} region;

/* Has `watcher` called for each draw, on the device's thread. NULL turns that off. */
void watch_draws(void (*watcher)(region drawn));

/* The speeds of the hardware that the double plays, with times in nanoseconds and rates in bytes a
 * nanosecond. */
typedef struct card {
    double starting, compiling, launch, round_trip;
    double memory_rate, transfer_rate;
    double speed_up; /* how many times as fast as the software renderer it shades, given texels for all its
                        lanes */
    double watchdog; /* the time of one submission after which the context is lost, or 0 */
    double (*time_draw)(region drawn); /* if it is set, this gives a draw's time in the place of `speed_up` */
} card;

extern const card DISCRETE_CARD, INTEGRATED_CARD;

/* From now on the clock shows the time that this card would take. */
void play_card(card played);

#pragma GCC visibility pop

#endif
