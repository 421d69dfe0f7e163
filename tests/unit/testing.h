/* cmocka, after the headers that it expects its user to include. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Begins what the linker puts in place of a function that tests/CMakeLists.txt has it wrap. */
#define WRAP(result, name, ...)                    \
    __typeof__(name) __real_##name, __wrap_##name; \
    result __wrap_##name(__VA_ARGS__)

#endif
