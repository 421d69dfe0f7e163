/* Reads back a shader's status target, and decodes the first texel that reports a fault. */
#include "backend/gl/status.h"

#include "backend/shader/glsl/bindings.h"
#include "base/memory.h"

enum { MAX_READ_TEXELS = 1 << 22 };

static weft_gl_fault decode(uint32_t word, uint32_t column, uint32_t row) {
    return (weft_gl_fault){{column, row, 1, 1},
                           weft_report_of_status(word),
                           .has_overspent = word >> WEFT_STATUS_OVERSPENT_BIT & 1,
                           .is_cut_short = word >> WEFT_STATUS_CUT_SHORT_BIT};
}

/* Reads the band `rows` rows at a time into `words`, and stops at the first word that is not 0. */
static weft_status search(weft_gl *gl, weft_gl_band band, uint32_t *words, uint32_t rows,
                          weft_gl_fault *fault, weft_error *error) {
    for (uint32_t row = band.row, end = band.row + band.height; row < end; row += rows) {
        rows = rows < end - row ? rows : end - row;
        gl->api.ReadPixels((GLint)band.column, (GLint)row, (GLsizei)band.width, (GLsizei)rows, GL_RGBA,
                           GL_UNSIGNED_BYTE, words);
        WEFT_TRY(weft_gl_check(gl, "run the kernel", error));
        for (uint32_t i = 0; i < rows * band.width; i++) {
            if (words[i]) {
                *fault = decode(words[i], band.column + i % band.width, row + i / band.width);
                return WEFT_OK;
            }
        }
    }
    return WEFT_OK;
}

weft_status weft_gl_find_fault(weft_gl *gl, weft_gl_texture *status, uint32_t layer, weft_gl_band band,
                               weft_gl_fault *fault, weft_error *error) {
    *fault = (weft_gl_fault){0};
    WEFT_TRY(weft_gl_attach(gl, &status, 1, layer, error));
    uint32_t rows = MAX_READ_TEXELS / band.width < band.height ? MAX_READ_TEXELS / band.width : band.height;
    uint32_t *words = weft_allocate_bulk((size_t)rows * band.width * sizeof *words);
    if (!words)
        return weft_fail_memory(error);
    weft_status outcome = search(gl, band, words, rows, fault, error);
    weft_free(words);
    return outcome;
}
