#ifndef WEFT_CLI_FILES_H
#define WEFT_CLI_FILES_H

#include <stdio.h>

typedef struct file {
    const char *path;
    const unsigned char *bytes; /* followed by a NUL */
    size_t length;
} file;

file read_file(const char *path, size_t most_bytes);

/* From the last dot of the name on, or "". */
const char *extension_of(const char *path);

/* What is written takes the place of the file only when it is closed. If the program ends before, by a
 * failure or a signal, the file stays as it was. NULL stands for standard output. */
FILE *open_output(const char *path);
void close_output(FILE *output, const char *path);

#endif
