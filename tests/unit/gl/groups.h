/* The groups of tests in gl_test. */
#ifndef WEFT_TESTS_GL_GROUPS_H
#define WEFT_TESTS_GL_GROUPS_H

#include "../../api-c/api/support.h"
#include "../../doubles/gl/control.h"

/* Runs a group of tests in a child process, because a process finds its devices only once. */
bool passes_in_own_process(const char *devices, int (*run_group)(void));

/* Runs each test in a process of its own, and returns how many failed. */
int run_each_alone(const char *devices, const struct CMUnitTest *tests, size_t count);

/* `reason` is a word of the fallback reason, or NULL if there must be none. */
void assert_placed(const weft_kernel *kernel, const char *name, const char *reason);

/* Each needs a process of its own, and returns its number of failures. */
int run_gpu_choice_tests(void);
int run_poor_choice_tests(void);
int run_software_choice_tests(void);
int run_no_choice_tests(void);
int run_failure_tests(void);
int run_band_tests(void);
int exit_while_drawing(void);

/* These make their own processes. */
int run_fault_tests(void);
int run_speed_tests(void);

#endif
