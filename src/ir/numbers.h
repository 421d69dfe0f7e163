/* Runs of an array's elements as float64s, which hold every element type exactly. */
#ifndef WEFT_IR_NUMBERS_H
#define WEFT_IR_NUMBERS_H

#include "weft.h"

void weft_load_numbers(const weft_array *array, size_t first, size_t count, double *numbers);

/* Converts `base` plus each number as a typed array would. A base of -0 changes none. */
void weft_store_numbers(const weft_array *array, size_t first, size_t count, const double *numbers,
                        double base);

#endif
