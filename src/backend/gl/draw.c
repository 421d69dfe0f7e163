/* A driver resets a GPU that spends about two seconds on one draw. So a draw that may be long is made in
 * bands of rows, each timed to size the next; between them a task can also be stopped. */
#include "backend/gl/draw.h"

#include <time.h>

/* The slowest GPU does this much well inside the time. */
static const double safe_cost = 0x1p32;

/* Far inside the time, since the next band's cells may be much slower than the last's. */
static const double band_seconds = 0.05;

/* Fewer would leave lanes idle. */
enum { MIN_BAND_ROWS = 4 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void draw_rows(const weft_gl *gl, uint32_t width, uint32_t first, uint32_t count) {
    gl->api.Scissor(0, (GLint)first, (GLsizei)width, (GLsizei)count);
    gl->api.DrawArrays(GL_TRIANGLES, 0, 3);
}

weft_status weft_gl_draw(weft_gl *gl, uint32_t width, uint32_t height, double texel_cost,
                         const weft_launch *launch, weft_gl_pace *pace, weft_error *error) {
    gl->api.Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    double safe_rows = safe_cost / texel_cost / width;
    if (safe_rows >= height) {
        draw_rows(gl, width, 0, height);
        return WEFT_OK;
    }
    uint32_t least =
        safe_rows > MIN_BAND_ROWS ? (uint32_t)safe_rows / MIN_BAND_ROWS * MIN_BAND_ROWS : MIN_BAND_ROWS;
    for (uint32_t row = 0; row < height && !weft_is_stopped(launch);) {
        if (weft_gl_is_closing())
            return weft_fail(error, WEFT_ERROR_STOPPED, "The process is exiting");
        uint32_t rows = pace->band_rows > least ? pace->band_rows : least;
        rows = rows < height - row ? rows : height - row;
        double start = now();
        draw_rows(gl, width, row, rows);
        gl->api.Finish();
        WEFT_TRY(weft_gl_check(gl, "run the kernel", error));
        double seconds = now() - start;
        pace->band_rows = seconds < band_seconds / 2   ? 2 * rows
                          : seconds > 2 * band_seconds ? rows / (2 * MIN_BAND_ROWS) * MIN_BAND_ROWS
                                                       : rows;
        row += rows;
    }
    return WEFT_OK;
}
