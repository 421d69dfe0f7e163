/* Gives the tests that work with files a temporary folder. */
#ifndef WEFT_TESTS_SCRATCH_FOLDER_H
#define WEFT_TESTS_SCRATCH_FOLDER_H

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

/* Runs tests, which return their number of failures, in a new folder that is then removed. Returns an exit
 * status. */
static inline int run_in_scratch_folder(int (*run_groups)(void)) {
    char folder[] = "/tmp/weft-test-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    int failures = run_groups();
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 || failures;
}

#endif
