/* A history is what has been learnt from the earlier jobs of one variant or plan, and it chooses the side for
 * the next. It corrects the model's estimates by measured times.
 *
 * Changing sides has a price, in compiling and in moving buffers, which one job may not repay although a loop
 * of them would. So the time that is lost by staying is added up as regret, and the change is made once that
 * equals the price. This never takes more than twice as long as the best choice in hindsight.
 *
 * Any thread may use a history. */
#ifndef WEFT_RUNTIME_COST_HISTORY_H
#define WEFT_RUNTIME_COST_HISTORY_H

#include "base/error.h"
#include "runtime/cost/model.h"

typedef struct weft_history weft_history;

/* Returns NULL if memory is short. The other two accept NULL. */
weft_history *weft_history_create(void);
weft_history *weft_history_retain(weft_history *history);
void weft_history_release(weft_history *history);

/* Returns the history of the same jobs beside a second GPU. It is a part of the first, and shares its
 * references. */
weft_history *weft_second_history(weft_history *history);

typedef struct weft_choice {
    weft_side side;
    double saving; /* the time that the GPU is expected to save on each such job, which may be negative */
    bool is_timed; /* whether to measure this job, since a GPU must be waited for in order to do so */
} weft_choice;

/* Chooses the side for a job, and takes it that the job runs there. If `has_gpu` is false the GPU's estimate
 * is for one that has yet to be opened, and the choice is the CPU. */
weft_choice weft_choose_side(weft_history *history, const weft_estimate *estimates, bool is_guess,
                             bool has_gpu);

/* Records that a job took this many times as long as was estimated. */
void weft_note_time(weft_history *history, weft_side side, double ratio);

/* Records that the program wanted the result of a job on this side: it read it, or showed it on a canvas. */
void weft_note_use(weft_history *history, weft_side side);

/* Records that a GPU will not take these jobs. */
void weft_note_refusal(weft_history *history, const char *reason);

/* Records that a job failed on the GPU, which is then left alone for some jobs: more after each failure.
 * `reason` must last as long as the process. */
void weft_note_failure(weft_history *history, const char *reason);

/* Returns the reason that was given for a refusal, or NULL. */
const char *weft_refusal_of(weft_history *history);

/* Returns why this job is kept from the GPU by a refusal or a failure, or NULL. The text lasts as long as the
 * history.
 */
const char *weft_take_objection(weft_history *history);

#endif
