/* The groups of tests in cuda_test, and the helpers that they share. */
#ifndef WEFT_TESTS_CUDA_GROUPS_H
#define WEFT_TESTS_CUDA_GROUPS_H

#include "../../api-c/api/support.h"
#include "../../doubles/cuda/control.h"

/* Runs `action` in a child process and returns its result, or EXIT_FAILURE if the child is killed. */
int status_in_own_process(int (*action)(void));

void forget_counts(void);

/* Releases the caches, and asserts that the card then holds nothing but what an open device needs. */
void assert_nothing_is_left(void);

/* Each group returns its number of failures. These four use `device`. */
int run_launch_tests(void);
int run_residence_tests(void);
int run_graph_tests(void);
int run_failure_tests(void);

/* These need a process in which no device has been opened. */
int run_declaration_tests(void);
int run_double_tests(void);
int run_tile_tests(void);
int run_opening_tests(void);
int run_choice_tests(void);

#endif
