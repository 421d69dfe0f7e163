/* Stands between the GL backend and its platform, through the linker's --wrap. Each of its devices is a
 * context of the machine's last, the software renderer, that gives another name and fails on request. */
#ifndef WEFT_TESTS_GL_DOUBLE_H
#define WEFT_TESTS_GL_DOUBLE_H

#include "../../api-c/api/support.h"

/* Before any device is opened. A letter for each: G says that it is a GPU, x cannot be opened, e is listed as
 * a GPU but turns out to be software, and s is listed as software. */
void present_devices(const char *letters);
int tries_to_open(void);

typedef enum mishap {
    OUT_OF_MEMORY,
    LOSS_BY_ERROR,       /* glGetError goes on telling of it */
    LOSS_BY_WEBGL_ERROR, /* glGetError tells of it once */
    LOSS_BY_STATUS       /* only the reset status does */
} mishap;

/* It strikes at this call, from 1, of those that can fail. That call does nothing, and after a loss nor do
 * the rest. */
void plan_mishap(mishap kind, int call);

/* Returns whether it struck. */
bool end_mishap(void);

/* Textures, shaders and programs that have been made and not deleted. */
int live_objects(void);

typedef struct region {
    int x, y, width, height;
} region;

/* Is told of each draw, on the device's thread. NULL for none. */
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
