/* Plays a GPU of given speeds. The software renderer does the work while the clock stands still, and the time
 * that it took tells how much work there was. The card then works beside the host, as a real one does. */
#include <math.h>

#include "../clock.h"
#include "driver.h"

const card DISCRETE_CARD = {300e6, 30e6, 10e3, 60e3, .memory_rate = 300, .transfer_rate = 6, .speed_up = 800};
const card INTEGRATED_CARD = {100e6,         40e6, 15e3, 150e3, .memory_rate = 25, .transfer_rate = 4,
                              .speed_up = 50};

/* The software renderer shades about this many texels at once, each this many times as fast as a GPU's lane.
 */
enum { SOFTWARE_LANES = 16, LANE_SLOWDOWN = 3 };
enum { BYTES_A_TEXEL = 12 }; /* one written and two read */

static card playing;
static bool is_playing;
static double started_at, busy_until, submission, least_real_draw = INFINITY;

void play_card(card played) {
    playing = played;
    is_playing = true;
}

void begin_real_work(void) {
    if (is_playing) {
        stop_clock();
        started_at = real_time();
    }
}

double end_real_work(void) {
    if (!is_playing)
        return 0;
    double taken = real_time() - started_at;
    start_clock();
    return taken;
}

void play_starting(void) {
    advance_clock(playing.starting);
}

void play_compiling(void) {
    advance_clock(playing.compiling);
}

void play_transfer(double bytes) {
    advance_clock(is_playing ? bytes / playing.transfer_rate : 0);
}

void play_waiting(void) {
    if (is_playing)
        advance_clock(fmax(busy_until - modelled_time(), 0) + playing.round_trip);
    play_flush();
}

void play_flush(void) {
    if (is_playing)
        submission = 0;
}

static double time_real_draw(region drawn) {
    begin_real_work();
    real.Scissor(drawn.x, drawn.y, drawn.width, drawn.height);
    real.DrawArrays(GL_TRIANGLES, 0, 3);
    real.Finish();
    double taken = end_real_work();
    least_real_draw = fmin(least_real_draw, taken);
    return taken - least_real_draw;
}

/* The software renderer compiles at a program's first draw, so one texel is drawn beforehand. */
bool play_draw(region drawn, bool is_first_of_program) {
    if (!is_playing) {
        real.DrawArrays(GL_TRIANGLES, 0, 3);
        return true;
    }
    if (is_first_of_program)
        time_real_draw((region){drawn.x, drawn.y, 1, 1});
    double texels = (double)drawn.width * drawn.height, taken = time_real_draw(drawn);
    double one_texel = taken * fmin(SOFTWARE_LANES / texels, 1) * LANE_SLOWDOWN;
    double time = playing.time_draw ? playing.time_draw(drawn)
                                    : fmax(fmax(taken / playing.speed_up, one_texel),
                                           texels * BYTES_A_TEXEL / playing.memory_rate);
    advance_clock(playing.launch);
    busy_until = fmax(busy_until, modelled_time()) + time;
    submission += time;
    return playing.watchdog == 0 || submission < playing.watchdog;
}
