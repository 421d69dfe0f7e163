/* Asks the cost model where a job should run, opens the GPU when that is due, and feeds back what happened.
 */
#include "runtime/device/placement.h"

#include <math.h>

#include "runtime/device/devices.h"
#include "runtime/memory/buffer.h"

/* No GPU answers much sooner than the first. A job that would gain less than the second does not count
 * towards opening one, so a program of small jobs never loads a driver, however long it runs. */
enum { SMALL_JOB_NANOSECONDS = 20000, LEAST_SAVING_NANOSECONDS = 100000 };

/* A GPU that has not been opened is taken to be a good one, since there is no other way to find out. */
static const weft_speeds unopened_gpu = {.launch = 5e3,
                                         .round_trip = 20e3,
                                         .work_rate = 5000,
                                         .cell_rate = 0.4,
                                         .float64_penalty = 16,
                                         .memory_rate = 300,
                                         .transfer_rate = 6};

/* The time that all the process's jobs would have saved on such a GPU, and those of them that a deferred one
 * may have. */
static _Atomic int64_t lost_nanoseconds, lost_deferred_nanoseconds;

static weft_placement on_cpu(const char *reason) {
    return (weft_placement){.reason = reason};
}

static bool is_small(const weft_automatic_device *automatic, const weft_demand *demand) {
    return !demand->is_guess && demand->absent_bytes[WEFT_ON_CPU] == 0 &&
           weft_estimate_launches(demand, &automatic->cpu->speeds) < SMALL_JOB_NANOSECONDS;
}

static weft_placement place_by_cost(const weft_automatic_device *automatic, weft_history *history,
                                    const weft_demand *demand, const weft_device *gpu, double *saving) {
    weft_estimate estimates[WEFT_SIDE_COUNT];
    weft_estimate_job(demand, &automatic->cpu->speeds, gpu ? &gpu->speeds : &unopened_gpu, estimates);
    weft_choice choice = weft_choose_side(history, estimates, demand->is_guess, gpu);
    weft_placement placement = {.history = history};
    if (choice.side == WEFT_ON_GPU)
        placement.gpu = gpu;
    else if (choice.saving > 0)
        placement.reason = "A GPU would not yet repay the time to start it on this kernel";
    else if (gpu && gpu->is_emulated)
        placement.reason =
            "There is no GPU, and the CPU is expected to be faster than WebGL's software renderer";
    else
        placement.reason = "The CPU is expected to finish sooner than a GPU, with the copying that it needs";
    const weft_estimate *chosen = &estimates[choice.side];
    placement.estimate = choice.is_timed ? chosen->computing + chosen->overhead + chosen->moving : 0;
    placement.is_waited_for = demand->fetched_bytes > 0 || demand->is_metered;
    *saving = choice.saving;
    return placement;
}

static weft_placement place_with(weft_gpu_search found, const weft_automatic_device *automatic,
                                 weft_history *history, const weft_demand *demand) {
    const char *objection = found.gpu ? weft_take_objection(history) : found.why_none;
    if (objection)
        return on_cpu(objection);
    double saving = 0;
    weft_placement placement = automatic->prefers_gpu
                                   ? (weft_placement){found.gpu, .history = history}
                                   : place_by_cost(automatic, history, demand, found.gpu, &saving);
    placement.reads_gpu_data = demand->absent_bytes[WEFT_ON_CPU] > 0;
    return placement;
}

static bool is_due_to_open(const weft_automatic_device *automatic, double saving, _Atomic int64_t *lost) {
    return saving >= LEAST_SAVING_NANOSECONDS &&
           (saving >= automatic->opening_nanoseconds ||
            (double)atomic_fetch_add(lost, (int64_t)saving) + saving >= automatic->opening_nanoseconds);
}

weft_history *weft_history_on(weft_history *history, const weft_device *gpu) {
    return gpu->backend->is_deferred ? weft_second_history(history) : history;
}

/* Returns the deferred GPU if it is the one to consider for the job, which it is wherever it can be, since it
 * does more than GL. Nothing can wait for it, so it gets only a job that leaves no buffer there and reads
 * none from another GPU. There is a reason only if it has refused the job. */
static weft_gpu_search find_deferred_gpu(const weft_automatic_device *automatic, weft_history *history,
                                         const weft_demand *demand) {
    if (!demand->runs_later || demand->kept_bytes > 0 || demand->absent_bytes[WEFT_ON_CPU] > 0)
        return (weft_gpu_search){0};
    weft_gpu_search found = weft_find_deferred_gpu(automatic->prefers_gpu);
    const char *refusal = found.why_none ? NULL : weft_refusal_of(weft_second_history(history));
    if (found.why_none || refusal)
        return (weft_gpu_search){.why_none = refusal};
    if (found.gpu)
        return automatic->prefers_gpu || !found.gpu->is_emulated ? found : (weft_gpu_search){0};
    double saving = 0;
    place_by_cost(automatic, weft_second_history(history), demand, NULL, &saving);
    if (is_due_to_open(automatic, saving, &lost_deferred_nanoseconds))
        weft_find_deferred_gpu(true);
    return (weft_gpu_search){0};
}

weft_placement weft_place(const weft_automatic_device *automatic, weft_history *history,
                          const weft_demand *demand) {
    if (!automatic->prefers_gpu && is_small(automatic, demand))
        return (weft_placement){.reason =
                                    "The job is small and its data is on the host, so the CPU is done sooner",
                                .is_small = true};
    weft_gpu_search deferred = find_deferred_gpu(automatic, history, demand);
    if (deferred.gpu)
        return place_with(deferred, automatic, weft_history_on(history, deferred.gpu), demand);
    weft_gpu_search found = weft_find_gpu(automatic->prefers_gpu);
    if (found.why_none && deferred.why_none)
        found.why_none = deferred.why_none;
    if (found.gpu || found.why_none)
        return place_with(found, automatic, history, demand);
    double saving = 0;
    weft_placement placement = place_by_cost(automatic, history, demand, NULL, &saving);
    bool is_due = is_due_to_open(automatic, saving, &lost_nanoseconds);
    return is_due ? place_with(weft_find_gpu(true), automatic, history, demand) : placement;
}

void weft_demand_array(weft_demand *demand, const weft_array *array, const weft_buffer *buffer) {
    double bytes = (double)weft_array_extent_bytes(array);
    unsigned sides = buffer ? atomic_load_explicit(&buffer->sides, memory_order_relaxed) : 0;
    if (!buffer)
        demand->sent_bytes += bytes;
    for (int side = 0; buffer && side < WEFT_SIDE_COUNT; side++)
        demand->absent_bytes[side] += sides >> side & 1 ? 0 : bytes;
}

void weft_demand_result(weft_demand *demand, const weft_array *array, const weft_buffer *buffer) {
    *(buffer ? &demand->kept_bytes : &demand->fetched_bytes) += (double)weft_array_extent_bytes(array);
}

static weft_side side_of(const weft_placement *placement) {
    return placement->gpu ? WEFT_ON_GPU : WEFT_ON_CPU;
}

void weft_place_result(const weft_placement *placement, weft_buffer *buffer) {
    if (buffer && placement->history)
        weft_note_producer(buffer, placement->history, side_of(placement));
}

static weft_status wait_for_gpu(const weft_placement *placement, weft_cancellation *cancellation,
                                weft_error *error) {
    const weft_device *gpu = placement->gpu;
    return gpu ? gpu->backend->memory->wait(gpu, cancellation, error) : WEFT_OK;
}

/* The host of a deferred GPU times its jobs. */
static bool is_timed_here(const weft_placement *placement) {
    return placement->estimate != 0 && !(placement->gpu && placement->gpu->backend->is_deferred);
}

weft_status weft_begin_timing(weft_placement *placement, weft_cancellation *cancellation, weft_error *error) {
    if (!is_timed_here(placement) || placement->started_at)
        return WEFT_OK;
    WEFT_TRY(wait_for_gpu(placement, cancellation, error));
    placement->started_at = weft_nanoseconds();
    return WEFT_OK;
}

/* A GPU goes on working during a pause. */
void weft_pause_timing(weft_placement *placement) {
    if (placement->gpu || !placement->started_at)
        return;
    placement->nanoseconds += weft_nanoseconds() - placement->started_at;
    placement->started_at = 0;
}

/* Waits for a job that has been left running, and finds what it costs in a loop of such jobs: its time on the
 * host or on the GPU, whichever is longer, without that of the wait itself. A second wait shows how long that
 * is. */
static weft_status time_unawaited_job(const weft_placement *placement, weft_cancellation *cancellation,
                                      double *taken, weft_error *error) {
    WEFT_TRY(wait_for_gpu(placement, cancellation, error));
    int64_t ended_at = weft_nanoseconds();
    double total = (double)(ended_at - placement->started_at);
    if (weft_may_pause(cancellation)) {
        *taken = fmax(total - placement->gpu->speeds.round_trip, total / 2);
        return WEFT_OK;
    }
    WEFT_TRY(wait_for_gpu(placement, NULL, error));
    *taken = fmax(*taken, total - (double)(weft_nanoseconds() - ended_at));
    return WEFT_OK;
}

/* A browser's clock may not have moved at all, which tells nothing. */
weft_status weft_end_timing(weft_placement *placement, weft_cancellation *cancellation, weft_error *error) {
    if (!is_timed_here(placement))
        return WEFT_OK;
    double taken = (double)(placement->nanoseconds + weft_nanoseconds() - placement->started_at);
    if (placement->gpu && !placement->is_waited_for)
        WEFT_TRY(time_unawaited_job(placement, cancellation, &taken, error));
    if (taken > 0)
        weft_note_time(placement->history, side_of(placement), taken / placement->estimate);
    return WEFT_OK;
}

/* A GPU that is still there may be reporting a fault of an earlier launch, whose result must not then be
 * used. */
static const char *describe_failure(const weft_placement *placement, weft_status status) {
    switch (status) {
    case WEFT_ERROR_LIMIT: return "A loop made more trips than the GPU allows, so the CPU ran the call";
    case WEFT_ERROR_MEMORY: return "The GPU ran out of memory, so the CPU ran the call";
    case WEFT_ERROR_DEVICE:
        return atomic_load(&placement->gpu->is_lost) ? "The GPU was lost, so the CPU ran the call"
               : placement->reads_gpu_data           ? NULL
                                                     : "The GPU failed, so the CPU ran the call";
    default: return NULL;
    }
}

bool weft_fall_back(weft_placement *placement, weft_status status) {
    const char *reason = placement->gpu ? describe_failure(placement, status) : NULL;
    if (!reason)
        return false;
    /* A browser may give another context, but shuts WebGL off for a site that loses two. */
    if (atomic_load(&placement->gpu->is_lost))
        weft_note_refusal(placement->history, reason);
    else
        weft_note_failure(placement->history, reason);
    *placement = (weft_placement){.reason = reason, .history = placement->history};
    return true;
}
