/* Encodes a shader's uniforms and decodes its status, for the host. */
#include "backend/shader/words.h"

#include <string.h>

weft_cell_code weft_copy_cell_code(weft_job *job, weft_cell_code code) {
    code.words.items = WEFT_COPY(job, code.words.items, code.words.count);
    code.work = weft_copy_work_formula(job, code.work);
    return code;
}

uint32_t weft_word_of_param(weft_word word, const double *params) {
    weft_scalar value = weft_scalar_from(params[word.index], word.type);
    uint32_t float_bits = 0;
    memcpy(&float_bits, &value.f32, sizeof float_bits);
    return word.type == WEFT_F32
               ? float_bits
               : (uint32_t)((uint64_t)value.integer >> (word.kind == WEFT_WORD_PARAM ? 0 : 32));
}

uint32_t weft_report_of_status(uint32_t status) {
    uint32_t later = status >> WEFT_STATUS_REPORT_BITS & WEFT_STATUS_LAST_REPORT;
    uint32_t report = later ? later + 1 : 0;
    for (uint32_t i = 0; i < WEFT_STATUS_REPORT_BITS; i++)
        report = status >> i & 1 ? i + 1 : report;
    return report;
}
