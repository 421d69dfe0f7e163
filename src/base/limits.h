/* The limits that docs/language.md states. */
#ifndef WEFT_BASE_LIMITS_H
#define WEFT_BASE_LIMITS_H

enum {
    WEFT_MAX_SOURCE_BYTES = 4 << 20, /* of one function's text */
    WEFT_MAX_NESTING = 1000,         /* of statements, expressions and calls; keeps recursion on the stack */
    WEFT_MAX_LOWERED_SIZE = 1000000, /* IR instructions after inlining, variables still in memory */
    WEFT_MAX_COMPILED_SIZE = 100000, /* IR instructions that reach a backend */
    WEFT_MAX_LOCAL_ELEMENTS = 65536, /* in all the local arrays of a cell that stay in memory */
    WEFT_MAX_ELEMENTS = 0x7fffffff,  /* in an array or a result, so that offsets fit in 32 bits */
    WEFT_MAX_COMPONENTS = 128,       /* of a cell */
    WEFT_MAX_VALUE_DEPTH = 16,       /* of records and lists within each other */
    WEFT_MAX_RESULTS = 64,           /* of a kernel: its own, and those of its mapped functions */
    WEFT_MAX_PLAN_STEPS = 1 << 20,
    WEFT_TRIP_LIMIT = 1 << 27,       /* uncounted trips of a loop and the loops inside it, for one cell */
    WEFT_GPU_TRIP_LIMIT = 1 << 22,   /* the same where a driver resets the device after about two seconds */
    WEFT_MAX_TRIP_LIMIT = 1000000000 /* as far as the user may raise either; two such counts fit an int32 */
};

#endif
