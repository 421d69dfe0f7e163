/* Converts runs of an array's elements to and from float64, which holds every element type exactly. */
#ifndef WEFT_IR_NUMBERS_H
#define WEFT_IR_NUMBERS_H

#include "weft.h"

void weft_load_numbers(const weft_array *array, size_t first, size_t count, double *numbers);

/* Stores each number, converted as a typed array would convert it. */
void weft_store_numbers(const weft_array *array, size_t first, size_t count, const double *numbers);

#endif
