/* Splits a long draw into bands. A driver resets a GPU that spends about two seconds on one draw, so a draw
 * that may be long covers its target one rectangle (a band) at a time, and the time that each band takes sets
 * the size of the next. */
#include "backend/gl/draw.h"

#include <math.h>

#include "os/clock.h"

/* Even the slowest GPU finishes work of this cost well before the driver's timeout. */
static const double safe_cost = 0x1p32;

/* A browser takes tens of microseconds to send work to its GPU process, so draws are not flushed until their
 * costs add up to this. */
static const double least_cost_to_send = 0x1p24;

/* A band aims to take far less than the timeout, since its cells may be much slower than the last band's. */
static const double usual_band_seconds = 0.05, most_band_seconds = 0.5;

/* Fragments are shaded in blocks of up to 4 by 4. A band below the minimum size would leave some cores of a
 * software renderer idle. */
enum { BLOCK_SIDE = 4, MIN_BAND_TEXELS = 1024 };

static double now(void) {
    return (double)weft_nanoseconds() * 1e-9;
}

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

/* Sizes the next band from the time that the last one took. Until a band fills the GPU it takes as long as
 * its slowest cell, however small it is. So a band may always grow to take a few times as long as the
 * quickest one so far. */
static void size_next_band(weft_gl_progress *progress, double texels, double seconds) {
    progress->least_seconds = progress->band_texels > 0 ? fmin(progress->least_seconds, seconds) : seconds;
    double aim = fmin(fmax(3 * progress->least_seconds, usual_band_seconds), most_band_seconds);
    double growth = seconds < aim / 16 ? 4 : seconds < aim / 2 ? 2 : 1;
    progress->band_texels = seconds > 2 * aim ? texels / 2 : fmax(progress->band_texels, growth * texels);
}

void weft_gl_start_band(weft_gl *gl, uint32_t width, uint32_t height, double texel_cost,
                        weft_gl_progress *progress) {
    gl->api.Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    double least = fmax(safe_cost / texel_cost, MIN_BAND_TEXELS);
    progress->is_timed = least < (double)width * height;
    progress->band = progress->is_timed ? band_from(progress->column, progress->row,
                                                    fmax(progress->band_texels, least), width, height)
                                        : (weft_gl_band){0, 0, width, height};
    progress->start_seconds = progress->is_timed ? now() : 0;
    weft_gl_shade(gl, progress->band);
    gl->unsent_cost += texel_cost * progress->band.width * progress->band.height;
    if (gl->can.is_in_browser && gl->unsent_cost < least_cost_to_send)
        return;
    gl->api.Flush(); /* the driver's timeout covers all the draws that it submits together */
    gl->unsent_cost = 0;
}

weft_status weft_gl_end_band(weft_gl *gl, uint32_t width, weft_gl_progress *progress, weft_error *error) {
    weft_gl_band band = progress->band;
    progress->band.width = 0;
    progress->column = (progress->column + band.width) % width;
    progress->row += progress->column == 0 ? band.height : 0;
    if (!progress->is_timed)
        return WEFT_OK;
    gl->api.Finish();
    size_next_band(progress, (double)band.width * band.height, now() - progress->start_seconds);
    return weft_gl_check(gl, "run the kernel", error);
}
