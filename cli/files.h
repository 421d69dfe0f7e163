/* The command's input and output files. */
#ifndef WEFT_CLI_FILES_H
#define WEFT_CLI_FILES_H

#include <stdio.h>

typedef struct file {
    const char *path;
    const unsigned char *bytes; /* the contents, followed by a NUL */
    size_t length;
} file;

/* Reads a whole file. Fails if it is empty or larger than `most_bytes`. */
file read_file(const char *path, size_t most_bytes);

/* Returns the file's name from its last dot on, or "" if it has no dot. */
const char *extension_of(const char *path);

/* These open and close the output, which is standard output if `path` is NULL. What is written replaces the
 * file only when it is closed. If a failure or a signal ends the program first, the file stays as it was. */
FILE *open_output(const char *path);
void close_output(FILE *output, const char *path);

#endif
