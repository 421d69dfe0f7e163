/* Sorts a function's operations into the classes that a GPU's driver may get wrong. Each class is tested
 * once, when a kernel first needs it; see runtime/api/device_probe.c. */
#ifndef WEFT_RUNTIME_COMPILE_OPERATION_CLASSES_H
#define WEFT_RUNTIME_COMPILE_OPERATION_CLASSES_H

#include "ir/ir.h"

#define WEFT_AS_CLASS(id, ...) WEFT_CLASS_##id,
typedef enum weft_operation_class {
    WEFT_CLASS_BASIC,    /* reads, branches, loops, and float32 sums and products, which every kernel needs */
    WEFT_CLASS_INTEGER,  /* products, quotients and bits of 32-bit integers, and conversions to them */
    WEFT_CLASS_WIDE,     /* anything of 64 bits */
    WEFT_CLASS_SPECIAL,  /* what must tell NaN and the infinities from other floats */
    WEFT_CLASS_DIVISION, /* quotients, remainders and roots of floats */
    WEFT_CLASS_ROUNDING,
    WEFT_LIBRARY_OPS(WEFT_AS_CLASS) /* Each function of `Math` is a class of its own. */
    WEFT_CLASS_COUNT
} weft_operation_class;
#undef WEFT_AS_CLASS

/* Returns a bit for each class that the function has. */
uint32_t weft_classify_operations(const weft_func *fn);

#endif
