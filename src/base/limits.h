/* Defines the limits on a kernel and its data, which docs/language.md states. */
#ifndef WEFT_BASE_LIMITS_H
#define WEFT_BASE_LIMITS_H

enum {
    WEFT_MAX_SOURCE_BYTES = 4 << 20, /* the length of one function's text */
    /* the depth of statements, expressions and calls, which bounds our own recursion */
    WEFT_MAX_NESTING = 1000,
    WEFT_MAX_LOWERED_SIZE = 1000000, /* the IR instructions after inlining, before locals are promoted */
    WEFT_MAX_COMPILED_SIZE = 100000, /* the IR instructions that reach a backend */
    WEFT_MAX_LOCAL_ELEMENTS = 65536, /* the elements of all of one cell's local arrays that stay in memory */
    WEFT_MAX_LIST_LENGTH = 1024,     /* the length that `push` may bring a local list to */
    WEFT_GPU_LIST_LENGTH = 256,      /* the same on a GPU, where each thread has little memory */
    WEFT_MAX_ELEMENTS = 0x7fffffff, /* the elements of an array or a result, so that offsets fit in 32 bits */
    WEFT_MAX_COMPONENTS = 128,      /* the numbers in one cell */
    WEFT_MAX_VALUE_DEPTH = 16,      /* the depth of records and lists within each other */
    WEFT_MAX_RESULTS = 64,          /* a kernel's own result, and those of its mapped functions */
    WEFT_MAX_LOGGED_CELLS = 32,     /* the cells whose `console.log` one call prints */
    WEFT_MAX_LOG_ENTRIES = 16384,   /* the values that it prints for them */
    WEFT_MAX_ACCESS_PAIRS = 200000, /* the pairs of a read and a write in place that are compared */
    WEFT_MAX_PLAN_STEPS = 1 << 20,
    WEFT_TRIP_LIMIT = 1 << 27, /* one cell's uncounted trips of a loop and the loops inside it */
    /* the same limit where a driver resets the device after about two seconds */
    WEFT_GPU_TRIP_LIMIT = 1 << 22,
    /* the most that the user may raise either to; two such counts fit an int32 */
    WEFT_MAX_TRIP_LIMIT = 1000000000
};

#endif
