/* The parsed command line. */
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
    weft_array result; /* the grid and the element type, with a rank of 0 if --output was not given */
    bool has_type, has_seed;
    weft_precision precision; /* automatic if --precision was not given */
    uint64_t steps, seed;
    const char *device, *file, *format;
} options;

/* Parses the command line. For --help and --version it prints the text and exits. */
options read_options(int argc, char **argv);

/* Parses a number, and returns whether it took up the whole text. */
bool read_number(const char *text, double *number);

#endif
