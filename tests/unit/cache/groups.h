/* The groups of tests in cache_test, and the helpers that they share. */
#ifndef WEFT_TESTS_CACHE_GROUPS_H
#define WEFT_TESTS_CACHE_GROUPS_H

#include "../../api-c/api/support.h"

/* Each returns its number of failures. They work under the current folder. */
int run_folder_tests(void);
int run_compile_tests(void);

/* Points WEFT_CACHE at a folder that is not there yet. */
void choose_new_folder(void);

/* Returns how many files that folder holds. */
size_t count_files(void);

/* Runs `work` in that many processes at once. Each must return true. */
void assert_in_processes(int count, bool (*work)(int number));

#endif
