/* Implements PTX's instructions on integers, bits and predicates, and those that move data, as the ISA
 * defines them. */
#include "ptx.h"

#define OPERATION(name) \
    static uint64_t name(__attribute__((unused)) const ptx_instruction *i, const ptx_operands *in)

/* Extends an operand, signed or not, to a type that holds either. */
static __int128 wide(const ptx_instruction *i, uint64_t value) {
    return i->type.class == SIGNED ? (__int128)(int64_t)extend(value, i->type) : (__int128)value;
}

static uint64_t low_product(const ptx_instruction *i, const ptx_operands *in) {
    return in->a * in->b & mask_of(i->type.bits);
}

static uint64_t high_product(const ptx_instruction *i, const ptx_operands *in) {
    unsigned __int128 product = (unsigned __int128)wide(i, in->a) * (unsigned __int128)wide(i, in->b);
    return (uint64_t)(product >> i->type.bits) & mask_of(i->type.bits);
}

/* These leave their carry or borrow in bit 32, which is why only 32-bit types may have `.cc`. */
OPERATION(add) {
    return in->a + in->b + in->d;
}

OPERATION(subtract) {
    return in->a - in->b - in->d;
}

OPERATION(multiply_low) {
    return low_product(i, in) + in->c + in->d;
}

OPERATION(multiply_high) {
    return high_product(i, in) + in->c + in->d;
}

OPERATION(multiply_wide) {
    return extend(in->a, i->type) * extend(in->b, i->type) + in->c;
}

OPERATION(divide) {
    return (uint64_t)(wide(i, in->a) / wide(i, in->b));
}

OPERATION(take_remainder) {
    return (uint64_t)(wide(i, in->a) % wide(i, in->b));
}

OPERATION(negate) {
    return -in->a;
}

OPERATION(magnitude) {
    return wide(i, in->a) < 0 ? -in->a : in->a;
}

OPERATION(least) {
    return wide(i, in->a) < wide(i, in->b) ? in->a : in->b;
}

OPERATION(greatest) {
    return wide(i, in->a) > wide(i, in->b) ? in->a : in->b;
}

OPERATION(compare) {
    unsigned outcome = in->a == in->b ? IF_EQUAL : wide(i, in->a) < wide(i, in->b) ? IF_LESS : IF_GREATER;
    return (i->modifiers & outcome) != 0;
}

OPERATION(bit_and) {
    return in->a & in->b;
}

OPERATION(bit_or) {
    return in->a | in->b;
}

OPERATION(bit_xor) {
    return in->a ^ in->b;
}

OPERATION(bit_not) {
    return ~in->a;
}

/* Counts are clamped, not wrapped. */
OPERATION(shift_left) {
    return in->b >= i->type.bits ? 0 : in->a << in->b;
}

OPERATION(shift_right) {
    return (uint64_t)(wide(i, in->a) >> (in->b < i->type.bits ? in->b : i->type.bits));
}

OPERATION(funnel_left) {
    return (in->b << 32 | in->a) << (in->c & 31) >> 32;
}

OPERATION(funnel_right) {
    return (in->b << 32 | in->a) >> (in->c & 31);
}

OPERATION(count_leading_zeros) {
    return in->a ? (uint64_t)__builtin_clzll(in->a) - (64 - i->type.bits) : i->type.bits;
}

OPERATION(count_ones) {
    return (uint64_t)__builtin_popcountll(in->a);
}

OPERATION(reverse_bits) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < i->type.bits; bit++)
        reversed = reversed << 1 | (in->a >> bit & 1);
    return reversed;
}

OPERATION(extract_field) {
    unsigned start = in->b & 0xff, length = in->c & 0xff;
    if (length == 0)
        return 0;
    uint64_t shifted = (uint64_t)(wide(i, in->a) >> (start < i->type.bits ? start : i->type.bits));
    return extend(shifted, (ptx_type){i->type.class, length < 64 ? length : 64});
}

OPERATION(insert_field) {
    unsigned start = in->c & 0xff;
    if (start >= i->type.bits)
        return in->b;
    uint64_t field = mask_of(in->d & 0xff) << start;
    return (in->b & ~field) | (in->a << start & field);
}

OPERATION(permute_bytes) {
    uint64_t result = 0;
    for (unsigned place = 0; place < 4; place++) {
        unsigned selector = in->c >> 4 * place & 15;
        uint64_t byte = (in->b << 32 | in->a) >> 8 * (selector & 7) & 0xff;
        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * place;
    }
    return result;
}

OPERATION(move) {
    return in->a;
}

OPERATION(to_generic) {
    return i->modifiers & GLOBAL ? in->a : in->a + GENERIC_WINDOW;
}

OPERATION(from_generic) {
    return i->modifiers & GLOBAL ? in->a : in->a - GENERIC_WINDOW;
}

enum { INTEGER = UNSIGNED | SIGNED, DATA = BITS | INTEGER | REAL, VECTOR = PAIR | QUAD };

static uint64_t add_to_memory(const ptx_instruction *i, const ptx_operands *in) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } sum = {in->a}, more = {in->b};
    if (i->type.class != REAL)
        sum.bits += more.bits;
    else if (i->type.bits == 64)
        sum.wide += more.wide;
    else
        sum.narrow += more.narrow;
    return sum.bits;
}

static uint64_t exchange_if_equal(const ptx_instruction *i, const ptx_operands *in) {
    (void)i;
    return in->a == in->b ? in->c : in->a;
}

const ptx_form integer_forms[] = {
    {"mov", "tt", DATA | PREDICATE, .operation = move},
    {"ld", "", DATA, .allows = SPACE | CACHED | VECTOR | VOLATILE, .action = LOAD},
    {"atom.add", "t", REAL | INTEGER, .needs = GLOBAL, .action = ATOMIC, .operation = add_to_memory},
    {"atom.cas", "tt", BITS, .needs = GLOBAL, .action = ATOMIC, .operation = exchange_if_equal},
    {"st", "", DATA, .allows = GLOBAL | LOCAL | PARAMETER | VECTOR, .action = STORE},
    {"add", "ttt", INTEGER, .allows = SET_CARRY, .operation = add},
    {"addc", "ttt", INTEGER, .allows = SET_CARRY, .action = COMPUTE_WITH_CARRY, .operation = add},
    {"sub", "ttt", INTEGER, .allows = SET_CARRY, .operation = subtract},
    {"subc", "ttt", INTEGER, .allows = SET_CARRY, .action = COMPUTE_WITH_CARRY, .operation = subtract},
    {"mul.lo", "ttt", INTEGER, .operation = multiply_low},
    {"mul.hi", "ttt", INTEGER, .operation = multiply_high},
    {"mul.wide", "wtt", INTEGER, .operation = multiply_wide},
    {"mad.lo", "tttt", INTEGER, .allows = SET_CARRY, .operation = multiply_low},
    {"mad.hi", "tttt", INTEGER, .allows = SET_CARRY, .operation = multiply_high},
    {"mad.wide", "wttw", INTEGER, .operation = multiply_wide},
    {"madc.lo", "tttt", INTEGER, .allows = SET_CARRY, .action = COMPUTE_WITH_CARRY,
     .operation = multiply_low},
    {"madc.hi", "tttt", INTEGER, .allows = SET_CARRY, .action = COMPUTE_WITH_CARRY,
     .operation = multiply_high},
    {"div", "ttt", INTEGER, .action = DIVIDE, .operation = divide},
    {"rem", "ttt", INTEGER, .action = DIVIDE, .operation = take_remainder},
    {"neg", "tt", SIGNED, .operation = negate},
    {"abs", "tt", SIGNED, .operation = magnitude},
    {"min", "ttt", INTEGER, .operation = least},
    {"max", "ttt", INTEGER, .operation = greatest},
    {"setp", "ptt", BITS | INTEGER, .needs = IF_LESS | IF_EQUAL | IF_GREATER, .operation = compare},
    {"selp", "tttp", DATA, .action = SELECT},
    {"and", "ttt", BITS | PREDICATE, .action = MASK, .operation = bit_and},
    {"or", "ttt", BITS | PREDICATE, .action = MASK, .operation = bit_or},
    {"xor", "ttt", BITS | PREDICATE, .operation = bit_xor},
    {"not", "tt", BITS | PREDICATE, .operation = bit_not},
    {"shl", "ttu", BITS, .operation = shift_left},
    {"shr", "ttu", BITS | INTEGER, .operation = shift_right},
    {"shf.l.wrap", "tttu", BITS, .operation = funnel_left},
    {"shf.r.wrap", "tttu", BITS, .operation = funnel_right},
    {"clz", "ut", BITS, .operation = count_leading_zeros},
    {"popc", "ut", BITS, .operation = count_ones},
    {"brev", "tt", BITS, .operation = reverse_bits},
    {"bfe", "ttuu", INTEGER, .operation = extract_field},
    {"bfi", "tttuu", BITS, .operation = insert_field},
    {"prmt", "tttt", BITS, .operation = permute_bytes},
    {"cvta", "tt", UNSIGNED, .needs = GLOBAL | LOCAL | CONSTANT, .operation = to_generic},
    {"cvta.to", "tt", UNSIGNED, .needs = GLOBAL | LOCAL | CONSTANT, .operation = from_generic},
    {"bra", "", .allows = UNIFORM, .action = BRANCH},
    {"call", "", .allows = UNIFORM, .action = CALL},
    {"ret", "", .action = RETURN},
    {"trap", "", .action = TRAP},
    {"exit", "", .action = TRAP}, /* LLVM writes it only where it thinks that no thread comes */
    {0},
};
