/* What the parts of cuda_test.c share. */
#ifndef WEFT_TESTS_CUDA_GROUPS_H
#define WEFT_TESTS_CUDA_GROUPS_H

#include "../../api-c/api/support.h"
#include "../../doubles/cuda/control.h"

/* What `action` returns, or EXIT_FAILURE if it does not. */
int status_in_own_process(int (*action)(void));

void forget_counts(void);

/* On the card, once the caches are released, but for what an open device needs. */
void assert_nothing_is_left(void);

weft_value allocate_floats(size_t count);

/* Each returns its number of failures. These four use `device`, */
int run_launch_tests(void);
int run_residence_tests(void);
int run_graph_tests(void);
int run_failure_tests(void);

/* and these need a process in which none has been opened. */
int run_declaration_tests(void);
int run_double_tests(void);
int run_opening_tests(void);
int run_choice_tests(void);

#endif
