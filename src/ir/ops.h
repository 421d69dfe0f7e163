/* Lists every IR operation and its properties. On floats each has JavaScript's meaning; on integers it
 * wraps. */
#ifndef WEFT_IR_OPS_H
#define WEFT_IR_OPS_H

#include <stdint.h>

enum {
    WEFT_PURE = 1 << 0, /* It depends on its operands alone, and is safe to run speculatively. */
    WEFT_LEAF = 1 << 1, /* It has one value for the whole cell, and is in no region's list. */
    WEFT_COMMUTES = 1 << 2,
    WEFT_SAME_TYPE = 1 << 3,     /* Its operands have the type of its result. */
    WEFT_COMPARES = 1 << 4,      /* Its operands share a type, and its result is a boolean. */
    WEFT_INEXACT = 1 << 5,       /* A math library computes it, so the result may differ between devices. */
    WEFT_CONSTRUCT = 1 << 6,     /* It holds regions. */
    WEFT_JUMPS = 1 << 7,         /* It ends its region. */
    WEFT_MERGES = 1 << 8,        /* It is a phi node, which takes its value from the jump that arrives. */
    WEFT_EFFECT = 1 << 9,        /* It has an effect that can be seen from outside the kernel. */
    WEFT_ACROSS_LANES = 1 << 10, /* Its result depends on the other cells of a tile. */

    WEFT_ARITHMETIC = WEFT_PURE | WEFT_SAME_TYPE,
    WEFT_LIBRARY = WEFT_ARITHMETIC | WEFT_INEXACT,
    WEFT_ANY_COUNT = -1
};

/* Each row has the id, the name in both JavaScript's Math and C's libm, and the number of operands. */
#define WEFT_LIBRARY_OPS(X) \
    X(ACOS, acos, 1)        \
    X(ACOSH, acosh, 1)      \
    X(ASIN, asin, 1)        \
    X(ASINH, asinh, 1)      \
    X(ATAN, atan, 1)        \
    X(ATANH, atanh, 1)      \
    X(CBRT, cbrt, 1)        \
    X(COS, cos, 1)          \
    X(COSH, cosh, 1)        \
    X(EXP, exp, 1)          \
    X(EXPM1, expm1, 1)      \
    X(LOG, log, 1)          \
    X(LOG10, log10, 1)      \
    X(LOG1P, log1p, 1)      \
    X(LOG2, log2, 1)        \
    X(SIN, sin, 1)          \
    X(SINH, sinh, 1)        \
    X(TAN, tan, 1)          \
    X(TANH, tanh, 1)        \
    X(ATAN2, atan2, 2)      \
    X(HYPOT, hypot, 2)      \
    X(POW, pow, 2)

/* `WEFT_LIBRARY_CASES:` stands for the labels of all those ops in a switch. */
#define WEFT_AS_CASE(id, name, operands) case WEFT_OP_##id:
#define WEFT_LIBRARY_CASES WEFT_LIBRARY_OPS(WEFT_AS_CASE) case WEFT_OP_COUNT

/* Each row has the id, the printed name, the number of operands and the flags. */
#define WEFT_OPS(X)                                                                                          \
    X(CONST, "const", 0, WEFT_PURE | WEFT_LEAF)                                                              \
    X(PARAM, "param", 0, WEFT_PURE | WEFT_LEAF)   /* a scalar given at run time */                           \
    X(THREAD, "thread", 0, WEFT_PURE | WEFT_LEAF) /* the cell's index along an axis */                       \
    X(ADD, "add", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(SUB, "sub", 2, WEFT_ARITHMETIC)                                                                        \
    X(MUL, "mul", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(DIV, "div", 2, WEFT_ARITHMETIC) /* On i32 it truncates, and a divisor below 1 counts as 1. */          \
    X(REM, "rem", 2, WEFT_ARITHMETIC) /* On i32 a divisor below 1 counts as 1. */                            \
    X(FMA, "fma", 3, WEFT_ARITHMETIC)                                                                        \
    X(NEG, "neg", 1, WEFT_ARITHMETIC)                                                                        \
    X(ABS, "abs", 1, WEFT_ARITHMETIC)                                                                        \
    X(MIN, "min", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(MAX, "max", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(SQRT, "sqrt", 1, WEFT_ARITHMETIC)                                                                      \
    X(FLOOR, "floor", 1, WEFT_ARITHMETIC)                                                                    \
    X(CEIL, "ceil", 1, WEFT_ARITHMETIC)                                                                      \
    X(TRUNC, "trunc", 1, WEFT_ARITHMETIC)                                                                    \
    X(ROUND, "round", 1, WEFT_ARITHMETIC)                                                                    \
    X(FROUND, "fround", 1, WEFT_ARITHMETIC)                                                                  \
    X(AND, "and", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(OR, "or", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                          \
    X(XOR, "xor", 2, WEFT_ARITHMETIC | WEFT_COMMUTES)                                                        \
    X(NOT, "not", 1, WEFT_ARITHMETIC) /* It takes a boolean. */                                              \
    X(SHL, "shl", 2, WEFT_ARITHMETIC) /* Shifts are on i32, by the count's low five bits. */                 \
    X(SHR, "shr", 2, WEFT_ARITHMETIC)                                                                        \
    X(USHR, "ushr", 2, WEFT_ARITHMETIC)                                                                      \
    X(CLZ, "clz", 1, WEFT_ARITHMETIC)                                                                        \
    X(LT, "lt", 2, WEFT_PURE | WEFT_COMPARES)                                                                \
    X(LE, "le", 2, WEFT_PURE | WEFT_COMPARES)                                                                \
    X(EQ, "eq", 2, WEFT_PURE | WEFT_COMPARES | WEFT_COMMUTES)                                                \
    X(NE, "ne", 2, WEFT_PURE | WEFT_COMPARES | WEFT_COMMUTES)                                                \
    X(INSIDE, "inside", 2, WEFT_PURE | WEFT_COMPARES) /* 0 <= trunc(index) < size, where size >= 0 */        \
    X(TRUTHY, "truthy", 1, WEFT_PURE | WEFT_COMPARES) /* It is true unless given 0 or NaN.  */               \
    X(SELECT, "select", 3, WEFT_PURE)                                                                        \
    X(CONVERT, "convert", 1, WEFT_PURE)   /* C's cast; a float that does not fit gives any value */          \
    X(UNSIGNED, "unsigned", 1, WEFT_PURE) /* a CONVERT of an i32 that is read as a uint32 */                 \
    X(TO_INT32, "to_int32", 1, WEFT_PURE) /* JavaScript's `| 0`, on a float */                               \
    X(TO_INDEX, "to_index", 1, WEFT_PURE) /* It truncates a float, or gives INT32_MIN if none fits. */       \
    X(LOAD, "load", 4, WEFT_PURE) /* (guard, x, y, z) gives 0 unless guard, which implies a valid index. */  \
    X(GET, "get", 2, 0)           /* (guard, index) reads a local in the same way. */                        \
    X(SET, "set", 3, 0)           /* (guard, index, value) writes a local, if guard. */                      \
    X(ELEMENT, "element", 4, 0)   /* (x, y, z, offset) names an element; see ownership.c. */                 \
    X(FETCH, "fetch", 2, 0)       /* (guard, element) reads an array that the kernel writes. */              \
    X(STORE, "store", 3, WEFT_EFFECT)     /* (guard, element, value) writes such an array. */                \
    X(UPDATE, "update", 4, WEFT_EFFECT)   /* (guard, element, value, expected) is a weft_update. */          \
    X(PRINT, "print", 2, WEFT_EFFECT)     /* (tag, number) adds an entry to the log; see ir/log.h. */        \
    X(OUTPUT, "output", 1, WEFT_EFFECT)   /* It stores one component of one of the results. */               \
    X(SCATTER, "scatter", 3, WEFT_EFFECT) /* (guard, index, value) combines it into a bin, if guard. */      \
    X(REPORT, "report", 0, WEFT_EFFECT)   /* It fails the launch with one of the function's errors. */       \
    X(START, "start", 0, WEFT_EFFECT)     /* It initialises the global variables of the user's GLSL. */      \
    X(PASS, "pass", 1, WEFT_EFFECT)       /* It sets one number of the next NATIVE's arguments. */           \
    X(NATIVE, "native", 0, WEFT_EFFECT)   /* It calls the user's GLSL, which may keep state. */              \
    X(RECEIVE, "receive", 0, 0)           /* It gives one number of the last NATIVE's result. */             \
    X(EXPECT, "expect", 1, WEFT_EFFECT)   /* It asserts a value's type tag; see check_kinds.c. */            \
    X(COUNTED, "counted", 2, WEFT_EFFECT) /* (idle trips, limit) tests for progress; see bound_loops.c. */   \
    X(SAVE, "save", 1, WEFT_EFFECT)       /* It stores a shared value; see passes/grid/precompute.h. */      \
    X(RELOAD, "reload", 0, 0)             /* It reads the next value that was saved. */                      \
    X(ANY, "any", 1, WEFT_ACROSS_LANES) /* It is true if its operand is, and may be if another cell's is. */ \
    X(FIRST, "first", 1, WEFT_ACROSS_LANES) /* It gives what its operand holds in a tile's first lane. */    \
    X(TOP, "top", 1, WEFT_ACROSS_LANES)     /* It gives what its operand holds in a tile's first row. */     \
    X(ROW, "row", 0, WEFT_ACROSS_LANES)     /* It gives the number of the cell's row in its tile. */         \
    X(GREATEST, "greatest", 1, WEFT_ACROSS_LANES) /* It gives the greatest i32 of any running lane. */       \
    X(ELECT, "elect", 1, WEFT_ACROSS_LANES)       /* It names a running lane, and prefers a high operand. */ \
    X(LANE, "lane", 2, WEFT_ACROSS_LANES)         /* (value, lane) gives what that lane holds. */            \
    X(IDENTICAL, "identical", 2, 0) /* It is true if two numbers of one type have the same bits. */          \
    X(BLOCK, "block", 0, WEFT_CONSTRUCT)                                                                     \
    X(IF, "if", 1, WEFT_CONSTRUCT)                                                                           \
    X(LOOP, "loop", WEFT_ANY_COUNT, WEFT_CONSTRUCT) /* Its operands initialise the carried values. */        \
    X(EXIT, "exit", WEFT_ANY_COUNT, WEFT_JUMPS)     /* It leaves an enclosing construct, with results. */    \
    X(REPEAT, "repeat", WEFT_ANY_COUNT, WEFT_JUMPS) /* It ends a loop's body, with the next values. */       \
    X(RESULT, "result", 0, WEFT_MERGES)                                                                      \
    X(CARRIED, "carried", 0, WEFT_MERGES)

/* The ways in which an UPDATE changes an element, as one indivisible step. It gives what the element held,
 * unless its type is void. The value is an i32, except that an ADD may take a float, and then does what
 * JavaScript's `+=` does. Only a COMPARE_EXCHANGE looks at `expected`. */
typedef enum weft_update {
    WEFT_UPDATE_ADD,
    WEFT_UPDATE_AND,
    WEFT_UPDATE_OR,
    WEFT_UPDATE_XOR,
    WEFT_UPDATE_EXCHANGE,
    WEFT_UPDATE_COMPARE_EXCHANGE
} weft_update;

#define WEFT_AS_ID(id, ...) WEFT_OP_##id,
typedef enum weft_op { WEFT_OPS(WEFT_AS_ID) WEFT_LIBRARY_OPS(WEFT_AS_ID) WEFT_OP_COUNT } weft_op;
#undef WEFT_AS_ID

typedef struct weft_op_info {
    const char *text;
    int operand_count;
    unsigned flags;
} weft_op_info;

extern const weft_op_info weft_ops[WEFT_OP_COUNT];

#endif
