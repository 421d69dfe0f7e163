/* Error handling for the command. It exits at its first failure, so its other code neither checks for
 * failures nor frees what it holds. */
#ifndef WEFT_CLI_FAIL_H
#define WEFT_CLI_FAIL_H

#include "weft.h"

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

/* Prints the message and exits with status 1. */
_Noreturn CLI_PRINTF void fail(const char *format, ...);

/* Prints the message and exits with status 2, for a fault in the command line itself. */
_Noreturn CLI_PRINTF void fail_usage(const char *format, ...);
CLI_PRINTF void warn(const char *format, ...);

/* Every call of weft.h describes its failure in `error`. `require` fails with that message unless `status` is
 * WEFT_OK, and puts `subject`, which may be NULL, before it. */
extern weft_error error;
void require(weft_status status, const char *subject);

/* Returns zeroed memory, or fails. */
void *allocate(size_t count, size_t bytes) __attribute__((returns_nonnull));

#endif
