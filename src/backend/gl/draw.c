/* Splits a long draw into bands, each of which is a submission of its own. A band is sized by the most work
 * that its cells could do, because the time that one took tells nothing of the cells of the next. */
#include "backend/gl/draw.h"

#include <math.h>

/* A browser takes tens of microseconds to send work to its GPU process, so draws are not flushed until their
 * work adds up to this. */
static const double least_work_to_send = 0x1p24;

/* Fragments are shaded in blocks of up to 4 by 4. */
enum { BLOCK_SIDE = 4 };

void weft_gl_shade(const weft_gl *gl, weft_gl_band band) {
    gl->api.Scissor((GLint)band.column, (GLint)band.row, (GLsizei)band.width, (GLsizei)band.height);
    gl->api.DrawArrays(GL_TRIANGLES, 0, 3);
}

/* Rounds `wanted` down to whole blocks, and returns that or `left`, whichever is smaller. */
static uint32_t round_to_blocks(double wanted, uint32_t left) {
    return (uint32_t)fmin(floor(wanted / BLOCK_SIDE) * BLOCK_SIDE, left);
}

/* Returns a band of about `texels` texels. It spans whole rows if it is large enough, and otherwise a part of
 * one row of blocks. */
static weft_gl_band band_from(uint32_t column, uint32_t row, double texels, uint32_t width, uint32_t height) {
    if (column == 0 && texels >= (double)width * BLOCK_SIDE)
        return (weft_gl_band){0, row, width, round_to_blocks(texels / width, height - row)};
    return (weft_gl_band){column, row, round_to_blocks(texels / BLOCK_SIDE, width - column),
                          round_to_blocks(BLOCK_SIDE, height - row)};
}

/* A band that leaves lanes idle takes as long as its slowest cell, so none is made smaller than that. */
void weft_gl_start_band(weft_gl *gl, uint32_t width, uint32_t height, double texel_work,
                        weft_gl_progress *progress) {
    const weft_speeds *speeds = &gl->device->speeds;
    double lanes = fmax(speeds->work_rate / speeds->cell_rate, BLOCK_SIDE * BLOCK_SIDE);
    double texels = fmax(speeds->work_rate * WEFT_SUBMISSION_NANOSECONDS / texel_work, lanes);
    progress->is_split = texels < (double)width * height || progress->column || progress->row;
    progress->band = progress->is_split ? band_from(progress->column, progress->row, texels, width, height)
                                        : (weft_gl_band){0, 0, width, height};
    gl->api.Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    weft_gl_shade(gl, progress->band);
    gl->unsent_work += texel_work * progress->band.width * progress->band.height;
    if (gl->can.is_in_browser && gl->unsent_work < least_work_to_send)
        return;
    gl->api.Flush(); /* the driver's timeout covers all the draws that it submits together */
    gl->unsent_work = 0;
}

weft_status weft_gl_end_band(weft_gl *gl, uint32_t width, weft_gl_progress *progress, weft_error *error) {
    weft_gl_band band = progress->band;
    progress->band.width = 0;
    progress->column = (progress->column + band.width) % width;
    progress->row += progress->column == 0 ? band.height : 0;
    if (!progress->is_split)
        return WEFT_OK;
    gl->api.Finish();
    return weft_gl_check(gl, "run the kernel", error);
}
