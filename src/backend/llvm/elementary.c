/* The commonest math functions in float32, as straight-line code that costs a fraction of a call. A lane's
 * result depends on its own operands alone, and is the same as a scalar's. Each polynomial is a minimax fit
 * for relative error, and the error given is that of the fit. exp, log and pow flush subnormals themselves,
 * since LLVM does not when it folds a constant operand. */
#include <float.h>
#include <math.h>

#include "backend/llvm/emitter.h"

enum { SIGN_BIT = INT32_MIN, F32_FRACTION_BITS = 23, F64_FRACTION_BITS = 52 };

/* Adding this rounds a small number to a whole one, which the low bits of the sum then hold. */
static const double F32_ROUNDER = 0x1.8p23, F64_ROUNDER = 0x1.8p52;

static const double LN2 = 0.6931471805599453;

/* The head has 12 bits, so that its product with an exponent is exact. */
static const double LN2_HEAD = 0.693115234375, LN2_TAIL = 3.19461833e-5;

static LLVMValueRef add(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildFAdd(e->builder, a, b, "");
}

static LLVMValueRef multiply(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b) {
    return LLVMBuildFMul(e->builder, a, b, "");
}

static LLVMValueRef multiply_add(const weft_emitter *e, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c) {
    return e->has_fma ? weft_llvm_call(e, "llvm.fma", a, b, c) : add(e, multiply(e, a, b), c);
}

/* `sum + x * factor` */
static LLVMValueRef add_multiple(const weft_emitter *e, LLVMValueRef sum, LLVMValueRef x, double factor) {
    return multiply_add(e, x, weft_llvm_like(x, factor), sum);
}

static LLVMValueRef with(const weft_emitter *e, LLVMValueRef x, LLVMOpcode op, double number) {
    return LLVMBuildBinOp(e->builder, op, x, weft_llvm_like(x, number), "");
}

static LLVMValueRef compare(const weft_emitter *e, LLVMValueRef x, LLVMRealPredicate predicate,
                            double number) {
    return LLVMBuildFCmp(e->builder, predicate, x, weft_llvm_like(x, number), "");
}

static LLVMValueRef either(const weft_emitter *e, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no) {
    return LLVMBuildSelect(e->builder, condition, yes, no, "");
}

static LLVMValueRef number_if(const weft_emitter *e, LLVMValueRef condition, double yes, LLVMValueRef no) {
    return either(e, condition, weft_llvm_like(no, yes), no);
}

static LLVMValueRef magnitude(const weft_emitter *e, LLVMValueRef x) {
    return weft_llvm_call(e, "llvm.fabs", x, NULL, NULL);
}

static LLVMValueRef convert(const weft_emitter *e, LLVMValueRef x, weft_type to) {
    return weft_llvm_convert(e, x, weft_llvm_type(e, to), true);
}

static LLVMValueRef reinterpret(const weft_emitter *e, LLVMValueRef x, weft_type as) {
    return LLVMBuildBitCast(e->builder, x, weft_llvm_shaped(weft_llvm_type(e, as), x), "");
}

/* Negates `x` where the i32 `bits` is negative. */
static LLVMValueRef flip_sign(const weft_emitter *e, LLVMValueRef x, LLVMValueRef bits) {
    LLVMValueRef sign = with(e, bits, LLVMAnd, SIGN_BIT);
    return reinterpret(e, LLVMBuildXor(e->builder, reinterpret(e, x, WEFT_I32), sign, ""), WEFT_F32);
}

static LLVMValueRef polynomial(const weft_emitter *e, LLVMValueRef x, const double *terms, size_t count) {
    LLVMValueRef sum = weft_llvm_like(x, terms[--count]);
    while (count > 0)
        sum = multiply_add(e, sum, x, weft_llvm_like(x, terms[--count]));
    return sum;
}

/* The coefficients begin with the constant term. */
#define POLYNOMIAL(e, x, ...) \
    polynomial(e, x, (double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

/* For results that are normal and finite. Fitted to e^r - 1 for |r| <= 0.347, within 1.4e-8. */
static LLVMValueRef exp_in_range(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef rounded = add_multiple(e, weft_llvm_like(x, F32_ROUNDER), x, 1 / LN2);
    LLVMValueRef k = with(e, rounded, LLVMFSub, F32_ROUNDER);
    LLVMValueRef r = add_multiple(e, add_multiple(e, x, k, -LN2_HEAD), k, -LN2_TAIL);
    LLVMValueRef high = POLYNOMIAL(e, r, 0.49999997, 0.166665465, 0.0416674092, 0.00836626068, 0.00138737226);
    LLVMValueRef unscaled = with(e, multiply_add(e, multiply(e, r, r), high, r), LLVMFAdd, 1);
    LLVMValueRef scale = with(e, reinterpret(e, rounded, WEFT_I32), LLVMShl, F32_FRACTION_BITS);
    return reinterpret(e, LLVMBuildAdd(e->builder, reinterpret(e, unscaled, WEFT_I32), scale, ""), WEFT_F32);
}

static LLVMValueRef exponential(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef infinity_or_nan = with(e, x, LLVMFAdd, INFINITY);
    LLVMValueRef result = exp_in_range(e, x);
    result = either(e, compare(e, x, LLVMRealOLE, 88.72283), result, infinity_or_nan);
    return number_if(e, compare(e, x, LLVMRealOLT, -87.33654), 0, result);
}

/* 1 - 2 / (e^2x + 1) cancels near 0, so tanh itself was fitted for |x| <= 0.625, within 9.5e-9. */
static LLVMValueRef hyperbolic_tangent(const weft_emitter *e, LLVMValueRef x) {
    LLVMValueRef size = magnitude(e, x);
    LLVMValueRef z = multiply(e, size, size);
    LLVMValueRef high =
        POLYNOMIAL(e, z, -0.333332807, 0.133314416, -0.0537396595, 0.0206388943, -0.00570475869);
    LLVMValueRef small = multiply_add(e, multiply(e, size, z), high, size);
    LLVMValueRef bounded = number_if(e, compare(e, size, LLVMRealOGT, 10), 10, size);
    LLVMValueRef sum = with(e, exp_in_range(e, add(e, bounded, bounded)), LLVMFAdd, 1);
    LLVMValueRef large = with(e, LLVMBuildFDiv(e->builder, weft_llvm_like(x, -2), sum, ""), LLVMFAdd, 1);
    LLVMValueRef result = either(e, compare(e, size, LLVMRealOGT, 0.625), large, small);
    return flip_sign(e, result, reinterpret(e, x, WEFT_I32));
}

/* x = (1 + fraction) * 2^exponent, where 1 + fraction lies between the square roots of 1/2 and 2. The
 * fraction is always finite. For a zero, an infinity or NaN the exponent is the logarithm itself. */
typedef struct binary_form {
    LLVMValueRef fraction, exponent;
} binary_form;

static binary_form split_binary(const weft_emitter *e, LLVMValueRef size) {
    enum { ROOT_OF_HALF = 0x3f3504f3 };
    LLVMValueRef offset = with(e, reinterpret(e, size, WEFT_I32), LLVMSub, ROOT_OF_HALF);
    LLVMValueRef bits =
        with(e, with(e, offset, LLVMAnd, (1 << F32_FRACTION_BITS) - 1), LLVMAdd, ROOT_OF_HALF);
    LLVMValueRef exponent = convert(e, with(e, offset, LLVMAShr, F32_FRACTION_BITS), WEFT_F32);
    exponent = either(e, compare(e, size, LLVMRealOLT, INFINITY), exponent, size);
    exponent = number_if(e, compare(e, size, LLVMRealOLT, FLT_MIN), -INFINITY, exponent);
    return (binary_form){with(e, reinterpret(e, bits, WEFT_F32), LLVMFSub, 1), exponent};
}

/* The s for which ln(1 + fraction) is 2 atanh(s). It is at most 0.1716 in size. */
static LLVMValueRef atanh_operand(const weft_emitter *e, LLVMValueRef fraction) {
    return LLVMBuildFDiv(e->builder, fraction, with(e, fraction, LLVMFAdd, 2), "");
}

/* Fitted to 2 atanh(s), within 8.1e-10. */
static LLVMValueRef logarithm(const weft_emitter *e, LLVMValueRef x) {
    binary_form form = split_binary(e, x);
    LLVMValueRef s = atanh_operand(e, form.fraction);
    LLVMValueRef z = multiply(e, s, s);
    LLVMValueRef high = POLYNOMIAL(e, z, 0.666667759, 0.399775833, 0.298708439);
    LLVMValueRef excess = multiply_add(e, z, high, LLVMBuildFNeg(e->builder, form.fraction, ""));
    LLVMValueRef tail = multiply_add(e, s, excess, with(e, form.exponent, LLVMFMul, LN2_TAIL));
    LLVMValueRef result = add_multiple(e, add(e, form.fraction, tail), form.exponent, LN2_HEAD);
    return number_if(e, compare(e, x, LLVMRealOLE, -FLT_MIN), NAN, result);
}

/* From float32 to float64. Fitted to 2 atanh(s) / ln 2, within 1.1e-11. */
static LLVMValueRef wide_log2(const weft_emitter *e, LLVMValueRef size) {
    binary_form form = split_binary(e, size);
    LLVMValueRef s = atanh_operand(e, convert(e, form.fraction, WEFT_F64));
    LLVMValueRef z = multiply(e, s, s);
    LLVMValueRef ratio = POLYNOMIAL(e, z, 2 / LN2, 0.961796701F, 0.577078819F, 0.411927283F, 0.336489797F);
    return multiply_add(e, s, ratio, convert(e, form.exponent, WEFT_F64));
}

/* From float64 to float32. Fitted to 2^r for |r| <= 0.5, within 3.1e-9. */
static LLVMValueRef narrow_exp2(const weft_emitter *e, LLVMValueRef x) {
    enum { BEYOND_FLOAT32 = 200, F64_BIAS = 1023 };
    x = number_if(e, compare(e, x, LLVMRealOGT, BEYOND_FLOAT32), BEYOND_FLOAT32, x);
    x = number_if(e, compare(e, x, LLVMRealOLT, -BEYOND_FLOAT32), -BEYOND_FLOAT32, x);
    LLVMValueRef rounded = with(e, x, LLVMFAdd, F64_ROUNDER + F64_BIAS);
    LLVMValueRef r = LLVMBuildFSub(e->builder, x, with(e, rounded, LLVMFSub, F64_ROUNDER + F64_BIAS), "");
    LLVMValueRef unscaled = POLYNOMIAL(e, r, 1, LN2, 0.240226477F, 0.0555036254F, 0.00961850025F,
                                       0.00133900123F, 0.000153293877F);
    LLVMValueRef scale = with(e, reinterpret(e, rounded, WEFT_I64), LLVMShl, F64_FRACTION_BITS);
    LLVMValueRef result = convert(e, multiply(e, unscaled, reinterpret(e, scale, WEFT_F64)), WEFT_F32);
    return number_if(e, compare(e, result, LLVMRealOLT, FLT_MIN), 0, result);
}

static LLVMValueRef is_whole(const weft_emitter *e, LLVMValueRef x) {
    return LLVMBuildFCmp(e->builder, LLVMRealOEQ, weft_llvm_call(e, "llvm.trunc", x, NULL, NULL), x, "");
}

/* Only the last rounding matters much, so a power that a float32 can hold comes out exact. 1 to an infinite
 * power is 0 times infinity, which is NaN as JavaScript wants. */
static LLVMValueRef power(const weft_emitter *e, LLVMValueRef base, LLVMValueRef exponent) {
    LLVMBuilderRef b = e->builder;
    LLVMValueRef log2 = wide_log2(e, magnitude(e, base));
    LLVMValueRef size = narrow_exp2(e, multiply(e, log2, convert(e, exponent, WEFT_F64)));
    LLVMValueRef is_even = is_whole(e, with(e, exponent, LLVMFMul, 0.5));
    LLVMValueRef of_whole = either(e, is_even, size, weft_llvm_call(e, "llvm.copysign", size, base, NULL));
    LLVMValueRef is_negative = compare(e, base, LLVMRealOLE, -FLT_MIN);
    LLVMValueRef has_no_root = LLVMBuildAnd(b, is_negative, compare(e, base, LLVMRealOGT, -INFINITY), "");
    LLVMValueRef of_fraction = number_if(e, has_no_root, NAN, size);
    LLVMValueRef result = either(e, is_whole(e, exponent), of_whole, of_fraction);
    return number_if(e, compare(e, magnitude(e, exponent), LLVMRealOLT, FLT_MIN), 1, result);
}

/* `angle - quarters * pi / 2`, with pi / 2 in parts such that the first step is exact. */
static LLVMValueRef reduce_angle(const weft_emitter *e, LLVMValueRef angle, LLVMValueRef quarters) {
    if (e->has_fma) {
        angle = add_multiple(e, angle, quarters, -0x1.921fb6p0);
        angle = add_multiple(e, angle, quarters, 0x1.777a5cp-25);
        return add_multiple(e, angle, quarters, 0x1.ee59dap-50);
    }
    quarters = convert(e, quarters, WEFT_F64);
    angle = add_multiple(e, convert(e, angle, WEFT_F64), quarters, -0x1.921fb544p0);
    return convert(e, add_multiple(e, angle, quarters, -0x1.0b4611a626331p-34), WEFT_F32);
}

/* sin(quarters * pi / 2 + r), where only the low two bits of `quarters` count. Fitted for |r| <= 0.786: the
 * sine within 4e-9, and the cosine within 1.2e-10. */
static LLVMValueRef sine_of_reduced(const weft_emitter *e, LLVMValueRef r, LLVMValueRef quarters) {
    LLVMValueRef z = multiply(e, r, r);
    LLVMValueRef high = POLYNOMIAL(e, z, -0.166666552, 0.00833218824, -0.000195180837);
    LLVMValueRef sine = multiply_add(e, multiply(e, r, z), high, r);
    LLVMValueRef cosine = POLYNOMIAL(e, z, 1, -0.5, 0.0416666456, -0.00138873106, 2.44325456e-5);
    LLVMValueRef is_even =
        LLVMBuildICmp(e->builder, LLVMIntEQ, with(e, quarters, LLVMAnd, 1), weft_llvm_like(quarters, 0), "");
    return flip_sign(e, either(e, is_even, sine, cosine), with(e, quarters, LLVMShl, 30));
}

/* 64 bits of floor(2^224 * 2 / pi), from bit `lowest` + 64 * `skipped` up. `lowest` is an i64 below 192. */
static LLVMValueRef digits_of_inverse(const weft_emitter *e, LLVMValueRef lowest, int skipped) {
    static const uint64_t words[] = {0x3c439041fe5163ab, 0xf534ddc0db629599, 0x4e441529fc2757d1, 0xa2f9836e,
                                     0};
    LLVMValueRef pair[2];
    for (int i = 0; i < 2; i++) {
        pair[i] = LLVMConstInt(LLVMTypeOf(lowest), words[skipped + i], false);
        for (int word = 1; word < 3; word++)
            pair[i] = either(
                e, LLVMBuildICmp(e->builder, LLVMIntUGE, lowest, weft_llvm_like(lowest, 64 * word), ""),
                LLVMConstInt(LLVMTypeOf(lowest), words[skipped + i + word], false), pair[i]);
    }
    return weft_llvm_call(e, "llvm.fshr", pair[1], pair[0], lowest);
}

/* The angle is a whole number times a power of two. Digits of 2 / pi that make whole turns with that are
 * skipped, and the next 96 give the quarter turns with 62 bits of fraction. */
static LLVMValueRef sine_of_huge(weft_emitter *e, LLVMValueRef *operands, const void *context) {
    enum { EXPONENT_OF_LAST_DIGIT = 280 };
    LLVMBuilderRef b = e->builder;
    bool is_cosine = *(const weft_op *)context == WEFT_OP_COS;
    LLVMValueRef x = operands[0], bits = convert(e, reinterpret(e, magnitude(e, x), WEFT_I32), WEFT_I64);
    LLVMValueRef whole =
        with(e, with(e, bits, LLVMAnd, (1 << F32_FRACTION_BITS) - 1), LLVMOr, 1 << F32_FRACTION_BITS);
    LLVMValueRef lowest = LLVMBuildSub(b, weft_llvm_like(bits, EXPONENT_OF_LAST_DIGIT),
                                       with(e, bits, LLVMLShr, F32_FRACTION_BITS), "");
    LLVMValueRef low = digits_of_inverse(e, lowest, 0);
    LLVMValueRef high =
        weft_llvm_call(e, "llvm.fshr", digits_of_inverse(e, lowest, 1), low, weft_llvm_like(low, 32));
    LLVMValueRef carry = with(e, LLVMBuildMul(b, whole, with(e, low, LLVMAnd, UINT32_MAX), ""), LLVMLShr, 32);
    LLVMValueRef turned = LLVMBuildAdd(b, LLVMBuildMul(b, whole, high, ""), carry, "");
    LLVMValueRef quarters = convert(e, with(e, with(e, turned, LLVMAdd, 0x1p61), LLVMLShr, 62), WEFT_I32);
    LLVMValueRef r = with(e, convert(e, with(e, turned, LLVMShl, 2), WEFT_F64), LLVMFMul, 0x1p-64 * M_PI_2);
    LLVMValueRef result = sine_of_reduced(e, convert(e, r, WEFT_F32), with(e, quarters, LLVMAdd, is_cosine));
    result = is_cosine ? result : flip_sign(e, result, reinterpret(e, x, WEFT_I32));
    return number_if(e, compare(e, magnitude(e, x), LLVMRealUEQ, INFINITY), NAN, result);
}

LLVMValueRef weft_llvm_sine_of_huge(weft_emitter *e, weft_op op, LLVMValueRef x) {
    return weft_llvm_outline(e, op == WEFT_OP_COS ? "huge_cos" : "huge_sin", LLVMTypeOf(x), &x, 1,
                             sine_of_huge, &op);
}

/* A huge angle needs more digits of pi, and its lane takes the library's answer. */
static LLVMValueRef sine_or_cosine(weft_emitter *e, weft_op op, LLVMValueRef x) {
    LLVMValueRef angle = magnitude(e, x);
    LLVMValueRef rounded = add_multiple(e, weft_llvm_like(x, F32_ROUNDER), angle, 0.636619772);
    LLVMValueRef r = reduce_angle(e, angle, with(e, rounded, LLVMFSub, F32_ROUNDER));
    LLVMValueRef quarters = reinterpret(e, rounded, WEFT_I32);
    LLVMValueRef result = sine_of_reduced(e, r, op == WEFT_OP_COS ? with(e, quarters, LLVMAdd, 1) : quarters);
    if (op == WEFT_OP_SIN)
        result = flip_sign(e, result, reinterpret(e, x, WEFT_I32));

    LLVMValueRef is_moderate = compare(e, angle, LLVMRealULE, 0x1p17);
    weft_fork fork = weft_llvm_fork(e, weft_llvm_all(e, is_moderate));
    weft_llvm_turn(e, &fork, result);
    return weft_llvm_join(e, &fork, either(e, is_moderate, result, e->call_library(e, op, &x)));
}

bool weft_llvm_is_elementary(const weft_inst *inst) {
    weft_op op = inst->op;
    return inst->type == WEFT_F32 && (op == WEFT_OP_EXP || op == WEFT_OP_LOG || op == WEFT_OP_TANH ||
                                      op == WEFT_OP_POW || op == WEFT_OP_SIN || op == WEFT_OP_COS);
}

LLVMValueRef weft_llvm_elementary(weft_emitter *e, weft_op op, LLVMValueRef *operands) {
    switch (op) {
    case WEFT_OP_EXP: return exponential(e, operands[0]);
    case WEFT_OP_LOG: return logarithm(e, operands[0]);
    case WEFT_OP_TANH: return hyperbolic_tangent(e, operands[0]);
    case WEFT_OP_POW: return power(e, operands[0], operands[1]);
    default: return sine_or_cosine(e, op, operands[0]);
    }
}
