/* Runs compiled code over a grid. It divides the grid's tiles among threads. */
#include <math.h>

#include "backend/cpu/pool.h"
#include "backend/cpu/tiling.h"
#include "base/memory.h"
#include "os/clock.h"

/* These are in the units of passes/analysis/cost.h, of which a core does several in a nanosecond. */
enum { COST_WORTH_A_THREAD = 40000, COST_WORTH_A_BATCH = 16000, COST_BETWEEN_CANCELLATION_CHECKS = 1000000 };

/* A launch that takes less than BRIEF_NANOSECONDS is brief: sharing it among threads would cost a good part
 * of that time. */
enum { BRIEF_NANOSECONDS = 5000, PIECES_OF_BRIEF_LAUNCH = 4, MOST_TILES_BY_CLOCK = 64 };

/* Runs the largest rectangle of at most `count` tiles that starts at tile `first`, and returns how many tiles
 * it has. Tiles are numbered along the rows of a strip, then strip by strip, then plane by plane. */
static int64_t run_from(const weft_tiling *t, weft_worker_slot *worker, int64_t first, int64_t count) {
    int64_t in_plane = first % (t->across * t->down);
    int64_t strip_start = in_plane / (t->strip * t->down) * t->strip;
    int64_t strip = weft_least(t->strip, t->across - strip_start);
    int64_t in_strip = in_plane - strip_start * t->down;
    int64_t x = strip_start + in_strip % strip;
    int64_t y = in_strip / strip;
    int64_t columns = weft_least(strip_start + strip - x, count);
    int64_t rows = columns < strip ? 1 : weft_least(count / columns, t->down - y);
    int64_t width = t->partition->tile_width, height = t->partition->tile_height;
    weft_run_rectangle(t, worker,
                       (weft_rectangle){x * width, weft_least((x + columns) * width, t->width), y * height,
                                        weft_least((y + rows) * height, t->height),
                                        first / (t->across * t->down)});
    return rows * columns;
}

/* Counts finished tiles, and reports progress on the calling thread. The listener is the user's code, so it
 * runs in the thread's original subnormal mode. */
static void count_finished(const weft_tiling *t, int64_t count, uint32_t worker_index, uint64_t saved) {
    int64_t finished = atomic_fetch_add_explicit(t->finished_count, count, memory_order_relaxed) + count;
    if (worker_index > 0)
        return;
    if (t->code->flushes)
        weft_restore_subnormals(saved);
    weft_tell_progress(t->launch->cancellation, fmin((double)finished / (double)t->tile_count, 1));
    if (t->code->flushes)
        weft_flush_subnormals();
}

/* Runs tiles in batches, and checks for cancellation between them. The first batch is sized by the cost
 * model, which may far overestimate a loop with unknown trips, so the batch grows while it takes under
 * 5 µs. WebAssembly always runs in batches, because an engine's optimised code takes over only between calls.
 */
static void run_tiles(const weft_tiling *t, int64_t first, int64_t end, uint32_t worker_index) {
    weft_worker_slot bare = {0};
    weft_worker_slot *worker = t->scratch ? weft_worker_slot_at(t, worker_index) : &bare;
    worker->result_offset = worker_index * t->launch->worker_bytes;
    uint64_t saved = t->code->flushes ? weft_flush_subnormals() : 0;
    if (worker_index > 0)
        weft_share_machine_code(t->code->machine);
    int64_t batch_tiles = t->launch->cancellation || t->code->is_webassembly
                              ? (int64_t)(COST_BETWEEN_CANCELLATION_CHECKS / t->tile_cost) + 1
                              : INT64_MAX;
    batch_tiles = t->heat.deadline ? 1 : batch_tiles; /* The tile's cost is not that of the code on trial. */
    int64_t at = t->done_count + first, stop = t->done_count + end;
    while (at < stop && !weft_is_stopped(t->launch) && !weft_has_reported(t->launch)) {
        bool may_grow = batch_tiles < weft_least(stop - at, MOST_TILES_BY_CLOCK);
        int64_t start = may_grow ? weft_nanoseconds() : 0;
        int64_t count = run_from(t, worker, at, weft_least(stop - at, batch_tiles));
        at += count;
        if (t->finished_count)
            count_finished(t, count, worker_index, saved);
        if (may_grow && weft_nanoseconds() - start < BRIEF_NANOSECONDS)
            batch_tiles *= 4;
    }
    if (t->code->flushes)
        weft_restore_subnormals(saved);
}

double weft_cpu_work(const weft_cpu_code *code, const double *sizes) {
    weft_tiling t = weft_lay_tiles(code, sizes);
    return (double)t.tile_count * t.tile_cost;
}

/* Times the calling thread's first few batches. The time to wake the other threads is not counted. */
typedef struct stopwatch {
    const weft_tiling *tiling;
    double nanoseconds, tile_count;
    int batch_count;
} stopwatch;

static void run_timed(void *context, size_t first, size_t end, uint32_t worker) {
    stopwatch *timer = context;
    bool is_timed = worker == 0 && timer->nanoseconds < BRIEF_NANOSECONDS &&
                    timer->batch_count++ < PIECES_OF_BRIEF_LAUNCH;
    int64_t start = is_timed ? weft_nanoseconds() : 0;
    run_tiles(timer->tiling, (int64_t)first, (int64_t)end, worker);
    if (is_timed) {
        timer->nanoseconds += (double)(weft_nanoseconds() - start);
        timer->tile_count += (double)(end - first);
    }
}

static bool looks_brief(const stopwatch *timer) {
    return timer->nanoseconds * (double)timer->tiling->tile_count < BRIEF_NANOSECONDS * timer->tile_count;
}

/* Runs the tiles from `done_count` to `end_count`. If the code's last launch was brief, this thread goes on
 * alone for as long as this launch looks brief too. Returns whether each tile has run just once. */
static bool share_out(weft_cpu_code *code, weft_tiling *t, uint32_t threads) {
    if (threads == 1) {
        run_tiles(t, 0, t->end_count - t->done_count, 0);
        return true;
    }
    stopwatch timer = {.tiling = t};
    int64_t piece = (t->end_count - t->done_count - 1) / PIECES_OF_BRIEF_LAUNCH + 1;
    bool is_brief = atomic_load_explicit(&code->was_brief, memory_order_relaxed);
    for (; is_brief && t->done_count < t->end_count; t->done_count += piece) {
        run_timed(&timer, 0, (size_t)weft_least(piece, t->end_count - t->done_count), 0);
        is_brief = looks_brief(&timer);
    }
    bool has_run_once = t->done_count >= t->end_count ||
                        weft_pool_run(run_timed, &timer, (size_t)(t->end_count - t->done_count),
                                      (size_t)(COST_WORTH_A_BATCH / t->tile_cost) + 1, threads);
    atomic_store_explicit(&code->was_brief, looks_brief(&timer), memory_order_relaxed);
    return has_run_once;
}

/* A tile of a scatter that has run twice has been counted twice. */
static weft_status run_shared(weft_cpu_code *code, weft_tiling *t, uint32_t threads) {
    int64_t count = t->end_count - t->done_count;
    t->heat = weft_begin_heat(&code->race, count);
    bool has_run_once = share_out(code, t, threads);
    if (!weft_is_stopped(t->launch) && !weft_has_reported(t->launch))
        weft_end_heat(&code->race, &t->heat, count);
    if (!has_run_once && t->launch->bin_workers)
        return WEFT_SPOILT;
    return WEFT_OK;
}

/* The next tiles of a launch that may pause. */
typedef struct span {
    int64_t first, count;
} span;

/* Runs a launch in spans, which grow until one takes a few milliseconds, and pauses between them when it is
 * due to. */
static weft_status run_in_spans(weft_cpu_code *code, weft_tiling *t, uint32_t threads, weft_error *error) {
    enum { SPAN_NANOSECONDS = 2000000 };
    weft_cancellation *cancellation = t->launch->cancellation;
    span next = {0, threads * ((int64_t)(COST_BETWEEN_CANCELLATION_CHECKS / t->tile_cost) + 1)};
    weft_resume(cancellation, &next, sizeof next);
    if (t->finished_count)
        atomic_store(t->finished_count, next.first);
    while (!weft_is_stopped(t->launch)) {
        int64_t start = weft_nanoseconds();
        t->done_count = next.first;
        t->end_count = weft_least(next.first + next.count, t->tile_count);
        WEFT_TRY(run_shared(code, t, threads));
        if (t->end_count == t->tile_count || weft_has_reported(t->launch))
            break;
        next = (span){t->end_count, weft_nanoseconds() - start < SPAN_NANOSECONDS
                                        ? 2 * next.count
                                        : weft_most(next.count / 2, threads)};
        if (weft_is_due_to_pause(cancellation))
            return weft_pause(cancellation, &next, sizeof next, error);
    }
    return WEFT_OK;
}

static uint32_t choose_thread_count(const weft_cpu_code *code, const weft_tiling *t) {
    double worthwhile = (double)t->tile_count * fmin(t->tile_cost / COST_WORTH_A_THREAD, 1);
    if (t->launch->bin_workers)
        worthwhile = fmin(worthwhile, t->launch->must_not_spoil ? 1 : t->launch->bin_workers);
    return (uint32_t)fmax(fmin(worthwhile, code->thread_count), 1);
}

static weft_status run_tiled(weft_cpu_code *code, const weft_launch *launch, weft_error *error) {
    weft_tiling t = weft_tile_launch(code, launch);
    t.end_count = t.tile_count;
    _Atomic int64_t finished_count = 0;
    t.finished_count = weft_has_listener(launch->cancellation) ? &finished_count : NULL;
    uint32_t threads = choose_thread_count(code, &t);
    WEFT_TRY(weft_allocate_worker_slots(&t, threads, error));
    weft_status status = WEFT_OK;
    if (!code->logs && (weft_may_pause(launch->cancellation) || weft_has_paused(launch->cancellation)))
        status = run_in_spans(code, &t, threads, error);
    else
        status = run_shared(code, &t, threads);
    weft_free(t.scratch);
    return status;
}

/* A launch of a few cells skips tiling, which would take longer than computing them. */
weft_status weft_cpu_launch(weft_cpu_code *code, const weft_launch *launch, weft_error *error) {
    const double *sizes = &launch->params[WEFT_PARAM_GRID_SIZE];
    const weft_partition *partition = &code->partitions[WEFT_GENERAL];
    if (code->has_interior || code->has_own_grid || code->scratch_bytes || sizes[2] > 1 ||
        sizes[0] * sizes[1] * partition->costs[WEFT_MAIN_STAGE] > COST_WORTH_A_THREAD)
        return run_tiled(code, launch, error);
    static weft_worker_slot bare; /* Only code that has scratch memory writes to its slot. */
    uint64_t saved = code->flushes ? weft_flush_subnormals() : 0;
    weft_run_partition(code, WEFT_GENERAL, launch, &bare,
                       (weft_rectangle){.x_end = (int64_t)sizes[0], .y_end = (int64_t)sizes[1]});
    if (code->flushes)
        weft_restore_subnormals(saved);
    return WEFT_OK;
}
