/* Gives each f64 the cheapest storage type that range analysis shows to give the same value.
 *
 *   to_index (add.f64 (mul.f64 y, 1000), x)   becomes   add.i32 (mul.i32 y, 1000), x
 *
 * A value may get two forms. The integer one cannot tell -0 from 0, so it serves indices, bit operators and
 * comparisons, and serves arithmetic only where -0 is ruled out. The float one is exact. Each user takes the
 * form that it wants, and simplify.c removes the one that nobody wanted. */
#include <math.h>

#include "ir/rewrite.h"
#include "passes/analysis/ranges.h"
#include "passes/passes.h"

/* The new forms of one f64, of which at least one is set. */
typedef struct forms {
    weft_inst *integer, *real;
} forms;

typedef struct narrower {
    weft_rewriter r;
    const weft_ranges *ranges;
    forms *forms; /* the forms of each f64, by old id */
} narrower;

static weft_type integer_type(weft_range range) {
    if (weft_range_is_whole_within(range, INT32_MIN, INT32_MAX))
        return WEFT_I32;
    return weft_range_is_whole_within(range, 1 - WEFT_EXACT_IN_F64, WEFT_EXACT_IN_F64 - 1) ? WEFT_I64
                                                                                           : WEFT_VOID;
}

static weft_type real_type(weft_range range) {
    return range.flags & WEFT_MAY_NEED_F64 ? WEFT_F64 : WEFT_F32;
}

/* Returns an old f64 in `type`, which the caller knows to hold it. */
static weft_inst *as(narrower *n, const weft_inst *old, weft_type type) {
    if (old->op == WEFT_OP_CONST)
        return weft_build_constant(&n->r.build, type, weft_constant_number(old));
    forms held = n->forms[old->id];
    bool takes_integer = held.integer && (weft_is_integer(type) || !held.real);
    return weft_build_convert(&n->r.build, type, takes_integer ? held.integer : held.real);
}

/* Returns the integer type for an operand, or VOID. Vectors are slow to convert between floats and i64, so
 * that is avoided. */
static weft_type operand_integer_type(const narrower *n, const weft_inst *user, uint32_t which) {
    const weft_inst *operand = user->operands[which];
    weft_type type = integer_type(weft_range_of_operand(n->ranges, user, which));
    return type == WEFT_I64 && !n->forms[operand->id].integer ? WEFT_VOID : type;
}

/* Returns the integer type that holds `least` and all the operands, or VOID. */
static weft_type common_integer_type(const narrower *n, const weft_inst *old, weft_type least) {
    for (uint32_t i = 0; i < old->operand_count && least != WEFT_VOID; i++) {
        weft_type type = operand_integer_type(n, old, i);
        least = type == WEFT_VOID || type > least ? type : least;
    }
    return least;
}

static weft_type common_real_type(const narrower *n, const weft_inst *old, weft_type least) {
    for (uint32_t i = 0; i < old->operand_count; i++)
        least = real_type(weft_range_of_operand(n->ranges, old, i)) == WEFT_F64 ? WEFT_F64 : least;
    return least;
}

/* Builds the same op on operands of another type. */
static weft_inst *compute_in(narrower *n, const weft_inst *old, weft_type type) {
    weft_inst *operands[4] = {0};
    for (uint32_t i = 0; i < old->operand_count; i++)
        operands[i] = old->operands[i]->type == WEFT_F64 ? as(n, old->operands[i], type)
                                                         : weft_new_operand(&n->r, old, i);
    return weft_build(&n->r.build, old->op, old->type == WEFT_F64 ? type : old->type, old->detail, operands);
}

static bool divides_i32s(const narrower *n, const weft_inst *old) {
    return common_integer_type(n, old, WEFT_I32) == WEFT_I32 &&
           weft_range_of_operand(n->ranges, old, 1).low >= 1;
}

/* Returns an old quotient as an integer division that is rounded by `rounding`, or NULL if its operands are
 * not i32s. */
static weft_inst *round_quotient(narrower *n, const weft_inst *quotient, weft_op rounding) {
    if (quotient->op != WEFT_OP_DIV || rounding == WEFT_OP_ROUND || !divides_i32s(n, quotient))
        return NULL;
    weft_builder *b = &n->r.build;
    weft_inst *truncated = compute_in(n, quotient, WEFT_I32);
    if (rounding == WEFT_OP_TRUNC ||
        (rounding == WEFT_OP_FLOOR && weft_range_of_operand(n->ranges, quotient, 0).low >= 0))
        return truncated;
    weft_inst *rest = weft_build_binary(b, WEFT_OP_REM, as(n, quotient->operands[0], WEFT_I32),
                                        as(n, quotient->operands[1], WEFT_I32));
    weft_inst *zero = weft_build_constant(b, WEFT_I32, 0);
    bool is_floor = rounding == WEFT_OP_FLOOR;
    weft_inst *is_off = weft_build_binary(b, WEFT_OP_LT, is_floor ? rest : zero, is_floor ? zero : rest);
    return weft_build_binary(b, is_floor ? WEFT_OP_SUB : WEFT_OP_ADD, truncated,
                             weft_build_convert(b, WEFT_I32, is_off));
}

static weft_inst *integer_remainder(narrower *n, const weft_inst *old) {
    const weft_inst *divisor = old->operands[1];
    int exponent = 0;
    bool is_power_of_two =
        divisor->op == WEFT_OP_CONST && frexp(weft_constant_number(divisor), &exponent) == 0.5;
    weft_type type = common_integer_type(n, old, WEFT_I32);
    if (is_power_of_two && type != WEFT_VOID && weft_range_of_operand(n->ranges, old, 0).low >= 0)
        return weft_build_with(&n->r.build, WEFT_OP_AND, as(n, old->operands[0], type),
                               weft_constant_number(divisor) - 1);
    return divides_i32s(n, old) ? compute_in(n, old, WEFT_I32) : NULL;
}

static weft_inst *integer_form(narrower *n, const weft_inst *old, weft_type type) {
    switch (old->op) {
    case WEFT_OP_PARAM:
    case WEFT_OP_SELECT: return compute_in(n, old, type);
    case WEFT_OP_ADD:
    case WEFT_OP_SUB:
    case WEFT_OP_MUL:
    case WEFT_OP_NEG:
    case WEFT_OP_ABS:
    case WEFT_OP_MIN:
    case WEFT_OP_MAX:
        type = common_integer_type(n, old, type);
        return type == WEFT_VOID ? NULL : compute_in(n, old, type);
    case WEFT_OP_REM: return integer_remainder(n, old);
    case WEFT_OP_FLOOR:
    case WEFT_OP_CEIL:
    case WEFT_OP_TRUNC: return round_quotient(n, old->operands[0], old->op);
    default: return NULL;
    }
}

/* Returns whether the integer form can stand for the float one at no loss, of value or of speed. */
static bool is_enough(const weft_inst *integer, weft_range range) {
    return integer && integer->type == WEFT_I32 && !(range.flags & WEFT_MAY_BE_NEGATIVE_ZERO);
}

static forms unsigned_forms(narrower *n, weft_inst *bits) {
    weft_builder *b = &n->r.build;
    return (forms){weft_build_cast(b, WEFT_OP_UNSIGNED, WEFT_I64, bits),
                   weft_build_cast(b, WEFT_OP_UNSIGNED, WEFT_F64, bits)};
}

static forms one_form(weft_inst *value) {
    return weft_is_float(value->type) ? (forms){.real = value} : (forms){.integer = value};
}

static forms load_forms(narrower *n, const weft_inst *old) {
    weft_element element = n->r.build.fn->interface->arrays[old->detail.index].element;
    weft_inst *loaded = compute_in(n, old, weft_type_of_element(element));
    return element == WEFT_UINT32 ? unsigned_forms(n, loaded) : one_form(loaded);
}

/* A value that was widened to f64 keeps the type that it had. */
static forms widened_forms(narrower *n, const weft_inst *old, weft_type type) {
    weft_inst *source = weft_new_operand(&n->r, old, 0);
    if (old->op == WEFT_OP_UNSIGNED && type != WEFT_I32)
        return unsigned_forms(n, source);
    return one_form(source->type == WEFT_BOOL ? weft_build_convert(&n->r.build, WEFT_I32, source) : source);
}

static forms forms_of(narrower *n, const weft_inst *old) {
    weft_range range = weft_range_of_value(n->ranges, old);
    weft_type type = integer_type(range);
    switch (old->op) {
    case WEFT_OP_CONST: return (forms){type == WEFT_VOID ? NULL : as(n, old, type), as(n, old, WEFT_F64)};
    case WEFT_OP_FETCH:
    case WEFT_OP_LOAD: return load_forms(n, old);
    case WEFT_OP_UPDATE: return one_form(compute_in(n, old, WEFT_F64));
    case WEFT_OP_GET: return one_form(compute_in(n, old, old->detail.local->type));
    case WEFT_OP_FROUND: return one_form(as(n, old->operands[0], WEFT_F32));
    case WEFT_OP_UNSIGNED:
    case WEFT_OP_CONVERT: return widened_forms(n, old, type);
    default: break;
    }
    forms made = {type == WEFT_VOID ? NULL : integer_form(n, old, type), NULL};
    if (!is_enough(made.integer, range)) {
        /* An exact result that fits in float32 is what float32 arithmetic gives too. */
        bool is_choice = old->op == WEFT_OP_SELECT;
        made.real =
            compute_in(n, old, is_choice ? real_type(range) : common_real_type(n, old, real_type(range)));
    }
    return made;
}

/* Returns the first operand without its fraction, as an integer; or NULL if that needs a conversion with
 * checks. */
static weft_inst *truncate_operand(narrower *n, const weft_inst *user) {
    const weft_inst *operand = user->operands[0];
    weft_range range = weft_range_of_operand(n->ranges, user, 0);
    weft_type type = operand_integer_type(n, user, 0);
    weft_inst *quotient = type == WEFT_VOID ? round_quotient(n, operand, WEFT_OP_TRUNC) : NULL;
    if (type == WEFT_VOID && !(range.flags & WEFT_MAY_BE_NAN) && range.low >= INT32_MIN &&
        range.high <= INT32_MAX)
        type = WEFT_I32;
    return quotient || type == WEFT_VOID ? quotient : as(n, operand, type);
}

static bool wraps_alike(const weft_inst *whole, int depth) {
    enum { MAX_DEPTH = 6 };
    return depth < MAX_DEPTH &&
           (whole->op == WEFT_OP_ADD || whole->op == WEFT_OP_SUB || whole->op == WEFT_OP_MUL);
}

/* Returns the low 32 bits of an i64, by arithmetic that wraps. */
static weft_inst *low_bits_of(weft_builder *b, weft_inst *whole, int depth) {
    if (!wraps_alike(whole, depth))
        return weft_build_convert(b, WEFT_I32, whole);
    weft_inst *left = low_bits_of(b, whole->operands[0], depth + 1);
    return weft_build_binary(b, whole->op, left, low_bits_of(b, whole->operands[1], depth + 1));
}

static bool has_loaded_term(const weft_inst *whole, int depth) {
    if (!wraps_alike(whole, depth))
        return whole->op == WEFT_OP_CONVERT && whole->operands[0]->op == WEFT_OP_LOAD;
    return has_loaded_term(whole->operands[0], depth + 1) || has_loaded_term(whole->operands[1], depth + 1);
}

/* Returns whether an index is inside an array just when its low 32 bits are, as `start[x] + i` is. One that
 * is made from params alone keeps its 64 bits, so that interior.c can bound it. */
static bool may_wrap(const narrower *n, const weft_inst *user, const weft_inst *whole) {
    double size = user->op == WEFT_OP_INSIDE ? weft_range_of_operand(n->ranges, user, 1).high : 0;
    return has_loaded_term(whole, 0) &&
           weft_range_is_whole_within(weft_range_of_operand(n->ranges, user, 0), size - 0x1p32, UINT32_MAX);
}

/* Rewrites a TO_INT32, a TO_INDEX or an INSIDE. An i64 index wraps, which does no harm, since INSIDE sees all
 * of it. */
static weft_inst *rewrite_truncation(narrower *n, const weft_inst *old) {
    weft_builder *b = &n->r.build;
    weft_inst *whole = truncate_operand(n, old);
    if (!whole) {
        weft_inst *real = as(n, old->operands[0], real_type(weft_range_of_operand(n->ranges, old, 0)));
        whole = weft_build_cast(b, old->op == WEFT_OP_TO_INT32 ? old->op : WEFT_OP_TO_INDEX, WEFT_I32, real);
    }
    if (whole->type == WEFT_I64 && may_wrap(n, old, whole))
        whole = low_bits_of(b, whole, 0);
    if (old->op != WEFT_OP_INSIDE)
        return weft_build_convert(b, WEFT_I32, whole);
    return weft_build_binary(b, WEFT_OP_INSIDE, whole,
                             weft_build_convert(b, whole->type, as(n, old->operands[1], WEFT_I32)));
}

/* One operation on float32s, made exact and then rounded, gives what float32 arithmetic does. */
static weft_inst *round_to_float32(narrower *n, const weft_inst *old) {
    weft_op op = old->op;
    const weft_inst *real = n->forms[old->id].real;
    bool is_basic = op == WEFT_OP_ADD || op == WEFT_OP_SUB || op == WEFT_OP_MUL || op == WEFT_OP_DIV;
    return is_basic && real && real->type == WEFT_F64 && common_real_type(n, old, WEFT_F32) == WEFT_F32
               ? compute_in(n, old, WEFT_F32)
               : as(n, old, WEFT_F32);
}

static weft_inst *rewrite(weft_rewriter *r, const weft_inst *old) {
    narrower *n = (narrower *)r;
    if (old->type == WEFT_F64) {
        n->forms[old->id] = forms_of(n, old);
        return NULL;
    }
    if (old->op == WEFT_OP_SET && old->operands[2]->type == WEFT_F64)
        return compute_in(n, old, old->detail.local->type);
    if (old->op == WEFT_OP_UPDATE && old->operands[2]->type == WEFT_F64 &&
        r->build.fn->interface->arrays[old->detail.index].element == WEFT_FLOAT32)
        return compute_in(n, old, real_type(weft_range_of_value(n->ranges, old->operands[2])));
    if (old->op == WEFT_OP_SCATTER || old->op == WEFT_OP_PRINT || weft_is_in_place(old))
        return compute_in(n, old, WEFT_F64);
    if (weft_is(old, WEFT_CONSTRUCT) || old->operand_count == 0 || old->operands[0]->type != WEFT_F64)
        return weft_rewrite_copy(r, old);
    switch (old->op) {
    case WEFT_OP_CONVERT:
        return old->type == WEFT_F32 ? round_to_float32(n, old->operands[0])
                                     : as(n, old->operands[0], old->type);
    case WEFT_OP_OUTPUT:
        return compute_in(n, old,
                          r->build.fn->interface->result_element == WEFT_FLOAT32 ? WEFT_F32 : WEFT_F64);
    case WEFT_OP_TO_INT32:
    case WEFT_OP_TO_INDEX:
    case WEFT_OP_INSIDE: return rewrite_truncation(n, old);
    default: break;
    }
    weft_type type = common_integer_type(n, old, WEFT_I32);
    return compute_in(n, old, type == WEFT_VOID ? common_real_type(n, old, WEFT_F32) : type);
}

/* Gives the types of a merge's two forms, with VOID for a form that it does without. */
static void merge_types(const narrower *n, const weft_inst *merge, weft_type *integer, weft_type *real) {
    weft_range range = weft_range_of_value(n->ranges, merge);
    *integer = integer_type(range);
    *real = *integer == WEFT_I32 && !(range.flags & WEFT_MAY_BE_NEGATIVE_ZERO) ? WEFT_VOID : real_type(range);
}

static void pass_values(weft_rewriter *r, const weft_inst *old, weft_insts *values) {
    narrower *n = (narrower *)r;
    for (uint32_t i = 0; i < old->operand_count; i++) {
        if (old->operands[i]->type != WEFT_F64) {
            WEFT_PUSH(r->build.job, *values, weft_new_operand(r, old, i));
            continue;
        }
        weft_type types[2];
        merge_types(n, weft_merges_set_by(old)->items[i], &types[0], &types[1]);
        for (int k = 0; k < 2; k++)
            if (types[k] != WEFT_VOID)
                WEFT_PUSH(r->build.job, *values, as(n, old->operands[i], types[k]));
    }
}

static void take_values(weft_rewriter *r, const weft_inst *old, const weft_insts *merges,
                        weft_inst *const *values) {
    (void)old;
    narrower *n = (narrower *)r;
    for (uint32_t i = 0; i < merges->count; i++) {
        const weft_inst *merge = merges->items[i];
        if (merge->type != WEFT_F64) {
            r->map[merge->id] = *values++;
            continue;
        }
        weft_type integer = WEFT_VOID;
        weft_type real = WEFT_VOID;
        merge_types(n, merge, &integer, &real);
        n->forms[merge->id].integer = integer == WEFT_VOID ? NULL : *values++;
        n->forms[merge->id].real = real == WEFT_VOID ? NULL : *values++;
    }
}

weft_func *weft_narrow_types(weft_job *job, weft_func *fn) {
    static const weft_rewrite_hooks hooks = {rewrite, pass_values, take_values, NULL};
    narrower n = {.ranges = weft_find_ranges(job, fn), .forms = WEFT_NEW_ARRAY(job, forms, fn->insts.count)};
    for (uint32_t i = 0; i < fn->locals.count; i++) {
        weft_local *local = fn->locals.items[i];
        weft_range range = weft_range_of_local(n.ranges, local);
        if (local->type == WEFT_F64)
            local->type = integer_type(range) == WEFT_I32 && !(range.flags & WEFT_MAY_BE_NEGATIVE_ZERO)
                              ? WEFT_I32
                              : real_type(range);
    }
    return weft_rewrite(job, fn, &n.r, &hooks);
}
