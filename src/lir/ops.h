/* The operations of LIR, each stated once. The enum, the printer and the verifier all expand this list.
 *
 * Arithmetic works lane by lane, on scalars and vectors alike. Integers wrap, floats follow IEEE 754, and
 * nothing traps, because a lane that is masked off may hold any value. */
#ifndef WEFT_LIR_OPS_H
#define WEFT_LIR_OPS_H

/* The properties of an op. */
enum {
    WEFT_LIR_IS_PURE = 1 << 0,   /* Its result depends only on its operands, so equal uses share one value. */
    WEFT_LIR_IS_LEAF = 1 << 1,   /* It stands in no region, and is visible in the whole function. */
    WEFT_LIR_IS_EFFECT = 1 << 2, /* It is kept even if nothing uses its result. */
    WEFT_LIR_COMMUTES = 1 << 3,
    WEFT_LIR_KEEPS_TYPE = 1 << 4, /* Its operands have the type of its result. */
    WEFT_LIR_COMPARES = 1 << 5,   /* Its operands share a type, and it gives a boolean for each lane. */
    WEFT_LIR_NEEDS_FLOATS = 1 << 6,
    WEFT_LIR_NEEDS_INTEGERS = 1 << 7, /* Booleans count as integers of one bit. */
    WEFT_LIR_MAY_MASK = 1 << 8,     /* One more operand may say which lanes touch memory. The rest read 0. */
    WEFT_LIR_IS_CONSTRUCT = 1 << 9, /* It holds regions. */

    WEFT_LIR_LEAF = WEFT_LIR_IS_PURE | WEFT_LIR_IS_LEAF,
    WEFT_LIR_ON_ANY = WEFT_LIR_IS_PURE | WEFT_LIR_KEEPS_TYPE,
    WEFT_LIR_ON_FLOATS = WEFT_LIR_ON_ANY | WEFT_LIR_NEEDS_FLOATS,
    WEFT_LIR_ON_BITS = WEFT_LIR_ON_ANY | WEFT_LIR_NEEDS_INTEGERS,
    WEFT_LIR_TEST = WEFT_LIR_IS_PURE | WEFT_LIR_COMPARES,
    WEFT_LIR_CONTROL = WEFT_LIR_IS_EFFECT | WEFT_LIR_IS_CONSTRUCT,
    WEFT_LIR_VARIADIC = -1
};

/* Each row has an op's name, its text, its number of operands and its properties. */
/* clang-format off */
#define WEFT_LIR_OPS(X)                                                                                      \
    X(CONST, "const", 0, WEFT_LIR_LEAF)       /* One number in every lane. */                                \
    X(RAMP, "ramp", 0, WEFT_LIR_LEAF)         /* The integer `first + lane * step` in each lane. */          \
    X(ARGUMENT, "argument", 0, WEFT_LIR_LEAF)                                                                \
    X(DATA, "data", 0, WEFT_LIR_LEAF)         /* The address of constant data. */                            \
    X(STACK, "stack", 0, WEFT_LIR_IS_LEAF)    /* The address of memory that lasts for the call. */           \
    X(GPU_INDEX, "gpu_index", 0, WEFT_LIR_IS_PURE) /* The place of this GPU thread in its launch. */         \
                                                                                                             \
    X(ADD, "add", 2, WEFT_LIR_ON_ANY | WEFT_LIR_COMMUTES)                                                    \
    X(SUB, "sub", 2, WEFT_LIR_ON_ANY)                                                                        \
    X(MUL, "mul", 2, WEFT_LIR_ON_ANY | WEFT_LIR_COMMUTES)                                                    \
    X(DIV, "div", 2, WEFT_LIR_ON_ANY)         /* An integer divisor must be positive. */                     \
    X(NEG, "neg", 1, WEFT_LIR_ON_ANY)                                                                        \
    X(ABS, "abs", 1, WEFT_LIR_ON_ANY)                                                                        \
    X(MIN, "min", 2, WEFT_LIR_ON_ANY)         /* As in JavaScript, NaN wins and -0 is less than 0. */        \
    X(MAX, "max", 2, WEFT_LIR_ON_ANY)                                                                        \
    X(UMIN, "umin", 2, WEFT_LIR_ON_BITS)                                                                     \
    X(FMA, "fma", 3, WEFT_LIR_ON_FLOATS)                                                                     \
    X(SQRT, "sqrt", 1, WEFT_LIR_ON_FLOATS)                                                                   \
    X(FLOOR, "floor", 1, WEFT_LIR_ON_FLOATS)                                                                 \
    X(CEIL, "ceil", 1, WEFT_LIR_ON_FLOATS)                                                                   \
    X(TRUNC, "trunc", 1, WEFT_LIR_ON_FLOATS)                                                                 \
    X(NEAREST, "nearest", 1, WEFT_LIR_ON_FLOATS) /* Ties go to the even number. */                           \
    X(COPYSIGN, "copysign", 2, WEFT_LIR_ON_FLOATS)                                                           \
    X(LIBRARY, "library", WEFT_LIR_VARIADIC, WEFT_LIR_ON_FLOATS) /* Calls the target's math library. */      \
    X(AND, "and", 2, WEFT_LIR_ON_BITS | WEFT_LIR_COMMUTES)                                                   \
    X(OR, "or", 2, WEFT_LIR_ON_BITS | WEFT_LIR_COMMUTES)                                                     \
    X(XOR, "xor", 2, WEFT_LIR_ON_BITS | WEFT_LIR_COMMUTES)                                                   \
    X(NOT, "not", 1, WEFT_LIR_ON_BITS)                                                                       \
    X(SHL, "shl", 2, WEFT_LIR_ON_BITS)        /* The count must be less than the number of bits. */          \
    X(SHR, "shr", 2, WEFT_LIR_ON_BITS)                                                                       \
    X(USHR, "ushr", 2, WEFT_LIR_ON_BITS)                                                                     \
    X(CLZ, "clz", 1, WEFT_LIR_ON_BITS)                                                                       \
                                                                                                             \
    X(LT, "lt", 2, WEFT_LIR_TEST)             /* NaN fails every comparison but NE. */                       \
    X(LE, "le", 2, WEFT_LIR_TEST)                                                                            \
    X(EQ, "eq", 2, WEFT_LIR_TEST | WEFT_LIR_COMMUTES)                                                        \
    X(NE, "ne", 2, WEFT_LIR_TEST | WEFT_LIR_COMMUTES)                                                        \
    X(ULT, "ult", 2, WEFT_LIR_TEST | WEFT_LIR_NEEDS_INTEGERS)                                                \
    X(SELECT, "select", 3, WEFT_LIR_IS_PURE)  /* A scalar condition may choose between vectors. */           \
    X(CONVERT, "convert", 1, WEFT_LIR_IS_PURE) /* A signed cast. A float that does not fit gives anything. */\
    X(UCONVERT, "uconvert", 1, WEFT_LIR_IS_PURE | WEFT_LIR_NEEDS_INTEGERS) /* An unsigned cast. */           \
    X(BITCAST, "bitcast", 1, WEFT_LIR_IS_PURE)                                                               \
                                                                                                             \
    X(SPLAT, "splat", 1, WEFT_LIR_IS_PURE)                                                                   \
    X(EXTRACT, "extract", 1, WEFT_LIR_IS_PURE)                                                               \
    X(INSERT, "insert", 2, WEFT_LIR_IS_PURE)  /* Replaces one lane of a vector by a scalar. */               \
    X(SHUFFLE, "shuffle", 2, WEFT_LIR_IS_PURE) /* Picks lanes of both operands by a constant list. */        \
    X(PERMUTE, "permute", 2, WEFT_LIR_ON_BITS) /* Picks lanes of the first by the second's low bits. */      \
    X(ANY, "any", 1, WEFT_LIR_IS_PURE)                                                                       \
    X(ALL, "all", 1, WEFT_LIR_IS_PURE)                                                                       \
                                                                                                             \
    X(OFFSET, "offset", 2, WEFT_LIR_IS_PURE)  /* The address `base + index * scale`. */                      \
    X(LOAD, "load", 1, WEFT_LIR_MAY_MASK)                                                                    \
    X(STORE, "store", 2, WEFT_LIR_IS_EFFECT | WEFT_LIR_MAY_MASK)     /* Takes an address and a value. */     \
    X(GATHER, "gather", 2, WEFT_LIR_MAY_MASK)                        /* Takes a base and i32 indices. */     \
    X(SCATTER, "scatter", 3, WEFT_LIR_IS_EFFECT | WEFT_LIR_MAY_MASK) /* Takes those and a value. */          \
    X(CLEAR, "clear", 1, WEFT_LIR_IS_EFFECT)                         /* Fills memory with zeros. */          \
    X(ATOMIC_ADD, "atomic_add", 2, WEFT_LIR_IS_EFFECT)               /* Gives what the memory held. */       \
    X(COMPARE_EXCHANGE, "compare_exchange", 3, WEFT_LIR_IS_EFFECT)   /* So does this. */                     \
    X(FENCE, "fence", 0, WEFT_LIR_IS_EFFECT)                                                                 \
                                                                                                             \
    X(GET, "get", 0, 0)                       /* Reads a variable. */                                        \
    X(SET, "set", 1, WEFT_LIR_IS_EFFECT)                                                                     \
    X(CALL, "call", WEFT_LIR_VARIADIC, 0)     /* It is pure if its callee is, and otherwise an effect. */    \
    X(BLOCK, "block", 0, WEFT_LIR_CONTROL)                                                                   \
    X(LOOP, "loop", 0, WEFT_LIR_CONTROL)      /* It repeats only by a branch, and ends with its region. */   \
    X(IF, "if", 1, WEFT_LIR_CONTROL)                                                                         \
    X(BRANCH, "branch", 0, WEFT_LIR_IS_EFFECT) /* Goes to the start of a LOOP, or the end of the others. */  \
    X(BRANCH_IF, "branch_if", 1, WEFT_LIR_IS_EFFECT)                                                         \
    X(RETURN, "return", WEFT_LIR_VARIADIC, WEFT_LIR_IS_EFFECT)
/* clang-format on */

#define WEFT_AS_ID(id, ...) WEFT_LIR_##id,
typedef enum weft_lir_op { WEFT_LIR_OPS(WEFT_AS_ID) } weft_lir_op;
#undef WEFT_AS_ID

typedef struct weft_lir_op_info {
    short operand_count;
    unsigned short properties;
} weft_lir_op_info;

extern const weft_lir_op_info weft_lir_ops[];
extern const char *const weft_lir_op_names[];

#endif
