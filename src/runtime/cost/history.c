/* Keeps the measurements of each side, and weighs what a change of sides would save against its price. */
#include "runtime/cost/history.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/memory.h"

enum { SAMPLE_COUNT = 3, GPU_JOBS_BETWEEN_SAMPLES = 64, JOBS_AFTER_FIRST_FAILURE = 16 };

/* A side that has had fewer measurements than the other is taken to be this many times as fast as it seems,
 * so that it is tried where the model may be wrong. The index is its number of measurements. */
static const double optimism[SAMPLE_COUNT] = {3, 1.5, 1.2};

/* The side of the last job is kept unless the other is clearly faster. */
static const double inertia = 0.9;

/* A side's measurements may date from when it was warming up, or busy with another program. So they are
 * forgotten once it has been passed over for some jobs, and for this many times what trying it again would
 * lose. Both double each time. */
enum { LEAST_JOBS_REMEMBERED = 6, LOSSES_REMEMBERED = 10 };

typedef struct side_history {
    double ratios[SAMPLE_COUNT]; /* the latest first */
    uint32_t sample_count;
    double regret; /* the time that has been lost by not changing to this side */
    double demand; /* the share of recent results that the program wanted on this side */
    atomic_bool is_wanted;
} side_history;

struct weft_history {
    atomic_size_t references;
    pthread_mutex_t lock; /* It guards all below, other than `is_wanted`. */
    side_history sides[WEFT_SIDE_COUNT];
    weft_side last_side;
    uint64_t gpu_job_count;
    double patience; /* how many times the price of a change the regret must reach */
    double nanoseconds_on_last_side, memory_factor;

    char *refusal;
    const char *failure;
    double jobs_to_wait, next_wait;

    struct weft_history
        *first; /* Histories are allocated in pairs, and the first has the references of both. */
};

weft_history *weft_history_create(void) {
    weft_history *pair = weft_allocate(2 * sizeof *pair);
    for (int i = 0; pair && i < 2; i++) {
        atomic_init(&pair[i].references, 1);
        pthread_mutex_init(&pair[i].lock, NULL);
        pair[i].patience = pair[i].memory_factor = 1;
        pair[i].next_wait = JOBS_AFTER_FIRST_FAILURE;
        pair[i].first = pair;
    }
    return pair;
}

weft_history *weft_second_history(weft_history *history) {
    return history->first + 1;
}

weft_history *weft_history_retain(weft_history *history) {
    if (history)
        atomic_fetch_add(&history->first->references, 1);
    return history;
}

void weft_history_release(weft_history *history) {
    if (!history || atomic_fetch_sub(&history->first->references, 1) > 1)
        return;
    weft_history *pair = history->first;
    for (int i = 0; i < 2; i++) {
        pthread_mutex_destroy(&pair[i].lock);
        weft_free(pair[i].refusal);
    }
    weft_free(pair);
}

/* Returns the median of three ratios, or the least of fewer, since a disturbance only ever makes a job
 * slower. */
static double correction(const side_history *side) {
    const double *r = side->ratios;
    switch (side->sample_count) {
    case 0: return 1;
    case 1: return r[0];
    case 2: return fmin(r[0], r[1]);
    default: return fmax(fmin(r[0], r[1]), fmin(fmax(r[0], r[1]), r[2]));
    }
}

/* Where the work was a guess, the CPU's measurements also tell how much of it a GPU would have. */
static double expected_time(const weft_history *h, weft_side side, weft_estimate estimate, bool is_guess) {
    const side_history *own = &h->sides[side], *other = &h->sides[!side];
    if (is_guess && side == WEFT_ON_GPU && own->sample_count == 0)
        estimate.computing *= correction(other);
    return (estimate.computing + estimate.overhead) * correction(own) + estimate.delivering * other->demand;
}

static double hoped_time(const weft_history *h, weft_side side, double expected) {
    uint32_t count = h->sides[side].sample_count;
    return expected * (side == h->last_side ? inertia : 1) /
           (count < h->sides[!side].sample_count ? optimism[count] : 1);
}

/* A change that moves buffers doubles the patience, so that a chain whose kernels pull its buffers both ways
 * soon settles. */
static weft_side weigh(weft_history *h, const weft_estimate *estimates, const double *times) {
    double hoped[] = {hoped_time(h, WEFT_ON_CPU, times[0]), hoped_time(h, WEFT_ON_GPU, times[1])};
    weft_side best = hoped[WEFT_ON_GPU] < hoped[WEFT_ON_CPU] ? WEFT_ON_GPU : WEFT_ON_CPU;
    weft_side other = best == WEFT_ON_GPU ? WEFT_ON_CPU : WEFT_ON_GPU;
    double gain = hoped[other] - hoped[best], moving = estimates[best].moving - estimates[other].moving;
    double compiling = h->gpu_job_count ? 0 : estimates[best].compiling;
    if (gain >= moving + compiling)
        return best;
    h->sides[best].regret += gain;
    if (h->sides[best].regret < moving * h->patience + compiling)
        return other;
    h->sides[best].regret = 0;
    h->patience *= moving > 0 ? 2 : 1;
    return best;
}

static void age_measurements(weft_history *h, weft_side side, const weft_estimate *estimates,
                             const double *times) {
    h->nanoseconds_on_last_side = side == h->last_side ? h->nanoseconds_on_last_side + times[side] : 0;
    h->last_side = side;
    double loss = times[!side] - times[side] + 2 * estimates[!side].moving;
    if (h->sides[!side].sample_count == 0 ||
        h->nanoseconds_on_last_side <
            h->memory_factor * fmax(LOSSES_REMEMBERED * loss, LEAST_JOBS_REMEMBERED * times[side]))
        return;
    h->sides[!side].sample_count = 0;
    h->memory_factor *= 2;
}

/* A driver finishes compiling during the first job, so that one is not measured. */
static bool is_due_to_be_timed(weft_history *h) {
    uint64_t earlier = h->gpu_job_count++;
    return earlier &&
           (h->sides[WEFT_ON_GPU].sample_count < SAMPLE_COUNT || earlier % GPU_JOBS_BETWEEN_SAMPLES == 0);
}

weft_choice weft_choose_side(weft_history *h, const weft_estimate *estimates, bool is_guess, bool has_gpu) {
    pthread_mutex_lock(&h->lock);
    for (side_history *side = h->sides; side < h->sides + WEFT_SIDE_COUNT; side++)
        side->demand = (side->demand + atomic_exchange(&side->is_wanted, false)) / 2;
    double times[] = {expected_time(h, WEFT_ON_CPU, estimates[WEFT_ON_CPU], is_guess),
                      expected_time(h, WEFT_ON_GPU, estimates[WEFT_ON_GPU], is_guess)};
    weft_choice choice = {WEFT_ON_CPU, times[WEFT_ON_CPU] - times[WEFT_ON_GPU], true};
    if (has_gpu) {
        choice.side = weigh(h, estimates, times);
        choice.is_timed = choice.side == WEFT_ON_CPU || is_due_to_be_timed(h);
        age_measurements(h, choice.side, estimates, times);
    } else {
        h->sides[WEFT_ON_GPU].regret += fmax(choice.saving, 0);
    }
    pthread_mutex_unlock(&h->lock);
    return choice;
}

void weft_note_time(weft_history *h, weft_side side, double ratio) {
    side_history *own = &h->sides[side];
    pthread_mutex_lock(&h->lock);
    for (uint32_t i = SAMPLE_COUNT - 1; i > 0; i--)
        own->ratios[i] = own->ratios[i - 1];
    own->ratios[0] = ratio;
    own->sample_count += own->sample_count < SAMPLE_COUNT;
    pthread_mutex_unlock(&h->lock);
}

void weft_note_use(weft_history *h, weft_side side) {
    atomic_store(&h->sides[side].is_wanted, true);
}

void weft_note_refusal(weft_history *h, const char *reason) {
    pthread_mutex_lock(&h->lock);
    h->refusal = h->refusal ? h->refusal : weft_duplicate(reason);
    pthread_mutex_unlock(&h->lock);
}

void weft_note_failure(weft_history *h, const char *reason) {
    pthread_mutex_lock(&h->lock);
    h->failure = reason;
    h->jobs_to_wait = h->next_wait;
    h->next_wait *= 4;
    pthread_mutex_unlock(&h->lock);
}

const char *weft_refusal_of(weft_history *h) {
    pthread_mutex_lock(&h->lock);
    const char *refusal = h->refusal;
    pthread_mutex_unlock(&h->lock);
    return refusal;
}

const char *weft_take_objection(weft_history *h) {
    pthread_mutex_lock(&h->lock);
    const char *objection = h->refusal ? h->refusal : h->jobs_to_wait > 0 ? h->failure : NULL;
    h->jobs_to_wait = fmax(h->jobs_to_wait - 1, 0);
    pthread_mutex_unlock(&h->lock);
    return objection;
}
