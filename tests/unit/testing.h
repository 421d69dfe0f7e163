/* Includes cmocka after the headers that it depends on, and defines the macros that all C tests use. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Begins the definition of the function that the linker calls in place of one that tests/CMakeLists.txt has
 * it wrap. */
#define WRAP(result, name, ...)                    \
    __typeof__(name) __real_##name, __wrap_##name; \
    result __wrap_##name(__VA_ARGS__)

#endif
