/* A test double that stands between the GL backend and its platform, through the linker's --wrap. Each of its
 * devices is a context of the machine's software renderer that reports another name and fails on request. */
#ifndef WEFT_TESTS_GL_DOUBLE_H
#define WEFT_TESTS_GL_DOUBLE_H

#include "../../api-c/api/support.h"

/* Sets the devices that the double lists, before any is opened. There is a letter for each: G claims to be a
 * GPU, x cannot be opened, e is listed as a GPU but turns out to be software, and s is listed as software. */
void present_devices(const char *letters);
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

/* Returns how many textures, shaders and programs have been created and not deleted. */
int live_objects(void);

typedef struct region {
    int x, y, width, height;
} region;

/* Has `watcher` called for each draw, on the device's thread. NULL turns that off. */
void watch_draws(void (*watcher)(region drawn));

/* Each needs a process of its own, and returns its number of failures. */
int run_gpu_choice_tests(void);
int run_poor_choice_tests(void);
int run_software_choice_tests(void);
int run_no_choice_tests(void);
int run_failure_tests(void);
int run_band_tests(void);
int exit_while_drawing(void);

#endif
