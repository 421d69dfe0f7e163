/* cmocka, after the headers that it expects its user to include. */
#ifndef WEFT_TESTS_TESTING_H
#define WEFT_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
