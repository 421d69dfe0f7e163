/* Prints the command's errors and warnings, and exits after an error. */
#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "progress.h"

enum { EXIT_USAGE = 2 };

weft_error error;

#define REPORT(opening, closing)         \
    va_list arguments;                   \
    va_start(arguments, format);         \
    clear_progress();                    \
    fputs(opening, stderr);              \
    vfprintf(stderr, format, arguments); \
    fputs(closing, stderr);              \
    va_end(arguments)

void fail(const char *format, ...) {
    REPORT("weft: ", "\n");
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...) {
    REPORT("weft: ", "\nTry `weft --help`.\n");
    exit(EXIT_USAGE);
}

void warn(const char *format, ...) {
    REPORT("weft: warning: ", "\n");
}

void require(weft_status status, const char *subject) {
    if (status != WEFT_OK)
        fail("%s%s%s", subject ? subject : "", subject ? ": " : "", error.message);
}

void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count ? count : 1, bytes);
    if (!memory)
        fail("Out of memory");
    return memory;
}
