/* The tables that describe LIR's ops and types. */
#include "lir/lir.h"

#define AS_INFO(id, text, operands, properties) {operands, properties},
const weft_lir_op_info weft_lir_ops[] = {WEFT_LIR_OPS(AS_INFO)};
#undef AS_INFO

/* The names have a table of their own, so that a build that never prints LIR can leave them out. */
#define AS_NAME(id, text, operands, properties) text,
const char *const weft_lir_op_names[] = {WEFT_LIR_OPS(AS_NAME)};
#undef AS_NAME

uint32_t weft_lir_bytes(weft_lir_type type) {
    static const uint8_t bytes[] = {
        [WEFT_LIR_I8] = 1,  [WEFT_LIR_I16] = 2, [WEFT_LIR_I32] = 4, [WEFT_LIR_I64] = 8,
        [WEFT_LIR_F32] = 4, [WEFT_LIR_F64] = 8, [WEFT_LIR_PTR] = 0};
    return bytes[weft_lir_element(type)] * weft_lir_lanes(type);
}

const char *weft_lir_type_name(weft_job *job, weft_lir_type type) {
    static const char *const names[] = {"void", "bool", "i8", "i16", "i32", "i64", "f32", "f64", "ptr"};
    const char *name = names[weft_lir_element(type)];
    return weft_lir_is_vector(type) ? weft_job_format(job, "%sx%u", name, weft_lir_lanes(type)) : name;
}
