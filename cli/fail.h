/* The command ends at its first failure, so nothing else in it checks for one, or frees what it holds. */
#ifndef WEFT_CLI_FAIL_H
#define WEFT_CLI_FAIL_H

#include "weft.h"

#define CLI_PRINTF __attribute__((format(printf, 1, 2)))

_Noreturn CLI_PRINTF void fail(const char *format, ...);

/* Of the command line itself; the exit status is 2. */
_Noreturn CLI_PRINTF void fail_usage(const char *format, ...);
CLI_PRINTF void warn(const char *format, ...);

/* Where every call of weft.h describes its failure. `subject` may be NULL. */
extern weft_error error;
void require(weft_status status, const char *subject);

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t bytes) __attribute__((returns_nonnull));

#endif
