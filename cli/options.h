#ifndef WEFT_CLI_OPTIONS_H
#define WEFT_CLI_OPTIONS_H

#include "weft.h"

typedef struct words {
    char **items;
    size_t count;
} words;

typedef struct options {
    words operands; /* the command, the kernel's file, and its arguments */
    words constants;
    weft_array result; /* a rank of 0 if --output was not given; no data */
    bool has_type, has_seed;
    weft_precision precision; /* automatic if --precision was not given */
    uint64_t steps, seed;
    const char *device, *file, *format;
} options;

/* --help and --version end the program here. */
options read_options(int argc, char **argv);

/* Whether all of the text is a number. */
bool read_number(const char *text, double *number);

#endif
