/* A PTX module, decoded for the interpreter.
 *
 * Kernels do not recurse and threads run one after another, so every register and variable of a module is
 * stored just once. Each also has a flag that says whether its value is defined. An undefined value may be
 * copied and computed with, as LLVM's code does; it is a fault only in a branch, an address or global
 * memory. */
#ifndef WEFT_TESTS_CUDA_DOUBLE_PTX_H
#define WEFT_TESTS_CUDA_DOUBLE_PTX_H

#include <string.h>

#include "driver.h"

typedef enum ptx_class { PREDICATE = 1, BITS = 2, UNSIGNED = 4, SIGNED = 8, REAL = 16 } ptx_class;

typedef struct ptx_type {
    uint8_t class, bits;
} ptx_type;

typedef enum ptx_modifier {
    NEAREST = 1 << 0,
    TO_ZERO = 1 << 1,
    DOWN = 1 << 2,
    UP = 1 << 3,
    TO_WHOLE = 1 << 4, /* rounds to an integer, in one of the four modes above */
    APPROXIMATE = 1 << 5,
    FLUSH = 1 << 6,
    SATURATE = 1 << 7,
    KEEP_NAN = 1 << 8,
    IF_LESS = 1 << 9, /* the outcomes for which a comparison is true */
    IF_EQUAL = 1 << 10,
    IF_GREATER = 1 << 11,
    IF_UNORDERED = 1 << 12,
    GLOBAL = 1 << 13,
    LOCAL = 1 << 14,
    PARAMETER = 1 << 15,
    CONSTANT = 1 << 16,
    CACHED = 1 << 17,
    PAIR = 1 << 18,
    QUAD = 1 << 19,
    UNIFORM = 1 << 20,
    SET_CARRY = 1 << 21,
    VOLATILE = 1 << 22,

    ROUNDING = NEAREST | TO_ZERO | DOWN | UP,
    COMPARISON = IF_LESS | IF_EQUAL | IF_GREATER | IF_UNORDERED,
    SPACE = GLOBAL | LOCAL | PARAMETER | CONSTANT,
} ptx_modifier;

typedef enum ptx_action {
    COMPUTE,
    COMPUTE_WITH_CARRY, /* the carry is its last operand */
    DIVIDE,             /* the result is undefined if the divisor is 0 */
    MASK,               /* one defined operand may be enough to define the result */
    SELECT,
    PACK,
    UNPACK,
    LOAD,
    STORE,
    ATOMIC, /* its operation is given the memory's value first */
    BRANCH,
    CALL,
    RETURN,
    TRAP
} ptx_action;

typedef struct ptx_instruction ptx_instruction;

/* An operand has no bits set beyond its type's, except for the source of a cvt. */
typedef struct ptx_operands {
    uint64_t a, b, c, d;
} ptx_operands;

typedef uint64_t ptx_operation(const ptx_instruction *i, const ptx_operands *in);
typedef double ptx_real_operation(const ptx_instruction *i, double a, double b, double c);

typedef struct ptx_form {
    const char *name; /* the opcode without its types and modifiers */
    /* This has a letter for each operand, the destination first: t has the instruction's type, s its second
     * type, w twice its width, u is a u32 and p a predicate. */
    const char *operands;
    unsigned classes;
    unsigned needs, allows; /* sets of modifiers; unless `needs` is empty, one of its members is required */
    ptx_action action;
    ptx_operation *operation;
    ptx_real_operation *real_operation;
} ptx_form;

/* Each list ends with a form that has no name. */
extern const ptx_form integer_forms[], real_forms[];

struct ptx_instruction {
    const ptx_form *form;
    ptx_operation *operation;
    ptx_action action;
    ptx_type type, source_type;
    unsigned modifiers;
    uint32_t guard;
    bool runs_if;
    uint8_t count;           /* the number of a vector's elements, or of a call's variables */
    uint32_t out[4], in[4];  /* registers. A load or store has its elements in `out` and its base in `in` */
    uint64_t out_mask;       /* the bits of the destination register */
    int64_t offset;          /* an address's offset, a branch's target, or the index of a callee */
    uint32_t first_argument; /* an index into the program's `arguments` */
    int line;
};

/* These registers come first in every program. An operand that an instruction does not use is ZERO. */
enum {
    ZERO,
    CARRY,
    THREAD,
    BLOCK_SIZE = THREAD + 3,
    BLOCK = BLOCK_SIZE + 3,
    GRID_SIZE = BLOCK + 3,
    FIXED_REGISTERS = GRID_SIZE + 3
};

/* This is a variable in any space but the global one, whose variables are allocations. */
typedef struct ptx_variable {
    unsigned space;
    bool is_read_only;
    size_t bytes;
    unsigned char *data, *is_defined;
} ptx_variable;

enum { VARIABLE_SHIFT = 32 };

static inline uint64_t address_of_variable(size_t index) {
    return (uint64_t)(index + 1) << VARIABLE_SHIFT;
}

/* Adding this to a variable's address makes it generic. A global address is already generic. */
static const uint64_t GENERIC_WINDOW = (uint64_t)1 << 63;

/* A function's variables begin with its result, if it has one, and its parameters. */
typedef struct ptx_function {
    bool has_body, has_result, is_running;
    uint32_t first_instruction;
    uint32_t first_register, register_count;
    uint32_t first_variable, variable_count, parameter_count;
} ptx_function;

typedef struct ptx_register {
    uint64_t value;
    bool is_defined;
    bool is_constant;
    uint8_t bits;
} ptx_register;

typedef struct ptx_program {
    CUcontext context;
    int version, target; /* 80 for 8.0, and 75 for sm_75 */
    unsigned most_threads;
    char entry_name[64];
    size_t entry;
    ptx_function *functions;
    ptx_instruction *instructions;
    ptx_register *registers; /* constants have registers too */
    ptx_variable *variables;
    uint32_t *arguments; /* the variables of each call, its result first */
    CUdeviceptr *globals;
    size_t function_count, instruction_count, register_count, variable_count, argument_count, global_count;
} ptx_program;

/* The program must be released whether or not this succeeds. */
bool parse_ptx(const char *text, CUcontext context, ptx_program *program, char *fault, size_t fault_bytes);
void release_ptx(ptx_program *program);

/* Fills in what an opcode such as `add.rn.ftz.f32` says. Returns the reason to refuse it, or NULL. */
const char *decode_opcode(const char *opcode, size_t length, ptx_instruction *instruction);
ptx_type type_named(const char *name, size_t length); /* an unknown name gives a type of 0 bits */

CUresult execute_ptx(ptx_program *program, const launch *described);

static inline uint64_t mask_of(unsigned bits) {
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

/* Returns the low bits as a value of this type, extended to 64 bits. */
static inline uint64_t extend(uint64_t value, ptx_type type) {
    unsigned spare = 64 - type.bits;
    return type.class == SIGNED ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
}

#endif
