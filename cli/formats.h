/* The readers and writers of the file formats that hold arguments and results. */
#ifndef WEFT_CLI_FORMATS_H
#define WEFT_CLI_FORMATS_H

#include "arrays.h"
#include "files.h"

typedef weft_value reader(file contents);
typedef void writer(FILE *output, const weft_array *result, const char *path);

reader read_npy, read_json, read_png, read_jpeg;
writer write_npy, write_json, write_png;

/* Fails unless a result of this shape and type can be written as a picture. */
void check_picture(const weft_array *result, const char *path);

#endif
