/* Writes the text that refers to no IR value: type names, literals, conversions and library calls. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "backend/shader/writer.h"

const char *weft_shader_type(weft_type type) {
    return type == WEFT_BOOL ? "bool" : type == WEFT_I32 ? "int" : type == WEFT_F32 ? "float" : "uvec2";
}

/* Drivers' compilers round decimal literals differently, so only a small whole number is written as one. Any
 * other float is written as its bits. */
static const char *float_literal(weft_writer *w, float number) {
    if (!signbit(number) && number < WEFT_EXACT_IN_F32 && number == truncf(number))
        return WEFT_SHADER(w, "%" PRId32 ".0", (int32_t)number);
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return WEFT_SHADER(w, "uintBitsToFloat(0x%08" PRIx32 "u /* %g */)", bits, (double)number);
}

const char *weft_shader_constant(weft_writer *w, weft_scalar value, weft_type type) {
    uint64_t bits = (uint64_t)value.integer;
    if (type == WEFT_BOOL)
        return bits ? "true" : "false";
    if (type == WEFT_F32)
        return float_literal(w, value.f32);
    if (type != WEFT_I32)
        return WEFT_SHADER(w, "uvec2(0x%" PRIx32 "u, 0x%" PRIx32 "u)", (uint32_t)bits,
                           (uint32_t)(bits >> 32));
    if (value.integer == INT32_MIN)
        return "int(0x80000000u)";
    return WEFT_SHADER(w, value.integer < 0 ? "int(%" PRId64 ")" : "%" PRId64, value.integer);
}

const char *weft_shader_call(weft_writer *w, const char *name, const char *arguments) {
    weft_shader_use use = weft_shader_use_paragraph(&w->library, name);
    if (use == WEFT_SHADER_LOOPS)
        w->total_trips += w->trips * WEFT_SHADER_LIBRARY_TRIPS;
    return use == WEFT_SHADER_MISSING ? NULL : WEFT_SHADER(w, "%s(%s)", name, arguments);
}

const char *weft_shader_convert(weft_writer *w, const char *operand, weft_type from, weft_type to) {
    if (from == WEFT_BOOL && to != WEFT_BOOL)
        return weft_shader_convert(w, WEFT_SHADER(w, "int(%s)", operand), WEFT_I32, to);
    if (from == to)
        return operand;
    const char *call = weft_shader_call(
        w, WEFT_SHADER(w, "weft_convert_%s_%s", weft_type_name(from), weft_type_name(to)), operand);
    return call ? call : WEFT_SHADER(w, "%s(%s)", weft_shader_type(to), operand);
}

const char *weft_shader_unsigned(weft_writer *w, const char *operand, weft_type to) {
    const char *call =
        weft_shader_call(w, WEFT_SHADER(w, "weft_unsigned_i32_%s", weft_type_name(to)), operand);
    return call ? call : WEFT_SHADER(w, "%s(uint(%s))", weft_shader_type(to), operand);
}
